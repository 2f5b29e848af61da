//! The small charts of one run: a problem's own views, the load per VM and convergence.

use super::census::{Census, Vm};
use crate::report::chart::{Axis, Points, Series, Style, bars, curves, shorten};
use crate::report::page::Figure;
use crate::scenario::Solved;
use crate::schedule::{View, ViewKind};
use crate::search::TracePoint;
use crate::text::sentence;

/// The most bars in a chart. More categories are drawn as lines.
const MOST_BARS: usize = 40;

pub fn draw(view: &View) -> Figure {
    let names: Vec<String> = view.series.iter().map(|series| shorten(&series.name)).collect();
    let styled = || view.series.iter().zip(&names).enumerate().map(|(at, (one, name))| (name, Style::nth(at), one));
    let as_bars = |categories: &[String], stacked| {
        let series: Vec<_> = styled().map(|(name, style, one)| Series::new(name, style, one.values.clone())).collect();
        bars(&view.y_label, &Vec::from_iter(categories.iter().map(|name| shorten(name))), &series, stacked)
    };
    let as_lines = |positions: Vec<f64>| {
        let points = |values: &[f64]| Vec::from_iter(positions.iter().zip(values).map(|(&x, &y)| [x, y]));
        let lines: Vec<_> = styled().map(|(name, style, one)| Points::new(name, style, points(&one.values))).collect();
        let up = Axis::from_zero(&view.y_label, view.series.iter().flat_map(|one| one.values.iter().copied()));
        curves(Axis::around(&view.x_label, positions), &up, &lines, &[])
    };
    let drawing = match &view.kind {
        ViewKind::Bars(categories) if categories.len() * names.len() <= MOST_BARS => as_bars(categories, false),
        ViewKind::Stacked(categories) if categories.len() <= MOST_BARS => as_bars(categories, true),
        ViewKind::Bars(all) | ViewKind::Stacked(all) => as_lines((1..=all.len()).map(|number| number as f64).collect()),
        ViewKind::Lines(positions) => as_lines(positions.clone()),
    };
    Figure::new("view", sentence(&view.title), drawing)
}

/// The load of each VM: as bars, or for many VMs as a curve from the busiest down.
pub fn load(census: &Census) -> Option<Figure> {
    let timed = census.horizon > 0.0;
    let load = |vm: &Vm| if timed { vm.seconds / f64::from(vm.cores.unwrap_or(1)) } else { vm.task_count as f64 };
    let mut loads: Vec<f64> = census.vms.values().map(load).collect();
    if loads.len() > MOST_BARS {
        loads.sort_by(|one, other| other.total_cmp(one));
    }
    let measure = match (timed, census.knows_cores()) {
        (false, _) => "Tasks",
        (true, true) => "Busy time per core (s)",
        (true, false) => "Busy core-seconds",
    };
    let kind = ViewKind::Bars(census.vms.keys().cloned().collect());
    let view = View::new("The load on each VM.", "VMs, busiest first", measure, kind);
    (census.tasks > 0).then(|| draw(&view.with("load", loads)))
}

/// The best objective against time, with the bound and the best heuristic as levels.
pub fn convergence(solved: &Solved, objective: &str) -> Option<Figure> {
    let known = |sample: &&TracePoint| sample.objective.is_finite();
    let samples: Vec<&TracePoint> = solved.trace.iter().filter(known).collect();
    let last = samples.last()?;
    let (feasible, infeasible): (Vec<&TracePoint>, Vec<_>) = samples.iter().partition(|sample| sample.feasible);
    let end = solved.seconds.max(last.seconds);
    let level = |value: Option<f64>| value.into_iter().flat_map(|value| [[0.0, value], [end, value]]);
    let baseline = solved.baseline.as_ref().filter(|baseline| baseline.feasible);
    let baseline_name = baseline.map(|baseline| shorten(&baseline.solver)).unwrap_or_default();
    let feasible_from = feasible.first().map_or(end, |first| first.seconds);
    let mut lines = vec![
        Points::new("best so far", Style::nth(0), steps(&feasible, end)),
        Points::new("while infeasible", Style::nth(1), steps(&infeasible, feasible_from)),
        Points::new(&baseline_name, Style::nth(2).dotted(), level(baseline.map(|baseline| baseline.objective))),
        Points::new("bound", Style::nth(6).dotted(), level(solved.bound)),
    ];
    lines.retain(|line| !line.values.is_empty());
    let up = Axis::around(shorten(objective), lines.iter().flat_map(|line| &line.values).map(|point| point[1]));
    let across = Axis::logarithmic("Seconds", [samples[0].seconds.max(end * 1e-5), end]);
    Some(Figure::new("convergence", "How the search improved.", curves(across, &up, &lines, &[])))
}

/// Each value holds until the next one, and the last until `end`.
fn steps(samples: &[&TracePoint], end: f64) -> impl Iterator<Item = [f64; 2]> {
    let untils = samples.iter().skip(1).map(|next| next.seconds).chain([end]);
    samples.iter().zip(untils).flat_map(|(sample, until)| [sample.seconds, until].map(|at| [at, sample.objective]))
}
