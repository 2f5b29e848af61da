//! Anneals the weighted work plus a penalty for lateness, with [chains](super::chain) as its moves.

use super::Guidance;
use super::bin::{Aim, Bin, Penalties};
use super::chain::{Bins, Chain, Entry};
use crate::engine::independent::{Cores, greatest, least, rank};
use crate::search::{Encoding, Rng, between};

/// The first and the last temperature, as shares of (makespan - bound) / cores, and what lateness then weighs against work.
const TEMPERATURES: (f64, f64) = (0.3, 0.07);
const SLOPES: (f64, f64) = (0.2, 2.0);
/// Each cooling draws its own settings, as no one choice suits every instance: a factor on the temperature, the
/// share of the way from the best makespan to the bound at which its target lies, and its penalties' relief.
const VARIETY: f64 = 1.5;
const DEPTHS: (f64, f64) = (0.1, 0.25);
const RELIEFS: (f64, f64) = (0.004, 0.03);
/// The share by which a penalty grows in a stage; more where multipliers are little trusted.
const GROWTH: f64 = 0.02;
/// Chains leave a task alone if any other core costs it this many gaps for each core.
const MOBILITY: f64 = 2.0;
/// Of 256 chains, so many start on a core that is behind, and so many with any task at all.
const FOCUSED: u64 = 32;
const ANYWHERE: u64 = 32;

/// One cooling, from one schedule.
pub struct Packer<'a> {
    bins: Bins<'a>,
    genome: Vec<u16>,
    penalties: Penalties,
    /// The cores that end no earlier than the best schedule, as of the last stage.
    laggards: Vec<usize>,
    /// A task that would cost more than this on any other core is left out of chains.
    mobility: f64,
    best: Vec<u16>,
    /// The makespan of `best`.
    makespan: f64,
    /// How many cores do not improve on it.
    behind: usize,
    /// The tasks that have moved since, while they are few.
    moved: Vec<u32>,
    sweeps: f64,
    boost: f64,
    depth: f64,
}

impl<'a> Packer<'a> {
    /// The search has made `sweeps` moves for each task so far.
    pub fn new(cores: &'a Cores, guidance: &'a Guidance, genome: Vec<u16>, sweeps: f64, rng: &mut Rng) -> Self {
        let state = Bin::all(cores, guidance, &genome);
        let makespan = greatest(state.iter().map(Bin::end));
        let bins = Bins { cores, guidance, state, queues: vec![Vec::new(); cores.count()] };
        let mut packer = Self {
            bins,
            penalties: Penalties::new(
                cores,
                GROWTH / guidance.trust.sqrt().sqrt(),
                between(RELIEFS.0, RELIEFS.1, rng.unit()),
            ),
            laggards: Vec::new(),
            mobility: MOBILITY * guidance.gap_to(makespan, sweeps) / guidance.trust / cores.count() as f64,
            best: genome.clone(),
            genome,
            makespan,
            behind: 0,
            moved: Vec::new(),
            sweeps,
            boost: between(1.0 / VARIETY, VARIETY, rng.unit()),
            depth: between(DEPTHS.0, DEPTHS.1, rng.unit()),
        };
        for task in 0..cores.tasks() {
            let (core, entry) = (usize::from(packer.genome[task]), packer.entry(task));
            packer.bins.queues[core].extend(entry);
        }
        packer.bins.queues.iter_mut().for_each(|queue| queue.sort_unstable_by_key(Entry::key));
        packer.behind = (0..cores.count()).filter(|&core| packer.is_behind(core)).count();
        packer
    }

    /// The best schedule so far, and its makespan.
    pub fn best(&self) -> (&Vec<u16>, f64) {
        (&self.best, self.makespan)
    }

    /// Costs `budget` moves at the temperature of `progress`.
    pub fn stage(&mut self, progress: f64, budget: u64, rng: &mut Rng) {
        let temperature = self.tighten(progress);
        let mut chain = Chain::new(budget, temperature);
        while chain.costed < budget {
            let (task, to) = self.opening(rng);
            let from = usize::from(self.genome[task]);
            if chain.search(&mut self.bins, (task, from, to), temperature * rng.exponential(), rng) {
                chain.shifts().iter().for_each(|shift| self.shift(shift.task as usize, shift.to.into()));
                if self.behind == 0 {
                    self.record();
                }
            }
        }
    }

