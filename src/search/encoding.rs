//! What a solution is, and how it can change.

use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};

use serde::Serialize;

use super::{Rng, values};
use crate::error::ensure;
use crate::{Error, Result};

/// The values of a key: from 0 to just below 1.
pub const KEY: RangeInclusive<f64> = 0.0..=1.0_f64.next_down();

/// The option that a key picks: number floor(key x options).
#[inline]
pub(crate) fn pick_by_key(key: f64, options: &[u32]) -> u32 {
    options[((key * options.len() as u32 as f64) as u32 as usize).min(options.len() - 1)]
}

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
/// | Implement | For |
/// |---|---|
/// | [`random`](Self::random), [`propose`](Self::propose), [`apply`](Self::apply) | every solver but those below |
/// | [`decisions`](Self::decisions), [`cross`](Self::cross) | budgets that suit its size, and crossover |
/// | [`bounds`](Self::bounds), [`decode`](Self::decode) | solvers of real vectors |
/// | [`options`](Self::options), [`build`](Self::build), [`choice`](Self::choice), [`move_to`](Self::move_to), [`attributes`](Self::attributes) | solvers that keep a table of options |
///
/// The last row makes it *discrete*: a genome is then *decisions*, each with an *option* chosen. The indices are
/// stable, so pheromone, ranks and tabu memory can be kept on them. A discrete encoding gets `random`, `bounds` and
/// `decode` for nothing.
pub trait Encoding: Send + Sync + 'static {
    /// A solution.
    type Genome: Clone + PartialEq + Debug + Serialize + Send + Sync;
    /// A small change to one.
    type Move: Copy + Debug + Send;

    /// A random genome. By default its every choice is uniform over the open options.
    fn random(&self, rng: &mut Rng) -> Self::Genome {
        self.build(|_, open| rng.pick(open))
    }

    /// A random move. It may change nothing, where nothing can change.
    fn propose(&self, genome: &Self::Genome, rng: &mut Rng) -> Self::Move;

    /// Makes a move, and returns the one that undoes it.
    fn apply(&self, genome: &mut Self::Genome, step: Self::Move) -> Self::Move;

    /// The number of decisions, or genes, in a genome.
    fn decisions(&self) -> usize {
        1
    }

    /// Crosses `child`, which starts as a copy of one parent, with the `other` parent. By default it stays a copy.
    fn cross(&self, _cut: Cut, _child: &mut Self::Genome, _other: &Self::Genome, _rng: &mut Rng) {}

    /// Draws one gene anew. Where that cannot be done, it makes a random move.
    fn mutate_gene(&self, genome: &mut Self::Genome, decision: usize, rng: &mut Rng) {
        let options = self.options(decision);
        let drawn = (!options.is_empty()).then(|| rng.pick(options));
        if !drawn.is_some_and(|option| option == self.choice(genome, decision) || self.choose(genome, decision, option))
        {
            self.apply(genome, self.propose(genome, rng));
        }
    }

    /// How many kinds of move it has. Where a problem is only a fitness function, `auto` learns which of them pay.
    fn neighbourhoods(&self) -> usize {
        1
    }

    /// A random move of one of those kinds.
    fn propose_in(&self, _neighbourhood: usize, genome: &Self::Genome, rng: &mut Rng) -> Self::Move {
        self.propose(genome, rng)
    }

    /// The range of the real number that stands for a decision, if one can. For a discrete one that is a [`KEY`].
    fn bounds(&self, decision: usize) -> Option<RangeInclusive<f64>> {
        (!self.options(decision).is_empty()).then_some(KEY)
    }

    /// The genome that a vector stands for, which has a number within bounds for each decision. By default key x
    /// picks number floor(x * options) of the open options.
    fn decode(&self, vector: &[f64]) -> Self::Genome {
        self.build(|decision, open| pick_by_key(vector[decision], open))
    }

    /// Every option that a decision can ever take, in rising order; none if it is not discrete.
    fn options(&self, _decision: usize) -> &[u32] {
        &[]
    }

    /// Makes a genome one choice at a time. `choose` gets a decision and the options still open to
    /// it, in any order, and returns one of those options.
    ///
    /// # Panics
    ///
    /// If the encoding is not discrete.
    fn build(&self, _choose: impl FnMut(usize, &[u32]) -> u32) -> Self::Genome {
        panic!("encoding `{}` has no `build`, so it needs `random`, and `decode` if it has `bounds`", name_of::<Self>())
    }

    /// The option that a genome has chosen.
    fn choice(&self, _genome: &Self::Genome, _decision: usize) -> u32 {
        0
    }

    /// The move that makes a decision take an option; none if it has it already, or cannot take it now.
    fn move_to(&self, _genome: &Self::Genome, _decision: usize, _option: u32) -> Option<Self::Move> {
        None
    }

    /// Visits the (decision, option) pairs that a move is made for: its tabu attributes.
    fn attributes(&self, _genome: &Self::Genome, _step: Self::Move, _visit: impl FnMut(usize, u32)) {}

    /// Makes a decision take an option if it can, and says whether that changed the genome.
    #[inline]
    fn choose(&self, genome: &mut Self::Genome, decision: usize, option: u32) -> bool {
        self.move_to(genome, decision, option).map(|step| self.apply(genome, step)).is_some()
    }

    /// Whether there is only one genome, so that a search can end at once.
    fn is_singleton(&self) -> bool {
        false
    }

    /// A genome as numbers, which `--out` writes. By default they are its choices, or else the numbers that it holds.
    fn values(&self, genome: &Self::Genome) -> Vec<f64> {
        values::values(self, genome)
    }

    /// The genome with these [`values`](Self::values), for `check` and `--start`. The default serves an encoding that is
    /// discrete, or whose genome is the vector that it decodes.
    fn with_values(&self, values: &[f64]) -> Result<Self::Genome> {
        values::with_values(self, values)
    }

    /// Whether every decision has options.
    fn is_discrete(&self) -> bool {
        (0..self.decisions()).all(|decision| !self.options(decision).is_empty())
    }
}

/// The bounds of every decision, or an error that names the encoding.
pub(crate) fn all_bounds<E: Encoding>(encoding: &E) -> Result<Vec<RangeInclusive<f64>>> {
    let bounds: Option<_> = (0..encoding.decisions()).map(|decision| encoding.bounds(decision)).collect();
    bounds.ok_or_else(|| Error::new(format!("encoding `{}` has no `bounds`, which real vectors need", name_of::<E>())))
}

/// Refuses an encoding that is not discrete, by its name.
pub(crate) fn ensure_discrete<E: Encoding>(encoding: &E) -> Result<()> {
    ensure(
        encoding.is_discrete(),
        format_args!("it keeps a table of options, and encoding `{}` is not discrete", name_of::<E>()),
    )
}

/// A type's name, without the modules.
fn name_of<T: ?Sized>() -> String {
    let paths = std::any::type_name::<T>().split_inclusive(['(', '<', ' ']);
    paths.filter_map(|path| path.rsplit("::").next()).collect()
}
