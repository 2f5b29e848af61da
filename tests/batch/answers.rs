//! Cases whose right answers are known, through the program.

use serde_json::Value;

use crate::common::{Scratch, assert_close, checkout};

fn solve_text(name: &str, text: impl AsRef<[u8]>, flags: &str) -> Value {
    Scratch::new().write(name, text).run(&format!("solve {name} --json {flags}")).exits(0).json()
}

fn solve(case: &str, flags: &str) -> Value {
    solve_text(case, std::fs::read(checkout(&format!("tests/batch/cases/{case}"))).unwrap(), flags)
}

#[test]
fn the_least_tardiness_on_one_core_is_found_and_proven() {
    for (case, least) in [("tardy-8.csv", 121.0), ("tardy-10.csv", 389.0), ("tardy-100.csv", 33_708.0)] {
        let result = solve(case, "--machines 1 --objective tardiness --evals 1000");
        assert_eq!((&result["objective"], &result["bound"]), (&least.into(), &least.into()), "{case}");
    }
}

#[test]
fn a_search_from_nothing_can_reach_the_best_order() {
    let solver = r#"{"sa":{"init":"random"}}"#;
    let result = solve("tardy-10.csv", &format!("--machines 1 --objective tardiness --solver {solver} --evals 20000"));
    assert_eq!(result["objective"], 389.0);
}

#[test]
fn the_cheapest_billing_intervals_are_found_under_tight_deadlines() {
    for seed in 1..=4 {
        let cost = solve("billing.yaml", &format!("--seed {seed} --evals 200000"))["objective"].as_f64().unwrap();
        assert!(cost <= 780.0 + 1e-6, "{cost} for seed {seed}");
    }
}

#[test]
fn cores_that_no_task_could_use_do_not_count_against_the_limit() {
    assert_eq!(solve("many-cores.yaml", "--problem batch --evals 100")["objective"], 1.0);
}

#[test]
fn past_the_limit_on_cores_an_unstated_problem_is_workflow() {
    let vms = String::from_iter((0..1100).map(|vm| format!("  - {{name: v{vm}, cores: 64, mips: {}}}\n", 2000 - vm)));
    let text = format!("workload: {{tasks: [{{name: a, count: 64, runtime: 2}}]}}\nhardware:\n  vms:\n{vms}");
    assert_eq!(solve_text("run.yaml", &text, "--solver min-min")["objective"], 1.0);
    Scratch::new().write("run.yaml", text).run("solve run.yaml --problem batch").refuses(&["65536", "workflow"]);
}

#[test]
fn the_bound_on_cost_knows_boots_and_billing() {
    for (billing, tasks, cost) in [(3600, 1, 3600.0), (0, 1, 420.0), (0, 3, 1060.0), (100, 3, 1100.0)] {
        for problem in ["batch", "workflow"] {
            let text = format!(
                "hardware: {{billing: {billing}, vms: [{{name: v, mips: 1000, boot: 100, price: 3600}}]}}\n\
                 workload: {{tasks: [{{name: a, count: {tasks}, runtime: 320}}]}}"
            );
            let result = solve_text("run.yaml", text, &format!("--problem {problem} --objective cost --evals 1000"));
            assert_close(result["objective"].as_f64().unwrap(), cost, 1e-12);
            assert_close(result["bound"].as_f64().unwrap(), cost, 1e-12);
        }
    }
}

#[test]
fn bounds_stay_sharp_on_a_clock_that_counts_from_1970() {
    let tasks = String::from_iter((0..3).map(|task| format!("t{task},1,1709285400\n")));
    let text = format!("name,runtime,release\nfirst,0,0\n{tasks}");
    assert_eq!(solve_text("tasks.csv", &text, "--machines 2 --evals 100")["bound"], 1_709_285_402.0);
    let ran =
        Scratch::new().write("tasks.csv", text).run("solve tasks.csv --machines 2 --evals 100 --deadline 1709285401");
    let ran = ran.exits(1);
    assert!(format!("{}{}", ran.stdout, ran.stderr).contains("none can end before"), "{ran:?}");
}

#[test]
fn a_task_of_no_length_waits_for_no_core() {
    let tasks = "name,runtime,deadline\nlong,100,100\nmilestone,0,50\n";
    for flags in ["--solver fcfs", "--objective tardiness --evals 10", "--evals 10"] {
        let result = solve_text("tasks.csv", tasks, &format!("--machines 1 {flags}"));
        assert_eq!(result["metrics"]["flowtime"], 100.0, "{flags}");
    }
}
