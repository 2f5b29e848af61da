//! What no schedule can beat, and proofs that none keeps the constraints.

mod energetic;
mod pool;
mod spending;

use energetic::Energetic;
pub use pool::Pool;
use spending::Spending;

use crate::engine::expense::Expense;
use crate::engine::ranks;
use crate::engine::tables::Tables;
use crate::model::{Metric, later};
use crate::schedule::Criteria;
use crate::text::{exact_duration, figure};

/// Rounding must never make a proof, so a limit is raised by this share. For a time, whose clock may count from
/// 1970, that comes to so many seconds at most.
const LENIENCE: f64 = 2e-9;
const MOST_SECONDS: f64 = 1e-5;

/// The makespans that are tried against a budget.
const BUDGET_STEPS: usize = 10;

pub struct Bounds<'a> {
    tables: &'a Tables,
    criteria: &'a Criteria,
    pool: Pool<'a>,
}

impl<'a> Bounds<'a> {
    pub fn new(tables: &'a Tables, criteria: &'a Criteria) -> Self {
        Self { tables, criteria, pool: Pool::within(tables, criteria.max_vms()) }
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
        let is_past = |least: f64, limit: Option<f64>| limit.is_some_and(|limit| least > self.lenient(limit));
        let (criteria, makespan) = (self.criteria, later(makespan, self.makespan()));
        if is_past(makespan, criteria.deadline()) {
            return Some(match self.tables.instance.rents() {
                true => format!("no fleet can finish in less than {}", exact_duration(makespan)),
                false => format!("none can end before {}", figure(makespan)),
            });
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
        (cost > self.budget()?).then(|| format!("none{timely} can cost less than {}", figure(cost)))
    }

    fn lenient(&self, time: f64) -> f64 {
        time + allowance(time, self.tables.tasks.len())
    }

    fn budget(&self) -> Option<f64> {
        self.criteria.budget().map(|budget| budget + LENIENCE * later(budget, 1.0))
    }

    fn finish(&self, task: usize) -> f64 {
        self.pool.heads[task] + self.pool.durations[task]
    }

    fn makespan(&self) -> f64 {
        let (pool, tails) = (&self.pool, self.pool.tails());
        let mut least = pool.latest(&pool.work, |task| tails[task]);
        let ram = pool.ram();
        if self.tables.shared && ram.is_normal() {
            let held = self.tables.tasks.iter().zip(&pool.durations).map(|(task, seconds)| seconds * task.ram / ram);
            least = later(least, pool.latest(&held.collect::<Vec<_>>(), |task| tails[task]));
        }
        if self.tables.is_integral() { later(least, whole(least, self.tables.tasks.len())) } else { least }
    }

    fn affordable_makespan(&self) -> f64 {
        let (makespan, spending) = (self.makespan(), || Spending::new(self.tables, &self.pool, Expense::Cost));
        let Some(budget) = self.budget() else { return makespan };
        let mut short = spending().time_for(budget, makespan);
        let energetic = self.tables.instance.rents().then(|| self.energetic()).flatten();
        let Some(energetic) = energetic.filter(Energetic::is_quick) else { return short };
        let is_too_short = |time: f64| energetic.cost(|_| self.lenient(time)) > budget;
        if is_too_short(short) && !is_too_short(f64::INFINITY) {
            // The factor grows until it is too large, and then shrinks.
            let (mut factor, mut is_growing) = (1.25_f64, true);
            for _ in 0..BUDGET_STEPS {
                let passed = is_too_short(short * factor);
                (short, is_growing) = (if passed { short * factor } else { short }, is_growing && passed);
                factor = if is_growing { factor * factor } else { factor.sqrt() };
            }
        }
        short
    }

    fn energetic(&self) -> Option<Energetic<'_>> {
        // A bill must not gain an interval through rounding.
        let makespan = if self.tables.instance.is_fixed() { self.makespan() } else { 0.0 };
        Energetic::new(self.tables, &self.pool, makespan - allowance(makespan, self.tables.tasks.len()))
    }

    fn spending(&self, expense: Expense) -> f64 {
        let deadline = self.criteria.deadline().map_or(f64::INFINITY, |deadline| self.lenient(deadline));
        let spending = Spending::new(self.tables, &self.pool, expense);
        let pooled = spending.within(deadline);
        let least = later(pooled, spending::along_chain(self.tables, &self.pool, expense, deadline));
        let due = |task: usize| match self.criteria.has_task_deadlines() {
            true => deadline.min(self.lenient(self.tables.tasks[task].deadline)),
            false => deadline,
        };
        let energetic = (expense == Expense::Cost).then(|| self.energetic()).flatten();
        let energetic = energetic.map(|energetic| energetic.cost(due)).filter(|cost| cost.is_finite());
        later(least, spending.rounded_up(energetic.unwrap_or(0.0)))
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

/// How far rounding can have moved a time that is a sum of so many terms.
fn allowance(time: f64, terms: usize) -> f64 {
    (LENIENCE * later(time, 1.0)).min(MOST_SECONDS) + f64::EPSILON * time * (terms + 4) as f64
}

/// Rounds up such a sum, unless it is above a whole number through rounding alone.
fn whole(sum: f64, terms: usize) -> f64 {
    (sum - allowance(sum, terms)).ceil()
}

#[cfg(test)]
mod tests;
