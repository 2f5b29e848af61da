//! The VMs, as they stand at one moment.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Flow;
use super::flows::FlowId;
use crate::engine::room::Occupancy;
use crate::model::{Instance, Vm};

/// A running sum of flows' work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub work: f64,
    pub flows: u32,
}

impl Load {
    #[inline]
    pub fn add(&mut self, work: f64) {
        self.work += work;
        self.flows += 1;
    }

    /// An empty load is exactly 0, whatever rounding has gathered.
    #[inline]
    pub fn remove(&mut self, work: f64) {
        self.flows -= 1;
        self.work = if self.flows == 0 { 0.0 } else { (self.work - work).max(0.0) };
    }
}

#[derive(Debug, Default)]
pub struct VmState {
    /// Eq. 6.
    capacity: f64,
    pub is_down: bool,
    /// What runs here, is queued here or is on its way.
    pub load: Load,
    /// The same, and what is bound here but not yet sent.
    pub committed: Load,
    /// Flows past the queue's limit wait at its end: a flow that waits for a full VM keeps its turn.
    pub queue: VecDeque<FlowId>,
    /// The flows in the queue or on their way to it.
    pub waiting: u64,
    pub running: Occupancy,
}

/// What a [`Policy`](crate::problems::smpia::Policy) may know of the VMs: their present, and nothing of
/// their future.
#[derive(Debug)]
pub struct Cloud {
    instance: Arc<Instance>,
    queue_limit: u64,
    pub(super) now: f64,
    pub(super) states: Vec<VmState>,
}

impl Cloud {
    pub(super) fn new(instance: &Arc<Instance>, queue_limit: u64) -> Self {
        let state = |vm: &Vm| {
            let link = if vm.bandwidth.is_finite() { vm.bandwidth } else { 0.0 };
            VmState { capacity: f64::from(vm.cores) * vm.mips + link, ..VmState::default() }
        };
        Self { states: instance.vms().iter().map(state).collect(), instance: instance.clone(), queue_limit, now: 0.0 }
    }

    /// The simulated time, in seconds.
    #[inline]
    pub fn now(&self) -> f64 {
        self.now
    }

    /// The VMs.
    #[inline]
    pub fn vms(&self) -> &[Vm] {
        self.instance.vms()
    }

    /// Whether a VM is outside any outage.
    #[inline]
    pub fn is_up(&self, vm: usize) -> bool {
        !self.states[vm].is_down
    }

    /// Whether a VM is up and has room in its queue or, where it has no queue, a free core.
    #[inline]
    pub fn is_open(&self, vm: usize) -> bool {
        let VmState { waiting, running, .. } = &self.states[vm];
        self.is_up(vm)
            && (*waiting < self.queue_limit || (*waiting == 0 && running.cores < self.vms()[vm].cores.into()))
    }

    /// Whether no flow runs on a VM or waits for it.
    #[inline]
    pub fn is_idle(&self, vm: usize) -> bool {
        self.states[vm].load.flows == 0
    }

    /// The whole [work](Flow::work) of the flows that run on a VM or wait for it.
    #[inline]
    pub fn load(&self, vm: usize) -> f64 {
        self.states[vm].load.work
    }

    /// The paper's C: cores x MIPS + bandwidth, where an unlimited link adds nothing.
    #[inline]
    pub fn capacity(&self, vm: usize) -> f64 {
        self.states[vm].capacity
    }

    /// The paper's RT: (work + load) / C / ES, and infinite on a VM that is down.
    #[inline(always)]
    pub fn estimate(&self, flow: &Flow<'_>, vm: usize) -> f64 {
        if self.is_up(vm) { self.estimate_under(self.load(vm), flow, vm) } else { f64::INFINITY }
    }

    #[inline(always)]
    pub(in crate::problems::smpia) fn estimate_under(&self, load: f64, flow: &Flow<'_>, vm: usize) -> f64 {
        (flow.work() + load) / self.capacity(vm) * flow.slowness(vm)
    }

    /// The [open](Self::is_open) VM that can run a flow at the least `cost`; the first of equals. Where
    /// none is open it gives a closed one, so that the flow waits for the first to open.
    #[inline]
    pub fn best_open(&self, flow: &Flow<'_>, cost: impl FnMut(usize) -> f64) -> usize {
        let open = flow.allowed().filter(|&vm| self.is_open(vm));
        least(open, cost).or(flow.vm()).unwrap_or(flow.allowed_ids()[0].into())
    }
}

/// The first of the VMs with the least cost.
#[inline]
pub fn least(vms: impl Iterator<Item = usize>, mut cost: impl FnMut(usize) -> f64) -> Option<usize> {
    // One call of `cost`, so that it is inlined: this loop is most of a policy's time.
    let (mut best, mut lowest) = (None, f64::INFINITY);
    for vm in vms {
        let cost = cost(vm);
        if cost < lowest || best.is_none() {
            (best, lowest) = (Some(vm), cost);
        }
    }
    best
}
