//! Cores and memory that tasks take in turn.

use std::collections::VecDeque;

use crate::model::{Task, Vm};

/// Three tasks of a third each must fit, however their sum rounds.
#[inline]
pub fn fits_ram(needed: f64, limit: f64) -> bool {
    needed <= limit * (1.0 + 1e-12)
}

/// The cores and memory that tasks hold on one VM.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occupancy {
    pub cores: u64,
    ram: f64,
}

impl Occupancy {
    #[inline]
    pub fn of(task: &Task) -> Self {
        Self { cores: task.cores.into(), ram: task.ram }
    }

    #[inline]
    pub fn leaves_room(&self, need: Self, vm: &Vm) -> bool {
        self.cores + need.cores <= vm.cores.into() && fits_ram(self.ram + need.ram, vm.ram)
    }

    #[inline]
    pub fn take(&mut self, need: Self) {
        self.cores += need.cores;
        self.ram += need.ram;
    }

    #[inline]
    pub fn free(&mut self, need: Self) {
        self.cores -= need.cores;
        self.ram = if self.cores == 0 { 0.0 } else { self.ram - need.ram };
    }
}

/// A VM that starts its tasks in order, each as soon as there is room, as it stands when the last one starts.
#[derive(Clone, Debug, Default)]
pub struct Station {
    latest_start: f64,
    /// The running tasks, by rising finish.
    running: VecDeque<(f64, Occupancy)>,
    occupancy: Occupancy,
}

impl Station {
    /// Makes this the idle `vm`, keeping its storage.
    pub fn reset(&mut self, vm: &Vm) {
        self.running.clear();
        (self.occupancy, self.latest_start) = (Occupancy::default(), vm.boot);
    }

    /// When `task` would start.
    #[inline]
    pub fn start_of(&self, task: &Task, vm: &Vm) -> f64 {
        let (need, mut start, mut occupancy) = (Occupancy::of(task), self.latest_start, self.occupancy);
        for &(finish, held) in &self.running {
            if occupancy.leaves_room(need, vm) {
                break;
            }
            start = finish;
            occupancy.free(held);
        }
        start
    }

    /// Runs `task` from `start`, which is no earlier than [`start_of`](Self::start_of) gave.
    pub fn admit(&mut self, task: &Task, start: f64, finish: f64) {
        while let Some((_, held)) = self.running.pop_front_if(|(finish, _)| *finish <= start) {
            self.occupancy.free(held);
        }
        let need = Occupancy::of(task);
        self.running.insert(self.running.partition_point(|&(other, _)| other <= finish), (finish, need));
        self.occupancy.take(need);
        self.latest_start = start;
    }
}
