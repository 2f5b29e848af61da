//! A plan as a script for an executor, which keeps its edges, placement and order.
//!
//! ```
//! use metasched::export::{Executor, script};
//! use metasched::run::RunFile;
//! use metasched::schedule::Row;
//!
//! let file = RunFile::parse("{machines: 1, workload: {tasks: [{name: greet, runtime: 1, command: echo hello}]}}")?;
//! let registry = metasched::App::new().registry();
//! let run = registry.open(file)?;
//! let plan = run.check(&[Row::new("greet", "0")])?.solved.solution;
//! assert!(script(run.input().workload()?, &plan, Executor::Make)?.contains("echo hello"));
//! # Ok::<(), metasched::Error>(())
//! ```

mod make;
mod slurm;
mod steps;

use std::str::FromStr;

use crate::model::Workload;
use crate::schedule::{Rule, Solution};
use crate::{Error, Result};

/// A program that runs a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Executor {
    /// GNU make, with `-j`.
    Make,
    /// Slurm, through a shell script of `sbatch` calls. VMs are nodes.
    Slurm,
}

impl FromStr for Executor {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "make" => Ok(Self::Make),
            "slurm" => Ok(Self::Slurm),
            _ => Err(Error::unknown("executor", name, ["make", "slurm"])),
        }
    }
}

/// The Makefile or the shell script that runs the tasks' commands as the `plan` has them.
///
/// # Errors
/// If the hardware could not run the plan, or a task that takes time has no command. A missed deadline or budget is none.
pub fn script(workload: &Workload, plan: &Solution, executor: Executor) -> Result<String> {
    let is_limit = |rule| matches!(rule, Rule::TaskDeadline | Rule::Deadline | Rule::Budget);
    if let Some(violation) = plan.violations.iter().find(|violation| !is_limit(violation.rule)) {
        return Err(Error::new(format!("the plan cannot be run: {violation}")));
    }
    let rows = plan.schedule.rows();
    let steps = steps::of(workload, &rows)?;
    match executor {
        Executor::Make => Ok(make::makefile(&steps)),
        Executor::Slurm => slurm::script(&steps),
    }
}
