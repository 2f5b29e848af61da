//! The two metrics that are paid for by the lease.

use crate::engine::billing::Usage;
use crate::model::{Hardware, Metric};
use crate::schedule::Criteria;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expense {
    Cost,
    Energy,
}

impl Expense {
    /// Those that a goal uses, and that every VM therefore has a figure for.
    pub fn used_by(criteria: &Criteria) -> impl Iterator<Item = Self> {
        let named = [(Metric::COST, Self::Cost), (Metric::ENERGY, Self::Energy)];
        named.into_iter().filter(|&(metric, _)| criteria.uses(metric)).map(|(_, expense)| expense)
    }

    /// What a VM spends.
    #[inline]
    pub fn of(self, usage: &Usage, vm: usize, hardware: &Hardware) -> f64 {
        match self {
            Self::Cost => usage.cost(&hardware.vms[vm], hardware),
            Self::Energy => usage.energy(&hardware.vms[vm]),
        }
    }

    /// For each VM, the least that a busy core spends in a second.
    pub fn rates(self, hardware: &Hardware) -> Vec<f64> {
        let rates = hardware.vms.iter().map(|vm| match self {
            Self::Cost => vm.price_rate(),
            Self::Energy => vm.power_rate(),
        });
        rates.collect()
    }
}

/// The VMs by what they spend on the same work, and then the fastest first.
pub fn cheapest_first(rates: &[f64], speeds: &[f64]) -> Vec<usize> {
    let mut vms: Vec<usize> = (0..rates.len()).collect();
    vms.sort_by_key(|&vm| ((rates[vm] / speeds[vm]).abs().to_bits(), !speeds[vm].to_bits()));
    vms
}
