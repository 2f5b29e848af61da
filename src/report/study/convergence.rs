//! Convergence curves: each solver's median gap as the budget is spent, with its quartiles.

use rayon::prelude::*;

use super::StudyRun;
use super::gap::Gap;
use super::layout::{Layout, Shown};
use crate::report::chart::{Axis, Drawing, Points, curves};
use crate::search::TracePoint;
use crate::stats::{median, quantile};

/// The moments at which curves are sampled.
const SAMPLES: u32 = 60;
/// The most orders of magnitude of the budget that are shown.
const DECADES: i32 = 5;

type Runs<'a> = &'a [(usize, &'a StudyRun)];

/// The curves on one instance, or over all of them. There are none unless some run recorded its progress.
pub fn drawing(layout: &Layout, instance: Option<usize>, gap: Gap) -> Option<Drawing> {
    let entrants: Vec<_> = layout.solvers.iter().map(|solver| (solver, solver.runs_on(instance))).collect();
    let searches = entrants.iter().filter(|(_, runs)| is_search(runs));
    let moments = moments(layout, searches.flat_map(|(_, runs)| runs.iter().map(|(_, run)| *run)))?;
    let drawn = entrants.par_iter().map(|(solver, runs)| curve(layout, gap, solver, runs, &moments));
    let (lines, bands): (Vec<_>, Vec<_>) = drawn.filter(|(line, _)| !line.values.is_empty()).unzip();
    let gaps: Vec<f64> = lines.iter().chain(&bands).flat_map(|series| &series.values).map(|point| point[1]).collect();
    let across = Axis::logarithmic(if layout.study.timed { "Seconds" } else { "Evaluations" }, moments);
    (!lines.is_empty()).then(|| curves(across, &Axis::for_gaps(gap.title(), &gaps), &lines, &bands))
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

/// The quartiles of the runs' gaps at each moment. A run with no feasible value yet counts as worse than any
/// other. Over several instances each quartile is the median of theirs, so the spread stays that between seeds.
fn quartiles(layout: &Layout, gap: Gap, runs: Runs, moments: &[f64]) -> Vec<[f64; 3]> {
    let on_one = |runs: Runs| -> Vec<[f64; 3]> {
        let (reference, mut gaps) = (layout.references[runs[0].0], Vec::new());
        let at = |&moment: &f64| {
            gaps.clear();
            gaps.extend(runs.iter().map(|(_, run)| reference.measure(gap, value_at(layout, run, moment))));
            gaps.sort_unstable_by(f64::total_cmp);
            [0.25, 0.5, 0.75].map(|share| quantile(&gaps, share))
        };
        moments.iter().map(at).collect()
    };
    let by_instance: Vec<_> = runs.chunk_by(|one, other| one.0 == other.0).map(on_one).collect();
    let middle = |moment: usize, quartile: usize| {
        median(&by_instance.iter().map(|instance| instance[moment][quartile]).collect::<Vec<_>>())
    };
    (0..moments.len()).map(|moment| [0, 1, 2].map(|quartile| middle(moment, quartile))).collect()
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

/// The line of the median, and the band between the quartiles.
fn curve<'s>(layout: &Layout, gap: Gap, solver: &'s Shown, runs: Runs, moments: &[f64]) -> (Points<'s>, Points<'s>) {
    if !is_search(runs) {
        let [_, level, _] = quartiles(layout, gap, runs, &[f64::INFINITY])[0];
        let ends = [[0.0, level], [f64::INFINITY, level]].into_iter().filter(|_| level.is_finite());
        return (Points::new(&solver.label, solver.style.dotted(), ends), solver.series([]));
    }
    let samples = moments.iter().copied().zip(quartiles(layout, gap, runs, moments));
    let samples: Vec<(f64, [f64; 3])> = samples.filter(|(_, gaps)| gaps[1].is_finite()).collect();
    let edge = |quartile: usize| samples.iter().map(move |(moment, gaps)| [*moment, gaps[quartile]]);
    (solver.series(edge(1)), solver.series(edge(0).chain(edge(2).rev()).filter(|_| runs.len() > 1)))
}
