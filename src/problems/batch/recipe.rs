//! What `auto` does before it anneals.

use super::makespan::Packer;
use super::{Batch, branching, leases, regrouping};
use crate::model::Metric;
use crate::search::{Context, Problem, Solver, in_cycles};
use crate::solvers::{Annealing, Auto, Tabu};

/// The cycles of packing, each twice as long as the last.
const CYCLES: u32 = 7;
/// The moves at one temperature, for each core.
const STAGE: u64 = 24;
/// The share of the budget that packing gets when the makespan is only part of the goal.
const PACKING_SHARE: f64 = 0.1;
/// The share of what is left that goes on choosing the VMs.
const REGROUPING_SHARE: f64 = 0.3;
/// The share of what is then left that goes on choosing their billing intervals.
const LEASING_SHARE: f64 = 0.6;
/// A tiny case anneals for one share, so that branch and bound has a good schedule to prune by for the next.
const INCUMBENT_SHARE: f64 = 0.1;
const BRANCHING_SHARE: f64 = 0.6;
/// Where the order is a decision: the share that first leaves it to the rule, if other metrics than waits count,
/// and the share that anneals before each core gets its best order.
const UNORDERED_SHARE: f64 = 0.7;
const ANNEALING_SHARE: f64 = 0.9;
/// Sorting more tasks than this for that could overrun the time.
const MOST_RESEQUENCED: usize = 1 << 16;
/// With lengths and so many tasks for each core, what is left to gain comes from swaps of near-equal
/// tasks. Tabu search finds those sooner than packing does, and gets this share of the budget.
const FINE_GRAIN: usize = 30;
const SWAPPING_SHARE: f64 = 0.6;

pub(super) fn search(context: &mut Context<'_, Batch>) {
    let batch = context.problem();
    let unbudgeted = 1000 * batch.model.cores.tasks() as u64;
    if branching::is_tiny(batch) {
        context.portion(INCUMBENT_SHARE, unbudgeted, |context| Annealing::default().search(context));
        context.portion(BRANCHING_SHARE, 1000 * unbudgeted, branching::search);
    }
    if !batch.is_ordered() {
        return assign(context);
    }
    if !batch.model.needs.are_waits() {
        let (unordered, start) = (batch.unordered(), context.best().genome[..batch.model.cores.tasks()].to_vec());
        let found = context.portion(UNORDERED_SHARE, unbudgeted, |context| {
            context.is_running().then(|| context.stage(&unordered, start, |context| Auto::default().search(context)))
        });
        if let Some(genome) = found.map(|assignment| batch.genome(assignment)) {
            context.offer(&genome, batch.evaluate(&genome));
        }
    }
    if batch.is_decomposable() && batch.model.cores.tasks() <= MOST_RESEQUENCED {
        context.portion(ANNEALING_SHARE, unbudgeted, |context| Annealing::default().search(context));
        if context.is_running() {
            let best = context.best().genome.clone();
            let genome = context.portion(0.5, unbudgeted, |context| batch.resequenced(&best, |_| context.proceed()));
            context.offer(&genome, batch.evaluate(&genome));
        }
    }
}

/// Searches for each task's core.
fn assign(context: &mut Context<'_, Batch>) {
    let batch = context.problem();
    let unbudgeted = 1000 * batch.model.cores.tasks() as u64;
    let is_for_speed = batch.model.criteria.weights().all(|(metric, _)| metric == Metric::MAKESPAN);
    let is_timed = batch.model.criteria.optimises(Metric::MAKESPAN) || batch.model.needs.utilization;
    let is_too_slow = batch.model.criteria.deadline().is_some() && !context.best().score.is_feasible();
    if !batch.is_makespan() && (is_too_slow || is_timed) {
        let start = batch.guidance().start(&batch.model.cores).unwrap_or_else(|| context.best().genome.clone());
        let packed = context.portion(PACKING_SHARE, unbudgeted, |context| pack(start, context));
        // Packing is the best way on while the other constraints do not bind.
        if is_for_speed && packed.is_some_and(|packed| batch.evaluate(&packed).is_feasible()) {
            context.portion(0.7, unbudgeted, pack_in_cycles);
        }
    }
    if batch.is_makespan() {
        if batch.model.cores.proportional().is_some()
            && batch.model.cores.tasks() >= FINE_GRAIN * batch.model.cores.count()
        {
            context.portion(SWAPPING_SHARE, unbudgeted, |context| Tabu::default().search(context));
        }
        pack_in_cycles(context);
    } else if batch.model.needs.cost || batch.model.needs.energy {
        context.portion(REGROUPING_SHARE, unbudgeted, regrouping::search);
        if leases::applies(batch) && context.best().score.is_feasible() {
            context.portion(LEASING_SHARE, unbudgeted, leases::search);
        }
    }
}

fn pack_in_cycles(context: &mut Context<'_, Batch>) {
    // Each cycle sorts the tasks anew, so large instances get fewer.
    let size = (context.problem().model.cores.tasks() / 1024).max(1).ilog2();
    in_cycles(context, CYCLES.saturating_sub(size).max(2), |context| _ = pack(context.best().genome.clone(), context));
}

/// Cools once over the whole budget, and returns the schedule of the least makespan.
fn pack(start: Vec<u16>, context: &mut Context<'_, Batch>) -> Option<Vec<u16>> {
    let (batch, cores) = (context.problem(), &context.problem().model.cores);
    let sweeps = context.evaluations() as f64 / cores.tasks() as f64;
    let mut packer =
        context.is_running().then(|| Packer::new(cores, batch.guidance(), start, sweeps, &mut context.rng))?;
    let moves = STAGE * (cores.count() as u64).clamp(4, 256);
    // An offer costs a pass over the tasks, so the more tasks there are, the more moves come between two.
    let (mut offered, mut due) = (f64::INFINITY, 0);
    loop {
        let is_running = context.proceed();
        if is_running {
            let budget = moves.min(context.remaining().saturating_add(1));
            packer.stage(context.progress().unwrap_or(1.0), budget, &mut context.rng);
            context.charge(budget - 1);
        }
        let (best, makespan) = packer.best();
        if makespan < offered && (context.evaluations() >= due || !is_running) {
            context.offer(best, batch.evaluate(best));
            (offered, due) =
                (makespan, context.evaluations() + best.len() as u64 * if batch.is_makespan() { 1 } else { 20 });
        }
        if !is_running {
            return Some(best.clone());
        }
    }
}
