//! What makes a [`Problem`](crate::search::Problem) usable from files: loading, goals, solutions, checking.
//!
//! Implement [`Definition`] and register the type with [`App`](crate::App). The problem then has run
//! files, `solve`, `check`, studies and reports. A [`NamedProblem`] is the same as a value, which can be made at
//! run time.

mod catalogue;
mod choice;
mod definition;
pub(crate) mod files;
mod generate;
mod info;
mod input;
mod named;
mod searched;
mod solved;

pub(crate) use catalogue::fields;
pub use catalogue::{Catalogue, Configured, NamedSolver, SolverInfo};
pub use choice::Choice;
pub use definition::{Definition, NoParameters};
pub use generate::Generate;
pub use info::Info;
pub use input::Input;
pub use named::{NamedProblem, Scenario};
pub use solved::{Baseline, Solved};

pub use crate::schedule::{
    Criteria, Goal, Objective, Replay, Row, Schedule, Series, Solution, View, ViewKind, match_rows, replay,
    replay_delayed, verify,
};
