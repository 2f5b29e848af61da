//! `metasched tune`.

use std::num::NonZero;
use std::path::PathBuf;

use super::study_bar::watched;
use super::{Status, terminal};
use crate::Result;
use crate::output::Destination;
use crate::run::Registry;
use crate::study::{DEFAULT_TUNING_RUNS, Options, Plan, StudyFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// The study file. Its instances and stop rule are used, and its `tune` may list the candidates
    #[arg(value_name = "STUDY.yaml")]
    study: PathBuf,
    /// A solver, or one of the study's labels
    #[arg(long, value_name = "NAME")]
    solver: String,
    /// Write the winner here, as a run file's `solver`
    #[arg(long, value_name = "FILE.yaml")]
    out: Option<PathBuf>,
    /// The most runs in the races
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TUNING_RUNS)]
    max_runs: usize,
    /// The most runs at once [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Print the winner and its gain as JSON, and nothing else
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<Status> {
    let Arguments { study, solver, out, max_runs, threads, json } = arguments;
    let plan = Plan::new(registry, StudyFile::read(study)?)?;
    let destination = out.map(|path| Destination::new(path, plan.inputs())).transpose()?;
    let options = Options { threads, ..Options::default() };
    let Some(tuned) = watched(options, |options| plan.tune(&solver, max_runs, options))? else {
        terminal::warn("Interrupted. Nothing was written.");
        return Ok(Status::Interrupted);
    };
    destination.map(|destination| destination.write_all(tuned.to_yaml()?)).transpose()?;
    if json {
        terminal::write(|out| terminal::json(out, &tuned))?;
    } else {
        terminal::print(&tuned.to_string())?;
    }
    let winner = &tuned.gain.analysis.solvers[0];
    Ok(Status::feasible(winner.failed < winner.runs))
}
