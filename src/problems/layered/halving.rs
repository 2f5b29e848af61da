//! What `auto` does: successive halving (Jamieson and Talwalkar, 2016) over the starts. Each round anneals those
//! that are left and drops the worse ones, since a shape's worth shows only once it is balanced.

use super::Layered;
use super::starts::FEW_UNITS;
use crate::search::{Context, Encoding, Problem, Scored, Solver};
use crate::solvers::Annealing;

/// For each round, the most candidates and its share of the budget that is left.
const ROUNDS: [(usize, f64); 3] = [(12, 0.15), (4, 0.2), (2, 0.3)];
/// Up to this many units, the best placement may be a lopsided one that no start is near.
const TINY: usize = 16;
/// So a first round takes in random placements.
const OPEN_ROUND: (usize, f64) = (120, 0.6);
/// Where no budget limits the search, a candidate gets this many moves for each unit.
const UNBUDGETED: u64 = 200;

pub(super) fn search(context: &mut Context<'_, Layered>) {
    let (problem, mut candidates) = (context.problem(), context.starts().to_vec());
    let (units, one_cooling) = (problem.genes.units(), Annealing { hot: 0.25, cold: 0.02, cycles: 1 });
    let open_round = (units <= TINY).then_some(OPEN_ROUND);
    while open_round.is_some_and(|(most, _)| candidates.len() < most) && context.proceed() {
        let genome = problem.encoding().random(&mut context.rng);
        candidates.push(Scored { score: problem.evaluate(&genome), genome });
    }
    for (most, share) in open_round.into_iter().chain(ROUNDS).filter(|_| units <= FEW_UNITS) {
        candidates.truncate(most);
        let moves = UNBUDGETED * units as u64;
        context.portion(share, moves * most as u64, |context| {
            for (left, Scored { genome, score }) in candidates.iter_mut().rev().enumerate().rev() {
                context.portion(1.0 / (left + 1) as f64, moves, |context| {
                    *genome = context.stage(problem, genome.clone(), |context| one_cooling.search(context));
                });
                *score = problem.evaluate(genome);
                context.offer(genome, *score);
            }
        });
        candidates.sort_by(|a, b| a.score.total_cmp(&b.score));
    }
    // Reheating pays on a graph that one cooling has exhausted, and quenching on any other.
    if units <= FEW_UNITS {
        context.portion(0.8, 10 * UNBUDGETED * units as u64, |context| one_cooling.search(context));
    }
    Annealing::default().search(context);
}
