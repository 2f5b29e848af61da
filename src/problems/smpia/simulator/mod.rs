//! The discrete-event simulator. At each instant it ends the flows that are due, applies outages, admits
//! arrivals, and sends ready flows to their VMs, each of which serves a first-come queue.

mod backlog;
mod cloud;
mod decisions;
mod flow;
mod flows;
mod outages;
mod window;

use backlog::Backlog;
pub use cloud::{Cloud, Load};
pub use decisions::Decisions;
pub use flow::Flow;
use flows::{FlowId, Flows, Stage};
use window::Admission;
pub use window::Window;

use super::conditions::Conditions;
use super::{Policy, Smpia};
use crate::engine::events::EventQueue;
use crate::engine::room::Occupancy;
use crate::model::{Slot, VmId};
use crate::search::{Rng, Seed};
use crate::{Error, Result};

/// One simulation under way.
pub struct Simulator<'a> {
    conditions: &'a Conditions,
    policy: &'a mut dyn Policy,
    /// The policy's decisions so far, if they are to be played again.
    pub decisions: Option<Decisions>,
    /// Whether the policy has ever placed a ready flow. Until then an outage need not disturb a queue.
    policy_places: bool,
    rng: Rng,
    flows: Flows<'a>,
    cloud: Cloud,
    /// Finishes of running flows, and the arrivals of sent flows' inputs.
    events: EventQueue,
    /// The releases of flows that come later than their transaction.
    releases: EventQueue,
    /// Boots, failures and recoveries.
    changes: EventQueue,
    next_admission: f64,
    admission: Admission,
    backlog: Backlog,
    /// The flows to send at this instant.
    ready: Vec<FlowId>,
    /// The VMs that may be able to start or take a flow at this instant.
    woken: Vec<usize>,
}

impl<'a> Simulator<'a> {
    pub fn new(Smpia { traffic, conditions, .. }: &'a Smpia, policy: &'a mut dyn Policy, seed: Seed) -> Self {
        let (instance, flows) = (&traffic.instance, Flows::new(traffic));
        Self {
            conditions,
            policy,
            decisions: None,
            policy_places: false,
            rng: Rng::new(seed),
            cloud: Cloud::new(instance, conditions.queue),
            events: EventQueue::default(),
            releases: EventQueue::default(),
            changes: outages::changes(instance.vms(), conditions),
            next_admission: conditions.admission(flows.next_arrival()),
            admission: Admission::default(),
            backlog: Backlog::new(instance.vm_sets().0.len(), instance.vms().len()),
            ready: Vec::new(),
            woken: Vec::new(),
            flows,
        }
    }

