//! VMs that start their tasks in the order given, each as early as it can.

use super::room::Station;
use super::tables::{Direction, Tables};
use crate::model::{Slot, VmId, later};
use crate::schedule::Plan;

/// All that the VMs' past means for their next tasks.
#[derive(Clone, Debug, PartialEq)]
pub struct Queues {
    /// Each VM's last finish. It is all that a VM of one core needs.
    finishes: Vec<f64>,
    /// Empty where all VMs have one core.
    stations: Vec<Station>,
}

impl Queues {
    pub fn new(tables: &Tables) -> Self {
        let vms = tables.vms.len();
        Self { finishes: vec![0.0; vms], stations: vec![Station::default(); if tables.shared { vms } else { 0 }] }
    }

    /// Makes each VM idle from the given time on.
    pub fn reset(&mut self, times: impl Iterator<Item = f64>) {
        self.finishes.iter_mut().zip(times).for_each(|(finish, time)| *finish = time);
        self.stations.iter_mut().zip(&self.finishes).for_each(|(station, &time)| station.idle_from(time));
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.finishes.copy_from_slice(&other.finishes);
        self.stations.iter_mut().zip(&other.stations).for_each(|(own, theirs)| own.copy_from(theirs));
    }

    #[inline]
    pub fn makespan(&self) -> f64 {
        self.finishes.iter().copied().fold(0.0, later)
    }

    /// The slot that a task would get.
    #[inline]
    pub fn slot(&self, tables: &Tables, task: usize, vm: usize, ready: f64) -> Slot {
        let duration = tables.duration(task, vm);
        let free = match self.stations.get(vm).filter(|_| tables.vms[vm].cores > 1) {
            Some(station) if duration > 0.0 => station.start_of(&tables.tasks[task], &tables.vms[vm]),
            Some(station) => station.start_of(super::room::Occupancy::default(), &tables.vms[vm]),
            None => self.finishes[vm],
        };
        let start = later(ready, free);
        Slot { vm, start, finish: start + duration }
    }

    #[inline]
    pub fn book(&mut self, tables: &Tables, task: usize, Slot { vm, start, finish }: Slot) {
        self.finishes[vm] = later(self.finishes[vm], finish);
        if let Some(station) = self.stations.get_mut(vm).filter(|_| tables.vms[vm].cores > 1) {
            station.admit(&tables.tasks[task], start, finish);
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
