//! A warm start never gives less than the valid schedule that it was given.

use serde_json::{Value, json};

use crate::common::{Scratch, assert_close};

/// So weak a search that only its start can give it a good result.
const IDLE: &str = "--json --set init=random --evals 2";

/// It is cheapest to hold `a` back until `b` is nearly released.
const LATE: &str = "\
hardware: {vms: [{name: gpu, mips: 1000, price: 3.6}, {name: cpu, mips: 1000, price: 0.036}]}
workload:
  tasks:
    - {name: a, runtime: 100, vms: [gpu]}
    - {name: a-post, runtime: 100, vms: [cpu], after: [a]}
    - {name: b, runtime: 100, vms: [gpu], after: [a], release: 10 h}
objective: cost
";

fn objective(result: &Value) -> f64 {
    result["objective"].as_f64().unwrap()
}

/// Asserts that the result from `start` is no worse than it, and that `check` agrees with the result.
fn assert_kept(folder: &Scratch, start: &str, flags: &str) -> Value {
    let given = folder.run(&format!("check run.yaml {start} --json")).exits(0).json();
    let warm = folder.run(&format!("solve run.yaml {IDLE} --start {start} --out warm.json {flags}")).exits(0).json();
    let sign = if warm["sense"] == "max" { -1.0 } else { 1.0 };
    assert!(sign * objective(&warm) <= sign * objective(&given), "{flags}: {warm} from {given}");
    let checked = folder.run("check run.yaml warm.json --json").exits(0).json();
    assert_close(objective(&checked), objective(&warm), 1e-9);
    warm
}

#[test]
fn every_solver_keeps_a_good_schedule_of_every_problem() {
    let (folder, registry) = (Scratch::new(), metasched::App::new().registry());
    for problem in ["batch", "workflow", "layered", "berger", "attribute"] {
        folder.run(&format!("generate {problem} --size 12 --seed 3 --out run.yaml")).exits(0);
        folder.run("solve run.yaml --evals 2000 --out good.csv").exits(0);
        for solver in registry.solvers() {
            assert_kept(&folder, "good.csv", &format!("--solver {}", solver.name));
        }
    }
}

#[test]
fn a_schedule_that_waits_on_purpose_is_kept() {
    let folder = Scratch::new();
    folder.write("run.yaml", LATE).write("plan.csv", "task,vm,start\na,gpu,35900\na-post,cpu,36000\nb,gpu,36000\n");
    assert_close(objective(&assert_kept(&folder, "plan.csv", "--solver sa")), 0.201, 1e-9);
}

/// No genome makes a task end a microsecond early, but the checker allows it.
#[test]
fn a_schedule_with_rounded_times_is_kept() {
    let folder = Scratch::new();
    for problem in ["batch", "workflow", "berger", "attribute"] {
        folder.run(&format!("generate {problem} --size 1 --machines 1 --out run.yaml")).exits(0);
        folder.write("run.yaml", folder.read("run.yaml") + "objective: makespan\n");
        let mut result = folder.run("solve run.yaml --json --evals 10").exits(0).json();
        let finish = result["schedule"][0]["finish"].as_f64().unwrap() - 1e-6;
        result["schedule"][0]["finish"] = finish.into();
        folder.write("plan.json", result["schedule"].to_string());
        let warm = assert_kept(&folder, "plan.json", "--solver sa");
        assert!(objective(&warm) == finish && warm["bound"].as_f64().is_none_or(|bound| bound <= finish), "{warm}");
        assert!(warm["notes"].to_string().contains("nothing better than its start"), "{warm}");
    }
}

#[test]
fn a_front_covers_the_front_that_it_was_given() {
    let folder = Scratch::new();
    folder.run("generate workflow --size 12 --seed 3 --out run.yaml").exits(0);
    folder.write("run.yaml", folder.read("run.yaml") + "objective: {pareto: [makespan, cost]}\n");
    let front = |flags: &str| -> Vec<[f64; 2]> {
        let result = folder.run(&format!("solve run.yaml --solver nsga2 {flags}")).exits(0).json();
        let point = |point: &Value| ["makespan", "cost"].map(|metric| point["metrics"][metric].as_f64().unwrap());
        result["front"].as_array().unwrap().iter().map(point).collect()
    };
    let given = front("--json --evals 3000 --out given.json");
    let warm = front(&format!("{IDLE} --start given.json --out warm.json"));
    let covers =
        |own: &[f64; 2], other: &[f64; 2]| own.iter().zip(other).all(|(own, other)| *own <= other * (1.0 + 1e-9));
    assert!(
        given.len() > 2 && given.iter().all(|point| warm.iter().any(|own| covers(own, point))),
        "{warm:?} {given:?}"
    );
    folder.run("check run.yaml warm.json").exits(0);
}

#[test]
fn an_invalid_schedule_is_only_a_start() {
    let folder = Scratch::new();
    folder.write("run.yaml", "machines: 1\nworkload: {tasks: [{name: a, runtime: 10}, {name: b, runtime: 4}]}\n");
    folder.write("overlap.csv", "task,vm,start\na,0,0\nb,0,0\n");
    let warm = folder.run(&format!("solve run.yaml {IDLE} --start overlap.csv")).exits(0).json();
    assert_eq!(warm["objective"], json!(14.0));
}
