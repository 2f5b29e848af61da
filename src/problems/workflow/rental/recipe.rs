//! What `auto` does, again and again: anneal a fleet, judged by list schedules, and then search the plans on it.
//!
//! A list schedule is a little slower than a good plan, so the fleet that goes on to the second step is often one that
//! is cheaper than the best and still a little late.

use std::sync::Arc;

use super::fleet::{Fleet, Trial};
use super::{Measured, Rental};
use crate::model::Metric;
use crate::problems::workflow::recipe::{self, rounds, walk, watched};
use crate::problems::workflow::starts::Pace;
use crate::problems::workflow::{Plan, Workflow};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Context, Init, Problem, Score};

// Tuned on the Pegasus workflows with nine types, and on slamseq with EC2's prices, in 1 s.
/// A graph of so many tasks has time for one attempt, and a smaller one for more.
const ONE_ATTEMPT_TASKS: f64 = 2000.0;
/// The least share of the budget that an attempt takes, and the least evaluations.
const LEAST_SHARE: f64 = 0.05;
const LEAST_EVALUATIONS: f64 = 1000.0;
/// The shares of an attempt that go to the fleet, and of the rest to making up for lateness.
const SHARES: [f64; 2] = [0.5, 0.5];
/// More changes to a fleet than this, for each task, seldom find anything.
const STEPS: usize = 20;
/// What the time before the deadline is worth, as a share of the objective: it draws the walk across plateaus.
const SLACK_WEIGHT: f64 = 0.1;
/// Up to this many tasks, a search of plans may also use a spare VM of each type.
const FEW_TASKS: usize = 12;

/// What an attempt steers by, and where its plans go.
pub struct Aim<'a> {
    pub criteria: &'a Criteria,
    /// Gets each plan's score, and builds those that it keeps.
    pub keep: &'a mut dyn FnMut(Measured, &dyn Fn() -> Plan),
}

pub fn search(context: &mut Context<'_, Rental>) {
    if context.init() == Init::Random {
        return;
    }
    let (problem, mut left, mut lateness_weight) = (context.problem(), 1.0, 2.0);
    let (pace, tasks) = (problem.pace(), problem.types.tables.tasks.len());
    let share = (tasks as f64 / ONE_ATTEMPT_TASKS).max(LEAST_EVALUATIONS / context.remaining() as f64);
    let (share, mut starts) = (share.clamp(LEAST_SHARE, 1.0), context.starts().iter());
    while context.is_running() {
        context.exchange();
        let afresh = left > 0.4 && (left == 1.0 || context.rng.chance(0.5));
        let start = afresh.then(|| starts.next()).flatten().unwrap_or(context.best()).genome.clone();
        let mut aim = Aim { criteria: &problem.types.criteria, keep: &mut |_, _| {} };
        let is_last = left < 1.5 * share;
        context.portion(if is_last { 1.0 } else { share / left }, 2000 * tasks as u64, |context| {
            let was_in_time = attempt(&start, &pace, lateness_weight, &mut aim, context);
            lateness_weight = f64::clamp(lateness_weight * if was_in_time { 0.7 } else { 2.0 }, 0.5, 100.0);
        });
        left = if is_last { 1.0 } else { left - share };
    }
}

