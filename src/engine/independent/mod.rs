//! Independent tasks, in a queue for each core. `batch`, `berger` and `attribute` stand on this.

mod cores;
mod heuristics;
mod model;
mod sequence;
mod smoothing;
mod totals;

pub use cores::{Cores, greatest, least, rank};
pub use heuristics::Heuristic;
pub use model::{Needs, QueueModel, Spot};
pub use sequence::{Job, Sequencer, Waits, merge};
pub use totals::{Load, Totals};
