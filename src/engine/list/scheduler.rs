//! The list scheduler that every heuristic drives: it finds and books one task's slot at a time.

use super::gaps::Gaps;
use super::profile::Profile;
use super::traffic::Traffic;
use crate::engine::tables::{Direction, Tables};
use crate::model::{Slot, Timeline, later};

/// The crowded steps that one schedule may pass, over all searches of VMs with several cores.
const PATIENCE: usize = 1 << 26;
/// The clock is read after about this many (task, VM) pairs.
const POLL: usize = 1 << 13;

/// Says whether the time is up.
pub type GiveUp<'a> = &'a dyn Fn() -> bool;

/// Where a task may go among those already on a VM.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placing {
    /// Into the first idle stretch that is long enough.
    Insert,
    /// After the last task on its cores.
    Append,
}

enum Calendar {
    OneCore(Gaps),
    Shared(Profile),
}

pub struct Scheduler<'a> {
    pub tables: &'a Tables,
    direction: Direction,
    calendars: Vec<Calendar>,
    slots: Vec<Slot>,
    ready: Vec<f64>,
    /// None in the textbook model.
    traffic: Option<Traffic>,
    give_up: GiveUp<'a>,
    unpolled: usize,
}

impl<'a> Scheduler<'a> {
    pub fn new(tables: &'a Tables, direction: Direction, placing: Placing, give_up: GiveUp<'a>) -> Self {
        let shortest = match placing {
            Placing::Append => f64::INFINITY,
            Placing::Insert if !tables.instance.is_proportional() => 0.0,
            Placing::Insert => tables.tasks.iter().map(|task| task.length).fold(f64::INFINITY, f64::min),
        };
        let patience = (PATIENCE / tables.pairs()).max(8);
        let calendars = tables.vms.iter().enumerate().map(|(index, vm)| match vm.cores {
            1 => Calendar::OneCore(Gaps::new(vm.boot, shortest / vm.mips)),
            _ => Calendar::Shared(Profile::new(tables.capacity(index), vm.boot, placing == Placing::Insert, patience)),
        });
        let (slots, ready) = (vec![Slot::default(); tables.tasks.len()], vec![0.0; tables.vms.len()]);
        Self { tables, direction, calendars: calendars.collect(), slots, ready, traffic: None, give_up, unpolled: 0 }
    }

    /// The same, but transfers wait for contended links, and each second that they take counts as `toll` seconds more
    /// in the choice of a VM. The times are then only estimates.
    pub fn minding_links(self, toll: f64) -> Self {
        Self { traffic: self.tables.contended.then(|| Traffic::new(self.tables, toll)), ..self }
    }

    /// Keeps a VM that has no task yet idle until `time`.
    pub fn open_at(&mut self, vm: usize, time: f64) {
        match &mut self.calendars[vm] {
            Calendar::OneCore(gaps) => gaps.open_at(time),
            Calendar::Shared(profile) => profile.open_at(time),
        }
    }

    /// The slots so far.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// When a task could start on each VM, were that idle.
    #[inline]
    pub fn ready(&mut self, task: usize) -> &[f64] {
        self.tables.ready_on_each(task, self.direction, &self.slots, &mut self.ready);
        if let Some(traffic) = &mut self.traffic {
            traffic.delay(self.tables, task, self.direction, &self.slots, &mut self.ready);
        }
        &self.ready
    }

    /// A task's earliest slot on a VM.
    #[inline]
    pub fn slot(&self, task: usize, vm: usize, ready: f64) -> Slot {
        self.slot_before(task, vm, ready, self.tables.duration(task, vm), f64::INFINITY)
    }

    #[inline]
    fn slot_before(&self, task: usize, vm: usize, ready: f64, duration: f64, too_late: f64) -> Slot {
        let start = match &self.calendars[vm] {
            _ if duration == 0.0 => later(ready, self.tables.boots[vm]),
            Calendar::OneCore(gaps) => gaps.earliest(ready, duration),
            Calendar::Shared(profile) => profile.earliest(self.tables.need(task), ready, duration, too_late),
        };
        Slot { vm, start, finish: start + duration }
    }

    /// Books the slot with the least finish + `bias(vm, duration)`, ties to the first VM. An infinite
    /// bias rules a VM out, unless all have one. Returns none once the time is up.
    #[inline]
    pub fn place(&mut self, task: usize, bias: impl Fn(usize, f64) -> f64) -> Option<Slot> {
        self.ready(task);
        let best = match &self.traffic {
            Some(traffic) => self.best(task, |vm, duration| bias(vm, duration) + traffic.tolls[vm]),
            None => self.best(task, bias),
        };
        let slot = best.or_else(|| self.best(task, |_, _| 0.0))?;
        self.book(task, slot)
    }

