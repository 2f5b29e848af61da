//! The rules of the hardware model, checked on a finished timeline. No solver shares this code.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::transfer;
use crate::model::{Instance, Slot, Timeline};
use crate::schedule::{Rule, Violation};
use crate::text::figure;

/// Every way in which the hardware could not run a timeline.
pub fn verify(instance: &Instance, timeline: &Timeline) -> Vec<Violation> {
    let slots: Vec<_> = timeline.slots.iter().copied().map(Some).collect();
    verify_placed(instance, &slots)
}

/// The same for the tasks that have a slot.
pub(super) fn verify_placed(instance: &Instance, slots: &[Option<Slot>]) -> Vec<Violation> {
    let placed = || slots.iter().enumerate().filter_map(|(task, slot)| Some((task, (*slot)?)));
    let busy: f64 = placed().map(|(_, slot)| (slot.finish - slot.start).abs()).sum();
    // Allows times that were written with six decimals, unless tasks are themselves that short.
    let slack = 2e-6 * (busy / slots.len() as f64).min(1.0);
    let mut audit = Audit { instance, slots, slack, violations: Vec::new() };
    let mut by_vm = vec![Vec::new(); instance.vms().len()];
    for (task, slot) in placed() {
        audit.task(task, slot);
        by_vm[slot.vm].push((task, slot));
    }
    by_vm.iter_mut().for_each(|tasks| audit.capacity(tasks));
    audit.violations
}

struct Audit<'a> {
    instance: &'a Instance,
    slots: &'a [Option<Slot>],
    slack: f64,
    violations: Vec<Violation>,
}

impl Audit<'_> {
    fn before(&self, time: f64, other: f64) -> bool {
        time + self.slack + 1e-12 * time.abs() < other
    }

    fn task(&mut self, index: usize, slot: Slot) {
        let (task, vm) = (&self.instance.tasks()[index], &self.instance.vms()[slot.vm]);
        let (duration, mut faults) = (self.instance.duration(index, slot.vm), Vec::new());
        let early = |rule, limit: f64, what: &dyn Fn() -> String| {
            self.before(slot.start, limit)
                .then(|| (rule, format!("starts at {}, before {} at {}", figure(slot.start), what(), figure(limit))))
        };
        if duration.is_infinite() {
            faults.push((Rule::Placement, format!("is not allowed on VM `{}`, or does not fit it", vm.name)));
        } else if self.before(slot.finish, slot.start + duration) || self.before(slot.start + duration, slot.finish) {
            let (given, needed) = (figure(slot.finish - slot.start), figure(duration));
            faults.push((
                Rule::Duration,
                format!("runs for {given} s, but its duration on VM `{}` is {needed} s", vm.name),
            ));
        }
        faults.extend(early(Rule::Release, task.release, &|| "its release".to_owned()));
        faults.extend(
            early(Rule::Boot, vm.boot, &|| format!("the boot of VM `{}` ends", vm.name)).filter(|_| vm.boot > 0.0),
        );
        for edge in self.instance.graph().inputs(index) {
            let Some(parent) = self.slots[edge.from as usize] else { continue };
            let arrival = parent.finish + transfer::seconds(self.instance.hardware(), edge, parent.vm, slot.vm);
            faults.extend(early(Rule::Precedence, arrival, &|| {
                format!("its input from `{}` arrives", self.instance.tasks()[edge.from as usize].name)
            }));
        }
        self.violations.extend(faults.into_iter().map(|(rule, fault)| rule.broken_by(&task.name, fault)));
    }

    fn capacity(&mut self, on_vm: &mut [(usize, Slot)]) {
        on_vm.sort_by(|(_, a), (_, b)| a.start.total_cmp(&b.start));
        let (tasks, mut running) = (self.instance.tasks(), Running::default());
        for &(index, slot) in &*on_vm {
            while running.next_finish().is_some_and(|(finish, _)| !self.before(slot.start, finish)) {
                running.finish_next(self.instance);
            }
            if !self.before(slot.start, slot.finish) {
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

/// The tasks that hold one VM's cores and memory.
#[derive(Clone, Default)]
pub(super) struct Running {
    /// Finish times as bits, which order as the times do when none is negative.
    finishes: BinaryHeap<Reverse<(u64, usize)>>,
    cores: u64,
    ram: f64,
}

impl Running {
    pub fn next_finish(&self) -> Option<(f64, usize)> {
        self.finishes.peek().map(|&Reverse((bits, task))| (f64::from_bits(bits), task))
    }

    pub fn start(&mut self, instance: &Instance, task: usize, finish: f64) {
        self.finishes.push(Reverse((finish.max(0.0).abs().to_bits(), task)));
        self.cores += u64::from(instance.tasks()[task].cores);
        self.ram += instance.tasks()[task].ram;
    }

    pub fn finish_next(&mut self, instance: &Instance) {
        if let Some(Reverse((_, task))) = self.finishes.pop() {
            self.cores -= u64::from(instance.tasks()[task].cores);
            self.ram -= instance.tasks()[task].ram;
        }
    }

    /// What the VM lacks to start a task as well.
    pub fn lack(&self, instance: &Instance, task: usize, vm: usize) -> Option<&'static str> {
        let (task, vm) = (&instance.tasks()[task], &instance.vms()[vm]);
        if self.cores + u64::from(task.cores) > u64::from(vm.cores) {
            Some("few cores")
        } else {
            (self.ram + task.ram > vm.ram * (1.0 + 1e-9)).then_some("little RAM")
        }
    }
}
