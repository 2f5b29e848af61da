//! The best launch times for one order of the tasks, as a linear program over [differences](super::differences) of
//! times. A budget enters by its Lagrange multiplier, and billing intervals by branch and bound.

use super::differences::{Differences, ORIGIN};
use super::sequence::{NONE, Sequence};
use crate::engine::billing::Usage;
use crate::engine::player::Player;
use crate::engine::tables::{Direction, Tables};
use crate::model::{Metric, Metrics, later};
use crate::schedule::{Criteria, Plan};
use crate::search::Score;

/// The node of the makespan. Then come each task's start, each task's end past its deadline, and the leases.
const END: usize = 1;
/// The most steps in the search for a budget's multiplier. Each finds a new corner, and there are few.
const MULTIPLIERS: usize = 12;

/// A VM in use.
struct Lease {
    vm: usize,
    /// The node of the time when it is up. The next two are its release, and the end of the time paid for.
    up: usize,
    /// The arcs that keep the time paid for, past its boot, above a floor and below a cap.
    limits: [usize; 2],
    /// Its price and its idle joules, for a second.
    rates: [f64; 2],
}

/// What the program can ask of the search around it.
pub trait Incumbent {
    /// The best score so far.
    fn score(&self) -> Score;
    /// Tries the VMs up at these times.
    fn offer(&mut self, up: impl Iterator<Item = (usize, f64)>);
}

pub struct Program<'a> {
    tables: &'a Tables,
    criteria: &'a Criteria,
    system: Differences,
    leases: Vec<Lease>,
    lease_of: Vec<usize>,
    durations: Vec<f64>,
    spans: Vec<(usize, usize, f64)>,
    /// The metrics with no lease, from which a solution's differ only in what the times decide.
    base: Metrics,
    /// What a unit of each metric adds to the objective.
    weights: Metrics,
}

impl<'a> Program<'a> {
    pub fn new(tables: &'a Tables, criteria: &'a Criteria) -> Self {
        let (system, leases, lease_of, durations, spans, base, weights) = Default::default();
        Self { tables, criteria, system, leases, lease_of, durations, spans, base, weights }
    }

    /// States the program of a plan that has been played, has these `metrics` and `usage`, and keeps its deadlines.
    pub fn state(&mut self, plan: &Plan, played: &Player<'_>, sequence: &Sequence, metrics: Metrics, usage: &[Usage]) {
        let (tables, criteria, slots) = (played.as_played(), self.criteria, &played.slots);
        let (vms, tasks, is_front) = (tables.instance.vms(), slots.len(), criteria.objectives() > 1);
        self.weigh(metrics);
        let first_lease = END + 1 + tasks * if self.weights.tardiness > 0.0 { 2 } else { 1 };
        self.leases.clear();
        self.lease_of.resize(vms.len(), 0);
        for vm in (0..vms.len()).filter(|&vm| usage[vm].is_used()) {
            let rates = [vms[vm].price.unwrap_or(0.0) / 3600.0, vms[vm].watts.map_or(0.0, |watts| watts.idle)];
            self.base.energy -= rates[1] * usage[vm].lease(&vms[vm]);
            self.lease_of[vm] = first_lease + 3 * self.leases.len();
            self.leases.push(Lease { vm, up: self.lease_of[vm], limits: [0; 2], rates });
        }
        self.durations.clear();
        self.durations.extend(slots.iter().enumerate().map(|(task, slot)| tables.duration(task, slot.vm)));

        let (system, start) = (&mut self.system, |task: usize| END + 1 + task);
        system.reset(first_lease + 3 * self.leases.len());
        self.leases.iter().for_each(|lease| _ = system.require(ORIGIN, lease.up, played.up[lease.vm]));
        for task in plan.order.iter().map(|&task| task as usize) {
            let (vm, duration, own) = (slots[task].vm, self.durations[task], start(task));
            let (up, deadline) = (self.lease_of[vm], tables.tasks[task].deadline);
            system.require(up, own, 0.0);
            if tables.tasks[task].release > 0.0 {
                system.require(ORIGIN, own, tables.tasks[task].release);
            }
            for edge in tables.parents(task) {
                let (parent, from) = (edge.task(), slots[edge.task()].vm);
                let transfer = tables.transfer(edge, from, vm);
                system.require(start(parent), own, self.durations[parent] + transfer);
                if edge.is_transfer(from, vm) {
                    system.require(up, own, transfer);
                    system.require(up, self.lease_of[from] + 1, transfer);
                    system.require(start(parent), self.lease_of[from] + 1, self.durations[parent] + transfer);
                }
            }
            for &(parent, lag) in tables.lags(task, Direction::Forward) {
                system.require(start(parent), own, self.durations[parent] + lag);
            }
            let (next, heir) = (sequence.next[task], sequence.heir[task]);
            if next != heir {
                system.require(own, start(next as usize), 0.0);
            }
            if heir != NONE {
                system.require(own, start(heir as usize), duration);
            } else {
                system.require(own, up + 1, duration);
                system.require(own, END, duration);
            }
            // A front has no weights, so there no other objective may get worse.
            let due = if is_front && criteria.uses(Metric::FLOWTIME) { 0.0 } else { deadline };
            if self.weights.tardiness > 0.0 {
                system.require(ORIGIN, own + tasks, if deadline.is_finite() { deadline } else { 0.0 });
                system.require(own, own + tasks, if deadline.is_finite() { duration } else { f64::NEG_INFINITY });
            } else if due.is_finite() {
                system.require(own, ORIGIN, duration - later(due, slots[task].finish));
            }
        }
        let is_timed = is_front && (criteria.optimises(Metric::MAKESPAN) || criteria.optimises(Metric::UTILIZATION));
        let deadline = if is_timed { 0.0 } else { criteria.deadline().unwrap_or(f64::INFINITY) };
        system.require(END, ORIGIN, -later(deadline, metrics.makespan));
        for Lease { up, limits, .. } in &mut self.leases {
            system.require(*up + 1, *up + 2, 0.0);
            *limits = [system.require(*up, *up + 2, 0.0), system.require(*up + 2, *up, f64::NEG_INFINITY)];
        }
    }

