//! From a plan to its timeline and its metrics.

use std::ops::Range;

use super::Workflow;
use crate::engine::billing::{Tally, Usage};
use crate::engine::queues::Queues;
use crate::model::{Metrics, Slot, later};
use crate::schedule::{ANY_VM, Plan};
use crate::search::Encoding;

/// The buffers in which plans are played.
pub(super) struct Decoder<'a> {
    problem: &'a Workflow,
    pub queues: Queues,
    /// Every task as early as its plan lets it start.
    pub slots: Vec<Slot>,
    /// What [`measure`](Self::measure) last found.
    pub tally: Tally,
    ready: Vec<f64>,
    /// The postponed slots, on a clock that runs backward from 0.
    mirrored: Vec<Slot>,
    by_finish: Vec<u32>,
    postponed: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(problem: &'a Workflow) -> Self {
        let (tasks, vms) = (problem.tables.tasks.len(), problem.tables.vms.len());
        Self {
            problem,
            queues: Queues::new(&problem.tables),
            slots: vec![Slot::default(); tasks],
            tally: Tally::new(vms),
            ready: vec![0.0; vms],
            mirrored: vec![Slot::default(); if problem.needs.leases { tasks } else { 0 }],
            by_finish: Vec::new(),
            postponed: false,
        }
    }

    /// Plays a whole plan.
    pub fn decode(&mut self, plan: &Plan) -> Metrics {
        self.queues.reset(std::iter::repeat(0.0));
        self.play(plan, 0..plan.order.len());
        self.measure(plan)
    }

    /// Plays these positions, with the queues as the earlier ones left them. Returns the latest finish.
    #[inline]
    pub fn play(&mut self, plan: &Plan, positions: Range<usize>) -> f64 {
        let (tables, mut latest) = (&*self.problem.tables, 0.0);
        for &task in &plan.order[positions] {
            let task = task as usize;
            let slot = match plan.vms[task] {
                ANY_VM => self.earliest_finish(task),
                vm => {
                    let vm = usize::from(vm);
                    let floor = later(tables.tasks[task].release, tables.vms[vm].boot);
                    self.queues.slot(tables, task, vm, tables.arrival(tables.parents(task), &self.slots, vm, floor))
                }
            };
            self.queues.book(tables, task, slot);
            self.slots[task] = slot;
            latest = later(latest, slot.finish);
        }
        latest
    }

    #[inline]
    pub fn earliest_finish(&mut self, task: usize) -> Slot {
        let (tables, options) = (&*self.problem.tables, self.problem.encoding.assignment.options(task));
        tables.arrivals(tables.parents(task), &self.slots, tables.tasks[task].release, &mut self.ready);
        let slot = |vm: usize| self.queues.slot(tables, task, vm, later(self.ready[vm], tables.vms[vm].boot));
        let (mut best, mut least) = (0, f64::INFINITY);
        for &vm in &options[..options.len() - 1] {
            let finish = slot(vm as usize).finish;
            best = std::hint::select_unpredictable(finish < least, vm, best);
            least = if finish < least { finish } else { least };
        }
        slot(best as usize)
    }

    /// The metrics of the slots, with tasks postponed if that serves the goal.
    pub fn measure(&mut self, plan: &Plan) -> Metrics {
        let problem = self.problem;
        self.postponed = false;
        self.count();
        if !problem.needs.leases {
            return self.tally.metrics(problem.instance().hardware());
        }
        let prompt = problem.needs.flowtime.then(|| self.tally.metrics(problem.instance().hardware()));
        self.postpone(plan);
        let postponed = self.tally.metrics(problem.instance().hardware());
        match prompt.filter(|prompt| problem.score(prompt) <= problem.score(&postponed)) {
            Some(prompt) => {
                self.postponed = false;
                self.count();
                prompt
            }
            None => postponed,
        }
    }

    fn count(&mut self) {
        self.tally.usage.fill(Usage::IDLE);
        (self.tally.flowtime, self.tally.tardiness) = (0.0, 0.0);
        for (slot, task) in self.slots.iter().zip(&self.problem.tables.tasks) {
            self.tally.add(slot, task.cores, task.release, task.deadline);
        }
    }

    /// Starts every task as late as it can without ending a lease later or adding tardiness, so that
    /// leases begin as late as they can. It is the forward pass in a mirror.
    fn postpone(&mut self, plan: &Plan) {
        let (tables, slots) = (&*self.problem.tables, &self.slots);
        if tables.shared {
            self.by_finish.clone_from(&plan.order);
            self.by_finish
                .sort_unstable_by_key(|&task| (slots[task as usize].finish.to_bits(), plan.position(task as usize)));
        }
        self.queues.reset(self.tally.usage.iter().map(|usage| -usage.last));
        for &task in if tables.shared { &self.by_finish } else { &plan.order }.iter().rev() {
            let (task, prompt) = (task as usize, slots[task as usize]);
            let due = later(tables.tasks[task].deadline, prompt.finish);
            let ready = tables.arrival(tables.children(task), &self.mirrored, prompt.vm, -due);
            let slot = self.queues.slot(tables, task, prompt.vm, ready);
            self.queues.book(tables, task, slot);
            self.mirrored[task] = slot;
        }
        self.tally.usage.iter_mut().for_each(|usage| usage.first = f64::INFINITY);
        for (prompt, mirrored) in slots.iter().zip(&self.mirrored) {
            let (slot, usage) = (unmirror(prompt, mirrored), &mut self.tally.usage[prompt.vm]);
            usage.first = if slot.start < usage.first { slot.start } else { usage.first };
            self.tally.flowtime += slot.finish - prompt.finish;
        }
        self.postponed = true;
    }

    /// The slots that were last measured.
    pub fn into_slots(self) -> Vec<Slot> {
        match self.postponed {
            true => {
                self.slots.iter().zip(&self.mirrored).map(|(prompt, mirrored)| unmirror(prompt, mirrored)).collect()
            }
            false => self.slots,
        }
    }
}

/// Rounding must not move a task before its earliest start.
#[inline]
fn unmirror(prompt: &Slot, mirrored: &Slot) -> Slot {
    Slot { start: later(-mirrored.finish, prompt.start), finish: later(-mirrored.start, prompt.finish), ..*prompt }
}
