//! Orders of the tasks that suit other goals than the makespan.

use super::dispatch;
use crate::engine::bounds::Pool;
use crate::engine::list::heft_order;
use crate::engine::ranks::{self, key, signed_key};
use crate::engine::tables::Direction::Forward;
use crate::engine::tables::Tables;
use crate::problems::workflow::Workflow;

/// What goes first among the tasks whose parents have gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// The longest way to the end, as in HEFT.
    Rank,
    /// The earliest release.
    Arrival,
    /// The earliest time by which it must finish.
    Deadline,
    /// The first to be done on the pooled cores, where the least work goes first.
    Pooled,
    /// Of those that have arrived, the least duration x cores to this power.
    Size(f64),
    /// Of those that have arrived, the earliest time by which it must start.
    Slack,
}

impl Rule {
    /// The rules that may suit a problem better than [`Rule::Rank`], the likeliest first.
    pub fn suited_to(problem: &Workflow) -> Vec<Self> {
        let (needs, tasks) = (&problem.needs, &problem.tables.tasks);
        let (released, wide) = (tasks.iter().any(|task| task.release > 0.0), tasks.iter().any(|task| task.cores > 1));
        let summed = needs.flowtime || needs.tardiness;
        let rules = [
            (needs.tardiness, Self::Deadline),
            (summed, Self::Size(0.5)),
            (summed, Self::Pooled),
            (needs.tardiness, Self::Slack),
            (needs.flowtime && wide, Self::Size(1.0)),
            (needs.flowtime && wide, Self::Size(0.0)),
            (released, Self::Arrival),
        ];
        rules.into_iter().filter(|&(suits, _)| suits).map(|(_, rule)| rule).collect()
    }

    pub fn order(self, tables: &Tables) -> Vec<u32> {
        let means = ranks::durations(tables, ranks::mean);
        let sorted = |keys: Vec<f64>| {
            let upward = ranks::upward(tables, Forward, &means);
            tables.instance.graph().order_by(|task| (signed_key(keys[task]), !key(upward[task])))
        };
        let queued = |key: &dyn Fn(usize) -> f64| dispatch::order(tables, &Vec::from_iter((0..means.len()).map(key)));
        match self {
            Self::Rank => heft_order(tables),
            Self::Arrival => sorted(tables.tasks.iter().map(|task| task.release).collect()),
            Self::Deadline => sorted(ranks::latest_finishes(tables, &means)),
            Self::Pooled => {
                let (pool, mut finishes) = (Pool::new(tables), vec![0.0; means.len()]);
                pool.play(&pool.work, |task| pool.work[task], |task, _, to| finishes[task] = to + pool.durations[task]);
                sorted(finishes)
            }
            Self::Size(power) => queued(&|task| means[task] * libm::pow(tables.tasks[task].cores.into(), power)),
            Self::Slack => {
                let latest = ranks::latest_finishes(tables, &means);
                queued(&|task| latest[task] - means[task])
            }
        }
    }
}
