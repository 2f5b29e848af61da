//! A study's CSV files.

use std::borrow::Cow;

use csv::Writer;
use indexmap::IndexSet;

use super::case::Case;
use super::fronts::Frame;
use super::gather::Finished;
use crate::formats::table::guard;
use crate::{Error, Result};

const RUN: [&str; 3] = ["instance", "solver", "run"];
const OUTCOME: [&str; 6] = ["seed", "value", "sense", "feasible", "evaluations", "seconds"];
const FACTS: [&str; 6] = ["bound", "tasks", "vms", "start", "init", "guide"];

type Rows = Writer<Vec<u8>>;

fn table<'h>(
    headings: impl IntoIterator<Item = &'h str>,
    fill: impl FnOnce(&mut Rows) -> csv::Result<()>,
) -> Result<Vec<u8>> {
    let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    let headings: Vec<_> = headings.into_iter().map(guard).collect();
    rows.serialize(headings).and_then(|()| fill(&mut rows)).map_err(Error::caused_by)?;
    rows.into_inner().map_err(Error::caused_by)
}

/// The cells under [`RUN`].
fn names<'a>(run: &'a Finished<'_>) -> impl serde::Serialize + 'a {
    (guard(&run.outcome.instance), guard(&run.outcome.solver), run.trial.number)
}

/// A row for each run.
pub(super) fn results(runs: &[Finished<'_>], cases: &[Case<'_>]) -> Result<Vec<u8>> {
    let metrics: IndexSet<&String> = runs.iter().flat_map(|run| run.record.metrics.keys()).collect();
    let of_instances: IndexSet<&str> = cases.iter().flat_map(|case| case.source.swept.keys()).collect();
    let of_solvers = runs.iter().flat_map(|run| run.trial.entrant.swept.keys());
    // These two have columns already, with what each run really had.
    let of_solvers: IndexSet<&str> = of_solvers.filter(|key| !["init", "guide"].contains(key)).collect();

    let mut taken: Vec<String> = RUN.iter().chain(&OUTCOME).chain(&FACTS).map(|&name| name.to_owned()).collect();
    let mut heading = |name: &str, kind: &str| {
        let is_taken = taken.iter().any(|own| own.eq_ignore_ascii_case(name));
        taken.push(if is_taken { format!("{name} {kind}") } else { name.to_owned() });
        taken[taken.len() - 1].clone()
    };
    let own: Vec<String> = metrics.iter().map(|name| heading(name, "metric")).collect();
    let keys = of_instances.iter().map(|key| (key, "option")).chain(of_solvers.iter().map(|key| (key, "parameter")));
    let swept: Vec<String> = keys.map(|(key, kind)| heading(key, kind)).collect();
    let headings = RUN.into_iter().chain(OUTCOME).chain(own.iter().map(String::as_str)).chain(FACTS);
    table(headings.chain(swept.iter().map(String::as_str)), |rows| {
        runs.iter().try_for_each(|run @ Finished { trial, record, value, outcome }| {
            let figures: Vec<_> = metrics.iter().map(|&name| record.metrics.get(name).copied().flatten()).collect();
            let outcome = (trial.seed, value, outcome.sense, record.feasible, record.evaluations, record.seconds);
            let case = &cases[trial.case];
            let facts = (record.bound, case.tasks, case.vms, record.start, record.init, record.guide);
            let swept = of_instances.iter().map(|key| case.source.swept.value(key));
            let swept = swept.chain(of_solvers.iter().map(|key| trial.entrant.swept.value(key)));
            rows.serialize((names(run), outcome, figures, facts, Vec::from_iter(swept.map(|value| value.map(cell)))))
        })
    })
}

/// A swept value. A negative number is no formula.
fn cell(value: &str) -> Cow<'_, str> {
    if value.parse().is_ok_and(f64::is_finite) { value.into() } else { guard(value) }
}

/// A row for each run that failed, with the cause.
pub(super) fn failures(runs: &[Finished<'_>]) -> Result<Vec<u8>> {
    let mut failed = runs.iter().filter_map(|run| Some((run, run.record.failure.as_ref()?)));
    table(RUN.into_iter().chain(["seed", "cause"]), |rows| {
        failed.try_for_each(|(run, cause)| rows.serialize((names(run), run.trial.seed, guard(cause))))
    })
}

/// A row for each point of each front.
pub(super) fn fronts(runs: &[Finished<'_>], frames: &[Frame]) -> Result<Vec<u8>> {
    let metrics: IndexSet<&str> = frames.iter().flat_map(|frame| &frame.metrics).map(|metric| metric.name).collect();
    table(RUN.into_iter().chain(metrics.iter().copied()), |rows| {
        runs.iter().try_for_each(|run| {
            let axis = |name: &&str| frames[run.trial.case].metrics.iter().position(|metric| metric.name == *name);
            let cells = |point: &[f64]| metrics.iter().map(|name| point.get(axis(name)?).copied()).collect::<Vec<_>>();
            run.record.front.iter().try_for_each(|point| rows.serialize((names(run), cells(point))))
        })
    })
}

/// The corners of the box in which each instance's hypervolumes are measured.
pub(super) fn references<'a>(mut frames: impl Iterator<Item = (&'a str, &'a Frame)>) -> Result<Vec<u8>> {
    table(["instance", "metric", "best", "reference"], |rows| {
        frames.try_for_each(|(instance, frame)| {
            frame.corners().try_for_each(|(metric, side)| rows.serialize((guard(instance), guard(metric), side)))
        })
    })
}
