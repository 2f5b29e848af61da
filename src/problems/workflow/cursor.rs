//! Prices a change by playing only the part of the plan that it reaches.

use std::ops::Range;

use super::Workflow;
use super::decoder::Decoder;
use super::guide::Proposer;
use super::{Change, Plan};
use crate::engine::queues::Queues;
use crate::model::{Metrics, Slot, later};
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

pub(super) struct PlanCursor<'a> {
    problem: &'a Workflow,
    guide: Guide,
    plan: Plan,
    slots: Vec<Slot>,
    /// Its slots equal `slots` between calls.
    decoder: Decoder<'a>,
    /// The queues before every `stride`th position, and after the last.
    checkpoints: Vec<Queues>,
    stride: usize,
    metrics: Metrics,
    /// Until the sums over all tasks are taken afresh, so that they never drift far.
    commits_left: usize,
    proposer: Option<Proposer<'a>>,
    score: Score,
    cost: Score,
    temperature: Option<f64>,
    /// For plans that are not near this one.
    spare: Option<Decoder<'a>>,
}

impl<'a> PlanCursor<'a> {
    pub fn new(problem: &'a Workflow, plan: Plan, guide: Guide) -> Self {
        let (tasks, mut decoder) = (plan.order.len(), Decoder::new(problem));
        decoder.launch(&plan);
        // The checkpoints then take no more memory or time than the tasks between them.
        let stride = (problem.instance().hardware().cores() as usize).clamp(8, tasks.max(8));
        let mut cursor = Self {
            problem,
            guide,
            plan,
            slots: decoder.player.slots.clone(),
            checkpoints: vec![decoder.player.queues.clone(); tasks.div_ceil(stride) + 1],
            decoder,
            stride,
            metrics: Metrics::default(),
            commits_left: 0,
            proposer: None,
            temperature: None,
            score: Score::WORST,
            cost: Score::WORST,
            spare: None,
        };
        cursor.settle(0..tasks);
        cursor
    }

    /// Plays from the start of `span` until the end, until nothing differs any more, or until a task
    /// finishes after `ceiling`. Returns the positions played, and whether it kept under the ceiling.
    #[inline]
    fn replay(&mut self, span: Range<usize>, ceiling: f64, record: bool) -> (Range<usize>, bool) {
        let (tasks, mut block) = (self.plan.order.len(), span.start / self.stride);
        let first = block * self.stride;
        let (mut played, mut compared, mut reach) = (first, first, span.end);
        self.decoder.player.queues.copy_from(&self.checkpoints[block]);
        while played < tasks {
            let next = tasks.min(played + self.stride);
            let latest = self.decoder.player.resume(&self.plan, played..next);
            (played, block) = (next, block + 1);
            if latest > ceiling {
                return (first..played, false);
            }
            if reach <= played && played < tasks && self.decoder.player.queues == self.checkpoints[block] {
                reach = self.reach(std::mem::replace(&mut compared, played)..played);
                if reach <= played {
                    self.decoder.player.queues.copy_from(&self.checkpoints[self.checkpoints.len() - 1]);
                    break;
                }
            }
            if record {
                self.checkpoints[block].copy_from(&self.decoder.player.queues);
            }
        }
        (first..played, true)
    }

    /// The position after the last child of any task at `positions` that has moved.
    fn reach(&self, positions: Range<usize>) -> usize {
        let tasks = self.plan.order[positions].iter().map(|&task| task as usize);
        let moved = tasks.filter(|&task| self.slots[task] != self.decoder.player.slots[task]);
        let children = moved.flat_map(|task| self.problem.tables.children(task));
        children.map(|edge| self.plan.position(edge.task()) + 1).max().unwrap_or(0)
    }