    /// Sets the cores' limits and weights, and returns the temperature.
    fn tighten(&mut self, progress: f64) -> f64 {
        let Bins { cores, guidance, .. } = self.bins;
        let target = self.makespan - self.depth * (self.makespan - guidance.bound);
        let slope = between(SLOPES.0, SLOPES.1, progress);
        self.penalties.apply(Aim { best: self.makespan, target, slope }, cores, &mut self.bins.state);
        self.laggards.clear();
        self.laggards.extend((0..cores.count()).filter(|&core| self.bins.state[core].is_behind(self.makespan)));
        let gap = guidance.gap_to(self.makespan, self.sweeps);
        self.boost * between(TEMPERATURES.0, TEMPERATURES.1, progress) * gap / cores.count() as f64
    }

    /// The task and the core of a chain's first shift.
    #[inline]
    fn opening(&self, rng: &mut Rng) -> (usize, usize) {
        let (Bins { cores, guidance, state, queues }, bits) = (&self.bins, rng.bits());
        let focused = bits & 0xff < FOCUSED && !self.laggards.is_empty();
        let queue = &queues[if focused { rng.pick(&self.laggards) } else { rng.below(queues.len()) }];
        let anywhere = queue.is_empty() || bits >> 8 & 0xff < ANYWHERE;
        let task = if anywhere { rng.below(cores.tasks()) } else { rng.pick(queue).task as usize };
        let listings = guidance.of(task);
        if listings.len() > 1 && bits >> 16 & 0x3f != 0 {
            let listing = listings[rng.below(listings.len() - 1)];
            return (
                task,
                usize::from(
                    if listing.core == self.genome[task] { listings[listings.len() - 1] } else { listing }.core,
                ),
            );
        }
        let [one, other] = [(); 2].map(|()| rng.pick(cores.encoding.options(task)) as usize);
        (task, if state[one].finish < state[other].finish { one } else { other })
    }

    /// A task's place in its core's queue, if chains may move it on.
    fn entry(&self, task: usize) -> Option<Entry> {
        let (Bins { cores, guidance, state, .. }, core) = (&self.bins, self.genome[task]);
        let time = cores.time(task, core.into());
        let others = guidance.of(task).iter().filter(|listing| listing.core != core);
        let elsewhere = least(others.map(|listing| state[usize::from(listing.core)].multiplier * listing.time));
        let escape = if guidance.has_lists() { elsewhere - state[usize::from(core)].multiplier * time } else { 0.0 };
        (escape <= self.mobility).then_some(Entry { time, task: task as u32, escape: escape as f32 })
    }

    #[inline]
    fn is_behind(&self, core: usize) -> bool {
        self.bins.state[core].is_behind(self.makespan)
    }

    fn shift(&mut self, task: usize, to: usize) {
        let (cores, from) = (self.bins.cores, usize::from(self.genome[task]));
        let (time, queue) = (cores.time(task, from), &mut self.bins.queues[from]);
        if let Ok(place) = queue.binary_search_by_key(&(rank(time), task as u32), Entry::key) {
            queue.remove(place);
        }
        self.genome[task] = to as u16;
        if let Some(entry) = self.entry(task) {
            let queue = &mut self.bins.queues[to];
            queue.insert(queue.partition_point(|other| other.key() < entry.key()), entry);
        }
        for (core, time, tasks) in [(from, -time, -1), (to, cores.time(task, to), 1)] {
            self.behind -= usize::from(self.is_behind(core));
            let bin = &mut self.bins.state[core];
            bin.tasks = bin.tasks.wrapping_add_signed(tasks);
            bin.finish = if bin.tasks == 0 { cores.boots[core] } else { bin.finish + time };
            self.behind += usize::from(self.is_behind(core));
        }
        if self.moved.len() <= self.genome.len() / 8 {
            self.moved.push(task as u32);
        }
    }

    #[cold]
    fn record(&mut self) {
        if self.moved.len() > self.genome.len() / 8 {
            self.best.clone_from(&self.genome);
        }
        self.moved.drain(..).for_each(|task| self.best[task as usize] = self.genome[task as usize]);
        self.makespan = greatest(self.bins.state.iter().map(Bin::end));
        self.behind = (0..self.bins.state.len()).filter(|&core| self.is_behind(core)).count();
    }
}
