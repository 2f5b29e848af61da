//! `metasched compare`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::study_bar::watched;
use super::{Status, terminal};
use crate::run::Registry;
use crate::study::{Compared, Findings, Options, Plan, Shard, Slurm, StudyFile, Submitted};
use crate::text::count;
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// The study file
    #[arg(value_name = "STUDY.yaml")]
    study: PathBuf,
    /// The folder for the runs, results and report. Runs that it already holds are not made again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most runs at once [default: all cores; with --slurm, the cores of each job]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Make only share I of N, with I from 0; a last call without it gathers them
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    /// Submit a Slurm array of N jobs, and a job that gathers them
    #[arg(long, value_name = "N")]
    slurm: Option<NonZero<usize>>,
    /// With --slurm, the most jobs of the array that run at once
    #[arg(long, value_name = "N", requires = "slurm")]
    throttle: Option<NonZero<usize>>,
    /// Make again the runs that crashed, hung or gave an invalid schedule
    #[arg(long)]
    retry_failed: bool,
    /// Options for sbatch, as in `-- --partition=short --time=30`
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<Status> {
    let Arguments { study, out, threads, shard, slurm, throttle, retry_failed, sbatch } = arguments;
    let plan = Plan::new(registry, StudyFile::read(study)?)?;
    plan.notes().iter().for_each(|note| terminal::warn(format_args!("note: {note}")));
    if let Some(shards) = slurm {
        let program = std::env::current_exe().map_err(Error::caused_by)?;
        let Submitted { array, shards, gathering } =
            Slurm { shards, throttle, program, threads, retry_failed, options: sbatch }.submit(&plan, &out)?;
        let (jobs, out) = (count(shards, "job"), out.display());
        terminal::print(&format!("Submitted array {array} of {jobs}. Job {gathering} will gather them in {out}.\n"))?;
        return Ok(Status::Done);
    }

    let options = Options { threads, shard, retry_failed, ..Options::default() };
    let Compared { ran, reused, missing, findings } = watched(options, |options| plan.compare(&out, options))?;
    let tally = format!("Made {} and reused {reused}.", count(ran, "run"));
    if missing > 0 {
        terminal::warn(format_args!("Interrupted. {tally} The same command makes the other {missing}."));
        return Ok(Status::Interrupted);
    }
    let Some(findings) = findings else {
        return terminal::print(&format!("{tally} The command without --shard gathers all shards.\n"))
            .map(|()| Status::Done);
    };
    let any_feasible = findings.analysis.solvers.iter().any(|solver| solver.failed < solver.runs);
    terminal::print(&summary(findings, &tally, &out)).map(|()| Status::feasible(any_feasible))
}

fn summary(Findings { study, mut analysis }: Findings, tally: &str, out: &Path) -> String {
    analysis.verdict.notes.extend(study.effort_note());
    if let Some((run, cause)) = study.runs.iter().find_map(|run| Some((&run.outcome, run.failure.as_ref()?))) {
        let (solver, instance, all) = (&run.solver, &run.instance, out.join("failures.csv"));
        let advice = format!("{} has every cause, and --retry-failed makes those runs again", all.display());
        analysis.verdict.notes.push(format!("{solver} failed on {instance}: {cause}. {advice}."));
    }
    let objective = study.objective.map(|objective| format!("Objective: {objective}. ")).unwrap_or_default();
    format!("{objective}{analysis}\n{tally} The report is {}.\n", out.join("report.html").display())
}
