//! The generic core. Nothing here knows of scheduling.
//!
//! An [`Encoding`] says what a solution is and how it can change. A [`Problem`] is an encoding and a
//! fitness function, and may add a [`Cursor`] that prices moves without a full evaluation. A
//! [`Solver`] searches any problem through a [`Context`]. [`Search`] puts them together.

mod context;
mod cursor;
mod cycles;
mod encoding;
mod fitness;
mod islands;
mod meter;
mod observer;
mod operators;
mod outcome;
pub(crate) mod pareto;
mod preparation;
mod problem;
mod rng;
pub mod roulette;
mod rounding;
mod runner;
mod score;
mod solver;
mod stop;
pub mod testkit;
pub(crate) mod values;
mod vectors;
mod walk;

pub use context::Context;
pub use cursor::{Cursor, FullCursor};
pub(crate) use cycles::{Stages, between, in_cycles};
pub use encoding::{Cut, Encoding, KEY};
pub(crate) use encoding::{all_bounds, ensure_discrete, pick_by_key};
pub use fitness::Fitness;
pub use observer::{Observer, Progress};
pub use operators::Operators;
pub use outcome::{Outcome, TracePoint};
pub use preparation::{Clock, Preparation};
pub(crate) use problem::can_guide;
pub use problem::{Genome, Guide, Init, Move, Problem, Recipe};
pub use rng::{DEFAULT_SEED, Rng, Seed};
pub(crate) use rounding::{SOME_TERMS, rounding};
pub use runner::{Search, Settings};
pub use score::{Score, Scored};
pub use solver::Solver;
pub use stop::{Stall, Stop, StoppedBy};
pub use vectors::Vectors;
pub use walk::Walk;
