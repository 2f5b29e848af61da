//! The leases and shared metrics of a timeline, straight from their definitions in `docs/model.md`.

use super::Allowance;
use super::fleet::Hire;
use super::transfer::{Derived, Placed};
use crate::model::{Instance, Lease, Metrics, Timeline};

/// A lease that passes a whole interval by this share of itself does so through the order of its sums alone.
const BILLING_ROUNDING: f64 = 1e-11;

/// What a timeline comes to.
#[derive(Default)]
pub struct Measured {
    pub metrics: Metrics,
    /// Of the VMs in use, if each of them has a price.
    pub leases: Vec<Lease>,
    /// The part of the cost that rounded times could explain.
    pub cost_allowance: f64,
    /// The VMs in use that are of a type for rent.
    pub hires: Vec<Hire>,
}

/// One VM's tasks and outgoing transfers.
#[derive(Clone, Copy, Default)]
struct Work {
    end: f64,
    /// Core-seconds, by the slots.
    busy: f64,
    /// The same by the true durations, and the longest of those.
    true_busy: f64,
    longest: f64,
}

pub fn measure(instance: &Instance, timeline: &Timeline, allowance: Allowance, derived: &Derived) -> Measured {
    let (placed, vms) = (Placed::of(instance, timeline).with(derived), instance.vms());
    let Measured { mut metrics, mut leases, mut cost_allowance, mut hires } = Measured::default();
    let mut works = vec![Work::default(); vms.len()];
    for (index, slot) in placed.tasks() {
        let (task, work, duration) = (&instance.tasks()[index], &mut works[slot.vm], instance.duration(index, slot.vm));
        metrics.makespan = metrics.makespan.max(slot.finish);
        metrics.flowtime += slot.finish - task.release;
        metrics.tardiness += (slot.finish - task.deadline).max(0.0);
        work.end = work.end.max(slot.finish);
        work.busy += (slot.finish - slot.start) * f64::from(task.cores);
        work.true_busy += duration * f64::from(task.cores);
        work.longest = work.longest.max(duration);
    }
    if instance.is_fixed() {
        works.iter_mut().for_each(|work| work.end = metrics.makespan);
    } else {
        for (sender, transfer) in instance.workload().edges.iter().filter_map(|edge| placed.transfer(edge)) {
            works[sender].end = works[sender].end.max(transfer.finish);
        }
    }
    // For each VM in use, its busy core-seconds and all those of its lease.
    let mut shares = Vec::new();
    for ((vm, work), &up) in vms.iter().zip(&works).zip(&placed.ups).filter(|(_, up)| up.is_finite()) {
        let (cores, price) = (f64::from(vm.cores), vm.price.unwrap_or(f64::NAN));
        let (start, seconds) = (up - vm.boot, (work.end - up + vm.boot).max(0.0));
        // Rounding may have lengthened the lease, but it explains none of the time that the work itself takes.
        let needed = vm.boot + work.longest.max(work.true_busy / cores);
        let least = (seconds - allowance.at(work.end)).max(needed).min(seconds);
        let minimum = instance.hardware().minimum_billing;
        let (least, due) = (least.max(minimum), seconds.max(minimum));
        let paid = match instance.hardware().billing {
            Some(interval) => (least / interval * (1.0 - BILLING_ROUNDING)).ceil() * interval,
            None => due,
        };
        let cost = price * paid / 3600.0;
        metrics.cost += cost;
        cost_allowance += if instance.hardware().billing.is_some() { 0.0 } else { price * (due - least) / 3600.0 };
        metrics.energy +=
            vm.watts.map_or(f64::NAN, |watts| watts.idle * seconds + (watts.busy - watts.idle) * (work.busy / cores));
        hires.extend(vm.rented.map(|vm_type| Hire { vm_type, launch: start, release: work.end, paid, cost }));
        shares.extend((seconds > 0.0).then_some((work.busy, cores * seconds)));
        let vm_type = vm.rented.map(|offer| instance.hardware().rent[offer].vm.name.clone());
        leases.push(Lease {
            vm: vm.name.clone(),
            vm_type,
            start,
            release: work.end,
            end: work.end.max(start + paid),
            cost,
        });
    }
    let busy: f64 = works.iter().map(|work| work.busy).sum();
    if busy > 0.0 && instance.rents() {
        metrics.utilization = busy / shares.iter().map(|(_, leased)| leased).sum::<f64>();
        metrics.imbalance = imbalance(shares.iter().map(|(busy, leased)| busy / leased));
    } else if busy > 0.0 {
        metrics.utilization = busy / (instance.hardware().cores() as f64 * metrics.makespan);
        metrics.imbalance = imbalance(works.iter().zip(vms).map(|(work, vm)| work.busy / f64::from(vm.cores)));
    }
    if metrics.cost.is_nan() {
        leases.clear();
    }
    Measured { metrics, leases, cost_allowance, hires }
}

fn imbalance(loads: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let range = loads.clone().fold(0.0, f64::max) - loads.clone().fold(f64::INFINITY, f64::min);
    range / (loads.clone().sum::<f64>() / loads.len() as f64)
}

impl Timeline {
    /// The shared metrics.
    pub fn metrics(&self, instance: &Instance) -> Metrics {
        measure(instance, self, Allowance::EXACT, &Derived::default()).metrics
    }
}
