use serde_json::{Value, json};

use crate::common::Scratch;
use crate::folder;

const GRAPH: &str = "\
hardware:
  vms:
    - {name: one, mips: 1000, bandwidth: 10}
    - {name: two, mips: 2000, cores: 2, ram: 100, boot: 1}
workload:
  tasks:
    - {name: a, runtime: 4}
    - {name: b, runtime: 4, ram: 60}
    - {name: c, runtime: 2, ram: 60, release: 3}
    - {name: d, runtime: 1, vms: [one], deadline: 20}
  edges:
    - {from: a, to: b, size: 20}
";

fn check(schedule: &str, status: i32) -> Value {
    let folder = Scratch::new();
    folder.write("graph.yaml", GRAPH).write("schedule.csv", schedule.replace(' ', "\n"));
    folder.run("check graph.yaml schedule.csv --json").exits(status).json()
}

#[test]
fn without_start_times_tasks_run_in_the_listed_order() {
    // b waits 4 + 2 s for its input, and c for the memory that b holds.
    assert_eq!(check("task,vm b,two c,two a,one d,one", 0)["objective"], 9.0);
    assert_eq!(check("task,vm c,two b,two a,one d,one", 0)["objective"], 8.0);
}

#[test]
fn each_kind_of_broken_schedule_is_named() {
    let cases = [
        ("task,vm a,one b,two c,two", "`d` is missing"),
        ("task,vm a,one b,two c,two d,one d,one", "`d` is scheduled more than once"),
        ("task,vm a,one b,two c,two d,one e,one", "`e` is unknown"),
        ("task,vm a,one b,two c,three d,one", "unknown VM `three`"),
        ("task,vm a,one b,two c,two d,two", "`d` is not allowed on VM `two`"),
        ("task,vm b,one a,one c,two d,one", "`b` can never start"),
        ("task,vm,start a,one,0 b,two,5 c,two,3 d,one,4", "before its input from `a` arrives at 6"),
        ("task,vm,start a,one,0 b,two,6 c,two,2 d,one,4", "before its release at 3"),
        ("task,vm,start a,two,0 b,two,6 c,two,3 d,one,4", "before the boot of VM `two`"),
        ("task,vm,start a,one,0 b,two,6 c,two,3 d,one,3", "too few cores"),
        ("task,vm,start a,one,0 b,two,6 c,two,7 d,one,4", "too little RAM"),
        ("task,vm,start a,one,0 b,two,6 c,two,3 d,one,19.5", "after its deadline of 20"),
        ("task,vm,start,finish a,one,0,3 b,two,6,8 c,two,3,4 d,one,4,5", "its duration on VM `one` is 4"),
    ];
    for (schedule, fault) in cases {
        let verdict = check(schedule, 1);
        let violations = verdict["violations"].as_array().unwrap();
        assert!(violations.len() == 1 && violations[0].as_str().unwrap().contains(fault), "{schedule}: {verdict}");
    }
}

#[test]
fn every_violation_is_named_at_once() {
    let verdict = check("task,vm,start a,one,0 b,one,1 c,two,0", 1);
    assert_eq!(verdict["violations"].as_array().unwrap().len(), 5, "{verdict}");
}

#[test]
fn a_result_is_checked_under_the_goal_that_it_records() {
    let folder = folder();
    let result =
        folder.run("solve small.yaml --objective flowtime --deadline 11 --evals 500 --json --out r.json").json();
    let verdict = folder.run("check small.yaml r.json --json").exits(1).json();
    assert_eq!((&verdict["objective"], &verdict["metrics"]), (&result["objective"], &result["metrics"]));
    let relaxed = folder.run("check small.yaml r.json --json --deadline 1min --objective makespan").exits(0).json();
    assert_eq!(json!([relaxed["objective"], relaxed["violations"]]), json!([12.0, []]));
}

#[test]
fn a_result_is_checked_with_its_parameters_unless_the_file_states_others() {
    let folder = Scratch::new();
    let run = "workload: {generate: {size: 8}}\nproblem: ";
    folder.write("plain.yaml", format!("{run}layered")).write("other.yaml", format!("{run}{{layered: {{f0: 1}}}}"));
    folder.run_with("solve plain.yaml --evals 50 --out r.json --problem", ["{layered: {f0: 9}}"]).exits(1);
    assert_eq!(folder.run("check plain.yaml r.json").exits(1).stderr, "");
    assert!(folder.run("check other.yaml r.json").exits(0).stderr.contains("solved with `f0: 9"));
}

#[test]
fn every_schedule_of_a_front_is_checked() {
    let folder = folder();
    let solve = "solve small.yaml --evals 500 --json --out r.json --objective";
    let mut result = folder.run_with(solve, ["{pareto: [makespan, flowtime]}"]).exits(0).json();
    folder.run("check small.yaml r.json").exits(0);
    result["front"][0]["schedule"][0]["vm"] = json!("gone");
    let verdict = folder.write("r.json", result.to_string()).run("check small.yaml r.json --json").exits(1).json();
    assert!(verdict["violations"][0].as_str().unwrap().starts_with("front[0]: task"), "{verdict}");
}

#[test]
fn a_result_of_format_1_is_checked_by_the_rules_that_made_it() {
    let folder = Scratch::new();
    folder.write(
        "pair.yaml",
        "{hardware: {vms: [{name: x, speed: 1, bandwidth: 1, price: 3600}, {name: y, speed: 1, boot: 6, price: 3600}]},
          workload: {tasks: [{name: a, runtime: 4, vms: x}, {name: b, runtime: 2, vms: y}],
                     edges: [{from: a, to: b, size: 3}]}}",
    );
    let rows = json!([{"task": "a", "vm": "x", "start": 0}, {"task": "b", "vm": "y", "start": 7}]);
    let check = |format: u32| {
        let result = json!({"format": format, "leases": [{"vm": "y", "start": 1}], "schedule": rows});
        folder.write("result.json", result.to_string()).run("check pair.yaml result.json --json")
    };
    let old = check(1).exits(0).json();
    assert_eq!((&old["metrics"]["cost"], &old["transfers"]), (&json!(12.0), &Value::Null));
    let new = check(2).exits(1).json();
    assert_eq!(new["transfers"], json!([{"from": "a", "to": "b", "start": 7.0, "finish": 10.0}]));
}

#[test]
fn a_result_states_its_launches() {
    let folder = Scratch::new();
    for (release, row) in [(0, "a,v,3.0,7.0,0.0"), (9, "a,v,9.0,13.0,6.0")] {
        let workload = format!("workload: {{tasks: [{{name: a, runtime: 4, release: {release}}}]}}");
        folder.write("one.yaml", format!("hardware: {{vms: [{{name: v, speed: 1, boot: 3, price: 1}}]}}\n{workload}"));
        folder.run("solve one.yaml --evals 10 --out plan.csv").exits(0);
        assert_eq!(folder.read("plan.csv"), format!("task,vm,start,finish,launch\n{row}\n"));
    }
}
