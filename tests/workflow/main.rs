//! The `workflow` problem.

mod bounds;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod dispatch;
mod goals;
mod heuristics;
mod launches;
mod noise;
mod program;
mod random;
mod reference;
mod rental;
mod sharing;
#[path = "../../benches/common/simgrid.rs"]
mod simgrid;
mod support;