    /// Books the slot of least `price`, of the earliest on each VM that is not `closed`, if there is such a VM.
    #[inline]
    pub fn place_by(
        &mut self,
        task: usize,
        closed: impl Fn(usize) -> bool,
        price: impl Fn(&Slot) -> f64,
    ) -> Option<Slot> {
        self.ready(task);
        let slots = self.tables.allowed(task).filter(|&vm| !closed(vm)).map(|vm| self.slot(task, vm, self.ready[vm]));
        let tolls = self.traffic.as_ref().map_or(&[][..], |traffic| &traffic.tolls);
        let price = |slot: &Slot| price(slot) + tolls.get(slot.vm).unwrap_or(&0.0);
        let cheapest =
            slots.map(|slot| (price(&slot), slot)).reduce(|best, next| if next.0 < best.0 { next } else { best });
        let slot = cheapest.map(|(_, slot)| slot).or_else(|| self.best(task, |_, _| 0.0))?;
        self.book(task, slot)
    }

    /// Books a task on `vm` if it may run there, and otherwise where it finishes first.
    pub fn place_on(&mut self, task: usize, vm: usize) -> Option<Slot> {
        self.place(task, |other, _| if other == vm { 0.0 } else { f64::INFINITY })
    }

    /// A task's earliest slot on a VM that may run it, with no look at the others.
    pub fn slot_on(&self, task: usize, vm: usize) -> Slot {
        let ready = match self.direction {
            Direction::Forward => self.tables.ready(task, &self.slots, vm, self.tables.boots[vm]),
            Direction::Backward => {
                let floor = self.tables.after_lags(task, Direction::Backward, &self.slots, 0.0);
                self.tables.arrival(self.tables.children(task), &self.slots, vm, floor)
            }
        };
        self.slot(task, vm, ready)
    }

    /// Books that slot.
    pub fn put(&mut self, task: usize, vm: usize) {
        self.take(task, self.slot_on(task, vm));
    }

    #[inline]
    fn best(&self, task: usize, bias: impl Fn(usize, f64) -> f64) -> Option<Slot> {
        let (mut best, mut least) = (None, f64::INFINITY);
        for vm in self.tables.allowed(task) {
            let (ready, duration) = (self.ready[vm], self.tables.duration(task, vm));
            let bias = bias(vm, duration);
            if ready + duration + bias < least {
                // The margin keeps a start that is too late from winning through rounding.
                let slot = self.slot_before(task, vm, ready, duration, least * (1.0 + 1e-12) - bias - duration);
                if slot.finish + bias < least {
                    (best, least) = (Some(slot), slot.finish + bias);
                }
            }
        }
        best
    }

    /// Takes a slot. Returns none once the time is up.
    #[inline]
    pub fn book(&mut self, task: usize, slot: Slot) -> Option<Slot> {
        self.take(task, slot);
        self.spend(self.calendars.len()).then_some(slot)
    }

    #[inline]
    fn take(&mut self, task: usize, slot: Slot) {
        match &mut self.calendars[slot.vm] {
            _ if slot.finish == slot.start => {}
            Calendar::OneCore(gaps) => gaps.book(slot.start, slot.finish),
            Calendar::Shared(profile) => profile.book(self.tables.need(task), slot.start, slot.finish),
        }
        self.slots[task] = slot;
        if let Some(traffic) = &mut self.traffic {
            traffic.book(slot.vm);
        }
    }

    /// Counts (task, VM) pairs that were looked at, and says whether there is time for more.
    #[inline]
    pub fn spend(&mut self, pairs: usize) -> bool {
        self.unpolled += pairs;
        self.unpolled < POLL || {
            self.unpolled = 0;
            !(self.give_up)()
        }
    }

    /// Places every task in `order`, by finish + `bias(task, vm, duration)`.
    pub fn run(mut self, order: &[u32], bias: impl Fn(usize, usize, f64) -> f64) -> Option<Timeline> {
        for &task in order {
            self.place(task as usize, |vm, duration| bias(task as usize, vm, duration))?;
        }
        Some(self.finish())
    }

    pub fn finish(self) -> Timeline {
        Timeline::of(self.slots)
    }
}
