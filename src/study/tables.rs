//! A study's CSV files.

use csv::Writer;
use indexmap::IndexSet;

use super::fronts::Frame;
use super::gather::Finished;
use crate::formats::table::guard;
use crate::{Error, Result};

const RUN: [&str; 3] = ["instance", "solver", "run"];
const OUTCOME: [&str; 6] = ["seed", "value", "sense", "feasible", "evaluations", "seconds"];
const BOUND: &str = "bound";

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
pub(super) fn results(runs: &[Finished<'_>]) -> Result<Vec<u8>> {
    let metrics: IndexSet<&String> = runs.iter().flat_map(|run| run.record.metrics.keys()).collect();
    let is_taken = |name: &str| RUN.iter().chain(&OUTCOME).chain([&BOUND]).any(|own| own.eq_ignore_ascii_case(name));
    let heading = |name: &&String| if is_taken(name) { format!("{name} metric") } else { name.to_string() };
    let own: Vec<String> = metrics.iter().map(heading).collect();
    table(RUN.into_iter().chain(OUTCOME).chain(own.iter().map(String::as_str)).chain([BOUND]), |rows| {
        runs.iter().try_for_each(|run @ Finished { trial, record, value, outcome }| {
            let figures: Vec<_> = metrics.iter().map(|&name| record.metrics.get(name).copied().flatten()).collect();
            let outcome = (trial.seed, value, outcome.sense, record.feasible, record.evaluations, record.seconds);
            rows.serialize((names(run), outcome, figures, record.bound))
        })
    })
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
