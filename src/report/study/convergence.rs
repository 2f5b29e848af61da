//! Convergence: each solver's median as the budget is spent, with its quartiles.

use itertools::Itertools;
use rayon::prelude::*;

use super::StudyRun;
use super::gap::{Gap, Reference};
use super::layout::{Layout, Shown};
use crate::error::{Error, Result};
use crate::formats::table::guard;
use crate::model::Sense;
use crate::report::chart::{Axis, Drawing, Points, curves};
use crate::search::TracePoint;
use crate::stats::{median, quantile};

/// The moments at which curves are sampled.
const SAMPLES: u32 = 60;
/// The most orders of magnitude of the budget that are shown.
const DECADES: i32 = 5;

/// A moment, and the quartiles then.
type Sample = (f64, [f64; 3]);
type Runs<'a> = &'a [(usize, &'a StudyRun)];

/// The solvers' curves, on one instance or over all of them.
pub struct Convergence<'a> {
    layout: &'a Layout<'a>,
    moments: Vec<f64>,
    /// For each solver, the quartiles at each moment, best first.
    quartiles: Vec<Vec<[f64; 3]>>,
    instance: Option<usize>,
}

impl<'a> Convergence<'a> {
    /// There are no curves unless some run recorded its progress.
    fn new(
        layout: &'a Layout,
        instance: Option<usize>,
        curve: impl Fn(Runs, &[f64]) -> Vec<[f64; 3]> + Sync,
    ) -> Option<Self> {
        let entrants = layout.solvers.iter().map(|solver| solver.runs_on(instance)).collect_vec();
        let searches = entrants.iter().filter(|runs| is_search(runs));
        let moments = moments(layout, searches.flat_map(|runs| runs.iter().map(|(_, run)| *run)))?;
        let quartiles: Vec<_> = entrants.par_iter().map(|runs| curve(runs, &moments)).collect();
        let is_drawn = quartiles.iter().flatten().any(|[_, median, _]| median.is_finite());
        is_drawn.then_some(Self { layout, moments, quartiles, instance })
    }

    /// The objective on one instance.
    pub fn of_values(layout: &'a Layout, instance: usize) -> Option<Self> {
        Self::new(layout, Some(instance), |runs, moments| quartiles(layout, runs, moments))
    }

    /// Gaps over all instances. Each quartile is the median of theirs, so the spread stays that between seeds.
    pub fn of_gaps(layout: &'a Layout, gap: Gap) -> Option<Self> {
        Self::new(layout, None, |runs, moments| {
            let on_one = |runs: Runs| gaps(quartiles(layout, runs, moments), &layout.references[runs[0].0], gap);
            let by_instance = runs.chunk_by(|one, other| one.0 == other.0).map(on_one).collect_vec();
            let middle = |moment: usize, quartile: usize| {
                median(&by_instance.iter().map(|instance| instance[moment][quartile]).collect_vec())
            };
            (0..moments.len()).map(|moment| [0, 1, 2].map(|quartile| middle(moment, quartile))).collect()
        })
    }

    /// One instance's values as gaps.
    pub fn into_gaps(self, reference: &Reference, gap: Gap) -> Self {
        Self { quartiles: self.quartiles.into_iter().map(|values| gaps(values, reference, gap)).collect(), ..self }
    }

    pub fn drawing(&self, gap: Gap) -> Drawing {
        self.draw(|gaps| Axis::for_gaps(gap.title(), gaps))
    }

    pub fn drawing_in_units(&self, title: String) -> Drawing {
        self.draw(|values| Axis::around(title, values.iter().copied()))
    }

    fn draw(&self, up: impl FnOnce(&[f64]) -> Axis) -> Drawing {
        let drawn = self.layout.solvers.iter().zip(&self.quartiles).map(|(solver, own)| self.curve(solver, own));
        let (lines, bands): (Vec<_>, Vec<_>) = drawn.filter(|(line, _)| !line.values.is_empty()).unzip();
        let heights = lines.iter().chain(&bands).flat_map(|series| &series.values).map(|point| point[1]).collect_vec();
        let title = if self.layout.study.timed { "Seconds" } else { "Evaluations" };
        curves(Axis::logarithmic(title, self.moments.iter().copied()), &up(&heights), &lines, &bands)
    }

    /// The line of the median, and the band between the quartiles.
    fn curve(&self, solver: &'a Shown, quartiles: &[[f64; 3]]) -> (Points<'a>, Points<'a>) {
        let runs = solver.runs_on(self.instance);
        let samples = self.moments.iter().zip(quartiles).filter(|(_, [_, median, _])| median.is_finite());
        let edge = |quartile: usize| samples.clone().map(move |(moment, values)| [*moment, values[quartile]]);
        if !is_search(runs) {
            let ends = edge(1).next_back().into_iter().flat_map(|[_, level]| [[0.0, level], [f64::INFINITY, level]]);
            return (Points::new(&solver.label, solver.style.dotted(), ends), solver.series([]));
        }
        (solver.series(edge(1)), solver.series(edge(0).chain(edge(2).rev()).filter(|_| runs.len() > 1)))
    }
}

/// The curves of single instances as CSV, in the objective's own units.
#[derive(Default)]
pub struct ConvergenceTable(Vec<(String, String, Vec<Sample>)>);

impl ConvergenceTable {
    pub fn add(&mut self, instance: &str, values: &Convergence) {
        let Convergence { layout, moments, quartiles, .. } = values;
        // Nothing changes between two whole evaluations.
        let moments = moments.iter().map(|&moment| if layout.study.timed { moment } else { moment.floor() });
        for (solver, quartiles) in layout.solvers.iter().zip(quartiles) {
            let samples =
                moments.clone().zip(quartiles.iter().copied()).filter(|(_, [_, median, _])| median.is_finite());
            let samples = samples.dedup_by(|one, other| one.0 == other.0).collect();
            self.0.push((guard(instance).into_owned(), guard(layout.name(solver)).into_owned(), samples));
        }
    }

    /// None if no run recorded its progress.
    pub fn finish(self, timed: bool) -> Result<Option<String>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        let budget = if timed { "seconds" } else { "evaluations" };
        let mut write = || {
            table.write_record(["instance", "solver", budget, "median", "better_quartile", "worse_quartile"])?;
            self.0.iter().try_for_each(|(instance, solver, samples)| {
                samples.iter().try_for_each(|&(moment, [better, median, worse])| {
                    let worse = worse.is_finite().then_some(worse);
                    table.serialize((instance, solver, moment.to_string(), median, better, worse))
                })
            })
        };
        write().map_err(Error::caused_by)?;
        let text = String::from_utf8(table.into_inner().map_err(Error::caused_by)?).map_err(Error::caused_by)?;
        Ok((!self.0.is_empty()).then_some(text))
    }
}

