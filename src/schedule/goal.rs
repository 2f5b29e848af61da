//! What the user wants: an objective and constraints.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::document::Node;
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
    /// Where the objective was stated.
    pub place: Place,
}

impl Goal {
    /// One metric, with no constraints.
    pub fn of(metric: &str) -> Self {
        Self { objective: Some(Objective::Metric(metric.to_owned())), ..Self::default() }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Compound {
    Weights(IndexMap<String, f64>),
    Pareto(Vec<String>),
}

impl Objective {
    /// Reads a metric's name, `{weights: {...}}` or `{pareto: [...]}`.
    pub fn from_node(node: &Node) -> Result<Self> {
        Ok(match node.text() {
            Some(metric) => Self::Metric(metric.to_owned()),
            None => match node.decode()? {
                Compound::Weights(weights) => Self::Weights(weights),
                Compound::Pareto(metrics) => Self::Pareto(metrics),
            },
        })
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
