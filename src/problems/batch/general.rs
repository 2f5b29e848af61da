//! The cursor for any goal, where a rule orders each core. A move is costed from the cores and VMs that it touches.

use super::Batch;
use super::makespan::trade;
use super::queue::{Edit, Queue};
use crate::encodings::{Assignment, Reassign};
use crate::engine::independent::{Job, Load, QueueModel, Sequencer, Totals, Waits, merge};
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

/// The loads are measured anew after this many moves for each task, as running sums drift.
const REFRESH: usize = 64;

pub(super) struct GeneralCursor<'a> {
    model: &'a QueueModel,
    genome: Vec<u16>,
    totals: Totals<'a>,
    /// Empty where the order on a core does not count.
    queues: Vec<Queue>,
    /// The score and the cost.
    rating: (Score, Score),
    is_guided: bool,
    until_refresh: usize,
    /// The change that is being costed, and the flowtime of each queue that it edits, shortest first.
    edits: Vec<Edit>,
    flowtimes: Vec<f64>,
    sequencer: Sequencer,
    merged: Vec<Job>,
}

/// What each core does under a genome.
fn measure(model: &QueueModel, genome: &[u16]) -> (Vec<Load>, Vec<Queue>) {
    let (cores, mut sequencer) = (&model.cores, Sequencer::new(&model.criteria));
    let mut loads = vec![Load::default(); cores.count()];
    for (task, core) in genome.iter().map(|&core| usize::from(core)).enumerate() {
        let Load { tasks, busy, end, .. } = &mut loads[core];
        (*tasks, *busy) = (*tasks + 1, *busy + cores.time(task, core));
        *end = cores.boots[core] + *busy;
    }
    let jobs = if model.needs.flowtime || model.needs.tardiness { cores.jobs(genome) } else { Vec::new() };
    let queues = jobs.into_iter().zip(&cores.boots).zip(&mut loads).map(|((jobs, &boot), load)| {
        load.waits = sequencer.arrange(&mut jobs.clone(), boot);
        Queue::new(jobs, boot)
    });
    let queues = queues.collect();
    (loads, queues)
}

impl<'a> GeneralCursor<'a> {
    pub fn new(Batch { model, .. }: &'a Batch, genome: Vec<u16>, guide: Guide) -> Self {
        let ((loads, queues), is_guided) = (measure(model, &genome), guide == Guide::Problem);
        let totals = Totals::guided(model, loads, guide);
        let (rating, until_refresh) = (totals.rate(&totals.total, &[]), REFRESH * genome.len());
        let (sequencer, (edits, flowtimes, merged)) = (Sequencer::new(&model.criteria), Default::default());
        Self { model, genome, totals, queues, rating, is_guided, until_refresh, edits, flowtimes, sequencer, merged }
    }

    pub fn evaluate(Batch { model, .. }: &Batch, genome: &[u16]) -> Score {
        let totals = Totals::new(model, measure(model, genome).0, None);
        totals.rate(&totals.total, &[]).0
    }

    /// Adds a task's move to the edits.
    #[inline]
    fn read(&mut self, task: usize, from: u16, to: u16) {
        let cores = &self.model.cores;
        let due = if self.model.needs.tardiness { cores.instance.tasks()[task].deadline } else { f64::INFINITY };
        let job = |core: u16| Job { time: cores.time(task, core.into()), due, task: task as u32 };
        if from != to {
            self.edits
                .extend([Edit { core: from, sign: -1, job: job(from) }, Edit { core: to, sign: 1, job: job(to) }]);
        }
    }

    /// Makes a trial of the edits. Unless it is `exact`, no task on an edited core counts as late.
    fn apply(&mut self, exact: bool) {
        // A shift's two edits are on different cores already.
        if self.edits.len() > 2 {
            self.edits.sort_unstable_by_key(|edit| (edit.core, edit.job.key()));
        }
        self.flowtimes.clear();
        for edits in self.edits.chunk_by(|a, b| a.core == b.core) {
            let core = usize::from(edits[0].core);
            let (mut load, boot) = (self.totals.loads[core], self.model.cores.boots[core]);
            for edit in edits {
                load.busy += f64::from(edit.sign) * edit.job.time;
                load.tasks = load.tasks.wrapping_add_signed(edit.sign.into());
            }
            if let Some(queue) = self.queues.get(core) {
                load.waits = Waits { flowtime: queue.flowtime + queue.flowtime_rise(edits, boot), tardiness: 0.0 };
                self.flowtimes.push(load.waits.flowtime);
                if exact && self.model.needs.tardiness {
                    merge(&queue.jobs, edits.iter().map(|edit| (edit.job, edit.sign > 0)), Job::key, &mut self.merged);
                    load.waits = self.sequencer.arrange(&mut self.merged, boot);
                }
            }
            // What is left once all the work has gone is rounding.
            let busy = if load.busy < 1e-14 * self.totals.loads[core].busy { 0.0 } else { load.busy };
            self.totals
                .set(core, if load.tasks > 0 { Load { busy, end: boot + busy, ..load } } else { Load::default() });
        }
    }

