//! What an outage does to the flows on a VM, and why a flow can never finish.

use super::agenda::Change;
use super::flows::{FlowId, Stage};
use super::{Engine, Flow};
use crate::engine::room::Occupancy;
use crate::text::figure;

impl Engine<'_> {
    /// Applies the boots, failures and recoveries that are due.
    pub(super) fn change_vms(&mut self) {
        let mut failed = Vec::new();
        while let Some((_, vm, change)) = self.changes.pop_if(|(time, ..)| *time <= self.cloud.now) {
            self.woken.push(vm);
            if change != Change::Boots {
                self.cloud.stations[vm].is_down = change == Change::Fails;
            }
            failed.extend((change == Change::Fails && !self.cloud.is_idle(vm)).then_some(vm));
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
            let station = &mut self.cloud.stations[usize::from(vm)];
            station.queue.push_front(id);
            station.waiting += 1;
            station.running = Occupancy::default();
        }
        if self.policy_places {
            let mut withdrawn = Vec::new();
            for &vm in failed {
                let station = &mut self.cloud.stations[vm];
                withdrawn.extend(station.queue.drain(..));
                (station.load, station.waiting) = Default::default();
            }
            withdrawn.extend(on_their_way);
            withdrawn.iter().for_each(|&id| self.flows.record_mut(id).stage = Stage::Pending);
            self.ready.splice(..0, withdrawn);
        }
    }

    /// Once nothing more can happen: each job that is left and why, those that hold up others first.
    pub fn stranded(&self) -> impl Iterator<Item = String> {
        let left = || self.flows.ids().map(|id| self.flows.get(id)).filter(|flow| flow.record.stage != Stage::Done);
        let flows = left().filter(Flow::is_ready).chain(left().filter(|flow| !flow.is_ready()));
        flows.map(|flow| format!("flow `{}` can never finish: {}", flow.name(), self.obstacle(&flow)))
    }

    fn obstacle(&self, flow: &Flow<'_>) -> String {
        if let Some(parent) = flow.unfinished_parent() {
            return format!("it waits for `{}`, which cannot finish", parent.name());
        }
        let vm = flow.vm().unwrap_or(flow.allowed_ids()[0].into());
        let since = figure(self.conditions.outages[vm].last().map_or(0.0, |outage| outage.from));
        let others = if flow.record.stage == Stage::Pending { ", and no other VM that can run it is up" } else { "" };
        format!("VM `{}` is down from {since} in an outage with no end{others}", self.cloud.vms()[vm].name)
    }
}
