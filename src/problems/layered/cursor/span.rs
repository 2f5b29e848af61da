//! How long the graph takes when each entity runs its units in turn.

use crate::model::later;
use crate::problems::layered::genes::Genes;

pub(super) struct Spans {
    /// Each unit's finish in its thread, where the cursor stands.
    finishes: Vec<f64>,
    trial: Vec<f64>,
    /// The units of one longest chain of flows and turns in a thread, where the cursor stands.
    is_critical: Vec<bool>,
    span: f64,
    /// When each entity is next free.
    free: Vec<f64>,
}

impl Spans {
    pub fn new(units: usize, entities: usize) -> Self {
        let (finishes, is_critical) = (vec![0.0; units], vec![false; units]);
        Self { trial: finishes.clone(), finishes, is_critical, span: 0.0, free: vec![0.0; entities] }
    }

    /// The span, or none once it is sure to be past `allowed`. Units before `first` finish as they do at the cursor.
    #[inline]
    pub fn measure(
        &mut self,
        genes: &Genes,
        (entity_of, entities): (impl Fn(usize) -> u16, &[u16]),
        first: usize,
        allowed: f64,
    ) -> Option<f64> {
        entities.iter().for_each(|&entity| self.free[usize::from(entity)] = 0.0);
        self.trial[..first].copy_from_slice(&self.finishes[..first]);
        (0..first).zip(&self.finishes).for_each(|(unit, &finish)| self.free[usize::from(entity_of(unit))] = finish);
        for unit in first..genes.units() {
            let free = &mut self.free[usize::from(entity_of(unit))];
            let start =
                genes.parents(unit).iter().fold(*free, |start, link| later(self.trial[link.unit as usize], start));
            *free = start + genes.runtimes[unit];
            self.trial[unit] = *free;
            if *free + genes.tails[unit] > allowed {
                return None;
            }
        }
        Some(entities.iter().fold(0.0, |span, &entity| later(self.free[usize::from(entity)], span)))
    }

    /// A floor under the threads' span once `units` have moved. A chain that loses no unit gets no shorter.
    #[inline]
    pub fn floor(&self, mut units: impl Iterator<Item = usize>) -> f64 {
        if units.any(|unit| self.is_critical[unit]) { 0.0 } else { self.span }
    }

    /// Makes the finishes that were last measured those of the cursor.
    pub fn keep(&mut self, genes: &Genes, thread_of: &[u16]) {
        std::mem::swap(&mut self.finishes, &mut self.trial);
        let finishes = &self.finishes;
        let latest = |one: usize, other: usize| if finishes[other] > finishes[one] { other } else { one };
        // What a unit waited for. A thread is searched only when it leads the chain back, so this is linear.
        let predecessor = |&unit: &usize| {
            let parent = genes.parents(unit).iter().map(|link| link.unit as usize).reduce(latest);
            if parent.map_or(0.0, |parent| finishes[parent]) + genes.runtimes[unit] == finishes[unit] {
                return parent;
            }
            thread_of[..unit].iter().rposition(|&thread| thread == thread_of[unit])
        };
        let last = (0..finishes.len()).fold(0, latest);
        self.span = finishes[last];
        self.is_critical.fill(false);
        std::iter::successors(Some(last), predecessor).for_each(|unit| self.is_critical[unit] = true);
    }
}
