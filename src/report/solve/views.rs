//! The small charts of one run: a problem's own views, the load per VM and convergence.

use super::census::{Census, Vm};
use crate::report::chart::{Axis, Bars, Curve, Drawing, Style, bars, curves, shorten};
use crate::report::page::Figure;
use crate::scenario::{Sample, Solved};
use crate::schedule::{View, ViewKind};
use crate::text::sentence;

/// The most bars in a chart. More categories are drawn as lines.
const MOST_BARS: usize = 40;

pub fn draw(view: &View) -> Figure {
    let names: Vec<String> = view.series.iter().map(|series| shorten(&series.name)).collect();
    let drawing = match &view.kind {
        ViewKind::Bars(categories) if categories.len() * names.len() <= MOST_BARS => {
            as_bars(view, &names, categories, false)
        }
        ViewKind::Stacked(categories) if categories.len() <= MOST_BARS => as_bars(view, &names, categories, true),
        ViewKind::Bars(categories) | ViewKind::Stacked(categories) => {
            as_lines(view, &names, &(1..=categories.len()).map(|number| number as f64).collect::<Vec<_>>())
        }
        ViewKind::Lines(positions) => as_lines(view, &names, positions),
    };
    Figure::new("view", sentence(&view.title), drawing)
}

fn as_bars(view: &View, names: &[String], categories: &[String], stacked: bool) -> Drawing {
    let series = view.series.iter().zip(names).enumerate();
    let series: Vec<Bars> =
        series.map(|(index, (series, name))| Bars { name, style: Style::nth(index), values: &series.values }).collect();
    bars(&view.y_label, &categories.iter().map(|name| shorten(name)).collect::<Vec<_>>(), &series, stacked)
}

fn as_lines(view: &View, names: &[String], positions: &[f64]) -> Drawing {
    let line = |(index, name): (usize, _)| {
        let points = positions.iter().zip(&view.series[index].values).map(|(&x, &y)| [x, y]).collect();
        Curve { name, style: Style::nth(index), points, band: Vec::new() }
    };
    let lines: Vec<Curve> = names.iter().map(String::as_str).enumerate().map(line).collect();
    let values = view.series.iter().flat_map(|series| series.values.iter().copied());
    curves(Axis::around(&view.x_label, positions.iter().copied()), &Axis::from_zero(&view.y_label, values), &lines)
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
    let view = View::new(
        "The load on each VM.",
        "VMs, busiest first",
        measure,
        ViewKind::Bars(census.vms.keys().cloned().collect()),
    );
    (census.tasks > 0).then(|| draw(&view.with("load", loads)))
}

/// The best objective against time, with the bound and the best heuristic as levels.
pub fn convergence(solved: &Solved, objective: &str) -> Option<Figure> {
    let known = |sample: &&Sample| sample.objective.is_finite();
    let samples: Vec<&Sample> = solved.trace.iter().filter(known).collect();
    let last = samples.last()?;
    let (feasible, infeasible): (Vec<&Sample>, Vec<&Sample>) = samples.iter().partition(|sample| sample.feasible);
    let end = solved.seconds.max(last.seconds);
    let level = |value: f64| vec![[0.0, value], [end, value]];
    let baseline = solved.baseline.as_ref().filter(|baseline| baseline.feasible);
    let baseline_name = baseline.map(|baseline| shorten(&baseline.solver)).unwrap_or_default();
    let lines = [
        ("best so far", Style::nth(0), steps(&feasible, end)),
        ("while infeasible", Style::nth(1), steps(&infeasible, feasible.first().map_or(end, |first| first.seconds))),
        (
            &baseline_name,
            Style::nth(2).dotted(),
            baseline.map(|baseline| level(baseline.objective)).unwrap_or_default(),
        ),
        ("bound", Style::nth(6).dotted(), solved.bound.map(level).unwrap_or_default()),
    ];
    let drawn = lines.into_iter().filter(|(_, _, points)| !points.is_empty());
    let lines: Vec<Curve> =
        drawn.map(|(name, style, points)| Curve { name, style, points, band: Vec::new() }).collect();
    let up = Axis::around(shorten(objective), lines.iter().flat_map(|line| &line.points).map(|point| point[1]));
    let across = Axis::logarithmic("Seconds", [samples[0].seconds.max(end * 1e-5), end]);
    Some(Figure::new("convergence", "How the search improved.", curves(across, &up, &lines)))
}

/// Each value holds until the next one, and the last until `end`.
fn steps(samples: &[&Sample], end: f64) -> Vec<[f64; 2]> {
    let untils = samples.iter().skip(1).map(|next| next.seconds).chain([end]);
    samples
        .iter()
        .zip(untils)
        .flat_map(|(sample, until)| [sample.seconds, until].map(|at| [at, sample.objective]))
        .collect()
}
