//! A schedule from plan to verdict: goals, rows, violations, and the checker.

mod check;
mod criteria;
pub(crate) mod decisions;
mod dispatch;
mod goal;
mod plan;
mod rows;
mod simulation;
mod solution;
mod violation;

pub(crate) use check::{Allowance, ranks_of};
pub use check::{Replay, Transfer, Transfers, match_rows, replay, replay_delayed, verify};
pub use criteria::Criteria;
pub(crate) use criteria::is_late;
pub use dispatch::Dispatch;
pub use goal::{Goal, Objective};
pub(crate) use plan::ANY_VM;
pub use plan::Plan;
pub(crate) use rows::cell;
pub use rows::{Row, Schedule};
pub use simulation::{Simulation, Spread};
pub use solution::{Series, Solution, View, ViewKind};
pub use violation::{Rule, Violation};
