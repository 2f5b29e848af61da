//! The starts, and what `auto` does under noise. Draws are dear, so it searches without them on runtimes that have a
//! margin, or with a few over fleets, and then polishes each such plan with draws.

use super::polish::polish;
use super::{Risk, Uncertain};
use crate::problems::workflow::Plan;
use crate::schedule::Criteria;
use crate::search::{Context, Init, Preparation};

/// The first margin, and the greatest, in deviations of each runtime.
const MARGINS: [f64; 2] = [0.75, 3.0];
const BISECTIONS: usize = 4;
/// The share of a time limit after which no further margin, and no further start, is tried.
const STARTS_SHARES: [f64; 2] = [0.12, 0.3];
/// The best starts that are scored of those for each margin.
const KEPT: usize = 2;
/// A graph of so many tasks has time for one attempt, and a smaller one for up to the most.
const ONE_ATTEMPT_TASKS: usize = 1500;
const MOST_ATTEMPTS: usize = 8;
/// The share of the budget that goes to attempts, and of each to finding its plan. The rest is polish.
const SHARES: [f64; 2] = [0.7, 0.6];

/// Offers the problem's own starts: for margins that bisection brings near to what the limits need, and for none.
/// There is no bound, since the mean of some draws may be below any.
pub fn offer<P: Uncertain>(problem: &P, criteria: &Criteria, preparation: &mut Preparation<'_, P>) {
    let (clock, kept) = (preparation.clock(), if problem.objectives() == 1 { KEPT } else { usize::MAX });
    let wants = |preparation: &Preparation<'_, P>, share| {
        preparation.wants_start() && (preparation.best().is_none() || !clock.is_past(share))
    };
    let (mut low, mut margin, mut high) = (0.0, MARGINS[0], MARGINS[1]);
    for _ in 0..if criteria.deadline().is_some() || criteria.has_task_deadlines() { BISECTIONS } else { 0 } {
        if !wants(preparation, STARTS_SHARES[0]) {
            break;
        }
        let (starts, mut holds) = (preparation.starts_of(&problem.variant(None, margin)), false);
        let has_room = starts.first().is_some_and(|(start, _)| start.score.is_feasible());
        for (start, _) in starts.into_iter().take(kept) {
            holds |= preparation.start(|| Some(unlaunched(start.genome))).is_some_and(|score| score.is_feasible());
        }
        *if holds || !has_room { &mut high } else { &mut low } = margin;
        margin = (low + high) / 2.0;
    }
    let starts = wants(preparation, STARTS_SHARES[1]).then(|| preparation.starts_of(&problem.variant(None, 0.0)));
    for (rank, (start, name)) in starts.into_iter().flatten().enumerate() {
        let is_wanted = wants(preparation, STARTS_SHARES[1]);
        match name {
            Some(name) => preparation.heuristic(name, || (is_wanted || rank < kept).then_some(start.genome)),
            None => _ = preparation.start(|| (is_wanted && rank < kept).then_some(start.genome)),
        }
    }
}

/// Launches that were chosen for longer runtimes would be late.
fn unlaunched(plan: Plan) -> Plan {
    Plan { launches: Vec::new(), ..plan }
}

pub fn search<P: Uncertain>(context: &mut Context<'_, P>) {
    let Some(risk) = context.problem().risk() else { return };
    let (tasks, mut margin) = (context.best().genome.vms.len(), MARGINS[0]);
    let (attempts, unbudgeted) = ((ONE_ATTEMPT_TASKS / tasks).clamp(1, MOST_ATTEMPTS), 100 * tasks as u64);
    while context.is_running() {
        context.portion(SHARES[0], attempts as u64 * unbudgeted, |context| {
            for turn in 0..attempts {
                context.exchange();
                context.portion(1.0 / (attempts - turn) as f64, 0, |context| {
                    let plan = context.portion(SHARES[1], 0, |context| find(risk, turn, &mut margin, context))?;
                    polish(risk, &plan, context)
                });
            }
        });
        context.exchange();
        let best = context.best().genome.clone();
        context.portion(1.0, unbudgeted, |context| polish(risk, &best, context));
    }
}

/// A plan to polish. The `margin` moves by as much as the last one for it was early or late.
fn find<P: Uncertain>(risk: &Risk, turn: usize, margin: &mut f64, context: &mut Context<'_, P>) -> Option<Plan> {
    context.is_running().then_some(())?;
    let (problem, starts) = (context.problem(), context.starts());
    let afresh = turn % 4 == 2 && context.init() == Init::Heuristic;
    let start = starts.get(context.rng.below(4)).filter(|_| afresh).unwrap_or(context.best());
    let start = start.genome.clone();
    if let Some(plan) = (turn % 2 == 1).then(|| P::explore(&start, context)).flatten() {
        return Some(plan);
    }
    let padded = problem.variant(None, *margin);
    let plan = unlaunched(context.aside(&padded, unlaunched(start), None, padded.recipe()?));
    let (overrun, deviation) = (problem.judge(risk, &plan)?.overrun, risk.noises().mean_deviation());
    let next = if overrun.is_finite() { *margin + 0.7 * overrun / deviation } else { 0.0 };
    *margin = (next + context.rng.between(-0.2, 0.2)).clamp(0.0, MARGINS[1]);
    Some(plan)
}
