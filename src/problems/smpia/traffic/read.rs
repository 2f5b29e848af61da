//! The `transactions` form of a workload.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::drawn::Poisson;
use super::{MAX_FLOWS, Naming, Traffic, groups, jobs_of, listed};
use crate::document::Node;
use crate::error::ensure;
use crate::formats::{MAX_TASKS, ReadOptions, workload_file};
use crate::model::{Edge, Hardware, Instance, Task, Workload};
use crate::search::{DEFAULT_SEED, Seed};
use crate::text::count;
use crate::{Error, Result};

const KEY: &str = "transactions";
/// At this probability a job runs a hundred times on average.
const MAX_REPEAT: f64 = 0.99;

/// The files that a `workload: {transactions: ...}` names: templates and arrivals.
pub fn files(workload: &Node) -> Vec<PathBuf> {
    let part = |key| workload.get(KEY)?.get(key);
    let templates = part("templates").into_iter().flat_map(Node::entries).map(|(_, template)| template);
    templates.chain(part("arrivals")).filter_map(workload_file).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Transactions {
    templates: Node,
    arrivals: Node,
    seed: Option<u64>,
}

impl Traffic {
    /// Reads a run file's `workload` of the form `{transactions: ...}`.
    pub fn read(workload: &Node, hardware: &Hardware) -> Result<Self> {
        workload.check_keys(&[KEY])?;
        let node = workload.get(KEY).ok_or_else(|| workload.place.error(format!("the key `{KEY}` is missing")))?;
        let Transactions { templates: listed, arrivals, seed } = node.decode()?;
        let is_empty = listed.entries().is_empty();
        ensure(!is_empty, "expected templates by name, as in `small: {tasks: [...]}`")
            .map_err(|error| error.at(&listed.place))?;
        let options = ReadOptions { task_keys: vec!["repeat"], ..ReadOptions::default() };
        let (mut all, mut names, mut templates) = (Workload::default(), Vec::new(), Vec::new());
        for (key, template) in listed.entries() {
            let (name, first) = (key.decode()?, all.tasks.len());
            append(&mut all, name, Workload::from_node(template, &options)?).map_err(|error| error.at(&key.place))?;
            names.push(name);
            templates.push(first..all.tasks.len());
        }
        let (mut notes, seed) = (std::mem::take(&mut all.notes), Seed(seed.unwrap_or(DEFAULT_SEED)));
        let instance = Arc::new(Instance::new(all, hardware.clone()).map_err(|error| error.at(&node.place))?);
        let mut jobs = jobs_of(&instance);
        let are_heavy = groups::above_mean(&jobs, templates.iter().cloned());
        for ((&name, template), is_heavy) in names.iter().zip(&templates).zip(are_heavy) {
            for job in template.clone() {
                // Templates named `small` or `big` are taken at their word.
                jobs[job].is_big = name == "big" || (name != "small" && is_heavy);
                jobs[job].repeat = repeat_of(&instance.tasks()[job])?;
            }
        }
        let placed = |error: Error| error.at(&arrivals.place);
        let (transactions, naming) = match workload_file(&arrivals) {
            Some(path) => listed::read(&path, &arrivals, &names, seed, &mut notes).map_err(placed)?,
            None => (arrivals.decode::<Poisson>()?.draw(&names, seed).map_err(placed)?, Naming::Numbers),
        };
        let mut traffic = Self { instance, jobs, transactions, flows: [0; 2], notes, templates, naming, seed };
        traffic.flows = traffic.count_flows().map_err(placed)?;
        traffic.notes.insert(0, traffic.describe());
        Ok(traffic)
    }

    fn describe(&self) -> String {
        let (transactions, flows) = (count(self.transactions.len(), "transaction"), count(self.total_flows(), "flow"));
        format!("{transactions} with {flows}, on {}", count(self.instance.vms().len(), "VM"))
    }

    fn count_flows(&self) -> Result<[usize; 2]> {
        let mut flows = [0; 2];
        for transaction in 0..self.transactions.len() {
            for (job, rounds) in self.rounds(transaction) {
                flows[usize::from(self.jobs[job].is_big)] += usize::from(rounds);
            }
            let fits = flows[0] + flows[1] <= MAX_FLOWS;
            ensure(fits, format_args!("the transactions hold more than the limit of {MAX_FLOWS} flows"))?;
        }
        Ok(flows)
    }
}

fn repeat_of(task: &Task) -> Result<f64> {
    let repeat = task.extras.get("repeat")?.unwrap_or(0.0);
    match (0.0..=MAX_REPEAT).contains(&repeat) {
        true => Ok(repeat),
        false => Err(task.error(format_args!("needs a `repeat` probability from 0 to {MAX_REPEAT}"))),
    }
}

/// Adds a template to the others, with its tasks named `template.job`.
fn append(Workload { tasks, edges, notes }: &mut Workload, name: &str, template: Workload) -> Result<()> {
    let (first, fits) = (tasks.len() as u32, tasks.len() + template.tasks.len() <= MAX_TASKS);
    ensure(fits, format_args!("the templates hold more than the limit of {MAX_TASKS} tasks"))?;
    if let Some(task) = template.tasks.iter().find(|task| task.name.contains('#')) {
        return Err(task.error("has a `#` in its name, which is kept for numbering repeats"));
    }
    tasks.extend(template.tasks.into_iter().map(|task| Task { name: format!("{name}.{}", task.name), ..task }));
    edges.extend(template.edges.iter().map(|&edge| Edge { from: edge.from + first, to: edge.to + first, ..edge }));
    notes.extend(template.notes.iter().map(|note| format!("template `{name}`: {note}")));
    Ok(())
}
