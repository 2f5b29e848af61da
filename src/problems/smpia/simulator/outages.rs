//! What an outage does to the flows on a VM, and why a flow can never finish.

use super::flows::{FlowId, Stage};
use super::{Flow, Simulator};
use crate::engine::events::EventQueue;
use crate::model::Vm;
use crate::problems::smpia::conditions::Conditions;
use crate::text::figure;

/// Every VM's boot, as 2 x its index, and both ends of its outages, as that + 1.
pub fn changes(vms: &[Vm], conditions: &Conditions) -> EventQueue {
    let mut changes = EventQueue::default();
    for ((vm, outages), index) in vms.iter().zip(&conditions.outages).zip(0..) {
        changes.add(vm.boot, 2 * index);
        outages.iter().flat_map(|outage| [outage.start, outage.end]).for_each(|time| changes.add(time, 2 * index + 1));
    }
    changes
}

impl Simulator<'_> {
    /// Applies the boots, failures and recoveries that are due.
    pub(super) fn change_vms(&mut self) {
        let mut failed = Vec::new();
        while let Some(change) = self.changes.pop_due(self.cloud.now) {
            let (vm, is_outage) = (change as usize / 2, change % 2 == 1);
            self.woken.push(vm);
            self.cloud.states[vm].is_down ^= is_outage;
            failed.extend((is_outage && !self.cloud.is_up(vm) && !self.cloud.is_idle(vm)).then_some(vm));
        }
        if !failed.is_empty() {
            self.cut_off(&failed);
        }
    }

    /// Puts running flows back at the head of their queues. A policy that moves flows then gets all of
    /// the failed VMs' flows to place again.
    fn cut_off(&mut self, failed: &[usize]) {
        let on_failed_vm = |id: FlowId, stage: Stage| {
            let record = self.flows.record(id);
            record.stage == stage && record.vm.is_some_and(|vm| failed.binary_search(&vm.into()).is_ok())
        };
        let running = self.events.cancel(|id| on_failed_vm(id, Stage::Running));
        let on_their_way = self.events.cancel(|id| self.policy_places && on_failed_vm(id, Stage::Sent));
        for &id in running.iter().rev() {
            let record = self.flows.record_mut(id);
            record.stage = Stage::Sent;
            let Some(vm) = record.vm else { continue };
            let state = &mut self.cloud.states[usize::from(vm)];
            state.queue.push_front(id);
            state.waiting += 1;
            state.running = Default::default();
        }
        if self.policy_places {
            let mut withdrawn = Vec::new();
            for &vm in failed {
                let state = &mut self.cloud.states[vm];
                withdrawn.extend(state.queue.drain(..));
                (state.load, state.waiting) = Default::default();
            }
            withdrawn.extend(on_their_way);
            withdrawn.iter().for_each(|&id| self.flows.record_mut(id).stage = Stage::Pending);
            self.ready.splice(..0, withdrawn);
        }
    }

    /// Once nothing more can happen: each job that is left and why, those that hold up others first.
    pub fn stranded(&self) -> impl Iterator<Item = String> {
        let left = || self.flows.ids().map(|id| self.flows.get(id)).filter(Flow::is_unfinished);
        let flows = left().filter(Flow::is_ready).chain(left().filter(|flow| !flow.is_ready()));
        flows.map(|flow| format!("flow `{}` can never finish: {}", flow.name(), self.obstacle(&flow)))
    }

    fn obstacle(&self, flow: &Flow<'_>) -> String {
        if let Some(parent) = flow.inputs().map(|(_, parent)| self.flows.get(parent)).find(Flow::is_unfinished) {
            return format!("it waits for `{}`, which cannot finish", parent.name());
        }
        let vm = flow.vm().unwrap_or(flow.allowed_ids()[0].into());
        let since = figure(self.conditions.outages[vm].last().map_or(0.0, |outage| outage.start));
        let others = if flow.record.stage == Stage::Pending { ", and no other VM that can run it is up" } else { "" };
        format!("VM `{}` is down from {since} in an outage with no end{others}", self.cloud.vms()[vm].name)
    }
}
