//! What the three problems' tests share.

use metasched::document::Node;

use metasched::App;
use metasched::run::{Registry, Run, RunFile, RunResult};
use metasched::scenario::{Choice, Definition, Generate, Input};
use metasched::search::{Seed, Stop};
use serde_json::{Value, json};

use crate::common::assert_close;

pub fn registry() -> Registry {
    App::new().registry()
}

/// The keys of a generated run file.
pub fn generated<P: Definition>(size: usize, machines: usize, seed: u64) -> Value {
    let request = Generate { size: Some(size), machines: Some(machines), seed: Seed(seed), ..Default::default() };
    let mut file = P::generate(&request).unwrap();
    file["problem"] = json!(P::INFO.name);
    file
}

/// The problem of a run file that holds its hardware and tasks.
pub fn load<P: Definition>(file: &Value) -> P {
    let registry = registry();
    let input: Input = open(&registry, file).input().clone();
    let parameters = file["problem"].get(P::INFO.name).cloned().unwrap_or(json!({}));
    P::load(&Node::of(&parameters).decode().unwrap(), &input).unwrap()
}

pub fn open<'r>(registry: &'r Registry, file: &Value) -> Run<'r> {
    registry.open(RunFile::parse(&file.to_string()).unwrap()).unwrap()
}

pub fn solve(run: &Run<'_>, solver: &str, evaluations: u64) -> RunResult {
    run.solve(&Choice::named(solver), run.job(Stop::evaluations(evaluations))).unwrap()
}

/// `file` with these keys set.
pub fn with(file: &Value, keys: Value) -> Value {
    let mut file = file.clone();
    file.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    file
}

/// Asserts that a number is `expected` when rounded to six decimals.
#[track_caller]
pub fn assert_six_digits(actual: &Value, expected: f64) {
    assert!(actual.as_f64().is_some_and(|actual| (actual - expected).abs() <= 5e-7), "{actual} is not {expected}");
}

/// Every solver and heuristic gives a schedule that `check` scores alike, and none of the heuristics beats `auto`.
pub fn assert_every_solver_passes_check(file: &Value) {
    let registry = registry();
    let run = open(&registry, file);
    let auto = solve(&run, "auto", 300).solved.solution;
    let heuristics = run.info().heuristics.iter().map(|&(name, _)| name);
    for name in registry.solvers().iter().map(|solver| solver.name).chain(heuristics) {
        let solved = solve(&run, name, 300).solved.solution;
        let checked = run.check(&solved.schedule.rows()).unwrap().solved.solution;
        assert_eq!(checked.violations, solved.violations, "{name}");
        assert_eq!(checked.metrics.len(), solved.metrics.len());
        for (metric, value) in &solved.metrics {
            assert_close(1.0 + checked.metric(metric).unwrap_or(-9.0), 1.0 + value.unwrap_or(-9.0), 1e-9);
        }
        if run.info().has_heuristic(name) && solved.is_feasible() {
            assert!(auto.is_feasible() && auto.score.value() <= solved.score.value() + 1e-9, "{name} beats auto");
        }
    }
}

/// Gives every VM watts and a boot time, and some tasks a deadline or a choice of VMs.
pub fn with_particulars(mut file: Value) -> Value {
    for (index, vm) in file["hardware"]["vms"].as_array_mut().unwrap().iter_mut().enumerate() {
        let price = vm.get("price").cloned().unwrap_or(json!(1 + index));
        *vm =
            with(vm, json!({"watts": {"idle": 5, "busy": 10 + index}, "boot": index % 3, "ram": 100, "price": price}));
    }
    file["workload"]["tasks"][0]["vms"] = json!(["vm-1", "vm-2"]);
    file["workload"]["tasks"][1]["length"] = json!(0);
    file["workload"]["tasks"][2]["deadline"] = json!(600);
    file
}

/// Makes tasks contend for the cores and the memory of their VMs.
pub fn with_contention(mut file: Value) -> Value {
    file["hardware"]["vms"][0]["cores"] = json!(3);
    file["workload"]["tasks"][3]["cores"] = json!(2);
    (4..8).for_each(|task| file["workload"]["tasks"][task]["ram"] = json!(60));
    file
}

/// Goals that take each path through the evaluators, given one of the problem's own metrics.
pub fn goals(own: &str) -> [Value; 7] {
    [
        json!({}),
        json!({"objective": own}),
        json!({"objective": "makespan"}),
        json!({"objective": "imbalance"}),
        json!({"objective": {"weights": {own: 100, "flowtime": 0.01, "energy": 0.001, "tardiness": 1}}}),
        json!({"objective": "cost", "constraints": {"deadline": 900}}),
        json!({"objective": {"pareto": [own, "imbalance"]}}),
    ]
}
