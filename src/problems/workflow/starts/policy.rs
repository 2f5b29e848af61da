//! List schedules that spend little. Each task takes the slot, on a VM that is open then, with the least
//!
//! start + duration weight x duration + cost weight x added spending + a penalty for ending past its sub-deadline.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use crate::engine::billing::Usage;
use crate::engine::expense::Expense;
use crate::engine::list::{GiveUp, Placing, Scheduler};
use crate::engine::tables::{Direction, Tables};
use crate::model::{Slot, Timeline, later};
use crate::search::Rng;

/// What a second past a lease's end or a task's due time weighs against any other second.
const OVERRUN: f64 = 1e9;
/// Past this many tasks x rented VMs, a task tries only its parents' VMs and the first of each type to be free. A
/// VM of several cores counts as four.
const COMPARED_PAIRS: usize = 1 << 21;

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
    /// What a second on contended links counts for.
    pub toll: f64,
}

/// What the schedules of one workload have in common.
pub struct Pace {
    pub expense: Expense,
    /// What an average core spends in a second.
    pub mean_rate: f64,
    /// When each task must finish in a fast schedule, and for the tasks' own deadlines.
    pub due: Vec<[f64; 2]>,
    /// The makespan of that schedule.
    pub fastest: f64,
    /// Whether transfers can slow each other.
    pub contended: bool,
}

impl Policy {
    /// Each task where it finishes first.
    pub fn earliest_finish(vms: usize) -> Self {
        Self {
            windows: vec![Window::ALWAYS; vms],
            cost_weight: 0.0,
            duration_weight: 1.0,
            stretch: f64::INFINITY,
            toll: 0.5,
        }
    }

    /// Places the tasks in `order`. Backward, windows count from the end, and no task is due.
    pub fn schedule(
        &self,
        tables: &Tables,
        pace: &Pace,
        (order, direction): (&[u32], Direction),
        give_up: GiveUp<'_>,
    ) -> Option<Timeline> {
        let hardware = tables.instance.hardware();
        let mut scheduler = Scheduler::new(tables, direction, Placing::Insert, give_up);
        let is_large = tables.instance.rents() && tables.pairs() * if tables.shared { 4 } else { 1 } > COMPARED_PAIRS;
        if !is_large {
            scheduler = scheduler.minding_links(self.toll);
        }
        self.windows.iter().enumerate().for_each(|(vm, window)| scheduler.open_at(vm, window.open));
        let mut first_free = is_large.then(|| FirstFree::new(tables, &self.windows));
        let (mut leases, cost_weight) = (vec![(Usage::IDLE, 0.0); tables.vms.len()], self.cost_weight / pace.mean_rate);
        for task in order.iter().map(|&task| task as usize) {
            let extended = |Usage { first, last, busy }, slot: &Slot| {
                let busy = busy + (slot.finish - slot.start) * f64::from(tables.tasks[task].cores);
                let usage = Usage { first: slot.start.min(first), last: later(last, slot.finish), busy };
                (usage, pace.expense.of(&usage, slot.vm, hardware))
            };
            // Where stretch x 0 is no number, the other limit counts.
            let due = (self.stretch * pace.due[task][0]).min(pace.due[task][1]);
            let due = if direction == Direction::Forward { due } else { f64::INFINITY };
            let price = |slot: &Slot| {
                let ((usage, spent), close) = (leases[slot.vm], self.windows[slot.vm].close);
                let added = if cost_weight > 0.0 { cost_weight * (extended(usage, slot).1 - spent) } else { 0.0 };
                let overrun = later(slot.finish - close, 0.0) + later(slot.finish - due, 0.0);
                slot.start + self.duration_weight * (slot.finish - slot.start) + added + OVERRUN * overrun
            };
            let slot = match &mut first_free {
                Some(first_free) => first_free.place(task, direction, &mut scheduler, price)?,
                None => scheduler.place_by(task, |vm| self.windows[vm].is_empty(), price)?,
            };
            if cost_weight > 0.0 {
                leases[slot.vm] = extended(leases[slot.vm].0, &slot);
            }
        }
        Some(scheduler.finish())
    }

