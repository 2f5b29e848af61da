//! The instances, and one way to solve them.

use std::collections::HashMap;
use std::sync::Arc;

use metasched::App;
use metasched::model::{Hardware, Instance, Sharing, Workload};
use metasched::problems::workflow::{Heuristic, Workflow};
use metasched::run::RunFile;
use metasched::scenario::{Definition, Goal, Solution};
use metasched::search::{Seed, Solver};
use metasched::solvers::Auto;

use crate::common::{after, data};

/// A row of a CSV file, by heading.
pub type Record = HashMap<String, String>;

pub fn records(path: &str) -> Vec<Record> {
    csv::Reader::from_path(data(path)).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The rows of a table of references, without the files that repeat another in an older schema.
pub fn real_workflows(table: &str) -> Vec<(Record, Workload)> {
    let distinct = records(&format!("workflows/{table}")).into_iter().filter(|record| !record["file"].contains(".v1."));
    distinct.map(|record| (record.clone(), Workload::read(data("workflows").join(&record["file"])).unwrap())).collect()
}

/// A file's name without its folder and its ending.
pub fn short(file: &str) -> String {
    std::path::Path::new(file).file_stem().unwrap().to_string_lossy().replace("-chameleon", "")
}

/// The instance of a run file's text.
pub fn parse(text: &str) -> Arc<Instance> {
    let (registry, file) = (App::new().registry(), RunFile::parse(&format!("problem: workflow\n{text}")).unwrap());
    registry.open(file).unwrap().input().instance().unwrap().clone()
}

pub fn generated(shape: &str, tasks: usize, vms: usize, seed: u64) -> Arc<Instance> {
    parse(&format!("workload: {{generate: {{shape: {shape}, size: {tasks}, machines: {vms}, seed: {seed}}}}}"))
}

/// The job logs, each with a name, as the text of a run file.
pub fn logs() -> [(&'static str, String); 4] {
    let log = |name, file: &str, columns: &str, vms: &str| {
        let file = serde_json::json!(data("traces").join(file));
        (name, format!("workload: {{file: {file}{columns}}}\nhardware: {{vms: [{{name: vm, {vms}}}]}}"))
    };
    let (jobs, azure) = ("cloudsimpy_jobs.first2000.csv", "AzureLLMInferenceTrace_code.first2000.csv");
    [
        log("NASA, one VM of 128 cores", "NASA-iPSC-1993-3.1-cln.first5000.swf", "", "mips: 500, cores: 128"),
        log("Azure, 4 VMs", azure, ", columns: {length: ContextTokens}", "mips: 1500, count: 4"),
        log("CloudSimPy, 2 VMs of 4 cores", jobs, "", "mips: 1000, cores: 4, count: 2"),
        log(
            "CloudSimPy's instances, 16 VMs of 64",
            jobs,
            ", columns: {count: instances_num}",
            "mips: 1000, cores: 64, count: 16",
        ),
    ]
}

/// `eight-vms.yaml`, where an hour costs (MIPS / 1000) to this power. The reference figures are for the textbook model.
pub fn eight_vms(power: f64) -> Hardware {
    let mut hardware = Hardware::read(data("workflows/eight-vms.yaml")).unwrap();
    hardware.vms.iter_mut().for_each(|vm| vm.price = Some((vm.mips / 1000.0).powf(power)));
    hardware.network.sharing = Sharing::None;
    hardware
}

pub fn bind(workload: &Workload, hardware: &Hardware) -> Arc<Instance> {
    Arc::new(Instance::new(workload.clone(), hardware.clone()).unwrap())
}

pub fn heft_makespan(instance: &Arc<Instance>) -> f64 {
    Heuristic::Heft.schedule(instance).unwrap().makespan()
}

/// The objective that `auto` reaches on one core, in a schedule that passes the checks, and the bound.
pub fn auto(instance: &Arc<Instance>, goal: &Goal, seconds: f64, seed: u64) -> (f64, f64) {
    let problem = Workflow::with_goal(instance.clone(), goal).unwrap();
    let outcome = Auto::default().solve(&problem, after(seconds), Seed(seed));
    let Solution { objective, violations, .. } = problem.solution(&outcome.best);
    assert!(violations.is_empty(), "{violations:?}");
    (objective.unwrap(), outcome.bound.unwrap_or(f64::NAN))
}

/// The cost of the cheapest HEFT schedule that keeps a deadline, over all subsets of the VMs.
pub fn cheapest_heft(workload: &Workload, hardware: &Hardware, deadline: f64) -> f64 {
    let vms = &hardware.vms;
    // Of two neighbours that are alike, a subset never needs the second without the first.
    let is_repeat =
        |subset: u32| (1..vms.len()).any(|vm| vms[vm].mips == vms[vm - 1].mips && subset >> (vm - 1) & 3 == 2);
    let metrics = (1..1_u32 << vms.len()).filter(|&subset| !is_repeat(subset)).map(|subset| {
        let vms = (0..vms.len()).filter(|vm| subset >> vm & 1 == 1).map(|vm| vms[vm].clone()).collect();
        let instance = bind(workload, &Hardware { vms, ..hardware.clone() });
        Heuristic::Heft.schedule(&instance).unwrap().metrics(&instance)
    });
    metrics.filter(|metrics| metrics.makespan <= deadline).map(|metrics| metrics.cost).fold(f64::INFINITY, f64::min)
}

/// By how many percent a value is below another.
pub fn below(value: f64, other: f64) -> f64 {
    100.0 * (1.0 - value / other)
}
