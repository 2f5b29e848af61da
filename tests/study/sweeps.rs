//! Lists in place of options and parameters.

use std::collections::BTreeSet;

use crate::common::Scratch;
use crate::support::{COMPARE, column, compare, repeatable, rows, study};

const SWEPT: &str = "instances: [{name: n, workload: {generate: {size: [10, 20], machines: 3}}}]
solvers: {ga: {ga: {population: [4, 8]}}, mm: min-min}
runs: 2
stop: {evaluations: 60}
";

#[test]
fn a_list_makes_an_instance_or_a_solver_for_each_value() {
    let scratch = Scratch::new();
    assert_eq!(compare(scratch.write("study.yaml", SWEPT)), [10, 0]);
    let results = rows(&scratch, "out/results.csv");
    assert_eq!(column(&results, "population")[..5], ["4", "4", "8", "8", ""]);
    assert_eq!(column(&results, "size"), column(&results, "tasks"));
    assert_eq!((&*results[7]["instance"], &*results[7]["solver"]), ("n size=20", "ga population=8"));
    for figure in ["001-n-size-makespan", "001-n-size-flowtime", "002-population-makespan", "002-population-seconds"] {
        let svg = scratch.read(&format!("out/figures/sweep-{figure}.svg"));
        assert!(svg.contains(">mm<") && svg.contains(">ga"), "{figure}");
    }
    scratch.run("stats out --report again.html").exits(0);
    assert_eq!(scratch.read("again.html"), scratch.read("out/report.html"));
    assert_eq!(compare(scratch.write("study.yaml", SWEPT.replace("[10, 20]", "[10, 15, 20]"))), [5, 10]);
}

#[test]
fn a_point_of_a_sweep_is_the_run_that_its_values_describe() {
    let scratch = Scratch::new();
    compare(scratch.write("study.yaml", SWEPT));
    let row = &repeatable(&scratch, "out")[7];
    scratch.write("run.yaml", "workload: {generate: {size: 20, machines: 3}}\nsolver: {ga: {population: 8}}");
    let solved = scratch.run(&format!("solve run.yaml --evals 60 --seed {} --json", row["seed"])).exits(0).json();
    assert_eq!([&solved["objective"], &solved["start"]].map(ToString::to_string), [&*row["value"], &*row["start"]]);
}

#[test]
fn run_files_words_and_numbers_of_machines_are_swept_too() {
    let scratch = Scratch::new();
    scratch.write("g.yaml", "workload: {generate: {size: 8, seed: [1, 2]}}");
    let solvers = "[{ga: {selection: [rank, roulette]}}]";
    let text =
        format!("{{instances: g.yaml, machines: [2, 3], solvers: {solvers}, runs: 1, stop: {{evaluations: 9}}}}");
    assert_eq!(compare(scratch.write("study.yaml", text)), [8, 0]);
    let results = rows(&scratch, "out/results.csv");
    let points: BTreeSet<_> =
        results.iter().map(|row| ["seed option", "machines", "selection"].map(|key| &row[key])).collect();
    assert_eq!((points.len(), column(&results, "machines")), (8, column(&results, "vms")));
    assert!(scratch.read("out/figures/sweep-003-selection-makespan.svg").contains(">roulette<"));
}

#[test]
fn a_bad_list_is_blamed_on_the_solver() {
    for (parameters, cause) in [
        ("{population: [4, many]}", "solver `ga population=many`: "),
        ("{population: [0, 4]}", "solver `ga population=0`: `population` must be"),
        ("{population: []}", "solver `ga`: `population` lists nothing"),
        ("{population: [4, 4]}", "two solvers are called `ga population=4`"),
        ("{populaton: [4, 8]}", "did you mean `population`?"),
    ] {
        let ran = study(&format!("solvers: [sa, {{ga: {parameters}}}]")).run(COMPARE);
        assert!(!ran.stderr.contains("instance") && ran.stderr.contains("study.yaml:5:"), "{}", ran.stderr);
        ran.refuses(&[cause]);
    }
}
