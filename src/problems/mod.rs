//! The built-in problems, all on one hardware model.

pub mod attribute;
pub mod batch;
pub mod berger;
mod kept;
pub mod layered;
mod queues;
pub mod smpia;
pub mod workflow;

/// The problems that files can name, in the order that `metasched list` shows.
pub type BuiltIn = crate::types![
    batch::Batch,
    workflow::Workflow,
    layered::Layered,
    berger::Berger,
    attribute::Attribute,
    smpia::Smpia
];
