//! `generate` and `schema`: help with writing files.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Status, input, terminal};
use crate::Result;
use crate::document::{Node, to_yaml};
use crate::model::units::Count;
use crate::output::Destination;
use crate::run::Registry;
use crate::scenario::{self, Choice};
use crate::search::{DEFAULT_SEED, Seed};

#[derive(Args)]
pub struct Generate {
    /// The problem
    problem: String,
    /// The number of tasks; for smpia, of transactions
    #[arg(long, value_name = "N")]
    size: Option<Count>,
    /// The number of machines
    #[arg(long, value_name = "N")]
    machines: Option<usize>,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// One of the generator's own options; see the problem's page in the manual
    #[arg(long, value_name = "OPTION=VALUE", value_parser = input::setting)]
    set: Vec<(String, Node)>,
    /// Write it here, not to standard output
    #[arg(long, value_name = "FILE.yaml")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FileKind {
    Run,
    Study,
}

pub fn generate(Generate { problem, size, machines, seed, set, out }: Generate, registry: &Registry) -> Result<Status> {
    let destination = out.map(|path| Destination::new(path, &[])).transpose()?;
    let size = size.map(|Count(size)| usize::try_from(size).unwrap_or(usize::MAX));
    let mut request = scenario::Generate { size, machines, seed: Seed(seed), options: Node::default() };
    set.into_iter().for_each(|(key, value)| request.options.set(&key, value));
    let text = to_yaml(&registry.generate(&Choice::named(problem), &request)?);
    match destination {
        Some(destination) => destination.write_all(text)?,
        None => terminal::write(|out| out.write_all(text.as_bytes()))?,
    }
    Ok(Status::Done)
}

pub fn schema(kind: FileKind, registry: &Registry) -> Result<Status> {
    let schema = match kind {
        FileKind::Run => registry.run_schema(),
        FileKind::Study => registry.study_schema(),
    };
    terminal::write(|out| writeln!(out, "{schema:#}")).map(|()| Status::Done)
}
