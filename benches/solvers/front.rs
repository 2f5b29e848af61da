//! The makespan and cost front of a workflow, beside pymoo's NSGA-II.

use metasched::model::Instance;
use metasched::run::{Registry, Run};
use metasched::scenario::{Choice, Row, Solution};
use metasched::search::Stop;
use metasched::stats::hypervolume;
use serde_json::{Value, json};

use crate::common::{data, python_peer, row, table, verdict};
use crate::{after, in_pairs, open, percent, solve};

const OWN_SECONDS: f64 = 2.0;
const PEER_SECONDS: &str = "20";

pub fn against_pymoo(registry: &Registry) {
    let headings = ["Workflow", "Fastest, against HEFT", "Cheapest, above the least", "Hypervolume", "pymoo's", ""];
    table("`nsga2` in 2 s and pymoo in 20 s", &[&headings[..], &["The starts'", "pymoo's evaluations"]].concat());
    let example = registry.generate(&Choice::named("workflow"), &Default::default()).expect("there is a generator");
    let published = ["Montage_100", "CyberShake_100", "Inspiral_100"];
    let mut workloads = published.map(|name| (name, json!(data(&format!("workflows/dax/{name}.xml"))))).to_vec();
    workloads.push(("generated", example["workload"].clone()));
    let rows = in_pairs(&workloads, |(name, workload)| {
        let goal = json!({"pareto": ["makespan", "cost"]});
        let file = json!({"problem": "workflow", "sharing": "none", "hardware": example["hardware"], "workload": workload, "objective": goal});
        [vec![name.to_string()], compare(&open(registry, &file.to_string()))].concat()
    });
    rows.iter().for_each(|cells| row(cells));
}

fn point(solution: &Solution) -> [f64; 2] {
    assert!(solution.violations.is_empty(), "{:?}", solution.violations);
    ["makespan", "cost"].map(|metric| solution.metric(metric).expect("the VMs are priced"))
}

fn compare(run: &Run<'_>) -> Vec<String> {
    let (nsga2, instance) = (Choice::named("nsga2"), run.input().instance().expect("the run has an instance"));
    let starts = solve(run, &nsga2, Stop::evaluations(1)).front;
    let (theirs, evaluations) = pymoo(instance, &starts);
    let theirs =
        theirs.iter().map(|rows| run.check(rows).expect("the peer's rows can be read").solved.solution).collect();
    let fronts = [solve(run, &nsga2, after(OWN_SECONDS)).front, theirs, starts];
    let fronts = fronts.map(|front: Vec<Solution>| front.iter().map(point).collect::<Vec<_>>());
    let reference = [0, 1].map(|axis| 1.1 * fronts.iter().flatten().map(|point| point[axis]).fold(0.0, f64::max));
    let [fastest, cheapest] = [0, 1].map(|axis| fronts[0].iter().map(|point| point[axis]).fold(f64::MAX, f64::min));
    let [own, peer, seeded] = fronts.map(|front| {
        hypervolume(&front, &reference).expect("there are two objectives") / (reference[0] * reference[1])
    });
    let heft = point(&solve(run, &Choice::named("heft"), Stop::evaluations(1)).solution)[0];
    let (speed, thrift) = (fastest / heft - 1.0, (cheapest / least_cost(instance) - 1.0).abs());
    let [volume, peer_volume, seeded] = [own, peer, seeded].map(|volume| format!("{volume:.4}"));
    let met = verdict(speed <= 1e-9 && thrift <= 0.05 && own > peer);
    vec![percent(speed), percent(thrift), volume, peer_volume, met, seeded, evaluations.to_string()]
}

fn price_of_a_second(instance: &Instance, vm: usize) -> f64 {
    instance.vms()[vm].price.expect("the VMs are priced") / 3600.0
}

/// Each task on the VM that runs it for least, with no idle time paid for.
fn least_cost(instance: &Instance) -> f64 {
    let costs =
        |task| (0..instance.vms().len()).map(move |vm| instance.duration(task, vm) * price_of_a_second(instance, vm));
    (0..instance.tasks().len()).map(|task| costs(task).fold(f64::MAX, f64::min)).sum()
}

/// The peer's schedules and its count of evaluations. `PYTHON` names an interpreter that has pymoo.
fn pymoo(instance: &Instance, starts: &[Solution]) -> (Vec<Vec<Row>>, u64) {
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    serde_json::to_writer(&file, &describe(instance, starts)).expect("the temporary file is writable");
    let output = python_peer("front.py").arg(file.path()).arg(PEER_SECONDS).output().expect("Python is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (schedules, evaluations): (Vec<Vec<(usize, f64)>>, u64) =
        serde_json::from_slice(&output.stdout).expect("the peer prints its front");
    let row = |(task, (vm, start)): (usize, (usize, f64))| Row {
        start: Some(start),
        ..Row::new(&instance.tasks()[task].name, &instance.vms()[vm].name)
    };
    (schedules.into_iter().map(|slots| slots.into_iter().enumerate().map(row).collect()).collect(), evaluations)
}

fn describe(instance: &Instance, starts: &[Solution]) -> Value {
    let by_vm = |figure: &dyn Fn(usize) -> Value| (0..instance.vms().len()).map(figure).collect::<Value>();
    let edges = instance.workload().edges.iter().map(|edge| {
        json!([edge.from, edge.to, by_vm(&|from| by_vm(&|to| instance.hardware().transfer(edge, from, to).into()))])
    });
    let slot = |row: &Row| json!([instance.vms().iter().position(|vm| vm.name == row.vm), row.start]);
    json!({
        "durations": (0..instance.tasks().len()).map(|task| by_vm(&|vm| instance.duration(task, vm).into())).collect::<Value>(),
        "prices": by_vm(&|vm| price_of_a_second(instance, vm).into()),
        "edges": edges.collect::<Value>(),
        "starts": starts.iter().map(|start| start.schedule.rows().iter().map(slot).collect::<Value>()).collect::<Value>(),
    })
}