/// Whether these runs recorded progress, as opposed to giving one answer.
fn is_search(runs: Runs) -> bool {
    let went_on = |run: &StudyRun| run.outcome.evaluations.is_some_and(|evaluations| evaluations > 1.0);
    runs.iter().any(|(_, run)| run.trace.len() > 1 || (run.trace.len() == 1 && went_on(run)))
}

fn moment_of(layout: &Layout, progress: &TracePoint) -> f64 {
    if layout.study.timed { progress.seconds } else { progress.evaluations as f64 }
}

/// Moments evenly spaced on a logarithmic scale, up to the end of the longest run.
fn moments<'r>(layout: &Layout, runs: impl Iterator<Item = &'r StudyRun>) -> Option<Vec<f64>> {
    let (mut first, mut last) = (f64::INFINITY, 0.0_f64);
    for run in runs {
        let end = if layout.study.timed { run.outcome.seconds } else { run.outcome.evaluations };
        for moment in run.trace.iter().map(|progress| moment_of(layout, progress)).chain(end).filter(|&at| at > 0.0) {
            (first, last) = (first.min(moment), last.max(moment));
        }
    }
    let range = (last / first).clamp(10.0, 10_f64.powi(DECADES));
    let moment = |step: u32| last / range.powf(f64::from(step) / f64::from(SAMPLES));
    (last > 0.0).then(|| (0..=SAMPLES).rev().map(moment).collect())
}

/// The quartiles of runs on one instance at each moment. A run with no feasible value yet is worse than any other.
fn quartiles(layout: &Layout, runs: Runs, moments: &[f64]) -> Vec<[f64; 3]> {
    let sense = runs.first().map_or(Sense::Min, |&(on, _)| layout.analysis.instances[on].sense);
    let (is_search, mut costs) = (is_search(runs), Vec::new());
    let at = |&moment: &f64| {
        let value = |run| value_at(layout, run, if is_search { moment } else { f64::INFINITY });
        costs.clear();
        costs.extend(runs.iter().map(|(_, run)| value(run).map_or(f64::INFINITY, |value| sense.orient(value))));
        costs.sort_unstable_by(f64::total_cmp);
        [0.25, 0.5, 0.75].map(|share| sense.orient(quantile(&costs, share)))
    };
    moments.iter().map(at).collect()
}

fn gaps(values: Vec<[f64; 3]>, reference: &Reference, gap: Gap) -> Vec<[f64; 3]> {
    values.into_iter().map(|quartiles| quartiles.map(|value| reference.measure(gap, Some(value)))).collect()
}

fn value_at(layout: &Layout, run: &StudyRun, moment: f64) -> Option<f64> {
    let reached = run.trace.partition_point(|progress| moment_of(layout, progress) <= moment);
    // Once the trace is over the run's own result stands, even if the trace was thinned.
    if reached == run.trace.len() {
        run.outcome.achieved()
    } else {
        run.trace[..reached].last().filter(|last| last.feasible).map(|last| last.objective)
    }
}
