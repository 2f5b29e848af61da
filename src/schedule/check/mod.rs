//! The checker. It shares no code with the engine, so a wrong evaluator cannot vouch for itself.

mod replay;
mod verify;

pub use replay::{Replay, match_rows, replay, replay_delayed};
pub use verify::verify;
