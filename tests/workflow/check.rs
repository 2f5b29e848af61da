//! `check` on a valid schedule, and on each way of breaking it.

use metasched::scenario::{Definition, Goal, Row};

use crate::support::{parse, problem};

const RUN: &str = "
hardware:
  vms:
    - {name: one, mips: 1000, bandwidth: 10, price: 3600}
    - {name: two, mips: 1000, bandwidth: 10, price: 3600, cores: 2, ram: 8, boot: 1}
workload:
  tasks:
    - {name: a, runtime: 2}
    - {name: b, runtime: 2, ram: 6}
    - {name: c, runtime: 2, ram: 6}
    - {name: d, runtime: 2, cores: 2}
    - {name: e, runtime: 1, release: 3, deadline: 9, vms: [one]}
  edges: [{from: a, to: b, size: 30}]";

const VALID: [(&str, &str, f64); 5] =
    [("a", "one", 0.0), ("b", "two", 5.0), ("c", "two", 1.0), ("d", "two", 3.0), ("e", "one", 3.0)];

fn rows() -> Vec<Row> {
    VALID.iter().map(|&(task, vm, start)| Row { start: Some(start), ..Row::new(task, vm) }).collect()
}

fn violations(rows: &[Row], goal: &Goal) -> String {
    problem(&parse(RUN), goal)
        .check(rows)
        .unwrap()
        .violations
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
fn assert_rejects(edit: impl FnOnce(&mut Vec<Row>), words: &str) {
    let mut rows = rows();
    edit(&mut rows);
    let violations = violations(&rows, &Goal::default());
    assert!(violations.contains(words), "`{words}` is not in: {violations}");
}

#[test]
fn accepts_the_valid_schedule_and_scores_it() {
    let solution = problem(&parse(RUN), &Goal::default()).check(&rows()).unwrap();
    assert_eq!(solution.violations, [""; 0]);
    assert_eq!(["makespan", "flowtime", "cost"].map(|name| solution.metric(name).unwrap()), [7.0, 18.0, 12.0]);
}

#[test]
fn rejects_a_start_that_is_too_early() {
    assert_rejects(|rows| rows[0].start = Some(0.5), "`b` starts at 5, before its input from `a` arrives at 5.5");
    assert_rejects(|rows| rows[4].start = Some(2.5), "before its release");
    assert_rejects(|rows| rows[2].start = Some(0.5), "before the boot of VM `two`");
}

#[test]
fn rejects_a_vm_that_is_overfull() {
    assert_rejects(|rows| rows[3].start = Some(2.0), "too few cores");
    assert_rejects(|rows| rows[2].start = Some(6.0), "too little RAM");
    assert_rejects(|rows| rows[2].vm = "one".into(), "VM `one` has too few cores");
}

#[test]
fn rejects_a_task_in_the_wrong_place_or_of_the_wrong_length() {
    assert_rejects(|rows| rows[4].vm = "two".into(), "`e` is not allowed on VM `two`");
    assert_rejects(|rows| rows[3].vm = "one".into(), "`d` is not allowed on VM `one`");
    assert_rejects(|rows| rows[0].vm = "three".into(), "unknown VM `three`");
    assert_rejects(|rows| rows[0].finish = Some(1.0), "runs for 1 s");
}

#[test]
fn rejects_missing_repeated_and_unknown_tasks() {
    assert_rejects(|rows| drop(rows.remove(2)), "`c` is missing");
    assert_rejects(|rows| rows.push(rows[0].clone()), "more than once");
    assert_rejects(|rows| rows[0].task = "z".into(), "`z` is unknown");
}

#[test]
fn rejects_an_order_that_deadlocks() {
    let listed = [("b", "one"), ("a", "one"), ("c", "two"), ("d", "two"), ("e", "one")];
    assert_rejects(|rows| *rows = listed.map(|(task, vm)| Row::new(task, vm)).into(), "`b` can never start");
}

#[test]
fn rejects_missed_limits() {
    assert_rejects(|rows| rows[4].start = Some(8.5), "after its deadline of 9");
    let goal = Goal { deadline: Some(6.0), budget: Some(10.5), ..Goal::default() };
    assert_eq!(
        violations(&rows(), &goal),
        "makespan 7 is 1 over the deadline of 6\ncost 12 is 1.5 over the budget of 10.5"
    );
}
