//! The `workflow` problem: task graphs, release times, and tasks that share a VM's cores and RAM.
//!
//! [`Heuristic`] gives a list schedule at once. [`Workflow`] lets any solver search over [`Plan`]s.

mod cursor;
mod decoder;
mod definition;
mod dispatch;
mod encoding;
mod generate;
mod guide;
mod moves;
mod needs;
mod problem;
mod provisioning;
mod recipe;
mod rental;
mod shared_cursor;
mod starts;
mod uncertain;

pub use encoding::OrderedAssignment;
pub use moves::Change;
pub use problem::Workflow;
pub use rental::Rental;

pub use crate::engine::list::Heuristic;
pub use crate::schedule::Plan;