    fn weigh(&mut self, metrics: Metrics) {
        let criteria = self.criteria;
        let timed = |metric| if criteria.objectives() == 1 { criteria.weight(metric) } else { 0.0 };
        // Utilization is busy time over the makespan, and counts by its slope.
        let slope = if metrics.makespan > 0.0 { metrics.utilization / metrics.makespan } else { 0.0 };
        self.weights = Metrics {
            makespan: timed(Metric::MAKESPAN) - timed(Metric::UTILIZATION) * slope,
            flowtime: timed(Metric::FLOWTIME),
            tardiness: timed(Metric::TARDINESS),
            cost: criteria.weight(Metric::COST),
            energy: criteria.weight(Metric::ENERGY),
            ..Metrics::default()
        };
        self.base = metrics;
    }

    /// Shortens each lease in `usage` to the longest path from its launch to its release, which no launch times beat.
    pub fn shortest_leases(&mut self, usage: &mut [Usage]) {
        for lease in &self.leases {
            // The deadlines' arcs lead back to the origin, and one pass does not follow them further.
            self.system.longest_paths(lease.up, 1);
            usage[lease.vm].first = usage[lease.vm].last - self.system.times[lease.up + 1];
        }
    }

    /// The arcs that one pass for each lease looks at.
    pub fn size(&self) -> usize {
        self.leases.len() * self.system.arcs.len()
    }

    /// Searches, given leases that are no longer than any can be, until `goes_on` says no to the effort so far.
    pub fn solve(&mut self, shortest: &[Usage], best: &mut impl Incumbent, goes_on: &dyn Fn(usize) -> bool) {
        let hardware = self.tables.instance.hardware();
        let interval = hardware.billing.filter(|_| self.criteria.uses(Metric::COST));
        for lease in &self.leases {
            let (vm, [floor, _]) = (&hardware.vms[lease.vm], lease.limits);
            let seconds = shortest[lease.vm].lease(vm);
            self.system.arcs[floor].length =
                if self.criteria.uses(Metric::COST) { hardware.billed(seconds) } else { seconds } - vm.boot;
        }
        self.branch(interval, best, goes_on);
    }

    fn branch(&mut self, interval: Option<f64>, best: &mut impl Incumbent, goes_on: &dyn Fn(usize) -> bool) {
        let Some(relaxed) = self.relax(goes_on) else { return };
        let bound = self.criteria.score(&relaxed, &[]);
        if bound >= best.score() {
            return;
        }
        let (times, boots) = (&self.system.times, &self.tables.boots);
        best.offer(self.leases.iter().map(|lease| (lease.vm, times[lease.up])));
        let Some(interval) = interval.filter(|_| bound.improves_on(&best.score())) else { return };
        let intervals = |lease: &Lease| (times[lease.up + 2] - times[lease.up] + boots[lease.vm]) / interval;
        let unpaid = |lease: &&Lease| lease.rates[0] * later((intervals(lease) - 1e-9).ceil() - intervals(lease), 0.0);
        let Some(lease) = self.leases.iter().max_by(|one, other| unpaid(one).total_cmp(&unpaid(other))) else { return };
        if unpaid(&lease) <= 1e-9 * lease.rates[0] {
            return;
        }
        let (fewer, [floor, cap]) = (intervals(lease).floor() * interval - boots[lease.vm], lease.limits);
        for (arc, length) in [(cap, -fewer), (floor, fewer + interval)] {
            if goes_on(self.system.effort) {
                let before = std::mem::replace(&mut self.system.arcs[arc].length, length);
                self.branch(Some(interval), best, goes_on);
                self.system.arcs[arc].length = before;
            }
        }
    }

