//! The `stop` and `constraints` of a run or study file.

use std::time::Duration;

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::document::{Node, Value};
use crate::model::units::{Count, Money, Seconds};
use crate::model::{Fleet, share};
use crate::scenario::Choice;
use crate::search::{Stall, Stop};

impl Stop {
    /// Reads a file's `stop`. A bare `stall` counts evaluations, and one with a unit is a time.
    pub(crate) fn from_node(node: &Node) -> Result<Self> {
        node.check_keys(&["time", "evaluations", "target", "stall"])?;
        let get = |key| node.get(key).filter(|value| value.value != Value::Null);
        let count = |node: &Node| node.decode().map(|Count(count)| count);
        let time = |node: &Node| {
            node.decode().map(|Seconds(seconds)| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        };
        let stall = |node: &Node| match node.text() {
            Some(text) if text.ends_with(char::is_alphabetic) => time(node).map(Stall::Time),
            _ => count(node).map(Stall::Evaluations),
        };
        Ok(Self {
            time: get("time").map(time).transpose()?,
            evaluations: get("evaluations").map(count).transpose()?,
            target: get("target").map(Node::decode).transpose()?,
            stall: get("stall").map(stall).transpose()?,
        })
    }

    /// The rules for a search that a file or flags ask for: one second, if none is given.
    pub(crate) fn or_default(self) -> Self {
        if self == Self::default() { Self::after(Duration::from_secs(1)) } else { self }
    }
}

/// As a file would state them.
impl Serialize for Stop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.time.map(|time| map.serialize_entry("time", &time.as_secs_f64())).transpose()?;
        self.evaluations.map(|count| map.serialize_entry("evaluations", &count)).transpose()?;
        self.target.map(|target| map.serialize_entry("target", &target)).transpose()?;
        match self.stall {
            Some(Stall::Evaluations(count)) => map.serialize_entry("stall", &count)?,
            Some(Stall::Time(time)) => map.serialize_entry("stall", &format!("{} s", time.as_secs_f64()))?,
            None => {}
        }
        map.end()
    }
}

/// What a feasible schedule must keep to. The deadline and the budget are amounts, or multiples of a
/// heuristic's result: `{times: 2, of: heft}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Constraints {
    /// The longest makespan.
    pub deadline: Option<Node>,
    /// The highest cost.
    pub budget: Option<Node>,
    /// When rented VMs are launched and released.
    pub fleet: Option<Fleet>,
    /// The most types that may be rented.
    pub max_types: Option<u32>,
    /// The most rented VMs that may be up at once.
    pub max_vms: Option<u32>,
    /// The share of runs in which the limits must hold, where runtimes vary: `0.95` or `95%`.
    pub confidence: Option<Node>,
}

impl Constraints {
    /// Those that it states, and the rest from `other`.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            deadline: self.deadline.or(other.deadline),
            budget: self.budget.or(other.budget),
            fleet: self.fleet.or(other.fleet),
            max_types: self.max_types.or(other.max_types),
            max_vms: self.max_vms.or(other.max_vms),
            confidence: self.confidence.or(other.confidence),
        }
    }

    /// The confidence as a share.
    pub(super) fn confidence(&self) -> Result<Option<f64>> {
        let read = |node: &Node| {
            share(node.text().unwrap_or_default()).map_err(|error| error.about("`confidence`").at(&node.place))
        };
        self.confidence.as_ref().map(read).transpose()
    }

    /// The heuristics that the limits are relative to.
    pub(super) fn heuristics(&self) -> impl Iterator<Item = Choice> {
        [&self.deadline, &self.budget].into_iter().flatten().filter_map(|limit| limit.get("of")?.decode().ok())
    }

    /// The deadline and the budget as amounts. `measure` gives a metric of a heuristic's result.
    pub(super) fn resolve(&self, measure: impl Fn(&Choice, &str) -> Result<f64>) -> Result<(Option<f64>, Option<f64>)> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Relative {
            times: f64,
            of: Choice,
        }
        let amount = |limit: &Node, metric| match metric {
            "makespan" if limit.entries().is_empty() => limit.decode().map(|Seconds(seconds)| seconds),
            _ if limit.entries().is_empty() => limit.decode().map(|Money(money)| money),
            _ => match limit.decode()? {
                Relative { times, of } if times > 0.0 && times <= 1e30 => {
                    Ok(times * measure(&of, metric).map_err(|error| error.at(&limit.place))?)
                }
                _ => Err(limit.place_of("times").error("`times` must be above 0")),
            },
        };
        let deadline = self.deadline.as_ref().map(|limit| amount(limit, "makespan")).transpose()?;
        Ok((deadline, self.budget.as_ref().map(|limit| amount(limit, "cost")).transpose()?))
    }
}
