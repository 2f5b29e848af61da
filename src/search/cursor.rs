//! Incremental evaluation.

use std::sync::OnceLock;

use super::{Encoding, Genome, Move, Problem, Rng, Score};

/// A current solution, with whatever cached state makes its moves cheap to price.
///
/// Solvers steer by the *cost*. That is the score, unless the cursor offers something smoother. The
/// best solution, the target and the trace always go by the score.
pub trait Cursor<P: Problem> {
    /// The current solution.
    fn genome(&self) -> &Genome<P>;

    /// Its score, as [`Problem::evaluate`] would give it.
    fn score(&self) -> Score;

    /// Its cost.
    fn cost(&self) -> Score {
        self.score()
    }

    /// The cost after a move. Once that is sure to be above `limit`, any cost above `limit` will do.
    fn peek(&mut self, step: Move<P>, limit: Score) -> Score;

    /// Makes a move, changing the genome exactly as [`Encoding::apply`] does.
    fn commit(&mut self, step: Move<P>);

    /// A move worth trying.
    #[inline(always)]
    fn propose(&mut self, problem: &P, rng: &mut Rng) -> Move<P> {
        problem.encoding().propose(self.genome(), rng)
    }

    /// The score and the cost of any genome, without going there. Population methods call this for
    /// each child, so it pays to work from the genes that differ from the current ones.
    fn assess(&mut self, problem: &P, genome: &Genome<P>) -> (Score, Score) {
        let score = problem.evaluate(genome);
        (score, score)
    }

    /// Lets the guide change as a search goes on. `progress` runs from 0 to 1 over each stretch of the
    /// search, and `best` is the best score so far. Costs from before the call are void.
    fn adapt(&mut self, _progress: f64, _best: Score) {}

    /// The rise in the cost's objective that annealing should often accept, as of the last
    /// [`adapt`](Self::adapt). Without one, annealing measures its temperatures.
    fn temperature(&self) -> Option<f64> {
        None
    }

    /// Tells a new cursor the score of its solution, so that it need not evaluate it again.
    fn assume(&mut self, _score: Score) {}

    /// Whether it knows nothing but the fitness function.
    #[doc(hidden)]
    fn is_plain() -> bool
    where
        Self: Sized,
    {
        false
    }
}

/// The most moves whose scores are remembered at one solution.
const REMEMBERED: usize = 1 << 12;

/// The cursor of a problem that gives no deltas. It evaluates in full, once for each `peek`: a move that was
/// priced is not priced again when it is made.
#[derive(Debug)]
pub struct FullCursor<'a, P: Problem> {
    problem: &'a P,
    genome: Genome<P>,
    /// Equal to `genome`. Moves cannot be compared, so they are told apart by what they do to this.
    twin: Genome<P>,
    score: OnceLock<Score>,
    /// The moves from here that came within their limits, and the last move if it did not.
    priced: Vec<(Move<P>, Score)>,
    rejected: Option<(Move<P>, Score)>,
}

impl<'a, P: Problem> FullCursor<'a, P> {
    /// A cursor at `genome`.
    pub fn new(problem: &'a P, genome: Genome<P>) -> Self {
        Self { problem, twin: genome.clone(), genome, score: OnceLock::new(), priced: Vec::new(), rejected: None }
    }
}

impl<P: Problem> Cursor<P> for FullCursor<'_, P> {
    fn genome(&self) -> &Genome<P> {
        &self.genome
    }

    fn score(&self) -> Score {
        *self.score.get_or_init(|| self.problem.evaluate(&self.genome).comparable())
    }

    fn peek(&mut self, step: Move<P>, limit: Score) -> Score {
        let undo = self.problem.encoding().apply(&mut self.genome, step);
        let score = self.problem.evaluate(&self.genome).comparable();
        self.problem.encoding().apply(&mut self.genome, undo);
        if self.priced.len() == REMEMBERED {
            self.priced.sort_by(|(_, one), (_, other)| one.total_cmp(other));
            self.priced.truncate(REMEMBERED / 2);
        }
        self.rejected = (score > limit).then_some((step, score));
        self.priced.extend((score <= limit).then_some((step, score)));
        score
    }

    fn commit(&mut self, step: Move<P>) {
        let encoding = self.problem.encoding();
        encoding.apply(&mut self.genome, step);
        let known = self.priced.drain(..).rev().chain(self.rejected.take()).find(|&(priced, _)| {
            let undo = encoding.apply(&mut self.twin, priced);
            let is_same = self.twin == self.genome;
            if !is_same {
                encoding.apply(&mut self.twin, undo);
            }
            is_same
        });
        if known.is_none() {
            self.twin.clone_from(&self.genome);
        }
        self.score = known.map_or_else(OnceLock::new, |(_, score)| score.into());
    }

    fn assume(&mut self, score: Score) {
        self.score = score.into();
    }

    fn is_plain() -> bool {
        true
    }
}

/// Lets a problem choose among several kinds of cursor.
impl<P: Problem, C: Cursor<P> + ?Sized> Cursor<P> for Box<C> {
    fn genome(&self) -> &Genome<P> {
        (**self).genome()
    }

    fn score(&self) -> Score {
        (**self).score()
    }

    fn cost(&self) -> Score {
        (**self).cost()
    }

    fn peek(&mut self, step: Move<P>, limit: Score) -> Score {
        (**self).peek(step, limit)
    }

    fn commit(&mut self, step: Move<P>) {
        (**self).commit(step);
    }

    fn propose(&mut self, problem: &P, rng: &mut Rng) -> Move<P> {
        (**self).propose(problem, rng)
    }

    fn assess(&mut self, problem: &P, genome: &Genome<P>) -> (Score, Score) {
        (**self).assess(problem, genome)
    }

    fn adapt(&mut self, progress: f64, best: Score) {
        (**self).adapt(progress, best);
    }

    fn temperature(&self) -> Option<f64> {
        (**self).temperature()
    }

    fn assume(&mut self, score: Score) {
        (**self).assume(score);
    }
}
