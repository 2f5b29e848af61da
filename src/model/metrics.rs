//! The metrics that every problem shares, each a function of the finished timeline.

use serde::{Deserialize, Serialize};

/// Which way is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// Lower.
    #[default]
    Min,
    /// Higher.
    Max,
}

impl Sense {
    /// Turns a value into one to minimise, and back.
    #[inline]
    pub fn orient(self, value: f64) -> f64 {
        match self {
            Self::Min => value,
            Self::Max => 0.0 - value,
        }
    }
}

/// A figure that can be reported or optimised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    /// Its name in files.
    pub name: &'static str,
    /// Its direction.
    pub sense: Sense,
    /// One line for `metasched list`.
    pub about: &'static str,
}

impl Metric {
    /// The latest finish.
    pub const MAKESPAN: Self = Self::min("makespan", "latest finish");
    /// The sum of finish - release.
    pub const FLOWTIME: Self = Self::min("flowtime", "sum of finish - release");
    /// The price of all leases.
    pub const COST: Self = Self::min("cost", "price of all leases");
    /// The joules drawn during them.
    pub const ENERGY: Self = Self::min("energy", "joules over all leases");
    /// The busy share of all cores.
    pub const UTILIZATION: Self = Self::max("utilization", "busy share of all cores until the makespan");
    /// The range of the VMs' loads over their mean.
    pub const IMBALANCE: Self = Self::min("imbalance", "(max - min) / mean of the VMs' busy time per core");
    /// The sum of the seconds past tasks' deadlines.
    pub const TARDINESS: Self = Self::min("tardiness", "sum of the time by which tasks miss their deadlines");

    /// A metric where lower is better.
    pub const fn min(name: &'static str, about: &'static str) -> Self {
        Self { name, sense: Sense::Min, about }
    }

    /// A metric where higher is better.
    pub const fn max(name: &'static str, about: &'static str) -> Self {
        Self { name, sense: Sense::Max, about }
    }
}

/// The shared metrics of one timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metrics {
    /// The latest finish.
    pub makespan: f64,
    /// The sum of finish - release.
    pub flowtime: f64,
    /// The price of all leases; NaN if a VM in use has no price.
    pub cost: f64,
    /// Joules; NaN if a VM in use has no watts.
    pub energy: f64,
    /// Busy core-seconds / (all cores x makespan).
    pub utilization: f64,
    /// (max - min) / mean, over VMs, of busy seconds per core.
    pub imbalance: f64,
    /// The sum of the seconds by which tasks miss their deadlines.
    pub tardiness: f64,
}

impl Metrics {
    /// Names and directions, in the order of [`values`](Self::values).
    pub const ALL: [Metric; 7] = [
        Metric::MAKESPAN,
        Metric::FLOWTIME,
        Metric::COST,
        Metric::ENERGY,
        Metric::UTILIZATION,
        Metric::IMBALANCE,
        Metric::TARDINESS,
    ];

    /// Each figure's mean.
    pub(crate) fn mean<'a>(all: impl ExactSizeIterator<Item = &'a Self>) -> Self {
        let (count, mut sums) = (all.len() as f64, [0.0; 7]);
        all.for_each(|metrics| sums.iter_mut().zip(metrics.values()).for_each(|(sum, value)| *sum += value));
        let [makespan, flowtime, cost, energy, utilization, imbalance, tardiness] = sums.map(|sum| sum / count);
        Self { makespan, flowtime, cost, energy, utilization, imbalance, tardiness }
    }

    /// The figures, in the order of [`ALL`](Self::ALL).
    #[inline]
    pub fn values(&self) -> [f64; 7] {
        [self.makespan, self.flowtime, self.cost, self.energy, self.utilization, self.imbalance, self.tardiness]
    }
}

/// The time for which a VM is rented.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lease {
    /// The VM's name.
    pub vm: String,
    /// Its type, if it is one of those for rent.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub vm_type: Option<String>,
    /// When it starts to boot.
    pub start: f64,
    /// When it is given up: its last task and its last outgoing transfer have ended.
    #[serde(default)]
    pub release: f64,
    /// When the time paid for ends.
    pub end: f64,
    /// Its price.
    pub cost: f64,
}
