//! The rules of the hardware model, checked on a finished timeline. No solver shares this code.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use super::Allowance;
use super::transfer::{Derived, Placed, passage};
use crate::model::{Instance, MAX_RESOURCES, Rules, Slot, Timeline};
use crate::schedule::{Rule, Violation};
use crate::text::figure;

/// Every way in which the hardware could not run a timeline.
pub fn verify(instance: &Instance, timeline: &Timeline) -> Vec<Violation> {
    verify_with(instance, timeline, &Derived::default())
}

pub fn verify_with(instance: &Instance, timeline: &Timeline, derived: &Derived) -> Vec<Violation> {
    verify_placed(&Placed::of(instance, timeline).with(derived), |vm| timeline.launches.get(vm).copied())
}

/// The same for the tasks that have a slot, on VMs whose `launch` may be stated.
pub(super) fn verify_placed(placed: &Placed, launch: impl Fn(usize) -> Option<f64>) -> Vec<Violation> {
    let (instance, allowance) = (placed.instance, Allowance::six_decimals(placed.slots.iter().flatten()));
    let mut audit = Audit { instance, placed, allowance, violations: Vec::new() };
    let mut by_vm = vec![Vec::new(); instance.vms().len()];
    for (task, slot) in placed.tasks() {
        audit.task(task, slot);
        by_vm[slot.vm].push((task, slot));
    }
    for (vm, tasks) in by_vm.iter_mut().enumerate().filter(|(_, tasks)| !tasks.is_empty()) {
        if let Some(launch) = launch(vm).filter(|&at| instance.rules() == Rules::Current && allowance.before(at, 0.0)) {
            let fault = format!("VM `{}` is launched at {}, before 0", instance.vms()[vm].name, figure(launch));
            audit.violations.push(Rule::Boot.broken(fault));
        }
        if let Some(launch) = launch(vm).filter(|&at| instance.is_fixed() && allowance.before(0.0, at)) {
            let (name, launch) = (&instance.vms()[vm].name, figure(launch));
            let fault = format!("VM `{name}` is launched at {launch}, but a fixed fleet is launched at 0");
            audit.violations.push(Rule::Boot.broken(fault));
        }
        audit.capacity(tasks);
    }
    audit.violations
}

pub(super) fn misplaced(task: &str, vm: &str) -> Violation {
    Rule::Placement.broken_by(task, format!("is not allowed on VM `{vm}`, or does not fit it"))
}

struct Audit<'a> {
    instance: &'a Instance,
    placed: &'a Placed<'a>,
    allowance: Allowance,
    violations: Vec<Violation>,
}

