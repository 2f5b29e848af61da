//! Two solvers across instances: Wilcoxon's signed-rank test (1945), as Demšar (2006) advises.

use super::sample::{normal_tail, same, tie_groups, tie_term, tied};

/// The most differences for which the distribution is counted exactly.
const EXACT_PAIRS: usize = 50;

/// A two-sided signed-rank test of paired samples `a` and `b`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wilcoxon {
    /// The pairs in which `a` is the larger.
    pub above: usize,
    /// The pairs in which `a` is the smaller.
    pub below: usize,
    /// The sum of the ranks of the differences where `a` is the larger.
    pub w_plus: f64,
    /// The sum of the other ranks.
    pub w_minus: f64,
    /// The p-value.
    pub p: f64,
}

struct Difference {
    magnitude: f64,
    /// The larger of the two values, which sets the difference's rounding error.
    size: f64,
    positive: bool,
}

/// Wilcoxon's signed-rank test of `a[i]` against `b[i]`. Give a failed run an infinite value.
///
/// Zero differences are dropped, and differences that are equal in decimal are ties. Up to 50 differences the
/// p-value is exact, given the midranks; past that it is the normal approximation, corrected for ties.
///
/// ```
/// let test = metasched::stats::wilcoxon(&[2.0, 4.0, 6.0, 8.0, 10.0, 12.0], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
/// assert_eq!((test.w_plus, test.p), (21.0, 2.0 / 64.0));
/// ```
pub fn wilcoxon(a: &[f64], b: &[f64]) -> Wilcoxon {
    let differing = a.iter().zip(b).filter(|&(&a, &b)| !same(a, b));
    let mut differences: Vec<Difference> = differing
        .map(|(a, b)| Difference { magnitude: (a - b).abs(), size: a.abs().max(b.abs()), positive: a > b })
        .collect();
    differences.sort_unstable_by_key(|difference| difference.magnitude.to_bits());

    let is_exact = differences.len() <= EXACT_PAIRS;
    let (mut test, mut ties, mut doubled_ranks) = (Wilcoxon::default(), 0.0, Vec::new());
    let tie = |one: &Difference, other: &Difference| tied(one.magnitude, other.magnitude, one.size.max(other.size));
    for (rank, group) in tie_groups(&differences, tie) {
        let above = group.iter().filter(|difference| difference.positive).count();
        let below = group.len() - above;
        (test.above, test.w_plus) = (test.above + above, test.w_plus + rank * above as f64);
        (test.below, test.w_minus) = (test.below + below, test.w_minus + rank * below as f64);
        ties += tie_term(group.len());
        if is_exact {
            doubled_ranks.extend(group.iter().map(|_| (2.0 * rank) as usize));
        }
    }

    let (least, count) = (test.w_plus.min(test.w_minus), differences.len() as f64);
    let tail = if is_exact {
        exact_tail(&doubled_ranks, (2.0 * least) as usize)
    } else {
        let variance = count * (count + 1.0) * (2.0 * count + 1.0) / 24.0 - ties / 48.0;
        normal_tail((count * (count + 1.0) / 4.0 - least) / variance.sqrt())
    };
    Wilcoxon { p: (2.0 * tail).min(1.0), ..test }
}

/// The share of all subsets of `ranks` whose sum is at most `limit`.
fn exact_tail(ranks: &[usize], limit: usize) -> f64 {
    let mut ways = vec![0_u64; limit + 1];
    ways[0] = 1;
    for &rank in ranks {
        (rank..=limit).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
    }
    ways.iter().sum::<u64>() as f64 / (1_u64 << ranks.len()) as f64
}

/// The fewest instances with which a signed-rank test can pass Holm's correction for `tests` tests.
pub(super) fn instances_needed(tests: usize) -> usize {
    (2.0 * tests.max(1) as f64 / super::ALPHA).log2().floor() as usize + 1
}
