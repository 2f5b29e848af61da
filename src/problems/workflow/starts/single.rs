//! Schedules on one VM. With no transfers and one boot they are often the cheapest, and they take no pass over the VMs
//! for each task.

use crate::engine::billing::Usage;
use crate::engine::expense::Expense;
use crate::engine::list::{Placing, Scheduler, heft_order};
use crate::engine::ranks;
use crate::engine::tables::Direction::Forward;
use crate::model::later;
use crate::problems::workflow::{Plan, Workflow};

/// The VMs that would spend least on all the work: if it filled their cores, and if it ran as one chain.
pub fn cheapest(problem: &Workflow, expense: Expense) -> Vec<usize> {
    let (tables, speeds) = (&*problem.tables, problem.tables.speeds());
    let lengths = ranks::weighted_durations(tables, |vm| speeds[vm], ranks::mean);
    let work: f64 = lengths.iter().zip(&tables.tasks).map(|(length, task)| length * f64::from(task.cores)).sum();
    let path = ranks::levels(tables, Forward, &lengths, |_| 0.0).into_iter().fold(0.0, later);
    let least = |width: &dyn Fn(usize) -> f64| {
        let estimate = |&vm: &usize| {
            let last = later(work / width(vm), path) / speeds[vm];
            let spent =
                expense.of(&Usage { first: 0.0, last, busy: work / speeds[vm] }, vm, tables.instance.hardware());
            [later(tables.boots[vm] + last - problem.needs.deadline, 0.0), spent, last].map(ranks::key)
        };
        (0..speeds.len()).min_by_key(estimate)
    };
    let mut vms = Vec::from_iter(least(&|vm| tables.vms[vm].cores.into()).into_iter().chain(least(&|_| 1.0)));
    vms.dedup();
    vms
}

/// Every task on `vm`, or else on the VM that spends least on it.
pub fn plan(problem: &Workflow, expense: Expense, vm: usize) -> Plan {
    let (tables, rates) = (&*problem.tables, expense.rates(problem.instance().hardware()));
    let mut scheduler = Scheduler::new(tables, Forward, Placing::Insert, &|| false);
    for task in heft_order(tables).into_iter().map(|task| task as usize) {
        let other = || tables.allowed(task).min_by_key(|&vm| ranks::key(rates[vm] * tables.duration(task, vm)));
        scheduler
            .put(task, if problem.encoding.assignment.allows(task, vm as u16) { vm } else { other().unwrap_or(vm) });
    }
    problem.plan(&scheduler.finish())
}
