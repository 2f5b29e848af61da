//! Types for rent and named resources, in files and in the checker.

use std::collections::HashMap;
use std::sync::Arc;

use metasched::model::{Instance, Metric};
use metasched::run::RunFile;
use metasched::scenario::Definition;
use metasched::schedule::{Criteria, Goal, Objective, Row, Rule, replay};
use metasched::{App, problems::workflow::Workflow};
use serde_json::{Value, json};

use crate::common::{Scratch, assert_close, checkout};

/// `small` costs 0.001 a second, and `big` 0.01.
const CLOUD: &str = "\
hardware:
  rent:
    - {name: small, price: 3.6, boot: 10, max: 2}
    - {name: big, speed: 2, cores: 4, resources: {gpu: 1}, price: 36, boot: 10}
  vms: [{name: mine, speed: 1}]
  billing: {interval: 1 s, minimum: 60 s}
workload:
  tasks:
    - {name: t, count: 3, runtime: 20}
    - {name: g, count: 2, runtime: 200, resources: {gpu: 1}}
";

const PLAN: &str = "\
task,vm,start
t-0,small-7,10
t-1,small-12,20
t-2,small-0,40
g-0,big-0,10
g-1,big-0,110
";

fn check(plan: &str, flags: &str) -> Value {
    let folder = Scratch::new();
    folder.write("cloud.yaml", CLOUD).write("plan.csv", plan);
    folder.run(&format!("check cloud.yaml plan.csv --json {flags}")).json()
}

fn catalogue() -> Arc<Instance> {
    App::new().registry().open(RunFile::parse(CLOUD).unwrap()).unwrap().input().instance().unwrap().clone()
}

#[test]
fn short_leases_pay_the_minimum_and_the_fleet_adds_them_up() {
    let verdict = check(PLAN, "--deadline 1h");
    assert_eq!(verdict["violations"], json!([]));
    assert_close(verdict["objective"].as_f64().unwrap(), 3.0 * 0.06 + 2.1, 1e-12);
    let small = &verdict["fleet"][0];
    assert_eq!([&small["type"], &small["count"], &small["hours"]], [&json!("small"), &json!(3), &json!(0.05)]);
    assert_eq!(
        verdict["leases"][1],
        json!({"vm": "small-7", "type": "small", "start": 0.0, "release": 30.0, "end": 60.0, "cost": 0.06})
    );
    let (small, big) = (20.0 / 30.0, 200.0 / 840.0);
    assert_close(verdict["metrics"]["utilization"].as_f64().unwrap(), 260.0 / (90.0 + 840.0), 1e-12);
    assert_close(verdict["metrics"]["imbalance"].as_f64().unwrap(), (small - big) / (0.75 * small + big / 4.0), 1e-12);
}

#[test]
fn a_fixed_fleet_is_paid_from_start_to_end() {
    let verdict = check(&PLAN.replace("small-0", "mine"), "--deadline 1h --fleet fixed");
    assert_eq!(verdict["violations"], json!([]));
    assert_close(verdict["objective"].as_f64().unwrap(), 2.0 * 0.21 + 2.1, 1e-12);
    assert!(check(PLAN, "--fleet fixed")["violations"][0].as_str().unwrap().contains("3 VMs of type `small`"));
    let late = "task,vm,launch\nt-0,big-0,5\nt-1,big-0,5\nt-2,big-0,5\ng-0,big-0,5\ng-1,big-0,5\n";
    assert_eq!(check(late, "")["feasible"], true);
    assert!(check(late, "--fleet fixed")["violations"].to_string().contains("a fixed fleet is launched at 0"));
}

