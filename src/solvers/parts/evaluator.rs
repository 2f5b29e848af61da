//! Prices and mutates whole genomes, with the help of a cursor that stands near them.

use super::{Flow, unless_stopped};
use crate::search::{Context, Cursor, Encoding, Genome, Guide, Problem, Rng, Score, Walk};

/// The share of guided mutations that come from the cursor. The rest are the encoding's own moves,
/// which keep every solution within reach.
const GUIDED: f64 = 0.75;

/// A solution in a population.
#[derive(Clone)]
pub struct Member<G> {
    pub genome: G,
    pub score: Score,
    /// What the search steers by.
    pub cost: Score,
}

impl<G: Clone> Member<G> {
    /// A member that is yet to be assessed.
    pub fn new(genome: G) -> Self {
        Self { genome, score: Score::WORST, cost: Score::WORST }
    }

    /// Becomes a copy, in the memory that it has.
    #[inline]
    pub fn copy(&mut self, other: &Self) {
        self.genome.clone_from(&other.genome);
        (self.score, self.cost) = (other.score, other.cost);
    }
}

pub struct Evaluator<'a, P: Problem> {
    /// Boxed, so that it can be replaced, and so that its code is compiled once and not for each solver.
    pub walk: Walk<P, Box<dyn Cursor<P> + 'a>>,
    /// Whether the cursor's cost has been seen to adapt. A new cursor would not know what this one has learnt.
    learns: bool,
    problem: &'a P,
    is_guided: bool,
}

impl<'a, P: Problem> Evaluator<'a, P> {
    /// An evaluator that stands at a member that has been assessed.
    pub fn new(member: &Member<Genome<P>>, context: &mut Context<'a, P>) -> Self {
        Self::at(&member.genome, Some(member.score), context)
    }

    /// An evaluator that stands at `genome`, which it prices unless the score is `known`.
    pub fn at(genome: &Genome<P>, known: Option<Score>, context: &mut Context<'a, P>) -> Self {
        let mut cursor: Box<dyn Cursor<P> + 'a> = Box::new(context.problem().cursor(genome.clone(), context.guide()));
        known.into_iter().for_each(|score| cursor.assume(score));
        let is_guided = context.guide() == Guide::Problem;
        Self { walk: Walk::new(cursor, context), learns: false, problem: context.problem(), is_guided }
    }

    /// Goes to `genome`: choice by choice if the cursor learns, and otherwise with a new cursor, which
    /// takes an evaluation unless the score is `known`.
    pub fn go_to(&mut self, genome: &Genome<P>, known: Option<Score>, context: &mut Context<'a, P>) -> Flow {
        let encoding = self.problem.encoding();
        if self.learns {
            for decision in 0..encoding.decisions() {
                let option = encoding.choice(genome, decision);
                if let Some(step) = encoding.move_to(self.walk.cursor.genome(), decision, option) {
                    unless_stopped(context.proceed())?;
                    self.walk.commit(step, context);
                }
            }
        }
        if !self.stands_at(genome) {
            unless_stopped(context.is_running() && (known.is_some() || context.proceed()))?;
            *self = Self::at(genome, known, context);
        }
        Ok(())
    }

    /// Lets the problem's guide change.
    pub fn adapt(&mut self, progress: f64, best: Score) {
        let before = self.cost();
        self.walk.cursor.adapt(progress, best);
        self.learns |= self.cost() != before;
    }

    fn stands_at(&self, genome: &Genome<P>) -> bool {
        self.walk.cursor.genome() == genome
    }

    /// The cost where it stands.
    pub fn cost(&self) -> Score {
        self.walk.cursor.cost()
    }

    /// Spends one evaluation on a member, and offers it.
    #[inline]
    pub fn assess(&mut self, member: &mut Member<Genome<P>>, context: &mut Context<'a, P>) -> Flow {
        unless_stopped(context.proceed())?;
        (member.score, member.cost) = self.walk.cursor.assess(self.problem, &member.genome);
        context.offer(&member.genome, member.score);
        Ok(())
    }

    /// Makes one move, most often one that the problem suggests.
    pub fn mutate(&mut self, genome: &mut Genome<P>, rng: &mut Rng) {
        let (encoding, mut changed) = (self.problem.encoding(), false);
        if self.is_guided && rng.chance(GUIDED) {
            let step = self.walk.cursor.propose(self.problem, rng);
            if self.stands_at(genome) {
                encoding.apply(genome, step);
                return;
            }
            // The move may be invalid on any other genome, so its choices are carried over.
            encoding.attributes(self.walk.cursor.genome(), step, |decision, option| {
                changed |= encoding.choose(genome, decision, option);
            });
        }
        if !changed {
            shake(encoding, genome, rng);
        }
    }

    /// Makes several such moves.
    pub fn mutate_times(&mut self, genome: &mut Genome<P>, moves: usize, rng: &mut Rng) {
        (0..moves).for_each(|_| self.mutate(genome, rng));
    }
}

/// Makes one of the encoding's random moves.
#[inline]
pub fn shake<E: Encoding>(encoding: &E, genome: &mut E::Genome, rng: &mut Rng) {
    encoding.apply(genome, encoding.propose(genome, rng));
}
