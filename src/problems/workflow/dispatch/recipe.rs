//! The priorities that a search starts from, and what `auto` does before it anneals them.

use super::Policy;
use crate::engine::bounds::Bounds;
use crate::engine::executor::Executor;
use crate::engine::ranks;
use crate::engine::tables::Direction::Forward;
use crate::problems::workflow::starts::Rule;
use crate::problems::workflow::{Heuristic, Workflow};
use crate::schedule::Dispatch;
use crate::search::{Context, Guide, Init, Preparation, Problem, Score, Solver};
use crate::solvers::Annealing;

/// The share of a time limit after which only the executors' own priorities are tried.
const STARTS_SHARE: f64 = 0.4;
/// The share of the budget that goes to upward ranks.
const RANKS_SHARE: f64 = 0.6;
/// The steps for each task without a gain, after which the weights are drawn anew.
const PATIENCE: usize = 10;

pub fn offer(problem: &Workflow, preparation: &mut Preparation<'_, Workflow>) {
    let (tables, clock, dispatch) = (&*problem.tables, preparation.clock(), problem.criteria.dispatch());
    for policy in Policy::open_to(dispatch) {
        preparation.heuristic(policy.name(), || Some(problem.prioritised(policy.order(problem), &[])));
    }
    let give_up = || clock.is_past(STARTS_SHARE);
    if problem.objectives() == 1 && !clock.is_past(0.85) {
        preparation.bound(Bounds::new(tables, &problem.criteria).objective());
    }
    if dispatch == Dispatch::Priority && preparation.guide() == Guide::Problem {
        for rule in Rule::suited_to(problem).into_iter().take_while(|_| !give_up()) {
            preparation.start(|| Some(problem.prioritised(rule.order(tables), &[])));
        }
        let heft = || Some(problem.plan(&(!give_up()).then(|| Heuristic::Heft.run(tables, &give_up))??));
        preparation.start(heft);
    }
}

/// Climbs over the weights that upward ranks are made of. A task then takes all that lead to it along, which a move of
/// the order could only do one by one.
pub fn search(context: &mut Context<'_, Workflow>) {
    let (problem, needs) = (context.problem(), context.problem().needs);
    if context.init() == Init::Random || !(needs.makespan || needs.leases || needs.deadline.is_finite()) {
        return;
    }
    let (tables, mut executor) = (&*problem.tables, Executor::new(&problem.tables));
    let means = ranks::durations(tables, ranks::mean);
    let (tasks, typical) = (means.len(), means.iter().sum::<f64>() / means.len() as f64);
    context.portion(RANKS_SHARE, 100 * tasks as u64, |context| {
        let (mut weights, mut transfers, mut score, mut stalled) = (means.clone(), 1.0, Score::WORST, 0);
        while context.proceed() {
            let (rng, mut trial) = (&mut context.rng, weights.clone());
            let (changes, spread) = (libm::pow(tasks as f64, rng.unit()) as usize, libm::exp2(rng.between(-5.0, 1.0)));
            for _ in 0..changes {
                let task = rng.below(tasks);
                trial[task] = (trial[task] + (means[task] + typical) * rng.between(-spread, spread)).abs();
            }
            let weight = if rng.chance(0.1) { 4.0 * rng.unit() * rng.unit() } else { transfers };
            let levels = ranks::levels(tables, Forward, &trial, |edge| weight * tables.mean_transfer(edge));
            let plan = problem.prioritised(ranks::by_level(tables, Forward, &levels), &[]);
            executor.play(plan.ranks(problem.criteria.dispatch()), |_| 1.0);
            let reached = problem.score(&executor.metrics());
            context.offer(&plan, reached);
            stalled = if reached.improves_on(&score) { 0 } else { stalled + 1 };
            if stalled > PATIENCE * tasks {
                (weights, transfers, score, stalled) = (means.clone(), 1.0, Score::WORST, 0);
            } else if reached <= score {
                (weights, transfers, score) = (trial, weight, reached);
            }
        }
    });
}

/// The same, and then annealing: all that `auto` does.
pub fn search_fully(context: &mut Context<'_, Workflow>) {
    search(context);
    Annealing { cycles: 1, ..Annealing::default() }.search(context);
}
