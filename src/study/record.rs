//! What is kept of one run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::fingerprint::Fingerprint;
use crate::Result;
use crate::model::Metric;
use crate::scenario::Solved;
use crate::schedule::Solution;
use crate::search::{Guide, Init, TracePoint};
use crate::stats::{Observation, StudyRun};

/// A run's outcome without its schedule: a line of a journal. Later releases may add keys, but not change these.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// All that the outcome depends on.
    pub key: Fingerprint,
    pub feasible: bool,
    pub seconds: f64,
    pub objective: Option<f64>,
    pub bound: Option<f64>,
    pub evaluations: Option<u64>,
    /// The objective at which the search started.
    pub start: Option<f64>,
    /// The help that it really had.
    pub init: Option<Init>,
    pub guide: Option<Guide>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub metrics: IndexMap<String, Option<f64>>,
    /// The solver's full parameters.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub parameters: Map<String, Value>,
    /// Evaluations, microseconds, and the objective if it was feasible.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<(u64, u64, Option<f64>)>,
    /// The feasible trade-offs, each metric in its own sign.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub front: Vec<Vec<f64>>,
}

impl Record {
    pub fn of(solved: Solved, front_metrics: &[Metric]) -> Self {
        let point = |solution: &Solution| -> Option<Vec<f64>> {
            front_metrics.iter().map(|metric| solution.metric(metric.name).filter(|value| value.is_finite())).collect()
        };
        let Solved { solution, front, parameters, evaluations, seconds, bound, trace, start, init, guide, .. } = solved;
        let is_front = !front_metrics.is_empty();
        // A method that knows no fronts still gives one point.
        let front = if front.is_empty() { std::slice::from_ref(&solution) } else { &front };
        Self {
            feasible: solution.is_feasible(),
            objective: solution.objective.filter(|objective| objective.is_finite()),
            bound: bound.filter(|bound| bound.is_finite() && !is_front),
            evaluations: Some(evaluations),
            trace: if is_front { Vec::new() } else { thin(&trace) },
            front: front.iter().filter(|solution| is_front && solution.is_feasible()).filter_map(point).collect(),
            start: start.filter(|start| start.is_finite() && !is_front),
            init,
            guide,
            metrics: solution.metrics,
            parameters,
            seconds,
            ..Self::default()
        }
    }

    /// The record of `attempt`, which fails as a run if it panics or gives a cause.
    pub fn catching(attempt: impl FnOnce() -> Result<Result<Self, String>>) -> Result<Self> {
        let start = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Ok(Err(format!("it panicked: {}", message.unwrap_or("no message"))))
        })?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(outcome.unwrap_or_else(|cause| Self { failure: Some(cause), seconds, ..Self::default() }))
    }

    /// The run as a report takes it. Only the figures of sweeps need its metrics.
    pub fn with_outcome(&self, outcome: Observation, has_sweeps: bool) -> StudyRun {
        let sample = |&(evaluations, microseconds, objective): &(u64, u64, Option<f64>)| TracePoint {
            evaluations,
            seconds: microseconds as f64 / 1e6,
            objective: objective.unwrap_or(f64::NAN),
            feasible: objective.is_some(),
        };
        let trace = self.trace.iter().map(sample).collect();
        let metrics = self.metrics.iter().filter(|_| has_sweeps);
        let metrics = metrics.filter_map(|(name, value)| Some((name.clone(), (*value)?))).collect();
        StudyRun { outcome, trace, metrics, front: self.front.clone(), failure: self.failure.clone() }
    }
}

/// Leaves out the samples that a report's curves could not show: those soon followed by a better one.
fn thin(trace: &[TracePoint]) -> Vec<(u64, u64, Option<f64>)> {
    const SPACING: f64 = 1.2;
    let mut kept: Vec<&TracePoint> = Vec::new();
    for (index, sample) in trace.iter().enumerate().rev() {
        let is_apart = |later: &&TracePoint| {
            SPACING * (sample.evaluations as f64) < later.evaluations as f64 || SPACING * sample.seconds < later.seconds
        };
        if index == 0 || kept.last().is_none_or(is_apart) {
            kept.push(sample);
        }
    }
    let point = |sample: &TracePoint| {
        let objective = Some(sample.objective).filter(|objective| sample.feasible && objective.is_finite());
        (sample.evaluations, (sample.seconds * 1e6) as u64, objective)
    };
    kept.into_iter().rev().map(point).collect()
}
