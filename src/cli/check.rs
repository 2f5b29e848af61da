//! `metasched check`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::input::InputFlags;
use super::{Status, summary, terminal};
use crate::Result;
use crate::document::Node;
use crate::formats::{ScheduleFile, read_schedule};
use crate::run::{Registry, Run};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// A result JSON, or a CSV with the columns `task,vm` and optionally `start`
    schedule: PathBuf,
    /// Print the verdict as JSON, and nothing else
    #[arg(long)]
    json: bool,
}

/// A schedule, and the run as the file, the schedule's own record and the flags describe it.
pub fn open<'r>(input: InputFlags, schedule: &Path, registry: &'r Registry) -> Result<(Run<'r>, ScheduleFile)> {
    let mut file = input.read()?;
    let schedule = read_schedule(schedule)?;
    if let Some(recorded) = &schedule.recorded {
        file.adopt(recorded)?;
    }
    file.overlay(input.overrides());
    Ok((registry.open(file)?, schedule))
}

pub fn run(Arguments { input, schedule, json }: Arguments, registry: &Registry) -> Result<Status> {
    let (run, schedule) = open(input, &schedule, registry)?;
    let checked = run.check_with_front(&schedule.rows, &schedule.front)?;
    let solved_with = schedule.recorded.as_ref().and_then(|recorded| recorded.get("problem_parameters"));
    for (key, value) in solved_with.map_or(&[][..], Node::entries) {
        let (key, value) = (key.text().unwrap_or_default(), value.decode::<serde_json::Value>()?);
        if let Some(own) = run.parameters().get(key).filter(|own| Node::of(own).decode().ok().as_ref() != Some(&value))
        {
            terminal::warn(format_args!(
                "note: the result was solved with `{key}: {value}`, and is checked with {own}"
            ));
        }
    }
    if json {
        terminal::write(|out| terminal::json(out, &checked))?;
    } else {
        terminal::print(&summary::checked(&checked, &run))?;
    }
    Ok(Status::feasible(checked.solved.solution.is_feasible()))
}
