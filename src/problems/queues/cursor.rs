//! Prices a move under any goal, by playing only the lanes that it changes.

use super::edits::{Edits, merge};
use super::proposal::propose;
use super::{Figures, Queued, Spot};
use crate::encodings::Reassign;
use crate::engine::billing::{Tally, Usage};
use crate::engine::room::Station;
use crate::model::{Metric, Metrics};
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

/// The places reserved over all queues, so that they need not grow as tasks move.
const RESERVED: usize = 1 << 17;
/// How much the standard deviation of the loads weighs beside their range.
const DEVIATIONS: f64 = 10.0;

/// One lane's tasks in order.
#[derive(Clone, Debug)]
pub(crate) struct Queue {
    pub spots: Vec<Spot>,
    pub finishes: Vec<f64>,
}

/// What adds up over tasks: the problem's figures, then flowtime and tardiness.
#[derive(Clone, Copy, Debug, Default)]
struct Sums([f64; 6]);

impl Sums {
    #[inline]
    fn add(&mut self, other: &Self, sign: f64) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, part)| *sum += sign * part);
    }
}

/// The cursor of any [`Queued`] problem.
pub(crate) struct QueueCursor<'a, P: Queued> {
    problem: &'a P,
    guided: bool,
    genome: Vec<u16>,
    queues: Vec<Queue>,
    sums: Vec<Sums>,
    usages: Vec<Usage>,
    total: Sums,
    commits: usize,
    score: Score,
    cost: Score,
    /// Scratch for the metrics of whole VMs; none where the goal uses none of them.
    tally: Option<Tally>,
    /// The weights of the makespan and of the imbalance in the objective.
    haste: f64,
    evenness: f64,
    /// The change that is being priced.
    pub edits: Edits,
    merged: Vec<Spot>,
    displaced: Vec<(usize, Usage)>,
    station: Station,
}

impl<'a, P: Queued> QueueCursor<'a, P> {
    pub fn new(problem: &'a P, genome: Vec<u16>, guide: Guide) -> Self {
        let (lanes, criteria) = (problem.lanes(), problem.judge());
        let room = lanes.tasks().min(RESERVED / lanes.count());
        let empty = |_| Queue { spots: Vec::with_capacity(room), finishes: Vec::with_capacity(room) };
        let mut queues: Vec<Queue> = (0..lanes.count()).map(empty).collect();
        lanes.spots(&genome).into_iter().for_each(|spot| queues[spot.lane()].spots.push(spot));
        let by_vm = [Metric::MAKESPAN, Metric::COST, Metric::ENERGY, Metric::UTILIZATION, Metric::IMBALANCE]
            .into_iter()
            .any(|metric| criteria.uses(metric));
        let weight = |metric| criteria.weight(metric);
        let mut cursor = Self {
            problem,
            guided: guide == Guide::Problem,
            genome,
            queues,
            sums: vec![Sums::default(); lanes.count()],
            usages: vec![Usage::IDLE; lanes.count()],
            total: Sums::default(),
            commits: 0,
            score: Score::WORST,
            cost: Score::WORST,
            tally: by_vm.then(|| Tally::new(lanes.instance().vms().len())),
            haste: weight(Metric::MAKESPAN),
            evenness: weight(Metric::IMBALANCE),
            edits: Edits::new(),
            merged: Vec::with_capacity(lanes.tasks()),
            displaced: Vec::with_capacity(lanes.count()),
            station: Station::default(),
        };
        (0..lanes.count()).for_each(|lane| cursor.refresh(lane));
        (cursor.score, cursor.cost) = cursor.judge(cursor.total);
        cursor
    }

    #[inline]
    pub fn queue(&self, lane: usize) -> &Queue {
        &self.queues[lane]
    }

    #[inline]
    pub fn read_move(&mut self, step: Reassign) {
        self.edits.read_move(self.problem.lanes(), &self.genome, step);
    }

    pub fn read_difference(&mut self, other: &[u16]) {
        self.edits.read_difference(self.problem.lanes(), &self.genome, other);
    }

    /// The score and the cost after the edits.
    pub fn price_edits(&mut self) -> (Score, Score) {
        let mut total = self.total;
        for (lane, edits) in self.edits.by_lane() {
            merge(&self.queues[lane].spots, edits, &mut self.merged);
            let (sums, usage) = measure(self.problem, &self.merged, &mut self.station, |_| {});
            total.add(&self.sums[lane], -1.0);
            total.add(&sums, 1.0);
            self.displaced.push((lane, std::mem::replace(&mut self.usages[lane], usage)));
        }
        let priced = self.judge(total);
        self.displaced.drain(..).for_each(|(lane, usage)| self.usages[lane] = usage);
        priced
    }

    fn refresh(&mut self, lane: usize) {
        let Queue { spots, finishes } = &mut self.queues[lane];
        finishes.clear();
        self.total.add(&self.sums[lane], -1.0);
        (self.sums[lane], self.usages[lane]) =
            measure(self.problem, spots, &mut self.station, |time| finishes.push(time));
        self.total.add(&self.sums[lane], 1.0);
    }

