//! Costs a move from the losses of the tasks that move and the loads of their cores.

use super::Attribute;
use super::guidance::Guidance;
use crate::encodings::{Assignment, Members, Reassign};
use crate::engine::independent::{Cores, QueueModel, greatest};
use crate::model::Metrics;
use crate::problems::queues::Queued;
use crate::search::{Cursor, Encoding, Guide, Problem, Rng, Score};

/// One core.
#[derive(Clone, Copy)]
pub(super) struct Core {
    /// Its VM's boot time, and the durations of its tasks.
    pub load: f64,
    tasks: u32,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    loss: f64,
    /// The cores that end past the deadline, and the seconds by which they do.
    late: i32,
    overtime: f64,
}

pub(super) struct FitCursor<'a> {
    pub problem: &'a Attribute,
    pub layout: &'a Cores,
    pub guidance: &'a Guidance,
    pub genome: Vec<u16>,
    pub cores: Vec<Core>,
    pub members: Members,
    /// The deadline, with the allowance for rounding that the score has.
    pub limit: f64,
    guided: bool,
    totals: Totals,
    score: Score,
    /// The cores that a trial has changed, as they were.
    journal: Vec<(usize, Core)>,
}

impl<'a> FitCursor<'a> {
    pub fn new(problem: &'a Attribute, guidance: &'a Guidance, genome: Vec<u16>, guide: Guide) -> Self {
        let QueueModel { cores: layout, criteria, .. } = problem.model();
        let mut cursor = Self {
            problem,
            layout,
            guidance,
            cores: layout.boots.iter().map(|&load| Core { load, tasks: 0 }).collect(),
            members: Members::new(&genome, layout.count()),
            genome,
            limit: criteria.latest_end(),
            guided: guide == Guide::Problem,
            totals: Totals::default(),
            score: Score::WORST,
            journal: Vec::with_capacity(2 * Reassign::MOST),
        };
        for task in 0..layout.tasks() {
            cursor.totals = cursor.count(cursor.totals, task, cursor.genome[task].into(), 1);
            cursor.journal.clear();
        }
        cursor.score = cursor.score_of(cursor.totals);
        cursor
    }

    #[inline]
    fn overtime(&self, core: &Core) -> f64 {
        if core.load > self.limit && core.tasks > 0 { core.load - self.limit } else { 0.0 }
    }

    /// Adds a task to a core, or with a `sign` of -1 takes it off.
    #[inline(always)]
    fn count(&mut self, totals: Totals, task: usize, core: usize, sign: i32) -> Totals {
        let (vm, before) = (self.layout.vm(core), self.cores[core]);
        let load = before.load + f64::from(sign) * self.layout.time(task, core);
        let after = Core { load, tasks: before.tasks.wrapping_add_signed(sign) };
        let (was, is) = (self.overtime(&before), self.overtime(&after));
        self.cores[core] = after;
        self.journal.push((core, before));
        Totals {
            loss: totals.loss + f64::from(sign) * self.guidance.loss(self.problem, task, vm),
            late: totals.late + i32::from(is > 0.0) - i32::from(was > 0.0),
            overtime: totals.overtime + (is - was),
        }
    }

    #[inline(always)]
    fn shift(&mut self, totals: Totals, task: usize, core: u16) -> Totals {
        let totals = self.count(totals, task, self.genome[task].into(), -1);
        self.count(totals, task, core.into(), 1)
    }

    #[inline]
    fn roll_back(&mut self) {
        self.journal.drain(..).rev().for_each(|(core, before)| self.cores[core] = before);
    }

    /// The score, for cores that stand as `totals` says.
    #[inline]
    fn score_of(&self, totals: Totals) -> Score {
        let score = Score::new(totals.loss / self.genome.len() as f64);
        if totals.late == 0 {
            return score;
        }
        let latest = greatest(self.cores.iter().map(|core| self.overtime(core)));
        let violation =
            self.problem.model().criteria.violation(&Metrics { makespan: self.limit + latest, ..Metrics::default() });
        score.violating(violation.max(f64::MIN_POSITIVE))
    }

    /// The guided cost counts every late core, where the score sees only the latest.
    #[inline]
    fn cost_of(&self, totals: Totals) -> Score {
        if !self.guided {
            return self.score_of(totals);
        }
        let overtime = if totals.late == 0 { 0.0 } else { totals.overtime.max(f64::MIN_POSITIVE) };
        Score::new(totals.loss / self.genome.len() as f64).violating(overtime / self.limit)
    }
}

impl Cursor<Attribute> for FitCursor<'_> {
    fn genome(&self) -> &Vec<u16> {
        &self.genome
    }

    fn score(&self) -> Score {
        self.score
    }

    fn cost(&self) -> Score {
        if self.guided { self.cost_of(self.totals) } else { self.score }
    }

    fn peek(&mut self, step: Reassign, limit: Score) -> Score {
        let totals = step.shifts().fold(self.totals, |totals, (task, core)| self.shift(totals, task, core));
        let is_ruled_out = !self.guided && totals.late > 0 && limit.is_feasible();
        let cost = if is_ruled_out { Score::WORST } else { self.cost_of(totals) };
        self.roll_back();
        cost
    }

    fn commit(&mut self, step: Reassign) {
        for (task, core) in step.shifts() {
            self.totals = self.shift(self.totals, task, core);
            self.members.shift(task, std::mem::replace(&mut self.genome[task], core).into(), core.into());
        }
        if self.totals.late == 0 {
            self.totals.overtime = 0.0;
        }
        self.journal.clear();
        self.score = self.score_of(self.totals);
    }

    fn propose(&mut self, problem: &Attribute, rng: &mut Rng) -> Reassign {
        if self.guided { self.chain(rng) } else { problem.encoding().propose(&self.genome, rng) }
    }

    fn assess(&mut self, _: &Attribute, genome: &Vec<u16>) -> (Score, Score) {
        let (mut totals, own) = (self.totals, std::mem::take(&mut self.genome));
        Assignment::differences(&own, genome, |task| {
            totals = self.count(totals, task, own[task].into(), -1);
            totals = self.count(totals, task, genome[task].into(), 1);
        });
        self.genome = own;
        let score = self.score_of(totals);
        let cost = if self.guided { self.cost_of(totals) } else { score };
        self.roll_back();
        (score, cost)
    }
}
