//! What the multipliers tell a search: where each task is worth trying, and which moves are worth making.

use std::hint::select_unpredictable;

use super::multipliers;
use crate::encodings::Reassign;
use crate::engine::independent::{Cores, least, rank};
use crate::problems::batch::bounds;
use crate::search::{Encoding, Rng};

/// The most cores on a task's shortlist.
const LONGEST_LIST: usize = 8;
/// A shortlist has the cores that cost a task so many gaps for each core, or this share, above its cheapest.
const REACH: f64 = 20.0;
const NEAR: f64 = 0.1;
/// After this many moves for each task, the guessed gap is trusted no more than the one that is left.
const MATURITY: f64 = 1500.0;
/// One move in this many is the encoding's own, which keeps every schedule within reach.
const UNGUIDED: u64 = 64;
/// Below this many tasks for each core, multipliers are found again with a ceiling on any one task's finish.
const SPARSE: f64 = 12.0;
/// The ceiling lies this far above the bound, and is raised so many times at most.
const HEADROOM: f64 = 1.15;
const MOST_CEILINGS: usize = 4;
/// No multiplier then strays by more than this factor from what the core's speed suggests.
const LEEWAY: f64 = 2.0;

/// A core on a task's shortlist.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub core: u16,
    pub time: f64,
    /// By how much the task's weighted time there exceeds its cheapest.
    pub excess: f64,
}

/// A task, its cheapest core and another from its shortlist.
#[derive(Clone, Copy, Debug)]
struct Toggle {
    task: u32,
    cores: [u16; 2],
}

impl Toggle {
    /// The one of the two cores that is not `current`.
    #[inline]
    fn other_than(self, current: u16) -> u16 {
        select_unpredictable(current == self.cores[0], self.cores[1], self.cores[0])
    }
}

/// Multipliers and shortlists.
#[derive(Clone, Debug, Default)]
pub struct Guidance {
    /// Core by core. They sum to about 1.
    pub multipliers: Vec<f64>,
    /// What the multipliers count for in a search, from 0 to 1. The fewer the tasks, the more it counts that they fit.
    pub trust: f64,
    /// No makespan is lower.
    pub bound: f64,
    /// A guess at how far above the bound good schedules end, as tasks cannot be split.
    pub gap: f64,
    /// No core on a shortlist finishes the task later, even with nothing else to do.
    ceiling: f64,
    /// The shortlists, task after task, each from its cheapest core. There are none where times are
    /// length / MIPS, as every core then gives a task the same weighted time, nor where there was no time to make them.
    listings: Vec<Listing>,
    starts: Vec<u32>,
    /// By pair of cores, then by size, so that neighbours make good swaps.
    toggles: Vec<Toggle>,
}

impl Guidance {
    /// Cuts the ascent short once `is_past` the first share of the time, and the listing past the second.
    pub fn new(cores: &Cores, is_past: &dyn Fn(f64) -> bool) -> Self {
        let give_up = || is_past(Self::SHARE);
        let (multipliers, relaxed) = multipliers::find(cores, f64::INFINITY, &give_up);
        let (bound, ceiling) = (bounds::makespan(cores, relaxed), f64::INFINITY);
        let mut bare = Self { multipliers, trust: 1.0, bound, ceiling, starts: vec![0], ..Self::default() };
        let density = cores.tasks() as f64 / cores.count() as f64;
        if density < SPARSE && cores.is_surveyable() && cores.proportional().is_none() {
            bare.trust = (density * density / (SPARSE * SPARSE)).max(0.01);
            bare.tighten(cores, &give_up);
        }
        bare.gap = (0.08 * bare.bound * (cores.count() as f64 / cores.tasks() as f64).min(1.0)).max(1e-100);
        let listed = cores.proportional().is_none().then(|| bare.clone().listed(cores, &|| is_past(0.8)));
        listed.flatten().unwrap_or(bare)
    }

    /// The share of a search's time by which the multipliers must be found.
    pub const SHARE: f64 = 0.5;

    /// With few tasks for each core the plain relaxation misleads: it spreads a long task over cores that could
    /// not finish it in time, and it leaves cores without a multiplier.
    fn tighten(&mut self, cores: &Cores, give_up: &dyn Fn() -> bool) {
        for _ in (0..MOST_CEILINGS).take_while(|_| !give_up()) {
            let ceiling = HEADROOM * self.bound;
            let (multipliers, relaxed) = multipliers::find(cores, ceiling, give_up);
            if give_up() {
                break;
            }
            // A schedule either passes the ceiling or obeys what the multipliers prove under it.
            (self.multipliers, self.bound, self.ceiling) =
                (multipliers, self.bound.max(relaxed.min(ceiling)), HEADROOM * ceiling);
            if relaxed <= ceiling {
                break;
            }
        }
        for (multiplier, fair) in self.multipliers.iter_mut().zip(multipliers::by_speed(cores)) {
            *multiplier = multiplier.clamp(fair / LEEWAY, fair * LEEWAY);
        }
    }

    fn listed(mut self, cores: &Cores, give_up: &dyn Fn() -> bool) -> Option<Self> {
        let mut kinds = Vec::new();
        for task in 0..cores.tasks() {
            (task % 1024 < 1023 || !give_up()).then(|| self.list(cores, task, &mut kinds))?;
        }
        self.toggles.sort_by_cached_key(|&Toggle { task, cores: [a, b] }| {
            (a.min(b), a.max(b), rank(cores.time(task as usize, a.min(b).into())))
        });
        Some(self)
    }

