//! The order in which a cluster's queue would start the tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::bounds::Pool;
use crate::engine::ranks::signed_key;
use crate::engine::tables::Tables;

/// Plays the tasks on all cores as one machine: of those that have arrived, the least key starts next.
/// Unlike a sort by key, this keeps small tasks that come later from cutting up the room for large ones.
pub fn order(tables: &Tables, keys: &[f64]) -> Vec<u32> {
    let (work, all) = (Pool::new(tables).work, tables.instance.hardware().cores());
    let cores = |task: usize| u64::from(tables.tasks[task].cores);
    // Times are bits, which order alike as none is negative.
    let mut ready: Vec<u64> = tables.tasks.iter().map(|task| task.release.to_bits()).collect();
    let mut parents: Vec<usize> = (0..keys.len()).map(|task| tables.parents(task).len()).collect();
    let entries = (0..keys.len()).filter(|&task| parents[task] == 0);
    let mut coming: BinaryHeap<_> = entries.map(|task| Reverse((ready[task], task))).collect();
    let (mut queued, mut running) = (BinaryHeap::new(), BinaryHeap::new());
    let (mut order, mut free) = (Vec::with_capacity(keys.len()), all);
    let next = |events: &BinaryHeap<Reverse<(u64, usize)>>| events.peek().map(|&Reverse(event)| event);
    while let Some((now, _)) = next(&coming).into_iter().chain(next(&running)).min() {
        while let Some((_, task)) = next(&running).filter(|&(time, _)| time <= now) {
            running.pop();
            free += cores(task);
        }
        while let Some((_, task)) = next(&coming).filter(|&(time, _)| time <= now) {
            coming.pop();
            queued.push(Reverse((signed_key(keys[task]), task)));
        }
        while let Some((_, task)) = next(&queued).filter(|&(_, task)| cores(task) <= free) {
            let finish = (f64::from_bits(now) + work[task] * all as f64 / cores(task) as f64).to_bits();
            queued.pop();
            free -= cores(task);
            running.push(Reverse((finish, task)));
            order.push(task as u32);
            for child in tables.children(task).iter().map(|edge| edge.task()) {
                (ready[child], parents[child]) = (ready[child].max(finish), parents[child] - 1);
                coming.extend((parents[child] == 0).then_some(Reverse((ready[child], child))));
            }
        }
    }
    order
}
