//! `metasched export`.

use std::path::PathBuf;

use super::input::InputFlags;
use super::{Status, check, terminal};
use crate::Result;
use crate::export::{Executor, script};
use crate::output::Destination;
use crate::run::Registry;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// A result JSON, or a CSV with the columns `task,vm` and optionally `start`
    plan: PathBuf,
    /// `make` for a Makefile, or `slurm` for a script of sbatch calls
    #[arg(long, value_name = "EXECUTOR")]
    to: Executor,
    /// Write it here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { input, plan, to, out }: Arguments, registry: &Registry) -> Result<Status> {
    let (run, schedule) = check::open(input, &plan, registry)?;
    let out = out.map(|path| Destination::new(path, &[run.files(), &[plan]].concat())).transpose()?;
    let solution = run.check(&schedule.rows)?.solved.solution;
    let text = script(run.input().workload()?, &solution, to)?;
    solution.violations.iter().for_each(|missed| terminal::warn(format_args!("note: {missed}")));
    match out {
        Some(out) => out.write_all(text)?,
        None => terminal::write(|out| out.write_all(text.as_bytes()))?,
    }
    Ok(Status::Done)
}
