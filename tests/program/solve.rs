use serde_json::json;

use crate::{SMALL, folder};

#[test]
fn defaults_find_the_optimum_and_stop_at_the_bound() {
    let result = folder().run("solve small.yaml --json").exits(0).json();
    let head = ["format", "problem", "solver", "objective", "bound", "stopped_by"].map(|key| &result[key]);
    assert_eq!(json!(head), json!([2, "batch", "auto", 12.0, 12.0, "bound"]));
    assert_eq!(result["schedule"].as_array().unwrap().len(), 6);
    assert_eq!(result["metrics"]["energy"], json!(null));
    assert_eq!(result["leases"].as_array().unwrap().len(), 2);
}

#[test]
fn the_summary_gives_the_gap_and_the_gain() {
    let summary = folder().run("solve wide.yaml --evals 20000").exits(0).stdout;
    assert!(summary.contains("a gap of") && summary.contains("a gain of"), "{summary}");
}

#[test]
fn a_seed_and_a_budget_fix_the_result_on_any_number_of_threads() {
    let folder = folder();
    for islands in ["", "--set islands=3"] {
        let run =
            |flags| folder.run(&format!("solve wide.yaml --json --solver sa --evals 3e3 {islands} {flags}")).json();
        let (one, four) = (run("--seed 5 --threads 1"), run("--seed 5 --threads 4"));
        assert_eq!((&one["schedule"], &one["parameters"]), (&four["schedule"], &four["parameters"]));
        assert_eq!(one["evaluations"], 3000);
        assert_ne!(one["trace"], run("--seed 6")["trace"]);
    }
}

#[test]
fn a_clock_gives_each_thread_an_island() {
    let result = folder().run("solve wide.yaml --json --time 20ms --threads 3").exits(0).json();
    assert_eq!((&result["parameters"]["islands"], &result["stopped_by"]), (&json!(3), &json!("time")));
}

#[test]
fn a_stop_flag_replaces_the_whole_stop() {
    let folder = folder();
    folder.write(
        "limited.yaml",
        folder.read("wide.yaml") + "stop: {evaluations: 10, target: 1e9}\nsolver: tabu\nseed: 9\n",
    );
    let result = folder.run("solve limited.yaml --json --evals 500").exits(0).json();
    assert_eq!(json!([result["evaluations"], result["solver"], result["seed"]]), json!([500, "tabu", 9]));
    assert_eq!(folder.run("solve limited.yaml --json").json()["stopped_by"], "target");
    assert_eq!(folder.run("solve limited.yaml --json --stall 200").json()["stopped_by"], "stall");
}

#[test]
fn a_target_that_the_bound_rules_out_ends_the_search_and_says_so() {
    let (folder, file) = (folder(), [crate::common::checkout("problems/topcuoglu.yaml")]);
    let result = folder.run_with("solve --target 10 --json", &file).exits(0).json();
    assert_eq!(result["stopped_by"], "unreachable");
    assert!(result["notes"].to_string().contains("rules out the target of 10"), "{result}");
    let summary = folder.run_with("solve --target 10 --evals 100", &file).exits(0).stdout;
    assert!(summary.contains("rules out the target of 10"), "{summary}");
    assert!(!folder.run_with("solve --target 80 --solver heft", &file).stdout.contains("target"));
}

#[test]
fn a_target_alone_that_is_out_of_reach_gives_up() {
    let folder = folder();
    let bound = folder.run("solve wide.yaml --json --solver random --evals 1").json()["bound"].clone();
    let result = folder.run(&format!("solve wide.yaml --json --solver random --target {bound}")).exits(0).json();
    assert_eq!(result["stopped_by"], "stall");
    assert!(result["notes"].to_string().contains("was not reached"), "{result}");
}

#[test]
fn a_warm_start_is_never_lost() {
    let folder = folder();
    let good = folder.run("solve wide.yaml --json --evals 30000 --out good.csv").exits(0).json();
    let warm = folder.run("solve wide.yaml --json --solver ga --set init=random --evals 5 --start good.csv").json();
    assert_eq!(warm["objective"], good["objective"]);
}

