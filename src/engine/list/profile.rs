//! The cores and memory in use over time, on a VM that runs several tasks at once.

use std::collections::BTreeMap;

use crate::engine::room::Occupancy;
use crate::model::later;

pub struct Profile {
    vm: Occupancy,
    /// The load from each time until the next. Times are bits, which order alike as none is negative.
    steps: BTreeMap<u64, Occupancy>,
    /// No core is free before this.
    open: f64,
    /// How many crowded steps a search may pass before it settles for the end of the profile.
    patience: usize,
    insertion: bool,
}

impl Profile {
    pub fn new(vm: Occupancy, boot: f64, insertion: bool, patience: usize) -> Self {
        Self { vm, steps: BTreeMap::from([(0, Occupancy::default())]), open: boot, patience, insertion }
    }

    pub fn open_at(&mut self, time: f64) {
        self.open = later(self.open, time);
    }

    /// The earliest start from `ready` on, or any start from `too_late` on if there is none before that.
    pub fn earliest(&self, task: Occupancy, ready: f64, duration: f64, too_late: f64) -> f64 {
        let ready = later(ready, self.open);
        if ready >= too_late {
            return ready;
        }
        let inserted = self.insertion.then(|| self.first_window(task, ready, duration, too_late));
        inserted.flatten().unwrap_or_else(|| self.room_for_good(task, ready))
    }

    fn first_window(&self, task: Occupancy, ready: f64, duration: f64, too_late: f64) -> Option<f64> {
        let (mut start, mut crowded, mut patience) =
            (ready, !self.load_at(ready).leaves_room(task, self.vm), self.patience);
        for (&time, &load) in self.steps.range(ready.to_bits() + 1..) {
            let time = f64::from_bits(time);
            if crowded {
                (start, patience) = (time, patience.checked_sub(1)?);
            }
            if start >= too_late || time >= start + duration {
                break;
            }
            crowded = !load.leaves_room(task, self.vm);
        }
        Some(start)
    }

    /// The time after which there is always room.
    fn room_for_good(&self, task: Occupancy, ready: f64) -> f64 {
        let steps = self.steps.iter().rev().take(self.patience + 2 * self.vm.cores as usize);
        let mut start = f64::INFINITY;
        for (&time, &load) in steps {
            if start <= ready || !load.leaves_room(task, self.vm) {
                break;
            }
            start = f64::from_bits(time);
        }
        later(start, ready)
    }

    pub fn book(&mut self, task: Occupancy, start: f64, finish: f64) {
        for time in [start, finish] {
            self.steps.insert(time.to_bits(), self.load_at(time));
        }
        let cores = self.vm.cores;
        let (mut previous, mut repeats) = (None, Vec::new());
        for (&time, load) in self.steps.range_mut(start.to_bits()..finish.to_bits()) {
            load.take(task);
            // With no core free the memory does not matter, and such steps merge.
            *load = if load.cores < cores { *load } else { self.vm };
            repeats.extend((previous.replace(*load) == Some(*load)).then_some(time));
        }
        for time in [start, finish].into_iter().filter(|&time| time > 0.0) {
            repeats.extend((self.load_at(time.next_down()) == self.load_at(time)).then_some(time.to_bits()));
        }
        repeats.iter().for_each(|time| _ = self.steps.remove(time));
        if self.load_at(self.open).cores == cores {
            let next = self.steps.range(self.open.to_bits() + 1..).next();
            self.open = next.map_or(self.open, |(&time, _)| f64::from_bits(time));
        }
    }

    fn load_at(&self, time: f64) -> Occupancy {
        self.steps.range(..=time.to_bits()).next_back().map_or_else(Occupancy::default, |(_, &load)| load)
    }
}