    /// Changes one setting a little. Schedules end at about `horizon`, and `boot` gives each VM's.
    pub fn vary(
        &mut self,
        horizon: f64,
        pace: &Pace,
        billing: Option<f64>,
        boot: impl Fn(usize) -> f64,
        rng: &mut Rng,
    ) {
        let windows = &mut self.windows;
        let (vm, other) = (rng.below(windows.len()), rng.below(windows.len()));
        let step = rng.between(-1.0, 1.0) * libm::exp2(-6.0 * rng.unit());
        let (window, moment) = (windows[vm], horizon * rng.unit());
        let (open, close) = (window.open.max(boot(vm)), window.close.min(horizon));
        let between = |open: f64, close: f64| match (open.max(0.0), close) {
            (open, close) if close >= horizon && open < horizon => Window { open, close: f64::INFINITY },
            (open, close) => Window { open, close },
        };
        match rng.below(16 + usize::from(pace.contended)) {
            16 => self.toll *= libm::exp2(5.0 * step),
            0 if rng.chance(0.3) => self.cost_weight = 0.0,
            0 => self.cost_weight = self.cost_weight.max(0.1) * libm::exp2(4.0 * step),
            1 => self.duration_weight = (self.duration_weight + step).clamp(0.0, 4.0),
            2 if rng.chance(0.2) => self.stretch = f64::INFINITY,
            2 => self.stretch = self.stretch.min(horizon / pace.fastest) * libm::exp2(step),
            3 => windows.swap(vm, other),
            4 => windows[vm] = if rng.chance(0.5) { Window::NEVER } else { Window::ALWAYS },
            _ if window.is_empty() => {
                windows[vm] = between(moment - step.abs() * horizon, moment + step.abs() * horizon)
            }
            5 if let Some(interval) = billing => {
                // The next longer or shorter time that fills whole intervals.
                let intervals = (close - open + boot(vm)) / interval;
                let work = interval * if step > 0.0 { (intervals + 1e-6).ceil() } else { (intervals - 1e-6).floor() }
                    - boot(vm);
                windows[vm] = if rng.chance(0.5) { between(open, open + work) } else { between(close - work, close) };
            }
            5..9 => windows[vm] = between(open + step * horizon, close),
            9..13 => windows[vm] = between(open, close + step * horizon),
            _ => windows[vm] = between(open + step * horizon, close + step * horizon),
        }
    }
}

/// The VMs of each type, by when they next have room for a task like the last.
struct FirstFree(Vec<BinaryHeap<Reverse<(u64, usize)>>>);

impl FirstFree {
    fn new(tables: &Tables, windows: &[Window]) -> Self {
        let types = tables.instance.vms().iter().enumerate().chunk_by(|&(index, vm)| vm.rented.ok_or(index));
        let free = |(vm, _): (usize, _)| Reverse((windows[vm].open.to_bits(), vm));
        Self(types.into_iter().map(|(_, vms)| vms.map(free).collect()).collect())
    }

    fn place(
        &mut self,
        task: usize,
        direction: Direction,
        scheduler: &mut Scheduler<'_>,
        price: impl Fn(&Slot) -> f64,
    ) -> Option<Slot> {
        let tables = scheduler.tables;
        let near = tables.before(task, direction).iter().take(3).map(|edge| scheduler.slots()[edge.task()].vm);
        let free = self.0.iter().filter_map(|vms| vms.peek()).map(|&Reverse((_, vm))| vm);
        let may_run = |&vm: &usize| tables.instance.duration(task, vm).is_finite();
        let allowed = near.chain(free).filter(may_run);
        let slots = allowed.map(|vm| scheduler.slot_on(task, vm)).map(|slot| (price(&slot), slot));
        let (_, slot) = slots.min_by(|one, other| one.0.total_cmp(&other.0))?;
        scheduler.book(task, slot)?;
        for mut first in self.0.iter_mut().filter_map(BinaryHeap::peek_mut).filter(|first| may_run(&first.0.1)) {
            let Reverse((free, vm)) = *first;
            first.0.0 = scheduler.slot(task, vm, f64::from_bits(free)).start.to_bits();
        }
        Some(slot)
    }
}
