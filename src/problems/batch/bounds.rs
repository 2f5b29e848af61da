//! What no schedule can beat.

use std::cell::LazyCell;

use super::starts::least_flow;
use crate::engine::bounds::Bounds;
use crate::engine::independent::{Cores, QueueModel, greatest, least};
use crate::engine::tables::Tables;
use crate::model::Metric;
use crate::search::Encoding;

/// Rounds of levelling that look for the cores on which restricted tasks crowd.
const LEVELLINGS: usize = 40;

/// The linear relaxation's makespan, or the finish of the longest task if that is later.
pub(super) fn makespan(cores: &Cores, relaxed: f64) -> f64 {
    let earliest_finish = |task| least(cores.choices(task).map(|(core, time)| cores.boots[core] + time));
    let longest = greatest(longest_of_each_set(cores).take(affordable(cores)).map(earliest_finish));
    relaxed.max(longest).max(crowding(cores))
}

/// A lower bound on the objective, given one on the makespan: each metric's own, weighted. Once it `is_late`,
/// those that take longest are left out.
pub(super) fn objective(QueueModel { cores, criteria, .. }: &QueueModel, makespan: f64, is_late: bool) -> f64 {
    let is_quick = !is_late && (cores.proportional().is_some() || cores.is_surveyable());
    let tables = LazyCell::new(|| Tables::new(&cores.instance));
    let shared = LazyCell::new(|| Bounds::new(&tables, criteria));
    let best = |metric| match metric {
        Metric::MAKESPAN => makespan,
        Metric::FLOWTIME => flowtime(cores),
        Metric::UTILIZATION => 1.0,
        Metric::COST | Metric::ENERGY | Metric::TARDINESS if is_quick => shared.of(metric),
        _ => 0.0,
    };
    criteria.weights().map(|(metric, weight)| weight * best(metric)).sum()
}

/// How many tasks can be looked at on every core in a moment.
fn affordable(cores: &Cores) -> usize {
    if cores.is_surveyable() { cores.tasks() } else { (1 << 20) / cores.count() }
}

/// The tasks that could be the longest. With times of their own, that is all of them.
fn longest_of_each_set(cores: &Cores) -> impl Iterator<Item = usize> {
    let (sets, set_of) = cores.instance.vm_sets();
    let mut seen = vec![false; sets.len()];
    let is_first =
        move |&task: &usize| !std::mem::replace(&mut seen[set_of[task] as usize], cores.proportional().is_some());
    cores.longest_first().iter().map(|&task| task as usize).filter(is_first)
}

/// The relaxation where tasks have lengths but not all cores: the time that the most crowded group of
/// cores needs for the tasks that can go nowhere else.
fn crowding(cores: &Cores) -> f64 {
    let Some((lengths, speeds)) = cores.proportional() else { return 0.0 };
    // The cores of each set of VMs, and the length of the tasks that share it.
    let (vm_sets, set_of) = cores.instance.vm_sets();
    let mut sets = vec![(&[][..], 0.0); vm_sets.len()];
    for (task, (&set, length)) in set_of.iter().zip(lengths).enumerate() {
        sets[set as usize] = (cores.encoding.options(task), sets[set as usize].1 + length);
    }
    let entries: usize = sets.iter().map(|(set, _)| set.len()).sum();
    if entries == cores.count() && sets.len() == 1 {
        return 0.0;
    }
    // Each set in turn spreads its work over its cores, less on those that are full.
    let mut appeal = speeds.to_vec();
    for _ in 0..(LEVELLINGS << 18) / entries.max(1 << 18) {
        let mut finishes = vec![f64::MIN_POSITIVE; speeds.len()];
        for &(set, work) in &sets {
            let share = work / set.iter().map(|&core| appeal[core as usize]).sum::<f64>();
            set.iter()
                .for_each(|&core| finishes[core as usize] += share * appeal[core as usize] / speeds[core as usize]);
        }
        let latest = greatest(finishes.iter().copied());
        appeal.iter_mut().zip(finishes).for_each(|(appeal, finish)| *appeal *= (latest / finish).min(100.0));
    }
    let mut crowded_first: Vec<usize> = (0..speeds.len()).collect();
    crowded_first.sort_by(|&a, &b| (appeal[a] / speeds[a]).total_cmp(&(appeal[b] / speeds[b])));
    let (mut place_of, mut confined) = (vec![0; speeds.len()], vec![0.0; speeds.len()]);
    crowded_first.iter().enumerate().for_each(|(place, &core)| place_of[core] = place);
    for &(set, work) in &sets {
        confined[set.iter().map(|&core| place_of[core as usize]).max().unwrap_or(0)] += work;
    }
    let (mut work, mut speed) = (0.0, 0.0);
    let level = greatest(crowded_first.iter().zip(confined).map(|(&core, confined)| {
        (work, speed) = (work + confined, speed + speeds[core]);
        work / speed
    }));
    level + least(cores.boots.iter().copied())
}

/// The least flowtime if every core could run every task, from the first boot; with times of their own,
/// if every task took its least time everywhere.
fn flowtime(cores: &Cores) -> f64 {
    let (sizes, speeds): (Vec<f64>, _) = match cores.proportional() {
        Some((lengths, speeds)) => {
            (cores.longest_first().iter().map(|&task| lengths[task as usize]).collect(), speeds.to_vec())
        }
        None => {
            let mut times =
                Vec::from_iter((0..cores.tasks()).take(affordable(cores)).map(|task| cores.least_time(task)));
            times.sort_unstable_by(|a, b| b.total_cmp(a));
            (times, vec![1.0; cores.count()])
        }
    };
    let waiting = least(cores.boots.iter().copied()) * cores.tasks() as f64;
    waiting + sizes.iter().zip(least_flow(&speeds)).map(|(size, (_, weight))| size * weight).sum::<f64>()
}
