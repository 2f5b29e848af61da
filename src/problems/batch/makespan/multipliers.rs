//! Subgradient ascent on the Lagrangian dual of the least makespan (van de Velde, 1993).
//!
//! For multipliers m that sum to 1, one for each core: makespan >= sum over tasks of the least m(core) x time(core).
//! That product is a task's *weighted time*. The best multipliers give the linear relaxation's optimum.

use std::hint::select_unpredictable;

use crate::engine::independent::{Cores, least};

const ROUNDS: usize = 100;
/// The step shrinks by this factor after a round, unless the multipliers are still on their way.
const SHRINK: f64 = 0.6;
/// The fewest and the most steps in a round.
const STEPS: (usize, usize) = (25, 100);
const FIRST_STEP: f64 = 0.03;
const LAST_STEP: f64 = 5e-6;
const MOMENTUM: f64 = 0.9;
/// In one round a multiplier moves by this many steps at most, so only the machines near a task's cheapest count.
const REACH: f64 = 12.0;
/// The most candidates that a round keeps open.
const MOST_CANDIDATES: usize = 1 << 22;
/// The first multipliers come from about this many times.
const SAMPLE: usize = 1 << 18;

/// A multiplier for each core, and the makespan that they prove; the best found before `give_up` says so.
/// They hold for schedules in which no task ends after `ceiling`, which must leave each task a core.
pub fn find(cores: &Cores, ceiling: f64, give_up: &dyn Fn() -> bool) -> (Vec<f64>, f64) {
    if let Some((lengths, speeds)) = cores.proportional() {
        let (multipliers, work) =
            (normalised(speeds.to_vec()), lengths.iter().sum::<f64>() / speeds.iter().sum::<f64>());
        let level = level(work, &multipliers, &cores.boots);
        return (multipliers, level);
    }
    let mut subproblem = Subproblem::new(cores, ceiling);
    let (mut multipliers, mut velocity) = (subproblem.by_mean_speed(), vec![0.0; cores.kinds().len()]);
    let mut best = (multipliers.clone(), 0.0);
    let (mut step, mut is_travelling) = (FIRST_STEP, false);
    for _ in 0..ROUNDS {
        let leeway = 1.0 + REACH * step;
        let level = level(subproblem.open(&multipliers, leeway * leeway, give_up), &multipliers, &subproblem.boots);
        is_travelling &= level > best.1;
        if level >= best.1 {
            best = (multipliers.clone(), level);
        }
        if step < LAST_STEP || give_up() {
            break;
        }
        step *= if is_travelling { 1.0 } else { SHRINK };
        let ranges = Vec::from_iter(multipliers.iter().map(|multiplier| [multiplier / leeway, multiplier * leeway]));
        // Late rounds have few candidates open, so their steps are cheap.
        let steps = 4 * cores.tasks() * multipliers.len() / (subproblem.candidates.len() + multipliers.len());
        for _ in (0..steps.clamp(STEPS.0, STEPS.1)).take_while(|_| !give_up()) {
            subproblem.push(&multipliers, &mut velocity, level);
            for ((multiplier, velocity), [low, high]) in multipliers.iter_mut().zip(&velocity).zip(&ranges) {
                *multiplier = (*multiplier * (1.0 + step * velocity.clamp(-5.0, 5.0))).clamp(*low, *high);
            }
        }
        is_travelling = multipliers.iter().zip(&ranges).any(|(multiplier, range)| range.contains(multiplier));
        multipliers = normalised(multipliers);
    }
    (by_core(cores, best.0), best.1)
}

/// A multiplier for each core in proportion to its mean speed.
pub fn by_speed(cores: &Cores) -> Vec<f64> {
    by_core(cores, Subproblem::new(cores, f64::INFINITY).by_mean_speed())
}

fn by_core(cores: &Cores, by_kind: Vec<f64>) -> Vec<f64> {
    let mut of_cores = vec![0.0; cores.count()];
    for (kind, multiplier) in cores.kinds().iter().zip(by_kind) {
        kind.iter().for_each(|&core| of_cores[core] = multiplier / kind.len() as f64);
    }
    of_cores
}

/// The earliest time by which machines, each from its boot, can have done so much weighted work.
fn level(mut work: f64, multipliers: &[f64], boots: &[f64]) -> f64 {
    let mut by_boot: Vec<(f64, f64)> = boots.iter().copied().zip(multipliers.iter().copied()).collect();
    by_boot.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut rate, mut level) = (0.0, f64::INFINITY);
    for (boot, multiplier) in by_boot.into_iter().filter(|&(_, multiplier)| multiplier > 0.0) {
        (work, rate) = (work + multiplier * boot, rate + multiplier);
        level = level.min(work / rate);
    }
    level
}

fn normalised(mut multipliers: Vec<f64>) -> Vec<f64> {
    let total: f64 = multipliers.iter().sum();
    multipliers.iter_mut().for_each(|multiplier| *multiplier = (*multiplier / total).max(1e-100));
    multipliers
}

