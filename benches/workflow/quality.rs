//! How good the schedules of `auto` are.

use std::sync::Arc;

use metasched::model::{Hardware, Instance, Sharing, Workload};
use metasched::problems::workflow::Heuristic;
use metasched::scenario::{Goal, Row, replay};
use metasched::search::{Rng, Seed};

use crate::common::{data, mean, row, table, verdict};
use crate::inputs::{
    self, auto, below, bind, cheapest_heft, eight_vms, generated, heft_makespan, real_workflows, records, short,
};

/// An hour costs a VM's speed to this power.
const PRICE_POWER: f64 = 1.5;
/// The flowtime of the NASA log when the shortest job goes first.
const SHORTEST_FIRST: f64 = 3.14e7;

/// The percent below HEFT's makespan of `auto` in 1 s, and of the bound.
fn gain(instance: &Arc<Instance>) -> [f64; 2] {
    let (heft, (found, bound)) = (heft_makespan(instance), auto(instance, &Goal::default(), 1.0, 1));
    [below(found, heft), below(bound, heft)]
}

/// The percent below the cheapest HEFT schedule's cost, within twice HEFT's makespan, and the same for the bound.
fn saving(workload: &Workload, hardware: &Hardware) -> [f64; 2] {
    let instance = bind(workload, hardware);
    let deadline = 2.0 * heft_makespan(&instance);
    let (found, bound) = auto(&instance, &Goal { deadline: Some(deadline), ..Goal::of("cost") }, 1.0, 1);
    [found, bound].map(|cost| below(cost, cheapest_heft(workload, hardware, deadline)))
}

const SUMMARY: [&str; 5] = ["Instances", "Mean", "Least", "Greatest", "Mean of the bound"];

/// Prints a row of [`SUMMARY`], and returns the mean and the least.
fn summarise(name: &str, gains: impl Iterator<Item = [f64; 2]>) -> (f64, f64) {
    let (gains, bounds): (Vec<f64>, Vec<f64>) = gains.map(|[gain, bound]| (gain, bound)).unzip();
    let (least, most) = (gains.iter().copied().fold(100.0, f64::min), gains.iter().copied().fold(0.0, f64::max));
    let figures = [mean(&gains), least, most, mean(&bounds)].map(|percent| format!("{percent:.3}%"));
    row(&[[format!("{} {name}", gains.len())].as_slice(), &figures].concat());
    (mean(&gains), least)
}

pub fn makespan() {
    table("Makespan below HEFT's, `auto`, 1 s", &["Workflow", "Tasks", "`auto`", "Bound"]);
    let measure = |(record, workload): (inputs::Record, Workload)| {
        let [gain, bound] = gain(&bind(&workload, &eight_vms(1.0)));
        row(&[short(&record["file"]), record["tasks"].clone(), format!("{gain:.3}%"), format!("{bound:.3}%")]);
        [gain, bound]
    };
    let gains: Vec<_> = real_workflows("reference.csv").into_iter().map(measure).collect();
    table("In all", &SUMMARY);
    let (mean, least) = summarise("real workflows", gains.into_iter());
    println!("\nTarget, a mean of 2.4% and never above HEFT: {}", verdict(mean >= 2.4 && least >= 0.0));
}

pub fn optimal() {
    table("Known optima reached, of 60", &["Seed", "`auto`, 0.1 s", "HEFT", "Target, 59"]);
    let read = |record: &inputs::Record| {
        let workload = Workload::read(data("workflows/optimal").join(&record["file"])).unwrap();
        let mut hardware = Hardware::uniform(record["processors"].parse().unwrap());
        hardware.network.sharing = Sharing::None;
        (bind(&workload, &hardware), record["optimum"].parse().unwrap())
    };
    let graphs: Vec<(_, f64)> = records("workflows/optimal/optima.csv").iter().map(read).collect();
    let by_heft = graphs.iter().filter(|(instance, optimum)| heft_makespan(instance) <= *optimum).count();
    for seed in 1..=3 {
        let reached =
            graphs.iter().filter(|(graph, optimum)| auto(graph, &Goal::default(), 0.1, seed).0 <= *optimum).count();
        row(&[seed.to_string(), reached.to_string(), by_heft.to_string(), verdict(reached >= 59)]);
    }
}

pub fn cost() {
    table("Cost below the cheapest HEFT schedule's, `auto`, 1 s", &SUMMARY);
    let workflows = real_workflows("reference.csv");
    let [mean, _] = [PRICE_POWER, 1.2].map(|power| {
        let savings = workflows.iter().map(|(_, workload)| saving(workload, &eight_vms(power)));
        summarise(&format!("real workflows, price = speed^{power}"), savings).0
    });
    println!("\nTarget, a mean of 12% at the first prices: {}", verdict(mean >= 12.0));
}

/// Inputs that played no part in tuning.
pub fn unseen() {
    let (mut rng, hardware) = (Rng::new(Seed(2027)), eight_vms(PRICE_POWER));
    let mut redrawn: Vec<Workload> =
        real_workflows("reference.csv").into_iter().map(|(_, workload)| workload).collect();
    for task in redrawn.iter_mut().flat_map(|workload| &mut workload.tasks) {
        task.length = task.length.map(|length| length * rng.between(0.5, 1.5));
    }
    let layered = [30, 50, 100, 200, 500, 1000].map(|tasks| generated("layered", tasks, 8, 900).workload().clone());
    let standard = ["rand0000", "rand0001", "sparse", "robot", "fpppp"];
    let standard = standard.map(|name| Workload::read(data(&format!("workflows/stg/{name}.stg"))).unwrap());
    let sets = [
        ("real graphs with redrawn runtimes", &redrawn[..]),
        ("generated graphs", &layered),
        ("STG graphs", &standard),
    ];
    table("Makespan below HEFT's on other graphs", &SUMMARY);
    sets.iter().for_each(|(name, set)| _ = summarise(name, set.iter().map(|graph| gain(&bind(graph, &hardware)))));
    table("Cost below the cheapest HEFT schedule's on other graphs", &SUMMARY);
    sets.iter().for_each(|(name, set)| _ = summarise(name, set.iter().map(|graph| saving(graph, &hardware))));
}

pub fn logs() {
    table("Flowtime of job logs, 2 s", &["Log", "Tasks", "First come", "HEFT", "`auto`", "Bound"]);
    let measure = |(name, text): (&str, String)| {
        let instance = inputs::parse(&text);
        let (found, bound) = auto(&instance, &Goal::of("flowtime"), 2.0, 1);
        let heft = Heuristic::Heft.schedule(&instance).unwrap().metrics(&instance).flowtime;
        let flowtimes = [first_come(&instance), heft, found, bound].map(|flowtime| format!("{flowtime:.4e}"));
        row(&[[name.to_owned(), instance.tasks().len().to_string()].as_slice(), &flowtimes].concat());
        found
    };
    let [nasa, ..] = inputs::logs().map(measure);
    println!("\nTarget, NASA below shortest-first's {SHORTEST_FIRST}: {}", verdict(nasa < SHORTEST_FIRST));
}

/// The flowtime when jobs are dealt to the VMs in turn as they arrive, and start in that order.
fn first_come(instance: &Instance) -> f64 {
    let mut tasks: Vec<_> = instance.tasks().iter().collect();
    tasks.sort_by(|one, other| one.release.total_cmp(&other.release));
    let rows: Vec<Row> =
        tasks.iter().zip(instance.vms().iter().cycle()).map(|(task, vm)| Row::new(&task.name, &vm.name)).collect();
    replay(instance, &rows).unwrap().timeline.unwrap().metrics(instance).flowtime
}