    /// The metrics that the goal needs, after a replay of `played`.
    #[inline]
    fn measure(&mut self, played: Range<usize>, limit: Score) -> Metrics {
        let (needs, mut metrics) = (&self.problem.needs, self.metrics);
        if needs.usage {
            let (problem, guide) = (self.problem, self.guide);
            return self.decoder.measure(&self.plan, |metrics, usage| problem.cost(metrics, usage, guide) > limit);
        }
        metrics.makespan = self.decoder.player.queues.makespan();
        if needs.flowtime || needs.tardiness {
            for &task in &self.plan.order[played] {
                let (before, after) =
                    (self.slots[task as usize].finish, self.decoder.player.slots[task as usize].finish);
                let deadline = self.problem.tables.tasks[task as usize].deadline;
                metrics.flowtime += after - before;
                metrics.tardiness += later(after - deadline, 0.0) - later(before - deadline, 0.0);
            }
            // What is left of a sum that should have cancelled must not read as a missed deadline.
            if metrics.tardiness <= 1e-12 * self.metrics.tardiness {
                metrics.tardiness = 0.0;
            }
        }
        metrics
    }

    /// Brings everything up to date with a plan that has changed within `span`.
    fn settle(&mut self, span: Range<usize>) {
        let (played, _) = self.replay(span, f64::INFINITY, true);
        let (needs, tasks) = (&self.problem.needs, self.slots.len());
        // Tardiness decides what is feasible, and so must be exact.
        self.metrics = if needs.tardiness || (needs.flowtime && self.commits_left == 0) {
            self.commits_left = tasks / 16;
            self.decoder.measure(&self.plan, |_, _| false)
        } else {
            self.commits_left = self.commits_left.saturating_sub(1);
            self.measure(played.clone(), Score::WORST)
        };
        self.proposer.iter_mut().for_each(Proposer::forget);
        for &task in &self.plan.order[played] {
            self.slots[task as usize] = self.decoder.player.slots[task as usize];
        }
        self.score = self.problem.score(&self.metrics);
        self.cost = self.problem.cost(&self.metrics, self.decoder.usage(), self.guide);
    }
}

impl Cursor<Workflow> for PlanCursor<'_> {
    fn genome(&self) -> &Plan {
        &self.plan
    }

    fn score(&self) -> Score {
        self.score
    }

    fn cost(&self) -> Score {
        self.cost
    }

    fn peek(&mut self, change: Change, limit: Score) -> Score {
        let span = change.span(&self.plan);
        let undo = self.problem.encoding.apply(&mut self.plan, change);
        let (played, complete) = self.replay(span, self.problem.needs.ceiling(limit), false);
        let mut cost = Score::WORST;
        if complete {
            let metrics = self.measure(played.clone(), limit);
            cost = self.problem.cost(&metrics, self.decoder.usage(), self.guide);
        }
        for &task in &self.plan.order[played] {
            self.decoder.player.slots[task as usize] = self.slots[task as usize];
        }
        self.problem.encoding.apply(&mut self.plan, undo);
        cost
    }

    fn commit(&mut self, change: Change) {
        let span = change.span(&self.plan);
        self.problem.encoding.apply(&mut self.plan, change);
        self.settle(span);
    }

    fn propose(&mut self, problem: &Workflow, rng: &mut Rng) -> Change {
        if self.guide == Guide::None {
            return problem.encoding.propose(&self.plan, rng);
        }
        let proposer = self.proposer.get_or_insert_with(|| Proposer::new(self.problem));
        proposer.propose(&self.problem.tables, &self.plan, &self.slots, self.temperature.unwrap_or(0.0), rng)
    }

    fn adapt(&mut self, progress: f64, best: Score) {
        self.temperature = self.problem.temperature(self.guide, progress, self.metrics.makespan, best);
    }

    fn temperature(&self) -> Option<f64> {
        self.temperature
    }

    fn assess(&mut self, problem: &Workflow, plan: &Plan) -> (Score, Score) {
        let decoder = self.spare.get_or_insert_with(|| Decoder::new(self.problem));
        let metrics = decoder.decode(plan);
        (problem.score(&metrics), problem.cost(&metrics, decoder.usage(), self.guide))
    }
}
