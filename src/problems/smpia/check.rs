//! Scores a schedule from anywhere. It shares no code with the simulation or its metrics.

use std::ops::Range;
use std::sync::Arc;

use super::Smpia;
use super::traffic::Traffic;
use crate::Result;
use crate::error::ensure;
use crate::formats::MAX_TASKS;
use crate::model::units::Count;
use crate::model::{Edge, Instance, Rules, Slot, Task, Timeline, Workload};
use crate::schedule::{Allowance, Row, Rule, Solution, Violation, replay_delayed};
use crate::text::figure;

impl Smpia {
    /// Scores a schedule against the hardware model, the windows and the outages. Rows with no start times
    /// run in the listed order, each as early as it can.
    pub fn check(&self, rows: &[Row]) -> Result<Solution> {
        let (instance, origins) = expand(&self.traffic)?;
        let instance = &Arc::new(instance.under(Rules::Format1));
        let mut replay = replay_delayed(instance, rows, |task, vm, start| self.earliest(instance, task, vm, start))?;
        let slots = instance.tasks().iter().zip(&replay.slots);
        replay.violations.extend(slots.filter_map(|(task, slot)| self.fault(instance, task, (*slot)?)));
        let migrations = migrations(rows)?;
        let mut solution =
            self.criteria.check(instance, replay, |timeline| metrics(instance, &origins, timeline, migrations));
        solution.objective = solution.objective.filter(|objective| !objective.is_nan());
        solution.notes.extend_from_slice(&self.traffic.notes);
        Ok(solution)
    }

    /// A VM's outages that end after `time`.
    fn outages_after(&self, vm: usize, time: f64) -> &[Range<f64>] {
        let outages = &self.conditions.outages[vm];
        &outages[outages.partition_point(|outage| outage.end <= time)..]
    }

    /// The first start from which a task is admitted and runs clear of every outage that has an end.
    fn earliest(&self, instance: &Instance, task: usize, vm: usize, start: f64) -> f64 {
        let mut start = start.max(self.conditions.admission(instance.tasks()[task].release));
        for outage in self.outages_after(vm, start) {
            if outage.end.is_infinite() || (start < outage.start && start + instance.duration(task, vm) <= outage.start)
            {
                break;
            }
            start = outage.end;
        }
        start
    }

    fn fault(&self, instance: &Instance, task: &Task, slot: Slot) -> Option<Violation> {
        let (Slot { vm, start, finish }, slack) = (slot, Allowance::six_decimals([&slot]).at(slot.finish));
        let admission = self.conditions.admission(task.release);
        if admission > task.release && start + slack < admission {
            let (start, admission) = (figure(start), figure(admission));
            let fault = format!("starts at {start}, before its window is admitted at {admission}");
            return Some(Rule::Release.broken_by(&task.name, fault));
        }
        let outage = self.outages_after(vm, start + slack).first().filter(|outage| outage.start + slack < finish)?;
        let end = if outage.end.is_finite() { format!("to {}", figure(outage.end)) } else { "with no end".to_owned() };
        let (vm, from) = (&instance.vms()[vm].name, figure(outage.start));
        let fault = format!("runs on VM `{vm}` while that is down, in its outage from {from} {end}");
        Some(Rule::Problem.broken_by(&task.name, fault))
    }
}

/// The sum of the column `migrations`; NaN without it, because a timeline does not show them.
fn migrations(rows: &[Row]) -> Result<f64> {
    let of_row = |row: &Row| match row.extra("migrations").map(|cell| cell.parse()) {
        Some(Ok(Count(count))) => Ok(count as f64),
        Some(Err(error)) => Err(error.about("column `migrations`").at(&row.place)),
        None => Ok(f64::NAN),
    };
    rows.iter().map(of_row).sum()
}

/// When a flow's transaction arrived, and whether that is big.
type Origin = (f64, bool);

