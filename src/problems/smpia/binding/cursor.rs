//! Prices a change to a binding from the few VMs that it touches.

use super::{Bin, Binding};
use crate::encodings::Reassign;
use crate::problems::smpia::simulator::Load;
use crate::search::{Cursor, Encoding, Guide, Score};

/// The weight of the mean RT in the score: enough to break ties, and no more.
const TIE_BREAK: f64 = 1e-6;

impl Bin {
    /// The RT of the last flow of a `share` that is bound here; 0 if it has none.
    #[inline]
    fn last(&self, share: Load) -> f64 {
        if share.flows > 0 { (self.load + share.work) / self.capacity } else { 0.0 }
    }

    /// The sum, over the share's instructions, of when each is done.
    #[inline]
    fn delay(&self, share: Load) -> f64 {
        share.work * (self.load + share.work / 2.0) / self.capacity
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    largest: f64,
    delay: f64,
}

impl Totals {
    /// Totals a genome. The `shares` of the VMs that it uses must start empty, and are left filled.
    fn of(binding: &Binding, genome: &[u16], shares: &mut [Load]) -> Self {
        let mut totals = Self::default();
        for (flow, &bin) in genome.iter().enumerate() {
            let (share, vm) = (&mut shares[usize::from(bin)], &binding.bins[usize::from(bin)]);
            totals.delay -= vm.delay(*share);
            share.add(binding.demand(flow, bin));
            totals.delay += vm.delay(*share);
            totals.largest = totals.largest.max(vm.last(*share));
        }
        totals
    }

    /// The largest RT, and `weight` times the mean.
    #[inline]
    fn weigh(self, binding: &Binding, weight: f64) -> Score {
        Score::new(self.largest + weight * self.delay / binding.work.max(f64::MIN_POSITIVE))
    }
}

pub struct Loads<'a> {
    binding: &'a Binding,
    genome: Vec<u16>,
    shares: Vec<Load>,
    totals: Totals,
    /// The weight of the mean RT in the cost. Most moves leave the largest alone, so a guide needs the mean.
    steering: f64,
    /// The shares as they were before the move being priced.
    saved: Vec<(usize, Load)>,
    /// Empty shares, for whole genomes.
    spare: Vec<Load>,
}

impl<'a> Loads<'a> {
    pub fn new(binding: &'a Binding, genome: Vec<u16>, guide: Guide) -> Self {
        let spare = vec![Load::default(); binding.bins.len()];
        let mut shares = spare.clone();
        let totals = Totals::of(binding, &genome, &mut shares);
        let steering = if guide == Guide::Problem { 1.0 } else { TIE_BREAK };
        Self { binding, genome, shares, totals, steering, saved: Vec::with_capacity(2 * Reassign::MOST), spare }
    }

    /// Moves the shares, and returns the totals that follow.
    #[inline]
    fn shift(&mut self, step: Reassign) -> Totals {
        let (bins, mut totals, mut lowered_largest) = (&self.binding.bins, self.totals, false);
        self.saved.clear();
        for (flow, to) in step.shifts() {
            for (bin, leaves) in [(self.genome[flow], true), (to, false)] {
                let (work, bin) = (self.binding.demand(flow, bin), usize::from(bin));
                let (share, vm) = (&mut self.shares[bin], &bins[bin]);
                self.saved.push((bin, *share));
                lowered_largest |= leaves && vm.last(*share) >= totals.largest;
                totals.delay -= vm.delay(*share);
                if leaves {
                    share.remove(work)
                } else {
                    share.add(work)
                }
                totals.delay += vm.delay(*share);
            }
        }
        let last = |bin: usize| bins[bin].last(self.shares[bin]);
        totals.largest = match lowered_largest {
            true => (0..bins.len()).map(last).fold(0.0, f64::max),
            false => self.saved.iter().map(|&(bin, _)| last(bin)).fold(totals.largest, f64::max),
        };
        totals
    }
}

impl Cursor<Binding> for Loads<'_> {
    fn genome(&self) -> &Vec<u16> {
        &self.genome
    }

    fn score(&self) -> Score {
        self.totals.weigh(self.binding, TIE_BREAK)
    }

    fn cost(&self) -> Score {
        self.totals.weigh(self.binding, self.steering)
    }

    fn peek(&mut self, step: Reassign, _limit: Score) -> Score {
        let totals = self.shift(step);
        self.saved.iter().rev().for_each(|&(bin, share)| self.shares[bin] = share);
        totals.weigh(self.binding, self.steering)
    }

    fn commit(&mut self, step: Reassign) {
        self.totals = self.shift(step);
        self.binding.encoding.apply(&mut self.genome, step);
    }

    fn assess(&mut self, binding: &Binding, genome: &Vec<u16>) -> (Score, Score) {
        let totals = Totals::of(binding, genome, &mut self.spare);
        genome.iter().for_each(|&bin| self.spare[usize::from(bin)] = Load::default());
        (totals.weigh(binding, TIE_BREAK), totals.weigh(binding, self.steering))
    }
}
