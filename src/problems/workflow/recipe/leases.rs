//! Anneals the policy of a list schedule: which VMs are leased, from when and until when.

use super::{submit, watched};
use crate::engine::expense::Expense;
use crate::engine::line;
use crate::problems::workflow::starts::{Family, Leasing, Policy, Window};
use crate::problems::workflow::{Plan, Workflow};
use crate::search::{Context, Rng, Score};

/// More changes than this seldom find anything.
const STEPS_PER_VM: usize = 400;
/// The first temperature, as a share of the objective.
const TEMPERATURE: f64 = 0.015;
/// A graph of this many tasks has time for one walk, and a smaller one for more.
const ONE_WALK_TASKS: usize = 400;

/// A policy, and what came of it.
#[derive(Clone)]
struct Trial {
    policy: Policy,
    plan: Plan,
    score: Score,
    makespan: f64,
}

/// Walks from the best policy of the best families. Returns the best plan of each walk.
pub fn search(expense: Expense, context: &mut Context<'_, Workflow>) -> Vec<Plan> {
    let problem = context.problem();
    let Some(leasing) = watched(context, |give_up| Leasing::new(problem, expense, give_up)) else { return Vec::new() };
    let best_of = |family| {
        line::minimise(|speed| {
            attempt(&leasing, leasing.policy(family, speed), context).map(|trial| (trial.score, trial))
        })
    };
    let mut trials: Vec<Trial> = Family::ALL.into_iter().map_while(best_of).map(|(_, trial)| trial).collect();
    trials.sort_by(|one, other| one.score.total_cmp(&other.score));
    trials.truncate(ONE_WALK_TASKS.div_ceil(problem.tables.tasks.len()));
    let shares = (1..=trials.len()).rev().map(|left| 1.0 / left as f64);
    let walk = |(trial, share)| context.portion(share, 0, |context| walk(&leasing, trial, context));
    trials.into_iter().zip(shares).map(walk).collect()
}

fn walk(leasing: &Leasing<'_>, mut trial: Trial, context: &mut Context<'_, Workflow>) -> Plan {
    let (deadline, steps) = (context.problem().criteria.deadline(), STEPS_PER_VM * trial.policy.windows.len());
    let (mut best, mut penalty) = (trial.clone(), 4.0);
    for step in 0..steps {
        let left = 1.0 - context.progress().unwrap_or(0.0).max(step as f64 / steps as f64);
        let mut policy = trial.policy.clone();
        for _ in 0..=context.rng.below(3) {
            vary(&mut policy, deadline.unwrap_or(trial.makespan), leasing, &mut context.rng);
        }
        let Some(next) = attempt(leasing, policy, context) else { break };
        if next.score < best.score {
            best = next.clone();
        }
        // Policies that miss a constraint are worth passing through, as long as the walk comes back.
        penalty = f64::clamp(penalty * if trial.score.is_feasible() { 0.99 } else { 1.03 }, 1.0, 1e4);
        let delta = (next.score.value() - trial.score.value()) / trial.score.value().abs().max(f64::MIN_POSITIVE)
            + penalty * (next.score.violation - trial.score.violation);
        if delta <= TEMPERATURE * left * left * context.rng.exponential() {
            trial = next;
        }
    }
    best.plan
}

fn attempt(leasing: &Leasing<'_>, policy: Policy, context: &mut Context<'_, Workflow>) -> Option<Trial> {
    let (plan, makespan) = watched(context, |give_up| leasing.plan(&policy, give_up))?;
    Some(Trial { score: submit(&plan, context), policy, plan, makespan })
}

/// Changes one setting a little. Schedules end at about `horizon`.
fn vary(policy: &mut Policy, horizon: f64, leasing: &Leasing<'_>, rng: &mut Rng) {
    let windows = &mut policy.windows;
    let (vm, other) = (rng.below(windows.len()), rng.below(windows.len()));
    let step = rng.between(-1.0, 1.0) * libm::exp2(-6.0 * rng.unit());
    let (window, moment) = (windows[vm], horizon * rng.unit());
    let (open, close) = (window.open.max(leasing.boot(vm)), window.close.min(horizon));
    let between = |open: f64, close: f64| match (open.max(0.0), close) {
        (open, close) if close >= horizon && open < horizon => Window { open, close: f64::INFINITY },
        (open, close) => Window { open, close },
    };
    match rng.below(16) {
        0 => {
            policy.cost_weight =
                if rng.chance(0.3) { 0.0 } else { policy.cost_weight.max(0.1) * libm::exp2(4.0 * step) }
        }
        1 => policy.duration_weight = (policy.duration_weight + step).clamp(0.0, 4.0),
        2 if rng.chance(0.2) => policy.stretch = f64::INFINITY,
        2 => policy.stretch = policy.stretch.min(horizon / leasing.fastest) * libm::exp2(step),
        3 => windows.swap(vm, other),
        4 => windows[vm] = if rng.chance(0.5) { Window::NEVER } else { Window::ALWAYS },
        _ if window.is_empty() => windows[vm] = between(moment - step.abs() * horizon, moment + step.abs() * horizon),
        5 if let Some(billed) = leasing.whole_intervals(vm, close - open, step > 0.0) => {
            windows[vm] = if rng.chance(0.5) { between(open, open + billed) } else { between(close - billed, close) };
        }
        5..9 => windows[vm] = between(open + step * horizon, close),
        9..13 => windows[vm] = between(open, close + step * horizon),
        _ => windows[vm] = between(open + step * horizon, close + step * horizon),
    }
}