/// Every flow as a task of its own.
fn expand(traffic: &Traffic) -> Result<(Instance, Vec<Origin>)> {
    if traffic.is_plain() {
        let origins = traffic.jobs.iter().map(|job| (job.origin, job.is_big));
        return Ok((Instance::clone(&traffic.instance), origins.collect()));
    }
    ensure(traffic.total_flows() <= MAX_TASKS, format_args!("`check` takes at most {MAX_TASKS} flows"))?;
    let (mut workload, mut origins) = (Workload::default(), Vec::new());
    workload.tasks.reserve_exact(traffic.total_flows());
    for (index, transaction) in traffic.transactions.iter().enumerate() {
        append(&mut workload, traffic, index);
        origins.resize(workload.tasks.len(), (transaction.arrival, traffic.jobs[traffic.jobs_in(index).start].is_big));
    }
    Ok((Instance::new(workload, traffic.instance.hardware().clone())?, origins))
}

/// In the order of [`METRICS`](super::measure::METRICS).
fn metrics(instance: &Instance, origins: &[Origin], timeline: &Timeline, migrations: f64) -> Vec<f64> {
    let (mut ms, mut tet, mut waits) = (0.0_f64, 0.0, [Vec::new(), Vec::new()]);
    for (task, (slot, &(arrival, is_big))) in timeline.slots.iter().zip(origins).enumerate() {
        let inputs = instance.graph().inputs(task).iter().map(|edge| {
            let parent = timeline.slots[edge.from as usize];
            parent.finish + instance.hardware().transfer(edge, parent.vm, slot.vm)
        });
        let ready = inputs.fold(instance.tasks()[task].release, f64::max);
        waits[usize::from(is_big)].push((slot.start - ready).max(0.0));
        ms = ms.max(slot.finish - arrival);
        tet += slot.finish - slot.start;
    }
    let all = max_and_p95(waits.concat());
    let [small, big] = waits.map(max_and_p95);
    [&[ms, tet, resource_use(instance, timeline)][..], &all, &[migrations], &small, &big].concat()
}

/// Adds a transaction's flows. A job's repeats form a chain, which takes its inputs first and gives its outputs last.
fn append(workload: &mut Workload, traffic: &Traffic, transaction: usize) {
    let (jobs, arrival) = (traffic.jobs_in(transaction), traffic.transactions[transaction].arrival);
    let mut chains = Vec::with_capacity(jobs.len());
    for (job, rounds) in traffic.rounds(transaction) {
        let (model, first) = (&traffic.instance.tasks()[job], workload.tasks.len() as u32);
        for round in 1..=rounds {
            let (release, deadline) = (arrival + model.release, arrival + model.deadline);
            let mut task = Task { release, deadline, ..model.clone() };
            task.extras = Default::default();
            traffic.write_name(&mut task.name, transaction, job, round);
            workload.tasks.push(task);
        }
        let last = workload.tasks.len() as u32 - 1;
        workload.edges.extend((first..last).map(|from| Edge { delay: Some(0.0), ..Edge::new(from, from + 1, 0.0) }));
        chains.push((first, last));
    }
    let chain = |job: u32| chains[job as usize - jobs.start];
    let edges = jobs.clone().flat_map(|job| traffic.instance.graph().inputs(job));
    workload.edges.extend(edges.map(|&edge| Edge { from: chain(edge.from).1, to: chain(edge.to).0, ..edge }));
}

fn max_and_p95(mut waits: Vec<f64>) -> [f64; 2] {
    waits.sort_unstable_by(f64::total_cmp);
    let nearest_rank = (95 * waits.len()).div_ceil(100);
    waits.last().map_or([f64::NAN; 2], |&longest| [longest, waits[nearest_rank - 1]])
}

fn resource_use(instance: &Instance, timeline: &Timeline) -> f64 {
    let (vms, makespan) = (instance.vms(), timeline.makespan());
    // An idle VM scores 1, for its free memory. Each task adds its share of the cores, and takes its share of that.
    let mut total = vms.len() as f64;
    for (task, slot) in instance.tasks().iter().zip(&timeline.slots).filter(|(_, slot)| slot.finish > slot.start) {
        let memory = if task.ram > 0.0 { task.ram / vms[slot.vm].ram } else { 0.0 };
        total +=
            (f64::from(task.cores) / f64::from(vms[slot.vm].cores) - memory) * (slot.finish - slot.start) / makespan;
    }
    100.0 * total / vms.len() as f64
}
