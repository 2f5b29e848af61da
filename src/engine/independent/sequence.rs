//! The order of the tasks on one core.
//!
//! Shortest first gives the least flowtime, and only deadlines can call for anything else (Smith, 1956).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cores, rank};
use crate::model::{Metric, Slot, Timeline};
use crate::schedule::Criteria;

/// The best order of up to this many tasks is found exactly, even when some must be late.
const EXACT: usize = 7;
/// The most passes in which neighbours of a longer queue trade places.
const PASSES: usize = 4;

/// A task on a core.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Job {
    pub time: f64,
    pub due: f64,
    pub task: u32,
}

impl Job {
    /// Its place in the order shortest first.
    #[inline]
    pub fn key(&self) -> (u64, u32) {
        (rank(self.time), self.task)
    }
}

impl Cores {
    /// Each core's tasks, shortest first.
    pub fn jobs(&self, genome: &[u16]) -> Vec<Vec<Job>> {
        let mut counts = vec![0; self.count()];
        genome.iter().for_each(|&core| counts[usize::from(core)] += 1);
        let mut queues: Vec<Vec<Job>> = counts.into_iter().map(Vec::with_capacity).collect();
        for (task, (&core, details)) in genome.iter().zip(self.instance.tasks()).enumerate() {
            let job = Job { time: self.time(task, core.into()), due: details.deadline, task: task as u32 };
            queues[usize::from(core)].push(job);
        }
        queues.iter_mut().for_each(|queue| queue.sort_unstable_by_key(Job::key));
        queues
    }

    /// The timeline in which each core runs its [`jobs`](Self::jobs) as `arrange` leaves them, given its boot time.
    pub fn timeline<T>(&self, genome: &[u16], mut arrange: impl FnMut(&mut [Job], f64) -> T) -> Timeline {
        let mut slots = vec![Slot::default(); genome.len()];
        for (core, mut jobs) in self.jobs(genome).into_iter().enumerate() {
            let (vm, mut start) = (self.vm(core), self.boots[core]);
            arrange(&mut jobs, start);
            for job in jobs {
                slots[job.task as usize] = Slot { vm, start, finish: start + job.time };
                start += job.time;
            }
        }
        Timeline::of(slots)
    }
}

/// Writes to `merged` a queue after some items have joined (true) or left it. Both come by rising `key`.
pub fn merge<T: Copy, K: Ord>(
    mut queue: &[T],
    edits: impl Iterator<Item = (T, bool)>,
    key: impl Fn(&T) -> K,
    merged: &mut Vec<T>,
) {
    merged.clear();
    for (item, joins) in edits {
        let before = queue.partition_point(|other| key(other) < key(&item));
        merged.extend_from_slice(&queue[..before]);
        merged.extend(joins.then_some(item));
        queue = &queue[before + usize::from(!joins)..];
    }
    merged.extend_from_slice(queue);
}

/// The sums over a core's tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waits {
    pub flowtime: f64,
    pub tardiness: f64,
}

impl Waits {
    pub fn of(jobs: &[Job], boot: f64) -> Self {
        let mut finish = boot;
        jobs.iter().fold(Self::default(), |waits, job| {
            finish += job.time;
            waits.and(job.due, finish)
        })
    }

    #[inline]
    pub fn and(self, due: f64, finish: f64) -> Self {
        let delay = if finish > due { finish - due } else { 0.0 };
        Self { flowtime: self.flowtime + finish, tardiness: self.tardiness + delay }
    }
}

/// The modified due date rule (Baker and Bertrand, 1982): next goes the job of least max(due, now + time).
/// The jobs share so many `cores`.
pub fn modified_due_date(jobs: &mut [Job], mut now: f64, cores: f64) {
    let mut by_slack = jobs.to_vec();
    by_slack.sort_unstable_by(|a, b| (a.due - a.time).total_cmp(&(b.due - b.time)).then(a.task.cmp(&b.task)));
    let entry = |(index, job): (usize, &Job)| Reverse((rank(job.due), job.key(), index));
    let mut early: BinaryHeap<_> = by_slack.iter().enumerate().map(entry).collect();
    let (mut late, mut is_placed, mut passed) = (BinaryHeap::new(), vec![false; jobs.len()], 0);
    for next in jobs {
        while let Some(job) = by_slack.get(passed).filter(|job| job.due - job.time <= now) {
            late.extend((!is_placed[passed]).then_some(Reverse((job.key(), passed))));
            passed += 1;
        }
        while early.peek().is_some_and(|&Reverse((.., index))| index < passed) {
            early.pop();
        }
        let due = early.peek().map_or(f64::INFINITY, |&Reverse((.., index))| by_slack[index].due);
        let index = match late.peek() {
            Some(&Reverse((_, index))) if now + by_slack[index].time <= due => late.pop().map(|entry| entry.0.1),
            _ => early.pop().map(|entry| entry.0.2),
        };
        let index = index.expect("each job is in one of the heaps");
        (*next, is_placed[index]) = (by_slack[index], true);
        now += next.time / cores;
    }
}