/// The tasks whose cheapest machine may change while multipliers move a little. The cores of one kind count
/// as one machine that is so many times faster.
struct Subproblem<'a> {
    cores: &'a Cores,
    ceiling: f64,
    /// Kind by kind: one of its cores, and that core's share of it.
    representatives: Vec<(usize, f64)>,
    boots: Vec<f64>,
    /// The load of all other tasks.
    settled: Vec<f64>,
    /// Kinds and times, task after task.
    candidates: Vec<(usize, f64)>,
    ends: Vec<usize>,
    loads: Vec<f64>,
}

impl<'a> Subproblem<'a> {
    fn new(cores: &'a Cores, ceiling: f64) -> Self {
        let representatives = Vec::from_iter(cores.kinds().iter().map(|kind| (kind[0], 1.0 / kind.len() as f64)));
        let boots = representatives.iter().map(|&(core, _)| cores.boots[core]).collect();
        let settled = vec![0.0; representatives.len()];
        Self {
            cores,
            ceiling,
            representatives,
            boots,
            loads: settled.clone(),
            settled,
            candidates: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// A task's time on each kind; infinite where it cannot run.
    fn times(&self, task: usize) -> impl Iterator<Item = f64> {
        self.representatives.iter().zip(&self.boots).map(move |(&(core, share), boot)| {
            let time = self.cores.time(task, core);
            if boot + time <= self.ceiling { time * share } else { f64::INFINITY }
        })
    }

    fn by_mean_speed(&self) -> Vec<f64> {
        let (tasks, mut sums) = (self.cores.tasks(), vec![(0.0, 0.0); self.boots.len()]);
        for task in (0..tasks).step_by((tasks * sums.len()).div_ceil(SAMPLE)) {
            for (sum, time) in sums.iter_mut().zip(self.times(task)).filter(|(_, time)| time.is_finite()) {
                *sum = (sum.0 + 1.0, sum.1 + time);
            }
        }
        let speeds = Vec::from_iter(sums.iter().map(|&(tasks, time)| (time > 1e-200).then(|| tasks / time)));
        let slowest = speeds.iter().flatten().copied().reduce(f64::min).unwrap_or(1.0);
        normalised(speeds.iter().map(|speed| speed.unwrap_or(slowest)).collect())
    }

    /// Keeps the candidates within `reach` times a task's cheapest, and returns the weighted work of the tasks
    /// that it got to.
    fn open(&mut self, multipliers: &[f64], reach: f64, give_up: &dyn Fn() -> bool) -> f64 {
        self.settled.fill(0.0);
        self.candidates.clear();
        self.ends.clear();
        let (mut work, mut times) = (0.0, Vec::new());
        for task in (0..self.cores.tasks()).take_while(|task| task % 1024 < 1023 || !give_up()) {
            times.clear();
            times.extend(self.times(task));
            let (weighted, start) = (|&(kind, time): &(usize, f64)| multipliers[kind] * time, self.candidates.len());
            let cheapest = least(times.iter().zip(multipliers).map(|(time, multiplier)| multiplier * time));
            let is_crowded = start * self.cores.tasks() > MOST_CANDIDATES * (task + 1);
            let most = if is_crowded { cheapest } else { cheapest * reach };
            let near = times.iter().copied().enumerate().filter(|candidate| weighted(candidate) <= most);
            self.candidates.extend(near.take(if is_crowded { 1 } else { usize::MAX }));
            if let [(kind, time)] = self.candidates[start..] {
                self.settled[kind] += time;
                self.candidates.pop();
            } else {
                self.ends.push(self.candidates.len());
            }
            work += cheapest;
        }
        work
    }

    /// Sends each task to its cheapest machine, then pushes up the multipliers of the machines that finish late.
    fn push(&mut self, multipliers: &[f64], velocity: &mut [f64], level: f64) {
        self.loads.clone_from(&self.settled);
        let mut start = 0;
        for &end in &self.ends {
            let (mut cheapest, mut chosen) = (f64::INFINITY, start);
            for (index, &(kind, time)) in self.candidates[start..end].iter().enumerate() {
                let weighted = multipliers[kind] * time;
                chosen = select_unpredictable(weighted < cheapest, start + index, chosen);
                cheapest = least([cheapest, weighted].into_iter());
            }
            let (kind, time) = self.candidates[chosen];
            self.loads[kind] += time;
            start = end;
        }
        // A machine that boots too late to help is neither early nor late, until it is given work.
        self.loads.iter_mut().zip(&self.boots).for_each(|(load, boot)| *load += boot.min(level));
        let total: f64 = multipliers.iter().zip(&self.loads).map(|(multiplier, finish)| multiplier * finish).sum();
        let mean = (total / multipliers.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
        for (velocity, finish) in velocity.iter_mut().zip(&self.loads) {
            *velocity = MOMENTUM * *velocity + (finish / mean - 1.0).min(4.0);
        }
    }
}