impl Audit<'_> {
    fn task(&mut self, index: usize, Slot { vm, start, finish }: Slot) {
        let (instance, allowance, up) = (self.instance, self.allowance, self.placed.ups[vm]);
        let (task, vm_name, duration) =
            (&instance.tasks()[index], &instance.vms()[vm].name, instance.duration(index, vm));
        if duration.is_infinite() {
            self.violations.push(misplaced(&task.name, vm_name));
        } else if allowance.before(finish, start + duration) || allowance.before(start + duration, finish) {
            let (given, needed) = (figure(finish - start), figure(duration));
            let fault = format!("runs for {given} s, but its duration on VM `{vm_name}` is {needed} s");
            self.violations.push(Rule::Duration.broken_by(&task.name, fault));
        }
        let mut wait_for = |rule: Rule, time: f64, what: fmt::Arguments| {
            if allowance.before(start, time) {
                let fault = format!("starts at {}, before {what} at {}", figure(start), figure(time));
                self.violations.push(rule.broken_by(&task.name, fault));
            }
        };
        wait_for(Rule::Release, task.release, format_args!("its release"));
        if up > 0.0 {
            wait_for(Rule::Boot, up, format_args!("the boot of VM `{vm_name}` ends"));
        }
        for edge in instance.graph().inputs(index) {
            let Some(parent) = self.placed.slots[edge.from as usize] else { continue };
            let ((_, arrival), name) = (
                passage(instance, edge, parent, vm, self.placed.wanted(edge, vm)),
                &instance.tasks()[edge.from as usize].name,
            );
            // Each transfer that it met may have begun early or late by a rounded time.
            let (arrival, met) = self.placed.arrival(edge).map_or((arrival, 0), |flow| (flow.time, flow.met));
            if start + met as f64 * allowance.at(arrival) < arrival {
                wait_for(Rule::Precedence, arrival, format_args!("its input from `{name}` arrives"));
            }
            if edge.lag > 0.0 {
                wait_for(Rule::Precedence, parent.finish + edge.lag, format_args!("its lag after `{name}` ends"));
            }
        }
    }

    fn capacity(&mut self, on_vm: &mut [(usize, Slot)]) {
        on_vm.sort_by(|(_, a), (_, b)| a.start.total_cmp(&b.start));
        let (tasks, mut running) = (self.instance.tasks(), Running::default());
        for &(index, slot) in &*on_vm {
            while running.next_finish().is_some_and(|(finish, _)| !self.allowance.before(slot.start, finish)) {
                running.finish_next(self.instance);
            }
            if !self.allowance.before(slot.start, slot.finish) {
                continue;
            }
            let (task, vm) = (&tasks[index], &self.instance.vms()[slot.vm]);
            if let (Some((_, other)), Some(lack)) = (running.next_finish(), running.lack(self.instance, index, slot.vm))
            {
                let (other, start) = (&tasks[other].name, figure(slot.start));
                let fault = format!("overlaps `{other}` at {start}: VM `{}` has too {lack}", vm.name);
                self.violations.push(Rule::Capacity.broken_by(&task.name, fault));
            }
            running.start(self.instance, index, slot.finish);
        }
    }
}

/// The tasks that hold one VM's cores, memory and named resources.
#[derive(Clone, Default)]
pub(super) struct Running {
    /// Finish times as bits, which order as the times do when none is negative.
    finishes: BinaryHeap<Reverse<(u64, usize)>>,
    cores: u64,
    ram: f64,
    /// In the order of the instance's names.
    named: [f64; MAX_RESOURCES],
}

impl Running {
    pub fn next_finish(&self) -> Option<(f64, usize)> {
        self.finishes.peek().map(|&Reverse((bits, task))| (f64::from_bits(bits), task))
    }

    pub fn start(&mut self, instance: &Instance, task: usize, finish: f64) {
        self.finishes.push(Reverse((finish.max(0.0).abs().to_bits(), task)));
        self.cores += u64::from(instance.tasks()[task].cores);
        self.ram += instance.tasks()[task].ram;
        self.hold(instance, task, 1.0);
    }

    fn hold(&mut self, instance: &Instance, task: usize, sign: f64) {
        for (held, name) in self.named.iter_mut().zip(instance.resources()) {
            *held += sign * instance.tasks()[task].resources.get(name);
        }
    }

    pub fn finish_next(&mut self, instance: &Instance) {
        if let Some(Reverse((_, task))) = self.finishes.pop() {
            self.cores -= u64::from(instance.tasks()[task].cores);
            self.ram -= instance.tasks()[task].ram;
            self.hold(instance, task, -1.0);
        }
    }

    /// What the VM lacks to start a task as well.
    pub fn lack(&self, instance: &Instance, task: usize, vm: usize) -> Option<Cow<'static, str>> {
        let (task, vm) = (&instance.tasks()[task], &instance.vms()[vm]);
        if self.cores + u64::from(task.cores) > u64::from(vm.cores) {
            Some("few cores".into())
        } else if self.ram + task.ram > vm.ram * (1.0 + 1e-9) {
            Some("little RAM".into())
        } else {
            // Amounts count to a thousandth, so half of one is rounding.
            let lacks = |(name, held): &(&String, f64)| held + task.resources.get(name) > vm.resources.get(name) + 5e-4;
            instance.resources().iter().zip(self.named).find(lacks).map(|(name, _)| format!("little `{name}`").into())
        }
    }
}
