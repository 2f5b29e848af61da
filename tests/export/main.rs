//! Plans, run by real executors.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

use std::collections::HashMap;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use common::Scratch;
use serde_json::{Value, json};

/// A task that sleeps, and writes down when and where.
fn sleeper(name: &str, seconds: f64, keys: Value) -> Value {
    let note =
        |event| format!("echo \"$METASCHED_TASK {event} $(date +%s.%N) ${{SLURMD_NODENAME:-$METASCHED_VM}}\" >> log");
    let command = format!("{}; sleep {seconds}; {}", note("start"), note("end"));
    let mut task = json!({"name": name, "runtime": seconds, "command": command});
    task.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    task
}

/// Exports a plan, whose rows are parted by spaces, to the file `script`.
fn export(run: Value, plan: &str, executor: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("run.json", run.to_string()).write("plan.csv", format!("task,vm\n{}", plan.replace(' ', "\n")));
    scratch.run(&format!("export run.json plan.csv --to {executor} --out script")).exits(0);
    scratch
}

fn make(scratch: &Scratch) -> Output {
    Command::new("make").args(["-j", "-f", "script"]).current_dir(scratch.path("")).output().unwrap()
}

/// Submits the script, and waits for its jobs.
fn slurm(scratch: &Scratch) -> Output {
    let output = Command::new("sh").args(["script", "--time=5"]).current_dir(scratch.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let jobs = String::from_utf8_lossy(&output.stdout);
    let jobs = Vec::from_iter(
        jobs.lines().filter_map(|line| Some(line.split_once('\t')?.0)).filter(|id| id.parse::<u32>().is_ok()),
    );
    let queued = || Command::new("squeue").args(["--noheader", "--jobs", &jobs.join(",")]).output().unwrap().stdout;
    let limit = Instant::now() + Duration::from_secs(180);
    while !queued().is_empty() {
        assert!(Instant::now() < limit, "{}", String::from_utf8_lossy(&queued()));
        std::thread::sleep(Duration::from_millis(300));
    }
    output
}

/// The time and the place of each `task event`.
fn log(scratch: &Scratch) -> HashMap<String, (f64, String)> {
    let entry = |line: &str| {
        let [task, event, time, place] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        (format!("{task} {event}"), (time.parse().unwrap(), place.to_owned()))
    };
    scratch.read("log").lines().map(entry).collect()
}

fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
}

/// On two cores and 4 GB. Nothing but the plan orders `a`, `b`, `big` and `wide`.
fn keeps_the_plan(executor: &str, run: fn(&Scratch) -> Output, unit: f64) {
    let tasks = [
        sleeper("late", unit, json!({"release": 2.0 * unit})),
        sleeper("wide", unit, json!({"cores": 2})),
        sleeper("big", unit, json!({"ram": "3 GB"})),
        sleeper("b", 2.0 * unit, json!({})),
        sleeper("a", unit, json!({"ram": "3 GB"})),
        sleeper("child", unit, json!({})),
    ];
    let workload = json!({"tasks": tasks, "edges": [{"from": "wide", "to": "child", "lag": 2.0 * unit}]});
    let hardware = json!({"vms": [{"name": "node1", "speed": 1, "cores": 2, "ram": "4 GB"}]});
    let plan = ["late", "a", "big", "b", "wide", "child"].map(|task| format!("{task},node1")).join(" ");
    let (scratch, begun) = (export(json!({"hardware": hardware, "workload": workload}), &plan, executor), now());
    assert!(run(&scratch).status.success());
    let log = log(&scratch);
    assert!(log.len() == 12 && log.values().all(|(_, place)| place == "node1"), "{log:?}");
    assert!(["late start", "a start"].iter().all(|event| log[*event].0 >= begun + unit), "{log:?}");
    for (first, then, lag) in
        [("a", "big", 0.0), ("big", "wide", 0.0), ("b", "wide", 0.0), ("wide", "child", 2.0 * unit)]
    {
        assert!(log[&format!("{first} end")].0 + lag <= log[&format!("{then} start")].0, "{first}, {then}: {log:?}");
    }
}

fn contains_a_failure(executor: &str, run: fn(&Scratch) -> Output) -> Output {
    let tasks = [
        json!({"name": "bad", "runtime": 1, "command": "exit 3"}),
        sleeper("child", 0.01, json!({"after": "bad"})),
        sleeper("grandchild", 0.01, json!({"after": "child"})),
        sleeper("neighbour", 0.01, json!({})),
        json!({"name": "milestone", "runtime": 0, "after": "neighbour"}),
        sleeper("last", 0.01, json!({"after": "milestone"})),
    ];
    let plan =
        ["bad", "child", "neighbour", "grandchild", "milestone", "last"].map(|task| format!("{task},node1")).join(" ");
    let hardware = json!({"vms": [{"name": "node1", "speed": 1}]});
    let scratch = export(json!({"hardware": hardware, "workload": {"tasks": tasks}}), &plan, executor);
    let output = run(&scratch);
    let mut events = Vec::from_iter(log(&scratch).into_keys());
    events.sort();
    assert_eq!(events, ["last end", "last start", "neighbour end", "neighbour start"]);
    output
}

