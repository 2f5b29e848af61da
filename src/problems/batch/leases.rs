//! Chooses how many billing intervals to buy of each VM, and then looks for a schedule that fits in them.
//!
//! Each trial draws a cheaper set of leases near the best one. With each core's tasks by due date (Jackson, 1955), it
//! anneals the sum over cores of the greatest lateness, where the end of a lease is a due date too.

use super::Batch;
use crate::engine::independent::{Cores, Job, greatest, rank};
use crate::model::{Metric, later};
use crate::search::{Context, Problem, Rng, between};

/// A move costs a pass over two queues, and with more tasks than this there is little left to gain.
const MOST_TASKS: usize = 1000;
/// A trial ends after so many moves for each task without less lateness.
const PATIENCE: usize = 60;
/// The range of the trials' temperatures, in mean task times.
const TEMPERATURES: (f64, f64) = (0.01, 0.1);
/// The search ends after so many draws in a row that could not hold the tasks.
const MOST_DRAWS: usize = 2000;

pub(super) fn applies(Batch { model, .. }: &Batch) -> bool {
    let is_limited = model.criteria.deadline().is_some() || model.criteria.has_task_deadlines();
    let is_for_cost = model.criteria.weights().all(|(metric, _)| metric == Metric::COST);
    (is_for_cost || is_limited && model.criteria.optimises(Metric::COST))
        && model.cores.instance.hardware().billing.is_some()
        && model.cores.tasks() <= MOST_TASKS
}

pub(super) fn search(context: &mut Context<'_, Batch>) {
    let (batch, mut draws) = (context.problem(), 0);
    while draws < MOST_DRAWS && context.is_running() && context.proceed() {
        let start = context.best().genome.clone();
        let Some(ends) = draw(batch, &start, &mut context.rng) else {
            draws += 1;
            continue;
        };
        draws = 0;
        if let Some(genome) = Packing::new(batch, &ends).and_then(|packing| packing.anneal(start, context)) {
            context.offer(&genome, batch.evaluate(&genome));
        }
    }
}

/// When each VM's lease would end, after some have lost intervals and others have gained some; none if that saves
/// nothing or has too little room.
fn draw(Batch { model, .. }: &Batch, genome: &[u16], rng: &mut Rng) -> Option<Vec<f64>> {
    let (cores, hardware) = (&model.cores, model.cores.instance.hardware());
    let (interval, finishes, mut ends) = (hardware.billing?, cores.finishes(genome), vec![0.0; hardware.vms.len()]);
    for core in genome.iter().map(|&core| usize::from(core)) {
        ends[cores.vm(core)] = later(ends[cores.vm(core)], hardware.billed(finishes[core]));
    }
    let bill =
        |ends: &[f64]| ends.iter().zip(&hardware.vms).map(|(end, vm)| end * vm.price.unwrap_or(0.0)).sum::<f64>();
    let (before, longest) = (bill(&ends), greatest(ends.iter().copied()));
    for _ in 0..=rng.below(3) {
        let end = &mut ends[cores.vm(rng.pick(genome).into())];
        *end = if rng.chance(0.5) { later(*end - interval, 0.0) } else { 0.0 };
    }
    for _ in 0..rng.below(4) {
        let vm = rng.below(ends.len());
        ends[vm] = if rng.chance(0.5) { ends[vm] + interval } else { later(ends[vm], longest) };
    }
    let saves = bill(&ends) < before * (1.0 - 1e-9);
    ends.iter_mut().for_each(|end| *end = end.min(model.criteria.deadline().unwrap_or(f64::INFINITY)));
    let has_room = |(lengths, speeds): (&[f64], &[f64])| {
        let room = |core: usize| later(ends[cores.vm(core)] - cores.boots[core], 0.0) * speeds[core];
        (0..cores.count()).map(room).sum::<f64>() >= lengths.iter().sum::<f64>() * (1.0 - 1e-9)
    };
    (saves && cores.proportional().is_none_or(has_room)).then_some(ends)
}

struct Packing<'a> {
    cores: &'a Cores,
    ends: &'a [f64],
    dues: Vec<f64>,
    /// The cores of the VMs that are leased.
    open: Vec<usize>,
    /// Each core's jobs by due date, and their greatest lateness.
    queues: Vec<(Vec<Job>, f64)>,
}

