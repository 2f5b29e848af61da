//! Tasks and edges written out in YAML.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::builder::{Builder, Link};
use super::names::{Name, Names};
use super::resources::ResourcesSpec;
use crate::Result;
use crate::document::Node;
use crate::model::units::{Count, Instructions, Megabytes, Moment, Seconds};
use crate::model::{REFERENCE_MIPS, Task, Times};

/// A task, or a group of equal ones.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TaskSpec<'a> {
    /// Its name.
    #[schemars(with = "Name")]
    name: &'a str,
    /// Makes this many, named `name-0`, `name-1` and so on.
    count: Option<Count>,
    /// The name that it shares with tasks of its kind; by default that of its `count`.
    #[schemars(with = "Option<Name>")]
    group: Option<&'a str>,
    /// The shell command that does its work, for `metasched export`.
    command: Option<&'a str>,
    /// Its work.
    length: Option<Instructions>,
    /// In place of `length`: its time on a core of 1000 MIPS, or of speed 1.
    runtime: Option<Seconds>,
    /// Its time on each VM or group; others cannot run it.
    times: Option<IndexMap<String, Seconds>>,
    /// How its runtime varies, in place of the run's `noise`.
    noise: Option<crate::model::Noise>,
    /// The cores that it holds; 1 by default.
    cores: Option<u32>,
    /// The memory that it holds.
    ram: Option<Megabytes>,
    /// The GPUs, licences and the like that it holds.
    resources: Option<ResourcesSpec>,
    /// Its earliest start.
    release: Option<Moment>,
    /// Its latest finish.
    deadline: Option<Moment>,
    /// The only VMs or groups that may run it.
    #[schemars(with = "Option<Names>")]
    vms: Option<Vec<String>>,
    /// The tasks or groups that must finish first.
    #[schemars(with = "Option<Names>")]
    after: Option<Vec<&'a str>>,
}

/// A dependency.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EdgeSpec<'a> {
    /// The task or group that finishes first.
    #[schemars(with = "Name")]
    from: &'a str,
    /// The task or group that waits.
    #[schemars(with = "Name")]
    to: &'a str,
    /// The data passed.
    size: Option<Megabytes>,
    /// The time between different VMs, in place of the network's.
    delay: Option<Seconds>,
    /// The least time from one task's end to the other's start, on any VMs.
    lag: Option<Seconds>,
}

/// Adds the `tasks` and `edges` of a workload's map.
pub(super) fn read<'a>(workload: &'a Node, task_keys: &[&str], builder: &mut Builder<'a>) -> Result<()> {
    for node in workload.list("tasks")? {
        let (spec, extras) =
            node.decode_with_extras::<TaskSpec>(task_keys).map_err(|error| match node.get("name") {
                Some(name) => error.about(format_args!("task `{}`", name.text().unwrap_or_default())),
                None => error,
            })?;
        for &parent in spec.after.iter().flatten() {
            builder.link(Link::new(parent, spec.name, node.place_of("after").line as usize))?;
        }
        let task = Task {
            length: spec.length.map(|length| length.0).or(spec.runtime.map(|runtime| runtime.0 * REFERENCE_MIPS)),
            times: spec.times.map(|times| Times::Named(times.into_iter().map(|(vm, time)| (vm, time.0)).collect())),
            noise: spec.noise,
            cores: spec.cores.unwrap_or(1),
            ram: spec.ram.unwrap_or_default().0,
            resources: spec.resources.unwrap_or_default().0,
            vms: spec.vms.map(Into::into),
            group: spec.group.and_then(|group| builder.group(group)),
            command: spec.command.map(Into::into),
            extras,
            place: node.place.clone(),
            ..Task::new(spec.name, 0.0)
        };
        if spec.length.is_some() && spec.runtime.is_some() {
            return Err(task.error("has both a `length` and a `runtime`; give one"));
        }
        if spec.runtime.is_some() {
            builder.has_runtimes();
        }
        builder.add(task, spec.count, spec.release, spec.deadline)?;
    }
    for node in workload.list("edges")? {
        let EdgeSpec { from, to, size, delay, lag } = node.decode()?;
        let (size, delay) = (size.unwrap_or_default().0, delay.map(|delay| delay.0));
        builder.link(Link {
            size,
            delay,
            lag: lag.unwrap_or_default().0,
            ..Link::new(from, to, node.place.line as usize)
        })?;
    }
    Ok(())
}
