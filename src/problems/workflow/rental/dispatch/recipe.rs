//! What `auto` does for an executor: anneal the fleet, and then search the priorities on it, again and again.

use itertools::Itertools;

use super::{Executed, uniform};
use crate::engine::bounds::Bounds;
use crate::problems::workflow::Rental;
use crate::problems::workflow::dispatch::{self, Policy};
use crate::problems::workflow::recipe::walk::walk;
use crate::problems::workflow::rental::fleet::{Fleet, trade};
use crate::problems::workflow::rental::front;
use crate::schedule::Dispatch;
use crate::search::{Context, Init, Preparation, Problem, Rng};

/// The share of a time limit by which each policy's fleet must be found.
const STARTS_SHARES: [f64; 2] = [0.5, 0.8];
/// The rounds that a budget is split into, and the steps of each where there is no budget.
const ROUNDS: usize = 4;
const STEPS: u64 = 2000;

pub fn offer(problem: &Rental, preparation: &mut Preparation<'_, Rental>) {
    let clock = preparation.clock();
    for (policy, share) in Policy::open_to(problem.criteria.dispatch()).zip(STARTS_SHARES) {
        let best = || Some(uniform::best(problem, policy, &|| clock.is_past(share))?.plan);
        preparation.heuristic(policy.name(), best);
    }
    if problem.objectives() == 1 && !clock.is_past(0.9) {
        preparation.bound(Bounds::new(&problem.types.tables, &problem.criteria).objective());
    }
}

pub fn search(context: &mut Context<'_, Rental>) {
    let problem = context.problem();
    let has_priorities = problem.criteria.dispatch() == Dispatch::Priority;
    for left in (1..=ROUNDS).rev().cycle() {
        if context.init() == Init::Random || !context.is_running() {
            return;
        }
        context.exchange();
        context.portion(1.0 / left as f64, STEPS, |context| {
            let late = context.portion(if has_priorities { 0.5 } else { 1.0 }, STEPS, choose_fleet);
            if has_priorities {
                if let Some(late) = late {
                    context.portion(0.6, STEPS, |context| choose_priorities(late, context));
                }
                best(context).into_iter().for_each(|best| choose_priorities(best, context));
            }
        });
    }
}

fn best(context: &Context<'_, Rental>) -> Option<Executed> {
    let (vms, plan) = context.problem().draw(&context.best().genome);
    context.problem().execute(&vms, |_| plan.order)
}

/// Anneals the best fleet. Returns the one that came nearest to the constraints, of those that would beat it.
fn choose_fleet(context: &mut Context<'_, Rental>) -> Option<Executed> {
    let (problem, first, mut late) = (context.problem(), best(context)?, None::<Executed>);
    walk((first.score, first), usize::MAX, context, |current, context| {
        context.proceed().then_some(())?;
        let next = neighbour(problem, current, &mut context.rng)?;
        context.offer(&next.plan, next.score);
        let would_gain = |trial: &Executed| trial.score.value() < context.best().score.value();
        let is_nearer = |late: &Executed| !would_gain(late) || next.score.violation < late.score.violation;
        if would_gain(&next) && late.as_ref().is_none_or(is_nearer) {
            late = Some(next.clone());
        }
        Some((next.score, next))
    });
    late
}

fn choose_priorities(Executed { vms, plan, .. }: Executed, context: &mut Context<'_, Rental>) {
    let problem = context.problem();
    let Some(fleet) = problem.on(&vms) else { return };
    let plan = context.aside(&fleet, fleet.prioritised(plan.order, &[]), context.bound(), dispatch::search_fully);
    if let Some(executed) = problem.execute(&vms, |_| plan.order) {
        context.offer(&executed.plan, executed.score);
    }
}

/// A fleet near this one, with the same priorities or with a policy's.
fn neighbour(problem: &Rental, current: &Executed, rng: &mut Rng) -> Option<Executed> {
    let mut fleet = Fleet::of(current.vms.clone());
    for _ in 0..1 + rng.below(2) * rng.below(3) {
        if !fleet.vms.is_empty() {
            trade(&mut fleet, problem, current.metrics.makespan, rng);
        }
    }
    let counts = fleet.vms.into_iter().chain(problem.standing().map(usize::from)).sorted().dedup_with_count();
    let mut vms = Vec::from_iter(counts.flat_map(|(count, of)| std::iter::repeat_n(of, count.min(problem.copies(of)))));
    vms.extend(problem.missing(&vms));
    let is_anew = problem.criteria.dispatch() == Dispatch::Priority && rng.chance(0.3);
    let policy = is_anew.then(|| rng.pick(&[Policy::CriticalPath, Policy::CriticalPath, Policy::Fcfs]));
    problem.execute(&vms, |fleet| policy.map_or_else(|| current.plan.order.clone(), |policy| policy.order(fleet)))
}

/// Pareto local search over fleets: each step goes on from a point of the front.
pub fn search_front(context: &mut Context<'_, Rental>) {
    let (problem, mut points) = (context.problem(), Vec::new());
    context.starts().iter().for_each(|start| front::keep(&mut points, start.score, &|| start.genome.clone()));
    while !points.is_empty() && context.proceed() {
        let (vms, plan) = problem.draw(&points[context.rng.below(points.len())].genome);
        let Some(mut current) = problem.execute(&vms, |_| plan.order) else { break };
        while context.proceed()
            && let Some(next) = neighbour(problem, &current, &mut context.rng)
        {
            front::keep(&mut points, next.score, &|| next.plan.clone());
            if context.rng.chance(0.2) {
                break;
            } else if !current.score.covers(&next.score) {
                current = next;
            }
        }
    }
    front::report(points, context);
}
