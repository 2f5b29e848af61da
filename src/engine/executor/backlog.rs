//! The ready tasks, in a tree that finds the first one that fits without a look at those that are passed over.
//!
//! Tasks with the same needs and VMs are of one *kind*, and only the first of a kind can be next. The kinds are the
//! leaves, sorted by their needs, so that a node's least need rules out many at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::vacancies::Vacancies;
use crate::engine::room::Occupancy;
use crate::engine::tables::Tables;

/// In place of a task's entry, which is its rank and then its index.
const NONE: u64 = u64::MAX;

pub struct Backlog {
    kind_of: Vec<u32>,
    queues: Vec<BinaryHeap<Reverse<u64>>>,
    /// The root is at 1. Each node has the first entry below it.
    firsts: Vec<u64>,
    /// And the least of each thing that a kind below it needs.
    needs: Vec<Occupancy>,
}

impl Backlog {
    pub fn new(tables: &Tables) -> Self {
        let (instance, tasks) = (&*tables.instance, 0..tables.tasks.len());
        let kind = |task: usize| {
            let is_timed = !instance.is_proportional() && instance.tasks()[task].times.is_some();
            let is_instant = match is_timed {
                true => tables.allowed(task).any(|vm| tables.duration(task, vm) == 0.0),
                false => tables.tasks[task].length == 0.0,
            };
            let need = if is_instant { Occupancy::default() } else { tables.need(task) };
            // A task that needs room on only some VMs is like no other.
            let alone = (is_timed && is_instant).then_some(task);
            (need.named, need.cores, need.ram.abs().to_bits(), instance.vm_sets().1[task], alone)
        };
        let kinds = tasks.clone().map(kind).dedup().sorted_unstable().dedup().collect_vec();
        let place = |own| kinds.partition_point(|other| *other < own) as u32;
        let kind_of = tasks.map(|task| if kinds.len() == 1 { 0 } else { place(kind(task)) }).collect();
        let first_leaf = kinds.len().next_power_of_two();
        let mut needs = vec![Occupancy::default(); 2 * first_leaf];
        for (index, need) in needs[first_leaf..].iter_mut().enumerate() {
            let (named, cores, ram, ..) = kinds[index.min(kinds.len() - 1)];
            *need = Occupancy { cores, ram: f64::from_bits(ram), named };
        }
        for node in (1..first_leaf).rev() {
            let (one, other) = (needs[2 * node], needs[2 * node + 1]);
            let named = std::array::from_fn(|index| one.named[index].min(other.named[index]));
            needs[node] = Occupancy { cores: one.cores.min(other.cores), ram: one.ram.min(other.ram), named };
        }
        Self { kind_of, queues: vec![BinaryHeap::new(); kinds.len()], firsts: vec![NONE; 2 * first_leaf], needs }
    }

    #[inline]
    pub fn push(&mut self, task: usize, rank: u32) {
        let kind = self.kind_of[task] as usize;
        self.queues[kind].push(Reverse(u64::from(rank) << 32 | task as u64));
        self.update(kind);
    }

    /// Removes the first task that fits somewhere, and gives it with its VM.
    #[inline]
    pub fn pop(&mut self, vacancies: &Vacancies<'_>) -> Option<(usize, usize)> {
        let mut found = (NONE, 0);
        self.search(1, vacancies, &mut found);
        let task = (found.0 != NONE).then_some(found.0 as u32 as usize)?;
        let kind = self.kind_of[task] as usize;
        self.queues[kind].pop();
        self.update(kind);
        Some((task, found.1))
    }

    #[inline]
    fn update(&mut self, kind: usize) {
        let (mut node, mut first) = (self.firsts.len() / 2 + kind, self.queues[kind].peek().map_or(NONE, |top| top.0));
        while node > 0 && self.firsts[node] != first {
            self.firsts[node] = first;
            first = first.min(self.firsts[node ^ 1]);
            node /= 2;
        }
    }

    /// Looks below a node for an entry that fits and comes before the one `found`.
    fn search(&self, node: usize, vacancies: &Vacancies<'_>, found: &mut (u64, usize)) {
        let (first, need) = (self.firsts[node], &self.needs[node]);
        if first >= found.0 {
            return;
        }
        if node >= self.firsts.len() / 2 {
            *found = vacancies.fastest(first as u32 as usize, need).map_or(*found, |vm| (first, vm));
        } else if vacancies.any(need) {
            let sooner = 2 * node + usize::from(self.firsts[2 * node] != first);
            self.search(sooner, vacancies, found);
            self.search(sooner ^ 1, vacancies, found);
        }
    }
}
