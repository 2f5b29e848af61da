//! Tasks and the edges between them, before they meet any hardware.

use std::sync::Arc;

use super::{Extras, REFERENCE_MIPS};
use crate::Place;

/// The work to be scheduled.
///
/// ```
/// use metasched::model::{Edge, Task, Workload};
///
/// let mut workload = Workload::of([Task::new("fetch", 4000.0), Task::timed("align", 360.0)]);
/// workload.edges.push(Edge::new(0, 1, 200.0));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    /// The tasks, in file order.
    pub tasks: Vec<Task>,
    /// What must finish before what. No pair of tasks has two.
    pub edges: Vec<Edge>,
    /// What a user should know of how the file was read, such as rows left out.
    pub notes: Vec<String>,
}

/// A unit of work. It needs a `length` or `times`.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// Its own name.
    pub name: String,
    /// The name that it shares with tasks of its kind: a `count`'s, a process's or a job type's.
    pub group: Option<Arc<str>>,
    /// The shell command that does its work.
    pub command: Option<Arc<str>>,
    /// Million instructions.
    pub length: Option<f64>,
    /// Its seconds on each VM that can run it. They take the place of `length`.
    pub times: Option<Times>,
    /// How its runtime varies, in place of the run's `noise`.
    pub noise: Option<super::Noise>,
    /// The cores that it holds.
    pub cores: u32,
    /// The memory that it holds, in MB.
    pub ram: f64,
    /// The GPUs, licences and the like that it holds.
    pub resources: super::Resources,
    /// Its earliest start.
    pub release: f64,
    /// Its latest finish; infinite if it has none.
    pub deadline: f64,
    /// The only VMs or groups that may run it.
    pub vms: Option<Arc<[String]>>,
    /// The keys that a problem declares for tasks.
    pub extras: Extras,
    /// Where it was defined.
    pub place: Place,
}

/// A task's seconds, VM by VM.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Times {
    /// By the name of a VM or group. A VM's own name wins over its group's.
    Named(Arc<[(String, f64)]>),
    /// One for every VM, in order: a row of an ETC matrix.
    Row(Arc<[f64]>),
}

/// A dependency, between indices into [`Workload::tasks`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The parent.
    pub from: u32,
    /// The child.
    pub to: u32,
    /// The data passed, in MB.
    pub size: f64,
    /// Seconds between different VMs, in place of the network's.
    pub delay: Option<f64>,
    /// The least seconds from the parent's end to the child's start, on any VMs. A transfer runs meanwhile.
    pub lag: f64,
}

impl Workload {
    /// Independent tasks.
    pub fn of(tasks: impl IntoIterator<Item = Task>) -> Self {
        Self { tasks: tasks.into_iter().collect(), ..Self::default() }
    }
}

impl Task {
    /// A one-core task of `length` million instructions.
    pub fn new(name: impl Into<String>, length: f64) -> Self {
        Self {
            name: name.into(),
            group: None,
            command: None,
            length: Some(length),
            times: None,
            noise: None,
            cores: 1,
            ram: 0.0,
            resources: super::Resources::default(),
            release: 0.0,
            deadline: f64::INFINITY,
            vms: None,
            extras: Extras::default(),
            place: Place::default(),
        }
    }

    /// A task that takes `runtime` seconds on a 1000 MIPS core.
    pub fn timed(name: impl Into<String>, runtime: f64) -> Self {
        Self::new(name, runtime * REFERENCE_MIPS)
    }

    /// A task with its own seconds on every VM.
    pub fn with_times(name: impl Into<String>, times: impl Into<Arc<[f64]>>) -> Self {
        Self { length: None, times: Some(Times::Row(times.into())), ..Self::new(name, 0.0) }
    }

    /// An error about this task, at its place.
    pub fn error(&self, message: impl std::fmt::Display) -> crate::Error {
        self.place.error(format_args!("task `{}` {message}", self.name))
    }
}

impl Edge {
    /// An edge that carries `size` MB.
    pub fn new(from: u32, to: u32, size: f64) -> Self {
        Self { from, to, size, delay: None, lag: 0.0 }
    }
}
