//! The built-in problems, all on one hardware model.

pub mod attribute;
pub mod batch;
pub mod berger;
mod kept;
pub mod layered;
mod queues;
pub mod smpia;
pub mod workflow;

use crate::scenario::NamedProblem;

/// The types that the built-in problems search.
pub(crate) type BuiltIn = crate::types![
    batch::Batch,
    workflow::Workflow,
    layered::Layered,
    berger::Berger,
    attribute::Attribute,
    smpia::Binding
];

/// The problems that files can name, in the order that `metasched list` shows.
pub(crate) fn built_in() -> Vec<NamedProblem> {
    vec![
        NamedProblem::of::<batch::Batch>(),
        NamedProblem::of::<workflow::Workflow>(),
        NamedProblem::of::<layered::Layered>(),
        NamedProblem::of::<berger::Berger>(),
        NamedProblem::of::<attribute::Attribute>(),
        smpia::Smpia::named(),
    ]
}
