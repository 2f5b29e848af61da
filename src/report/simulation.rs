//! How a plan fares when runtimes vary: in words, and as the report of `simulate`.

use askama::Template;

use super::chart::{Axis, Points, Style, curves};
use super::page::{Block, Figure, Page};
use super::solve::time_unit;
use super::table::Table;
use crate::model::Metric;
use crate::run::{Run, Simulated};
use crate::schedule::{Goal, Simulation, Spread};
use crate::text::{count, duration, figure, money, sentence, share_of_runs};
use crate::{Error, Result};

/// The most points of a curve.
const POINTS: usize = 400;

/// The report on a simulation of `run`, as HTML that needs no other file.
///
/// # Errors
/// If the page cannot be rendered.
pub fn simulation_page(
    Simulated { simulation, planned, seed, notes, .. }: &Simulated,
    run: &Run<'_>,
) -> Result<String> {
    let (goal, file) = (&run.input().goal, run.files().first().and_then(|path| path.file_name()));
    let stated = |name: &str| planned.metrics.get(name).map(|spread| spread.mean);
    let said = |(label, text): (&str, String)| format!("{}: {text}.", sentence(label).trim_end_matches('.'));
    let page = Page {
        title: file.map_or_else(|| "Simulation".to_owned(), |name| name.to_string_lossy().into_owned()),
        subtitle: format!("A plan in {}, with seed {}. Noise: {}.", count(simulation.runs, "run"), seed.0, noise(goal)),
        findings: findings(simulation, goal).into_iter().map(said).collect(),
        notes: run.notes().iter().chain(notes).map(|note| sentence(note)).collect(),
        sections: vec![("Spread", blocks(simulation, goal, stated))],
    };
    page.render().map_err(Error::new)
}

/// How a run's runtimes vary.
pub(crate) fn noise(goal: &Goal) -> String {
    match goal.noise {
        _ if goal.confidence.is_none() => "none, so all runs are alike; try --noise 20%".to_owned(),
        Some(noise) => noise.to_string(),
        None => "as the tasks state".to_owned(),
    }
}

/// How often the limits hold and how the makespan and the cost spread, each under a label.
pub(crate) fn findings(simulation: &Simulation, goal: &Goal) -> Vec<(&'static str, String)> {
    let often = |share: f64| format!("in {} of {}", share_of_runs(share), count(simulation.runs, "run"));
    let range = |metric: Metric, shown: fn(f64) -> String| {
        let &Spread { mean, p5, p95, .. } = simulation.metrics.get(metric.name)?;
        Some(format!("{} on average; nine runs in ten from {} to {}", shown(mean), shown(p5), shown(p95)))
    };
    let deadline = goal.deadline.map(|limit| format!(", for a deadline of {}", duration(limit))).unwrap_or_default();
    let budget = simulation.within_budget.zip(goal.budget);
    let lines = [
        ("on time", simulation.on_time.map(|share| often(share) + &deadline)),
        ("in budget", budget.map(|(share, limit)| format!("{}, for a budget of {}", often(share), money(limit)))),
        ("both", simulation.on_time.and(budget).and(simulation.within_limits).map(often)),
        ("takes", range(Metric::MAKESPAN, duration)),
        ("costs", range(Metric::COST, money)),
    ];
    lines.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// Charts of the makespan and the cost against their limits, and a table of all metrics beside their `stated` values.
pub(super) fn blocks(simulation: &Simulation, goal: &Goal, stated: impl Fn(&str) -> Option<f64>) -> Vec<Block> {
    let chart = |metric: Metric, caption: &str, limit: (&str, Option<f64>)| {
        let spread = simulation.metrics.get(metric.name)?;
        let axis = if metric == Metric::COST { ("Cost".to_owned(), 1.0) } else { time_unit(spread.p95 / 4.0) };
        let marks = [limit, ("without noise", stated(metric.name))];
        Some(Figure::new(metric.name, caption, cumulative(&spread.values, axis, marks)))
    };
    let charts = [
        chart(Metric::MAKESPAN, "The share of runs that have ended by each time.", ("deadline", goal.deadline)),
        chart(Metric::COST, "The share of runs that cost no more than each amount.", ("budget", goal.budget)),
    ];
    let rows = simulation.metrics.iter().map(|(&name, Spread { mean, p5, p50, p95, .. })| {
        [name.to_owned()].into_iter().chain([stated(name).unwrap_or(f64::NAN), *mean, *p5, *p50, *p95].map(figure))
    });
    let headings = ["Metric", "Without noise", "Mean", "5th percentile", "Median", "95th percentile"];
    let table = Table::new("spread", "Times are in seconds.", 1, &headings).with(rows);
    vec![Block::Figures(charts.into_iter().flatten().collect()), Block::Table(table)]
}

/// The cumulative distribution of sorted values, with an upright line at each mark.
fn cumulative(values: &[f64], (title, unit): (String, f64), marks: [(&str, Option<f64>); 2]) -> super::chart::Drawing {
    let point = |rank: usize| [values[rank.saturating_sub(1)] / unit, 100.0 * rank as f64 / values.len() as f64];
    let ranks = (0..values.len()).step_by(values.len().div_ceil(POINTS)).chain([values.len()]);
    let mut lines = vec![Points::new("runs", Style::nth(0), ranks.map(point))];
    for ((name, value), style) in marks.into_iter().zip([Style::nth(1), Style::nth(6).dotted()]) {
        lines.extend(value.map(|value| Points::new(name, style, [[value / unit, 0.0], [value / unit, 100.0]])));
    }
    let across = Axis::around(title, lines.iter().flat_map(|line| &line.values).map(|point| point[0]));
    curves(across, &Axis::between("Runs (%)", 0.0, 100.0), &lines, &[])
}
