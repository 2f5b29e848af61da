//! A discrete encoding, seen as real numbers.

use std::ops::RangeInclusive;

use super::Reals;
use crate::search::{Cut, Encoding, KEY, Rng};

/// Vectors of keys from 0 to just below 1, one for each decision of a discrete encoding.
///
/// Solvers of real vectors take every discrete encoding in this way by themselves. Use this to have the others
/// search keys too, as a random-key GA does.
///
/// ```
/// use metasched::encodings::{Assignment, Keys, Permutation};
///
/// assert_eq!(Keys::new(Assignment::new(3, 4)).genome(&[0.0, 0.5, 0.99]), [0, 2, 3]);
/// assert_eq!(Keys::new(Permutation::new(3)).genome(&[0.7, 0.1, 0.4]), [1, 2, 0]);
/// ```
#[derive(Clone, Debug)]
pub struct Keys<E> {
    inner: E,
    keys: Reals,
}

impl<E: Encoding> Keys<E> {
    /// The keys of `inner`.
    ///
    /// # Panics
    ///
    /// If it is not discrete.
    pub fn new(inner: E) -> Self {
        assert!(inner.is_discrete(), "keys need a discrete encoding");
        Self { keys: Reals::new(inner.decisions(), KEY), inner }
    }

    /// The genome that some keys stand for.
    pub fn genome(&self, keys: &[f64]) -> E::Genome {
        self.inner.decode(keys)
    }
}

impl<E: Encoding> Encoding for Keys<E> {
    type Genome = Vec<f64>;
    type Move = (usize, f64);

    fn random(&self, rng: &mut Rng) -> Vec<f64> {
        self.keys.random(rng)
    }

    /// Draws one key anew, since a small step would seldom change its choice.
    fn propose(&self, keys: &Vec<f64>, rng: &mut Rng) -> (usize, f64) {
        (rng.below(keys.len()), rng.unit())
    }

    fn apply(&self, keys: &mut Vec<f64>, step: (usize, f64)) -> (usize, f64) {
        self.keys.apply(keys, step)
    }

    fn decisions(&self) -> usize {
        self.keys.decisions()
    }

    fn cross(&self, cut: Cut, child: &mut Vec<f64>, other: &Vec<f64>, rng: &mut Rng) {
        self.keys.cross(cut, child, other, rng);
    }

    fn bounds(&self, _: usize) -> Option<RangeInclusive<f64>> {
        Some(KEY)
    }

    fn decode(&self, vector: &[f64]) -> Vec<f64> {
        vector.to_vec()
    }

    fn is_singleton(&self) -> bool {
        self.inner.is_singleton()
    }
}
