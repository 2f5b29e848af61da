//! Room on one VM: the cores, memory and named resources that its tasks take in turn.

use std::collections::VecDeque;

use crate::model::{Amounts, Task, Vm};

/// Three tasks of a third each must fit, however their sum rounds.
#[inline]
pub fn fits_ram(needed: f64, limit: f64) -> bool {
    needed <= limit * (1.0 + 1e-12)
}

/// The cores and memory that tasks hold on one VM, or that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Occupancy {
    pub cores: u64,
    pub ram: f64,
    /// Only the engine's tables know the named resources, and the problems that do without them refuse those.
    pub named: Amounts,
}

impl From<&Task> for Occupancy {
    #[inline]
    fn from(task: &Task) -> Self {
        Self { cores: task.cores.into(), ram: task.ram, named: Amounts::default() }
    }
}

impl From<&Vm> for Occupancy {
    #[inline]
    fn from(vm: &Vm) -> Self {
        Self { cores: vm.cores.into(), ram: vm.ram, named: Amounts::default() }
    }
}

impl Occupancy {
    #[inline]
    pub fn of(task: &Task) -> Self {
        task.into()
    }

    #[inline]
    pub fn leaves_room(&self, need: Self, vm: impl Into<Self>) -> bool {
        let capacity = vm.into();
        self.cores + need.cores <= capacity.cores
            && fits_ram(self.ram + need.ram, capacity.ram)
            && self
                .named
                .iter()
                .zip(need.named)
                .zip(capacity.named)
                .fold(true, |fits, ((held, need), most)| fits & (held + need <= most))
    }

    /// The greatest share that it is of anything that a VM has.
    pub fn share_of(&self, vm: Self) -> f64 {
        let named = self.named.iter().zip(vm.named).map(|(&held, most)| f64::from(held) / f64::from(most));
        named.fold((self.cores as f64 / vm.cores as f64).max(self.ram / vm.ram), f64::max)
    }

    #[inline]
    pub fn take(&mut self, need: Self) {
        self.cores += need.cores;
        self.ram += need.ram;
        self.named.iter_mut().zip(need.named).for_each(|(held, need)| *held += need);
    }

    /// The least that has room for either.
    pub fn widened(self, other: Self) -> Self {
        let named = std::array::from_fn(|index| self.named[index].max(other.named[index]));
        Self { cores: self.cores.max(other.cores), ram: self.ram.max(other.ram), named }
    }

    #[inline]
    pub fn free(&mut self, need: Self) {
        self.cores -= need.cores;
        self.named.iter_mut().zip(need.named).for_each(|(held, need)| *held -= need);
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

impl PartialEq for Station {
    /// The occupancy follows from the rest, but for rounding.
    fn eq(&self, other: &Self) -> bool {
        self.latest_start == other.latest_start && self.running == other.running
    }
}

impl Station {
    /// Makes this the idle `vm`, keeping its storage.
    pub fn reset(&mut self, vm: &Vm) {
        self.running.clear();
        (self.occupancy, self.latest_start) = (Occupancy::default(), vm.boot);
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.running.clone_from(&other.running);
        (self.occupancy, self.latest_start) = (other.occupancy, other.latest_start);
    }

    /// When `task` would start.
    #[inline]
    pub fn start_of(&self, task: impl Into<Occupancy>, vm: impl Into<Occupancy>) -> f64 {
        let (need, capacity, mut start, mut occupancy) = (task.into(), vm.into(), self.latest_start, self.occupancy);
        for &(finish, held) in &self.running {
            if occupancy.leaves_room(need, capacity) {
                break;
            }
            start = finish;
            occupancy.free(held);
        }
        start
    }

    /// Runs `task` from `start`, which is no earlier than [`start_of`](Self::start_of) gave.
    #[inline]
    pub fn admit(&mut self, task: impl Into<Occupancy>, start: f64, finish: f64) {
        while let Some((_, held)) = self.running.pop_front_if(|(finish, _)| *finish <= start) {
            self.occupancy.free(held);
        }
        if finish > start {
            let need = task.into();
            self.running.insert(self.running.partition_point(|&(other, _)| other <= finish), (finish, need));
            self.occupancy.take(need);
        }
        self.latest_start = self.latest_start.max(start);
    }
}
