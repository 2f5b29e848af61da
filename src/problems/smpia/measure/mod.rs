//! The metrics, gathered as flows finish, so that no timeline need be kept.

mod profile;
mod tail;

use profile::Profile;
use tail::Tail;

use super::Flow;
use super::traffic::Traffic;
use crate::engine::billing::Tally;
use crate::model::{Hardware, Metric, Slot};
use crate::schedule::{Allowance, Criteria, Rule, Solution, Violation, is_late};
use crate::search::Score;
use crate::text::figure;

/// The most flows that a result names for one kind of fault. It counts the rest.
pub const NAMED_FLOWS: usize = 1000;

/// The problem's own metrics, in the order in which they are passed around.
pub const METRICS: [Metric; 10] = [
    Metric::min("ms", "longest transaction, from arrival to finish"),
    Metric::min("tet", "sum of the flows' durations"),
    Metric::max("ru", "100 x the mean over VMs of busy share + free share of RAM"),
    Metric::min("max_wait", "longest time from ready to start"),
    Metric::min("p95_wait", "95th percentile of the time from ready to start"),
    Metric::min("migrations", "moves of a flow from one VM to another"),
    Metric::min("max_wait_small", "max_wait within small transactions"),
    Metric::min("p95_wait_small", "p95_wait within small transactions"),
    Metric::min("max_wait_big", "max_wait within big transactions"),
    Metric::min("p95_wait_big", "p95_wait within big transactions"),
];

pub struct Statistics<'a> {
    hardware: &'a Hardware,
    criteria: &'a Criteria,
    tally: Tally,
    longest: f64,
    durations: f64,
    migrations: u64,
    /// MB x seconds, VM by VM.
    memory: Vec<f64>,
    /// Small transactions, then big ones.
    waits: [Tail; 2],
    profile: Profile,
    late_flows: usize,
    late: Vec<Violation>,
}

impl<'a> Statistics<'a> {
    pub fn new(traffic: &'a Traffic, criteria: &'a Criteria) -> Self {
        let (hardware, tail) = (traffic.instance.hardware(), Tail::new(traffic.total_flows()));
        Self {
            hardware,
            criteria,
            tally: Tally::new(hardware.vms.len()),
            longest: 0.0,
            durations: 0.0,
            migrations: 0,
            memory: vec![0.0; hardware.vms.len()],
            waits: [tail.clone(), tail],
            profile: Profile::new(),
            late_flows: 0,
            late: Vec::new(),
        }
    }

    #[inline]
    pub fn add(&mut self, flow: &Flow<'_>, slot: Slot) {
        let (duration, wait) = (slot.finish - slot.start, slot.start - flow.record.ready);
        self.tally.add(&slot, flow.task().cores, flow.release(), flow.deadline());
        self.longest = self.longest.max(slot.finish - flow.arrival());
        self.durations += duration;
        self.migrations += u64::from(flow.record.migrations);
        self.memory[slot.vm] += duration * flow.task().ram;
        self.waits[usize::from(flow.job.is_big)].add(wait);
        self.profile.add(slot.start, wait, flow.job.is_big);
        if self.criteria.has_task_deadlines() && is_late(slot.finish, flow.deadline(), Allowance::EXACT) {
            self.add_late(flow, slot);
        }
    }

    #[cold]
    fn add_late(&mut self, flow: &Flow<'_>, slot: Slot) {
        self.late_flows += 1;
        if self.late.len() < NAMED_FLOWS {
            let (finish, deadline) = (figure(slot.finish), figure(flow.deadline()));
            let message = format!("flow `{}` finishes at {finish}, after its deadline of {deadline}", flow.name());
            self.late.push(Violation { rule: Rule::TaskDeadline, task: Some(flow.name()), message });
        }
    }

    pub fn finished(&self) -> usize {
        self.waits.iter().map(|tail| tail.count).sum()
    }

    /// A score that the finished run cannot beat. Its objective is NaN where a metric could still fall.
    pub fn floor(&self) -> Score {
        let mut shared = self.tally.metrics(self.hardware);
        (shared.utilization, shared.imbalance) = (f64::NAN, f64::NAN);
        self.criteria.score(&shared, &self.own_metrics(f64::NAN, [f64::NAN; 3]))
    }

    /// The result, as yet with no schedule.
    pub fn close(self) -> Solution {
        let [small, big] = &self.waits;
        let percentiles = [Tail::p95(&[small, big]), Tail::p95(&[small]), Tail::p95(&[big])];
        let own = self.own_metrics(self.resource_use(), percentiles);
        let mut solution =
            self.criteria.summarise(self.tally.metrics(self.hardware), self.tally.leases(self.hardware), &own);
        let unnamed = self.late_flows - self.late.len();
        let rest = Rule::TaskDeadline.broken(format!("{unnamed} more flows finish after their deadlines"));
        solution.violations.extend(self.late.into_iter().chain((unnamed > 0).then_some(rest)));
        solution.views.push(self.profile.view());
        solution
    }

    fn own_metrics(&self, ru: f64, [p95, p95_small, p95_big]: [f64; 3]) -> [f64; METRICS.len()] {
        let ([small, big], migrations) = (self.waits.each_ref().map(|tail| tail.longest), self.migrations as f64);
        [self.longest, self.durations, ru, small.max(big), p95, migrations, small, p95_small, big, p95_big]
    }

    /// Eq. 3 and 4.
    fn resource_use(&self) -> f64 {
        let makespan = self.tally.metrics(self.hardware).makespan;
        let share = |used: f64, whole: f64| if used > 0.0 { used / (whole * makespan) } else { 0.0 };
        let vms = self.hardware.vms.iter().zip(&self.tally.usage).zip(&self.memory);
        let uses = vms.map(|((vm, usage), &memory)| share(usage.busy, vm.cores.into()) + 1.0 - share(memory, vm.ram));
        100.0 * uses.sum::<f64>() / self.memory.len() as f64
    }
}
