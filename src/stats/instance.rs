//! One instance: each solver's runs on it, and the tests between them.

use std::sync::Arc;

use serde::Serialize;

use super::family::{Family, holm_among};
use super::sample::{deviation, median_of};
use super::two_sample::{Comparison, mann_whitney_sorted, sign_test};
use super::{ALPHA, Observation, mean, quantile};
use crate::model::Sense;

/// One solver's runs on one instance. A figure that falls on a failed run is infinite, and null in JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// The solver.
    pub solver: Arc<str>,
    /// Its runs.
    pub runs: usize,
    /// Those that failed or were infeasible.
    pub failed: usize,
    /// The best value.
    pub best: f64,
    /// The median, with failed runs last.
    pub median: f64,
    /// The worst value.
    pub worst: f64,
    /// The mean of the runs that did not fail.
    pub mean: Option<f64>,
    /// Their standard deviation, with n - 1.
    pub deviation: Option<f64>,
    /// The median of the starting values.
    pub start: Option<f64>,
    /// The median of the [gains](Observation::gain) over them.
    pub gain: Option<f64>,
    /// The solver's position in [`Analysis::solvers`](super::Analysis::solvers).
    #[serde(skip)]
    pub index: usize,
    /// The values as figures to minimise, in rising order.
    #[serde(skip)]
    pub costs: Vec<f64>,
}

impl Cell {
    /// Summarises runs, which are in rising order of cost.
    pub(super) fn new(solver: Arc<str>, index: usize, runs: &[&Observation], sense: Sense) -> Self {
        let costs: Vec<f64> = runs.iter().map(|run| run.cost()).collect();
        let values: Vec<f64> = runs.iter().filter_map(|run| run.achieved()).collect();
        let [mean, deviation] =
            [mean(values.iter().copied()), deviation(&values)].map(|figure| figure.is_finite().then_some(figure));
        let (start, gain) = (median_of(runs.iter().map(|run| run.start)), median_of(runs.iter().map(|run| run.gain())));
        let [best, median, worst] = [0.0, 0.5, 1.0].map(|share| sense.orient(quantile(&costs, share)));
        let failed = costs.len() - values.len();
        Self { solver, runs: costs.len(), failed, best, median, worst, mean, deviation, start, gain, index, costs }
    }

    /// The median as a figure to minimise.
    pub fn median_cost(&self) -> f64 {
        quantile(&self.costs, 0.5)
    }
}

/// The test of two solvers on one instance. `u` and `a12` are those of `a`'s value being the larger.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InstancePair {
    /// One solver.
    pub a: Arc<str>,
    /// The other.
    pub b: Arc<str>,
    /// The test and its effect size.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The p-value after Holm's correction for this instance's pairs.
    pub p_holm: f64,
    /// The better solver, if `p_holm` is below 0.05.
    pub better: Option<Arc<str>>,
    /// The positions of `a` and `b` in [`Analysis::solvers`](super::Analysis::solvers).
    #[serde(skip)]
    pub indexes: [usize; 2],
}

/// What the runs on one instance show.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InstanceAnalysis {
    /// Its name.
    pub instance: String,
    /// Which way is better on it.
    pub sense: Sense,
    /// The solvers that ran on it.
    pub solvers: Vec<Cell>,
    /// The tests. Two solvers with one value each have none.
    pub pairs: Vec<InstancePair>,
}

impl InstanceAnalysis {
    /// The cell of the solver at `index` in [`Analysis::solvers`](super::Analysis::solvers).
    pub fn cell(&self, index: usize) -> Option<&Cell> {
        self.solvers.binary_search_by_key(&index, |cell| cell.index).ok().map(|position| &self.solvers[position])
    }

    /// The least median cost of any solver.
    pub fn best_median_cost(&self) -> f64 {
        self.solvers.iter().map(Cell::median_cost).fold(f64::INFINITY, f64::min)
    }

    /// The chance that a run of `pair.a` is better than one of `pair.b`.
    pub fn advantage(&self, pair: &InstancePair) -> f64 {
        0.5 - self.sense.orient(pair.comparison.a12 - 0.5)
    }

    /// Whether any solver ran more than once.
    pub fn has_repeats(&self) -> bool {
        self.solvers.iter().any(|cell| cell.runs > 1)
    }

    /// Tests the family's pairs. `deterministic` says which solvers never ran twice on any instance.
    pub(super) fn test(&mut self, family: Family, deterministic: &[bool]) {
        if !self.has_repeats() {
            return;
        }
        let present: Vec<usize> = self.solvers.iter().map(|cell| cell.index).collect();
        let cells = family.pairs(&present).into_iter().map(|pair| pair.map(|position| &self.solvers[position]));
        let tested: Vec<[&Cell; 2]> = cells.filter(|[a, b]| a.runs > 1 || b.runs > 1).collect();
        let comparisons: Vec<Comparison> = tested.iter().map(|[a, b]| compare(a, b, deterministic)).collect();
        let p_values: Vec<f64> = comparisons.iter().map(|comparison| comparison.p).collect();
        let adjusted = holm_among(&p_values, family.charge(present.len(), tested.len()));
        let pair = |(([a, b], on_costs), p_holm): (([&Cell; 2], Comparison), f64)| InstancePair {
            a: a.solver.clone(),
            b: b.solver.clone(),
            comparison: if self.sense == Sense::Max { on_costs.mirrored(a.runs * b.runs) } else { on_costs },
            p_holm,
            better: (p_holm < ALPHA).then(|| if on_costs.a12 < 0.5 { a } else { b }.solver.clone()),
            indexes: [a.index, b.index],
        };
        self.pairs = tested.into_iter().zip(comparisons).zip(adjusted).map(pair).collect();
    }
}

fn compare(a: &Cell, b: &Cell, deterministic: &[bool]) -> Comparison {
    if deterministic[b.index] {
        sign_test(&a.costs, b.costs[0])
    } else if deterministic[a.index] {
        sign_test(&b.costs, a.costs[0]).mirrored(b.runs)
    } else {
        mann_whitney_sorted(&a.costs, &b.costs)
    }
}
