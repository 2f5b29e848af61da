//! Runtimes that vary: `simulate`, and `solve` with `noise`.

use serde_json::Value;

use crate::common::{Scratch, assert_close};

/// Two tasks of 100 s, each on a VM of its own that costs 1 a second.
const PAIR: &str = "\
hardware: {vms: [{name: vm, count: 2, mips: 1000, price: 3600}]}
workload: {tasks: [{name: t, count: 2, runtime: 100}]}
";

/// One task of 100 s. With 30% noise a type of speed s is on time in (110 s - 70) / 60 of the runs.
const TYPES: &str = "\
hardware:
  rent:
    - {name: slow, speed: 1, price: 3600}
    - {name: nearly, speed: 1.14, price: 4300}
    - {name: enough, speed: 1.17, price: 4700}
    - {name: fast, speed: 2, price: 9000}
workload: {tasks: [{name: t, runtime: 100}]}
constraints: {deadline: 110}
";

const GRAPH: &str = "\
hardware:
  rent:
    - {name: small, price: 0.1, boot: 10, bandwidth: 10}
    - {name: large, cores: 2, speed: 1.5, price: 0.4, boot: 10, bandwidth: 10}
workload:
  tasks:
    - {name: split, runtime: 60}
    - {name: work, count: 4, runtime: 200}
    - {name: join, runtime: 60, after: work}
  edges: [{from: split, to: work, size: 20}]
constraints: {deadline: 500}
";

fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pair.yaml", PAIR).write("types.yaml", TYPES).write("graph.yaml", GRAPH);
    scratch.write("apart.csv", "task,vm\nt-0,vm-0\nt-1,vm-1\n");
    scratch
}

fn number(json: &Value, pointer: &str) -> f64 {
    json.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {pointer} in {json}"))
}

#[test]
fn the_later_of_two_uniform_runtimes_is_as_worked_by_hand() {
    let command = "simulate pair.yaml apart.csv --noise 30% --deadline 115 --budget 200 --runs 20000 --json";
    let runs = folder().run(command).exits(0).json();
    // Each is within 115 s three times in four, and within x with the chance (x - 70) / 60.
    let expected = [
        ("/runs", 20_000.0, 0.0),
        ("/on_time", 0.5625, 0.02),
        ("/within_budget", 0.5, 0.02),
        ("/within_limits", 0.4375, 0.03),
        ("/metrics/makespan/mean", 110.0, 0.003),
        ("/metrics/makespan/p5", 70.0 + 60.0 * 0.05_f64.sqrt(), 0.01),
        ("/metrics/makespan/p50", 70.0 + 60.0 * 0.5_f64.sqrt(), 0.005),
        ("/metrics/makespan/p95", 70.0 + 60.0 * 0.95_f64.sqrt(), 0.003),
        ("/metrics/cost/mean", 200.0, 0.003),
    ];
    expected.into_iter().for_each(|(pointer, value, within)| assert_close(number(&runs, pointer), value, within));
}

#[test]
fn a_tasks_own_noise_and_deadline_count() {
    let (scratch, variance) = (folder(), 1.25_f64.ln());
    scratch.write("own.csv", "name,runtime,noise,deadline\nsteady,500,0,\nloose,100,50%,125\n");
    scratch.write("plan.csv", "task,vm\nsteady,0\nloose,1\n");
    let runs = scratch.run("simulate own.csv plan.csv --machines 2 --noise 0.1 --runs 9999 --json").exits(0).json();
    assert_eq!((number(&runs, "/metrics/makespan/p95"), &runs["within_budget"]), (500.0, &Value::Null));
    assert_close(number(&runs, "/on_time"), 0.75, 0.02);

    scratch.write("one.yaml", "{machines: 1, workload: {tasks: [{name: t, runtime: 100, noise: {lognormal: 50%}}]}}");
    let runs = scratch.write("plan.csv", "task,vm\nt,0\n").run("simulate one.yaml plan.csv --runs 4e4 --json").json();
    assert_close(number(&runs, "/metrics/makespan/mean"), 100.0, 0.01);
    assert_close(
        number(&runs, "/metrics/makespan/p95"),
        100.0 * (1.645 * variance.sqrt() - variance / 2.0).exp(),
        0.02,
    );
}

