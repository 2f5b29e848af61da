//! What no schedule can beat, and proofs that none keeps the constraints.

mod pool;
mod spending;

pub use pool::Pool;
use spending::Spending;

use crate::engine::expense::Expense;
use crate::engine::ranks;
use crate::engine::tables::Tables;
use crate::model::{Metric, later};
use crate::schedule::Criteria;
use crate::text::figure;

/// A limit is taken as this many times its value, so that rounding never makes a proof.
const LENIENCE: f64 = 1.0 + 2e-9;

pub struct Bounds<'a> {
    tables: &'a Tables,
    criteria: &'a Criteria,
    pool: Pool<'a>,
}

impl<'a> Bounds<'a> {
    pub fn new(tables: &'a Tables, criteria: &'a Criteria) -> Self {
        Self { tables, criteria, pool: Pool::new(tables) }
    }

    /// No feasible schedule has a lower objective.
    pub fn objective(&self) -> f64 {
        self.criteria.weights().map(|(metric, weight)| weight * self.of(metric)).sum()
    }

    /// No feasible schedule does better by this metric.
    pub fn of(&self, metric: Metric) -> f64 {
        match metric {
            Metric::MAKESPAN => self.affordable_makespan(),
            Metric::FLOWTIME => self.pool.flowtime(),
            Metric::COST => self.spending(Expense::Cost),
            Metric::ENERGY => self.spending(Expense::Energy),
            Metric::TARDINESS => self.tardiness(),
            Metric::UTILIZATION => 1.0,
            _ => 0.0,
        }
    }

    /// Why no schedule keeps the constraints, if the bounds show it.
    pub fn proof(&self) -> Option<String> {
        self.proof_given(0.0)
    }

    /// The same, for a problem that knows that no schedule ends before `makespan`.
    pub fn proof_given(&self, makespan: f64) -> Option<String> {
        let is_past = |least: f64, limit: Option<f64>| limit.is_some_and(|limit| least > limit * LENIENCE + 1e-9);
        let (criteria, makespan) = (self.criteria, later(makespan, self.makespan()));
        if is_past(makespan, criteria.deadline()) {
            return Some(format!("none can end before {}", figure(makespan)));
        }
        if criteria.has_task_deadlines() {
            let tasks = self.tables.instance.tasks();
            if let Some(task) = (0..tasks.len()).find(|&task| is_past(self.finish(task), Some(tasks[task].deadline))) {
                return Some(format!("task `{}` cannot finish before {}", tasks[task].name, figure(self.finish(task))));
            }
            let last = tasks.iter().map(|task| task.deadline).filter(|deadline| deadline.is_finite()).fold(0.0, later);
            let lateness = self.lateness();
            if is_past(last + lateness, Some(last)) {
                return Some(format!("there is so much work that some task is at least {} late", figure(lateness)));
            }
        }
        let cost = criteria.budget().map(|_| self.spending(Expense::Cost))?;
        let timely = if criteria.deadline().is_some() { " that keeps the deadline" } else { "" };
        is_past(cost, criteria.budget()).then(|| format!("none{timely} can cost less than {}", figure(cost)))
    }

    fn finish(&self, task: usize) -> f64 {
        self.pool.heads[task] + self.pool.durations[task]
    }

    fn makespan(&self) -> f64 {
        let (pool, tails) = (&self.pool, self.pool.tails());
        let mut least = pool.latest(&pool.work, |task| tails[task]);
        let ram: f64 = self.tables.vms.iter().map(|vm| vm.ram).sum();
        if self.tables.shared && ram.is_normal() {
            let held = self.tables.tasks.iter().zip(&pool.durations).map(|(task, seconds)| seconds * task.ram / ram);
            least = later(least, pool.latest(&held.collect::<Vec<_>>(), |task| tails[task]));
        }
        if self.tables.is_integral() { later(least, whole(least)) } else { least }
    }

    fn affordable_makespan(&self) -> f64 {
        let (makespan, spending) = (self.makespan(), || Spending::new(self.tables, &self.pool, Expense::Cost));
        self.criteria.budget().map_or(makespan, |budget| spending().time_for(budget * LENIENCE, makespan))
    }

    fn spending(&self, expense: Expense) -> f64 {
        let deadline = self.criteria.deadline().map_or(f64::INFINITY, |deadline| deadline * LENIENCE);
        let pooled = Spending::new(self.tables, &self.pool, expense).within(deadline);
        later(pooled, spending::along_chain(self.tables, &self.pool, expense, deadline))
    }

    /// Some task misses its deadline by at least this.
    fn lateness(&self) -> f64 {
        let latest = ranks::latest_finishes(self.tables, &self.pool.durations);
        self.pool.latest(&self.pool.work, |task| -latest[task])
    }

    fn tardiness(&self) -> f64 {
        let late = |task: usize| later(self.finish(task) - self.tables.tasks[task].deadline, 0.0);
        later((0..self.tables.tasks.len()).map(late).sum(), self.lateness())
    }
}

/// Rounds up, but not what is above a whole number through rounding alone.
fn whole(value: f64) -> f64 {
    (value / LENIENCE).ceil()
}
