//! Ejection chains (Glover, 1996). On full cores a shift is nearly always too dear, so the core that it overloads passes
//! on a task of about the right size, and so on, until the room that the first task left is used.

use super::Guidance;
use super::bin::Bin;
use crate::engine::independent::{Cores, rank};
use crate::search::{Encoding, Rng};

/// The tasks that are looked at on each side of the ideal size.
const WINDOW: usize = 6;
/// What counts against an unfinished chain: room that it has left unused, and work that it has yet to place.
const WASTE: f64 = 0.4;
const CARRY: f64 = 0.1;
/// The most shifts in a chain.
const LONGEST: usize = 6;

/// A task that chains may move.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub time: f64,
    pub task: u32,
    /// The least that its weighted time rises by if it leaves.
    pub escape: f32,
}

impl Entry {
    #[inline]
    pub fn key(&self) -> (u64, u32) {
        (rank(self.time), self.task)
    }
}

/// The cores, each with its entries, shortest first.
pub struct Bins<'a> {
    pub cores: &'a Cores,
    pub guidance: &'a Guidance,
    pub state: Vec<Bin>,
    pub queues: Vec<Vec<Entry>>,
}

/// One link of a chain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    pub task: u32,
    pub to: u16,
    from: u16,
    /// The task's times on `from` and on `to`.
    times: [f64; 2],
}

/// A shift that could come next, what the chain would then have cost, and how well that bodes.
#[derive(Clone, Copy)]
struct Candidate {
    shift: Shift,
    cost: f64,
    outlook: f64,
}

/// Looks for chains, and counts the moves that it costs.
pub struct Chain {
    pub costed: u64,
    budget: u64,
    temperature: f64,
    shifts: [Shift; LONGEST],
    length: usize,
}

impl Chain {
    pub fn new(budget: u64, temperature: f64) -> Self {
        Self { costed: 0, budget, temperature, shifts: [Shift::default(); LONGEST], length: 0 }
    }

    /// The chain that was last found.
    pub fn shifts(&self) -> &[Shift] {
        &self.shifts[..self.length]
    }

    /// Looks for a chain that starts with (task, from, to) and raises the cost by `allowance` at most.
    /// It leaves `bins` as they were.
    #[inline]
    pub fn search(&mut self, bins: &mut Bins<'_>, first: (usize, usize, usize), allowance: f64, rng: &mut Rng) -> bool {
        let (task, from, to) = first;
        let times = [bins.cores.time(task, from), bins.cores.time(task, to)];
        let (source, sink) = (&bins.state[from], &bins.state[to]);
        let unpenalised = sink.multiplier * times[1] - source.multiplier * times[0] + source.penalty(-times[0]);
        let mut cost = unpenalised + sink.penalty(times[1]);
        self.costed += 1;
        (self.shifts[0], self.length) = (Shift { task: task as u32, from: from as u16, to: to as u16, times }, 1);
        if from == to || cost <= allowance || unpenalised - sink.weight * sink.late(0.0) > allowance {
            return from != to && cost <= allowance;
        }
        let (mut saved, mut made) = ([(0, 0.0); 2 * LONGEST], 0);
        let (mut full, mut roomy) = (to, from);
        while cost > allowance && self.length < LONGEST {
            let Shift { from, to, times, .. } = self.shifts[self.length - 1];
            for (core, time) in [(usize::from(from), -times[0]), (usize::from(to), times[1])] {
                (saved[made], made) = ((core, bins.state[core].finish), made + 1);
                bins.state[core].finish += time;
            }
            // After a trade for a longer task, the two cores have changed roles.
            (full, roomy) = match usize::from(to) {
                to if to != roomy => (to, roomy),
                _ if bins.state[full].late(0.0) > 0.0 => (full, roomy),
                _ => (roomy, full),
            };
            let Some(next) = self.next(bins, (full, roomy), cost, allowance, rng) else { break };
            (self.shifts[self.length], cost) = (next.shift, next.cost);
            self.length += 1;
        }
        saved[..made].iter().rev().for_each(|&(core, finish)| bins.state[core].finish = finish);
        cost <= allowance
    }

    /// The cheapest shift from the full core that completes the chain, or else the most promising.
    #[inline]
    fn next(
        &mut self,
        bins: &Bins<'_>,
        (full, roomy): (usize, usize),
        spent: f64,
        allowance: f64,
        rng: &mut Rng,
    ) -> Option<Candidate> {
        let (source, queue) = (&bins.state[full], &bins.queues[full]);
        let late = source.late(0.0);
        let middle = queue.partition_point(|entry| entry.time < late);
        let relieved = spent - source.weight * late;
        let mut best = Candidate { shift: Shift::default(), cost: f64::INFINITY, outlook: f64::INFINITY };
        for entry in &queue[middle.saturating_sub(WINDOW)..queue.len().min(middle + WINDOW)] {
            let task = entry.task as usize;
            if relieved + f64::from(entry.escape) > allowance
                || self.shifts().iter().any(|shift| shift.task == entry.task)
            {
                continue;
            }
            let (left, spare) = (source.weight * source.late(-entry.time), source.multiplier * (entry.time - late));
            let room = allowance - relieved + source.multiplier * entry.time;
            let luck = self.temperature * rng.unit();
            let mut consider = |to: usize, time: f64| {
                let sink = &bins.state[to];
                if sink.multiplier * time > room || self.costed >= self.budget {
                    return;
                }
                self.costed += 1;
                let weighted = relieved + sink.multiplier * time - source.multiplier * entry.time;
                let cost = weighted + left + sink.penalty(time);
                let outlook = match (cost <= allowance, to == roomy) {
                    (true, _) => f64::NEG_INFINITY,
                    (false, true) => luck + weighted + CARRY * spare.abs(),
                    (false, false) if weighted + left <= allowance => {
                        luck + weighted + left + WASTE * spare.max(0.0) + CARRY * sink.multiplier * sink.late(time)
                    }
                    (false, false) => return,
                };
                if (outlook, cost) < (best.outlook, best.cost) {
                    let shift = Shift { task: entry.task, from: full as u16, to: to as u16, times: [entry.time, time] };
                    best = Candidate { shift, cost, outlook };
                }
            };
            if bins.cores.encoding.allows(task, roomy as u16) {
                consider(roomy, bins.cores.time(task, roomy));
            }
            for listing in bins
                .guidance
                .of(task)
                .iter()
                .take_while(|listing| bins.state[usize::from(listing.core)].multiplier * listing.time <= room)
            {
                if ![full, roomy].contains(&listing.core.into()) {
                    consider(listing.core.into(), listing.time);
                }
            }
            if !bins.guidance.has_lists() {
                let to = rng.pick(bins.cores.encoding.options(task)) as usize;
                if to != full {
                    consider(to, bins.cores.time(task, to));
                }
            }
        }
        (best.outlook < f64::INFINITY).then_some(best)
    }
}
