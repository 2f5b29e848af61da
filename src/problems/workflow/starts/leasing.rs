//! List schedules that spend little. Each task takes the slot, on a VM that is open then, with the least
//!
//! start + duration weight x duration + cost weight x added spending + a penalty for ending past its sub-deadline.

use super::Rule;
use crate::engine::billing::Usage;
use crate::engine::expense::{Expense, cheapest_first};
use crate::engine::list::{GiveUp, Placing, Scheduler};
use crate::engine::ranks;
use crate::engine::tables::Direction::{Backward, Forward};
use crate::model::{Slot, later};
use crate::problems::workflow::{Plan, Workflow};

/// What a second past a lease's end or a task's due time weighs against any other second.
const OVERRUN: f64 = 1e9;
/// A cost weight at which only the spending counts.
const COST_ONLY: f64 = 1e4;

/// When a VM may work.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub open: f64,
    pub close: f64,
}

impl Window {
    pub const ALWAYS: Self = Self { open: 0.0, close: f64::INFINITY };
    pub const NEVER: Self = Self { open: 0.0, close: 0.0 };

    pub fn is_empty(&self) -> bool {
        self.close <= self.open
    }
}

/// The settings of one schedule.
#[derive(Clone, Debug)]
pub struct Policy {
    pub windows: Vec<Window>,
    /// The seconds of delay that are worth it to save what an average core spends in a second.
    pub cost_weight: f64,
    /// How much a task's duration counts beside its start. At 0 no leased VM is left idle for being slow.
    pub duration_weight: f64,
    /// Tasks are due at this many times their latest finish in a fast schedule.
    pub stretch: f64,
}

/// A line of policies from the cheapest schedules to the fastest.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// More and more VMs, those that spend least on the same work first.
    CheapVms,
    /// More and more VMs, the fastest first.
    FastVms,
    /// Each task where it adds least to the spending and is still on time, with tighter and tighter sub-deadlines.
    SubDeadlines,
    /// Each task where its finish plus what it adds to the spending is least, with a falling cost weight.
    Weighted,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::CheapVms, Self::SubDeadlines, Self::FastVms, Self::Weighted];
}

pub struct Leasing<'a> {
    problem: &'a Workflow,
    expense: Expense,
    order: Vec<u32>,
    /// When each task must finish in a fast schedule, and for the tasks' own deadlines.
    due: Vec<[f64; 2]>,
    /// The makespan of that schedule.
    pub fastest: f64,
    mean_rate: f64,
    speeds: Vec<f64>,
    /// Each VM's share of the speed of all cores.
    shares: Vec<f64>,
    cheapest: Vec<usize>,
}

impl<'a> Leasing<'a> {
    pub fn new(problem: &'a Workflow, expense: Expense, give_up: GiveUp<'_>) -> Option<Self> {
        let tables = &*problem.tables;
        let means = ranks::durations(tables, ranks::mean);
        let backward = ranks::by_level(tables, Backward, &ranks::upward(tables, Backward, &means));
        let mirrored = Scheduler::new(tables, Backward, Placing::Insert, give_up).run(&backward, |_, _, _| 0.0)?.slots;
        let fastest =
            mirrored.iter().zip(&tables.tasks).map(|(slot, task)| task.release + slot.finish).fold(0.0, later);
        let latest = match problem.needs.tardiness {
            true => ranks::latest_finishes(tables, &means),
            false => vec![f64::INFINITY; means.len()],
        };
        let (rates, speeds) = (expense.rates(tables.instance.hardware()), tables.speeds());
        let powers = || speeds.iter().zip(&tables.vms).map(|(speed, vm)| speed * f64::from(vm.cores));
        let total: f64 = powers().sum();
        Some(Self {
            problem,
            expense,
            order: Rule::suited_to(problem).first().unwrap_or(&Rule::Rank).order(tables),
            due: mirrored.iter().zip(latest).map(|(slot, latest)| [fastest - slot.start, latest]).collect(),
            fastest,
            mean_rate: Some(rates.iter().sum::<f64>() / rates.len() as f64).filter(|rate| rate.is_normal())?,
            shares: powers().map(|power| power / total).collect(),
            cheapest: cheapest_first(&rates, &speeds),
            speeds,
        })
    }

