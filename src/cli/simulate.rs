//! `metasched simulate`.

use std::path::PathBuf;

use clap::Args;

use super::input::InputFlags;
use super::{Status, summary, terminal};
use crate::formats::read_schedule;
use crate::model::units::Count;
use crate::output::Destination;
use crate::run::Registry;
use crate::search::Seed;
use crate::{Result, report};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// A result JSON, or a CSV with the columns `task,vm` and optionally `start` and `launch`
    plan: PathBuf,
    /// The number of draws
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: Count,
    /// The seed; it gives every plan the same draws [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the figures as JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Write a report that needs no network
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

pub fn run(Arguments { input, plan, runs, seed, json, report }: Arguments, registry: &Registry) -> Result<Status> {
    let (mut file, given) = (input.read()?, read_schedule(&plan)?);
    given.recorded.iter().try_for_each(|recorded| file.adopt(recorded))?;
    file.overlay(input.overrides());
    let seed = seed.or(file.seed).map(Seed).unwrap_or_default();
    let run = registry.open(file)?;
    let report = report.map(|path| Destination::new(path, &[run.files(), &[plan]].concat())).transpose()?;
    let simulated = run.simulate(&given.rows, usize::try_from(runs.0).unwrap_or(usize::MAX), seed)?;
    if let Some(report) = report {
        let page = report::simulation_page(&simulated, &run)?;
        report.stage(|out| out.write_all(page.as_bytes()))?.commit()?;
    }
    if json {
        simulated.notes.iter().for_each(|note| terminal::warn(format_args!("note: {note}")));
        terminal::write(|out| terminal::json(out, &simulated.simulation))?;
    } else {
        terminal::print(&summary::simulated(&simulated, &run))?;
    }
    Ok(Status::Done)
}