    fn list<'a>(&mut self, cores: &'a Cores, task: usize, kinds: &mut Vec<(f64, &'a [usize])>) {
        kinds.clear();
        let in_time =
            cores.kinds().iter().filter(|kind| cores.boots[kind[0]] + cores.time(task, kind[0]) <= self.ceiling);
        let weighted = in_time.map(|kind| (self.multipliers[kind[0]] * cores.time(task, kind[0]), &kind[..]));
        kinds.extend(weighted.filter(|(weighted, _)| weighted.is_finite()));
        let cheapest = least(kinds.iter().map(|&(weighted, _)| weighted));
        let reach = (REACH * self.gap / cores.count() as f64).max(NEAR * cheapest) / self.trust;
        let near = kinds.iter().filter(|&&(weighted, _)| weighted - cheapest <= reach).count();
        let length = near.clamp(2, LONGEST_LIST).min(kinds.len());
        // Equal cores take turns, or all tasks would list the same few.
        let order = |&(weighted, kind): &(f64, &[usize])| (rank(weighted), (kind[0] + task) % cores.count());
        kinds.select_nth_unstable_by_key(length - 1, order);
        kinds[..length].sort_unstable_by_key(order);
        let start = self.listings.len();
        for &(weighted, kind) in &kinds[..length] {
            let turns = kind.len().min(LONGEST_LIST / length);
            let members = (0..turns).map(|turn| kind[(task + turn * (kind.len() / turns)) % kind.len()]);
            let (time, excess) = (cores.time(task, kind[0]), weighted - cheapest);
            self.listings.extend(members.map(|core| Listing { core: core as u16, time, excess }));
        }
        let list = &self.listings[start..];
        self.toggles
            .extend(list[1..].iter().map(|listing| Toggle { task: task as u32, cores: [list[0].core, listing.core] }));
        self.starts.push(self.listings.len() as u32);
    }

    /// Whether tasks have shortlists.
    pub fn has_lists(&self) -> bool {
        !self.listings.is_empty()
    }

    /// A task's shortlist.
    #[inline]
    pub fn of(&self, task: usize) -> &[Listing] {
        self.starts.get(task + 1).map_or(&[], |&end| &self.listings[self.starts[task] as usize..end as usize])
    }

    /// The scale of temperatures: how far a makespan is from the bound, unless the search has had too few
    /// `sweeps` (moves for each task) for that to say anything of the instance.
    pub fn gap_to(&self, makespan: f64, sweeps: f64) -> f64 {
        (makespan - self.bound).min((0.25 + sweeps / MATURITY).sqrt() * self.gap).max(1e-100) * self.trust.sqrt()
    }

    /// Longest first, each task goes to its cheapest core, with work past the bound paid for twice.
    pub fn start(&self, cores: &Cores) -> Option<Vec<u16>> {
        cores.greedy(|task, finishes| {
            let key = |listing: &&Listing| {
                let (core, finish) = (usize::from(listing.core), finishes[usize::from(listing.core)] + listing.time);
                (rank(listing.excess + self.multipliers[core] * (finish - self.bound).max(0.0)), rank(finish))
            };
            Some(self.of(task).iter().min_by_key(key)?.core.into())
        })
    }

    /// A shift within a shortlist, at times with a task of like size that makes room for it.
    /// The kinds of move go by `turn`, as a processor cannot foresee a random choice.
    #[inline(always)]
    pub fn propose(&self, cores: &Cores, genome: &Vec<u16>, turn: u64, rng: &mut Rng) -> Reassign {
        if turn.is_multiple_of(UNGUIDED) || self.toggles.is_empty() {
            return unlisted(cores, genome, turn, rng);
        }
        let bits = rng.bits();
        let index = (((bits >> 32) * self.toggles.len() as u64) >> 32) as usize;
        let (toggle, task) = (self.toggles[index], self.toggles[index].task as usize);
        let to = toggle.other_than(genome[task]);
        if turn % 8 != 1 {
            return Reassign::one(task, to);
        }
        let near = (index + (bits >> 8) as usize % 8).wrapping_sub(4);
        match self.toggles.get(near).filter(|near| genome[near.task as usize] == to) {
            Some(near) => Reassign::one(task, to).and(near.task as usize, near.other_than(to)),
            None => Reassign::one(task, to),
        }
    }
}

#[inline(never)]
fn unlisted(cores: &Cores, genome: &Vec<u16>, turn: u64, rng: &mut Rng) -> Reassign {
    if turn.is_multiple_of(UNGUIDED / 8) { cores.encoding.propose(genome, rng) } else { trade(cores, genome, rng) }
}

/// A swap of two tasks whose places in the order of length are near, on every scale; or else any move.
pub fn trade(cores: &Cores, genome: &Vec<u16>, rng: &mut Rng) -> Reassign {
    let order = cores.longest_first();
    let (place, scale) = (rng.below(order.len()), rng.below(order.len().ilog2() as usize + 3));
    let Some(&partner) = order.get(place + 1 + rng.below(1 << scale)) else {
        return cores.encoding.propose(genome, rng);
    };
    let (task, partner) = (order[place] as usize, partner as usize);
    let (own, theirs) = (genome[task], genome[partner]);
    if own == theirs || !cores.encoding.allows(task, theirs) || !cores.encoding.allows(partner, own) {
        return cores.encoding.propose(genome, rng);
    }
    Reassign::one(task, theirs).and(partner, own)
}
