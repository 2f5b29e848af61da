//! Prices a change of priorities. It can reach any task, so the executor is played anew.

use crate::engine::executor::Executor;
use crate::model::later;
use crate::problems::workflow::{Change, Plan, Workflow};
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

/// The most moves that are drawn in search of one that could change the schedule.
const DRAWS: usize = 16;

pub struct PriorityCursor<'a> {
    problem: &'a Workflow,
    guide: Guide,
    plan: Plan,
    score: Score,
    /// When each task was ready, but for lags, and when it was taken.
    waits: Vec<[f64; 2]>,
    executor: Executor<'a>,
    /// The move whose result the executor holds.
    peeked: Option<(Change, Score)>,
}

impl<'a> PriorityCursor<'a> {
    pub fn new(problem: &'a Workflow, plan: Plan, guide: Guide) -> Self {
        let mut executor = Executor::new(&problem.tables);
        let score = price(problem, &mut executor, &plan);
        let mut cursor = Self { problem, guide, plan, score, waits: Vec::new(), executor, peeked: None };
        cursor.note_waits();
        cursor
    }

    fn note_waits(&mut self) {
        let (tables, Executor { slots, taken, .. }) = (&self.problem.tables, &self.executor);
        let ready = |task: usize| {
            tables.parents(task).iter().map(|edge| slots[edge.task()].finish).fold(tables.tasks[task].release, later)
        };
        self.waits.clear();
        self.waits.extend(taken.iter().enumerate().map(|(task, &taken)| [ready(task), taken]));
    }

    /// Whether a task that goes to a position passes one that it could have overtaken, or that could have overtaken it.
    fn matters(&self, task: usize, to: usize) -> bool {
        let (from, [ready, taken]) = (self.plan.position(task), self.waits[task]);
        let passed = if to < from { &self.plan.order[to..from] } else { &self.plan.order[from + 1..=to] };
        passed.iter().map(|&other| self.waits[other as usize]).any(|[other_ready, other_taken]| match to < from {
            true => (ready..=taken).contains(&other_taken),
            false => (other_ready..=other_taken).contains(&taken),
        })
    }
}

fn price(problem: &Workflow, executor: &mut Executor<'_>, plan: &Plan) -> Score {
    executor.play(plan.ranks(problem.criteria.dispatch()), |_| 1.0);
    problem.score(&executor.metrics())
}

impl Cursor<Workflow> for PriorityCursor<'_> {
    fn genome(&self) -> &Plan {
        &self.plan
    }

    fn score(&self) -> Score {
        self.score
    }

    fn peek(&mut self, change: Change, _: Score) -> Score {
        let undo = self.problem.encoding.apply(&mut self.plan, change);
        let score = price(self.problem, &mut self.executor, &self.plan);
        self.problem.encoding.apply(&mut self.plan, undo);
        self.peeked.insert((change, score)).1
    }

    fn commit(&mut self, change: Change) {
        self.problem.encoding.apply(&mut self.plan, change);
        self.score = match self.peeked.take() {
            Some((peeked, score)) if peeked == change => score,
            _ => price(self.problem, &mut self.executor, &self.plan),
        };
        self.note_waits();
    }

    fn propose(&mut self, problem: &Workflow, rng: &mut Rng) -> Change {
        // Moves that change nothing are still needed now and then, to let a task's parents or children out of its way.
        if self.guide == Guide::Problem && rng.chance(0.8) {
            for _ in 0..DRAWS {
                let task = rng.below(self.waits.len());
                let window = problem.encoding.window(&self.plan, task);
                let to = window.start + rng.below(window.len());
                if self.matters(task, to) {
                    return Change::shift(task, to, self.plan.vms[task]);
                }
            }
        }
        problem.encoding.propose(&self.plan, rng)
    }

    fn assess(&mut self, problem: &Workflow, plan: &Plan) -> (Score, Score) {
        self.peeked = None;
        let score = price(problem, &mut self.executor, plan);
        (score, score)
    }
}
