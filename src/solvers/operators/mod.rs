//! Selection, crossover and mutation: the parts of the evolutionary solvers that a user can replace.
//!
//! Implement the trait, or write a closure. Wrap it with [`selection`], [`crossover`] or [`mutation`],
//! and register it under a name with [`Search::operator`](crate::search::Search::operator), or with
//! `App::operator` to choose it from YAML as in `{ga: {mutation: rotate}}`.
//!
//! ```
//! use metasched::encodings::Permutation;
//! use metasched::search::{Problem, Rng, Score, Search, Stop};
//! use metasched::solvers::{Genetic, operators};
//! # struct Sorting(Permutation);
//! # impl Problem for Sorting {
//! #     type Encoding = Permutation;
//! #     fn encoding(&self) -> &Permutation { &self.0 }
//! #     fn evaluate(&self, order: &Vec<u32>) -> Score {
//! #         Score::new(order.iter().zip(0..).filter(|&(&item, place)| item != place).count() as f64)
//! #     }
//! # }
//! # let problem = Sorting(Permutation::new(5));
//!
//! fn rotate(_: &Permutation, order: &mut Vec<u32>, rng: &mut Rng) {
//!     let from = rng.below(order.len());
//!     order[from..].rotate_left(1);
//! }
//!
//! let outcome = Search::new(&problem, Stop::evaluations(2000))
//!     .operator("rotate", operators::mutation(rotate))
//!     .run(&Genetic { mutation: "rotate".into(), ..Genetic::default() })?;
//! assert_eq!(outcome.best, [0, 1, 2, 3, 4]);
//! # Ok::<(), metasched::Error>(())
//! ```

mod selections;
mod variation;

use std::sync::Arc;

pub(super) use self::selections::{by_fitness, find_selection};
pub(super) use self::variation::Variation;
use crate::search::{Encoding, Operators, Rng, Score};
use crate::{Error, Result};

/// Chooses who breeds.
pub trait Selection: Send + Sync + 'static {
    /// Fills `parents` with positions in `costs`, which are the population's, best first.
    /// Each two in a row have one child.
    fn select(&self, costs: &[Score], parents: &mut [usize], rng: &mut Rng);
}

/// Makes one solution out of two.
pub trait Crossover<E: Encoding>: Send + Sync + 'static {
    /// Crosses `child`, which starts as a copy of one parent, with the `other` parent.
    fn cross(&self, encoding: &E, child: &mut E::Genome, other: &E::Genome, rng: &mut Rng);
}

/// Changes a solution a little.
pub trait Mutation<E: Encoding>: Send + Sync + 'static {
    /// Changes `genome`, which must stay valid.
    fn mutate(&self, encoding: &E, genome: &mut E::Genome, rng: &mut Rng);
}

impl<F: Fn(&[Score], &mut [usize], &mut Rng) + Send + Sync + 'static> Selection for F {
    fn select(&self, costs: &[Score], parents: &mut [usize], rng: &mut Rng) {
        self(costs, parents, rng);
    }
}

impl<E: Encoding, F: Fn(&E, &mut E::Genome, &E::Genome, &mut Rng) + Send + Sync + 'static> Crossover<E> for F {
    fn cross(&self, encoding: &E, child: &mut E::Genome, other: &E::Genome, rng: &mut Rng) {
        self(encoding, child, other, rng);
    }
}

impl<E: Encoding, F: Fn(&E, &mut E::Genome, &mut Rng) + Send + Sync + 'static> Mutation<E> for F {
    fn mutate(&self, encoding: &E, genome: &mut E::Genome, rng: &mut Rng) {
        self(encoding, genome, rng);
    }
}

/// A selection, in the form that solvers look for.
pub fn selection(operator: impl Selection) -> Arc<dyn Selection> {
    Arc::new(operator)
}

/// A crossover, in the form that solvers look for.
pub fn crossover<E: Encoding>(operator: impl Crossover<E>) -> Arc<dyn Crossover<E>> {
    Arc::new(operator)
}

/// A mutation, in the form that solvers look for.
pub fn mutation<E: Encoding>(operator: impl Mutation<E>) -> Arc<dyn Mutation<E>> {
    Arc::new(operator)
}

/// The operator of this name: the user's, or else one of the `built_in` ones.
fn find<T: Clone + 'static>(kind: &str, name: &str, built_in: &[(&str, T)], operators: &Operators) -> Result<T> {
    let known = || operators.all::<T>().chain(built_in.iter().map(|(name, operator)| (*name, operator)));
    match known().find(|&(known, _)| known == name) {
        Some((_, operator)) => Ok(operator.clone()),
        None if operators.contains(name) => {
            Err(Error::new(format!("operator `{name}` is not a {kind} for this problem's encoding")))
        }
        None => Err(Error::unknown(kind, name, known().map(|(known, _)| known))),
    }
}
