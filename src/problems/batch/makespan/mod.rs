//! The search for the least makespan, steered by a Lagrange multiplier for each core's time.

mod bin;
mod chain;
mod cursor;
mod guidance;
mod multipliers;
mod packer;

pub(super) use cursor::LagrangianCursor;
pub(super) use guidance::{Guidance, trade};
pub(super) use packer::Packer;
