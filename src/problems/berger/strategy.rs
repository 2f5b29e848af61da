//! The paper's three strategies, and the starts that searches get besides.

use super::{Berger, Class, Expectation};
use crate::model::{Slot, Timeline};
use crate::named::named_enum;
use crate::problems::queues::{Queued, TimeLimit, dispatch, longest_first, mean_durations, sorted_by, throughput};

named_enum! {
    /// A strategy of Sun et al.
    #[non_exhaustive]
    pub enum Strategy as "heuristic" {
        RoundRobin = "round-robin": "the equitable strategy: tasks are dealt over the VMs in turn",
        /// Ties go to the VM with fewer tasks.
        EfficiencyFirst = "efficiency-first": "the longest task first, to its earliest finish",
        /// Where no VM does, the task goes to its earliest finish.
        GeneralExpectation = "general-expectation": "the best VM by the task's class that keeps its full benefit",
    }
}

impl Strategy {
    /// The timeline that it makes.
    pub fn schedule(self, problem: &Berger) -> Timeline {
        self.attempt(problem, TimeLimit::Unlimited).unwrap_or_default()
    }

    pub(super) fn attempt(self, problem: &Berger, limit: TimeLimit<'_>) -> Option<Timeline> {
        let (instance, in_order) = (problem.instance(), 0..problem.instance().tasks().len());
        match self {
            // It takes no time, so a search always has this start.
            Self::RoundRobin => dispatch(instance, in_order, TimeLimit::Unlimited, |task, dispatcher| {
                let (allowed, turn) = (instance.allowed(task), task % instance.vms().len());
                dispatcher.slot(task, allowed[allowed.partition_point(|&vm| usize::from(vm) < turn) % allowed.len()])
            }),
            _ if !limit.allows_all_pairs(instance) => None,
            Self::EfficiencyFirst => longest_first(instance, limit),
            Self::GeneralExpectation => dispatch(instance, in_order, limit, |task, dispatcher| {
                let expectation = &problem.expectations()[task];
                let due = problem.parameters().slack * expectation.time;
                dispatcher.best(task, dispatcher.all(task), |slot| {
                    let keeps_benefit = slot.finish <= due;
                    (
                        if keeps_benefit { expectation.shortfall(instance, task, slot) } else { f64::INFINITY },
                        slot.finish,
                    )
                })
            }),
        }
    }
}

/// The order that suits all cores taken as one machine, built from the end. The last place left goes
/// to a task that would be on time there, or else to the one that loses least for the time it frees.
///
/// `efficiency` is the share of the cores' speed that is counted on.
pub(super) fn backward_order(problem: &Berger, efficiency: f64) -> Vec<usize> {
    let (instance, expectations, parameters) = (problem.instance(), problem.expectations(), problem.parameters());
    let (durations, rate): (Vec<f64>, _) = (mean_durations(instance).collect(), efficiency * throughput(instance));
    let latest_start = |task: usize| parameters.slack * expectations[task].time - durations[task];
    let mut by_due: Vec<usize> = sorted_by(instance, |task, _| latest_start(task)).collect();
    let mut by_tolerance: Vec<usize> = sorted_by(instance, |task, duration| {
        let Expectation { class, time, .. } = expectations[task];
        duration * time / if class == Class::Time { 1.0 + parameters.fairness * parameters.slack } else { 1.0 }
    })
    .collect();
    let share = |task: usize| durations[task] * f64::from(instance.tasks()[task].cores) / rate;
    let (mut end, mut order) = ((0..durations.len()).map(share).sum::<f64>(), Vec::with_capacity(durations.len()));
    let mut is_placed = vec![false; durations.len()];
    while let Some(task) =
        by_due.pop_if(|task| is_placed[*task] || latest_start(*task) >= end).or_else(|| by_tolerance.pop())
    {
        if !std::mem::replace(&mut is_placed[task], true) {
            end -= share(task);
            order.push(task);
        }
    }
    order.reverse();
    order
}

/// Each task of `order` to the slot where its own `qos` is highest. `promptness` charges for finishing late
/// even within the expected time, which leaves room for the tasks to come.
pub(super) fn best_served(
    problem: &Berger,
    order: Vec<usize>,
    promptness: f64,
    limit: TimeLimit<'_>,
) -> Option<Timeline> {
    dispatch(problem.instance(), order, limit, |task, dispatcher| {
        let expected = problem.expectations()[task].time;
        let rank = |slot: &Slot| promptness * slot.finish / expected - problem.figures(task, slot)[0];
        dispatcher.best(task, problem.model().sample(task), rank)
    })
}
