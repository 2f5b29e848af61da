//! The heuristics that fix the order of tasks before they place any: HEFT and CPOP (Topcuoglu, Hariri and Wu), PEFT
//! (Arabnejad and Barbosa) and MH (El-Rewini and Lewis).

use std::cmp::Reverse;

use super::{GiveUp, Placing, Scheduler};
use crate::engine::ranks::{self, key};
use crate::engine::tables::Direction::{Backward, Forward};
use crate::engine::tables::{Neighbour, Tables};
use crate::model::{Timeline, later};

/// The order in which HEFT takes tasks.
pub fn heft_order(tables: &Tables) -> Vec<u32> {
    ranks::by_level(tables, Forward, &ranks::upward(tables, Forward, &ranks::durations(tables, ranks::mean)))
}

/// Inserts each task of `order` where it finishes first.
pub fn earliest_finish(tables: &Tables, order: &[u32], give_up: GiveUp<'_>) -> Option<Timeline> {
    Scheduler::new(tables, Forward, Placing::Insert, give_up).run(order, |_, _, _| 0.0)
}

pub fn mh(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let levels = ranks::levels(tables, Forward, &ranks::durations(tables, ranks::mean), |_| 0.0);
    let order = ranks::by_level(tables, Forward, &levels);
    Scheduler::new(tables, Forward, Placing::Append, give_up).run(&order, |_, _, _| 0.0)
}

pub fn cpop(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let means = ranks::durations(tables, ranks::mean);
    let [upward, downward] = [Forward, Backward].map(|direction| ranks::upward(tables, direction, &means));
    let priority = |task: usize| Reverse(key(upward[task] + downward[task] - means[task]));

    let entries = (0..means.len()).filter(|&task| tables.parents(task).is_empty());
    let onward = |edge: &&Neighbour| Reverse(key(tables.mean_transfer(edge) + upward[edge.task()]));
    let next = |&task: &usize| tables.children(task).iter().min_by_key(onward).map(Neighbour::task);
    let (mut critical, mut totals) = (vec![false; means.len()], vec![(Reverse(0), 0.0); tables.vms.len()]);
    for task in std::iter::successors(entries.min_by_key(|&task| priority(task)), next) {
        critical[task] = true;
        for vm in tables.allowed(task) {
            let (Reverse(tasks), seconds) = &mut totals[vm];
            (*tasks, *seconds) = (*tasks + 1, *seconds + tables.duration(task, vm));
        }
    }
    // Where no VM may run the whole path, the one that may run most of it does.
    let chosen = (0..totals.len()).min_by_key(|&vm| (totals[vm].0, key(totals[vm].1)))?;

    let bias = |task: usize, vm, _| if critical[task] && vm != chosen { f64::INFINITY } else { 0.0 };
    Scheduler::new(tables, Forward, Placing::Insert, give_up).run(&tables.instance.graph().order_by(priority), bias)
}

pub fn peft(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let (tasks, vms) = (tables.tasks.len(), tables.vms.len());
    let mut scheduler = Scheduler::new(tables, Forward, Placing::Insert, give_up);
    // The optimistic cost table: the least time from a task's finish on a VM to the end of the graph.
    let (mut optimistic, mut means, mut onward) = (vec![0.0; tasks * vms], vec![0.0; tasks], vec![0.0; vms]);
    for task in (0..tasks).map(|step| tables.sorted(step, Backward)) {
        let row = &optimistic[task * vms..][..vms];
        means[task] = tables.allowed(task).map(|vm| row[vm]).sum::<f64>() / tables.allowed(task).len() as f64;
        onward.fill(f64::INFINITY);
        tables.allowed(task).for_each(|vm| onward[vm] = row[vm] + tables.duration(task, vm));
        let best = ranks::least(&mut onward);
        for edge in tables.parents(task) {
            let elsewhere = best + tables.mean_transfer(edge);
            let row = optimistic[edge.task() * vms..][..vms].iter_mut();
            row.zip(&onward).for_each(|(cost, &here)| *cost = later(*cost, here.min(elsewhere)));
        }
        scheduler.spend(vms).then_some(())?;
    }
    let order = tables.instance.graph().order_by(|task| Reverse(key(means[task])));
    scheduler.run(&order, |task, vm, _| optimistic[task * vms + vm])
}
