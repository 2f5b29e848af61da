//! How far rounding can set apart two sums that should be equal.
//!
//! With u = 2^-52 x |sum|, n additions err by about u sqrt(n), and by u n at worst (Higham, "Accuracy and
//! Stability of Numerical Algorithms", chapters 2 and 4).

/// The worst case is allowed for only up to this. Past it, a sum that holds a Unix time would hide real differences.
const NEGLIGIBLE: f64 = 1e-6;
/// The terms that a sum is taken to have where their number is not known.
pub(crate) const SOME_TERMS: usize = 1024;

/// The allowance for two ways of working out `sum`, with a few operations for each of its `terms`.
#[inline]
pub(crate) fn rounding(sum: f64, terms: usize) -> f64 {
    let (unit, terms) = (f64::EPSILON * sum.abs(), terms as f64);
    (unit * (4.0 + terms.sqrt())).max((4.0 * unit * terms).min(NEGLIGIBLE))
}
