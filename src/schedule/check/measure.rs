//! The leases and shared metrics of a timeline, straight from their definitions in `docs/model.md`.

use crate::model::{Instance, Lease, Metrics, Timeline};

/// A lease that passes a whole interval by this share of itself does so through rounding alone.
const BILLING_ROUNDING: f64 = 1e-11;

/// The metrics, and the leases of the VMs in use if each of them has a price.
pub fn measure(instance: &Instance, timeline: &Timeline) -> (Metrics, Vec<Lease>) {
    let (vms, mut metrics, mut leases) = (instance.vms(), Metrics::default(), Vec::new());
    let (mut ups, mut ends, mut busy) = (vec![f64::INFINITY; vms.len()], vec![0.0; vms.len()], vec![0.0; vms.len()]);
    for (task, slot) in instance.tasks().iter().zip(&timeline.slots) {
        metrics.makespan = metrics.makespan.max(slot.finish);
        metrics.flowtime += slot.finish - task.release;
        metrics.tardiness += (slot.finish - task.deadline).max(0.0);
        ups[slot.vm] = slot.start.min(ups[slot.vm]);
        ends[slot.vm] = slot.finish.max(ends[slot.vm]);
        busy[slot.vm] += (slot.finish - slot.start) * f64::from(task.cores);
    }
    let loads = Vec::from_iter(vms.iter().zip(&busy).map(|(vm, busy)| busy / f64::from(vm.cores)));
    for (index, vm) in vms.iter().enumerate().filter(|&(index, _)| ups[index].is_finite()) {
        let (start, seconds) = (ups[index] - vm.boot, ends[index] - ups[index] + vm.boot);
        let whole = |interval: f64| (seconds / interval * (1.0 - BILLING_ROUNDING)).ceil() * interval;
        let paid = instance.hardware().billing.map_or(seconds, whole);
        let cost = vm.price.map_or(f64::NAN, |price| price * paid / 3600.0);
        metrics.cost += cost;
        metrics.energy +=
            vm.watts.map_or(f64::NAN, |watts| watts.idle * seconds + (watts.busy - watts.idle) * loads[index]);
        leases.push(Lease { vm: vm.name.clone(), start, end: ends[index].max(start + paid), cost });
    }
    let busy: f64 = busy.iter().sum();
    if busy > 0.0 {
        let range = loads.iter().copied().fold(0.0, f64::max) - loads.iter().copied().fold(f64::INFINITY, f64::min);
        metrics.utilization = busy / (instance.hardware().cores() as f64 * metrics.makespan);
        metrics.imbalance = range / (loads.iter().sum::<f64>() / loads.len() as f64);
    }
    (metrics, if metrics.cost.is_nan() { Vec::new() } else { leases })
}
