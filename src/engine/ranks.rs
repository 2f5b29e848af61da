//! Priorities of tasks, and the orders that follow from them.
//!
//! level(task) = weight(task) + the greatest, over its children, of weight(edge) + level(child).

use super::tables::{Direction, Neighbour, Tables};
use crate::model::{Slot, later};
use crate::search::Rng;

/// For each task, a `summary` of its durations on the VMs that may run it. The summary must scale
/// with them, as a mean or a median does.
pub fn durations(tables: &Tables, summary: impl Fn(&mut [f64]) -> f64) -> Vec<f64> {
    weighted_durations(tables, |_| 1.0, summary)
}

/// The same, where a second on each VM has a `weight`.
pub fn weighted_durations(
    tables: &Tables,
    weight: impl Fn(usize) -> f64,
    summary: impl Fn(&mut [f64]) -> f64,
) -> Vec<f64> {
    let mut row = Vec::new();
    let mut summarise = |values: &mut dyn Iterator<Item = f64>| {
        row.clear();
        row.extend(values);
        summary(&mut row)
    };
    if !tables.instance.is_proportional() {
        let of_task = |task| summarise(&mut tables.allowed(task).map(|vm| weight(vm) * tables.duration(task, vm)));
        return (0..tables.tasks.len()).map(of_task).collect();
    }
    let (sets, set_of) = tables.instance.vm_sets();
    let pace = |&vm: &u16| weight(vm.into()) / tables.vms[usize::from(vm)].mips;
    let paces: Vec<f64> = sets.iter().map(|set| summarise(&mut set.iter().map(pace))).collect();
    tables.tasks.iter().zip(set_of).map(|(task, &set)| task.length * paces[set as usize]).collect()
}

pub fn mean(values: &mut [f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

pub fn least(values: &mut [f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

/// The longest path from each task's start to the end of the graph, going in `direction`.
pub fn levels(
    tables: &Tables,
    direction: Direction,
    weights: &[f64],
    edge_weight: impl Fn(&Neighbour) -> f64,
) -> Vec<f64> {
    let (mut levels, back) = (vec![0.0; weights.len()], direction.reversed());
    for task in (0..weights.len()).map(|step| tables.sorted(step, back)) {
        let onward = tables.before(task, back).iter().map(|edge| edge_weight(edge) + levels[edge.task()]);
        let lagged = tables.lags(task, back).iter().map(|&(other, lag)| lag + levels[other]);
        levels[task] = weights[task] + onward.chain(lagged).fold(0.0, later);
    }
    levels
}

/// HEFT's upward ranks: levels that count mean transfers.
pub fn upward(tables: &Tables, direction: Direction, weights: &[f64]) -> Vec<f64> {
    levels(tables, direction, weights, |edge| tables.mean_transfer(edge))
}

/// When each task must finish for it and all that follow it to keep their deadlines.
pub fn latest_finishes(tables: &Tables, durations: &[f64]) -> Vec<f64> {
    let mut latest = vec![0.0; durations.len()];
    for task in (0..durations.len()).map(|step| tables.sorted(step, Direction::Backward)) {
        let starts = tables.children(task).iter().map(|edge| latest[edge.task()] - durations[edge.task()]);
        let lags = tables.lags(task, Direction::Backward).iter();
        let lagged = lags.map(|&(child, lag)| latest[child] - durations[child] - lag);
        latest[task] = starts.chain(lagged).fold(tables.tasks[task].deadline, f64::min);
    }
    latest
}

/// A key that orders as any `value` does.
#[inline]
pub fn signed_key(value: f64) -> u64 {
    if value < 0.0 { !value.to_bits() } else { value.to_bits() | 1 << 63 }
}

/// A key that orders as a non-negative `rank` does, and is equal for ranks that differ by rounding.
#[inline]
pub fn key(rank: f64) -> u64 {
    const DROPPED_BITS: u32 = 14;
    (rank.abs().to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS
}

/// The tasks by falling [`levels`]. A task still follows those that it waits for when it ties with them.
pub fn by_level(tables: &Tables, direction: Direction, levels: &[f64]) -> Vec<u32> {
    let entry = |step: usize| u128::from(!key(levels[tables.sorted(step, direction)])) << 32 | step as u128;
    let mut entries: Vec<u128> = (0..levels.len()).map(entry).collect();
    entries.sort_unstable();
    entries.into_iter().map(|entry| tables.sorted(entry as u32 as usize, direction) as u32).collect()
}

/// HEFT's order, where each mean duration is off by up to a share of `noise`.
pub fn noisy(tables: &Tables, direction: Direction, noise: f64, rng: &mut Rng) -> Vec<u32> {
    let mut weights = durations(tables, mean);
    weights.iter_mut().for_each(|weight| *weight *= rng.between(1.0 - noise, 1.0 + noise));
    by_level(tables, direction, &upward(tables, direction, &weights))
}

/// The tasks of a schedule made in `direction`, by falling finish: an order for the other direction.
pub fn last_first(tables: &Tables, slots: &[Slot], direction: Direction) -> Vec<u32> {
    by_level(tables, direction.reversed(), &slots.iter().map(|slot| slot.finish).collect::<Vec<_>>())
}
