//! What a solution is, and how it can change.

use std::fmt::Debug;
use std::ops::Range;

use serde::Serialize;

use super::Rng;

/// Where a crossover cuts. Encodings with an order keep it valid, as order crossovers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// The tail comes from the other parent.
    OnePoint,
    /// A middle stretch does.
    TwoPoint,
    /// Each gene may.
    Uniform,
}

impl Cut {
    /// The stretch of `genes` that this cut picks from. For [`Cut::Uniform`] that is all of them.
    #[inline]
    pub fn stretch(self, genes: usize, rng: &mut Rng) -> Range<usize> {
        let (first, second) = match self {
            Self::OnePoint => (rng.below(genes + 1), genes),
            Self::TwoPoint => (rng.below(genes + 1), rng.below(genes + 1)),
            Self::Uniform => (0, genes),
        };
        first.min(second)..first.max(second)
    }

    /// Copies the genes that this cut picks from `other` into `child`, for genes that are independent.
    pub fn mix<T: Copy>(self, child: &mut [T], other: &[T], rng: &mut Rng) {
        if self != Self::Uniform {
            let stretch = self.stretch(child.len(), rng);
            return child[stretch.clone()].copy_from_slice(&other[stretch]);
        }
        for (own, theirs) in child.chunks_mut(64).zip(other.chunks(64)) {
            let mask = rng.bits();
            for (bit, (own, theirs)) in own.iter_mut().zip(theirs).enumerate() {
                *own = if mask >> bit & 1 == 1 { *theirs } else { *own };
            }
        }
    }
}

/// A space of solutions.
///
/// Besides its moves, an encoding shows a genome as *decisions*, each with an *option* chosen. The
/// indices are stable, so pheromone, ranks and tabu memory can be kept on them.
pub trait Encoding: Send + Sync + 'static {
    /// A solution.
    type Genome: Clone + PartialEq + Debug + Serialize + Send + Sync;
    /// A small change to one.
    type Move: Copy + Debug + Send;

    /// The number of decisions in a genome.
    fn decisions(&self) -> usize;

    /// Every option that a decision can ever take, in rising order. Never empty.
    fn options(&self, decision: usize) -> &[u32];

    /// Makes a genome one choice at a time. `choose` gets a decision and the options still open to
    /// it, in any order, and returns one of those options.
    fn build(&self, choose: impl FnMut(usize, &[u32]) -> u32) -> Self::Genome;

    /// The option that a genome has chosen.
    fn choice(&self, genome: &Self::Genome, decision: usize) -> u32;

    /// The move that makes a decision take an option; none if it has it already, or cannot take it now.
    fn move_to(&self, genome: &Self::Genome, decision: usize, option: u32) -> Option<Self::Move>;

    /// A random move. It may change nothing, where nothing can change.
    fn propose(&self, genome: &Self::Genome, rng: &mut Rng) -> Self::Move;

    /// Makes a move, and returns the one that undoes it.
    fn apply(&self, genome: &mut Self::Genome, step: Self::Move) -> Self::Move;

    /// Visits the (decision, option) pairs that a move is made for: its tabu attributes.
    fn attributes(&self, genome: &Self::Genome, step: Self::Move, visit: impl FnMut(usize, u32));

    /// Crosses `child`, which starts as a copy of one parent, with the `other` parent.
    fn cross(&self, cut: Cut, child: &mut Self::Genome, other: &Self::Genome, rng: &mut Rng);

    /// Makes a decision take an option if it can, and says whether that changed the genome.
    #[inline]
    fn choose(&self, genome: &mut Self::Genome, decision: usize, option: u32) -> bool {
        self.move_to(genome, decision, option).map(|step| self.apply(genome, step)).is_some()
    }

    /// Whether there is only one genome, so that a search can end at once.
    fn is_singleton(&self) -> bool {
        false
    }

    /// A genome whose every choice is uniform over the open options.
    fn random(&self, rng: &mut Rng) -> Self::Genome {
        self.build(|_, open| rng.pick(open))
    }
}
