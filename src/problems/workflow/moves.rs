//! The ways in which a plan can change.

use std::ops::Range;

use super::Plan;
use crate::encodings::{Assignment, Reassign};
use crate::model::VmId;
use crate::search::Encoding;

/// An exchange between VMs is known by where it sends its first so many tasks.
const ATTRIBUTE_TASKS: usize = 16;

/// A change to a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change(pub(super) Edit);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// A task goes to a position and a VM.
    Shift { task: u32, to: u32, vm: VmId },
    /// Two tasks trade their positions and VMs.
    Swap([u32; 2]),
    /// A few tasks change VMs, and keep their positions.
    Reassign(Reassign),
    /// Of the tasks on two VMs from a position on, those whose bit is set cross to the other VM. This
    /// can exchange two stretches of work, or empty a VM.
    Cross { vms: [VmId; 2], from: u32, mask: u64 },
    /// All tasks on two VMs from a position on cross to the other VM.
    Exchange { vms: [VmId; 2], from: u32 },
}

impl Change {
    pub(super) fn shift(task: usize, to: usize, vm: VmId) -> Self {
        Self(Edit::Shift { task: task as u32, to: to as u32, vm })
    }

    /// The positions outside which it changes nothing.
    #[inline]
    pub(super) fn span(self, plan: &Plan) -> Range<usize> {
        let between = |one: usize, other: usize| one.min(other)..one.max(other) + 1;
        match self.0 {
            Edit::Shift { task, to, .. } => between(plan.position(task as usize), to as usize),
            Edit::Swap([one, other]) => between(plan.position(one as usize), plan.position(other as usize)),
            Edit::Reassign(shifts) => {
                let positions = shifts.shifts().map(|(task, _)| plan.position(task));
                between(positions.clone().min().unwrap_or(0), positions.max().unwrap_or(0))
            }
            Edit::Cross { vms, from, mask } => {
                let last = plan.on_either(vms, from as usize).take(64 - mask.leading_zeros() as usize).last();
                between(from as usize, last.map_or(from as usize, |task| plan.position(task)))
            }
            Edit::Exchange { from, .. } => from as usize..plan.order.len(),
        }
    }

    /// Makes the change, and returns the one that undoes it.
    #[inline]
    pub(super) fn apply(self, plan: &mut Plan, assignment: &Assignment) -> Self {
        match self.0 {
            Edit::Shift { task, to, vm } => {
                let (from, to) = (plan.position(task as usize), to as usize);
                if from < to {
                    plan.order.copy_within(from + 1..=to, from);
                } else {
                    plan.order.copy_within(to..from, to + 1);
                }
                plan.order[to] = task;
                plan.renumber(from.min(to)..from.max(to) + 1);
                return Self::shift(task as usize, from, std::mem::replace(&mut plan.vms[task as usize], vm));
            }
            Edit::Reassign(shifts) => return Self(Edit::Reassign(assignment.apply(&mut plan.vms, shifts))),
            Edit::Swap(tasks) => {
                let [one, other] = tasks.map(|task| task as usize);
                plan.order.swap(plan.positions[one] as usize, plan.positions[other] as usize);
                plan.positions.swap(one, other);
                plan.vms.swap(one, other);
            }
            Edit::Cross { vms, from, mut mask } => {
                let mut tasks = plan.order[from as usize..].iter();
                while mask != 0
                    && let Some(&task) = tasks.next()
                {
                    let vm = &mut plan.vms[task as usize];
                    if vms.contains(vm) {
                        *vm = if mask & 1 == 1 { across(vms, *vm) } else { *vm };
                        mask >>= 1;
                    }
                }
            }
            Edit::Exchange { vms, from } => {
                for &task in &plan.order[from as usize..] {
                    let vm = &mut plan.vms[task as usize];
                    *vm = if vms.contains(vm) { across(vms, *vm) } else { *vm };
                }
            }
        }
        self
    }

    /// Visits the (task, position, VM) that the change is made for.
    pub(super) fn placements(self, plan: &Plan, mut place: impl FnMut(usize, usize, VmId)) {
        let mut cross = |vms, task| place(task, plan.position(task), across(vms, plan.vms[task]));
        match self.0 {
            Edit::Cross { vms, from, mask } => {
                let tasks = plan.on_either(vms, from as usize).zip(0..64 - mask.leading_zeros());
                tasks.filter(|(_, bit)| mask >> bit & 1 == 1).for_each(|(task, _)| cross(vms, task));
            }
            Edit::Exchange { vms, from } => {
                plan.on_either(vms, from as usize).take(ATTRIBUTE_TASKS).for_each(|task| cross(vms, task));
            }
            Edit::Shift { task, to, vm } => place(task as usize, to as usize, vm),
            Edit::Reassign(shifts) => shifts.shifts().for_each(|(task, vm)| place(task, plan.position(task), vm)),
            Edit::Swap([one, other]) => {
                for (task, other) in [(one, other), (other, one)] {
                    place(task as usize, plan.position(other as usize), plan.vms[other as usize]);
                }
            }
        }
    }
}

/// The other of two VMs.
pub(super) fn across(vms: [VmId; 2], vm: VmId) -> VmId {
    vms[usize::from(vm == vms[0])]
}
