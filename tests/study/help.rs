//! Starts, gains and unequal help.

use crate::common::{Scratch, assert_close, checkout};
use crate::support::{COMPARE, column, rows, study};

const SOLVERS: &str = "solvers: {helped: sa, bare: {sa: {init: random, guide: none}}, mm: min-min}";

#[test]
fn the_verdicts_own_sentence_names_unequal_help() {
    let scratch = study(SOLVERS);
    let printed = scratch.run(COMPARE).exits(0).stdout;
    let clause = "but the help was unequal: helped started from a heuristic's solution, while bare started at random; \
                  helped had the problem's guidance, while bare had none.";
    assert!(printed.contains(clause) && printed.contains("Gap at start"), "{printed}");
    assert!(scratch.read("out/report.html").contains("but the help was unequal"));
    let analysis = scratch.run("stats out/results.csv --json").exits(0).json();
    assert!(analysis["verdict"]["text"][0].as_str().unwrap().ends_with(clause));

    let results = rows(&scratch, "out/results.csv");
    let number = |row: usize, name: &str| results[row][name].parse::<f64>().unwrap();
    let mut gains = [3, 4, 5].map(|row| 1.0 - number(row, "value") / number(row, "start"));
    gains.sort_by(f64::total_cmp);
    let cells = &analysis["instances"][0]["solvers"];
    assert_close(cells[1]["gain"].as_f64().unwrap(), gains[1], 1e-9);
    assert!(gains[1] > 0.0 && cells[2]["gain"].is_null() && results[6]["start"].is_empty());
    assert_eq!((&*results[0]["tasks"], &*results[0]["vms"]), ("12", "3"));
}

#[test]
fn a_studys_init_and_guide_make_the_help_equal() {
    let scratch = study(&format!("{SOLVERS}\ninit: random\nguide: none"));
    assert!(!scratch.run(COMPARE).exits(0).stdout.contains("help was unequal"));
    let results = rows(&scratch, "out/results.csv");
    assert_eq!([column(&results, "init")[0], column(&results, "guide")[0]], ["random", "none"]);

    let own = study("solvers: {own: {sa: {init: heuristic}}, other: sa}\ninit: random").run(COMPARE).exits(0).stdout;
    assert!(own.contains("own started from a heuristic's solution, while other started at random."), "{own}");
}

#[test]
fn a_folder_of_format_1_shows_the_help_that_its_parameters_state() {
    let analysis = Scratch::new().run_with("stats --json", [checkout("tests/study/format-1")]).exits(0).json();
    assert!(analysis["solvers"].as_array().unwrap().iter().any(|solver| solver["init"] == "random"));
}

#[test]
fn there_is_no_gain_without_a_search() {
    let scratch = study("solvers: [sa, tabu]");
    for solver in ["random", "sa"] {
        let gains = |evaluations: u32| {
            let solve = format!("solve a.csv --machines 3 --solver {solver} --evals {evaluations} --report r.html");
            // The line on `fcfs` compares two plans, whether or not there was a search.
            scratch.run(&solve).exits(0).stdout.lines().any(|line| line.contains("gain") && !line.starts_with("fcfs"))
        };
        assert!(gains(100) && !gains(1) && !scratch.read("r.html").contains("gain over"), "{solver}");
    }
    scratch.write("study.yaml", scratch.read("study.yaml").replace("evaluations: 60", "evaluations: 1"));
    scratch.run(COMPARE).exits(0);
    assert!(scratch.run("stats out --json").json()["solvers"][0]["gain"].is_null());
}
