//! The limits on a fleet: its types, and its VMs that are up at once.

use itertools::Itertools;

use crate::engine::billing::Usage;
use crate::model::{Hardware, Instance, later};
use crate::schedule::Goal;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub types: usize,
    pub vms: usize,
    /// Whether some type has a `max` of its own.
    by_type: bool,
}

fn most(limit: Option<u32>) -> usize {
    limit.map_or(usize::MAX, |limit| limit.max(1) as usize)
}

impl Limits {
    pub fn new(goal: &Goal, hardware: &Hardware) -> Self {
        let by_type = hardware.rent.iter().any(|offer| offer.max.is_some());
        Self { types: most(goal.max_types), vms: most(goal.max_vms), by_type }
    }

    pub fn any(&self) -> bool {
        self.by_type || self.types.min(self.vms) < usize::MAX
    }

    /// The most VMs like one of `types` that may be up at once.
    pub fn of_type(&self, types: &Instance, vm: usize) -> usize {
        types.vms()[vm].rented.map_or(1, |offer| most(types.hardware().rent[offer].max).min(self.vms))
    }

    /// Whether these of `types` keep the limits, even if all are up at once.
    pub fn hold(&self, types: &Instance, vms: impl Iterator<Item = usize>) -> bool {
        let counts = vms.counts();
        let rented = counts.iter().filter(|&(&vm, _)| types.vms()[vm].rented.is_some()).map(|(_, count)| count);
        counts.iter().all(|(&vm, &count)| count <= self.of_type(types, vm))
            && rented.clone().count() <= self.types
            && rented.sum::<usize>() <= self.vms
    }

    /// The sum of the shares by which a fleet with these leases passes the limits.
    pub fn excess(&self, fleet: &Instance, usage: &[Usage]) -> f64 {
        if !self.any() {
            return 0.0;
        }
        // A release comes before a launch at the same time.
        let events = leases(fleet, usage).flat_map(|Lease { offer, launch, release, .. }| {
            [(launch, 1, offer), (release * (1.0 - 2.0 * f64::EPSILON), -1, offer)]
        });
        let events = Vec::from_iter(events.sorted_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))));
        let peak = |of: Option<usize>| {
            let steps = events.iter().filter(|&&(.., offer)| of.is_none_or(|of| of == offer));
            steps.fold((0, 0), |(up, peak): (isize, isize), (_, step, _)| (up + step, peak.max(up + step))).1 as usize
        };
        let share = |count: usize, limit: usize| count.saturating_sub(limit) as f64 / limit as f64;
        let used = fleet.vms().iter().zip(usage).filter(|(_, usage)| usage.is_used());
        let types = Vec::from_iter(used.filter_map(|(vm, _)| vm.rented).sorted_unstable().dedup());
        let by_type = types.iter().map(|&offer| share(peak(Some(offer)), most(fleet.hardware().rent[offer].max)));
        by_type.sum::<f64>() + share(peak(None), self.vms) + share(types.len(), self.types)
    }

    /// Makes each lease that would pass a limit wait for a release, in the order of their launches. Says whether any must.
    pub fn stagger(&self, fleet: &Instance, usage: &[Usage], launches: &mut Vec<f64>) -> bool {
        let (mut up, mut now, mut waits) = (Vec::<(f64, usize)>::new(), 0.0, false);
        for Lease { vm, offer, launch, release } in
            leases(fleet, usage).sorted_by(|one, other| one.launch.total_cmp(&other.launch))
        {
            let mut alike = up.iter().filter(|&&(_, other)| other == offer);
            // The releases stand the latest first, so all after the one at a limit's place are over by then.
            let blockers = [up.get(self.vms - 1), alike.nth(most(fleet.hardware().rent[offer].max) - 1)];
            now = blockers.into_iter().flatten().map(|&(release, _)| release).fold(later(now, launch), later);
            if now > launch * (1.0 + 2.0 * f64::EPSILON) {
                launches.resize(usage.len(), 0.0);
                (launches[vm], waits) = (now, true);
            }
            let release = now + release - launch;
            up.retain(|&(other, _)| other > now);
            up.insert(up.partition_point(|&(other, _)| other > release), (release, offer));
        }
        waits
    }
}

/// A rented VM, while it is up.
struct Lease {
    vm: usize,
    offer: usize,
    launch: f64,
    release: f64,
}

fn leases(fleet: &Instance, usage: &[Usage]) -> impl Iterator<Item = Lease> {
    let held = fleet.vms().iter().zip(usage).enumerate().filter(|(_, (vm, usage))| usage.lease(vm) > 0.0);
    held.filter_map(|(index, (vm, usage))| {
        Some(Lease { vm: index, offer: vm.rented?, launch: usage.first - vm.boot, release: usage.last })
    })
}
