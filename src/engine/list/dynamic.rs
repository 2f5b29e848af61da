//! The heuristics that compare all ready tasks at each step: DLS (Sih and Lee), and Min-Min, Max-Min and Sufferage
//! (Maheswaran et al.).

use super::{GiveUp, Placing, Scheduler};
use crate::engine::ranks::{self, key};
use crate::engine::tables::Direction::Forward;
use crate::engine::tables::Tables;
use crate::model::{Frontier, Timeline, later};

/// The (task, VM) pairs that one schedule may compare. Where comparing all ready tasks would take
/// more, only the most promising few are compared, which keeps the time linear.
const COMPARISONS: usize = 1 << 27;

/// A ready task, and its prospects on each VM.
struct Candidate {
    task: usize,
    ready: Vec<f64>,
    /// Infinite where it may not run.
    finishes: Vec<f64>,
    best: f64,
    second: f64,
}

impl Candidate {
    fn new(task: usize, scheduler: &mut Scheduler<'_>) -> Self {
        let ready = scheduler.ready(task).to_vec();
        let mut finishes = vec![f64::INFINITY; ready.len()];
        scheduler.tables.allowed(task).for_each(|vm| finishes[vm] = scheduler.slot(task, vm, ready[vm]).finish);
        let mut candidate = Self { task, ready, finishes, best: 0.0, second: 0.0 };
        candidate.rank();
        candidate
    }

    fn rank(&mut self) {
        let earlier = |time: f64, other: f64| if time < other { time } else { other };
        (self.best, self.second) =
            self.finishes.iter().fold((f64::INFINITY, f64::INFINITY), |(best, second), &time| {
                (earlier(best, time), earlier(second, later(best, time)))
            });
    }

    /// Catches up with a VM that has taken a task.
    fn update(&mut self, vm: usize, scheduler: &Scheduler<'_>) {
        let before = self.finishes[vm];
        if before.is_finite() {
            self.finishes[vm] = scheduler.slot(self.task, vm, self.ready[vm]).finish;
            if before <= self.second {
                self.rank();
            }
        }
    }
}

/// When the children of a placed task join the ready ones.
#[derive(Clone, Copy, PartialEq)]
enum Admission {
    AtOnce,
    /// When all that were ready with it are placed.
    InRounds,
}

pub fn dls(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let medians = ranks::durations(tables, ranks::median);
    let levels = ranks::levels(tables, Forward, &medians, |_| 0.0);
    // Static level - start + (median - duration).
    let dynamic_level = |candidate: &Candidate| levels[candidate.task] + medians[candidate.task] - candidate.best;
    schedule(tables, Admission::AtOnce, |task| !key(levels[task]), dynamic_level, give_up)
}

pub fn min_min(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let least = ranks::durations(tables, ranks::least);
    let promise = |task: usize| key(tables.tasks[task].release + least[task]);
    schedule(tables, Admission::InRounds, promise, |candidate| -candidate.best, give_up)
}

pub fn max_min(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let least = ranks::durations(tables, ranks::least);
    let promise = |task: usize| !key(tables.tasks[task].release + least[task]);
    schedule(tables, Admission::InRounds, promise, |candidate| candidate.best, give_up)
}

pub fn sufferage(tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
    let means = ranks::durations(tables, ranks::mean);
    let suffering = |candidate: &Candidate| candidate.second - candidate.best;
    schedule(tables, Admission::InRounds, |task| !key(means[task]), suffering, give_up)
}

/// Again and again gives the ready task of greatest `urgency` its earliest finish.
fn schedule(
    tables: &Tables,
    admission: Admission,
    promise: impl Fn(usize) -> u64,
    urgency: impl Fn(&Candidate) -> f64,
    give_up: GiveUp<'_>,
) -> Option<Timeline> {
    // A look at a VM with several cores costs about as much as this many at one-core VMs.
    let effort = tables.pairs() + tables.tasks.len() * if tables.shared { 32 } else { 0 };
    let window = (COMPARISONS / effort).max(4);
    let mut scheduler = Scheduler::new(tables, Forward, Placing::Append, give_up);
    let (mut frontier, mut candidates, mut placed) =
        (Frontier::new(tables.instance.graph(), promise), Vec::new(), Vec::new());
    for _ in 0..tables.tasks.len() {
        loop {
            while candidates.len() < window
                && let Some(task) = frontier.pop()
            {
                candidates.push(Candidate::new(task, &mut scheduler));
            }
            if !candidates.is_empty() {
                break;
            }
            placed.drain(..).for_each(|task| frontier.finish(task));
        }
        let claims = candidates.iter().map(|candidate| (urgency(candidate), !candidate.task)).enumerate();
        let (chosen, _) = claims.reduce(|best, claim| if claim.1 > best.1 { claim } else { best })?;
        let Candidate { task, ready, finishes, best, .. } = candidates.swap_remove(chosen);
        let vm = finishes.iter().position(|&finish| finish == best)?;
        scheduler.book(task, scheduler.slot(task, vm, ready[vm]))?;
        candidates.iter_mut().for_each(|candidate| candidate.update(vm, &scheduler));
        scheduler.spend(candidates.len() * ready.len()).then_some(())?;
        match admission {
            Admission::AtOnce => frontier.finish(task),
            Admission::InRounds => placed.push(task),
        }
    }
    Some(scheduler.finish())
}
