//! The `berger` problem: benefit and fairness for tasks that each have expectations (Sun et al., 2013).
//!
//! A task wants to finish by its expected time, and is of a class that says what it cares for most:
//! time, cost or bandwidth. `qos` rewards the first and charges for disappointing the second.

mod definition;
mod delta;
mod expectation;
mod generate;
mod problem;
mod strategy;

pub use expectation::{Class, Expectation, Parameters};
pub use problem::Berger;
pub use strategy::Strategy;
