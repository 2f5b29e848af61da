//! The checker. It shares no code with the engine, so a wrong evaluator cannot vouch for itself.

mod measure;
mod replay;
mod transfer;
mod verify;

pub(super) use measure::measure;
pub use replay::{Replay, match_rows, replay, replay_delayed};
pub use verify::verify;
