//! `metasched solve`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::input::{self, InputFlags};
use super::progress::SearchBar;
use super::{Status, summary, terminal};
use crate::document::Node;
use crate::formats::read_schedule;
use crate::model::units::{Count, Seconds};
use crate::output::{Destination, Staged};
use crate::run::{Registry, Run, RunFile, RunResult};
use crate::scenario::Choice;
use crate::schedule::Objective;
use crate::search::{Seed, Settings, Stop};
use crate::{Place, Result, report};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// A search solver or one of the problem's heuristics; see `metasched list` [default: auto]
    #[arg(long, value_name = "NAME", value_parser = input::choice)]
    solver: Option<Choice>,
    /// One of the solver's parameters
    #[arg(long, value_name = "PARAM=VALUE", value_parser = input::setting)]
    set: Vec<(String, Node)>,
    /// Stop after this long [default: 1s]
    #[arg(long)]
    time: Option<Seconds>,
    /// Stop after so many evaluations; with --seed, the result is then always the same
    #[arg(long, value_name = "N")]
    evals: Option<Count>,
    /// Stop at a feasible objective this good
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    target: Option<f64>,
    /// Stop after so many evaluations, or a time with its unit, without improvement
    #[arg(long, value_name = "N|TIME", value_parser = input::yaml)]
    stall: Option<Node>,
    /// The seed [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Start from this schedule: a result JSON, or a CSV
    #[arg(long, value_name = "SCHEDULE")]
    start: Option<PathBuf>,
    /// Print the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Write the result as JSON, or the schedule as CSV
    #[arg(long, value_name = "FILE.json|FILE.csv")]
    out: Option<PathBuf>,
    /// Write a report that needs no network
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<Status> {
    let Arguments { input, solver, set, time, evals, target, stall, seed, threads, start, json, out, report } =
        arguments;
    let cancel = terminal::cancel_on_signal()?;
    let mut rules = Node::of(&json!({"time": time, "evaluations": evals, "target": target.map(|own| own.to_string())}));
    stall.into_iter().for_each(|stall| rules.set("stall", stall));
    let mut file = input.read()?;
    file.overlay(RunFile { solver, seed, stop: Stop::from_node(&rules)?, ..input.overrides() });
    let solver = file.solver.get_or_insert_with(|| Choice::named("auto"));
    set.into_iter().for_each(|(key, value)| solver.parameters.set(&key, value));
    let (solver, stop, seed) = (solver.clone(), file.stop.or_default(), file.seed.map(Seed).unwrap_or_default());

    let run = registry.open(file)?;
    let rows = start.as_deref().map(read_schedule).transpose()?.map(|schedule| schedule.rows);
    let inputs: Vec<PathBuf> = run.files().iter().cloned().chain(start).collect();
    let is_front = matches!(run.input().goal.objective, Some(Objective::Pareto(_)));
    let outputs = Outputs::new(out.as_deref(), report.as_deref(), &inputs, is_front)?;

    let bar = SearchBar::new(run.accept(&solver, stop)?);
    let (threads, read_in_full) = (terminal::threads(threads), json || out.is_some() || report.is_some());
    let job = Settings { seed, threads, read_in_full, cancel: Some(cancel), observer: Some(&bar), ..run.job(stop) };
    let result = run.solve_from(rows.as_deref(), &solver, job);
    drop(bar);
    let result = result?;

    outputs.write(&result, &run)?;
    if json {
        result.notes.iter().for_each(|note| terminal::warn(format_args!("note: {note}")));
        terminal::write(|out| terminal::json(out, &result))?;
    } else {
        terminal::print(&summary::solved(&result, &run))?;
    }
    Ok(Status::feasible(result.solved.solution.is_feasible()))
}

/// The files to be written, found writable before the search starts.
struct Outputs {
    json: Option<Destination>,
    csv: Option<Destination>,
    report: Option<Destination>,
}

impl Outputs {
    fn new(out: Option<&Path>, report: Option<&Path>, inputs: &[PathBuf], is_front: bool) -> Result<Self> {
        let ending = |wanted| out.filter(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted)));
        let (json, csv) = (ending("json"), ending("csv"));
        let open = |path: Option<&Path>| path.map(|path| Destination::new(path, inputs)).transpose();
        let outputs = Self { json: open(json)?, csv: open(csv)?, report: open(report)? };
        let refusal = match out {
            Some(_) if json.or(csv).is_none() => open(out).map(|_| "--out must end in .json or .csv")?,
            Some(_) if csv.is_some() && is_front => "a CSV holds one schedule; write a front to a .json file",
            Some(out)
                if report.is_some_and(|report| std::path::absolute(report).ok() == std::path::absolute(out).ok()) =>
            {
                "--out and --report name the same file"
            }
            _ => return Ok(outputs),
        };
        Err(out.map_or_else(Place::default, Place::file).error(refusal))
    }

    fn write(self, result: &RunResult, run: &Run<'_>) -> Result<()> {
        let mut staged: Vec<Staged> = Vec::new();
        staged.extend(self.json.map(|file| file.stage(|out| terminal::json(out, result))).transpose()?);
        staged.extend(self.csv.map(|file| file.stage(|out| result.write_csv(out))).transpose()?);
        if let Some(file) = self.report {
            let page = report::solve_page(result, run)?;
            staged.push(file.stage(|out| out.write_all(page.as_bytes()))?);
        }
        staged.into_iter().try_for_each(Staged::commit)
    }
}
