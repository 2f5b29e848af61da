//! The checker. It shares no code with the engine, so a wrong evaluator cannot vouch for itself.

mod allowance;
mod dispatched;
mod executor;
pub(super) mod fleet;
mod measure;
mod replay;
mod sharing;
mod transfer;
mod verify;

pub(crate) use allowance::Allowance;
pub(crate) use dispatched::ranks_of;
pub(super) use measure::{Measured, measure};
pub use replay::{Replay, match_rows, replay, replay_delayed};
pub(crate) use transfer::Derived;
pub use transfer::{Transfer, Transfers};
pub use verify::verify;
pub(super) use verify::verify_with;