#[test]
fn a_missed_deadline_exits_1_and_says_how_near_it_came() {
    let folder = folder();
    let summary = folder.run("solve small.yaml --deadline 10s --evals 2000 --out late.json").exits(1).stdout;
    assert!(summary.contains("makespan 12 is 2 over the deadline of 10"), "{summary}");
    assert!(summary.contains("no feasible schedule exists"), "{summary}");
    assert!(folder.read("late.json").contains(r#""feasible":false"#));
}

#[test]
fn a_deadline_may_be_relative_to_a_heuristic() {
    let folder = folder();
    folder.write(
        "relative.yaml",
        format!("{SMALL}objective: cost\nconstraints: {{deadline: {{times: 2, of: max-min}}}}\n"),
    );
    let result = folder.run("solve relative.yaml --json --evals 500").exits(0).json();
    assert_eq!(result["goal"], json!({"objective": "cost", "constraints": {"deadline": 28.0, "budget": null}}));
}

#[test]
fn the_workload_picks_the_problem() {
    let folder = folder();
    let problem = |keys: &str, flags: &str| {
        folder.write("picked.yaml", format!("{SMALL}    - {{name: last, runtime: 1, {keys}}}\n"));
        folder.run(&format!("solve picked.yaml --json --evals 10 {flags}")).exits(0).json()["problem"].clone()
    };
    assert_eq!(problem("cores: 1", ""), "batch");
    assert_eq!(problem("cores: 1", "--solver heft"), "workflow");
    assert_eq!(problem("after: [empty]", ""), "workflow");
    assert_eq!(problem("release: 3", ""), "workflow");
    folder.run("solve picked.yaml --problem batch").refuses(&["picked.yaml:9", "`last`", "release"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_the_search_and_keeps_the_best_schedule() {
    use std::process::{Command, Stdio};
    for signal in ["-INT", "-TERM"] {
        let folder = folder();
        let mut solver =
            folder.command("solve wide.yaml --time 1h --out best.json").stdout(Stdio::null()).spawn().unwrap();
        // The handler is in place once its thread is there.
        while std::fs::read_dir(format!("/proc/{}/task", solver.id())).unwrap().count() < 2 {
            std::thread::yield_now();
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", solver.id())]).status().unwrap();
        assert_eq!(solver.wait().unwrap().code(), Some(0));
        assert!(folder.read("best.json").contains(r#""stopped_by":"interrupt""#));
        folder.run("check wide.yaml best.json").exits(0);
    }
}

#[test]
fn a_limit_relative_to_heft_picks_the_workflow_problem() {
    let result = folder().run_with("solve small.yaml --evals 50 --json --deadline", ["{times: 2, of: heft}"]).json();
    assert_eq!((&result["problem"], &result["feasible"]), (&"workflow".into(), &true.into()));
}

#[test]
fn another_problems_key_names_that_problem() {
    let folder = folder();
    folder.write("berger.yaml", folder.run("init berger").stdout);
    folder.run("solve berger.yaml --problem batch").refuses(&["berger.yaml:", "needs `problem: berger`"]);
}

#[test]
fn the_machines_flag_overrides_a_generators_own() {
    let folder = folder();
    folder.write("made.yaml", "workload: {generate: {size: 20, machines: 8}}");
    assert!(folder.run("solve made.yaml --evals 1 --machines 3").exits(0).stdout.contains("on 3 VMs"));
}

#[test]
fn shares_of_memory_fit_however_their_sum_rounds() {
    let folder = folder();
    for (problem, keys) in [
        ("workflow", ""),
        ("smpia", ""),
        ("berger", ", class: time, expected_time: 20"),
        ("attribute", ", demand: [9, 9, 9]"),
    ] {
        let scores = if problem == "attribute" { ", scores: [9, 9, 9]" } else { "" };
        let hardware = format!("hardware: {{vms: [{{name: vm, mips: 1000, cores: 4, ram: 0.3{scores}}}]}}");
        let workload = format!("workload: {{tasks: [{{name: t, count: 3, runtime: 10, ram: 0.1{keys}}}]}}");
        folder.write("thirds.yaml", format!("problem: {problem}\n{hardware}\n{workload}"));
        assert_eq!(folder.run("solve thirds.yaml --evals 20 --json").json()["metrics"]["makespan"], 10.0, "{problem}");
    }
}

#[test]
fn deadlines_that_are_no_constraints_prove_nothing() {
    let run = "
        hardware: {vms: [{name: fast, mips: 1000}, {name: slow, mips: 100}]}
        workload: {tasks: [{name: t, count: 2, runtime: 10, deadline: 5, class: time, expected_time: 20}]}
        objective: tardiness
        constraints: {deadline: 30}";
    let folder = folder();
    let missed = folder.write("late.yaml", run).run("solve late.yaml --solver round-robin --json").exits(1).json();
    assert!(missed["impossible"].is_null(), "{missed}");
    folder.run("solve late.yaml --evals 100").exits(0);
}
