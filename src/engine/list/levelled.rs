//! Levelized Min Time (Iverson, Özgüner and Follen).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{GiveUp, Placing, Scheduler};
use crate::engine::ranks::{self, key};
use crate::engine::tables::Direction::{Backward, Forward};
use crate::engine::tables::Tables;
use crate::model::Timeline;

pub fn lmt(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let means = ranks::durations(tables, ranks::mean);
    let depths = ranks::levels(tables, Backward, &vec![1.0; means.len()], |_| 0.0);
    let mut tasks: Vec<usize> = (0..means.len()).collect();
    tasks.sort_by_key(|&task| depths[task] as usize);
    let mut scheduler = Scheduler::new(tables, Forward, Placing::Append, give_up);
    let cores = tables.instance.hardware().cores() as usize;
    for level in tasks.chunk_by(|&task, &next| depths[task] == depths[next]) {
        let mut free_cores: Vec<u32> = tables.vms.iter().map(|vm| vm.cores).collect();
        for mut group in merge_smallest(level, &means, cores) {
            let vm = quickest(&scheduler, &group, &free_cores)?;
            free_cores[vm] -= 1;
            group.sort_by_key(|&task| (Reverse(key(means[task])), task));
            group.into_iter().try_for_each(|task| scheduler.place_on(task, vm).map(drop))?;
        }
    }
    Some(scheduler.finish())
}

/// Joins the two lightest groups until there are at most `most`. The heaviest comes first.
fn merge_smallest(level: &[usize], means: &[f64], most: usize) -> Vec<Vec<usize>> {
    let single = |&task: &usize| (Reverse(means[task].to_bits()), task, vec![task]);
    let mut groups: BinaryHeap<_> = level.iter().map(single).collect();
    while groups.len() > most
        && let (Some((Reverse(light), _, tasks)), Some((Reverse(heavy), first, others))) = (groups.pop(), groups.pop())
    {
        let (mut larger, smaller) = if tasks.len() > others.len() { (tasks, others) } else { (others, tasks) };
        larger.extend(smaller);
        groups.push((Reverse((f64::from_bits(light) + f64::from_bits(heavy)).to_bits()), first, larger));
    }
    groups.into_sorted_vec().into_iter().map(|(_, _, tasks)| tasks).collect()
}

/// Of the VMs with a core to spare, the one that may run most of a group, in the least time with its inputs.
fn quickest(scheduler: &Scheduler<'_>, group: &[usize], free_cores: &[u32]) -> Option<usize> {
    let (tables, slots) = (scheduler.tables, scheduler.slots());
    let (mut runnable, mut seconds) = (vec![0; free_cores.len()], vec![0.0; free_cores.len()]);
    for &task in group {
        for vm in tables.allowed(task).filter(|&vm| free_cores[vm] > 0) {
            let inputs = tables.parents(task).iter().map(|edge| tables.transfer(edge, slots[edge.task()].vm, vm));
            seconds[vm] += tables.duration(task, vm) + inputs.sum::<f64>();
            runnable[vm] += 1;
        }
    }
    (0..free_cores.len()).filter(|&vm| free_cores[vm] > 0).min_by_key(|&vm| (Reverse(runnable[vm]), key(seconds[vm])))
}
