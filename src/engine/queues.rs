//! VMs that start their tasks in the order given, each as early as it can.

use super::room::Station;
use super::tables::Tables;
use crate::model::{Slot, later};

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

    pub fn reset(&mut self, tables: &Tables) {
        self.finishes.fill(0.0);
        self.stations.iter_mut().zip(tables.instance.vms()).for_each(|(station, vm)| station.reset(vm));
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

    /// The slot that a task would get. One of no length needs no room.
    #[inline]
    pub fn slot(&self, tables: &Tables, task: usize, vm: usize, ready: f64) -> Slot {
        self.slot_lasting(tables, task, vm, ready, tables.duration(task, vm))
    }

    /// The same, were this its duration.
    #[inline]
    pub fn slot_lasting(&self, tables: &Tables, task: usize, vm: usize, ready: f64, duration: f64) -> Slot {
        let free = match self.stations.get(vm).filter(|_| tables.vms[vm].cores > 1) {
            _ if duration == 0.0 => 0.0,
            Some(station) => station.start_of(tables.need(task), tables.capacity(vm)),
            None => self.finishes[vm],
        };
        let start = later(ready, free);
        Slot { vm, start, finish: start + duration }
    }

    #[inline]
    pub fn book(&mut self, tables: &Tables, task: usize, Slot { vm, start, finish }: Slot) {
        self.finishes[vm] = later(self.finishes[vm], finish);
        if let Some(station) = self.stations.get_mut(vm).filter(|_| tables.vms[vm].cores > 1) {
            station.admit(tables.need(task), start, finish);
        }
    }
}
