//! Prices a move from the time by which it shifts the tasks behind it.

use super::{Berger, Class};
use crate::encodings::Reassign;
use crate::model::Metric;
use crate::model::Slot;
use crate::problems::queues::{Edit, Queue, QueueCursor, Queued, Spot};
use crate::search::{Cursor, Guide, Rng, Score};

/// A product of grievances past this is turned into its logarithm, before it can overflow.
const LARGE_PRODUCT: f64 = 1e100;

/// An objective that is `unfairness` x the metric of that name - `benefit` x the metric of that name.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    pub benefit: f64,
    pub unfairness: f64,
}

impl Weights {
    /// None for a front, and for an objective with a shared metric in it.
    pub fn of(problem: &Berger) -> Option<Self> {
        let mut sum = Self::default();
        for (metric, weight) in problem.judge().weights() {
            let (benefit, unfairness) = match metric.name {
                "qos" => (-weight, -weight * problem.parameters().fairness),
                "benefit" => (-weight, 0.0),
                "unfairness" => (0.0, weight),
                _ => return None,
            };
            sum = Self { benefit: sum.benefit + benefit, unfairness: sum.unfairness + unfairness };
        }
        (problem.judge().objectives() == 1).then_some(sum)
    }
}

/// How fast a task's losses grow with its finish.
#[derive(Clone, Copy)]
struct Urgency {
    /// 1 / the time until which it keeps its full benefit.
    benefit: f64,
    /// 1 / its expected time, or 0 if its class is not time.
    justice: f64,
}

/// What a move changes. Grievances are multiplied, so that one logarithm serves for them all.
struct Change {
    benefit: f64,
    unfairness: f64,
    grievances_after: f64,
    grievances_before: f64,
}

impl Change {
    #[inline]
    fn aggrieve(&mut self, before: f64, after: f64) {
        self.grievances_before *= at_least_one(before);
        self.grievances_after *= at_least_one(after);
        if self.grievances_before + self.grievances_after > LARGE_PRODUCT {
            self.take_logarithm();
        }
    }

    fn take_logarithm(&mut self) {
        self.unfairness += libm::log(self.grievances_after / self.grievances_before);
        (self.grievances_before, self.grievances_after) = (1.0, 1.0);
    }
}

/// One instruction, where `f64::max` spends several on NaN.
#[inline]
fn at_least_one(ratio: f64) -> f64 {
    if ratio > 1.0 { ratio } else { 1.0 }
}

pub(super) struct BergerCursor<'a> {
    problem: &'a Berger,
    queues: QueueCursor<'a, Berger>,
    urgencies: Vec<Urgency>,
    /// None where the goal needs the changed lanes played in full.
    weights: Option<Weights>,
}

impl<'a> BergerCursor<'a> {
    pub fn new(problem: &'a Berger, genome: Vec<u16>, guide: Guide) -> Self {
        let constrained =
            [Metric::MAKESPAN, Metric::COST, Metric::TARDINESS].into_iter().any(|metric| problem.judge().uses(metric));
        let urgencies = problem.expectations().iter().map(|expectation| Urgency {
            benefit: 1.0 / (problem.parameters().slack * expectation.time),
            justice: if expectation.class == Class::Time { 1.0 / expectation.amount } else { 0.0 },
        });
        Self {
            problem,
            queues: QueueCursor::new(problem, genome, guide),
            urgencies: urgencies.collect(),
            weights: Weights::of(problem).filter(|_| !constrained && problem.lanes().are_cores()),
        }
    }

    /// The score and the cost after the edits that were last read.
    #[inline]
    fn price_edits(&mut self) -> (Score, Score) {
        let Some(weights) = self.weights else { return self.queues.price_edits() };
        let mut change = Change { benefit: 0.0, unfairness: 0.0, grievances_after: 1.0, grievances_before: 1.0 };
        for (lane, edits) in self.queues.edits.by_lane() {
            self.edit_lane(lane, edits, &mut change);
        }
        change.take_logarithm();
        let loss = weights.unfairness * change.unfairness - weights.benefit * change.benefit;
        let score = Score::new(self.queues.score().value() + loss / self.urgencies.len() as f64);
        (score, score)
    }

    #[inline]
    fn edit_lane(&self, lane: usize, edits: &[Edit], change: &mut Change) {
        let (instance, vm) = (self.problem.instance(), self.problem.lanes().vm(lane));
        let Queue { spots, finishes } = self.queues.queue(lane);
        let (mut passed, mut delay) = (0, 0.0);
        for edit in edits {
            let position = passed + spots[passed..].partition_point(|&spot| spot < edit.spot);
            self.delay(&spots[passed..position], &finishes[passed..position], delay, change);
            let (task, duration) = (edit.spot.task(), instance.duration(edit.spot.task(), vm));
            let start = position.checked_sub(1).map_or(instance.vms()[vm].boot, |before| finishes[before]);
            let start = if edit.joins { start + delay } else { start };
            let slot = Slot { vm, start, finish: start + duration };
            let grievance = self.problem.expectations()[task].grievance(instance, task, &slot);
            let lateness = at_least_one(slot.finish * self.urgencies[task].benefit);
            if edit.joins {
                change.aggrieve(1.0, grievance);
                (change.benefit, passed, delay) = (change.benefit - lateness, position, delay + duration);
            } else {
                change.aggrieve(grievance, 1.0);
                (change.benefit, passed, delay) = (change.benefit + lateness, position + 1, delay - duration);
            }
        }
        self.delay(&spots[passed..], &finishes[passed..], delay, change);
    }

    #[inline]
    fn delay(&self, spots: &[Spot], finishes: &[f64], delay: f64, change: &mut Change) {
        if delay == 0.0 {
            return;
        }
        for (spot, &before) in spots.iter().zip(finishes) {
            let (urgency, after) = (self.urgencies[spot.task()], before + delay);
            change.benefit += at_least_one(before * urgency.benefit) - at_least_one(after * urgency.benefit);
            change.aggrieve(before * urgency.justice, after * urgency.justice);
        }
    }
}

impl Cursor<Berger> for BergerCursor<'_> {
    fn genome(&self) -> &Vec<u16> {
        self.queues.genome()
    }

    fn score(&self) -> Score {
        self.queues.score()
    }

    fn cost(&self) -> Score {
        self.queues.cost()
    }

    #[inline]
    fn peek(&mut self, step: Reassign, _limit: Score) -> Score {
        self.queues.read_move(step);
        self.price_edits().1
    }

    fn commit(&mut self, step: Reassign) {
        self.queues.commit(step);
    }

    #[inline]
    fn propose(&mut self, problem: &Berger, rng: &mut Rng) -> Reassign {
        self.queues.propose(problem, rng)
    }

    fn assess(&mut self, _: &Berger, genome: &Vec<u16>) -> (Score, Score) {
        self.queues.read_difference(genome);
        self.price_edits()
    }
}
