//! The online simulation: hand-traced cases, faults, properties on random cases, and files.

#[path = "../common/mod.rs"]
mod common;

mod checking;
mod example;
mod faults;
mod files;
mod random;
mod renting;
mod solvers;
mod traced;

use metasched::App;
use metasched::document::Node;
use metasched::run::RunFile;
use metasched::scenario::{Choice, Row, Solution, Solved};
use metasched::search::Stop;

/// Every built-in policy, as files name it.
const POLICIES: [&str; 7] =
    ["greedy", "max-min", "min-min", "mct", "{smpia: {base: greedy}}", "{smpia: {base: max-min, probes: 1}}", "smpia"];

fn choice(solver: &str) -> Choice {
    Choice::from_node(&Node::parse(solver, &Default::default()).unwrap()).unwrap()
}

fn try_solve(file: &str, solver: &str) -> metasched::Result<Solved> {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(file)?)?;
    Ok(run.solve(&choice(solver), run.job(Stop::evaluations(1)))?.solved)
}

#[track_caller]
fn solve(file: &str, solver: &str) -> Solution {
    try_solve(file, solver).unwrap().solution
}

#[track_caller]
fn check(file: &str, rows: &[Row]) -> Solution {
    let Solved { solution, .. } =
        App::new().registry().open(RunFile::parse(file).unwrap()).unwrap().check(rows).unwrap().solved;
    solution
}

/// A schedule in one line, by task name.
fn timeline(solution: &Solution) -> String {
    let slot = |row: Row| format!("{} {} {}-{}", row.task, row.vm, row.start.unwrap(), row.finish.unwrap());
    let mut slots: Vec<_> = solution.schedule.rows().into_iter().map(slot).collect();
    slots.sort();
    slots.join(", ")
}

/// Asserts that `check` accepts a solution and gives it the same metrics.
#[track_caller]
fn assert_checks(file: &str, solution: &Solution) {
    let checked = check(file, &solution.schedule.rows());
    assert_eq!((&solution.violations[..], &checked.violations[..]), (&[][..], &[][..]), "{file}");
    for (name, value) in &solution.metrics {
        let agree = match (*value, checked.metric(name)) {
            (Some(own), Some(theirs)) => (own - theirs).abs() <= 1e-9 * own.abs().max(1.0),
            (own, theirs) => own == theirs,
        };
        assert!(agree, "{name} is {value:?}, but checks as {:?}\n{file}", checked.metric(name));
    }
}
