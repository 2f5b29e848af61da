//! VMs that start their tasks in the order given, each as early as it can.

use super::tables::{Direction, Tables};
use crate::model::{Slot, VmId, later};
use crate::schedule::Plan;

/// What a running task holds.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Hold {
    finish: f64,
    ram: f64,
    cores: u32,
}

/// All that the VMs' past means for their next tasks.
#[derive(Clone, Debug, PartialEq)]
pub struct Queues {
    /// No task starts before this: the last finish on a one-core VM, and the last start on any other.
    next: Vec<f64>,
    /// The tasks that run past `next`, the latest finish first. Empty where all VMs have one core.
    running: Vec<Vec<Hold>>,
}

impl Queues {
    pub fn new(tables: &Tables) -> Self {
        let vms = tables.vms.len();
        Self { next: vec![0.0; vms], running: vec![Vec::new(); if tables.shared { vms } else { 0 }] }
    }

    /// Makes each VM idle from the given time on.
    pub fn reset(&mut self, times: impl Iterator<Item = f64>) {
        self.next.iter_mut().zip(times).for_each(|(next, time)| *next = time);
        self.running.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.next.copy_from_slice(&other.next);
        self.running.clone_from(&other.running);
    }

    /// Each VM's last finish.
    #[inline]
    pub fn finishes(&self) -> impl Iterator<Item = f64> {
        self.next.iter().enumerate().map(|(vm, &next)| {
            self.running.get(vm).and_then(|holds| holds.first()).map_or(next, |hold| later(hold.finish, next))
        })
    }

    /// The slot that a task would get.
    #[inline]
    pub fn slot(&self, tables: &Tables, task: usize, vm: usize, ready: f64) -> Slot {
        let (mut start, duration) = (later(ready, self.next[vm]), tables.duration(task, vm));
        if let Some(holds) = self.running.get(vm).filter(|_| duration > 0.0) {
            let (mut cores, mut ram) = (u64::from(tables.tasks[task].cores), tables.tasks[task].ram);
            let in_the_way = holds.iter().find(|hold| {
                (cores, ram) = (cores + u64::from(hold.cores), ram + hold.ram);
                !tables.vms[vm].holds(cores, ram)
            });
            start = in_the_way.map_or(start, |hold| later(start, hold.finish));
        }
        Slot { vm, start, finish: start + duration }
    }

    #[inline]
    pub fn book(&mut self, tables: &Tables, task: usize, Slot { vm, start, finish }: Slot) {
        let Some(holds) = self.running.get_mut(vm).filter(|_| tables.vms[vm].cores > 1) else {
            self.next[vm] = finish;
            return;
        };
        self.next[vm] = start;
        while holds.pop_if(|hold| hold.finish <= start).is_some() {}
        if finish > start {
            let hold = Hold { finish, ram: tables.tasks[task].ram, cores: tables.tasks[task].cores };
            holds.insert(holds.partition_point(|other| other.finish >= finish), hold);
        }
    }
}

impl Plan {
    /// The plan that starts tasks in the sequence of a valid schedule, and so none of them later.
    pub(crate) fn of(tables: &Tables, slots: &[Slot], direction: Direction) -> Self {
        let mut order = tables.instance.graph().order().to_vec();
        order.sort_by_cached_key(|&task| {
            let Slot { start, finish, .. } = slots[task as usize];
            match direction {
                Direction::Forward => (start.to_bits(), finish.to_bits()),
                Direction::Backward => (!finish.to_bits(), !start.to_bits()),
            }
        });
        Self::new(order, slots.iter().map(|slot| slot.vm as VmId).collect())
    }
}
