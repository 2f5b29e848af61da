//! Solvers that are other programs.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::common::{Scratch, checkout};
use crate::support::{COMPARE, answer, column, compare, rows, study, tally, wait_until};

/// One run of `mine.sh` beside a heuristic.
fn scripted(script: &str, keys: &str) -> Scratch {
    let scratch = study("");
    let solvers = format!("solvers: {{mine: {{command: [sh, mine.sh]{keys}}}, mm: min-min}}");
    scratch
        .write("mine.sh", script)
        .write("study.yaml", format!("instances: a.csv\nmachines: 3\nruns: 1\nstop: {{evaluations: 1}}\n{solvers}"));
    scratch
}

fn failure(scratch: &Scratch) -> String {
    let ran = scratch.run(COMPARE).exits(0);
    let results = rows(scratch, "out/results.csv");
    assert_eq!((column(&results, "feasible"), &*results[0]["value"]), (vec!["false", "true"], ""));
    let cause = rows(scratch, "out/failures.csv")[0]["cause"].clone();
    assert!(ran.stdout.contains(&cause));
    cause
}

#[test]
fn a_command_gets_the_instance_and_is_scored_by_the_checker() {
    let scratch = Scratch::new();
    let text = r#"
instances:
  - name: pair
    hardware: {vms: [{name: slow, mips: 1000, bandwidth: 10}, {name: fast, mips: 2000}]}
    workload: {tasks: [{name: a, runtime: 4, vms: [slow]}, {name: b, runtime: 6}], edges: [{from: a, to: b, size: 20}]}
solvers: [{command: [sh, -c, 'cat >request.json; echo "$0" >argument; cat answer.json', '$HOME; *']}]
runs: 1
stop: {evaluations: 70}"#;
    let schedule = json!([{"task": "a", "vm": "slow"}, {"task": "b", "vm": "fast"}]);
    scratch.write("answer.json", json!({"objective": 1, "evaluations": 5, "schedule": schedule}).to_string());
    compare(scratch.write("study.yaml", text));
    let (row, request) = (&rows(&scratch, "out/results.csv")[0], scratch.read("request.json"));
    assert_eq!([&row["value"], &row["evaluations"], &scratch.read("argument")], ["9.0", "5", "$HOME; *\n"]);
    let request: Value = serde_json::from_str(&request).unwrap();
    assert_eq!((request["seed"].to_string(), &request["stop"]), (row["seed"].clone(), &json!({"evaluations": 70})));
    assert_eq!(request["tasks"][0]["times"], json!([4.0, null]));
    assert_eq!(request["edges"], json!([{"from": "a", "to": "b", "size": 20.0, "delay": null, "lag": 0.0}]));
    assert_eq!(request["bandwidth"], json!([[null, 10.0], [10.0, null]]));
}

#[test]
fn a_command_may_answer_with_a_front() {
    let scratch = scripted("cat front.json", "");
    let spread =
        |vms: usize| (0..12).map(|task| json!({"task": format!("t{task}"), "vm": task % vms})).collect::<Value>();
    scratch.write("front.json", json!({"front": [{"schedule": spread(1)}, {"schedule": spread(3)}]}).to_string());
    compare(scratch.write("study.yaml", scratch.read("study.yaml") + "\nobjective: {pareto: [makespan, flowtime]}"));
    assert_eq!(column(&rows(&scratch, "out/fronts.csv"), "solver"), ["mine", "mine", "mm"]);
}

#[test]
fn whatever_goes_wrong_is_a_failed_run() {
    for (script, cause) in [
        ("cat answer.csv; echo no memory >&2; exit 3", "3: no memory"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("exec yes", "more than 64 MB"),
        ("exec yes >&2", "more than 64 MB"),
        ("true", "no valid schedule"),
        ("printf '{\\377'", "no valid schedule"),
        ("head -5 answer.csv", "`t4`"),
        ("sed s/,0/,9/ answer.csv", "`9`"),
        ("sed 's/vm$/vm,start/; s/,0$/,0,0/' answer.csv", "overlaps"),
    ] {
        let found = failure(&scripted(script, ""));
        assert!(found.contains(cause), "{script}: {found}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_its_run() {
    assert!(failure(&scripted("sleep 900 & wait", ", timeout: 0.1")).contains("`timeout` of 0.1 s"));
    let scratch = scripted("sleep 900 & echo $! >pid; cat answer.csv", "");
    compare(&scratch);
    let state = format!("/proc/{}/stat", scratch.read("pid").trim());
    wait_until(|| std::fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
}

#[test]
fn edits_to_a_script_or_its_modules_make_its_runs_again() {
    let scratch = scripted(". ./helper.sh", "");
    assert_eq!(compare(scratch.write("helper.sh", "cat answer.csv")), [2, 0]);
    assert_eq!(compare(scratch.write("unrelated.sh", "")), [0, 2]);
    assert_eq!(compare(scratch.write("helper.sh", "cat answer.csv # edited")), [1, 1]);
    assert_eq!(compare(scratch.write("mine.sh", "cat answer.csv")), [1, 1]);

    let scratch = scripted("cat answer.csv", ", files: [mine.sh, 'ans*']");
    assert_eq!(compare(&scratch), [2, 0]);
    assert_eq!(compare(scratch.write("answer.csv", answer().replace("t0,0", "t0,1"))), [1, 1]);
}

#[test]
fn failed_runs_stand_until_they_are_retried() {
    let scratch = scripted("cat later.csv", "");
    failure(&scratch);
    assert_eq!(compare(scratch.write("later.csv", answer())), [0, 2]);
    assert_eq!(tally(&scratch.run(&format!("{COMPARE} --retry-failed"))), [1, 1]);
    assert_eq!(compare(&scratch), [0, 2]);
    assert_eq!(column(&rows(&scratch, "out/results.csv"), "feasible"), ["true"; 2]);
}

#[test]
fn the_python_example_runs() {
    let scratch = Scratch::new();
    scratch.run_with("compare --out out", [checkout("examples/external/study.yaml")]).exits(0);
    assert_eq!(column(&rows(&scratch, "out/results.csv"), "feasible"), ["true"; 42]);
}
