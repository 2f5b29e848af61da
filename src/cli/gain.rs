//! What a result gains over what an executor does unaided.

use std::time::Duration;

use itertools::Itertools;

use crate::report::answer::measured;
use crate::run::{Run, RunResult};
use crate::scenario::Choice;
use crate::schedule::Objective;
use crate::search::Stop;

/// The most tasks and edges for which `fcfs` is run to compare: once, or with `rent` on many fleets.
const LARGEST: [usize; 2] = [300_000, 30_000];

/// The result of `fcfs` and the gain over it, unless that is known already or would take long.
pub fn over_fcfs(result: &RunResult, run: &Run<'_>) -> Option<String> {
    let (workload, own) = (run.input().workload().ok()?, &result.solved.solution);
    let is_known = result.solver == "fcfs" || result.solved.baseline.as_ref().is_some_and(|best| best.solver == "fcfs");
    let is_large = workload.tasks.len() + workload.edges.len() > LARGEST[usize::from(run.rents())];
    if is_known || is_large || !run.info().dispatches || !own.is_feasible() {
        return None;
    }
    // A heuristic runs to its end, and then no time is left for a bound.
    let fcfs = run.solve(&Choice::named("fcfs"), run.job(Stop::after(Duration::from_nanos(1)))).ok()?.solved.solution;
    let (own, theirs) = (own.objective?, fcfs.objective?);
    let metric = match &result.goal.objective {
        Some(Objective::Metric(name)) if run.rents() => name,
        _ => "",
    };
    let mut text = measured(metric, theirs);
    if !fcfs.fleet.is_empty() {
        let mut types = fcfs.fleet.iter().map(|rented| format!("{} x {}", rented.count, rented.vm_type));
        text += &format!(" on its best fixed fleet, {}", types.join(" and "));
    }
    let gain = 100.0 * result.sense.orient(theirs - own) / theirs.abs();
    Some(match gain {
        _ if !fcfs.is_feasible() => format!("{text}, infeasible"),
        _ if !gain.is_finite() => text,
        ..-0.005 => format!("{text}; a loss of {:.2}% against it", -gain),
        _ => format!("{text}; a gain of {:.2}% over it", gain.abs()),
    })
}
