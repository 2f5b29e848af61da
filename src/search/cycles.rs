//! Splits a budget into cycles that each start from the best solution, and a cycle into stages.

use super::{Context, Encoding, Problem};

/// No cycle is planned with fewer evaluations.
const SHORTEST: f64 = 200.0;
/// Past this many evaluations for each decision, another cycle is worth more than a longer one.
const LONGEST: u64 = 10_000;
/// A cycle has about this many stages, or more if they would be longer than [`LONGEST_STAGE`].
const STAGES: f64 = 200.0;
const LONGEST_STAGE: u32 = 4096;

/// Runs `cycle` until the search is over: `count` times, each twice as long as the last, and more
/// often on a problem that is small for its budget. Islands trade their best solutions in between.
pub(crate) fn in_cycles<P: Problem>(
    context: &mut Context<'_, P>,
    count: u32,
    mut cycle: impl FnMut(&mut Context<'_, P>),
) {
    context.take_start();
    let decisions = context.encoding().decisions() as u64 + 10;
    let mut part = (1.0 / (libm::exp2(count.min(60).into()) - 1.0)).max(SHORTEST / context.remaining() as f64);
    let (mut left, mut unbudgeted) = (1.0, 100 * decisions);
    while context.is_running() {
        context.exchange();
        let before = context.evaluations();
        context.portion(if left < 1.5 * part { 1.0 } else { part / left }, unbudgeted, &mut cycle);
        left -= part;
        if context.evaluations() - before < LONGEST * decisions {
            (part, unbudgeted) = (2.0 * part, 2 * unbudgeted);
        }
    }
}

/// Sizes the stages of a cycle, so that settings change often enough however dear a move is.
#[derive(Default)]
pub(crate) struct Stages {
    moves: u32,
    progress: f64,
}

impl Stages {
    /// How far the cycle has got, and the moves to try before asking again.
    pub fn next<P: Problem>(&mut self, context: &Context<'_, P>) -> (f64, u32) {
        let progress = context.progress().unwrap_or(1.0);
        if progress - self.progress < 0.5 / STAGES {
            self.moves *= 2;
        }
        (self.moves, self.progress) = (self.moves.clamp(8, LONGEST_STAGE), progress);
        (progress, self.moves)
    }
}

/// A setting that changes by a steady factor from `first` to `last` as `progress` goes from 0 to 1.
pub(crate) fn between(first: f64, last: f64, progress: f64) -> f64 {
    first * libm::pow(last / first, progress)
}
