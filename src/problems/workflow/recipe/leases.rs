//! Anneals the policy of a list schedule: which VMs are leased, from when and until when.

use super::{submit, watched};
use crate::engine::expense::Expense;
use crate::engine::line;
use crate::problems::workflow::starts::{Family, Leasing, Policy};
use crate::problems::workflow::{Plan, Workflow};
use crate::search::{Context, Score};

/// More changes than this seldom find anything.
const STEPS_PER_VM: usize = 400;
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

fn walk(leasing: &Leasing<'_>, trial: Trial, context: &mut Context<'_, Workflow>) -> Plan {
    let (problem, mut best) = (context.problem(), trial.clone());
    let (billing, boots) = (problem.instance().hardware().billing, &problem.tables.boots);
    super::walk::walk((trial.score, trial), STEPS_PER_VM * boots.len(), context, |trial, context| {
        let (mut policy, horizon) = (trial.policy.clone(), problem.criteria.deadline().unwrap_or(trial.makespan));
        for _ in 0..=context.rng.below(3) {
            policy.vary(horizon, &leasing.pace, billing, |vm| boots[vm], &mut context.rng);
        }
        let next = attempt(leasing, policy, context)?;
        if next.score < best.score {
            best = next.clone();
        }
        Some((next.score, next))
    });
    best.plan
}

fn attempt(leasing: &Leasing<'_>, policy: Policy, context: &mut Context<'_, Workflow>) -> Option<Trial> {
    let (plan, makespan) = watched(context, |give_up| leasing.plan(&policy, give_up))?;
    Some(Trial { score: submit(&plan, context), policy, plan, makespan })
}
