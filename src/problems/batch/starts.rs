//! Schedules that are built for a goal, quickly at any size, for a search to start from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::independent::{Cores, greatest, rank};
use crate::model::Metric;
use crate::schedule::Criteria;
use crate::search::Encoding;

/// The places at the ends of the cores' queues, from the one that delays least: each with its core, and
/// the flowtime that a unit of length adds there. Giving them to the longest tasks first is optimal.
pub(super) fn least_flow(speeds: &[f64]) -> impl Iterator<Item = (usize, f64)> {
    let place = |core: usize, behind: u32| Reverse((rank(f64::from(behind) / speeds[core]), core, behind));
    let mut places: BinaryHeap<_> = (0..speeds.len()).map(|core| place(core, 1)).collect();
    std::iter::from_fn(move || {
        let mut first = places.peek_mut()?;
        let Reverse((weight, core, behind)) = *first;
        *first = place(core, behind + 1);
        Some((core, f64::from_bits(weight)))
    })
}

/// The least flowtime for tasks with lengths, but for boot times and for tasks that cannot take their place.
pub(super) fn flowing(cores: &Cores) -> Option<Vec<u16>> {
    let mut genome = vec![0; cores.tasks()];
    for (&task, (core, _)) in cores.longest_first().iter().zip(least_flow(cores.proportional()?.1)) {
        let (task, allowed) = (task as usize, cores.encoding.options(task as usize));
        genome[task] =
            if cores.encoding.allows(task, core as u16) { core } else { allowed[task % allowed.len()] as usize } as u16;
    }
    Some(genome)
}

/// For tasks with lengths: the most restricted and then the longest first, each to the core that can
/// still do most work before its end. A core that ends at or before its boot is the last resort.
pub(super) fn fill(cores: &Cores, ends: &[f64]) -> Option<Vec<u16>> {
    let ((lengths, speeds), (sets, set_of)) = (cores.proportional()?, cores.instance.vm_sets());
    let mut groups = vec![Vec::new(); sets.len()];
    cores.longest_first().iter().for_each(|&task| groups[set_of[task as usize] as usize].push(task as usize));
    groups.retain(|group| !group.is_empty());
    groups.sort_by_key(|group| cores.encoding.options(group[0]).len());
    // Work done is counted from the largest room, so that keys are positive.
    let rooms = || ends.iter().zip(&cores.boots).zip(speeds).map(|((end, boot), speed)| (end - boot) * speed);
    let (most, all) = (greatest(rooms()), lengths.iter().sum::<f64>());
    let mut done: Vec<f64> = rooms().map(|room| if room > 0.0 { most - room } else { most + all - room }).collect();
    let mut genome = vec![0; cores.tasks()];
    for group in groups {
        let allowed = cores.encoding.options(group[0]).iter().map(|&core| core as usize);
        let mut roomiest: BinaryHeap<_> = allowed.map(|core| Reverse((rank(done[core]), core))).collect();
        for task in group {
            let mut first = roomiest.peek_mut()?;
            let Reverse((_, core)) = *first;
            done[core] += lengths[task];
            (*first, genome[task]) = (Reverse((rank(done[core]), core)), core as u16);
        }
    }
    Some(genome)
}

/// Builds schedules that rent little and end by a given time.
pub(super) struct Renting<'a> {
    cores: &'a Cores,
    /// What a second costs the goal, core by core.
    rates: Vec<f64>,
}

impl<'a> Renting<'a> {
    pub fn new(cores: &'a Cores, criteria: &Criteria) -> Self {
        let for_energy = criteria.weight(Metric::ENERGY);
        let for_cost = if for_energy > 0.0 { criteria.weight(Metric::COST) } else { 1.0 };
        let vms = (0..cores.count()).map(|core| &cores.instance.vms()[cores.vm(core)]);
        Self { cores, rates: vms.map(|vm| for_cost * vm.price_rate() + for_energy * vm.power_rate()).collect() }
    }

    /// Longest first, each task goes where it costs least among the cores that finish it by `horizon`,
    /// or else where it finishes first. It looks at every core for every task.
    pub fn pack(&self, horizon: f64) -> Option<Vec<u16>> {
        self.cores.greedy(|task, finishes| {
            let key = |&(core, time): &(usize, f64)| {
                let finish = finishes[core] + time;
                let cost = if finish <= horizon { self.rates[core] * time } else { f64::INFINITY };
                (rank(cost), if finish <= horizon { self.cores.vm(core) } else { 0 }, rank(finish))
            };
            Some(self.cores.choices(task).min_by_key(key)?.0)
        })
    }

    /// For tasks with lengths: fills the cheapest VMs that have room by `horizon` for the work and a
    /// `spare` share more. Leases end on a whole billing interval where one fits.
    pub fn rent(&self, horizon: f64, spare: f64) -> Option<Vec<u16>> {
        let (cores, (lengths, speeds)) = (self.cores, self.cores.proportional()?);
        let hardware = cores.instance.hardware();
        let whole = hardware.billing.filter(|&interval| interval <= horizon);
        let horizon = whole.map_or(horizon, |interval| (horizon / interval).floor() * interval);
        let mut cheapest_first: Vec<_> = (0..hardware.vms.len()).map(|vm| cores.of_vm(vm)).collect();
        cheapest_first.sort_by_key(|vm| rank(self.rates[vm.start] / speeds[vm.start]));
        let (mut left, mut ends) = (lengths.iter().sum::<f64>() * (1.0 + spare), vec![0.0; cores.count()]);
        for vm in cheapest_first {
            let (boot, speed) = (cores.boots[vm.start], speeds[vm.start] * vm.len() as f64);
            if left > 0.0 && boot < horizon {
                let end = hardware.billed(boot + left / speed).min(horizon);
                left = if end < horizon { 0.0 } else { left - (end - boot) * speed };
                ends[vm].fill(end);
            }
        }
        fill(cores, &ends)
    }
}
