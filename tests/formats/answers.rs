//! Files that are easy to misread, and the makespan that their own format's rules give.

use std::io::Write;
use std::process::Stdio;

use crate::common::{Ran, Scratch, checkout};

/// Solves a file of `cases`, where the arguments name others too.
fn solve(arguments: &str, more: &[&str]) -> Ran {
    let scratch = Scratch::new();
    scratch.write("4-cores.yaml", "vms: [{name: n, speed: 1, cores: 4}]");
    for entry in std::fs::read_dir(checkout("tests/formats/cases")).unwrap().map(Result::unwrap) {
        scratch.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    scratch.run_with(&format!("solve --evals 300 --json {arguments}"), more)
}

#[test]
fn each_file_gives_its_makespan() {
    for (arguments, makespan, tasks) in [
        ("implied-edge.dax --machines 2", 20.0, 2),
        ("memory.dax --hardware 2-cores-8-gb.yaml", 20.0, 2),
        ("memory.swf --hardware 2-cores-8-gb.yaml", 20.0, 2),
        ("preceding.swf --machines 2", 205.0, 2),
        ("env-profile.dax --machines 1", 10.0, 1),
        ("executable-profile.dax --machines 1", 10.0, 1),
        ("strict.dot --machines 3", 7.0, 3),
        ("node-set.dot --machines 3", 5.0, 2),
        ("reopened.dot --machines 3", 4.0, 3),
        ("simgrid.dot --machines 2", 5.0, 2),
        ("pegasus5.yml --machines 1", 10.0, 1),
        ("negative.swf --machines 2", 10.0, 1),
        ("sacct-steps.txt --hardware 4-cores.yaml", 91_800.0, 2),
        ("sacct-memory.txt --hardware 8-cores-64-gib.yaml", 7200.0, 2),
        ("nextflow-gb.txt --hardware 8-cores-64-gib.yaml", 7200.0, 2),
        ("nextflow-raw.txt --hardware 8-cores-64-gib.yaml", 698.0, 2),
        ("airflow.csv --machines 2", 30.0, 3),
        ("prerequisites.csv --machines 2", 20.0, 2),
        ("records.json --machines 2", 20.0, 2),
        ("pandas-index.csv --machines 2", 20.0, 3),
        ("start-end.csv --machines 20", 100.0, 9),
        ("no-header.csv --machines 20", 100.0, 9),
    ] {
        let result = solve(arguments, &[]).exits(0).json();
        let found = (result["objective"].as_f64(), result["schedule"].as_array().unwrap().len());
        assert_eq!(found, (Some(makespan), tasks), "{arguments}");
    }
}

#[test]
fn a_flag_maps_columns() {
    let by_position = solve("no-header.csv --machines 1 --columns", &["{start: 6, end: 7}"]);
    assert_eq!(by_position.exits(0).json()["objective"], 135.0);
    solve("start-end.csv --hardware 8-cores-64-gib.yaml", &[]).refuses(&["`plan_mem`", "shares", "--columns"]);
    // Four instances of 0.3 do not fit together.
    let sized =
        solve("start-end.csv --hardware 8-cores-64-gib.yaml --columns", &["{ram: {column: plan_mem, unit: 64 GiB}}"]);
    assert!(sized.exits(0).json()["objective"].as_f64().unwrap() >= 130.0);
    solve("airflow.csv --machines 1 --columns duration", &[]).refuses(&["--columns"]);
}

#[test]
fn tasks_that_fit_nowhere_are_refused_or_counted() {
    solve("wide.swf --machines 8", &[]).refuses(&["fits no VM", "cores: 8", "--skip-unfit"]);
    solve("wide.swf --machines 8 --skip-unfit", &[]).refuses(&["no task fits"]);
    let scratch = Scratch::new();
    scratch.write("w.csv", "name,runtime,cores,after\na,1,1,\nwide,50,9,a\nb,2,1,wide\n");
    scratch.write("run.yaml", "{machines: 2, workload: {file: w.csv, skip_unfit: true}}");
    for arguments in ["w.csv --machines 2 --skip-unfit", "run.yaml"] {
        let result = scratch.run(&format!("solve {arguments} --evals 50 --json")).exits(0).json();
        assert_eq!(
            (&result["objective"], &result["notes"][0]),
            (&3.0.into(), &"tasks skipped for fitting no VM: 1".into())
        );
    }
}

#[test]
fn a_dash_is_standard_input() {
    let case = |name: &str| std::fs::read_to_string(checkout("tests/formats/cases").join(name)).unwrap();
    let run_file = "workload:\n  tasks: [{name: a, runtime: 7}]\n".to_owned();
    let cases = [("airflow.csv", 30.0), ("records.json", 20.0), ("pegasus5.yml", 10.0), ("preceding.swf", 205.0)];
    for (text, makespan) in cases.map(|(name, makespan)| (case(name), makespan)).into_iter().chain([(run_file, 7.0)]) {
        let scratch = Scratch::new();
        let mut command = scratch.command("solve - --machines 2 --evals 50 --json");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let result: serde_json::Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(result["objective"], makespan, "{text}");
    }
}

#[test]
fn problems_that_would_ignore_a_lag_refuse_it() {
    for problem in ["layered", "smpia"] {
        solve(&format!("preceding.swf --machines 2 --problem {problem}"), &[]).refuses(&["`lag`", problem]);
    }
}