#[test]
fn each_limit_has_its_own_rule() {
    let rules = |plan: &str, goal: Goal| {
        let row = |line: &str| {
            let cells = Vec::from_iter(line.split(','));
            Row { start: cells[2].parse().ok(), ..Row::new(cells[0], cells[1]) }
        };
        let rows = Vec::from_iter(plan.lines().skip(1).map(row));
        let fleet = Arc::new(catalogue().fleet_of(rows.iter().map(|row| &*row.vm)).unwrap());
        let criteria = Criteria::new(&goal, &Workflow::INFO, fleet.hardware(), fleet.tasks()).unwrap();
        let solution = criteria.check(&fleet, replay(&fleet, &rows).unwrap(), |_| Vec::new());
        Vec::from_iter(solution.violations.iter().map(|violation| violation.rule))
    };
    let limits = |max_types, max_vms| Goal { max_types: Some(max_types), max_vms: Some(max_vms), ..Goal::default() };
    assert_eq!(rules(PLAN, limits(2, 3)), []);
    assert_eq!(rules(PLAN, limits(1, 2)), [Rule::MaxVms, Rule::MaxTypes]);
    assert_eq!(rules(&PLAN.replace("small-0,40", "small-0,39"), Goal::default()), [Rule::TypeMax]);
    assert_eq!(rules(&PLAN.replace("110", "109"), Goal::default()), [Rule::Capacity]);
    for wrong in ["small-0,110", "big,110", "big-x,110", "huge-0,110"] {
        assert_eq!(rules(&PLAN.replace("big-0,110", wrong), Goal::default()), [Rule::Placement], "{wrong}");
    }
}

#[test]
fn with_no_starts_a_task_waits_for_a_resource() {
    let plan = "task,vm\ng-0,big-0\nt-0,big-0\ng-1,big-0\nt-1,mine\nt-2,mine\n";
    assert_eq!(check(plan, "")["metrics"]["makespan"], 210.0);
}

#[test]
fn the_objective_follows_from_the_limits() {
    let objective = |deadline, budget| {
        let (goal, catalogue) = (Goal { deadline, budget, ..Goal::default() }, catalogue());
        Criteria::new(&goal, &Workflow::INFO, catalogue.hardware(), &[]).unwrap().objective().clone()
    };
    let [makespan, cost] = [Metric::MAKESPAN, Metric::COST].map(|metric| metric.name.to_owned());
    assert_eq!(objective(Some(1.0), Some(1.0)), Objective::Metric(cost.clone()));
    assert_eq!(objective(None, Some(1.0)), Objective::Metric(makespan.clone()));
    assert_eq!(objective(None, None), Objective::Pareto(vec![makespan, cost]));
}

#[test]
fn a_result_records_its_limits_and_is_checked_by_them() {
    let folder = Scratch::new();
    folder.write("cloud.yaml", CLOUD);
    let solve = "solve cloud.yaml --evals 300 --fleet fixed --max-vms 2 --json --deadline";
    let solved = folder.run_with(solve, ["{times: 2, of: heft}"]).exits(0);
    let (goal, cost) = (&solved.json()["goal"], solved.json()["objective"].clone());
    let limits = &goal["constraints"];
    assert_eq!(
        [&goal["objective"], &limits["fleet"], &limits["max_vms"]],
        [&json!("cost"), &json!("fixed"), &json!(2)]
    );
    let checked =
        folder.write("result.json", &solved.stdout).run("check cloud.yaml result.json --json").exits(0).json();
    assert_eq!((&checked["goal"], &checked["objective"]), (goal, &cost));
}

#[test]
fn each_point_of_a_front_has_its_fleet_and_leases() {
    let result = Scratch::new().write("cloud.yaml", CLOUD).run("solve cloud.yaml --evals 2000 --json").exits(0).json();
    let sum = |parts: &Value| parts.as_array().unwrap().iter().map(|part| part["cost"].as_f64().unwrap()).sum();
    let front = result["front"].as_array().unwrap();
    assert!(!front.is_empty());
    for point in front {
        for parts in ["fleet", "leases"] {
            assert_close(sum(&point[parts]), point["metrics"]["cost"].as_f64().unwrap(), 1e-9);
        }
    }
}

