//! What `auto` does: searches over whole list schedules, and then rounds of annealing.

mod leases;
mod passes;
pub(super) mod rounds;
mod trust;
pub(super) mod walk;

use std::cell::RefCell;

use super::{Plan, Workflow};
use crate::engine::expense::Expense;
use crate::engine::list::GiveUp;
use crate::search::{Context, Init, Problem, Score};

/// With this many tasks, whole schedules get half of the extra budget that large graphs give them.
/// There a single move costs nearly as much as a schedule, and changes far less.
const LARGE: f64 = 5000.0;

pub(super) fn search(context: &mut Context<'_, Workflow>) {
    // List schedules are heuristics, which a search from random choices must do without.
    if context.init() == Init::Random {
        return rounds::search(Vec::new(), context);
    }
    let problem = context.problem();
    let tasks = problem.tables.tasks.len() as f64;
    let extra = 0.6 * tasks / (tasks + LARGE);
    if problem.needs.makespan || misses_deadline(context) {
        let share = if problem.needs.leases { 0.1 } else { 0.1 + extra };
        context.portion(share, 200, passes::search);
    }
    let mut candidates = Vec::new();
    for expense in Expense::used_by(&problem.criteria) {
        candidates.extend(context.portion(0.35 + extra, 2000, |context| leases::search(expense, context)));
    }
    rounds::search(candidates, context);
}

fn misses_deadline(context: &Context<'_, Workflow>) -> bool {
    let (problem, best) = (context.problem(), context.best());
    let is_late = || problem.timeline(&best.genome).makespan() > problem.needs.deadline * (1.0 + 1e-10);
    !best.score.is_feasible() && is_late()
}

/// Runs work that must end with the budget.
pub(super) fn watched<P: Problem, T>(
    context: &mut Context<'_, P>,
    work: impl FnOnce(GiveUp<'_>) -> Option<T>,
) -> Option<T> {
    context.is_running().then_some(())?;
    let context = RefCell::new(context);
    work(&|| !context.borrow_mut().is_running())
}

/// Scores a plan, which counts as an evaluation, and keeps it if it is the best.
fn submit(plan: &Plan, context: &mut Context<'_, Workflow>) -> Score {
    context.charge(1);
    let score = context.problem().evaluate(plan);
    context.offer(plan, score);
    score
}

/// Looks for better launches of the best plan, unless it is the one that scored `known`.
fn retime(known: &mut Score, context: &mut Context<'_, Workflow>) {
    let problem = context.problem();
    if problem.needs.leases && context.best().score < *known {
        let best = context.best().genome.clone();
        if let Some(plan) = watched(context, |give_up| Some(problem.retimed(&best, give_up))) {
            submit(&plan, context);
        }
        *known = context.best().score;
    }
}
