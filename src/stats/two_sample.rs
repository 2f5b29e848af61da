//! Two solvers on one instance: Mann and Whitney's test (1947), the sign test, and Vargha and Delaney's A12 (2000).

use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::sample::{normal_tail, same, sorted, tie_term};

/// The largest sizes of the smaller and the larger sample for which U's distribution is counted exactly.
const EXACT_SIZES: (usize, usize) = (8, 100);
/// The normal quantile of a two-sided 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// How a [`Comparison`] got its p-value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Mann-Whitney U, by its exact distribution.
    MannWhitneyExact,
    /// Mann-Whitney U, by the normal approximation, corrected for ties and continuity.
    MannWhitneyNormal,
    /// The exact sign test against one fixed value.
    Sign,
}

/// A two-sided test of sample `a` against sample `b`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The test.
    pub test: Method,
    /// The pairs of values in which `a`'s is the larger, with ties as halves.
    pub u: f64,
    /// The p-value.
    pub p: f64,
    /// Vargha and Delaney's A12: the chance that a value of `a` is larger than one of `b`, with ties as halves.
    pub a12: f64,
    /// A 95% score interval for `a12`.
    pub a12_interval: [f64; 2],
}

impl Comparison {
    fn new(test: Method, u: f64, p: f64, pairs: f64, dependence: f64) -> Self {
        let a12 = if pairs > 0.0 { u / pairs } else { 0.5 };
        let limit = |a12| if pairs > 0.0 { lower_limit(a12, pairs, dependence) } else { 0.0 };
        Self { test, u, p: p.min(1.0), a12, a12_interval: [limit(a12), 1.0 - limit(1.0 - a12)] }
    }

    /// The same test with `a` and `b` exchanged, given the number of pairs of values.
    pub(super) fn mirrored(self, pairs: usize) -> Self {
        let ([low, high], u) = (self.a12_interval, pairs as f64 - self.u);
        Self { u, a12: u / pairs as f64, a12_interval: [1.0 - high, 1.0 - low], ..self }
    }
}

/// The Mann-Whitney U test of two independent samples. Give a failed run an infinite value.
///
/// It is exact without ties when the samples have at most 8 and 100 values.
///
/// ```
/// let test = metasched::stats::mann_whitney(&[1.0, 2.0, 3.0, 4.0, 5.0], &[6.0, 7.0, 8.0, 9.0, 10.0]);
/// assert_eq!((test.u, test.a12, test.p), (0.0, 0.0, 2.0 / 252.0));
/// ```
pub fn mann_whitney(a: &[f64], b: &[f64]) -> Comparison {
    mann_whitney_sorted(&sorted(a), &sorted(b))
}

pub(super) fn mann_whitney_sorted(a: &[f64], b: &[f64]) -> Comparison {
    let (u, ties) = count_larger(a, b);
    let (small, large) = (a.len().min(b.len()), a.len().max(b.len()));
    let (pairs, total) = (small as f64 * large as f64, (small + large) as f64);
    let (method, p) = if ties == 0.0 && small <= EXACT_SIZES.0 && large <= EXACT_SIZES.1 {
        (Method::MannWhitneyExact, 2.0 * exact_tail(u.min(pairs - u) as usize, small, large))
    } else {
        let variance = pairs / 12.0 * (total + 1.0 - ties / (total * (total - 1.0)));
        let excess = (u - pairs / 2.0).abs() - 0.5;
        (Method::MannWhitneyNormal, if excess > 0.0 { 2.0 * normal_tail(excess / variance.sqrt()) } else { 1.0 })
    };
    Comparison::new(method, u, p, pairs, total / 2.0 - 1.0)
}

/// U and the sum of tie terms, in one merge of two sorted samples.
fn count_larger(mut a: &[f64], mut b: &[f64]) -> (f64, f64) {
    let (mut u, mut ties, mut below) = (0.0, 0.0, 0.0);
    while let Some(&least) = [a.first(), b.first()].into_iter().flatten().min_by(|one, other| one.total_cmp(other)) {
        // Comparing bits as well lets the merge pass a NaN.
        let is_least = |value: &&f64| same(**value, least) || value.to_bits() == least.to_bits();
        let (in_a, in_b) = (a.iter().take_while(is_least).count(), b.iter().take_while(is_least).count());
        u += in_a as f64 * (below + in_b as f64 / 2.0);
        below += in_b as f64;
        ties += tie_term(in_a + in_b);
        (a, b) = (&a[in_a..], &b[in_b..]);
    }
    (u, ties)
}

/// P(U ≤ `u`) without ties. The ways to get each U are the coefficients of a Gaussian binomial.
fn exact_tail(u: usize, small: usize, large: usize) -> f64 {
    let mut ways = vec![0_i64; u + 1];
    let mut all_ways = 1;
    ways[0] = 1;
    for size in 1..=small {
        for count in (large + size..=u).rev() {
            ways[count] -= ways[count - large - size];
        }
        for count in size..=u {
            ways[count] += ways[count - size];
        }
        all_ways = all_ways * (large + size) / size;
    }
    ways.iter().sum::<i64>() as f64 / all_ways as f64
}

/// The sign test of a sample `a` against one fixed value `b`, such as a deterministic heuristic's.
/// Values equal to `b` are left out of the test, and count as halves in the effect size.
pub fn sign_test(a: &[f64], b: f64) -> Comparison {
    let differing = a.iter().filter(|&&value| !same(value, b));
    let (trials, above) = differing.fold((0, 0), |(trials, above), &value| (trials + 1, above + u64::from(value > b)));
    let p = Binomial::new(0.5, trials).map_or(1.0, |signs| 2.0 * signs.cdf(above.min(trials - above)));
    let u = above as f64 + (a.len() as u64 - trials) as f64 / 2.0;
    Comparison::new(Method::Sign, u, p, a.len() as f64, 0.0)
}

/// The lower end of the score interval on Hanley and McNeil's variance, with both sample sizes taken as their mean.
/// Unlike an interval from the sample's own variance, it keeps a width when the samples do not overlap.
///
/// `dependence` is the number of other pairs that share a value with each pair. At 0 this is Wilson's interval.
fn lower_limit(a12: f64, pairs: f64, dependence: f64) -> f64 {
    // The variance's inflation changes slowly with the limit, so a few rounds of Wilson's formula settle it.
    (0..6).fold(a12, |limit, _| {
        let inflation = 1.0 + dependence * ((1.0 - limit) / (2.0 - limit) + limit / (1.0 + limit));
        let spread = Z_95 * Z_95 * inflation / pairs;
        let reach = (spread * (a12 * (1.0 - a12) + spread / 4.0)).sqrt();
        a12 * a12 / (a12 + spread / 2.0 + reach)
    })
}