/// Orders queues for one goal. It keeps its buffers from one queue to the next.
#[derive(Clone, Debug, Default)]
pub struct Sequencer {
    /// What a second of flowtime weighs against one of tardiness, where the goal trades them.
    exchange: f64,
    ignores_deadlines: bool,
    by_due: Vec<Job>,
    ready: BinaryHeap<((u64, u32), usize)>,
    trial: Vec<Job>,
    subsets: Vec<(f64, Waits, usize)>,
}

impl Sequencer {
    pub fn new(criteria: &Criteria) -> Self {
        let trades = criteria.objectives() == 1 && criteria.optimises(Metric::TARDINESS);
        let exchange =
            if trades { criteria.weight(Metric::FLOWTIME) / criteria.weight(Metric::TARDINESS) } else { 0.0 };
        Self { exchange, ignores_deadlines: !criteria.uses(Metric::TARDINESS), ..Self::default() }
    }

    fn penalty(&self, waits: Waits) -> (f64, f64) {
        (waits.tardiness + self.exchange * waits.flowtime, waits.flowtime)
    }

    /// Puts jobs, which come shortest first, in the order in which they run.
    pub fn arrange(&mut self, jobs: &mut [Job], boot: f64) -> Waits {
        let mut waits = Waits::of(jobs, boot);
        if waits.tardiness == 0.0 || self.ignores_deadlines {
            return waits;
        }
        // Those of no length stay first.
        if let Some(first @ 1..) = jobs.iter().position(|job| job.time > 0.0) {
            let (instants, rest) = jobs.split_at_mut(first);
            let (first, then) = (Waits::of(instants, boot), self.arrange(rest, boot));
            return Waits { flowtime: first.flowtime + then.flowtime, tardiness: first.tardiness + then.tardiness };
        }
        self.backwards(jobs, boot);
        self.keep_if_better(jobs, boot, &mut waits);
        if waits.tardiness == 0.0 && self.exchange == 0.0 {
            return waits;
        }
        if jobs.len() <= EXACT {
            return self.exactly(jobs, boot);
        }
        self.trial.sort_unstable_by_key(|job| job.task);
        self.keep_if_better(jobs, boot, &mut waits);
        self.polish(jobs, boot);
        Waits::of(jobs, boot)
    }

    fn keep_if_better(&self, jobs: &mut [Job], boot: f64, waits: &mut Waits) {
        let trial = Waits::of(&self.trial, boot);
        if self.penalty(trial) < self.penalty(*waits) {
            jobs.copy_from_slice(&self.trial);
            *waits = trial;
        }
    }

    /// Smith's rule: last goes the longest job that is on time there. If any order keeps every deadline,
    /// this is the one of least flowtime. Where every job left would be late, the longest goes last.
    fn backwards(&mut self, jobs: &[Job], boot: f64) {
        self.by_due.clear();
        self.by_due.extend_from_slice(jobs);
        self.by_due.sort_unstable_by_key(|job| (rank(job.due), job.task));
        self.trial.clear();
        let (mut end, mut waiting) = (jobs.iter().fold(boot, |end, job| end + job.time), jobs.len());
        for _ in jobs {
            // The running end is a difference of sums, so a deadline that is met exactly needs some slack.
            while waiting > 0 && (self.by_due[waiting - 1].due >= end * (1.0 - 1e-12) || self.ready.is_empty()) {
                waiting -= 1;
                self.ready.push((self.by_due[waiting].key(), waiting));
            }
            let Some((_, last)) = self.ready.pop() else { break };
            end -= self.by_due[last].time;
            self.trial.push(self.by_due[last]);
        }
        self.trial.reverse();
    }

    /// For each subset of the jobs: when it ends, its best waits, and which job is then last (Held and Karp, 1962).
    pub fn subsets(&mut self, jobs: &[Job], boot: f64) -> &[(f64, Waits, usize)] {
        self.subsets.clear();
        self.subsets.push((boot, Waits::default(), 0));
        for subset in 1..1_usize << jobs.len() {
            let endings = (0..jobs.len()).filter(|last| subset >> last & 1 == 1).map(|last| {
                let (start, waits, _) = self.subsets[subset ^ 1 << last];
                (start + jobs[last].time, waits.and(jobs[last].due, start + jobs[last].time), last)
            });
            let best =
                endings.reduce(|best, next| if self.penalty(next.1) < self.penalty(best.1) { next } else { best });
            self.subsets.extend(best);
        }
        &self.subsets
    }

    /// Puts a few jobs in their best order.
    pub fn exactly(&mut self, jobs: &mut [Job], boot: f64) -> Waits {
        self.subsets(jobs, boot);
        jobs.clone_into(&mut self.trial);
        let mut subset = self.subsets.len() - 1;
        for job in jobs.iter_mut().rev() {
            let last = self.subsets[subset].2;
            (*job, subset) = (self.trial[last], subset ^ 1 << last);
        }
        Waits::of(jobs, boot)
    }

    fn polish(&self, jobs: &mut [Job], boot: f64) {
        for _ in 0..PASSES {
            let (mut start, mut changed) = (boot, false);
            for second in 1..jobs.len() {
                let (a, b) = (jobs[second - 1], jobs[second]);
                if self.penalty(Waits::of(&[b, a], start)).0 < self.penalty(Waits::of(&[a, b], start)).0 {
                    jobs.swap(second - 1, second);
                    changed = true;
                }
                start += jobs[second - 1].time;
            }
            if !changed {
                break;
            }
        }
    }
}
