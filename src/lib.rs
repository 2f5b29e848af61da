//! Metaheuristic optimization for cloud scheduling.
//!
//! ```
//! use metasched::prelude::*;
//!
//! let workload = Workload::of([Task::timed("a", 6.0), Task::timed("b", 4.0), Task::timed("c", 2.0)]);
//! let problem = Batch::new(&workload, &Hardware::uniform(2))?;
//! let outcome = Annealing::default().solve(&problem, Stop::evaluations(1000), Seed(7));
//! assert_eq!(problem.timeline(&outcome.best).makespan(), 6.0);
//! # Ok::<(), Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | describe hardware and tasks | [`model`], [`formats`] |
//! | schedule them | [`problems`], [`solvers`], [`search::Search`] |
//! | write a problem, solver or operator | [`search`], [`encodings`], [`testkit`] |
//! | give it run files and the whole program | [`scenario`], [`App`], [`run`] |
//! | run a plan | [`export`] |
//! | compare solvers | [`study`], [`stats`], [`report`] |
//!
//! `docs/tutorial.md` goes through the first four.

mod app;
#[cfg(feature = "cli")]
mod cli;
pub mod document;
pub mod encodings;
mod engine;
pub mod error;
pub mod export;
pub mod formats;
pub mod model;
mod named;
mod output;
pub mod prelude;
pub mod problems;
pub mod report;
pub mod run;
pub mod scenario;
pub mod schedule;
pub mod search;
pub mod solvers;
pub mod stats;
pub mod study;
mod text;
mod types;

pub use app::App;
pub use error::{Error, ErrorKind, Place, Result};
/// The arrays that [`search::Vectors`] takes.
pub use ndarray;
pub use search::testkit;
use types::list as types;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;