    fn judge(&mut self, Sums([own @ .., flowtime, tardiness]): Sums) -> (Score, Score) {
        let (lanes, criteria) = (self.problem.lanes(), self.problem.judge());
        let means: Figures = own.map(|sum| sum / lanes.tasks() as f64);
        let Some(tally) = &mut self.tally else {
            let score = criteria.score(&Metrics { flowtime, tardiness, ..Metrics::default() }, &means);
            return (score, score);
        };
        tally.usage.fill(Usage::IDLE);
        (tally.flowtime, tally.tardiness) = (flowtime, tardiness);
        for (lane, usage) in self.usages.iter().enumerate() {
            let vm = &mut tally.usage[lanes.vm(lane)];
            *vm = Usage { first: vm.first.min(usage.first), last: vm.last.max(usage.last), busy: vm.busy + usage.busy };
        }
        let score = criteria.score(&tally.metrics(lanes.instance().hardware()), &means);
        (score, if self.guided && criteria.objectives() == 1 { self.smoothed(score) } else { score })
    }

    /// The makespan and the imbalance are flat under most moves, so the cost also counts the lanes in between.
    fn smoothed(&self, mut score: Score) -> Score {
        let ends = || self.usages.iter().map(|usage| usage.last);
        if self.haste > 0.0 {
            score.objectives[0] += self.haste * (ends().map(|end| end * end).sum::<f64>() / ends().len() as f64).sqrt();
        }
        if let Some(tally) = self.tally.as_ref().filter(|_| self.evenness > 0.0) {
            let vms = self.problem.lanes().instance().vms();
            let loads = || tally.usage.iter().zip(vms).map(|(usage, vm)| usage.busy / f64::from(vm.cores));
            let mean = (loads().sum::<f64>() / vms.len() as f64).max(f64::MIN_POSITIVE);
            let variance =
                loads().map(|load| (load / mean - 1.0) * (load / mean - 1.0)).sum::<f64>() / vms.len() as f64;
            score.objectives[0] += self.evenness * DEVIATIONS * variance.sqrt();
        }
        if let Some(deadline) = self.problem.judge().deadline().filter(|&limit| limit > 0.0 && !score.is_feasible()) {
            score.violation += ends().map(|end| (end / deadline - 1.0).max(0.0)).sum::<f64>();
        }
        score
    }
}

#[inline]
fn measure(
    problem: &impl Queued,
    spots: &[Spot],
    station: &mut Station,
    mut finished: impl FnMut(f64),
) -> (Sums, Usage) {
    let (mut sums, mut usage, tasks) = (Sums::default(), Usage::IDLE, problem.lanes().instance().tasks());
    problem.lanes().play(spots, station, |task, slot| {
        let [first, second, third, fourth] = problem.figures(task, &slot);
        sums.add(
            &Sums([first, second, third, fourth, slot.finish, (slot.finish - tasks[task].deadline).max(0.0)]),
            1.0,
        );
        usage.first = usage.first.min(slot.start);
        usage.last = usage.last.max(slot.finish);
        usage.busy += (slot.finish - slot.start) * f64::from(tasks[task].cores);
        finished(slot.finish);
    });
    (sums, usage)
}

impl<P: Queued> Cursor<P> for QueueCursor<'_, P> {
    fn genome(&self) -> &Vec<u16> {
        &self.genome
    }

    fn score(&self) -> Score {
        self.score
    }

    fn cost(&self) -> Score {
        self.cost
    }

    fn peek(&mut self, step: Reassign, _limit: Score) -> Score {
        self.read_move(step);
        self.price_edits().1
    }

    fn commit(&mut self, step: Reassign) {
        self.read_move(step);
        self.problem.encoding().apply(&mut self.genome, step);
        for (lane, edits) in self.edits.by_lane() {
            merge(&self.queues[lane].spots, edits, &mut self.merged);
            self.queues[lane].spots.clone_from(&self.merged);
            self.displaced.push((lane, Usage::IDLE));
        }
        while let Some((lane, _)) = self.displaced.pop() {
            self.refresh(lane);
        }
        // Running sums drift, and a trace of tardiness would read as a missed deadline.
        self.commits += 1;
        if self.commits.is_multiple_of(self.sums.len()) || self.problem.judge().has_task_deadlines() {
            self.total = Sums::default();
            self.sums.iter().for_each(|sums| self.total.add(sums, 1.0));
        }
        (self.score, self.cost) = self.judge(self.total);
    }

    #[inline]
    fn propose(&mut self, problem: &P, rng: &mut Rng) -> Reassign {
        if self.guided && problem.lanes().levels() > 0 {
            propose(problem.lanes(), &self.genome, &self.queues, rng)
        } else {
            problem.encoding().propose(&self.genome, rng)
        }
    }

    fn assess(&mut self, _: &P, genome: &Vec<u16>) -> (Score, Score) {
        self.read_difference(genome);
        self.price_edits()
    }
}