#[test]
fn what_cannot_be_rented_is_said_plainly() {
    let edits = [
        ("name: mine", "name: small-0", "VM `small-0` clashes with type `small`"),
        ("name: mine", "name: big, count: 2", "clashes with type `big`"),
        ("name: big", "name: small", "type `small` is defined twice"),
        ("price: 3.6, ", "", "cloud.yaml:3:7: type `small` needs a `price`"),
        ("max: 2", "max: 0", "a `max` of at least 1"),
        ("max: 2", "count: 2", "takes no `count`"),
        ("name: mine", "name: mine, max: 2", "is for types"),
        ("200, resources: {gpu: 1}", "200, resources: {gpu: 2}", "task `g-0` fits no VM or type"),
        ("200, resources: {gpu: 1}", "200, resources: {gpu: -1}", "the amount of `gpu`"),
        ("workload:", "problem: layered\nworkload:", "problem `layered` cannot `rent`"),
        ("workload:", "constraints: {max_vms: 0}\nworkload:", "at least 1"),
    ];
    let folder = Scratch::new();
    for (old, new, part) in edits {
        folder.write("cloud.yaml", CLOUD.replace(old, new)).run("solve cloud.yaml --evals 10").refuses(&[part]);
    }
}

#[test]
fn resources_without_rent_go_to_workflow_and_fleet_limits_are_refused() {
    let folder = Scratch::new();
    let (hardware, tasks) = (
        "[{name: a, speed: 1, cores: 4, resources: {gpu: 2}}]",
        "[{name: g, count: 4, runtime: 5, resources: {gpu: 1}}]",
    );
    folder.write("own.yaml", format!("hardware: {{vms: {hardware}}}\nworkload: {{tasks: {tasks}}}"));
    let result = folder.run("solve own.yaml --evals 100 --json").exits(0).json();
    assert_eq!((&result["problem"], &result["objective"]), (&json!("workflow"), &json!(10.0)));
    for problem in ["batch", "layered"] {
        folder.run(&format!("solve own.yaml --problem {problem}")).refuses(&["has `resources`", problem]);
    }
    folder.run("solve own.yaml --max-types 1").refuses(&["`max_types`", "no `rent`"]);
    folder.run("solve own.yaml --fleet fixed").refuses(&["`fleet`", "no `rent`"]);
}

#[test]
fn a_command_gets_the_types_and_a_study_watches_their_list() {
    let folder = Scratch::new();
    let script = "\
import json, sys
request = json.load(sys.stdin)
json.dump(request, open('request.txt', 'w'))
print(json.dumps([{'task': task['name'], 'vm': request['rent'][0]['name'] + '-3'} for task in request['tasks']]))
";
    let study = "\
instances: [{name: one, workload: {tasks: [{name: g, runtime: 40, resources: {gpu: 1}}]}}]
hardware: {name: cloud, rent: prices.csv}
constraints: {deadline: 1 h, max_vms: 2}
solvers: {mine: {command: [python3, mine.py]}, heft: heft}
runs: 1
";
    folder.write("mine.py", script).write("study.yaml", study);
    for (price, cost) in [(36.0, 1.0), (72.0, 2.0)] {
        folder.write("prices.csv", format!("name,cores,gpus,price\nbig,4,1,{price}\n"));
        folder.run("compare study.yaml --out results").exits(0);
        let request: Value = serde_json::from_str(&folder.read("request.txt")).unwrap();
        assert_eq!((&request["vms"], &request["rent"][0]["price"]), (&json!([]), &json!(price)));
        assert_eq!([&request["rent"][0]["resources"], &request["tasks"][0]["resources"]], [&json!({"gpu": 1.0}); 2]);
        assert_eq!((&request["constraints"]["max_vms"], &request["minimum_billing"]), (&json!(2), &json!(60.0)));
        let mut runs = csv::Reader::from_path(folder.path("results/results.csv")).unwrap();
        let mut runs = runs.deserialize::<HashMap<String, String>>().map(Result::unwrap);
        assert_eq!(runs.find(|run| run["solver"] == "mine").unwrap()["value"].parse(), Ok(cost));
    }
}

#[test]
fn the_example_keeps_its_deadline_with_a_gpu() {
    let result = Scratch::new().run_with("solve --evals 2000 --json", [checkout("problems/rent.yaml")]).exits(0).json();
    assert!(result["fleet"].as_array().unwrap().iter().any(|rented| rented["type"] == "gpu"));
}
