//! `auto` beside CP-SAT's optimum, on small instances with every feature of the model.
//!
//! `cargo bench --bench optimum -- [from=SEED] [WORD...]` keeps the cases of which every word is the seed, the
//! objective or the problem.

#[path = "../common/mod.rs"]
mod common;
mod instances;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{python_peer, row, table, verdict};
use instances::Case;
use serde_json::Value;

const CASES: u64 = 500;
const SECONDS: &str = "0.2";
const PEER_SECONDS: &str = "1";
const ROUNDING: f64 = 1e-9;

struct Outcome {
    case: Case,
    is_proven: bool,
    /// The share by which `auto` is worse than CP-SAT; infinite if it found no feasible schedule.
    excess: f64,
    /// Whether `check` accepts CP-SAT's schedule, and gives it the same objective.
    agrees: bool,
}

fn run_file(case: &Case) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("optimum/{:03}.yaml", case.seed))
}

fn chosen_cases() -> Vec<Case> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let first = words.iter().find_map(|word| word.strip_prefix("from="));
    let first: u64 = first.map_or(0, |seed| seed.parse().expect("`from` is a whole number"));
    let fits = |case: &Case, word: &str| {
        word.starts_with("from=") || word.parse() == Ok(case.seed) || [case.objective, case.problem].contains(&word)
    };
    (first..first + CASES).map(Case::new).filter(|case| words.iter().all(|word| fits(case, word))).collect()
}

/// Writes the run files, and has CP-SAT solve each whose text it has not answered before.
fn ask_peer(cases: &[Case]) -> std::io::Result<()> {
    let mut unanswered = Vec::new();
    for case in cases {
        let (path, answer) = (run_file(case), run_file(case).with_extension("json"));
        if answer.exists() && fs::read_to_string(&path)? != case.text {
            fs::remove_file(&answer)?;
        }
        if !answer.exists() {
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, &case.text)?;
            unanswered.push(path);
        }
    }
    if !unanswered.is_empty() {
        assert!(python_peer("cpsat.py").arg(PEER_SECONDS).args(unanswered).status()?.success(), "CP-SAT failed");
    }
    Ok(())
}

/// The objective that the program reports, if its schedule is feasible.
fn objective(program: &mut Command) -> std::io::Result<Option<f64>> {
    let output = program.arg("--json").output()?;
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
    let result: Value = serde_json::from_slice(&output.stdout)?;
    Ok(result["objective"].as_f64().filter(|_| result["feasible"] == true))
}

fn compare(case: Case) -> std::io::Result<Outcome> {
    let (path, program) = (run_file(&case), || Command::new(env!("CARGO_BIN_EXE_metasched")));
    let answer: Value = serde_json::from_slice(&fs::read(path.with_extension("json"))?)?;
    let theirs = answer["objective"].as_f64().expect("the peer gives an objective");
    let excess = |value: f64| {
        let loss = if case.objective == "utilization" { theirs - value } else { value - theirs };
        if loss.abs() <= ROUNDING * theirs.max(1.0) { 0.0 } else { loss / theirs }
    };
    let checked = objective(program().arg("check").arg(&path).arg(path.with_extension("csv")))?;
    let solved = objective(program().arg("solve").arg(&path).args(["--time", SECONDS, "--threads", "1"]))?;
    let (agrees, excess) = (checked.map(excess) == Some(0.0), solved.map_or(f64::INFINITY, excess));
    Ok(Outcome { case, is_proven: answer["proven"] == true, excess, agrees })
}

fn summarise<'a>(name: &str, outcomes: impl Iterator<Item = &'a Outcome> + Clone) {
    let cases = outcomes.clone().count();
    let proven = Vec::from_iter(outcomes.filter(|outcome| outcome.is_proven).map(|outcome| outcome.excess));
    let reached = proven.iter().filter(|&&excess| excess <= 0.0).count() as f64 / proven.len() as f64;
    let worst = proven.iter().copied().fold(0.0, f64::max);
    if cases > 0 {
        let figures = [reached, worst].map(|share| format!("{:.1}%", 100.0 * share));
        let counts = [name.to_owned(), cases.to_string(), proven.len().to_string()];
        row(&[&counts[..], &figures, &[verdict(reached >= 0.99 && worst <= 0.05)]].concat());
    }
}

fn main() -> std::io::Result<()> {
    let cases = chosen_cases();
    if cases.is_empty() {
        return Ok(());
    }
    ask_peer(&cases)?;
    let outcomes = cases.into_iter().map(compare).collect::<Result<Vec<_>, _>>()?;

    let headings = ["Cases", "Count", "Proven", "`auto` at the optimum", "Worst excess", "99%, and within 5%"];
    table(&format!("`auto` in {SECONDS} s on one thread, beside CP-SAT"), &headings);
    summarise("all", outcomes.iter());
    let mut objectives = Vec::from_iter(outcomes.iter().map(|outcome| outcome.case.objective));
    objectives.sort_unstable();
    objectives.dedup();
    for name in ["batch", "workflow"].into_iter().chain(objectives) {
        summarise(name, outcomes.iter().filter(|Outcome { case, .. }| [case.problem, case.objective].contains(&name)));
    }

    table("Cases to look at", &["Run file", "Problem", "Objective", "`auto` above CP-SAT", "Why"]);
    for Outcome { case, is_proven, excess, agrees } in &outcomes {
        let reasons = [
            (!agrees, "`check` DISAGREES with CP-SAT"),
            (*is_proven && *excess < 0.0, "BELOW a proven optimum"),
            (*excess > 0.0, "missed"),
            (!is_proven, "unproven"),
        ];
        let why = Vec::from_iter(reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason))).join(", ");
        if !why.is_empty() {
            let (path, excess) = (run_file(case).display().to_string(), format!("{:.2}%", 100.0 * excess));
            row(&[&path, case.problem, case.objective, &excess, &why]);
        }
    }
    Ok(())
}
