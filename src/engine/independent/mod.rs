//! Independent tasks, in a queue for each core. `batch`, `berger` and `attribute` stand on this.

mod cores;
mod heuristics;
mod model;
mod sequence;
mod smoothing;
mod totals;

pub use cores::{Cores, follows_twin, greatest, least, rank};
pub use heuristics::Heuristic;
pub use model::{Needs, QueueModel, Spot};
pub use sequence::{Job, Sequencer, Waits, merge, modified_due_date};
pub use totals::{Load, Totals};