    /// The member of a family at `speed`, from 0 to 1.
    pub fn policy(&self, family: Family, speed: f64) -> Policy {
        let windows = vec![Window::ALWAYS; self.shares.len()];
        let plain = Policy { windows, cost_weight: 0.0, duration_weight: 1.0, stretch: f64::INFINITY };
        let smallest = self.shares.iter().copied().fold(1.0, f64::min);
        match family {
            Family::CheapVms => Policy { windows: self.first_of(&self.cheapest, speed), ..plain },
            Family::FastVms => {
                let mut vms = self.cheapest.clone();
                vms.sort_by_key(|&vm| !self.speeds[vm].to_bits());
                Policy { windows: self.first_of(&vms, speed), ..plain }
            }
            Family::SubDeadlines => {
                Policy { cost_weight: COST_ONLY, stretch: libm::pow(smallest / 2.0, speed - 1.0), ..plain }
            }
            Family::Weighted => Policy { cost_weight: 0.1 * libm::pow(10.0 * COST_ONLY, 1.0 - speed), ..plain },
        }
    }

    /// The first of `vms` at speed 0, and all at 1. The last one in use works only part of the time.
    fn first_of(&self, vms: &[usize], speed: f64) -> Vec<Window> {
        let wanted = libm::pow(self.shares[vms[0]], 1.0 - speed);
        let horizon = self.problem.criteria.deadline().unwrap_or(self.fastest / wanted);
        let (mut windows, mut left) = (vec![Window::NEVER; vms.len()], wanted);
        for &vm in vms {
            windows[vm] = match left / self.shares[vm] {
                part if part > 0.999 => Window::ALWAYS,
                part if part > 0.001 => Window { open: 0.0, close: part * horizon },
                _ => break,
            };
            left -= self.shares[vm];
        }
        windows
    }

    pub fn boot(&self, vm: usize) -> f64 {
        self.problem.tables.vms[vm].boot
    }

    /// The next `longer` or shorter time for which a VM can work that fills whole billing intervals.
    pub fn whole_intervals(&self, vm: usize, seconds: f64, longer: bool) -> Option<f64> {
        let interval = self.problem.instance().hardware().billing?;
        let intervals = (seconds + self.boot(vm)) / interval;
        Some(interval * if longer { (intervals + 1e-6).ceil() } else { (intervals - 1e-6).floor() } - self.boot(vm))
    }

    /// The plan under this policy, and its makespan.
    pub fn plan(&self, policy: &Policy, give_up: GiveUp<'_>) -> Option<(Plan, f64)> {
        let (tables, hardware) = (&*self.problem.tables, self.problem.instance().hardware());
        let mut scheduler = Scheduler::new(tables, Forward, Placing::Insert, give_up);
        policy.windows.iter().enumerate().for_each(|(vm, window)| scheduler.open_at(vm, window.open));
        let (mut leases, cost_weight) =
            (vec![(Usage::IDLE, 0.0); tables.vms.len()], policy.cost_weight / self.mean_rate);
        for task in self.order.iter().map(|&task| task as usize) {
            let extended = |Usage { first, last, busy }, slot: &Slot| {
                let busy = busy + (slot.finish - slot.start) * f64::from(tables.tasks[task].cores);
                let usage = Usage { first: slot.start.min(first), last: later(last, slot.finish), busy };
                (usage, self.expense.of(&usage, slot.vm, hardware))
            };
            // Where stretch x 0 is no number, the other limit counts.
            let due = (policy.stretch * self.due[task][0]).min(self.due[task][1]);
            let price = |slot: &Slot| {
                let ((usage, spent), close) = (leases[slot.vm], policy.windows[slot.vm].close);
                let added = if cost_weight > 0.0 { cost_weight * (extended(usage, slot).1 - spent) } else { 0.0 };
                let overrun = later(slot.finish - close, 0.0) + later(slot.finish - due, 0.0);
                slot.start + policy.duration_weight * (slot.finish - slot.start) + added + OVERRUN * overrun
            };
            let slot = scheduler.place_by(task, |vm| policy.windows[vm].is_empty(), price)?;
            leases[slot.vm] = extended(leases[slot.vm].0, &slot);
        }
        let timeline = scheduler.finish();
        Some((self.problem.plan(&timeline), timeline.makespan()))
    }
}
