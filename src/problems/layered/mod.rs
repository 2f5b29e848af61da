//! The `layered` problem: units in threads, threads in VMs, VMs on hosts (Chen, Zhang and Li, 2011).
//!
//! Tasks are the units of a feature problem, and edges its data flows. The objective, Time, adds to the
//! computation what each of the four layers spends on synchronising, communicating and switching.

mod check;
mod cursor;
mod definition;
mod generate;
mod genes;
mod halving;
mod heuristics;
mod model;
mod parameters;
mod placement;
mod problem;
mod rows;
mod starts;
mod terms;
mod tevm;
mod tpvm;

pub use model::Layered;
pub use parameters::{Coefficients, Parameters};
pub use placement::{Location, Placement};
pub use terms::{Layer, Terms};
