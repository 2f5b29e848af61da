//! Estimates a move from heads and tails, as in Taillard's tabu search for job shops: the longest path through a
//! moved task is its head + its duration + its tail, with all else as it is. That is far faster than playing the move.

use super::paths::{NONE, Paths};
use crate::engine::tables::Tables;
use crate::model::{Slot, VmId, later};
use crate::problems::workflow::moves::Edit;
use crate::problems::workflow::{Change, Plan, Workflow};
use crate::search::{Encoding, Rng};

/// What a second past the deadline weighs against a second of anything else.
const LATENESS: f64 = 16.0;

pub struct Screening<'a> {
    pub problem: &'a Workflow,
    /// The times that transfers are taken to have.
    pub tables: &'a Tables,
    pub plan: &'a Plan,
    pub slots: &'a [Slot],
    pub paths: &'a Paths,
    /// How much spending counts against time, from 0 to 1.
    pub cost_weight: f64,
    /// Any path shorter than this counts as a gain.
    pub threshold: f64,
}

impl Screening<'_> {
    /// A move of a task to another VM, with its estimated delta.
    #[inline]
    pub fn shift(&self, task: usize, rng: &mut Rng) -> Option<(f64, Change)> {
        let (plan, encoding) = (self.plan, &self.problem.encoding);
        let vm = match rng.below(2) {
            0 => rng.pick(encoding.assignment.options(task)) as VmId,
            _ => Some(rng.pick(&plan.vms)).filter(|&vm| encoding.assignment.allows(task, vm))?,
        };
        if vm == plan.vms[task] {
            return None;
        }
        let (window, from) = (encoding.window(plan, task), plan.position(task));
        let to = window.start + rng.below(window.len());
        let gap = self.paths.gap(plan, vm, to + usize::from(to > from))?;
        let after = self.paths.through_gap(self.tables, task, vm.into(), gap, self.slots);
        let delta = self.delta(self.paths.through(task, self.slots), after, || self.added(task, vm.into()));
        Some((delta, Change::shift(task, to, vm)))
    }

    /// A trade with a task on another VM, with its estimated delta.
    #[inline]
    pub fn swap(&self, task: usize, rng: &mut Rng) -> Option<(f64, Change)> {
        let (plan, slots, paths, encoding) = (self.plan, self.slots, self.paths, &self.problem.encoding);
        let window = if rng.below(4) == 0 { 0..plan.order.len() } else { encoding.window(plan, task) };
        let other = plan.order[window.start + rng.below(window.len())] as usize;
        if plan.vms[task] == plan.vms[other] {
            return None;
        }
        let change = encoding.swap(plan, task, other)?;
        let instead = |task: usize, other: usize| {
            let Slot { vm, start, finish } = slots[other];
            if let Edit::Swap(_) = change.0 {
                return paths.through_gap(self.tables, task, vm, paths.around[other], slots);
            }
            // It stands elsewhere in the queue, so only the VM's load is known.
            let loaded = paths.through(other, slots) - (finish - start) + self.problem.tables.duration(task, vm);
            later(loaded, paths.through_gap(self.tables, task, vm, [NONE; 2], slots))
        };
        let before = later(paths.through(task, slots), paths.through(other, slots));
        let added = || self.added(task, slots[other].vm) + self.added(other, slots[task].vm);
        Some((self.delta(before, later(instead(task, other), instead(other, task)), added), change))
    }

    /// What a task would spend more on another VM.
    #[inline]
    fn added(&self, task: usize, vm: usize) -> f64 {
        let (rates, slot) = (&self.problem.guidance.rates, &self.slots[task]);
        rates[vm] * self.problem.tables.duration(task, vm) - rates[slot.vm] * (slot.finish - slot.start)
    }

    /// The delta of a path that goes from one length to another.
    #[inline]
    fn delta(&self, before: f64, after: f64, added: impl Fn() -> f64) -> f64 {
        let late = |length: f64| later(length - self.problem.needs.deadline, 0.0);
        let spent = if self.cost_weight > 0.0 { self.cost_weight * added() } else { 0.0 };
        (1.0 - self.cost_weight) * (after - later(before, self.threshold))
            + spent
            + LATENESS * (late(after) - late(before))
    }
}
