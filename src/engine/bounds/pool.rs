//! A relaxation: all cores pooled into one machine, on which tasks can be interrupted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::ranks::{self, signed_key};
use crate::engine::tables::{Direction, Tables};
use crate::model::later;

pub struct Pool<'a> {
    tables: &'a Tables,
    /// How many of each VM can be up at once: more than one of a type for rent.
    pub counts: Vec<f64>,
    most_rented: f64,
    /// The share of the pool that one core of each VM is.
    pub shares: Vec<f64>,
    /// The least seconds that each task takes on a VM.
    pub durations: Vec<f64>,
    /// The least seconds that it takes of the whole pool.
    pub work: Vec<f64>,
    /// No task starts before this.
    pub heads: Vec<f64>,
}

impl<'a> Pool<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        Self::within(tables, None)
    }

    /// With no more than `max_vms` rented VMs up at once.
    pub fn within(tables: &'a Tables, max_vms: Option<u32>) -> Self {
        let (speeds, hardware) = (tables.speeds(), tables.instance.hardware());
        let most_rented = max_vms.map_or(f64::INFINITY, f64::from).min(tables.tasks.len() as f64);
        let limit =
            |offer: usize| hardware.rent[offer].max.map_or(most_rented, |max| most_rented.min(max.max(1).into()));
        let counts: Vec<f64> = hardware.vms.iter().map(|vm| vm.rented.map_or(1.0, limit)).collect();
        let total = greatest_sum(tables, &counts, most_rented, |vm| speeds[vm] * f64::from(tables.vms[vm].cores));
        let shares: Vec<f64> = speeds.iter().map(|speed| speed / total).collect();
        let mut work = ranks::weighted_durations(tables, |vm| shares[vm], ranks::least);
        work.iter_mut().zip(&tables.tasks).for_each(|(work, task)| *work *= f64::from(task.cores));
        let mut pool = Self {
            tables,
            counts,
            most_rented,
            shares,
            durations: ranks::durations(tables, ranks::least),
            work,
            heads: Vec::new(),
        };
        let boot = tables.vms.iter().map(|vm| vm.boot).fold(f64::INFINITY, f64::min);
        pool.heads = pool.waits(Direction::Forward, &pool.durations, |task| later(boot, tables.tasks[task].release));
        pool
    }

    /// The most memory that can be up at once.
    pub fn ram(&self) -> f64 {
        greatest_sum(self.tables, &self.counts, self.most_rented, |vm| self.tables.vms[vm].ram)
    }

    /// The least time from each task's finish to the end of the schedule.
    pub fn tails(&self) -> Vec<f64> {
        self.waits(Direction::Backward, &self.durations, |_| 0.0)
    }

    /// A task waits for each of those before it, and for the pool to get through all of them.
    pub fn waits(&self, direction: Direction, durations: &[f64], floor: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut waits = vec![0.0; self.work.len()];
        for task in (0..waits.len()).map(|step| self.tables.sorted(step, direction)) {
            let (mut wait, mut first, mut work) = (floor(task), f64::INFINITY, 0.0);
            for other in self.tables.before(task, direction).iter().map(|edge| edge.task()) {
                wait = later(wait, waits[other] + durations[other]);
                (first, work) = (first.min(waits[other]), work + self.work[other]);
            }
            for &(other, lag) in self.tables.lags(task, direction) {
                wait = later(wait, waits[other] + durations[other] + lag);
            }
            waits[task] = if work > 0.0 { later(wait, first + work) } else { wait };
        }
        waits
    }

    /// Always runs the task of least `key` among those past their heads. Visits each (task, from, to).
    pub fn play(&self, work: &[f64], key: impl Fn(usize) -> f64, mut visit: impl FnMut(usize, f64, f64)) {
        let mut arrivals: Vec<(u64, u32)> = (0..).zip(&self.heads).map(|(task, head)| (head.to_bits(), task)).collect();
        arrivals.sort_unstable();
        let (mut left, mut waiting) = (work.to_vec(), BinaryHeap::new());
        for (index, &(head, task)) in arrivals.iter().enumerate() {
            waiting.push(Reverse((signed_key(key(task as usize)), task)));
            let mut now = f64::from_bits(head);
            let until = arrivals.get(index + 1).map_or(f64::INFINITY, |&(next, _)| f64::from_bits(next));
            while now < until
                && let Some(&Reverse((_, running))) = waiting.peek()
            {
                let (from, left) = (now, &mut left[running as usize]);
                now = until.min(from + *left);
                if from + *left <= until {
                    waiting.pop();
                }
                *left -= now - from;
                visit(running as usize, from, now);
            }
        }
    }

    /// The least that the greatest finish + `tail` can be. The longest tail goes first, which is Jackson's rule.
    pub fn latest(&self, work: &[f64], tail: impl Fn(usize) -> f64) -> f64 {
        let alone = (0..work.len()).map(|task| self.heads[task] + self.durations[task] + tail(task));
        let mut latest = alone.fold(f64::NEG_INFINITY, later);
        self.play(work, |task| -tail(task), |task, _, to| latest = later(latest, to + tail(task)));
        latest
    }

    /// The least sum of finish - release. A task ends half its duration after the mean moment of its
    /// work, and the smallest work first gives the least sum of those moments.
    pub fn flowtime(&self) -> f64 {
        let own = |task: usize| self.heads[task] - self.tables.tasks[task].release + self.durations[task];
        let (mut alone, mut pooled) = (0.0, 0.0);
        for task in 0..self.work.len() {
            (alone, pooled) = (alone + own(task), pooled + own(task) - self.durations[task] / 2.0);
        }
        let delay = |task: usize, from: f64, to: f64| {
            if to > from {
                pooled += (to - from) / self.work[task] * (from.midpoint(to) - self.heads[task]);
            }
        };
        self.play(&self.work, |task| self.work[task], delay);
        later(alone, pooled)
    }
}

/// The greatest sum of an `amount` over VMs that are up at once.
fn greatest_sum(tables: &Tables, counts: &[f64], mut most_rented: f64, amount: impl Fn(usize) -> f64) -> f64 {
    let (owned, mut rented): (Vec<_>, Vec<_>) =
        (0..counts.len()).partition(|&vm| tables.instance.vms()[vm].rented.is_none());
    rented.sort_by(|&one, &other| amount(other).total_cmp(&amount(one)));
    let mut sum = owned.into_iter().map(&amount).sum();
    for vm in rented {
        let count = counts[vm].min(most_rented);
        if count > 0.0 {
            (sum, most_rented) = (sum + count * amount(vm), most_rented - count);
        }
    }
    sum
}
