//! Anneals the terms of a list schedule: which VMs are leased, from when and until when.

use super::{submit, watched};
use crate::engine::expense::Expense;
use crate::engine::line;
use crate::problems::workflow::starts::{Family, Leasing, Terms, Window};
use crate::problems::workflow::{Plan, Workflow};
use crate::search::{Context, Rng, Score};

/// More changes than this seldom find anything.
const STEPS_PER_VM: usize = 400;
/// The first temperature, as a share of the objective.
const HEAT: f64 = 0.015;
/// A graph of this many tasks has time for one walk, and a smaller one for more.
const ONE_WALK_TASKS: usize = 400;

/// Terms, and what came of them.
#[derive(Clone)]
struct Deal {
    terms: Terms,
    plan: Plan,
    score: Score,
    makespan: f64,
}

/// Walks from the best terms of the best families. Returns the best plan of each walk.
pub fn search(expense: Expense, context: &mut Context<'_, Workflow>) -> Vec<Plan> {
    let problem = context.problem();
    let Some(leasing) = watched(context, |give_up| Leasing::new(problem, expense, give_up)) else { return Vec::new() };
    let best_of = |family| {
        line::minimise(|speed| attempt(&leasing, leasing.terms(family, speed), context).map(|deal| (deal.score, deal)))
    };
    let mut deals: Vec<Deal> = Family::ALL.into_iter().map_while(best_of).map(|(_, deal)| deal).collect();
    deals.sort_by(|one, other| one.score.total_cmp(&other.score));
    deals.truncate(ONE_WALK_TASKS.div_ceil(problem.tables.tasks.len()));
    let shares = (1..=deals.len()).rev().map(|left| 1.0 / left as f64);
    let walk = |(deal, share)| context.portion(share, 0, |context| walk(&leasing, deal, context));
    deals.into_iter().zip(shares).map(walk).collect()
}

fn walk(leasing: &Leasing<'_>, mut deal: Deal, context: &mut Context<'_, Workflow>) -> Plan {
    let (deadline, steps) = (context.problem().criteria.deadline(), STEPS_PER_VM * deal.terms.windows.len());
    let (mut best, mut penalty) = (deal.clone(), 4.0);
    for step in 0..steps {
        let left = 1.0 - context.progress().unwrap_or(0.0).max(step as f64 / steps as f64);
        let mut terms = deal.terms.clone();
        for _ in 0..=context.rng.below(3) {
            vary(&mut terms, deadline.unwrap_or(deal.makespan), leasing, &mut context.rng);
        }
        let Some(next) = attempt(leasing, terms, context) else { break };
        if next.score < best.score {
            best = next.clone();
        }
        // Terms that miss a constraint are worth passing through, as long as the walk comes back.
        penalty = f64::clamp(penalty * if deal.score.is_feasible() { 0.99 } else { 1.03 }, 1.0, 1e4);
        let harm = (next.score.value() - deal.score.value()) / deal.score.value().abs().max(f64::MIN_POSITIVE)
            + penalty * (next.score.violation - deal.score.violation);
        if harm <= HEAT * left * left * context.rng.exponential() {
            deal = next;
        }
    }
    best.plan
}

fn attempt(leasing: &Leasing<'_>, terms: Terms, context: &mut Context<'_, Workflow>) -> Option<Deal> {
    let (plan, makespan) = watched(context, |give_up| leasing.plan(&terms, give_up))?;
    Some(Deal { score: submit(&plan, context), terms, plan, makespan })
}

/// Changes one term a little. Schedules end at about `horizon`.
fn vary(terms: &mut Terms, horizon: f64, leasing: &Leasing<'_>, rng: &mut Rng) {
    let windows = &mut terms.windows;
    let (vm, other) = (rng.below(windows.len()), rng.below(windows.len()));
    let step = rng.between(-1.0, 1.0) * libm::exp2(-6.0 * rng.unit());
    let (window, moment) = (windows[vm], horizon * rng.unit());
    let (open, close) = (window.open.max(leasing.boot(vm)), window.close.min(horizon));
    let between = |open: f64, close: f64| match (open.max(0.0), close) {
        (open, close) if close >= horizon && open < horizon => Window { open, close: f64::INFINITY },
        (open, close) => Window { open, close },
    };
    match rng.below(16) {
        0 => terms.thrift = if rng.chance(0.3) { 0.0 } else { terms.thrift.max(0.1) * libm::exp2(4.0 * step) },
        1 => terms.haste = (terms.haste + step).clamp(0.0, 4.0),
        2 if rng.chance(0.2) => terms.pace = f64::INFINITY,
        2 => terms.pace = terms.pace.min(horizon / leasing.fastest) * libm::exp2(step),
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