    /// The best times within the budget, where the time paid for need not be whole intervals.
    fn relax(&mut self, goes_on: &dyn Fn(usize) -> bool) -> Option<Metrics> {
        let weights = self.weights;
        let mut dear = self.minimise(weights, goes_on)?;
        let Some(budget) = self.criteria.budget().filter(|&budget| dear.cost > budget) else { return Some(dear) };
        let mut dear_times = self.system.times.clone();
        let mut cheap = self.minimise(Metrics { cost: 1.0, ..Metrics::default() }, goes_on)?;
        if cheap.cost > budget {
            return Some(cheap);
        }
        let mut cheap_times = self.system.times.clone();
        let value = |metrics: &Metrics| {
            metrics
                .values()
                .iter()
                .zip(weights.values())
                .filter(|(_, weight)| *weight != 0.0)
                .map(|(value, weight)| value * weight)
                .sum::<f64>()
        };
        for _ in 0..MULTIPLIERS {
            let multiplier = later((value(&cheap) - value(&dear)) / (dear.cost - cheap.cost), 0.0);
            let next = self.minimise(Metrics { cost: weights.cost + multiplier, ..weights }, goes_on)?;
            if value(&next) - value(&cheap) + multiplier * (next.cost - cheap.cost) >= -1e-12 * value(&cheap).abs() {
                break;
            }
            let (end, times) =
                if next.cost > budget { (&mut dear, &mut dear_times) } else { (&mut cheap, &mut cheap_times) };
            *end = next;
            times.clone_from(&self.system.times);
        }
        let share = (budget - cheap.cost) / (dear.cost - cheap.cost);
        let ends = cheap_times.iter().zip(&dear_times);
        self.system.times.iter_mut().zip(ends).for_each(|(time, (cheap, dear))| *time = cheap + share * (dear - cheap));
        Some(self.metrics())
    }

    fn minimise(&mut self, weights: Metrics, goes_on: &dyn Fn(usize) -> bool) -> Option<Metrics> {
        let tasks = self.durations.len();
        let finishes = (END + 1..END + 1 + tasks)
            .flat_map(|start| [(start, weights.flowtime), (start + tasks, weights.tardiness)]);
        let leases = self.leases.iter().flat_map(|&Lease { up, rates: [price, idle], .. }| {
            [(up, up + 2, weights.cost * price), (up, up + 1, weights.energy * idle)]
        });
        let timed = finishes.chain([(END, weights.makespan)]).map(|(node, weight)| (ORIGIN, node, weight));
        self.spans.clear();
        self.spans.extend(timed.chain(leases).filter(|&(.., weight)| weight > 0.0));
        // Only the caps run against the order of the arcs.
        let caps = self.leases.iter().filter(|lease| self.system.arcs[lease.limits[1]].length.is_finite()).count();
        self.system.minimise(&self.spans, caps + 3, goes_on).then(|| self.metrics())
    }

    /// The metrics of the present times.
    fn metrics(&self) -> Metrics {
        let (times, makespan) = (&self.system.times, self.system.times[END]);
        let mut metrics = Metrics { makespan, flowtime: 0.0, tardiness: 0.0, cost: 0.0, ..self.base };
        if makespan > 0.0 {
            metrics.utilization *= self.base.makespan / makespan;
        }
        for ((task, start), duration) in self.tables.tasks.iter().zip(&times[END + 1..]).zip(&self.durations) {
            metrics.flowtime += start + duration - task.release;
            metrics.tardiness += later(start + duration - task.deadline, 0.0);
        }
        for &Lease { vm, up, rates: [price, idle], .. } in &self.leases {
            let launch = times[up] - self.tables.boots[vm];
            metrics.cost += price * (times[up + 2] - launch);
            metrics.energy += idle * (times[up + 1] - launch);
        }
        metrics
    }
}
