//! The flags that `solve` and `check` share: the input, the objective and the constraints.

use std::path::PathBuf;

use clap::Args;

use crate::document::Node;
use crate::formats::Format;
use crate::model::Fleet;
use crate::model::Sharing;
use crate::run::{Constraints, RunFile};
use crate::scenario::Choice;
use crate::schedule::Dispatch;
use crate::{Error, Place, Result};

#[derive(Args)]
pub struct InputFlags {
    /// A run file (YAML), or a bare workload; `-` is standard input
    pub file: PathBuf,
    /// A hardware file, or a price list (CSV) of types to rent
    #[arg(long, value_name = "FILE", conflicts_with = "machines")]
    hardware: Option<PathBuf>,
    /// So many one-core VMs of 1000 MIPS and 125 MB/s
    #[arg(long, value_name = "N")]
    machines: Option<usize>,
    /// How transfers share links: fair, or none for the textbook model [default: fair]
    #[arg(long, value_name = "NAME", value_parser = sharing)]
    sharing: Option<Sharing>,
    /// How tasks will be started: by the `plan`, or by an executor, by `priority` or `first-come` [default: plan]
    #[arg(long, value_name = "NAME", value_parser = |text: &str| yaml(text)?.decode::<Dispatch>())]
    dispatch: Option<Dispatch>,
    /// The problem, or `{NAME: {PARAM: VALUE}}` [default: from the workload]
    #[arg(long, value_name = "NAME", value_parser = choice)]
    problem: Option<Choice>,
    /// The workload's format: etc, table, lengths, swf, wfformat, dax, pegasus, dot or stg
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// A table's columns by heading or position, as in `{runtime: wall, cores: 3, ram: null}`
    #[arg(long, value_name = "MAP", value_parser = yaml)]
    columns: Option<Node>,
    /// Leave out, and count, the tasks that fit no VM
    #[arg(long)]
    skip_unfit: bool,
    /// A metric, `{weights: {...}}` or `{pareto: [...]}`
    #[arg(long, value_name = "METRIC", value_parser = yaml)]
    objective: Option<Node>,
    /// The longest makespan, such as `2h` or `{times: 2, of: heft}`
    #[arg(long, value_name = "TIME", value_parser = yaml)]
    deadline: Option<Node>,
    /// The highest cost, as an amount or relative in the same way
    #[arg(long, value_name = "COST", value_parser = yaml)]
    budget: Option<Node>,
    /// When rented VMs are up: `elastic`, each as needed, or `fixed`, all from start to end [default: elastic]
    #[arg(long, value_name = "KIND", value_parser = |text: &str| yaml(text)?.decode::<Fleet>())]
    fleet: Option<Fleet>,
    /// The most types to rent
    #[arg(long, value_name = "N")]
    max_types: Option<u32>,
    /// The most rented VMs that are up at once
    #[arg(long, value_name = "N")]
    max_vms: Option<u32>,
    /// How runtimes vary: `30%` either way, or `{lognormal: 0.3}`
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| yaml(text)?.decode::<crate::model::Noise>())]
    noise: Option<crate::model::Noise>,
    /// With noise, the share of runs that must keep the deadline and the budget [default: 0.95]
    #[arg(long, value_name = "SHARE", value_parser = yaml)]
    confidence: Option<Node>,
}

impl InputFlags {
    /// The file, with the flags that say how to read its workload.
    pub fn read(&self) -> Result<RunFile> {
        let mut file = RunFile::read(&self.file, self.format)?;
        let Some(workload) = file.workload.as_mut().filter(|_| self.columns.is_some() || self.skip_unfit) else {
            return Ok(file);
        };
        if workload.text().is_some() {
            workload.set("file", workload.clone());
        }
        if let Some(flag) = &self.columns {
            flag.decode::<serde_json::Map<_, _>>().map_err(|error| error.about("--columns"))?;
            let mut columns = workload.take("columns").unwrap_or_default();
            flag.entries().iter().for_each(|(key, choice)| columns.set(key.text().unwrap_or_default(), choice.clone()));
            workload.set("columns", columns);
        }
        if self.skip_unfit {
            workload.set("skip_unfit", yaml("true")?);
        }
        Ok(file)
    }

    /// What the flags put in its place.
    pub fn overrides(self) -> RunFile {
        let Self {
            hardware,
            machines,
            sharing,
            dispatch,
            problem,
            objective,
            deadline,
            budget,
            fleet,
            max_types,
            max_vms,
            ..
        } = self;
        let hardware = hardware.as_deref().map(RunFile::path_node);
        let constraints = Constraints { deadline, budget, fleet, max_types, max_vms, confidence: self.confidence };
        RunFile {
            hardware,
            machines,
            sharing,
            dispatch,
            problem,
            objective,
            constraints,
            noise: self.noise,
            ..RunFile::default()
        }
    }
}

/// A flag's value, which is YAML as it would be in a file.
pub fn yaml(text: &str) -> Result<Node> {
    let mut node = Node::parse(text, &Place::default())?;
    forget_places(&mut node);
    Ok(node)
}

/// A flag has no lines, and its line 1 must not pass for that of the run file.
fn forget_places(node: &mut Node) {
    use crate::document::Value;
    node.place = Place::default();
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(forget_places),
        Value::Map(entries) => entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(forget_places),
        _ => {}
    }
}

pub fn choice(text: &str) -> Result<Choice> {
    Choice::from_node(&yaml(text)?)
}

fn sharing(text: &str) -> Result<Sharing> {
    yaml(text)?.decode()
}

pub fn finite(text: &str) -> Result<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| Error::new("expected a finite number"))
}

/// `PARAM=VALUE`.
pub fn setting(text: &str) -> Result<(String, Node)> {
    let (key, value) = text.split_once('=').ok_or_else(|| Error::new("expected PARAM=VALUE"))?;
    Ok((key.trim().to_owned(), yaml(value)?))
}
