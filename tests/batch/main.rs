//! The `batch` problem.

#[path = "../common/mod.rs"]
mod common;

mod answers;
mod goals;
mod heuristics;
mod optimum;
mod program;
mod reference;
mod samples;
