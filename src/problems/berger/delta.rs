//! Costs a move from the time by which it shifts the tasks behind it.

use super::{Berger, Class};
use crate::engine::independent::{Needs, Spot};
use crate::model::{Slot, later};
use crate::problems::queues::{Edit, Edits, Queue, Queued, own_weights};
use crate::scenario::Definition;

/// A product of shortfalls past this is turned into its logarithm, before it can overflow.
const LARGE_PRODUCT: f64 = 1e100;

/// How fast a task's losses grow with its finish.
#[derive(Clone, Copy, Debug)]
struct Urgency {
    /// 1 / the time until which it keeps its full benefit.
    benefit: f64,
    /// 1 / its expected time, or 0 if its class is not time.
    justice: f64,
}

/// What a move changes. Shortfalls are multiplied, so that one logarithm serves for them all.
struct Delta {
    benefit: f64,
    unfairness: f64,
    /// The products of the shortfalls.
    after: f64,
    before: f64,
}

impl Delta {
    #[inline]
    fn replace(&mut self, before: f64, after: f64) {
        self.before *= later(before, 1.0);
        self.after *= later(after, 1.0);
        if self.before + self.after > LARGE_PRODUCT {
            self.take_logarithm();
        }
    }

    fn take_logarithm(&mut self) {
        self.unfairness += libm::log(self.after / self.before);
        (self.before, self.after) = (1.0, 1.0);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Deltas {
    urgencies: Vec<Urgency>,
    /// The weights of the two metrics in the objective, with those that `qos` gives them.
    benefit: f64,
    unfairness: f64,
}

impl Deltas {
    /// None where a shared metric counts, or a queue runs several tasks at once.
    pub fn new(problem: &Berger) -> Option<Self> {
        let model = problem.model();
        let is_plain = model.needs == Needs::default() && !model.cores.whole_vms;
        let [qos, benefit, unfairness, _] = own_weights(&model.criteria, Berger::INFO.metrics).filter(|_| is_plain)?;
        let urgencies = problem.expectations().iter().map(|expectation| Urgency {
            benefit: 1.0 / (problem.parameters().slack * expectation.time),
            justice: if expectation.class == Class::Time { 1.0 / expectation.amount } else { 0.0 },
        });
        let unfairness = unfairness - qos * problem.parameters().fairness;
        Some(Self { urgencies: urgencies.collect(), benefit: qos + benefit, unfairness })
    }

    /// The rise in the objective.
    #[inline]
    pub fn rise(&self, problem: &Berger, queues: &[Queue], edits: &Edits) -> f64 {
        let mut delta = Delta { benefit: 0.0, unfairness: 0.0, after: 1.0, before: 1.0 };
        edits.by_core().for_each(|(core, edits)| self.edit(problem, &queues[core], edits, &mut delta));
        delta.take_logarithm();
        (self.unfairness * delta.unfairness + self.benefit * delta.benefit) / self.urgencies.len() as f64
    }

    #[inline]
    fn edit(&self, problem: &Berger, Queue { spots, finishes, .. }: &Queue, edits: &[Edit], delta: &mut Delta) {
        let (instance, vm) = (problem.instance(), problem.model().cores.vm(edits[0].spot.core()));
        let (mut passed, mut delay) = (0, 0.0);
        for edit in edits {
            let position = passed + spots[passed..].partition_point(|&spot| spot < edit.spot);
            self.delay(&spots[passed..position], &finishes[passed..position], delay, delta);
            let (task, duration) = (edit.spot.task(), instance.duration(edit.spot.task(), vm));
            let start = position.checked_sub(1).map_or(instance.vms()[vm].boot, |before| finishes[before]);
            let start = if edit.joins { start + delay } else { start };
            let slot = Slot { vm, start, finish: start + duration };
            let shortfall = problem.expectations()[task].shortfall(instance, task, &slot);
            let lateness = later(slot.finish * self.urgencies[task].benefit, 1.0);
            if edit.joins {
                delta.replace(1.0, shortfall);
                (delta.benefit, passed, delay) = (delta.benefit - lateness, position, delay + duration);
            } else {
                delta.replace(shortfall, 1.0);
                (delta.benefit, passed, delay) = (delta.benefit + lateness, position + 1, delay - duration);
            }
        }
        self.delay(&spots[passed..], &finishes[passed..], delay, delta);
    }

    #[inline]
    fn delay(&self, spots: &[Spot], finishes: &[f64], delay: f64, delta: &mut Delta) {
        if delay == 0.0 {
            return;
        }
        for (spot, &before) in spots.iter().zip(finishes) {
            let (urgency, after) = (self.urgencies[spot.task()], before + delay);
            delta.benefit += later(before * urgency.benefit, 1.0) - later(after * urgency.benefit, 1.0);
            delta.replace(before * urgency.justice, after * urgency.justice);
        }
    }
}
