//! A policy's decisions, kept in place of the timeline.
//!
//! They take about four bytes a flow. Playing them again gives the rows without repeating any search, and
//! gives the same rows even if the policy itself would not repeat.

use super::{Cloud, Flow, Window};
use crate::Result;
use crate::model::VmId;
use crate::problems::smpia::Policy;
use crate::search::Rng;

/// No VM has this index.
const NO_VM: VmId = VmId::MAX;

#[derive(Debug, Default)]
pub struct Decisions {
    vms: Vec<VmId>,
    /// Window by window, the order of the flows that were ready at once.
    order: Vec<u32>,
}

impl Decisions {
    #[inline]
    pub fn record(&mut self, vm: Option<usize>) {
        self.vms.push(vm.map_or(NO_VM, |vm| vm as VmId));
    }

    pub fn record_window(&mut self, window: &Window<'_>) {
        self.vms.extend(window.admission.vms.iter().map(|vm| vm.unwrap_or(NO_VM)));
        let ready = window.admission.order().filter(|&index| window.flow(index).is_ready());
        self.order.extend(ready.map(|index| index as u32));
    }

    /// The policy that makes these decisions again.
    pub fn replay(&self) -> impl Policy {
        Replay { vms: &self.vms, order: &self.order }
    }
}

struct Replay<'a> {
    vms: &'a [VmId],
    order: &'a [u32],
}

impl Policy for Replay<'_> {
    fn admit(&mut self, window: &mut Window<'_>) -> Result<()> {
        let later: Vec<usize> = (0..window.size()).filter(|&index| !window.flow(index).is_ready()).collect();
        let (vms, order);
        (vms, self.vms) = self.vms.split_at(window.size());
        (order, self.order) = self.order.split_at(window.size() - later.len());
        let mut bound = order.iter().map(|&index| index as usize).chain(later).filter(|&index| vms[index] != NO_VM);
        bound.try_for_each(|index| window.bind(index, vms[index].into()))
    }

    fn place(&mut self, _: &Flow<'_>, _: &Cloud, _: &mut Rng) -> Option<usize> {
        self.vms.split_off_first().filter(|&&vm| vm != NO_VM).map(|&vm| vm.into())
    }
}
