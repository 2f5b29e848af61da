//! All solvers across instances: mean ranks, Friedman's test and Nemenyi's critical difference (Demšar, 2006).

use serde::Serialize;
use statrs::distribution::{ChiSquared, Continuous, ContinuousCDF, FisherSnedecor, Normal};
use statrs::function::factorial::ln_factorial;

use super::ALPHA;
use super::sample::{normal_tail, same, tie_groups, tie_term};

/// Friedman's statistic, corrected for ties.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChiSquare {
    /// The statistic.
    pub chi2: f64,
    /// Its degrees of freedom.
    pub df: usize,
    /// The p-value.
    pub p: f64,
}

/// Iman and Davenport's less conservative form of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FisherRatio {
    /// The statistic. It is infinite (null in JSON) when all instances rank the solvers alike.
    pub f: f64,
    /// The numerator's degrees of freedom.
    pub df1: usize,
    /// The denominator's.
    pub df2: usize,
    /// The p-value; where `f` is infinite, the exact chance of such full agreement.
    pub p: f64,
}

/// The test of whether all solvers rank alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Friedman {
    /// Each solver's mean rank; 1 is the lowest cost.
    pub mean_ranks: Vec<f64>,
    /// Friedman's statistic.
    pub chi_square: ChiSquare,
    /// Iman and Davenport's.
    pub iman_davenport: FisherRatio,
}

/// Each solver's mean rank, and the sum of tie terms.
fn rank(rows: &[impl AsRef<[f64]>]) -> (Vec<f64>, f64) {
    let solvers = rows.iter().map(|row| row.as_ref().len()).min().unwrap_or(0);
    let (mut sums, mut ties) = (vec![0.0; solvers], 0.0);
    let mut order: Vec<usize> = (0..solvers).collect();
    for row in rows.iter().map(AsRef::as_ref) {
        order.sort_unstable_by(|&one, &other| row[one].total_cmp(&row[other]));
        for (rank, group) in tie_groups(&order, |&one, &other| same(row[one], row[other])) {
            group.iter().for_each(|&solver| sums[solver] += rank);
            ties += tie_term(group.len());
        }
    }
    (sums.into_iter().map(|sum| sum / rows.len() as f64).collect(), ties)
}

/// Each solver's mean rank, given a row of costs per instance. The lowest cost ranks 1; ties share their midrank.
pub fn mean_ranks(rows: &[impl AsRef<[f64]>]) -> Vec<f64> {
    rank(rows).0
}

/// Friedman's test, given a row of costs per instance with a column per solver. It needs two of each.
///
/// ```
/// let rows = [[1.0, 2.0, 3.0], [1.0, 3.0, 2.0], [1.0, 2.0, 3.0], [1.0, 2.0, 3.0]];
/// let test = metasched::stats::friedman(&rows).unwrap();
/// assert_eq!(test.mean_ranks, [1.0, 2.25, 2.75]);
/// assert!(test.chi_square.p < 0.05);
/// ```
pub fn friedman(rows: &[impl AsRef<[f64]>]) -> Option<Friedman> {
    let (mean_ranks, ties) = rank(rows);
    let df1 = mean_ranks.len().checked_sub(1)?;
    let df2 = df1 * (rows.len() - 1);
    let (chi_squared, fisher) = (ChiSquared::new(df1 as f64).ok()?, FisherSnedecor::new(df1 as f64, df2 as f64).ok()?);

    let (instances, middle) = (rows.len() as f64, (mean_ranks.len() + 1) as f64 / 2.0);
    let between = instances * mean_ranks.iter().map(|rank| (rank - middle) * (rank - middle)).sum::<f64>();
    let total = (instances * tie_term(mean_ranks.len()) - ties) / 12.0;
    let agreement = if between > 0.0 { between / total } else { 0.0 };
    let chi2 = instances * df1 as f64 * agreement;
    let (f, p) = if agreement >= 1.0 || same(agreement, 1.0) {
        (f64::INFINITY, chance_of_full_agreement(&mean_ranks, instances))
    } else {
        let f = (instances - 1.0) * agreement / (1.0 - agreement);
        (f, fisher.sf(f))
    };
    let chi_square = ChiSquare { chi2, df: df1, p: chi_squared.sf(chi2) };
    Some(Friedman { mean_ranks, chi_square, iman_davenport: FisherRatio { f, df1, df2, p } })
}

/// The chance that every instance repeats the first one's `ranks`. The F distribution would say 0, even for two.
fn chance_of_full_agreement(ranks: &[f64], instances: f64) -> f64 {
    let sorted = super::sample::sorted(ranks);
    let alike: f64 = sorted.chunk_by(|one, other| one == other).map(|group| ln_factorial(group.len() as u64)).sum();
    libm::exp((alike - ln_factorial(ranks.len() as u64)) * (instances - 1.0))
}

/// Nemenyi's critical difference between mean ranks, at the 5% level.
pub fn critical_difference(solvers: usize, instances: usize) -> f64 {
    let solvers = solvers as f64;
    let (mut low, mut high) = (0.0, 16.0);
    while high - low > 1e-13 {
        let middle = f64::midpoint(low, high);
        *(if range_probability(middle, solvers) < 1.0 - ALPHA { &mut low } else { &mut high }) = middle;
    }
    high * (solvers * (solvers + 1.0) / (12.0 * instances as f64)).sqrt()
}

/// The chance that `count` standard normal variables span at most `range`, by the trapezoid rule over the least.
fn range_probability(range: f64, count: f64) -> f64 {
    const STEP: f64 = 0.05;
    let density = |least: f64| {
        let inside = normal_tail(least) - normal_tail(least + range);
        count * Normal::standard().pdf(least) * libm::pow(inside, count - 1.0)
    };
    (-180..=180).map(|step| density(f64::from(step) * STEP) * STEP).sum()
}
