//! Plans under runtimes that vary by 30%, on one core: `cargo bench --bench noise [-- draws deadline dispatch]`.

mod common;

use common::{after, data, row, table, timed, verdict, wanted};
use metasched::App;
use metasched::run::{Registry, RunFile};
use metasched::scenario::Choice;
use metasched::schedule::{Simulation, Solution};
use metasched::search::Seed;
use serde_json::{Value, json};

/// No search has seen the draws of this seed.
const FRESH: Seed = Seed(2024);
const ON_TIME: f64 = 0.94;

fn main() {
    let registry = App::new().registry();
    for (name, section) in [("draws", draws as fn(&Registry)), ("deadline", deadline), ("dispatch", dispatch)] {
        if wanted(name) {
            section(&registry);
        }
    }
}

/// A run file with more keys.
fn with(file: &Value, more: Value) -> Value {
    Value::Object(
        file.as_object()
            .unwrap()
            .iter()
            .chain(more.as_object().unwrap())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}

fn solve(registry: &Registry, file: &Value, solver: &str, seconds: f64) -> Solution {
    let run = registry.open(RunFile::parse(&file.to_string()).unwrap()).unwrap();
    run.solve(&Choice::named(solver), run.job(after(seconds))).unwrap().solved.solution
}

/// A plan's figures under fresh draws, and the seconds that they took.
fn simulate(registry: &Registry, file: &Value, plan: &Solution, runs: usize) -> (Simulation, f64) {
    let file = with(file, json!({"dispatch": plan.dispatch}));
    let (run, rows) = (registry.open(RunFile::parse(&file.to_string()).unwrap()).unwrap(), plan.schedule.rows());
    timed(|| run.simulate(&rows, runs, FRESH).unwrap().simulation)
}

fn draws(registry: &Registry) {
    table("1,000 draws of a plan of 1,000 tasks, without shared links", &["Graph", "Cores", "Noise", "ms", "20 ms"]);
    for (graph, cores) in [("CyberShake_1000", 1), ("Montage_1000", 1), ("Montage_1000", 8)] {
        let hardware = json!({"vms": [{"name": "vm", "count": 8, "mips": 1000, "cores": cores, "bandwidth": 125}]});
        let file =
            json!({"workload": data(&format!("workflows/dax/{graph}.xml")), "hardware": hardware, "sharing": "none"});
        let plan = solve(registry, &file, "heft", 1.0);
        for kind in ["uniform", "lognormal"] {
            let noisy = with(&file, json!({"noise": {kind: 0.3}}));
            let mut times = [(); 5].map(|()| 1e3 * simulate(registry, &noisy, &plan, 1000).1);
            times.sort_by(f64::total_cmp);
            row(&[graph, &cores.to_string(), kind, &format!("{:.1}", times[2]), &verdict(times[2] <= 20.0)]);
        }
    }
}

fn deadline(registry: &Registry) {
    let headings =
        ["Workflow", "Deadline (s)", "Mean cost", "On time", "Padded", "Its share of the deadline", "Saving"];
    table("Cost by a deadline, 3 s, against the best plan for a shorter deadline that is on time in 94%", &headings);
    let (nine, prices) =
        (json!(data("cloud/nine-types.yaml")), json!({"rent": {"file": data("cloud/ec2-prices.csv")}}));
    let cases = [
        ("cloud/slamseq.csv", &prices, 9000.0),
        ("cloud/slamseq.csv", &prices, 10_800.0),
        ("workflows/dax/CyberShake_100.xml", &nine, 173.0),
        ("workflows/dax/Inspiral_100.xml", &nine, 1300.0),
        ("workflows/dax/Epigenomics_100.xml", &nine, 25_000.0),
    ];
    let (mut logs, mut least_on_time) = (0.0, 1.0_f64);
    for (graph, hardware, deadline) in cases {
        let by = |deadline: f64| json!({"workload": data(graph), "hardware": hardware, "constraints": {"deadline": deadline}});
        let noisy = with(&by(deadline), json!({"noise": 0.3}));
        let judge = |file: &Value, seconds| {
            let runs = simulate(registry, &noisy, &solve(registry, file, "auto", seconds), 10_000).0;
            (runs.metrics["cost"].mean, runs.on_time.unwrap())
        };
        // Every padding gets a short search, and the best one the whole time too.
        let padded = |share: f64, seconds| {
            let (cost, on_time) = judge(&by(share * deadline), seconds);
            (if on_time >= ON_TIME { cost } else { f64::INFINITY }, share)
        };
        let cheaper = |one: (f64, f64), other: (f64, f64)| if other.0 < one.0 { other } else { one };
        let best = (0..10).map(|step| padded(0.96 - 0.02 * f64::from(step), 0.4)).reduce(cheaper).unwrap();
        let ((theirs, share), (cost, on_time)) = (cheaper(best, padded(best.1, 3.0)), judge(&noisy, 3.0));
        (logs, least_on_time) = (logs + (cost / theirs).ln(), least_on_time.min(on_time));
        let figures = [deadline.to_string(), format!("{cost:.3}"), percent(on_time), format!("{theirs:.3}")];
        row(&[&[graph.to_owned()], &figures[..], &[percent(share), percent(1.0 - cost / theirs)]].concat());
    }
    let saving = 1.0 - (logs / cases.len() as f64).exp();
    println!("\nOn time in at least {}, against 94%: {}.", percent(least_on_time), verdict(least_on_time >= ON_TIME));
    println!("A saving of {} in the geometric mean, against 3%: {}.", percent(saving), verdict(saving >= 0.03));
}

fn dispatch(registry: &Registry) {
    let headings = ["Workflow", "`plan`", "`priority`", "`critical-path`", "`fcfs`", "`heft`", "Gain"];
    table("Mean makespan on the same draws; `auto` has 0.4 s", &headings);
    let records = csv::Reader::from_path(data("workflows/reference.csv")).unwrap().into_records();
    let graphs = records.map(|record| record.unwrap()[0].to_owned()).filter(|graph| !graph.contains(".v1."));
    let (mut count, mut logs, mut least) = (0.0, 0.0, f64::INFINITY);
    for graph in graphs {
        let file = json!({"workload": data("workflows").join(&graph), "hardware": data("workflows/eight-vms.yaml"), "noise": 0.3, "problem": "workflow"});
        let methods =
            [("auto", "plan"), ("auto", "priority"), ("critical-path", "plan"), ("fcfs", "plan"), ("heft", "plan")];
        let means = methods.map(|(solver, dispatch)| {
            let plan = solve(registry, &with(&file, json!({"dispatch": dispatch})), solver, 0.4);
            let runs = (100_000 / plan.schedule.rows().len()).min(1000);
            simulate(registry, &file, &plan, runs).0.metrics["makespan"].mean
        });
        let ratio = means[0].min(means[1]) / means[2].min(means[3]).min(means[4]);
        (count, logs, least) = (count + 1.0, logs + ratio.ln(), least.min(1.0 - ratio));
        row(&[&[graph], &means.map(|mean| format!("{mean:.1}"))[..], &[percent(1.0 - ratio)]].concat());
    }
    let mean = percent(1.0 - (logs / count).exp());
    println!(
        "\nThe gain over the best of the three is {mean}, and at least {}: {}.",
        percent(least),
        verdict(least >= 0.0)
    );
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
