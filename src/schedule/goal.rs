//! What the user wants: an objective and constraints.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Dispatch;
use crate::document::Node;
use crate::model::{Fleet, Hardware, Metric, Noise, Task};
use crate::{Place, Result};

/// What is optimised. Every metric keeps its own direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Objective {
    /// A weighted sum to minimise, in which maximised metrics count negatively.
    Weights(IndexMap<String, f64>),
    /// The trade-offs between two or three metrics.
    Pareto(Vec<String>),
    /// One metric.
    #[serde(untagged)]
    Metric(String),
}

/// An objective and constraints.
///
/// ```
/// use metasched::scenario::Goal;
///
/// let cheapest_in_two_hours = Goal { deadline: Some(7200.0), ..Goal::of("cost") };
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Goal {
    /// The objective; the problem's own by default.
    pub objective: Option<Objective>,
    /// The longest makespan, in seconds.
    pub deadline: Option<f64>,
    /// The highest cost.
    pub budget: Option<f64>,
    /// How tasks will be started. An executor's fleet is fixed, whatever `fleet` says.
    pub dispatch: Dispatch,
    /// When rented VMs are launched and released.
    pub fleet: Fleet,
    /// The most types that may be rented.
    pub max_types: Option<u32>,
    /// The most rented VMs that may be up at once.
    pub max_vms: Option<u32>,
    /// How runtimes vary, unless a task says otherwise. The objective is then its mean.
    pub noise: Option<Noise>,
    /// The share of runs in which all limits must then hold; 0.95 by default.
    pub confidence: Option<f64>,
    /// Where the objective was stated.
    pub place: Place,
}

impl Goal {
    /// One metric, with no constraints.
    pub fn of(metric: &str) -> Self {
        Self { objective: Some(Objective::Metric(metric.to_owned())), ..Self::default() }
    }

    /// The objective that it states, or else the one that renting implies: the cost under a deadline, the makespan
    /// under a budget, and the front of both under neither.
    pub(crate) fn objective_on(&self, hardware: &Hardware) -> Option<Objective> {
        let [makespan, cost] = [Metric::MAKESPAN, Metric::COST].map(|metric| metric.name.to_owned());
        let implied = || match (self.deadline, self.budget) {
            (Some(_), _) => Objective::Metric(cost),
            (None, Some(_)) => Objective::Metric(makespan),
            (None, None) => Objective::Pareto(vec![makespan, cost]),
        };
        self.objective.clone().or_else(|| (!hardware.rent.is_empty()).then(implied))
    }

    /// The share of runs in which all limits must hold, if the runtime of any of these tasks varies.
    pub(crate) fn confidence_for(&self, tasks: &[Task]) -> Option<f64> {
        let varies = |task: &Task| task.noise.or(self.noise).is_some_and(|noise| noise.deviation() > 0.0);
        tasks.iter().any(varies).then(|| self.confidence.unwrap_or(0.95))
    }

    /// When VMs are launched and released, under its dispatch.
    pub(crate) fn fleet_in_effect(&self) -> Fleet {
        if self.dispatch.is_executor() { Fleet::Fixed } else { self.fleet }
    }

    /// The key of the first limit that it puts on the fleet.
    pub(crate) fn fleet_limit(&self) -> Option<&'static str> {
        let limits = [
            ("fleet", self.fleet != Fleet::default()),
            ("max_types", self.max_types.is_some()),
            ("max_vms", self.max_vms.is_some()),
        ];
        limits.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    /// The constraints as a file would state them, with those on the fleet if the hardware `rents`.
    pub(crate) fn constraints(&self, rents: bool) -> serde_json::Value {
        let (Self { deadline, budget, max_types, max_vms, .. }, fleet) = (self, self.fleet_in_effect());
        let mut constraints = if rents {
            json!({"deadline": deadline, "budget": budget, "fleet": fleet, "max_types": max_types, "max_vms": max_vms})
        } else {
            json!({"deadline": deadline, "budget": budget})
        };
        self.confidence.inspect(|&confidence| constraints["confidence"] = confidence.into());
        constraints
    }
}

impl Objective {
    /// Reads a metric's name, `{weights: {...}}` or `{pareto: [...]}`.
    pub fn from_node(node: &Node) -> Result<Self> {
        match (node.text(), node.entries()) {
            (Some(metric), _) => Ok(Self::Metric(metric.to_owned())),
            (_, [(key, value)]) if key.text() == Some("weights") => value.decode().map(Self::Weights),
            (_, [(_, value)]) => {
                node.check_keys(&["weights", "pareto"]).and_then(|()| value.decode()).map(Self::Pareto)
            }
            _ => Err(node.place.error("expected a metric, `{weights: {...}}` or `{pareto: [...]}`")),
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Metric(name) => out.write_str(name),
            Self::Weights(weights) => {
                let terms: Vec<_> = weights.iter().map(|(name, weight)| format!("{weight} x {name}")).collect();
                write!(out, "mix of {}", terms.join(", "))
            }
            Self::Pareto(names) => write!(out, "front of {}", names.join(", ")),
        }
    }
}
