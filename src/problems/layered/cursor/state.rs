//! A genome with its threads' times and its flows' `com_time`, which can try a change and take it back.

use super::groups::{Group, Groups};
use crate::encodings::Members;
use crate::problems::layered::genes::Genes;

pub(super) struct State<'a> {
    pub genes: &'a Genes,
    pub genome: Vec<u16>,
    pub threads: Groups,
    /// The `com_time` of the layers above the units.
    pub com_time: f64,
    /// The genes that a trial changes, with their new values before it and their old ones during it.
    pub changes: Vec<(usize, u16)>,
    /// The `com` of threads, VMs and hosts.
    rates: [f64; 3],
    pub members: Members,
    /// The threads that the trial changes, as they were.
    touched: Vec<(u16, Group)>,
    is_touched: Vec<bool>,
    /// `com_time` and the number of threads before the trial.
    before: (f64, usize),
}

impl<'a> State<'a> {
    pub fn new(genes: &'a Genes, genome: Vec<u16>, [_, rates @ ..]: [f64; 4]) -> Self {
        let mut threads = Groups::new(genes.slots);
        genome.iter().zip(&genes.runtimes).for_each(|(&thread, &runtime)| threads.add(thread, runtime));
        let mut state = Self {
            genes,
            members: Members::new(&genome[..genes.units()], genes.slots),
            genome,
            threads,
            com_time: 0.0,
            changes: Vec::with_capacity(8),
            rates,
            touched: Vec::with_capacity(8),
            is_touched: vec![false; genes.slots],
            before: (0.0, 0),
        };
        state.com_time = state.total_com_time();
        state
    }

    /// The thread, VM and host of a unit.
    #[inline]
    pub fn address(&self, unit: usize) -> [u16; 3] {
        self.genes.address(&self.genome, self.genome[unit])
    }

    /// The `com_time` of one MB.
    #[inline]
    fn com_rate(&self, from: [u16; 3], to: [u16; 3]) -> f64 {
        let crossing = |layer: usize| self.rates[layer] * f64::from(u8::from(from[layer] != to[layer]));
        crossing(0) + crossing(1) + crossing(2)
    }

    fn total_com_time(&self) -> f64 {
        let inputs = |unit: usize| {
            let (own, parents) = (self.address(unit), self.genes.parents(unit).iter());
            parents.map(|link| link.size * self.com_rate(own, self.address(link.unit as usize))).sum::<f64>()
        };
        (0..self.genes.units()).map(inputs).sum()
    }

    pub fn is_vm_used(&self, vm: u16) -> bool {
        self.threads.iter().any(|(thread, _)| self.genome[self.genes.of_thread(thread)] == vm)
    }

    /// Whether a gene places a thread or a VM that holds units.
    #[inline]
    fn moves_a_group(&self, gene: usize) -> bool {
        match gene.checked_sub(self.genes.units()) {
            None => false,
            Some(thread) if thread < self.genes.slots => !self.threads.all[thread].is_empty(),
            Some(past) => self.is_vm_used((past - self.genes.slots) as u16),
        }
    }

    /// Makes the `changes` on trial. Gives the first unit that changes its thread.
    #[inline]
    pub fn begin(&mut self) -> usize {
        let (units, mut changes) = (self.genes.units(), std::mem::take(&mut self.changes));
        changes.retain(|&(gene, value)| self.genome[gene] != value);
        let recount = changes.len() > 4 + units / 4 || changes.iter().any(|&(gene, _)| self.moves_a_group(gene));
        self.before = (self.com_time, self.threads.used.len());
        // A new thread gets its VM and its host before any unit moves in.
        for (gene, value) in changes.iter_mut().filter(|(gene, _)| *gene >= units) {
            std::mem::swap(&mut self.genome[*gene], value);
        }
        let mut first = units;
        for (unit, thread) in changes.iter_mut().filter(|(gene, _)| *gene < units) {
            if !recount {
                self.com_time += self.com_change(*unit, *thread);
            }
            self.touch(*thread);
            std::mem::swap(&mut self.genome[*unit], thread);
            self.touch(*thread);
            first = first.min(*unit);
        }
        for &(thread, _) in &self.touched {
            let mut group = Group::EMPTY;
            let stayers = self.members.of(thread.into()).filter(|&unit| self.genome[unit] == thread);
            stayers.for_each(|unit| group.add(self.genes.runtimes[unit]));
            self.threads.all[usize::from(thread)] = group;
        }
        for &(unit, _) in changes.iter().filter(|(gene, _)| *gene < units) {
            self.threads.all[usize::from(self.genome[unit])].add(self.genes.runtimes[unit]);
        }
        if recount {
            self.com_time = self.total_com_time();
        }
        self.changes = changes;
        first
    }

    #[inline]
    fn com_change(&self, unit: usize, thread: u16) -> f64 {
        let (old, new) = (self.address(unit), self.genes.address(&self.genome, thread));
        let change = |other: [u16; 3]| self.com_rate(new, other) - self.com_rate(old, other);
        self.genes.neighbours(unit).iter().map(|link| link.size * change(self.address(link.unit as usize))).sum()
    }

    #[inline]
    fn touch(&mut self, thread: u16) {
        if !std::mem::replace(&mut self.is_touched[usize::from(thread)], true) {
            let group = self.threads.all[usize::from(thread)];
            self.touched.push((thread, group));
            self.threads.used.extend(group.is_empty().then_some(thread));
        }
    }

    /// The units that the trial has moved.
    #[inline]
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        self.changes.iter().map(|&(gene, _)| gene).filter(|&gene| gene < self.genes.units())
    }

    /// Takes the trial back.
    #[inline]
    pub fn undo(&mut self) {
        self.changes.drain(..).for_each(|(gene, old)| self.genome[gene] = old);
        for (thread, group) in self.touched.drain(..) {
            (self.threads.all[usize::from(thread)], self.is_touched[usize::from(thread)]) = (group, false);
        }
        self.com_time = self.before.0;
        self.threads.used.truncate(self.before.1);
    }

    /// Lets the trial stand.
    pub fn keep(&mut self) {
        for (unit, old) in self.changes.drain(..).filter(|(gene, _)| *gene < self.genes.units()) {
            self.members.shift(unit, old.into(), self.genome[unit].into());
        }
        self.touched.drain(..).for_each(|(thread, _)| self.is_touched[usize::from(thread)] = false);
        let Groups { all, used } = &mut self.threads;
        used.retain(|&thread| !all[usize::from(thread)].is_empty());
    }
}
