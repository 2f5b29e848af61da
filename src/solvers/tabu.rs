//! Tabu search (Glover, 1989), with a random tenure (Taillard, 1991), candidate lists and aspiration by cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::search::{Context, Cursor, Encoding, Move, Operators, Problem, Score, Solver, Stages, in_cycles};

/// Slots in the memory. Only the last few hundred attributes matter, so few of them collide.
const SLOTS: usize = 1 << 13;
const CYCLES: u32 = 5;

/// Makes the best move of a list of candidates, uphill if need be, but none that undoes a recent one.
///
/// A forbidden move is allowed if it leads to the lowest cost yet. The list ends at the first move that
/// goes downhill, so the search descends quickly on problems of any size.
///
/// ```
/// use metasched::solvers::Tabu;
///
/// let long_memory = Tabu { tenure: Some(50), ..Tabu::default() };
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tabu {
    /// The mean number of steps for which a choice that was given up stays forbidden. By default it
    /// follows the size of the problem.
    pub tenure: Option<u32>,
    /// The most moves tried for one step. By default the list grows as the budget is spent, which turns
    /// the search from roaming to refining.
    pub candidates: Option<u32>,
}

impl Solver for Tabu {
    const NAME: &str = "tabu";
    const ABOUT: &str = "tabu search";

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure(self.tenure.is_none_or(|tenure| (1..=1000).contains(&tenure)), "`tenure` must be from 1 to 1000")?;
        ensure(self.candidates != Some(0), "`candidates` must be at least 1")
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let mut memory = Memory { free_at: vec![0; SLOTS], step: 0 };
        in_cycles(context, CYCLES, |context| self.cycle(&mut memory, context));
    }
}

impl Tabu {
    fn cycle<P: Problem>(&self, memory: &mut Memory, context: &mut Context<'_, P>) {
        let (encoding, mut walk, mut stages) = (context.encoding(), context.walk(), Stages::default());
        let (decisions, first) = (encoding.decisions() as f64, context.evaluations());
        let tenure = self.tenure.map_or((0.5 * decisions.sqrt()).min(200.0) as usize + 2, |tenure| tenure as usize);
        let (mut lowest, mut stage_end, mut candidates) = (Score::WORST, 0, 1);
        loop {
            if context.evaluations() >= stage_end {
                let (progress, moves) = stages.next(context);
                let before = walk.cursor.cost();
                walk.cursor.adapt(progress, context.best().score);
                if walk.cursor.cost() != before || before < lowest {
                    lowest = walk.cursor.cost();
                }
                let expected = (context.evaluations() - first) as f64 / progress.max(1e-9);
                candidates = self.candidates.map_or_else(|| list_length(decisions, expected, progress), u64::from);
                stage_end = context.evaluations() + u64::from(moves);
            }
            match choose(&mut walk.cursor, memory, lowest, candidates, context) {
                Some(step) => {
                    let until = memory.step + 1 + (tenure / 2 + context.rng.below(tenure + 1)) as u64;
                    memory.forbid_undoing(encoding, walk.cursor.genome(), step, until);
                    walk.commit(step, context);
                }
                None if context.is_running() => {}
                None => return,
            }
            memory.step += 1;
            if walk.cursor.cost() < lowest {
                lowest = walk.cursor.cost();
            }
        }
    }
}

/// Short lists let the search climb. A cycle of few moves for each decision could not get down again.
fn list_length(decisions: f64, expected: f64, progress: f64) -> u64 {
    let sweeps = expected / decisions.max(1.0);
    let shortest = 0.1 * (1.0 + 200.0 / sweeps.max(1.0));
    let per_decision = shortest * libm::pow((4.0 / shortest).max(1.0), progress);
    (per_decision * decisions) as u64 + 2
}

/// The best allowed move among the candidates.
#[inline]
fn choose<P: Problem>(
    cursor: &mut impl Cursor<P>,
    memory: &Memory,
    lowest: Score,
    candidates: u64,
    context: &mut Context<'_, P>,
) -> Option<Move<P>> {
    let (problem, now) = (context.problem(), cursor.cost());
    let (mut chosen, mut limit) = (None, Score::WORST);
    for _ in 0..candidates {
        if !context.proceed() {
            return None;
        }
        let step = cursor.propose(problem, &mut context.rng);
        let cost = cursor.peek(step, limit);
        if cost < limit && (cost < lowest || !memory.forbids(problem.encoding(), cursor.genome(), step)) {
            (chosen, limit) = (Some(step), cost);
            if cost <= now {
                break;
            }
        }
    }
    chosen
}

/// The step at which each (decision, option) may be taken again, by a hash of the pair.
struct Memory {
    free_at: Vec<u64>,
    step: u64,
}

impl Memory {
    fn slot(decision: usize, option: u32) -> usize {
        let key = ((decision as u64) << 32 | u64::from(option)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((key ^ key >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize % SLOTS
    }

    fn forbids<E: Encoding>(&self, encoding: &E, genome: &E::Genome, step: E::Move) -> bool {
        let mut forbidden = false;
        encoding.attributes(genome, step, |decision, option| {
            forbidden |= self.free_at[Self::slot(decision, option)] > self.step;
        });
        forbidden
    }

    fn forbid_undoing<E: Encoding>(&mut self, encoding: &E, genome: &E::Genome, step: E::Move, until: u64) {
        encoding.attributes(genome, step, |decision, _| {
            self.free_at[Self::slot(decision, encoding.choice(genome, decision))] = until;
        });
    }
}
