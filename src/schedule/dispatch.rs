//! How tasks will really be started.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Who decides where and when each task starts. Most executors cannot pin a task to a VM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Dispatch {
    /// Each VM runs the tasks that the plan gives it, in the plan's order.
    #[default]
    Plan,
    /// An executor takes the ready tasks by falling priority, and gives each the fastest VM with room.
    Priority,
    /// The same, in the order in which tasks became ready, and then the workload's.
    FirstCome,
}

impl Dispatch {
    /// Whether an executor places the tasks. Its fleet is fixed.
    pub(crate) fn is_executor(self) -> bool {
        self != Self::Plan
    }
}

impl fmt::Display for Dispatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}
