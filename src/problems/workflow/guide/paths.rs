//! The longest path through each task of a plan on one-core VMs, and through it were it elsewhere.

use crate::engine::tables::{Direction, Tables};
use crate::model::{Slot, VmId, later};
use crate::problems::workflow::Plan;

/// No task. As an index it is past the end of every table.
pub const NONE: u32 = u32::MAX;

/// The tasks on either side of a place on a VM.
pub type Gap = [u32; 2];

pub struct Paths {
    /// On a clock that runs back from the makespan, each task as late as it can be.
    mirrored: Vec<Slot>,
    /// Each task's neighbours on its VM.
    pub around: Vec<Gap>,
    /// Each VM's first and last task.
    pub ends: Vec<[u32; 2]>,
    /// The tasks that cannot be delayed without delaying the end.
    pub critical: Vec<u32>,
    pub makespan: f64,
}

impl Paths {
    pub fn new(tables: &Tables) -> Self {
        let tasks = tables.tasks.len();
        let (mirrored, around) = (vec![Slot::default(); tasks], vec![[NONE; 2]; tasks]);
        Self { mirrored, around, ends: vec![[NONE; 2]; tables.vms.len()], critical: Vec::new(), makespan: 0.0 }
    }

    /// Follows a plan whose tasks run in these slots.
    pub fn trace(&mut self, tables: &Tables, plan: &Plan, slots: &[Slot]) {
        self.ends.fill([NONE; 2]);
        self.makespan = 0.0;
        for &task in plan.order.iter().rev() {
            let Slot { vm, start, finish } = slots[task as usize];
            let next = std::mem::replace(&mut self.ends[vm][0], task);
            let onward = self.onward(tables, task as usize, vm, next);
            self.mirrored[task as usize] = Slot { vm, start: onward, finish: onward + (finish - start) };
            self.around[task as usize] = [NONE, next];
            match self.around.get_mut(next as usize) {
                Some([before, _]) => *before = task,
                None => (self.ends[vm][1], self.makespan) = (task, later(self.makespan, finish)),
            }
        }
        let (level, mut count) = (self.makespan * (1.0 - 1e-9), 0);
        self.critical.resize(slots.len(), 0);
        for task in 0..slots.len() {
            self.critical[count] = task as u32;
            count += usize::from(self.through(task, slots) >= level);
        }
        self.critical.truncate(count.max(1));
    }

    /// The longest path from a task's finish on a VM, where `next` follows it.
    #[inline]
    fn onward(&self, tables: &Tables, task: usize, vm: usize, next: u32) -> f64 {
        let queued = self.mirrored.get(next as usize).map_or(0.0, |slot| slot.finish);
        let floor = tables.after_lags(task, Direction::Backward, &self.mirrored, queued);
        tables.arrival(tables.children(task), &self.mirrored, vm, floor)
    }

    #[inline]
    pub fn through(&self, task: usize, slots: &[Slot]) -> f64 {
        slots[task].finish + self.mirrored[task].start
    }

    /// The longest path through a task that fills a gap on another VM, if all else stayed as it is.
    #[inline]
    pub fn through_gap(&self, tables: &Tables, task: usize, vm: usize, [before, next]: Gap, slots: &[Slot]) -> f64 {
        let free = slots.get(before as usize).map_or(tables.vms[vm].boot, |slot| slot.finish);
        let floor = tables.after_lags(task, Direction::Forward, slots, later(free, tables.tasks[task].release));
        let start = tables.arrival(tables.parents(task), slots, vm, floor);
        start + tables.duration(task, vm) + self.onward(tables, task, vm, next)
    }

    /// The gap on a VM that lies just before a position. None if it is far to seek.
    #[inline]
    pub fn gap(&self, plan: &Plan, vm: VmId, position: usize) -> Option<Gap> {
        let [first, last] = self.ends[usize::from(vm)];
        if last == NONE || plan.position(last as usize) < position {
            return Some([last, NONE]);
        }
        if plan.position(first as usize) >= position {
            return Some([NONE, first]);
        }
        let mut ahead = plan.order[position..].iter().take(8 * self.ends.len());
        ahead.find(|&&task| plan.vms[task as usize] == vm).map(|&next| [self.around[next as usize][0], next])
    }
}
