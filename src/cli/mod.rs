//! The program: arguments, progress and exit status.

mod authoring;
mod check;
mod compare;
mod export;
mod gain;
mod input;
mod list;
mod progress;
mod simulate;
mod solve;
mod stats;
mod study_bar;
mod summary;
mod terminal;
mod tune;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::Result;
use crate::run::Registry;

/// Metaheuristic optimization for cloud scheduling.
#[derive(Parser)]
#[command(name = "metasched", version, arg_required_else_help = true)]
#[command(after_help = "Exit status: 0 done; 1 no feasible schedule, or violations found; 2 bad usage or input.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Schedule a run file or a bare workload
    Solve(Box<solve::Arguments>),
    /// Score a schedule from anywhere, and name every violation
    Check(Box<check::Arguments>),
    /// Write a plan as a Makefile or a Slurm script
    Export(Box<export::Arguments>),
    /// Play a plan many times with runtimes that vary, and say how often it keeps its limits
    Simulate(Box<simulate::Arguments>),
    /// Run a study: solvers over instances and seeds, with statistics and a report
    Compare(compare::Arguments),
    /// Compare solvers statistically, from a study or any CSV
    Stats(stats::Arguments),
    /// Race a solver's parameter settings over a study's instances
    Tune(tune::Arguments),
    /// Write a run file with a generated instance
    Generate(authoring::Generate),
    /// Print a small commented run file
    Init {
        /// The problem
        problem: String,
    },
    /// List the problems, solvers, metrics and formats
    List,
    /// Print the JSON Schema of run or study files
    Schema {
        /// The kind of file
        kind: authoring::FileKind,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How a command that met no error ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    Infeasible = 1,
    Interrupted = 130,
}

impl Status {
    fn feasible(feasible: bool) -> Self {
        if feasible { Self::Done } else { Self::Infeasible }
    }
}

pub(crate) fn main(registry: &Registry) -> ExitCode {
    match run(Arguments::parse().command, registry) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            terminal::warn(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command, registry: &Registry) -> Result<Status> {
    match command {
        Command::Solve(arguments) => solve::run(*arguments, registry),
        Command::Check(arguments) => check::run(*arguments, registry),
        Command::Export(arguments) => export::run(*arguments, registry),
        Command::Simulate(arguments) => simulate::run(*arguments, registry),
        Command::Compare(arguments) => compare::run(arguments, registry),
        Command::Stats(arguments) => stats::run(arguments),
        Command::Tune(arguments) => tune::run(arguments, registry),
        Command::Generate(arguments) => authoring::generate(arguments, registry),
        Command::Init { problem } => terminal::print(registry.template(&problem)?).map(|()| Status::Done),
        Command::List => terminal::print(&list::text(registry)).map(|()| Status::Done),
        Command::Schema { kind } => authoring::schema(kind, registry),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "metasched", &mut script);
            terminal::write(|out| out.write_all(&script)).map(|()| Status::Done)
        }
    }
}