/// Searches from a plan, and says whether the fleet that it chose could keep the constraints.
pub fn attempt(
    start: &Plan,
    pace: &Pace,
    lateness_weight: f64,
    aim: &mut Aim<'_>,
    context: &mut Context<'_, Rental>,
) -> bool {
    let problem = context.problem();
    let (vms, plan) = problem.draw(start);
    let Some(given) = problem.on(&vms).map(|fleet| problem.measure(&fleet, &plan)) else { return true };
    let promise = |score: Score| {
        score.value() + score.value().abs() * lateness_weight * score.violation * (1.0 + 10.0 * score.violation)
    };
    let found = context.portion(SHARES[0], 0, |context| choose_fleet(start, pace, &promise, aim, context));
    let found = found.filter(|trial| {
        promise(aim.score(&trial.measured)) < promise(aim.score(&given)) + 0.02 * aim.score(&given).value().abs()
    });
    let (mut vms, mut plan, measured) =
        found.map_or((vms, plan, given), |trial| (trial.fleet.vms, trial.plan, trial.measured));

    if let Some(deadline) = aim.criteria.deadline().filter(|&deadline| measured.metrics.makespan > deadline) {
        let Some(fleet) = problem.on(&vms).and_then(|fleet| fastest(&fleet)) else { return false };
        plan.launches.clear();
        plan = context.portion(SHARES[1], 0, |context| context.aside(&fleet, plan, Some(deadline), recipe::search));
    }
    let (types, spares) =
        (problem.types.instance(), if plan.vms.len() <= FEW_TASKS { 6 } else { context.rng.below(3) });
    for _ in 0..spares {
        let spare = problem.pick_type(context.rng.pick(&vms), &mut context.rng);
        if problem.limits.hold(types, vms.iter().copied().chain([spare])) {
            vms.push(spare);
            plan.launches.extend((!plan.launches.is_empty()).then_some(0.0));
        }
    }
    let Some(fleet) = problem.on(&vms) else { return false };
    submit(&vms, &plan, problem.measure(&fleet, &plan), aim, context);
    let aimed = Workflow::of(fleet.instance().clone(), aim.criteria.clone());
    let plan = context.aside(&aimed, plan, context.bound(), |context| rounds::search(Vec::new(), context));
    let measured = problem.measure(&fleet, &plan);
    submit(&vms, &plan, measured, aim, context);
    aim.score(&measured).is_feasible()
}

/// The problem of the least makespan on the same VMs, whose moves are far cheaper to price.
fn fastest(fleet: &Workflow) -> Option<Workflow> {
    let (instance, goal) = (fleet.instance(), Goal::of(Metric::MAKESPAN.name));
    let criteria = Criteria::new(&goal, &Workflow::INFO, instance.hardware(), instance.tasks()).ok()?;
    Some(Workflow::of(Arc::clone(instance), criteria))
}

/// Anneals a fleet and its list schedule. Returns the one of the lowest `promise`.
pub fn choose_fleet(
    start: &Plan,
    pace: &Pace,
    promise: &dyn Fn(Score) -> f64,
    aim: &mut Aim<'_>,
    context: &mut Context<'_, Rental>,
) -> Option<Trial> {
    let (problem, deadline, mut best) = (context.problem(), aim.criteria.deadline(), None::<(f64, Trial)>);
    let mut attempt = |fleet: Fleet, context: &mut Context<'_, Rental>| {
        let trial = watched(context, |give_up| fleet.attempt(problem, pace, give_up))?;
        let (measured, score) = (trial.measured, aim.score(&trial.measured));
        submit(&trial.fleet.vms, &trial.plan, measured, aim, context);
        if best.as_ref().is_none_or(|best| promise(score) < best.0) {
            best = Some((promise(score), trial.clone()));
        }
        let used = deadline.map_or(0.0, |deadline| (measured.metrics.makespan / deadline).min(1.0));
        let value = score.value() + 0.1 * measured.smoothing + SLACK_WEIGHT * score.value().abs() * used;
        Some((Score::new(value).violating(score.violation), trial))
    };
    let firsts = [true, false].map(|is_timed| attempt(Fleet::like(problem, start, is_timed), context));
    let first = firsts.into_iter().flatten().min_by(|one, other| promise(one.0).total_cmp(&promise(other.0)))?;
    walk::walk(first, 100 + STEPS * start.vms.len(), context, |trial, context| {
        let horizon = deadline.unwrap_or(trial.measured.metrics.makespan);
        attempt(trial.neighbour(problem, pace, horizon, &mut context.rng), context)
    });
    best.map(|(_, trial)| trial)
}

impl Aim<'_> {
    fn score(&self, measured: &Measured) -> Score {
        let score = self.criteria.score(&measured.metrics, &[]);
        score.violating(score.violation + measured.excess)
    }
}

/// Counts a plan on these VMs as an evaluation, and keeps it if it is the best.
fn submit(vms: &[usize], plan: &Plan, measured: Measured, aim: &mut Aim<'_>, context: &mut Context<'_, Rental>) {
    let problem = context.problem();
    let pooled = || problem.pooled(vms, plan.clone());
    context.charge(context.remaining().min(1));
    (aim.keep)(measured, &pooled);
    if measured.score < context.best().score && problem.objectives() == 1 {
        context.offer(&pooled(), measured.score);
    }
}
