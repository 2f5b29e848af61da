//! Order, ties and quantiles of a sample.

/// Figures closer than this share of their size differ only by rounding, as 0.1 + 0.2 and 0.3 do.
const ROUNDING: f64 = 1e-13;

/// Whether two figures, worked out from numbers as large as `size`, differ only by rounding.
pub(super) fn tied(one: f64, other: f64, size: f64) -> bool {
    one == other || (size.is_finite() && (one - other).abs() <= ROUNDING * size)
}

/// Whether two figures differ only by rounding.
pub(crate) fn same(one: f64, other: f64) -> bool {
    tied(one, other, one.abs().max(other.abs()))
}

/// A copy in rising order.
pub(super) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Splits sorted items into groups of ties, each with its midrank (counted from 1).
pub(super) fn tie_groups<T>(sorted: &[T], tie: impl Fn(&T, &T) -> bool) -> impl Iterator<Item = (f64, &[T])> {
    sorted.chunk_by(tie).scan(0, |before, group| {
        let rank = *before as f64 + (group.len() + 1) as f64 / 2.0;
        *before += group.len();
        Some((rank, group))
    })
}

/// What a group of ties takes from a rank test's variance: t³ - t.
pub(super) fn tie_term(size: usize) -> f64 {
    let size = size as f64;
    size * (size * size - 1.0)
}

/// The chance that a standard normal variable exceeds `z`.
pub(super) fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / std::f64::consts::SQRT_2)
}

/// The quantile at `share` (0 to 1) of values in rising order, interpolated linearly. NaN if there are none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share.clamp(0.0, 1.0) * last as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if low == high { low } else { low * (1.0 - position.fract()) + high * position.fract() }
}

/// The median of values in any order. NaN if there are none.
pub fn median(values: &[f64]) -> f64 {
    quantile(&sorted(values), 0.5)
}

/// The mean. NaN if there are no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    // A running mean cannot drift from values that are all alike.
    let step = |(mean, count): (f64, f64), value: f64| (mean + (value / count - mean / count), count + 1.0);
    let (mean, next) = values.into_iter().fold((0.0, 1.0), step);
    if next > 1.0 { mean } else { f64::NAN }
}

/// The sample's standard deviation, with n - 1. NaN for fewer than two values.
pub(super) fn deviation(values: &[f64]) -> f64 {
    let (centre, count) = (mean(values.iter().copied()), values.len() as f64);
    (mean(values.iter().map(|value| (value - centre).powi(2))) * count / (count - 1.0)).sqrt()
}

/// The median of those values that are known.
pub(super) fn median_of(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    Some(median(&Vec::from_iter(values.flatten()))).filter(|median| median.is_finite())
}

/// By what share of `reference` a cost exceeds it.
pub(super) fn excess(cost: f64, reference: f64) -> f64 {
    if same(cost, reference) { 0.0 } else { (cost - reference) / reference.abs() }
}