#[test]
fn launches_stay_as_planned_and_an_executor_adapts() {
    let scratch = folder();
    scratch.write("late.csv", "task,vm,launch\nt-0,vm-0,0\nt-1,vm-1,500\n");
    let runs = scratch.run("simulate pair.yaml late.csv --noise 0.3 --json").exits(0).json();
    assert_close(number(&runs, "/metrics/makespan/mean"), 600.0, 0.005);

    // The third task follows the earlier of two, at 90 s on average, or else one that is fixed beforehand.
    scratch.write("three.yaml", "{machines: 2, workload: {tasks: [{name: t, count: 3, runtime: 100}]}, noise: 0.3}");
    for (solver, mean) in [("fcfs", 190.0), ("critical-path", 190.0), ("heft", 200.0)] {
        scratch.run(&format!("solve three.yaml --solver {solver} --out plan.json")).exits(0);
        let runs = scratch.run("simulate three.yaml plan.json --runs 5000 --json").exits(0).json();
        assert_close(number(&runs, "/metrics/makespan/mean"), mean, 0.006);
    }
}

#[test]
fn without_noise_a_result_gets_its_own_figures() {
    let scratch = folder();
    for flags in ["", "--sharing none", "--fleet fixed", "--dispatch priority", "--dispatch first-come"] {
        let result = scratch.run(&format!("solve graph.yaml --evals 300 --out plan.json --json {flags}")).json();
        scratch.run(&format!("solve graph.yaml --evals 300 --out plan.csv {flags}")).exits(0);
        for plan in ["plan.json".to_owned(), format!("plan.csv {flags}")] {
            let runs = scratch.run(&format!("simulate graph.yaml {plan} --runs 3 --json")).exits(0).json();
            assert_eq!(runs["on_time"], 1.0);
            for (name, value) in result["metrics"].as_object().unwrap().iter().filter(|(_, value)| value.is_number()) {
                assert_close(1.0 + number(&runs, &format!("/metrics/{name}/p5")), 1.0 + value.as_f64().unwrap(), 1e-9);
            }
        }
    }
}

#[test]
fn the_confidence_picks_the_cheapest_type_that_is_often_enough_on_time() {
    let scratch = folder();
    for (flags, wanted, cost) in [("", "enough", 4700.0 / 1.17), ("--confidence 85%", "nearly", 4300.0 / 1.14)] {
        let result = scratch.run(&format!("solve types.yaml --noise 30% --evals 100 --json {flags}")).exits(0).json();
        assert_eq!(result["fleet"][0]["type"], wanted);
        assert_close(number(&result, "/metrics/cost"), cost / 36.0, 1e-9);
        assert_close(number(&result, "/objective"), cost / 36.0, 0.01);
        assert_eq!((&result["bound"], &result["stopped_by"]), (&Value::Null, &"evaluations".into()));
    }
    let aimed = scratch.run("solve types.yaml --noise 30% --solver fcfs --time 1min --json").exits(0).json();
    assert!(number(&aimed, "/simulation/on_time") > 0.95 && aimed["notes"].to_string().contains("it aimed at"));
    let missed = scratch.run("solve pair.yaml --noise 30% --deadline 115 --solver min-min").exits(1);
    assert!(missed.stdout.contains("short of the confidence of 95%"), "{}", missed.stdout);
}

