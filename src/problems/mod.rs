//! The built-in problems, all on one hardware model.

pub mod attribute;
pub mod batch;
pub mod berger;
mod kept;
pub mod layered;
mod queues;
pub mod smpia;
pub mod workflow;

use crate::scenario::{Definition, NamedProblem, NoParameters};

/// The types that the built-in problems search.
pub(crate) type BuiltIn = crate::types![
    batch::Batch,
    workflow::Workflow,
    workflow::Rental,
    layered::Layered,
    berger::Berger,
    attribute::Attribute,
    smpia::Binding
];

/// The problems that files can name, in the order that `metasched list` shows.
pub(crate) fn built_in() -> Vec<NamedProblem> {
    vec![
        NamedProblem::of::<batch::Batch>()
            .unless(
                |input| input.goal.dispatch.is_executor() || input.goal.confidence.is_some(),
                |input| workflow::Workflow::of_batch(input, batch::schedule),
            )
            .renting(|input| workflow::Rental::of_batch(input, batch::schedule)),
        NamedProblem::of::<workflow::Workflow>().renting(|input| workflow::Rental::load(&NoParameters {}, input)),
        NamedProblem::of::<layered::Layered>(),
        NamedProblem::of::<berger::Berger>(),
        NamedProblem::of::<attribute::Attribute>(),
        smpia::Smpia::named(),
    ]
}
