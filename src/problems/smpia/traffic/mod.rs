//! The work that arrives, in compact form: a few templates, and the transactions that copy them.
//!
//! A plain workload is one template, copied once at time 0, whose jobs arrive by their release times.

mod drawn;
mod groups;
mod listed;
mod read;

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

pub use read::files;

use crate::model::Instance;
use crate::search::{Rng, Seed};

/// The most flows in a run.
pub const MAX_FLOWS: usize = 50_000_000;

/// What the simulation needs of a task, besides the task itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Job {
    /// Million instructions on each of its cores.
    pub length: f64,
    /// Over all of its cores.
    pub work: f64,
    /// When its transaction, or connected group of tasks, begins; counted from the arrival.
    pub origin: f64,
    /// The probability that it must run again.
    pub repeat: f64,
    pub is_big: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Transaction {
    pub arrival: f64,
    pub template: u32,
    /// Its position in the file or the generated series, which names it.
    pub number: u32,
}

#[derive(Debug)]
enum Naming {
    /// Flows are the workload's own tasks.
    Tasks,
    /// `t0`, `t1` and so on.
    Numbers,
    Given(Vec<String>),
}

#[derive(Debug)]
pub struct Traffic {
    /// The jobs of all templates, on the hardware. Releases and deadlines count from an arrival.
    pub instance: Arc<Instance>,
    pub jobs: Vec<Job>,
    /// In order of arrival.
    pub transactions: Vec<Transaction>,
    /// The number of flows in small transactions and in big ones, repeats included.
    pub flows: [usize; 2],
    /// What a user should know of how the templates and arrivals were read.
    pub notes: Vec<String>,
    templates: Vec<Range<usize>>,
    naming: Naming,
    seed: Seed,
}

impl Traffic {
    /// A workload that plays by its release times. Each connected group of tasks begins at its first release.
    pub fn of_tasks(instance: Arc<Instance>) -> Self {
        let (mut jobs, members) = (jobs_of(&instance), groups::connected(&instance));
        let groups = members.chunk_by(|a, b| a.0 == b.0).map(|group| group.iter().map(|&(_, job)| job));
        for (group, is_big) in groups.clone().zip(groups::above_mean(&jobs, groups)) {
            let origin = group.clone().map(|job| instance.tasks()[job].release).fold(f64::INFINITY, f64::min);
            group.for_each(|job| jobs[job] = Job { origin, is_big, ..jobs[job] });
        }
        let big = jobs.iter().filter(|job| job.is_big).count();
        Self {
            instance,
            transactions: vec![Transaction { arrival: 0.0, template: 0, number: 0 }],
            flows: [jobs.len() - big, big],
            notes: Vec::new(),
            templates: Vec::from_iter(Some(0..jobs.len())),
            naming: Naming::Tasks,
            seed: Seed::default(),
            jobs,
        }
    }

    /// Whether the flows are the instance's own tasks.
    pub fn is_plain(&self) -> bool {
        matches!(self.naming, Naming::Tasks)
    }

    pub fn total_flows(&self) -> usize {
        self.flows.iter().sum()
    }

    pub fn jobs_in(&self, transaction: usize) -> Range<usize> {
        self.templates[self.transactions[transaction].template as usize].clone()
    }

    /// A transaction's jobs, each with the number of times that it runs. Every transaction has its own
    /// stream, so that no other arrival changes the draw.
    pub fn rounds(&self, transaction: usize) -> impl Iterator<Item = (usize, u16)> {
        let mut rng = Rng::new(self.seed.stream(transaction as u64));
        self.jobs_in(transaction).map(move |job| {
            let (repeat, mut rounds) = (self.jobs[job].repeat, 1);
            while repeat > 0.0 && rounds < u16::MAX && rng.chance(repeat) {
                rounds += 1;
            }
            (job, rounds)
        })
    }

    /// Writes a flow's name over `name`: `t7.small.review`, and `t7.small.review#2` for its repeat.
    pub fn write_name(&self, name: &mut String, transaction: usize, job: usize, round: u16) {
        let (task, number) = (&self.instance.tasks()[job].name, self.transactions[transaction].number);
        name.clear();
        match &self.naming {
            Naming::Tasks => {}
            Naming::Numbers => _ = write!(name, "t{number}."),
            Naming::Given(names) => name.extend([&names[number as usize], "."]),
        }
        name.push_str(task);
        if round > 1 {
            _ = write!(name, "#{round}");
        }
    }
}

fn jobs_of(instance: &Instance) -> Vec<Job> {
    let lengths = instance.tasks().iter().zip(0..).map(|(task, index)| (length_of(instance, index), task.cores));
    lengths.map(|(length, cores)| Job { length, work: length * f64::from(cores), ..Job::default() }).collect()
}

/// A task that has only `times` gets the mean of the lengths that they imply.
fn length_of(instance: &Instance, task: usize) -> f64 {
    let stated = instance.tasks()[task].length.unwrap_or(0.0);
    if stated > 0.0 || instance.tasks()[task].times.is_none() {
        return stated;
    }
    let vms = instance.allowed(task).iter().map(|&vm| usize::from(vm));
    vms.clone().map(|vm| instance.duration(task, vm) * instance.vms()[vm].mips).sum::<f64>() / vms.len() as f64
}
