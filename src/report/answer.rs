//! What to rent, in the words that the summary and the report share.

use itertools::Itertools;

use crate::model::{Metric, Rented};
use crate::run::Run;
use crate::schedule::{Goal, Solution};
use crate::text::{count, duration, figure, money, printable};

/// Whether a run's hardware has types for rent.
pub fn rents(run: &Run<'_>) -> bool {
    run.input().instance().is_ok_and(|instance| instance.rents())
}

/// Whether the answer opens with this metric, which need not be given again.
pub fn leads_with(metric: &str, rents: bool) -> bool {
    rents && [Metric::COST.name, Metric::MAKESPAN.name].contains(&metric)
}

/// A metric's value in its own unit.
pub fn measured(metric: &str, value: f64) -> String {
    match metric {
        _ if metric == Metric::COST.name => money(value),
        _ if metric == Metric::MAKESPAN.name => duration(value),
        _ => figure(value),
    }
}

/// `2 x small`.
pub fn vms(rented: &Rented) -> String {
    format!("{} x {}", rented.count, printable(&rented.vm_type))
}

/// The types, the dearest first.
pub fn by_cost(solution: &Solution) -> Vec<&Rented> {
    solution.fleet.iter().sorted_by(|one, other| other.cost.total_cmp(&one.cost)).collect()
}

/// A fleet on one line: `2 x large, 1 x small`.
pub fn fleet(solution: &Solution) -> String {
    const TYPES: usize = 4;
    let types = by_cost(solution);
    let rest: usize = types.iter().skip(TYPES).map(|rented| rented.count).sum();
    let parts = types.into_iter().take(TYPES).map(vms).chain((rest > 0).then(|| count(rest, "other VM"))).join(", ");
    if parts.is_empty() { "nothing".to_owned() } else { parts }
}

/// `1 h 58 min, 2 min before the deadline of 2 h`.
pub fn finish(goal: &Goal, solution: &Solution) -> Option<String> {
    against(Metric::MAKESPAN, solution, goal.deadline, ["before", "at", "after"], "deadline")
}

/// `2.04, 0.96 under the budget of 3.00`.
pub fn cost(goal: &Goal, solution: &Solution) -> Option<String> {
    against(Metric::COST, solution, goal.budget, ["under", "at", "over"], "budget")
}

fn against(metric: Metric, solution: &Solution, limit: Option<f64>, sides: [&str; 3], noun: &str) -> Option<String> {
    let (value, show) = (solution.metric(metric.name)?, |value| measured(metric.name, value));
    let Some(limit) = limit else { return Some(show(value)) };
    let side = match limit - value {
        slack if slack.abs() <= (1e-9 * limit).min(1e-6) => format!("just {}", sides[1]),
        slack => format!("{} {}", show(slack.abs()), sides[if slack > 0.0 { 0 } else { 2 }]),
    };
    Some(format!("{}, {side} the {noun} of {}", show(value), show(limit)))
}

/// A front of cost and makespan as each point's makespan, cost and solution, the fastest first. None for other fronts.
pub fn cost_against_time<'a>(metrics: &[String], front: &'a [Solution]) -> Option<Vec<(f64, f64, &'a Solution)>> {
    let [time, cost] = [Metric::MAKESPAN.name, Metric::COST.name];
    let point = |solution: &'a Solution| Some((solution.metric(time)?, solution.metric(cost)?, solution));
    let points = front.iter().filter_map(point).sorted_by(|one, other| one.0.total_cmp(&other.0)).collect_vec();
    ((metrics == [time, cost] || metrics == [cost, time]) && !points.is_empty()).then_some(points)
}
