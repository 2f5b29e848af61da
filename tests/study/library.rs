//! Studies from code, with a user's own solver.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use metasched::App;
use metasched::search::{Context, Problem, Solver};
use metasched::solvers::Annealing;
use metasched::study::{Compared, Event, Options, Plan, StudyFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::Scratch;
use crate::support::{study, tasks};

/// Searches only if its `effort` is at least 4.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Moody {
    effort: u32,
    panics: bool,
    moods: Vec<u32>,
}

impl Default for Moody {
    fn default() -> Self {
        Self { effort: 1, panics: false, moods: Vec::new() }
    }
}

impl Solver for Moody {
    const NAME: &str = "moody";
    const BLIND: bool = true;

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        assert!(!self.panics, "not today");
        if self.effort >= 4 {
            Annealing::default().search(context);
        }
    }
}

fn with_plan<T>(scratch: &Scratch, work: impl FnOnce(Plan<'_>) -> T) -> T {
    let registry = App::new().solver::<Moody>().registry();
    work(Plan::new(&registry, StudyFile::read(scratch.path("study.yaml")).unwrap()).unwrap())
}

fn compare(scratch: &Scratch, options: &Options<'_>) -> Compared {
    with_plan(scratch, |plan| plan.compare(scratch.path("out"), options).unwrap())
}

#[test]
fn a_solver_that_panics_ranks_last() {
    let scratch = study("solvers: {cross: {moody: {panics: true}}, idle: moody}");
    let findings = compare(&scratch, &Options::default()).findings.unwrap();
    assert_eq!(findings.analysis.mean_ranks.values().collect::<Vec<_>>(), [&2.0, &1.0]);
    assert_eq!(findings.study.runs[0].failure.as_deref(), Some("it panicked: not today"));
}

#[test]
fn runs_under_a_clock_get_a_core_each() {
    let cores = std::thread::available_parallelism().unwrap().get();
    for (stop, expected) in [("evaluations: 60", cores + 3), ("time: 1 ms", cores)] {
        let (scratch, events) = (study("solvers: [sa]"), Mutex::new(Vec::new()));
        scratch.write("study.yaml", scratch.read("study.yaml").replace("evaluations: 60", stop));
        let listener = |event| events.lock().unwrap().push(event);
        let options = Options { threads: NonZero::new(cores + 3), listener: Some(&listener), ..Options::default() };
        assert_eq!(compare(&scratch, &options).findings.unwrap().study.solvers["sa"].parameters["islands"], 1);
        let events = events.into_inner().unwrap();
        assert_eq!((events[0], events.len()), (Event::Starting { runs: 6, threads: expected }, 7));
    }
}

#[test]
fn a_cancelled_study_keeps_its_whole_runs() {
    let (scratch, options) = (study("solvers: [random]"), Options::default());
    let listener = |event| options.cancel.store(matches!(event, Event::Ran { .. }), Ordering::Relaxed);
    let first = compare(&scratch, &Options { threads: NonZero::new(1), listener: Some(&listener), ..options.clone() });
    assert_eq!((first.ran, first.missing, first.findings.is_none()), (1, 5, true));
    assert_eq!(compare(&scratch, &Options::default()).reused, 1);
}

#[test]
fn runs_are_made_again_only_when_a_stated_fingerprint_changes() {
    let scratch = study("solvers: [random]");
    let ran = ["one", "one", "two"].map(|code| {
        let mut registry = App::new().registry();
        registry.fingerprint = Some(code.to_owned());
        let plan = Plan::new(&registry, StudyFile::read(scratch.path("study.yaml")).unwrap()).unwrap();
        plan.compare(scratch.path("out"), &Options::default()).unwrap().ran
    });
    assert_eq!(ran, [6, 0, 6]);
}

#[test]
fn an_instance_that_changes_during_a_study_is_noticed() {
    let scratch = study("solvers: [random]");
    let error =
        with_plan(&scratch, |plan| plan.compare(scratch.write("b.csv", tasks(9)).path("out"), &Options::default()));
    assert!(error.unwrap_err().message().contains("`b.csv` changed"));
}

#[test]
fn tuning_finds_what_a_users_solver_needs() {
    let tuned = with_plan(&study(""), |plan| plan.tune("moody", 300, &Options::default())).unwrap().unwrap();
    let effort: u32 = tuned.solver.parameters.get("effort").unwrap().decode().unwrap();
    assert!(effort >= 4 && tuned.runs <= 300 && tuned.gain.share.unwrap() > 0.1, "{tuned}");
    assert_eq!(tuned.gain.analysis.verdict.best.as_deref(), Some("tuned"));
}

#[test]
fn a_parameter_that_is_a_list_is_swept_only_by_a_list_of_lists() {
    let scratch = study("solvers: {a: {moody: {moods: [1, 2], effort: [4, 5]}}, b: {moody: {moods: [[1], [2, 3]]}}}");
    let solvers = compare(&scratch, &Options::default()).findings.unwrap().study.solvers;
    assert_eq!(Vec::from_iter(solvers.keys()), ["a effort=4", "a effort=5", "b moods=[1]", "b moods=[2,3]"]);
    assert_eq!(solvers[0].parameters["moods"], serde_json::json!([1, 2]));
}
