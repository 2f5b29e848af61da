//! The `workflow` problem: task graphs, release times, and tasks that share a VM's cores and RAM.
//!
//! [`Heuristic`] gives a list schedule at once. [`Workflow`] lets any solver search over [`Plan`]s.

mod aims;
mod change;
mod cursor;
mod decoder;
mod definition;
mod encoding;
mod generate;
mod guide;
mod problem;
mod recipe;
mod starts;

pub use change::Change;
pub use encoding::OrderedAssignment;
pub use problem::Workflow;

pub use crate::engine::list::Heuristic;
pub use crate::schedule::Plan;
