//! Gaps: how far a value lies from the bound, or from the best value found.

use crate::model::Sense;
use crate::search::{SOME_TERMS, rounding};
use crate::stats::InstanceAnalysis;

/// What a gap is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// Per cent of the proven bound.
    ToBound,
    /// Per cent of the best value of any run.
    ToBest,
    /// The plain difference from that value, for when it is 0.
    Difference,
}

impl Gap {
    /// The most telling gap that all of these instances have, leaving out those where every run failed.
    pub fn shared(references: &[Reference]) -> Self {
        let solved = || references.iter().filter(|reference| reference.best.is_finite());
        let is_shared = |gap: &Self| solved().all(|reference| reference.origin(*gap).is_some());
        [Self::ToBound, Self::ToBest].into_iter().find(is_shared).unwrap_or(Self::Difference)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::ToBound => "Gap to the bound (%)",
            Self::ToBest => "Gap to the best run (%)",
            Self::Difference => "Distance from the best run",
        }
    }
}

/// One instance's best value and tightest bound, both as figures to minimise.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    sense: Sense,
    best: f64,
    bound: f64,
}

impl Reference {
    pub fn new(instance: &InstanceAnalysis) -> Self {
        let best = instance.solvers.iter().map(|cell| cell.costs[0]).fold(f64::INFINITY, f64::min);
        Self { sense: instance.sense, best, bound: f64::NEG_INFINITY }
    }

    /// Takes in the bound that one run proved.
    pub fn tighten(&mut self, bound: Option<f64>) {
        self.bound = bound.map_or(self.bound, |bound| self.bound.max(self.sense.orient(bound)));
    }

    /// The bound, in the objective's own sign; infinite if there is none.
    pub fn bound(&self) -> f64 {
        self.sense.orient(self.bound)
    }

    /// The cost at which a gap is 0, and the difference at which it is 1.
    fn origin(&self, gap: Gap) -> Option<(f64, f64)> {
        let origin = if gap == Gap::ToBound { self.bound } else { self.best };
        let unit = if gap == Gap::Difference { 1.0 } else { origin.abs() / 100.0 };
        (origin.is_finite() && unit > 0.0).then_some((origin, unit))
    }

    /// The gap of a value; infinite where there is no value, or nothing to measure it from.
    pub fn measure(&self, gap: Gap, value: Option<f64>) -> f64 {
        let Some(((origin, unit), value)) = self.origin(gap).zip(value.filter(|value| value.is_finite())) else {
            return f64::INFINITY;
        };
        let distance = self.sense.orient(value) - origin;
        // A solver's bound and value are sums in different orders.
        if distance.abs() <= rounding(origin, SOME_TERMS) { 0.0 } else { distance / unit }
    }
}
