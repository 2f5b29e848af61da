//! Links that transfers share: the [rates](Links) at each moment, and a plan played on them.

mod earliest;
mod links;
mod play;

pub use links::Links;
pub(super) use play::SharedPlay;
