//! What a policy may know of one flow.

use super::flows::{FlowId, Flows, Record, Stage};
use crate::engine::arrival::arrival;
use crate::model::{Edge, Instance, Task, VmId};
use crate::problems::smpia::traffic::Job;
use crate::{Error, Result};

/// One run of one job, as a [`Policy`](crate::problems::smpia::Policy) sees it. VMs are indices into the
/// hardware's.
#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    pub(super) flows: &'a Flows<'a>,
    pub(super) id: FlowId,
    pub(super) task: &'a Task,
    pub(in crate::problems::smpia) record: &'a Record,
    pub(in crate::problems::smpia) job: &'a Job,
}

impl<'a> Flow<'a> {
    /// Its name in the schedule.
    pub fn name(&self) -> String {
        let (mut name, record) = (String::new(), self.record);
        self.flows.traffic.write_name(&mut name, record.transaction as usize, record.job as usize, record.round);
        name
    }

    /// Its task: for a transaction, the template's.
    #[inline]
    pub fn task(&self) -> &'a Task {
        self.task
    }

    /// The VMs that can run it, in rising order.
    #[inline]
    pub fn allowed(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<'a> {
        self.allowed_ids().iter().map(|&vm| vm.into())
    }

    #[inline]
    pub(in crate::problems::smpia) fn allowed_ids(&self) -> &'a [VmId] {
        self.instance().allowed(self.record.job as usize)
    }

    /// Flows that have the same VMs allowed share this number.
    pub(in crate::problems::smpia) fn vm_set(&self) -> usize {
        self.instance().vm_sets().1[self.record.job as usize] as usize
    }

    /// Whether a VM can run it.
    #[inline]
    pub fn allows(&self, vm: usize) -> bool {
        let allowed = self.allowed_ids();
        let in_unbroken_run = allowed.get(vm.wrapping_sub(allowed[0].into()));
        VmId::try_from(vm).is_ok_and(|vm| in_unbroken_run == Some(&vm) || allowed.binary_search(&vm).is_ok())
    }

    /// The VM that it is bound to, or was last sent to.
    #[inline]
    pub fn vm(&self) -> Option<usize> {
        self.record.vm.map(usize::from)
    }

    /// Whether all of its parents have finished.
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.record.blockers == 0
    }

    /// Million instructions, over all of its cores.
    #[inline]
    pub fn work(&self) -> f64 {
        self.job.work
    }

    /// Its seconds on a VM that can run it.
    #[inline]
    pub fn duration(&self, vm: usize) -> f64 {
        match self.task.times {
            Some(_) => self.instance().duration(self.record.job as usize, vm),
            None => self.job.length / self.instance().vms()[vm].mips,
        }
    }

    /// The paper's 1 / ES: how much longer it takes on a VM than length / MIPS. Only `times` move it from 1.
    #[inline(always)]
    pub fn slowness(&self, vm: usize) -> f64 {
        if self.task.times.is_none() || self.job.length == 0.0 {
            return 1.0;
        }
        self.duration(vm) * self.instance().vms()[vm].mips / self.job.length
    }

    /// When its transaction, or its connected group of tasks, arrived.
    #[inline]
    pub fn arrival(&self) -> f64 {
        self.base() + self.job.origin
    }

    /// Its earliest start.
    #[inline]
    pub fn release(&self) -> f64 {
        self.base() + self.task.release
    }

    /// Its latest finish; infinite if it has none.
    #[inline]
    pub fn deadline(&self) -> f64 {
        self.base() + self.task.deadline
    }

    /// The moment from which its task's times count.
    #[inline]
    fn base(&self) -> f64 {
        self.flows.traffic.transactions[self.record.transaction as usize].arrival
    }

    /// When a ready flow has been released and has all of its inputs on a VM.
    #[inline]
    pub fn ready_on(&self, vm: usize) -> f64 {
        if self.record.round > 1 {
            return self.record.ready;
        }
        let inputs = self.inputs().map(|(edge, parent)| (edge, self.flows.record(parent)));
        let inputs =
            inputs.map(|(edge, parent)| (edge, parent.since, parent.vm.map(usize::from).filter(|&from| from != vm)));
        arrival(self.instance().hardware(), inputs, vm, self.release())
    }

    /// The edges into it, each with its parent.
    #[inline]
    pub(super) fn inputs(&self) -> impl Iterator<Item = (&'a Edge, FlowId)> {
        let edges = self.instance().graph().inputs(self.record.job as usize).iter();
        edges.map(|edge| (edge, self.id + edge.from - self.record.job))
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.record.stage != Stage::Done
    }

    #[inline]
    fn instance(&self) -> &'a Instance {
        &self.flows.traffic.instance
    }

    /// Refuses a policy's choice of a VM that cannot run it.
    #[inline]
    pub(super) fn require_allowed(&self, vm: usize) -> Result<()> {
        if self.allows(vm) { Ok(()) } else { Err(self.misplaced(vm)) }
    }

    #[cold]
    fn misplaced(&self, vm: usize) -> Error {
        let vm = self.instance().vms().get(vm).map_or_else(|| format!("number {vm}"), |vm| format!("`{}`", vm.name));
        Error::new(format!("the policy chose VM {vm} for flow `{}`, which cannot run there", self.name()))
    }
}
