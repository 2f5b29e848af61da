//! `check`, on schedules from anywhere.

use metasched::scenario::Row;

use crate::{assert_checks, check, solve, timeline};

const FILE: &str = "
    problem: {smpia: {window: 5, outages: [{vm: vm-0, from: 3, to: 10}, {vm: vm-1, from: 30}]}}
    hardware: {vms: [{name: vm, count: 2, mips: 1000}]}
    workload:
      tasks: [{name: a, runtime: 2}, {name: b, runtime: 2, after: [a]}, {name: c, runtime: 1, release: 1}]";

fn rows(slots: [(&str, f64); 3]) -> Vec<Row> {
    let row = |(task, (vm, start))| Row { start: Some(start), ..Row::new(task, vm) };
    ["a", "b", "c"].into_iter().zip(slots).map(row).collect()
}

#[test]
fn it_scores_a_sound_schedule_and_leaves_migrations_unknown() {
    let solution = check(FILE, &rows([("vm-0", 1.0), ("vm-0", 10.0), ("vm-1", 5.0)]));
    assert_eq!((solution.objective, &solution.violations), (Some(12.0), &vec![]));
    assert_eq!(["tet", "max_wait", "migrations"].map(|name| solution.metric(name)), [Some(5.0), Some(7.0), None]);
}

#[test]
fn it_names_each_kind_of_fault() {
    let cases = [
        (
            [("vm-0", 0.0), ("vm-0", 2.0), ("vm-1", 5.0)],
            "`b` runs on VM `vm-0` while that is down, in its outage from 3 to 10",
        ),
        ([("vm-0", 0.0), ("vm-1", 2.0), ("vm-1", 40.0)], "`c` runs on VM `vm-1` while that is down"),
        ([("vm-0", 0.0), ("vm-1", 2.0), ("vm-1", 4.0)], "`c` starts at 4, before its window is admitted at 5"),
        ([("vm-0", 0.0), ("vm-1", 1.0), ("vm-1", 5.0)], "`b` starts at 1, before its input"),
        ([("vm-0", 0.0), ("vm-1", 4.0), ("vm-1", 5.0)], "`c` overlaps `b`"),
    ];
    for (slots, fault) in cases {
        let violations = check(FILE, &rows(slots)).violations;
        assert!(violations.len() == 1 && violations[0].contains(fault), "{violations:?}");
    }
}

#[test]
fn rows_without_times_step_over_outages_and_windows() {
    let solution = check(FILE, &[Row::new("a", "vm-0"), Row::new("b", "vm-0"), Row::new("c", "vm-1")]);
    assert_eq!(timeline(&solution), "a vm-0 0-2, b vm-0 10-12, c vm-1 5-6");
    assert!(solution.is_feasible());
}

#[test]
fn no_fault_hides_behind_a_large_clock() {
    const CLOCK: f64 = 1.7e12;
    let file = "
        problem: {smpia: {window: 5, outages: [{vm: vm-0, from: 1700000000010, to: 1700000000020}]}}
        hardware: {vms: [{name: vm, count: 2, mips: 1000}]}
        workload:
          tasks:
            - {name: a, runtime: 2, release: 1700000000001}
            - {name: b, runtime: 2, release: 1700000000001}
            - {name: c, runtime: 1, release: 1700000000001, deadline: 1700000000030}";
    let cases = [
        ([("vm-0", 5.0), ("vm-0", 8.0), ("vm-1", 29.0)], None),
        ([("vm-0", 5.0), ("vm-0", 6.9), ("vm-1", 5.0)], Some("`b` overlaps `a`")),
        ([("vm-0", 5.0), ("vm-0", 8.1), ("vm-1", 5.0)], Some("`b` runs on VM `vm-0` while that is down")),
        ([("vm-0", 5.0), ("vm-0", 19.9), ("vm-1", 5.0)], Some("`b` runs on VM `vm-0` while that is down")),
        ([("vm-0", 4.9), ("vm-0", 8.0), ("vm-1", 5.0)], Some("before its window is admitted")),
        ([("vm-0", 5.0), ("vm-0", 8.0), ("vm-1", 29.1)], Some("after its deadline")),
    ];
    for (slots, fault) in cases {
        let violations = check(file, &rows(slots.map(|(vm, start)| (vm, CLOCK + start)))).violations;
        assert_eq!(violations.len(), fault.iter().count(), "{violations:?}");
        assert!(fault.is_none_or(|fault| violations[0].contains(fault)), "{violations:?}");
    }
    assert_checks(file, &solve(file, "mct"));
    let late = solve(&file.replace("1700000000030", "1700000000005.9"), "min-min").violations;
    assert!(late.len() == 1 && late[0].contains("flow `c` finishes"), "{late:?}");
}
