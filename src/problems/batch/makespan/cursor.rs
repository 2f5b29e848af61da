//! The cursor for the least makespan.

use super::Guidance;
use super::bin::{Aim, Bin, Penalties};
use crate::encodings::{Assignment, Reassign};
use crate::engine::independent::{Cores, greatest};
use crate::model::later;
use crate::problems::batch::Batch;
use crate::search::{Cursor, Rng, Score, between};

/// The share by which a core's penalty grows in a stage, and that by which it shrinks.
const PENALTY: (f64, f64) = (0.1, 0.06);
/// The target lies this share of the way from the best makespan to the bound.
const DEPTH: f64 = 0.2;
/// What a second of lateness weighs against one of work, at the start of a cycle and at its end.
const SLOPES: (f64, f64) = (0.2, 2.0);
/// The temperature then, as shares of (makespan - bound) / cores.
const TEMPERATURES: (f64, f64) = (0.4, 0.1);

/// How a core differs under another genome.
#[derive(Clone, Copy, Debug, Default)]
struct Change {
    time: f64,
    tasks: i32,
    is_listed: bool,
}

#[derive(Debug)]
pub struct LagrangianCursor<'a> {
    batch: &'a Batch,
    cores: &'a Cores,
    guidance: &'a Guidance,
    genome: Vec<u16>,
    state: Vec<Bin>,
    /// For `assess`: each core's change, and room to list the cores that have one.
    changes: Vec<Change>,
    touched: Vec<usize>,
    penalties: Penalties,
    temperature: f64,
    cost: f64,
    makespan: f64,
    turn: u64,
}

impl<'a> LagrangianCursor<'a> {
    pub fn new(batch: &'a Batch, genome: Vec<u16>) -> Self {
        let (cores, guidance) = (&batch.model.cores, batch.guidance());
        let (state, penalties) = (Bin::all(cores, guidance, &genome), Penalties::new(cores, PENALTY.0, PENALTY.1));
        let (makespan, cost) = totals(&state);
        Self {
            batch,
            cores,
            guidance,
            genome,
            changes: vec![Change::default(); state.len()],
            touched: vec![0; state.len() + 1],
            state,
            penalties,
            temperature: 0.0,
            cost,
            makespan,
            turn: 0,
        }
    }

    /// Gives a core `time` more to do, and returns the change in the cost.
    #[inline(always)]
    fn load(&mut self, core: usize, time: f64) -> f64 {
        let rise = self.state[core].rise(time);
        self.state[core].finish += time;
        rise
    }

    /// The cost after shifts that may touch the same cores.
    #[inline(never)]
    fn peek_several(&mut self, step: Reassign) -> f64 {
        let (mut cost, mut saved) = (self.cost, [(0, 0.0); 2 * Reassign::MOST]);
        for (index, (task, to)) in step.shifts().enumerate() {
            let (from, to) = (usize::from(self.genome[task]), usize::from(to));
            (saved[2 * index], saved[2 * index + 1]) = ((from, self.state[from].finish), (to, self.state[to].finish));
            cost += self.load(from, -self.cores.time(task, from)) + self.load(to, self.cores.time(task, to));
        }
        saved[..2 * step.shifts().len()].iter().rev().for_each(|&(core, finish)| self.state[core].finish = finish);
        cost
    }
}

/// The makespan and the cost.
#[inline]
fn totals(state: &[Bin]) -> (f64, f64) {
    state.iter().fold((0.0, 0.0), |(makespan, cost), core| (later(core.end(), makespan), cost + core.cost()))
}

impl Cursor<Batch> for LagrangianCursor<'_> {
    fn genome(&self) -> &Vec<u16> {
        &self.genome
    }

    #[inline]
    fn score(&self) -> Score {
        self.batch.score_makespan(self.makespan)
    }

    #[inline]
    fn cost(&self) -> Score {
        Score::new(self.cost)
    }

    #[inline(always)]
    fn peek(&mut self, step: Reassign, _: Score) -> Score {
        let mut shifts = step.shifts();
        if let (Some((task, to)), None) = (shifts.next(), shifts.next()) {
            let (from, to) = (usize::from(self.genome[task]), usize::from(to));
            let change =
                self.state[from].rise(-self.cores.time(task, from)) + self.state[to].rise(self.cores.time(task, to));
            return Score::new(if from == to { self.cost } else { self.cost + change });
        }
        Score::new(self.peek_several(step))
    }

    #[inline]
    fn commit(&mut self, step: Reassign) {
        let mut lowered = false;
        for (task, to) in step.shifts() {
            let (from, to) = (usize::from(std::mem::replace(&mut self.genome[task], to)), usize::from(to));
            lowered |= self.state[from].finish >= self.makespan;
            self.cost += self.load(from, -self.cores.time(task, from)) + self.load(to, self.cores.time(task, to));
            self.state[from].tasks -= 1;
            self.state[to].tasks += 1;
        }
        self.makespan = match lowered {
            true => greatest(self.state.iter().map(Bin::end)),
            false => greatest(step.shifts().map(|(_, to)| self.state[usize::from(to)].finish).chain([self.makespan])),
        };
    }

    #[inline(always)]
    fn propose(&mut self, _: &Batch, rng: &mut Rng) -> Reassign {
        self.turn += 1;
        self.guidance.propose(self.cores, &self.genome, self.turn, rng)
    }

    #[inline]
    fn assess(&mut self, _: &Batch, genome: &Vec<u16>) -> (Score, Score) {
        let Self { cores, genome: own, state, changes, touched, .. } = self;
        let mut count = 0;
        Assignment::differences(own, genome, |task| {
            let (from, to) = (usize::from(own[task]), usize::from(genome[task]));
            for (core, time, tasks) in [(from, -cores.time(task, from), -1), (to, cores.time(task, to), 1)] {
                let change = &mut changes[core];
                touched[count] = core;
                count += usize::from(!change.is_listed);
                *change = Change { time: change.time + time, tasks: change.tasks + tasks, is_listed: true };
            }
        });
        let (mut cost, mut latest, mut lowered) = (self.cost, 0.0, false);
        for &core in &touched[..count] {
            let (bin, change) = (&state[core], changes[core]);
            let end = bin.end_after(change.time, change.tasks);
            (cost, latest) = (cost + bin.rise(change.time), later(end, latest));
            lowered |= bin.finish >= self.makespan;
        }
        let ends = state.iter().zip(&*changes).map(|(bin, change)| bin.end_after(change.time, change.tasks));
        let makespan = if lowered && latest < self.makespan { greatest(ends) } else { latest.max(self.makespan) };
        touched[..count].iter().for_each(|&core| changes[core] = Change::default());
        (self.batch.score_makespan(makespan), Score::new(cost))
    }

    fn adapt(&mut self, progress: f64, best: Score) {
        let best = best.value() / self.batch.makespan_weight;
        let gap = self.guidance.gap_to(best, 3.0 * self.turn as f64 / progress.max(1e-3) / self.genome.len() as f64);
        let target = best - DEPTH * (best - self.guidance.bound);
        let aim = Aim { best, target, slope: between(SLOPES.0, SLOPES.1, progress) };
        self.penalties.apply(aim, self.cores, &mut self.state);
        self.temperature = between(TEMPERATURES.0, TEMPERATURES.1, progress) * gap / self.cores.count() as f64;
        self.cost = totals(&self.state).1;
    }

    fn temperature(&self) -> Option<f64> {
        Some(self.temperature)
    }
}
