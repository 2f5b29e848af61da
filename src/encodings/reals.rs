//! Real numbers within bounds.

use std::ops::RangeInclusive;

use crate::search::{Cut, Encoding, Rng};

/// The sizes of step, each a quarter of the last.
const STEPS: usize = 10;

/// Vectors of reals, each within bounds of its own.
///
/// ```
/// use metasched::encodings::Reals;
///
/// let (cube, mixed) = (Reals::new(30, -5.0..=5.0), Reals::within([0.0..=1.0, 10.0..=500.0]));
/// ```
#[derive(Clone, Debug)]
pub struct Reals {
    bounds: Vec<(f64, f64)>,
}

impl Reals {
    /// So many numbers in one range.
    ///
    /// # Panics
    ///
    /// If the range is empty or not finite.
    pub fn new(count: usize, range: RangeInclusive<f64>) -> Self {
        Self::within(std::iter::repeat_n(range, count))
    }

    /// A number for each range.
    ///
    /// # Panics
    ///
    /// If a range is empty or not finite.
    pub fn within(ranges: impl IntoIterator<Item = RangeInclusive<f64>>) -> Self {
        let bounds = Vec::from_iter(ranges.into_iter().map(RangeInclusive::into_inner));
        for (low, high) in &bounds {
            assert!(low <= high && (high - low).is_finite(), "a real needs finite bounds in order, not {low}..={high}");
        }
        Self { bounds }
    }
}

impl Encoding for Reals {
    type Genome = Vec<f64>;
    /// A position and its new value.
    type Move = (usize, f64);

    fn random(&self, rng: &mut Rng) -> Vec<f64> {
        self.bounds.iter().map(|&(low, high)| rng.between(low, high)).collect()
    }

    /// A step in one number, of any size from its whole range down to a few millionths.
    #[inline]
    fn propose(&self, reals: &Vec<f64>, rng: &mut Rng) -> (usize, f64) {
        self.propose_in(rng.below(STEPS).min(rng.below(STEPS)), reals, rng)
    }

    #[inline]
    fn apply(&self, reals: &mut Vec<f64>, (position, value): (usize, f64)) -> (usize, f64) {
        (position, reals.get_mut(position).map_or(value, |real| std::mem::replace(real, value)))
    }

    fn decisions(&self) -> usize {
        self.bounds.len()
    }

    fn cross(&self, cut: Cut, child: &mut Vec<f64>, other: &Vec<f64>, rng: &mut Rng) {
        cut.mix(child, other, rng);
    }

    fn mutate_gene(&self, reals: &mut Vec<f64>, position: usize, rng: &mut Rng) {
        let (low, high) = self.bounds[position];
        reals[position] = rng.between(low, high);
    }

    fn neighbourhoods(&self) -> usize {
        STEPS
    }

    #[inline]
    fn propose_in(&self, size: usize, reals: &Vec<f64>, rng: &mut Rng) -> (usize, f64) {
        let position = rng.below(reals.len());
        let Some(&(low, high)) = self.bounds.get(position) else { return (position, 0.0) };
        let reach = (high - low) / f64::from(1 << (2 * size));
        (position, (reals[position] + reach * rng.between(-1.0, 1.0)).clamp(low, high))
    }

    fn bounds(&self, position: usize) -> Option<RangeInclusive<f64>> {
        self.bounds.get(position).map(|&(low, high)| low..=high)
    }

    fn decode(&self, vector: &[f64]) -> Vec<f64> {
        vector.to_vec()
    }

    /// With no numbers it counts as discrete, so it must have this.
    fn build(&self, _: impl FnMut(usize, &[u32]) -> u32) -> Vec<f64> {
        assert!(self.bounds.is_empty(), "reals have no options to build from");
        Vec::new()
    }

    fn is_singleton(&self) -> bool {
        self.bounds.iter().all(|(low, high)| low == high)
    }
}