impl<'a> Packing<'a> {
    /// None if some task would be late even on a core of its own.
    fn new(Batch { model, .. }: &'a Batch, ends: &'a [f64]) -> Option<Self> {
        let (cores, binds) = (&*model.cores, model.criteria.has_task_deadlines());
        let dues =
            cores.instance.tasks().iter().map(|task| if binds { task.deadline } else { f64::INFINITY }).collect();
        let open = (0..cores.count()).filter(|&core| ends[cores.vm(core)] > 0.0).collect();
        let packing = Self { cores, ends, dues, open, queues: vec![(Vec::new(), 0.0); cores.count()] };
        (0..cores.tasks()).all(|task| packing.open.iter().any(|&core| packing.fits(task, core))).then_some(packing)
    }

    fn job(&self, task: usize, core: usize) -> Job {
        let due = self.dues[task].min(self.ends[self.cores.vm(core)]);
        Job { time: self.cores.time(task, core), due, task: task as u32 }
    }

    fn fits(&self, task: usize, core: usize) -> bool {
        self.cores.encoding.allows(task, core as u16) && self.lateness(core, &[self.job(task, core)]) == 0.0
    }

    fn lateness(&self, core: usize, jobs: &[Job]) -> f64 {
        let mut finish = self.cores.boots[core];
        greatest(jobs.iter().map(|job| {
            finish += job.time;
            finish * (1.0 - 1e-12) - job.due
        }))
    }

    /// Writes a core's queue to `into` as it would be without one task and with another.
    fn edit(&self, core: usize, leaves: Option<usize>, joins: Option<usize>, into: &mut (Vec<Job>, f64)) {
        let jobs = &mut into.0;
        jobs.clear();
        jobs.extend(self.queues[core].0.iter().filter(|job| Some(job.task as usize) != leaves));
        if let Some(job) = joins.map(|task| self.job(task, core)) {
            jobs.insert(jobs.partition_point(|other| other.due < job.due), job);
        }
        into.1 = self.lateness(core, jobs);
    }

    /// A genome near this one in which no task is late.
    fn anneal(mut self, mut genome: Vec<u16>, context: &mut Context<'_, Batch>) -> Option<Vec<u16>> {
        let (mut source, mut sink, mut work) = ((Vec::new(), 0.0), (Vec::new(), 0.0), 0.0);
        for (task, core) in genome.iter_mut().enumerate() {
            if !self.fits(task, usize::from(*core)) {
                let fitting = self.open.iter().filter(|&&core| self.fits(task, core));
                *core = *fitting.min_by_key(|&&core| (rank(self.queues[core].1), self.queues[core].0.len()))? as u16;
            }
            self.edit(usize::from(*core), None, Some(task), &mut sink);
            std::mem::swap(&mut self.queues[usize::from(*core)], &mut sink);
            work += self.cores.time(task, usize::from(*core));
        }
        let temperature = between(TEMPERATURES.0, TEMPERATURES.1, context.rng.unit()) * work / genome.len() as f64;
        let mut late = self.queues.iter().filter(|queue| queue.1 > 0.0).count();
        let (mut change, mut lowest, mut failures) = (0.0, 0.0, 0);
        while late > 0 {
            failures += 1;
            (failures <= PATIENCE * genome.len() && context.proceed()).then_some(())?;
            let (task, to) = (context.rng.below(genome.len()), context.rng.pick(&self.open));
            let from = usize::from(genome[task]);
            let jobs = &self.queues[to].0;
            let other = jobs.get(context.rng.below(jobs.len() * 3 / 2 + 1)).map(|job| job.task as usize);
            if from == to || !self.fits(task, to) || other.is_some_and(|other| !self.fits(other, from)) {
                continue;
            }
            self.edit(from, Some(task), other, &mut source);
            self.edit(to, other, Some(task), &mut sink);
            let rise = source.1 + sink.1 - self.queues[from].1 - self.queues[to].1;
            if rise <= temperature * context.rng.exponential() {
                for (core, queue, task) in [(from, &mut source, other), (to, &mut sink, Some(task))] {
                    late = late + usize::from(queue.1 > 0.0) - usize::from(self.queues[core].1 > 0.0);
                    std::mem::swap(&mut self.queues[core], queue);
                    task.into_iter().for_each(|task| genome[task] = core as u16);
                }
                change += rise;
                if change < lowest - 1e-3 * temperature {
                    (lowest, failures) = (change, 0);
                }
            }
        }
        Some(genome)
    }
}
