//! Online scheduling with migration, after Mokhtari, Bayat and Motameni.
//!
//! [`Smpia`] is a discrete-event simulation in which a [`Policy`] knows only the work that has arrived.
//! The built-in policies are the three [`Rule`]s, [`Migration`] over any base, and [`EarliestFinish`].

mod auto;
mod binding;
mod check;
mod conditions;
mod generate;
mod measure;
mod policies;
mod rows;
mod scenario;
mod simulation;
mod simulator;
mod traffic;

pub(crate) use binding::Binding;
pub use conditions::{Outage, Parameters};
pub use policies::{EarliestFinish, Migration, NamedPolicy, Policy, PolicyInfo, Rule};
pub use simulation::Smpia;
pub use simulator::{Cloud, Flow, Window};
pub use traffic::MAX_FLOWS;
