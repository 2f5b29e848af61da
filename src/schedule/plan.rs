//! A plan: the VMs with their launch times, and each VM's tasks in order.

use std::ops::Range;

use serde::Serialize;

use super::Dispatch;
use crate::model::VmId;

/// In place of a VM: whichever finishes the task first. No platform has a VM of this index.
pub(crate) const ANY_VM: VmId = VmId::MAX;

/// An order of the tasks that keeps parents first, a VM for each, and when the VMs are launched. Each VM starts its
/// tasks in the order's sequence. Under an executor's [`Dispatch`], the order is that of the priorities, and the VMs only
/// say which are rented.
#[derive(Debug, PartialEq, Serialize)]
pub struct Plan {
    pub(crate) order: Vec<u32>,
    pub(crate) vms: Vec<VmId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) launches: Vec<f64>,
    #[serde(skip)]
    pub(crate) positions: Vec<u32>,
}

impl Clone for Plan {
    fn clone(&self) -> Self {
        Self {
            order: self.order.clone(),
            vms: self.vms.clone(),
            launches: self.launches.clone(),
            positions: self.positions.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.order.clone_from(&source.order);
        self.vms.clone_from(&source.vms);
        self.launches.clone_from(&source.launches);
        self.positions.clone_from(&source.positions);
    }
}

impl Plan {
    pub(crate) fn new(order: Vec<u32>, vms: Vec<VmId>) -> Self {
        let mut plan = Self { positions: vec![0; order.len()], order, vms, launches: Vec::new() };
        plan.renumber(0..plan.order.len());
        plan
    }

    /// The tasks, parents before children.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// Each task's VM.
    pub fn vms(&self) -> &[VmId] {
        &self.vms
    }

    /// The time before which each VM is not launched. Where the list is empty, all may be launched at 0.
    pub fn launches(&self) -> &[f64] {
        &self.launches
    }

    /// The order in which an executor takes the ready tasks, where it has priorities: each task's place in this one.
    #[inline]
    pub(crate) fn ranks(&self, dispatch: Dispatch) -> Option<&[u32]> {
        (dispatch == Dispatch::Priority).then_some(&self.positions)
    }

    #[inline]
    pub(crate) fn position(&self, task: usize) -> usize {
        self.positions[task] as usize
    }

    /// The tasks on either of two VMs, from a position on.
    pub(crate) fn on_either(&self, vms: [VmId; 2], from: usize) -> impl Iterator<Item = usize> {
        self.order[from..].iter().map(|&task| task as usize).filter(move |&task| vms.contains(&self.vms[task]))
    }

    #[inline]
    pub(crate) fn renumber(&mut self, positions: Range<usize>) {
        for position in positions {
            self.positions[self.order[position] as usize] = position as u32;
        }
    }
}
