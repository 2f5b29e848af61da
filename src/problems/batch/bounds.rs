//! What no schedule can beat.

use super::cores::{Cores, greatest, least};
use super::starts::least_flow;
use crate::model::{Metric, Metrics, Vm};
use crate::schedule::Criteria;
use crate::search::Encoding;
use crate::text::figure;

/// Rounds of levelling that look for the cores on which restricted tasks crowd.
const LEVELLINGS: usize = 40;
/// A bound must pass a limit by more than rounding to prove it out of reach.
const SURE: f64 = 1.0 + 1e-8;

/// The linear relaxation's makespan, or the finish of the longest task if that is later.
pub(super) fn makespan(cores: &Cores, relaxed: f64) -> f64 {
    let longest = greatest(longest_of_each_set(cores).take(affordable(cores)).map(|task| earliest_finish(cores, task)));
    relaxed.max(longest).max(crowding(cores))
}

/// A lower bound on the objective: each metric's own, weighted.
pub(super) fn objective(cores: &Cores, criteria: &Criteria, makespan: f64) -> f64 {
    let when = |metric, bound: &dyn Fn() -> f64| if criteria.optimises(metric) { bound() } else { 0.0 };
    let best = Metrics {
        makespan,
        flowtime: when(Metric::FLOWTIME, &|| flowtime(cores)),
        cost: when(Metric::COST, &|| outlay(cores, criteria, Vm::price_rate)),
        energy: when(Metric::ENERGY, &|| outlay(cores, criteria, Vm::power_rate)),
        utilization: 1.0,
        imbalance: 0.0,
        tardiness: when(Metric::TARDINESS, &|| delays(cores).map(|(_, delay)| delay).sum()),
    };
    criteria.score(&best, &[]).value()
}

/// Why the constraints cannot be kept, if a bound shows it.
pub(super) fn impossible(cores: &Cores, criteria: &Criteria, makespan: f64) -> Option<String> {
    if let Some(deadline) = criteria.deadline().filter(|deadline| makespan > deadline * SURE) {
        return Some(format!("no schedule ends before {}, and the deadline is {}", figure(makespan), figure(deadline)));
    }
    if let Some(budget) = criteria.budget() {
        let cost = outlay(cores, criteria, Vm::price_rate);
        if cost > budget * SURE {
            let within = if criteria.deadline().is_some() { " that keeps the deadline" } else { "" };
            return Some(format!(
                "no schedule{within} costs under {}, and the budget is {}",
                figure(cost),
                figure(budget)
            ));
        }
    }
    let tasks = cores.instance.tasks();
    let is_late = |&(task, delay): &(usize, f64)| delay > tasks[task].deadline * (SURE - 1.0);
    let (task, delay) = delays(cores).find(is_late).filter(|_| criteria.has_task_deadlines())?;
    let (name, deadline) = (&tasks[task].name, tasks[task].deadline);
    Some(format!(
        "task `{name}` cannot finish before {}, and its deadline is {}",
        figure(deadline + delay),
        figure(deadline)
    ))
}

/// How many tasks can be looked at on every core in a moment.
fn affordable(cores: &Cores) -> usize {
    if cores.is_surveyable() { cores.tasks() } else { (1 << 20) / cores.count() }
}

fn earliest_finish(cores: &Cores, task: usize) -> f64 {
    least(cores.choices(task).map(|(core, time)| cores.boots[core] + time))
}

/// The tasks that could be the longest. With times of their own, that is all of them.
fn longest_of_each_set(cores: &Cores) -> impl Iterator<Item = usize> {
    let (sets, set_of) = cores.instance.vm_sets();
    let mut seen = vec![false; sets.len()];
    let is_first =
        move |&task: &usize| !std::mem::replace(&mut seen[set_of[task] as usize], cores.proportional().is_some());
    cores.longest_first().iter().map(|&task| task as usize).filter(is_first)
}

/// Tasks that cannot keep their deadline, each with how late it is at best.
fn delays(cores: &Cores) -> impl Iterator<Item = (usize, f64)> {
    let due = cores.instance.tasks().iter().map(|task| task.deadline).enumerate();
    let is_late_on =
        move |task, deadline, core: u32| cores.boots[core as usize] + cores.time(task, core as usize) > deadline;
    let suspects = due.filter(move |&(task, deadline)| is_late_on(task, deadline, cores.encoding.options(task)[0]));
    let delays =
        suspects.take(affordable(cores)).map(move |(task, deadline)| (task, earliest_finish(cores, task) - deadline));
    delays.filter(|&(_, delay)| delay > 0.0)
}

/// Where tasks have lengths, the cores of each set of VMs and the length of the tasks that share it.
fn work_by_set<'a>(cores: &'a Cores, lengths: &[f64]) -> Vec<(&'a [u32], f64)> {
    let (sets, set_of) = cores.instance.vm_sets();
    let mut work = vec![(&[][..], 0.0); sets.len()];
    for (task, (&set, length)) in set_of.iter().zip(lengths).enumerate() {
        work[set as usize] = (cores.encoding.options(task), work[set as usize].1 + length);
    }
    work
}

/// The relaxation where tasks have lengths but not all cores: the time that the most crowded group of
/// cores needs for the tasks that can go nowhere else.
fn crowding(cores: &Cores) -> f64 {
    let Some((lengths, speeds)) = cores.proportional() else { return 0.0 };
    let sets = work_by_set(cores, lengths);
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

/// The least that the work costs at these rates, with every core of a rented VM busy.
fn outlay(cores: &Cores, criteria: &Criteria, rate: fn(&Vm) -> f64) -> f64 {
    let rates: Vec<f64> = (0..cores.count()).map(|core| rate(&cores.instance.vms()[cores.vm(core)])).collect();
    let Some((lengths, speeds)) = cores.proportional() else {
        return (0..cores.tasks())
            .take(affordable(cores))
            .map(|task| least(cores.choices(task).map(|(core, time)| rates[core] * time)))
            .sum();
    };
    let per_work = |core: usize| rates[core] / speeds[core];
    let cheapest = |(set, work): (&[u32], f64)| work * least(set.iter().map(|&core| per_work(core as usize)));
    let anywhen: f64 = work_by_set(cores, lengths).into_iter().map(cheapest).sum();
    let Some(deadline) = criteria.deadline() else { return anywhen };
    let mut cheapest_first: Vec<usize> = (0..cores.count()).collect();
    cheapest_first.sort_by(|&a, &b| per_work(a).total_cmp(&per_work(b)));
    let (mut left, mut in_time) = (lengths.iter().sum::<f64>(), 0.0);
    for core in cheapest_first {
        let work = left.min((deadline - cores.boots[core]).max(0.0) * speeds[core]);
        (left, in_time) = (left - work, in_time + work * per_work(core));
    }
    anywhen.max(in_time)
}
