//! The names that most programs need: `use metasched::prelude::*;`.

pub use crate::encodings::{Assignment, Bits, Keys, Permutation, Reals, Reassign};
pub use crate::error::ensure;
pub use crate::model::{Edge, Hardware, Instance, Metric, Task, Timeline, Vm, Workload};
pub use crate::problems::batch::Batch;
pub use crate::problems::workflow::Workflow;
pub use crate::run::RunFile;
pub use crate::scenario::{Choice, Criteria, Definition, Goal, Info, Input, NoParameters, Row, Solution, replay};
pub use crate::search::{
    Context, Cursor, Encoding, Fitness, Genome, Guide, Operators, Preparation, Problem, Rng, Score, Search, Seed,
    Solver, Stop, Vectors,
};
pub use crate::solvers::*;
pub use crate::{App, Error, Result, testkit};
