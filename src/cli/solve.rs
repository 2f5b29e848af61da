//! `metasched solve`.

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf, absolute};

use clap::Args;
use serde_json::json;

use super::input::{self, InputFlags};
use super::progress::SearchBar;
use super::{Status, summary, terminal};
use crate::document::Node;
use crate::formats::read_schedule;
use crate::model::units::{Count, Seconds};
use crate::output::{Destination, Staged};
use crate::run::{Registry, Run, RunFile};
use crate::scenario::Choice;
use crate::schedule::Objective;
use crate::search::{Seed, Settings, Stop};
use crate::study::cores;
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
    /// Stop at a feasible objective this good; alone, it gives up after 5s without improvement
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = input::finite)]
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
    let rules = Node::of(&json!({"time": time, "evaluations": evals, "target": target, "stall": stall}));
    let mut file = input.read()?;
    file.overlay(RunFile { solver, seed, stop: Stop::from_node(&rules)?, ..input.overrides() });
    let solver = file.solver.get_or_insert_with(|| Choice::named("auto"));
    set.into_iter().for_each(|(key, value)| solver.parameters.set(&key, value));
    let (solver, stop, seed) = (solver.clone(), file.stop.or_default(), file.seed.map(Seed).unwrap_or_default());

    let run = registry.open(file)?;
    let given = start.as_deref().map(read_schedule).transpose()?;
    let sense = run.accept(&solver, stop)?;
    let inputs: Vec<PathBuf> = run.files().iter().cloned().chain(start).collect();
    let [out, report] = [out, report].map(|path| path.map(|path| Destination::new(path, &inputs)).transpose());
    let (out, report) = (out?, report?);
    let is_csv =
        out.as_ref().map_or(Ok(false), |out| is_csv(out.path(), report.as_ref().map(Destination::path), &run))?;

    let bar = SearchBar::new(sense);
    let (threads, read_in_full) = (threads.map_or_else(cores, NonZero::get), json || out.is_some() || report.is_some());
    let job = Settings { seed, threads, read_in_full, cancel: Some(cancel), observer: Some(&bar), ..run.job(stop) };
    let result = run.solve_from(given.as_ref(), &solver, job);
    drop(bar);
    let mut result = result?;
    let caution = run.caution(&result);
    result.solved.solution.notes.extend(caution);

    let write = |out: &mut dyn Write| if is_csv { result.write_csv(out) } else { terminal::json(out, &result) };
    let page = |file: Destination| {
        report::solve_page(&result, &run).and_then(|page| file.stage(|out| out.write_all(page.as_bytes())))
    };
    // Neither file is replaced until both are ready.
    let staged = [out.map(|file| file.stage(write)).transpose()?, report.map(page).transpose()?];
    staged.into_iter().flatten().try_for_each(Staged::commit)?;
    if json {
        result.notes.iter().for_each(|note| terminal::warn(format_args!("note: {note}")));
        terminal::write(|out| terminal::json(out, &result))?;
    } else {
        terminal::print(&summary::solved(&result, &run))?;
    }
    Ok(Status::feasible(result.solved.solution.is_feasible()))
}

/// Whether `--out` asks for CSV and not JSON. It is refused if it cannot hold the result.
fn is_csv(out: &Path, report: Option<&Path>, run: &Run<'_>) -> Result<bool> {
    let [json, csv] = ["json", "csv"].map(|wanted| out.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted)));
    let refusal = match run.input().goal.objective {
        _ if !json && !csv => "--out must end in .json or .csv",
        Some(Objective::Pareto(_)) if csv => "a CSV holds one schedule; write a front to a .json file",
        _ if report.is_some_and(|page| absolute(page).ok() == absolute(out).ok()) => {
            "--out and --report name the same file"
        }
        _ => return Ok(csv),
    };
    Err(Place::file(out).error(refusal))
}
