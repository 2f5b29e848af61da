//! Shared links: promises against SimGrid's replays, the search, and the speed of a play.

use std::sync::Arc;

use metasched::model::{Edge, Hardware, Instance, Sharing, Task, Timeline, Workload};
use metasched::problems::workflow::{Heuristic, Workflow};
use metasched::scenario::{Goal, verify};
use metasched::search::{Problem, Rng, Seed, Solver};
use metasched::solvers::Auto;

use crate::common::{after, data, mean, row, table, timed, verdict};
use crate::inputs::{below, generated, records, short};
use crate::simgrid;

fn problem(instance: &Arc<Instance>) -> Workflow {
    Workflow::with_goal(instance.clone(), &Goal::default()).unwrap()
}

/// The seconds of one evaluation of a timeline's plan, set-up included: the least of some.
fn play_seconds(problem: &Workflow, timeline: &Timeline, runs: usize) -> f64 {
    let plan = problem.plan(timeline);
    (0..runs).map(|_| timed(|| problem.evaluate(&plan)).1).fold(f64::INFINITY, f64::min)
}

pub fn real() {
    let headings =
        ["Workflow", "HEFT", "`auto`, 1 s", "SimGrid's replay", "Against", "Below it", "Play", "SimGrid", "Ratio"];
    table("Makespans on shared links of 12.5 MB/s", &headings);
    let hardware = Hardware::read(data("workflows/eight-vms-slow.yaml")).unwrap();
    let (mut error, mut contended, mut worst, mut ratios) = (0.0, Vec::new(), f64::INFINITY, Vec::new());
    for record in records("cloud/sharing.csv") {
        let figure = |column: &str| record[column].parse::<f64>().unwrap();
        let workload = Workload::read(data("workflows").join(&record["file"])).unwrap();
        let instance = Arc::new(Instance::new(workload, hardware.clone()).unwrap());
        let (problem, heft) = (problem(&instance), Heuristic::Heft.schedule(&instance).unwrap());
        let found = problem.timeline(&Auto::default().solve(&problem, after(1.0), Seed(1)).best);
        let [(by_heft, theirs), (replayed, _)] = [&heft, &found].map(|timeline| {
            assert!(verify(&instance, timeline).is_empty());
            let (finishes, seconds) = simgrid::play(&instance, timeline);
            (finishes.into_iter().fold(0.0, f64::max), seconds)
        });
        error = [below(heft.makespan(), by_heft), below(found.makespan(), replayed)]
            .map(f64::abs)
            .into_iter()
            .fold(error, f64::max);
        let (against, gain) = if figure("heft_simgrid") > 1.05 * figure("heft_promised") {
            contended.push((replayed / by_heft).ln());
            ("HEFT", below(replayed, by_heft))
        } else {
            worst = worst.min(below(replayed, figure("auto_simgrid")));
            ("0.1.0", below(replayed, figure("auto_simgrid")))
        };
        let ours = play_seconds(&problem, &heft, 5);
        ratios.push(theirs / ours);
        let makespans = [heft.makespan(), found.makespan(), replayed].map(|seconds| format!("{seconds:.2}"));
        let [own, peers] = [ours, theirs].map(|seconds| format!("{:.3} ms", 1e3 * seconds));
        let rest = [against.to_owned(), format!("{gain:.2}%"), own, peers, format!("{:.0}", theirs / ours)];
        row(&[&[short(&record["file"])], &makespans[..], &rest].concat());
    }
    let (gain, slowest) = (below(mean(&contended).exp(), 1.0), ratios.into_iter().fold(f64::INFINITY, f64::min));
    table("Shared links, in all", &["Figure", "Measured", "Target", ""]);
    let line = |name: &str, measured: String, target: &str, met| row(&[name, &measured, target, &verdict(met)]);
    line("Promise against replay, the worst", format!("{error:.1e}%"), "0.1%", error <= 0.1);
    let name = format!("Below HEFT, geometric mean of the {} where it loses over 5%", contended.len());
    line(&name, format!("{gain:.1}%"), "30%", gain >= 30.0);
    line("Below 0.1.0's replay, the worst of the others", format!("{worst:.2}%"), "-0.3%", worst >= -0.3);
    line("Speed of a play against SimGrid's, the least", format!("{slowest:.0}x"), "50x", slowest >= 50.0);
}

/// One task feeds all others, each with another amount, so all transfers run at once and end one by one.
fn scatter(tasks: u32, vms: usize) -> Arc<Instance> {
    let (rng, all) = (&mut Rng::new(Seed(1)), (0..tasks).map(|task| Task::timed(task.to_string(), 60.0)));
    let mut workload = Workload::of(all);
    workload.edges = (1..tasks).map(|task| Edge::new(0, task, rng.between(1.0, 500.0))).collect();
    Arc::new(Instance::new(workload, Hardware::uniform(vms)).unwrap())
}

pub fn large() {
    table("Seconds for HEFT's plan of 100,000 tasks on shared links", &["Graph", "VMs", "Play", "Check"]);
    for vms in [64, 1000] {
        let graphs = ["layered", "wide"].map(|shape| (shape, generated(shape, 100_000, vms, 1)));
        for (name, instance) in graphs.into_iter().chain([("scatter", scatter(100_000, vms))]) {
            assert_eq!(instance.hardware().network.sharing, Sharing::Fair);
            let heft = Heuristic::Heft.schedule(&instance).unwrap();
            let (violations, checking) = timed(|| verify(&instance, &heft));
            assert!(violations.is_empty(), "{:?}", violations[0]);
            let playing = play_seconds(&problem(&instance), &heft, 1);
            row(&[name.to_owned(), vms.to_string(), format!("{playing:.2}"), format!("{checking:.2}")]);
        }
    }
}
