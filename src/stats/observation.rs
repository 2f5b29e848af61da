//! One run's outcome: what an analysis starts from.

use super::sample::excess;
use crate::model::Sense;
use crate::search::{Guide, Init};

/// The outcome of one run of one solver on one instance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// The instance's name.
    pub instance: String,
    /// The solver's name.
    pub solver: String,
    /// The objective reached; `None` for a failed or infeasible run, which ranks last.
    pub value: Option<f64>,
    /// Which way is better. The runs of an instance that have a value must agree.
    pub sense: Sense,
    /// The solver's time. Reports show it; no test uses it.
    pub seconds: Option<f64>,
    /// The solutions or moves that it scored. Reports show them; no test uses them.
    pub evaluations: Option<f64>,
    /// A proven limit on the objective, from which reports work out gaps.
    pub bound: Option<f64>,
    /// The objective at which its search started.
    pub start: Option<f64>,
    /// Where its search really started.
    pub init: Option<Init>,
    /// Whether the problem really steered it.
    pub guide: Option<Guide>,
}

impl Observation {
    /// A run with a value and nothing else.
    pub fn new(instance: impl Into<String>, solver: impl Into<String>, value: f64, sense: Sense) -> Self {
        Self { instance: instance.into(), solver: solver.into(), value: Some(value), sense, ..Self::default() }
    }

    /// The value, if it is a finite number.
    pub fn achieved(&self) -> Option<f64> {
        self.value.filter(|value| value.is_finite())
    }

    /// By what share of its start it improved. There is none without a search, which takes two evaluations.
    pub fn gain(&self) -> Option<f64> {
        let start = self.start.filter(|_| self.evaluations.is_none_or(|evaluations| evaluations > 1.0))?;
        Some(0.0 - excess(self.cost(), self.sense.orient(start))).filter(|gain| gain.is_finite())
    }

    /// The value as a figure to minimise; infinite for a run that has none.
    pub fn cost(&self) -> f64 {
        self.achieved().map_or(f64::INFINITY, |value| self.sense.orient(value))
    }
}
