//! Moves that keep threads balanced and busy, and moves of whole threads and VMs.

use super::state::State;
use crate::encodings::Reassign;
use crate::search::Rng;

/// The draws for a move that changes something.
const ATTEMPTS: usize = 8;
/// A unit looks for a partner within this many positions for each thread.
const REACH: usize = 2;
/// The threads that are drawn for each unit of one that closes.
const SAMPLED_THREADS: usize = 12;

/// A move, unless every attempt found nothing to change.
#[inline]
pub(super) fn propose(state: &State<'_>, hosts: usize, rng: &mut Rng) -> Option<Reassign> {
    (0..ATTEMPTS).find_map(|_| {
        let unit = rng.below(state.genes.units());
        match rng.below(100) {
            0..25 => state.swap(unit, state.near(unit, rng)),
            25..35 => state.swap(unit, rng.below(state.genes.units())),
            35..60 => state.swap(unit, state.partner(unit, state.genome[state.neighbour(unit, rng)?], rng)?),
            60..75 => state.swap_pairs(unit, rng),
            75..87 => state.rotate(unit, rng),
            87..91 => state.send(unit, state.genome[state.neighbour(unit, rng)?]),
            91..94 => state.send(unit, rng.pick(&state.threads.used)),
            94..96 => state.close_thread(rng.pick(&state.threads.used), rng),
            _ => state.regroup(unit, hosts, rng),
        }
    })
}

impl State<'_> {
    #[inline]
    fn send(&self, gene: usize, value: u16) -> Option<Reassign> {
        (self.genome[gene] != value).then(|| Reassign::one(gene, value))
    }

    #[inline]
    fn swap(&self, gene: usize, other: usize) -> Option<Reassign> {
        Some(self.send(gene, self.genome[other])?.and(other, self.genome[gene]))
    }

    #[inline]
    fn neighbour(&self, unit: usize, rng: &mut Rng) -> Option<usize> {
        let links = self.genes.neighbours(unit);
        Some(links.get(rng.below(links.len()))?.unit as usize)
    }

    /// A unit that runs at about the same time.
    #[inline]
    fn near(&self, unit: usize, rng: &mut Rng) -> usize {
        let (first, end) = (unit.saturating_sub(self.threads.used.len()), unit + self.threads.used.len() + 1);
        first + rng.below(end.min(self.genes.units()) - first)
    }

    /// The next or the previous unit of `thread`, seen from `unit`.
    #[inline]
    fn partner(&self, unit: usize, thread: u16, rng: &mut Rng) -> Option<usize> {
        let (reach, is_in) = (REACH * self.threads.used.len(), |other: &usize| self.genome[*other] == thread);
        match rng.chance(0.5) {
            true => (unit + 1..self.genes.units()).take(reach).find(is_in),
            false => (0..unit).rev().take(reach).find(is_in),
        }
    }

    /// Two threads trade two units each, so that a flow within either can move as a whole.
    #[inline]
    fn swap_pairs(&self, unit: usize, rng: &mut Rng) -> Option<Reassign> {
        let other = self.near(unit, rng);
        let (step, own, theirs) = (self.swap(unit, other)?, self.genome[unit], self.genome[other]);
        Some(step.and(self.partner(unit, own, rng)?, theirs).and(self.partner(other, theirs, rng)?, own))
    }

    /// Three units of three threads each take the next one's place.
    #[inline]
    fn rotate(&self, unit: usize, rng: &mut Rng) -> Option<Reassign> {
        let (second, third) = (self.near(unit, rng), self.near(unit, rng));
        let [a, b, c] = [unit, second, third].map(|unit| self.genome[unit]);
        (a != b && b != c && c != a).then(|| Reassign::one(unit, b).and(second, c).and(third, a))
    }

    /// Closes a small thread. Its units go to light threads, on the same host if such are drawn.
    fn close_thread(&self, thread: u16, rng: &mut Rng) -> Option<Reassign> {
        let (mut step, host) = (Reassign::default(), |thread| self.genes.address(&self.genome, thread)[2]);
        self.members.of(thread.into()).nth(Reassign::MOST).is_none().then_some(())?;
        for unit in self.members.of(thread.into()) {
            let rank = |&other: &u16| {
                let received = step.shifts().filter(|&(_, to)| to == other).count();
                (host(other) != host(thread), received, self.threads.all[usize::from(other)].time.to_bits())
            };
            let drawn = (0..SAMPLED_THREADS).map(|_| rng.pick(&self.threads.used)).filter(|&other| other != thread);
            step = step.and(unit, drawn.min_by_key(rank)?);
        }
        Some(step)
    }

    /// Moves or swaps the thread or the VM of `unit`, or opens a new one.
    fn regroup(&self, unit: usize, hosts: usize, rng: &mut Rng) -> Option<Reassign> {
        let (genes, [thread, vm, own_host]) = (self.genes, self.address(unit));
        let [other_thread, other_vm, _] = self.address(rng.below(genes.units()));
        let host = if rng.chance(0.5) { own_host } else { rng.below(hosts) as u16 };
        let spare = rng.below(genes.slots) as u16;
        let is_spare_thread = self.threads.all[usize::from(spare)].is_empty();
        let into_new_vm = |thread| Reassign::one(genes.of_thread(thread), spare).and(genes.of_vm(spare), host);
        match rng.below(8) {
            0..2 => self.swap(genes.of_thread(thread), genes.of_thread(other_thread)),
            2 => self.send(genes.of_thread(thread), other_vm),
            3 => self.swap(genes.of_vm(vm), genes.of_vm(other_vm)),
            4 => self.send(genes.of_vm(vm), host),
            5 => is_spare_thread.then(|| Reassign::one(unit, spare).and(genes.of_thread(spare), other_vm)),
            6 => (is_spare_thread && !self.is_vm_used(spare)).then(|| into_new_vm(spare).and(unit, spare)),
            _ => (!self.is_vm_used(spare)).then(|| into_new_vm(thread)),
        }
    }
}
