//! Roulette-wheel choice, for ants, ranks and migration alike.

use super::Rng;

/// An index drawn in proportion to its weight, or uniformly if no weight is positive. One pass to
/// sum and one to choose: for weights that change between draws.
#[inline]
pub fn spin(weights: impl ExactSizeIterator<Item = f64> + Clone, rng: &mut Rng) -> usize {
    let total: f64 = weights.clone().sum();
    if total <= 0.0 || !total.is_finite() {
        return rng.below(weights.len());
    }
    let (mut left, mut chosen) = (rng.unit() * total, 0);
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        chosen = index;
        left -= weight;
        if left < 0.0 {
            break;
        }
    }
    chosen
}