fn passes_text_as_written(executor: &str, run: fn(&Scratch) -> Output) {
    let names = ["-n", "it's \"$HOME\" `id` $(id) ${x}", "two\nlines\\", "señal #1: 100%; a=b,(c) *", "all"];
    let task = |(index, name)| {
        let command =
            format!("printf %s \"$METASCHED_TASK\" > {index}\ncat >> {index} <<'END'\n\t$a \\\n'b' # ñ\n\nEND");
        json!({"name": name, "runtime": 1, "command": command})
    };
    let scratch = Scratch::new();
    let tasks = Vec::from_iter(names.iter().enumerate().map(task));
    let hardware = json!({"vms": [{"name": "node1", "speed": 1, "cores": 4}]});
    scratch.write("run.json", json!({"hardware": hardware, "workload": {"tasks": tasks}}).to_string());
    scratch.run("solve run.json --evals 9 --out plan.json").exits(0);
    scratch.write("script", scratch.run(&format!("export run.json plan.json --to {executor}")).exits(0).stdout);
    assert!(run(&scratch).status.success());
    for (index, name) in names.iter().enumerate() {
        assert_eq!(scratch.read(&index.to_string()), format!("{name}\t$a \\\n'b' # ñ\n\n"));
    }
}

#[test]
fn make_keeps_edges_order_and_room() {
    keeps_the_plan("make", make, 0.1);
}

#[test]
fn make_runs_vms_side_by_side_and_names_them() {
    // Each waits for the other, so they end only if they run at once.
    let meet = |own: &str, other: &str| {
        let command =
            format!("echo $METASCHED_VM > {own}; timeout 60 sh -c 'until [ -e {other} ]; do sleep 0.01; done'");
        json!({"name": own, "runtime": 1, "command": command})
    };
    let scratch =
        export(json!({"machines": 2, "workload": {"tasks": [meet("a", "b"), meet("b", "a")]}}), "a,1 b,0", "make");
    assert!(make(&scratch).status.success());
    assert_eq!([scratch.read("a"), scratch.read("b")], ["1\n", "0\n"]);
}

#[test]
fn rented_vms_have_their_names() {
    let hardware = json!({"rent": [{"name": "c6a.large", "speed": 1, "price": 1}]});
    let tasks = [sleeper("a", 0.01, json!({})), sleeper("b", 0.01, json!({"after": "a"}))];
    let (run, plan) = (json!({"hardware": hardware, "workload": {"tasks": tasks}}), "a,c6a.large-0 b,c6a.large-1");
    assert!(export(run.clone(), plan, "slurm").read("script").contains("--nodelist=c6a.large-1 "));
    let scratch = export(run, plan, "make");
    assert!(make(&scratch).status.success());
    assert_eq!(["a end", "b end"].map(|event| log(&scratch)[event].1.clone()), ["c6a.large-0", "c6a.large-1"]);
}

#[test]
fn make_stops_only_what_depends_on_a_failure() {
    let output = contains_a_failure("make", make);
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("task bad failed with status 3")
    );
}

#[test]
fn make_passes_text_as_written() {
    passes_text_as_written("make", make);
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_keeps_edges_order_and_room() {
    keeps_the_plan("slurm", slurm, 2.0);
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_stops_only_what_depends_on_a_failure() {
    contains_a_failure("slurm", slurm);
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_passes_text_as_written() {
    passes_text_as_written("slurm", slurm);
}

#[test]
fn what_cannot_be_run_is_refused() {
    let scratch = Scratch::new();
    scratch.write("w.csv", "name,runtime,after,command\na,1,,true\nb,1,a,\n").write("plan.csv", "task,vm\na,0\nb,0\n");
    scratch.run("export w.csv plan.csv --machines 1 --to make").refuses(&["w.csv:3: task `b` has no `command`"]);
    scratch.run("export w.csv plan.csv --machines 1 --to make --out plan.csv").refuses(&["an input"]);
    scratch.write("w.csv", "name,runtime,after,command\na,1,,true\nb,1,a,true\n");
    let late = scratch.run("export w.csv plan.csv --machines 1 --deadline 1 --to make").exits(0);
    assert!(late.stderr.contains("deadline"), "{late:?}");
    scratch.write("plan.csv", "task,vm\nb,0\na,0\n");
    scratch.run("export w.csv plan.csv --machines 1 --to make").refuses(&["the plan cannot be run", "`b`"]);
    scratch.write("h.yaml", "vms: [{name: 'n[1-2]', speed: 1}]").write("plan.csv", "task,vm\na,n[1-2]\nb,n[1-2]\n");
    scratch.run("export w.csv plan.csv --hardware h.yaml --to slurm").refuses(&["cannot be a Slurm node"]);
}
