//! Time = (1 - V) x total runtime + the sum over layers of sync + com + switch (Chen et al., eq. 1 to 8).
//!
//! It is worked out plainly from a placement. The cursor shares none of this.

use serde::Serialize;

use super::{Layered, Location};

/// What one layer adds to Time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Layer {
    /// The units, threads, VMs or hosts in use.
    pub entities: usize,
    /// Eq. 3.
    pub sync_time: f64,
    /// Eq. 4.
    pub com_time: f64,
    /// Eq. 5.
    pub switch_time: f64,
    /// I (eq. 6): the share of the total runtime that its entities save by running side by side.
    pub parallelism: f64,
}

/// A placement by the paper's measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// Units, threads, VMs and hosts.
    pub layers: [Layer; 4],
    /// (1 - V) x the total runtime.
    pub computation_time: f64,
    /// Eq. 8.
    pub preference: f64,
}

impl Layered {
    /// A placement's Time, term by term and layer by layer.
    pub fn terms(&self, placement: &[Location]) -> Terms {
        // Each unit's entity in each layer, from the units themselves to the cluster.
        let entities = [0, 1, 2, 3, 4].map(|layer| {
            Vec::from_iter(
                placement.iter().zip(0..).map(|(at, unit)| [unit, at.thread, at.vm, at.host, 0][layer] as usize),
            )
        });
        let mut host_cores = vec![0.0; self.hosts().len()];
        entities[3].iter().for_each(|&host| host_cores[host] = self.hosts()[host].cores.into());
        let cores: f64 = host_cores.iter().sum();
        let layers = [0, 1, 2, 3].map(|layer| {
            let (entity_of, parameters) = (&entities[layer], &self.parameters);
            let (count, spread) = spread(self, entity_of, &entities[layer + 1]);
            let crossing =
                self.flows().iter().filter(|flow| entity_of[flow.from as usize] != entity_of[flow.to as usize]);
            Layer {
                entities: count,
                sync_time: parameters.sync.0[layer] * spread,
                com_time: parameters.com.0[layer] * crossing.fold(0.0, |sum, flow| sum + flow.size),
                switch_time: parameters.switch.0[layer] * count as f64 / cores,
                parallelism: if layer == 0 { 1.0 } else { parallelism(self, entity_of) },
            }
        });
        let saved =
            if cores > 1.0 { layers[1].parallelism * (cores / layers[1].entities as f64).min(1.0) } else { 0.0 };
        let preference = self.parameters.preference(layers.map(|layer| layer.parallelism));
        Terms { layers, computation_time: (1.0 - saved) * self.total_runtime, preference }
    }
}

impl Terms {
    /// Time (eq. 1).
    pub fn time(&self) -> f64 {
        let overheads = self.layers.iter().map(|layer| layer.sync_time + layer.com_time + layer.switch_time);
        self.computation_time + overheads.sum::<f64>()
    }

    /// The matching degree (eq. 7): the share of Time that is computation.
    pub fn md(&self) -> f64 {
        if self.time() > 0.0 { self.computation_time / self.time() } else { 1.0 }
    }

    /// The problem's own metrics, in their order.
    pub(super) fn metrics(&self) -> [f64; 7] {
        let total = |term: fn(&Layer) -> f64| self.layers.iter().map(term).sum();
        let [sync, com, switch] = [total(|of| of.sync_time), total(|of| of.com_time), total(|of| of.switch_time)];
        [self.time(), self.md(), self.computation_time, sync, com, switch, self.preference]
    }
}

fn table<T: Clone>(indices: &[usize], empty: T) -> Vec<T> {
    vec![empty; indices.iter().max().map_or(0, |last| last + 1)]
}

/// The number of entities, and the sum over their groups of longest - shortest.
fn spread(problem: &Layered, entity_of: &[usize], group_of: &[usize]) -> (usize, f64) {
    let mut entities = table(entity_of, None);
    for ((&entity, &group), runtime) in entity_of.iter().zip(group_of).zip(&problem.runtimes) {
        entities[entity].get_or_insert((group, 0.0)).1 += runtime;
    }
    let mut groups = table(group_of, None);
    for &(group, time) in entities.iter().flatten() {
        let (shortest, longest): &mut (f64, f64) = groups[group].get_or_insert((time, time));
        (*shortest, *longest) = (shortest.min(time), longest.max(time));
    }
    (entities.iter().flatten().count(), groups.iter().flatten().map(|(shortest, longest)| longest - shortest).sum())
}

/// 1 - span / total runtime, where each entity runs its units one at a time and data take no time.
fn parallelism(problem: &Layered, entity_of: &[usize]) -> f64 {
    let (mut finishes, mut free) = (vec![0.0; problem.units()], table(entity_of, 0.0));
    for unit in problem.order.iter().map(|&unit| unit as usize) {
        let parents = problem.instance.graph().inputs(unit).iter().map(|flow| finishes[flow.from as usize]);
        finishes[unit] = parents.fold(free[entity_of[unit]], f64::max) + problem.runtimes[unit];
        free[entity_of[unit]] = finishes[unit];
    }
    let saved = 1.0 - free.into_iter().fold(0.0, f64::max) / problem.total_runtime;
    // One entity saves nothing, in whatever order its runtimes were added.
    if saved > 1e-12 { saved } else { 0.0 }
}
