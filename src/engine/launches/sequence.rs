//! What keeps the tasks of one VM apart, as a partial order schedule (Policella et al.): any times that keep these
//! precedences fit the VM, so tasks can move without another look at its room.

use crate::engine::room::Occupancy;
use crate::engine::tables::Tables;
use crate::model::Slot;
use crate::schedule::Plan;

/// No task. As an index it is past the end of every table.
pub const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Sequence {
    /// For each task, the next on its VM, which starts no sooner.
    pub next: Vec<u32>,
    /// For each task, the one that takes over its room, and so starts after it has ended.
    pub heir: Vec<u32>,
    /// For each VM, the tasks that have no heir yet, the latest finish first, and what they hold.
    holders: Vec<(Vec<u32>, Occupancy)>,
    upcoming: Vec<u32>,
}

impl Sequence {
    /// Follows a plan whose tasks run in these slots.
    pub fn trace(&mut self, tables: &Tables, plan: &Plan, slots: &[Slot]) {
        let needs_room = |task: usize| slots[task].finish > slots[task].start;
        self.upcoming.clear();
        self.upcoming.resize(tables.vms.len(), NONE);
        self.next.resize(slots.len(), NONE);
        self.heir.resize(slots.len(), NONE);
        for task in plan.order.iter().rev().map(|&task| task as usize) {
            let vm = slots[task].vm;
            self.next[task] = self.upcoming[vm];
            self.heir[task] = if tables.vms[vm].cores == 1 { self.next[task] } else { NONE };
            if needs_room(task) {
                self.upcoming[vm] = task as u32;
            }
        }
        if !tables.shared {
            return;
        }
        self.holders.resize_with(tables.vms.len(), Default::default);
        for (tasks, held) in &mut self.holders {
            tasks.clear();
            *held = Occupancy::default();
        }
        for task in plan.order.iter().map(|&task| task as usize).filter(|&task| needs_room(task)) {
            let (Slot { vm, finish, .. }, need) = (slots[task], tables.need(task));
            let (holders, held) = &mut self.holders[vm];
            while !held.leaves_room(need, tables.capacity(vm))
                && let Some(first) = holders.pop()
            {
                self.heir[first as usize] = task as u32;
                held.free(tables.need(first as usize));
            }
            holders.insert(holders.partition_point(|&other| slots[other as usize].finish > finish), task as u32);
            held.take(need);
        }
    }
}