    /// Plays the next instant, and shows `finished` each flow that ends in it. Says whether there was one.
    pub fn step(&mut self, finished: &mut impl FnMut(&Flow<'_>, Slot)) -> Result<bool> {
        let next_change = self.changes.next_time();
        let now = self.events.next_time().min(next_change).min(self.next_admission);
        if now == f64::INFINITY {
            return Ok(false);
        }
        self.cloud.now = now;
        while let Some(id) = self.events.pop_due(now) {
            self.complete(id, finished);
        }
        if next_change <= now {
            self.change_vms();
        }
        self.wake_vms()?;
        if self.next_admission <= now {
            self.admit()?;
        }
        for index in 0..self.ready.len() {
            self.dispatch(self.ready[index])?;
        }
        self.ready.clear();
        Ok(true)
    }

    /// Ends a flow's run, or the transfer of its inputs.
    fn complete(&mut self, id: FlowId, finished: &mut impl FnMut(&Flow<'_>, Slot)) {
        let (flow, now) = (self.flows.get(id), self.cloud.now);
        let Some(vm) = flow.vm() else { return };
        let state = &mut self.cloud.states[vm];
        self.woken.push(vm);
        if flow.record.stage == Stage::Sent {
            return state.queue.push_back(id);
        }
        state.running.free(Occupancy::of(flow.task()));
        state.load.remove(flow.work());
        // A bound job's repeat is bound where the job has just run.
        if !flow.record.was_bound || flow.record.round == flow.record.rounds {
            state.committed.remove(flow.work());
        }
        finished(&flow, Slot { vm, start: flow.record.since, finish: now });
        self.flows.finish(id, now, &mut self.ready);
    }

    fn wake_vms(&mut self) -> Result<()> {
        for index in 0..self.woken.len() {
            self.serve(self.woken[index]);
        }
        while let Some(vm) = self.woken.pop() {
            while let Some(id) = self.cloud.is_open(vm).then(|| self.backlog.pop(vm)).flatten() {
                self.dispatch(id)?;
            }
        }
        Ok(())
    }

    /// Starts flows from the head of a VM's queue for as long as they fit.
    fn serve(&mut self, vm: usize) {
        let now = self.cloud.now;
        if !self.cloud.is_up(vm) || now < self.cloud.vms()[vm].boot {
            return;
        }
        while let Some(&id) = self.cloud.states[vm].queue.front() {
            let (flow, state) = (self.flows.get(id), &mut self.cloud.states[vm]);
            let need = Occupancy::of(flow.task());
            if !state.running.leaves_room(need, &self.flows.traffic.instance.vms()[vm]) {
                return;
            }
            state.queue.pop_front();
            state.waiting -= 1;
            state.running.take(need);
            self.events.add(now + flow.duration(vm), id);
            let record = self.flows.record_mut(id);
            (record.stage, record.since) = (Stage::Running, now);
        }
    }

    fn admit(&mut self) -> Result<()> {
        self.gather_released();
        if self.admission.ids.is_empty() {
            return Ok(());
        }
        self.admission.ids.iter().for_each(|&id| self.flows.record_mut(id).blockers -= 1);
        let mut window = Window::new(&self.flows, &mut self.cloud, &mut self.rng, &mut self.admission);
        self.policy.admit(&mut window)?;
        self.decisions.iter_mut().for_each(|decisions| decisions.record_window(&window));
        for index in self.admission.order() {
            let (id, vm) = (self.admission.ids[index], self.admission.vms[index]);
            let record = self.flows.record_mut(id);
            (record.vm, record.was_bound) = (vm, vm.is_some());
            self.ready.extend((record.blockers == 0).then_some(id));
        }
        Ok(())
    }

    fn gather_released(&mut self) {
        let (now, ids) = (self.cloud.now, &mut self.admission.ids);
        ids.clear();
        ids.extend(std::iter::from_fn(|| self.releases.pop_due(now)));
        while self.flows.next_arrival() <= now {
            for id in self.flows.open_next() {
                match self.flows.get(id).release() {
                    release if release <= now => ids.push(id),
                    release => self.releases.add(release, id),
                }
            }
        }
        self.next_admission = self.conditions.admission(self.flows.next_arrival().min(self.releases.next_time()));
    }

    /// Asks the policy where a ready flow goes.
    fn dispatch(&mut self, id: FlowId) -> Result<()> {
        let flow = self.flows.get(id);
        let choice = self.policy.place(&flow, &self.cloud, &mut self.rng);
        self.decisions.iter_mut().for_each(|decisions| decisions.record(choice));
        self.policy_places |= choice.is_some();
        let unplaced = || Error::new(format!("the policy neither bound nor placed flow `{}`", flow.name()));
        let vm = choice.or(flow.vm()).ok_or_else(unplaced)?;
        flow.require_allowed(vm)?;
        if choice.is_some() && !self.cloud.is_open(vm) && !flow.allowed().any(|vm| self.cloud.is_open(vm)) {
            self.backlog.push(&flow);
        } else {
            self.send(id, vm);
        }
        Ok(())
    }

    fn send(&mut self, id: FlowId, vm: usize) {
        let flow = self.flows.get(id);
        self.policy.sent(&flow, vm, &self.cloud);
        let (work, ready, bound_to) = (flow.work(), flow.ready_on(vm), flow.vm());
        let record = self.flows.record_mut(id);
        (record.stage, record.ready, record.vm) = (Stage::Sent, ready, Some(vm as VmId));
        if let Some(left) = bound_to.filter(|&bound_to| bound_to != vm) {
            self.cloud.states[left].committed.remove(work);
            record.migrations += 1;
        }
        let state = &mut self.cloud.states[vm];
        if bound_to != Some(vm) {
            state.committed.add(work);
        }
        state.load.add(work);
        state.waiting += 1;
        if ready > self.cloud.now {
            self.events.add(ready, id);
        } else {
            state.queue.push_back(id);
            self.serve(vm);
        }
    }
}