    /// The score and the cost after the edits.
    #[inline]
    fn rate(&mut self, exact: bool) -> (Score, Score) {
        self.apply(exact);
        let total = self.totals.add_up();
        self.totals.undo();
        self.totals.rate(&total, &[])
    }
}

impl Cursor<Batch> for GeneralCursor<'_> {
    fn genome(&self) -> &Vec<u16> {
        &self.genome
    }

    fn score(&self) -> Score {
        self.rating.0
    }

    fn cost(&self) -> Score {
        self.rating.1
    }

    fn peek(&mut self, step: Reassign, limit: Score) -> Score {
        self.edits.clear();
        step.shifts().for_each(|(task, to)| self.read(task, self.genome[task], to));
        // Ordering a queue for its deadlines is dear, so the move is first rated as if that cost nothing.
        let is_screened = self.model.needs.tardiness && limit < Score::WORST;
        let cost = self.rate(!is_screened).1;
        if is_screened && cost <= limit { self.rate(true).1 } else { cost }
    }

    fn commit(&mut self, step: Reassign) {
        self.edits.clear();
        step.shifts().for_each(|(task, to)| self.read(task, self.genome[task], to));
        self.apply(true);
        self.totals.keep();
        for (edits, &flowtime) in self.edits.chunk_by(|a, b| a.core == b.core).zip(&self.flowtimes) {
            self.queues[usize::from(edits[0].core)].change(edits, flowtime);
        }
        self.model.encoding.apply(&mut self.genome, step);
        self.until_refresh -= 1;
        if self.until_refresh == 0 {
            (self.totals.loads, self.queues) = measure(self.model, &self.genome);
            self.totals.recount();
            self.until_refresh = REFRESH * self.genome.len();
        }
        self.rating = self.totals.rate(&self.totals.total, &[]);
    }

    fn propose(&mut self, batch: &Batch, rng: &mut Rng) -> Reassign {
        let (cores, genome) = (&batch.model.cores, &self.genome);
        let kind = if self.is_guided { rng.below(8) } else { 0 };
        let (task, to) = match kind {
            0 | 1 => return cores.encoding.propose(genome, rng),
            2 | 3 if batch.minds_makespan() => return batch.guidance().propose(cores, genome, rng.bits(), rng),
            2..=4 => return trade(cores, genome, rng),
            // Where most VMs are not rented, most random cores are not worth a try.
            5 => (rng.below(genome.len()), rng.pick(genome)),
            _ => {
                let task = rng.below(genome.len());
                let draws = [(); 4].map(|()| rng.pick(cores.encoding.options(task)) as usize);
                let others = draws.into_iter().filter(|&core| core != usize::from(genome[task]));
                let fastest = others.min_by(|&a, &b| cores.time(task, a).total_cmp(&cores.time(task, b)));
                (task, fastest.map_or(genome[task], |core| core as u16))
            }
        };
        match to != genome[task] && cores.encoding.allows(task, to) {
            true => Reassign::one(task, to),
            false => cores.encoding.propose(genome, rng),
        }
    }

    fn assess(&mut self, _: &Batch, genome: &Vec<u16>) -> (Score, Score) {
        let (own, most) = (std::mem::take(&mut self.genome), 2 * (genome.len() / 4 + 16));
        self.edits.clear();
        Assignment::differences(&own, genome, |task| {
            if self.edits.len() < most {
                self.read(task, own[task], genome[task]);
            }
        });
        self.genome = own;
        if self.edits.len() < most {
            return self.rate(true);
        }
        let totals = Totals::new(self.model, measure(self.model, genome).0, self.totals.smoothing);
        totals.rate(&totals.total, &[])
    }

    fn adapt(&mut self, progress: f64, _: Score) {
        if self.totals.smoothing.is_some() {
            self.totals.smooth(progress);
            self.rating = self.totals.rate(&self.totals.total, &[]);
        }
    }
}
