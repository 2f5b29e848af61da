//! The flows that are admitted together.

use super::cloud::{Load, least};
use super::flows::{FlowId, Flows};
use super::{Cloud, Flow};
use crate::Result;
use crate::error::ensure;
use crate::model::VmId;
use crate::search::Rng;

/// A window's lists, which keep their memory for the next.
#[derive(Debug, Default)]
pub struct Admission {
    pub ids: Vec<FlowId>,
    pub vms: Vec<Option<VmId>>,
    /// The indices in the order of binding, each with the load that its VM had before.
    bound: Vec<(usize, Load)>,
}

impl Admission {
    /// All indices: the bound ones in the order of binding, and then the others.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let unbound = (0..self.ids.len()).filter(|&index| self.vms[index].is_none());
        self.bound.iter().map(|&(index, _)| index).chain(unbound)
    }
}

/// Newly admitted flows, for a [`Policy`](crate::problems::smpia::Policy) to bind. They are indexed from 0,
/// in order of arrival.
#[derive(Debug)]
pub struct Window<'a> {
    flows: &'a Flows<'a>,
    cloud: &'a mut Cloud,
    rng: &'a mut Rng,
    pub(super) admission: &'a mut Admission,
}

impl<'a> Window<'a> {
    pub(super) fn new(flows: &'a Flows, cloud: &'a mut Cloud, rng: &'a mut Rng, admission: &'a mut Admission) -> Self {
        admission.bound.clear();
        admission.vms.clear();
        admission.vms.resize(admission.ids.len(), None);
        Self { flows, cloud, rng, admission }
    }

    /// The number of flows; at least 1.
    pub fn size(&self) -> usize {
        self.admission.ids.len()
    }

    /// One of the flows.
    #[inline(always)]
    pub fn flow(&self, index: usize) -> Flow<'a> {
        self.flows.get(self.admission.ids[index])
    }

    /// The VMs.
    #[inline]
    pub fn cloud(&self) -> &Cloud {
        self.cloud
    }

    /// The run's random stream.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// A VM's [load](Cloud::load), and the work that is bound there but not yet ready.
    #[inline]
    pub fn load(&self, vm: usize) -> f64 {
        self.cloud.states[vm].committed.work
    }

    /// The [usable](Self::usable) VM with the least `cost`; the first of equals.
    #[inline]
    pub fn best_up(&self, flow: &Flow<'_>, cost: impl Fn(usize) -> f64) -> usize {
        least(self.usable(flow), cost).unwrap_or_default()
    }

    /// The VMs that can run a flow, without those that are down unless all are.
    #[inline]
    pub fn usable(&self, flow: &Flow<'_>) -> impl Iterator<Item = usize> {
        let all_down = !flow.allowed().any(|vm| self.cloud.is_up(vm));
        flow.allowed().filter(move |&vm| all_down || self.cloud.is_up(vm))
    }

    /// Binds a flow to a VM. Flows that are ready at once join their queues in the order of binding.
    #[inline]
    pub fn bind(&mut self, index: usize, vm: usize) -> Result<()> {
        let flow = self.flow(index);
        flow.require_allowed(vm)?;
        ensure(self.admission.vms[index].replace(vm as VmId).is_none(), "the policy bound one flow twice")?;
        let committed = &mut self.cloud.states[vm].committed;
        self.admission.bound.push((index, *committed));
        committed.add(flow.work());
        Ok(())
    }

    /// The VM that a flow has been bound to.
    pub fn binding(&self, index: usize) -> Option<usize> {
        self.admission.vms[index].map(usize::from)
    }

    /// Takes back all of this window's bindings, so that another plan can be tried.
    pub fn unbind_all(&mut self) {
        while let Some((index, before)) = self.admission.bound.pop() {
            if let Some(vm) = self.admission.vms[index].take() {
                self.cloud.states[usize::from(vm)].committed = before;
            }
        }
    }
}