#[test]
fn a_result_holds_in_other_draws_and_repeats_on_any_threads() {
    let scratch = folder();
    for flags in ["--sharing none", "--solver sa", "--dispatch first-come", "--sharing none --solver ga --budget 1"] {
        let solve =
            |more| scratch.run(&format!("solve graph.yaml --noise 0.3 --evals 24 --json {flags} {more}")).exits(0);
        let result = solve("--threads 1 --out plan.json").json();
        assert_eq!(result["objective"], result["simulation"]["metrics"]["cost"]["mean"]);
        assert_eq!(result["goal"]["constraints"]["confidence"], 0.95);
        let simulate = |more: &str| scratch.run(&format!("simulate graph.yaml plan.json --json {more}")).json();
        assert_eq!(simulate(&format!("--runs {}", result["simulation"]["runs"])), result["simulation"]);
        assert!(number(&simulate("--seed 77 --runs 4000"), "/on_time") >= 0.943, "{flags}");
        assert_eq!(scratch.run("check graph.yaml plan.json --json").exits(0).json()["metrics"], result["metrics"]);
        if flags == "--sharing none" {
            let again = solve("--threads 3").json();
            assert_eq!((&again["schedule"], &again["simulation"]), (&result["schedule"], &result["simulation"]));
        }
    }
}

#[test]
fn a_plan_for_a_deadline_says_how_often_it_would_hold() {
    let scratch = folder();
    let solve = |flags: &str| scratch.run(&format!("solve pair.yaml --evals 10 {flags}")).exits(0).stdout;
    assert!(solve("--deadline 120").contains("on time in 100% of 1000 runs; to plan for that, add --noise 20%"));
    let share = solve("--deadline 100 --json").split("on time in ").nth(1).unwrap()[..2].parse::<f64>().unwrap();
    assert_close(share, 25.0, 0.17);
    assert!(!solve("").contains("varied") && !solve("--deadline 200 --noise 0.1").contains("varied"));
}

#[test]
fn the_report_draws_the_spread_against_the_limits() {
    let scratch = folder();
    scratch.run("simulate pair.yaml apart.csv --noise 0.3 --deadline 115 --budget 200 --report page.html").exits(0);
    let page = scratch.read("page.html");
    assert!(page.matches("<svg").count() == 2 && page.contains(">deadline<") && page.contains(">budget<"));
}

#[test]
fn a_study_compares_means() {
    let scratch = folder();
    let study = "{instances: [pair.yaml], solvers: [min-min, sa], noise: 30%, runs: 2, stop: {evaluations: 5}}";
    scratch.write("study.yaml", study).run("compare study.yaml --out out").exits(0);
    let mut table = csv::Reader::from_path(scratch.path("out/results.csv")).unwrap();
    let column = table.headers().unwrap().iter().position(|heading| heading == "value").unwrap();
    let objectives = Vec::from_iter(table.records().map(|record| record.unwrap()[column].parse().unwrap()));
    assert!(objectives.len() >= 3);
    objectives.into_iter().for_each(|objective| assert_close(objective, 110.0, 0.01));
}

#[test]
fn mistakes_are_named() {
    let scratch = folder();
    scratch.write("short.csv", "task,vm\nt-0,vm-0\n");
    let refusals = [
        ("solve pair.yaml --noise 30", "such as 0.3 or 30%"),
        ("solve pair.yaml --noise much", "found `much`"),
        ("solve pair.yaml --noise 0.3 --confidence 95", "`confidence` must be above 0 and below 1"),
        ("solve pair.yaml --confidence 0.9", "`confidence` needs `noise`"),
        ("solve pair.yaml --noise 0.3 --problem layered", "problem `layered` would ignore `noise`"),
        ("simulate pair.yaml short.csv", "task `t-1` is missing"),
        ("simulate pair.yaml apart.csv --runs 0", "runs"),
        ("simulate pair.yaml apart.csv --report apart.csv", "apart.csv"),
    ];
    refusals.into_iter().for_each(|(command, part)| scratch.run(command).refuses(&[part]));
    scratch.write("typo.yaml", format!("{PAIR}noise: {{normal: 0.3}}\n"));
    scratch.run("solve typo.yaml").refuses(&["typo.yaml:3", "`normal`"]);
}
