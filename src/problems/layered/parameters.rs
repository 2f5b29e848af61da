//! What a run file can set.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::document::Node;
use crate::error::ensure;

/// A coefficient for each layer: units, threads, VMs and hosts. In a file, one number stands for all four.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Node")]
#[schemars(!try_from, extend("type" = ["number", "array"]))]
pub struct Coefficients(pub [f64; 4]);

impl TryFrom<Node> for Coefficients {
    type Error = &'static str;

    fn try_from(node: Node) -> std::result::Result<Self, Self::Error> {
        let four = || node.decode::<Vec<f64>>().ok()?.try_into().ok();
        let figures = node.decode().ok().map(|all| [all; 4]).or_else(four);
        figures.map(Self).ok_or("expected one number, or four: [units, threads, VMs, hosts]")
    }
}

/// The parameters of `layered`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "LayeredParameters")]
pub struct Parameters {
    /// The charge for each second between the longest and the shortest entity of a group.
    pub sync: Coefficients,
    /// The seconds for each MB that passes between two entities.
    pub com: Coefficients,
    /// The seconds for each entity per core in use.
    pub switch: Coefficients,
    /// How much parallelism troubles the developer.
    pub k1: f64,
    /// How much it troubles whoever deploys the application.
    pub k2: f64,
    /// The least `preference` that is acceptable.
    pub f0: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        let ones = Coefficients([1.0; 4]);
        Self { sync: ones, com: ones, switch: ones, k1: 0.2, k2: 0.2, f0: 0.4 }
    }
}

impl Parameters {
    pub(super) fn validate(&self) -> Result<()> {
        let Self { sync, com, switch, k1, k2, f0 } = *self;
        let named =
            [("sync", sync.0), ("com", com.0), ("switch", switch.0), ("k1", [k1; 4]), ("k2", [k2; 4]), ("f0", [f0; 4])];
        named.into_iter().try_for_each(|(name, figures)| {
            let in_range = figures.iter().all(|figure| (0.0..=1e30).contains(figure));
            ensure(in_range, format_args!("`{name}` must be from 0 to 1e30"))
        })
    }

    /// The preference (eq. 8) for these degrees of parallelism.
    pub(super) fn preference(&self, parallelism: [f64; 4]) -> f64 {
        parallelism.iter().map(|degree| libm::exp(-self.k1 * degree) + libm::exp(-self.k2 * degree)).sum()
    }

    /// The share by which a preference misses `f0`, rounding apart.
    pub(super) fn violation(&self, preference: f64) -> f64 {
        (1.0 - preference / self.f0 - 1e-12).max(0.0)
    }
}
