//! Costs a move under any goal, by playing only the queues that it changes.

use super::edits::{Edit, Edits};
use super::proposal::propose;
use super::{Figures, Queued};
use crate::encodings::Reassign;
use crate::engine::independent::{Load, Spot, Totals, merge};
use crate::engine::room::Station;
use crate::model::later;
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

/// The places reserved over all queues, so that they need not grow as tasks move.
const RESERVED: usize = 1 << 17;

/// One core's tasks in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub spots: Vec<Spot>,
    pub finishes: Vec<f64>,
    /// The sums of their figures.
    figures: Figures,
}

impl Queue {
    #[inline]
    fn merge(&self, edits: &[Edit], merged: &mut Vec<Spot>) {
        merge(&self.spots, edits.iter().map(|edit| (edit.spot, edit.joins)), |&spot| spot, merged);
    }

    /// Brings the finishes and the figures up to date, and with them the `sums` over all queues.
    fn refresh(&mut self, problem: &impl Queued, station: &mut Station, sums: &mut Figures) -> Load {
        self.finishes.clear();
        let (figures, load) = measure(problem, &self.spots, station, |time| self.finishes.push(time));
        replace(sums, std::mem::replace(&mut self.figures, figures), figures);
        load
    }
}

#[inline]
fn replace(sums: &mut Figures, old: Figures, new: Figures) {
    *sums = std::array::from_fn(|index| sums[index] - old[index] + new[index]);
}

#[inline]
fn measure(
    problem: &impl Queued,
    spots: &[Spot],
    station: &mut Station,
    mut ended: impl FnMut(f64),
) -> (Figures, Load) {
    let (model, mut sums) = (problem.model(), Figures::default());
    let (tasks, mut load) = (model.cores.instance.tasks(), Load { tasks: spots.len() as u32, ..Load::default() });
    model.play(spots, station, |task, slot| {
        replace(&mut sums, Figures::default(), problem.figures(task, &slot));
        load.busy += (slot.finish - slot.start) * f64::from(tasks[task].cores);
        (load.end, load.waits) = (later(slot.finish, load.end), load.waits.and(tasks[task].deadline, slot.finish));
        ended(slot.finish);
    });
    (sums, load)
}

/// The cursor of any [`Queued`] problem.
pub(crate) struct QueueCursor<'a, P: Queued> {
    problem: &'a P,
    guided: bool,
    genome: Vec<u16>,
    queues: Vec<Queue>,
    totals: Totals<'a>,
    /// The figures of all tasks.
    sums: Figures,
    commits: usize,
    /// The score and the cost.
    rating: (Score, Score),
    /// The change that is being costed.
    edits: Edits,
    merged: Vec<Spot>,
    station: Station,
}

impl<'a, P: Queued> QueueCursor<'a, P> {
    pub fn new(problem: &'a P, genome: Vec<u16>, guide: Guide) -> Self {
        let (model, guided) = (problem.model(), guide == Guide::Problem);
        let room = model.cores.tasks().min(RESERVED / model.cores.count());
        let empty =
            |_| Queue { spots: Vec::with_capacity(room), finishes: Vec::with_capacity(room), figures: [0.0; 4] };
        let mut queues: Vec<Queue> = (0..model.cores.count()).map(empty).collect();
        model.spots(&genome).into_iter().for_each(|spot| queues[spot.core()].spots.push(spot));
        let (mut station, mut sums, edits, merged, commits) = Default::default();
        let loads = queues.iter_mut().map(|queue| queue.refresh(problem, &mut station, &mut sums)).collect();
        // With few tasks for each core, a smooth makespan hides gains in utilization from these moves.
        let guide = if model.needs.utilization { Guide::None } else { guide };
        let (totals, rating) = (Totals::guided(model, loads, guide), (Score::WORST, Score::WORST));
        let mut cursor =
            Self { problem, guided, genome, queues, totals, sums, commits, rating, edits, merged, station };
        cursor.rating = cursor.rate(sums);
        cursor
    }

    /// The score and the cost after the edits.
    #[inline]
    fn rate_edits(&mut self) -> (Score, Score) {
        if let Some(rise) = self.problem.rise(&self.queues, &self.edits) {
            let score = Score::new(self.rating.0.value() + rise);
            return (score, score);
        }
        let mut sums = self.sums;
        for (core, edits) in self.edits.by_core() {
            self.queues[core].merge(edits, &mut self.merged);
            let (figures, load) = measure(self.problem, &self.merged, &mut self.station, |_| {});
            replace(&mut sums, self.queues[core].figures, figures);
            self.totals.set(core, load);
        }
        self.rate(sums)
    }

    /// The score and the cost of the trial in the totals, if there is one, which is then undone.
    fn rate(&mut self, sums: Figures) -> (Score, Score) {
        let total = self.totals.add_up();
        self.totals.undo();
        self.totals.rate(&total, &sums.map(|sum| sum / self.totals.model.cores.tasks() as f64))
    }
}

impl<P: Queued> Cursor<P> for QueueCursor<'_, P> {
    fn genome(&self) -> &Vec<u16> {
        &self.genome
    }

    fn score(&self) -> Score {
        self.rating.0
    }

    fn cost(&self) -> Score {
        self.rating.1
    }

    #[inline]
    fn peek(&mut self, step: Reassign, _limit: Score) -> Score {
        self.edits.read_move(self.problem.model(), &self.genome, step);
        self.rate_edits().1
    }

    fn commit(&mut self, step: Reassign) {
        self.edits.read_move(self.problem.model(), &self.genome, step);
        self.problem.encoding().apply(&mut self.genome, step);
        for (core, edits) in self.edits.by_core() {
            let queue = &mut self.queues[core];
            queue.merge(edits, &mut self.merged);
            queue.spots.clone_from(&self.merged);
            self.totals.set(core, queue.refresh(self.problem, &mut self.station, &mut self.sums));
        }
        self.totals.keep();
        self.commits += 1;
        if self.commits.is_multiple_of(self.queues.len()) {
            self.totals.recount();
            self.sums = std::array::from_fn(|index| self.queues.iter().map(|queue| queue.figures[index]).sum());
        }
        self.rating = self.rate(self.sums);
    }

    #[inline]
    fn propose(&mut self, problem: &P, rng: &mut Rng) -> Reassign {
        if self.guided && problem.model().priorities > 0 {
            propose(problem.model(), &self.genome, &self.queues, rng)
        } else {
            problem.encoding().propose(&self.genome, rng)
        }
    }

    fn assess(&mut self, _: &P, genome: &Vec<u16>) -> (Score, Score) {
        self.edits.read_difference(self.problem.model(), &self.genome, genome);
        self.rate_edits()
    }

    fn adapt(&mut self, progress: f64, _: Score) {
        if self.totals.smoothing.is_some() {
            self.totals.smooth(progress);
            self.rating = self.rate(self.sums);
        }
    }
}
