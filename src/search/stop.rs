//! When a search ends.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::rounding;

/// How long a search with no rule but a target goes on without improving.
const TARGET_STALL: Duration = Duration::from_secs(5);

/// Stop rules. The first to be reached ends the search.
///
/// ```
/// use std::time::Duration;
/// use metasched::search::Stop;
///
/// let stop = Stop { target: Some(73.0), ..Stop::after(Duration::from_secs(1)) };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stop {
    /// The time for the whole search, construction and bounds included.
    pub time: Option<Duration>,
    /// The solutions or moves to be costed, over all islands.
    pub evaluations: Option<u64>,
    /// A feasible objective, as minimised, that is good enough. With no other rule, the search gives up after five
    /// seconds without improving.
    pub target: Option<f64>,
    /// How long an island may go without improving.
    pub stall: Option<Stall>,
}

/// A stretch without improvement.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stall {
    /// In evaluations.
    Evaluations(u64),
    /// By the clock.
    Time(Duration),
}

impl Stop {
    /// Stops by the clock.
    pub fn after(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// Stops after so many evaluations, which makes a seeded run repeatable.
    pub fn evaluations(count: u64) -> Self {
        Self { evaluations: Some(count), ..Self::default() }
    }

    /// Whether the only rule is a target that lies below `bound`.
    pub(super) fn never_holds(&self, bound: f64, decisions: usize) -> bool {
        let is_ruled_out = |target: f64| target + rounding(target, decisions) < bound;
        self.target.is_some_and(is_ruled_out) && self.is_target_alone()
    }

    fn is_target_alone(&self) -> bool {
        self.target.is_some() && Self { target: None, ..*self } == Self::default()
    }

    /// The same, with a stall if the only rule is a target, which might never be reached.
    pub(super) fn ending(self) -> Self {
        if self.is_target_alone() { Self { stall: Some(Stall::Time(TARGET_STALL)), ..self } } else { self }
    }

    /// Whether a clock can end the search while no evaluation budget does. Such runs need not repeat.
    pub fn is_by_clock(&self) -> bool {
        self.evaluations.is_none() && (self.time.is_some() || matches!(self.stall, Some(Stall::Time(_))))
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StoppedBy {
    /// The clock.
    Time,
    /// The evaluation budget.
    Evaluations,
    /// The target was reached.
    Target,
    /// Nothing improved for too long.
    Stall,
    /// The bound proves the solution optimal.
    Bound,
    /// The bound rules out the target, which was the only stop rule. The search had a small budget instead.
    Unreachable,
    /// Ctrl-C, or whatever else sets the cancel flag.
    Interrupt,
    /// The method had nothing more to do.
    Done,
}
