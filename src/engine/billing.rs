//! What leases cost and draw, and the metrics that follow from a timeline.

use crate::model::{Hardware, Instance, Lease, Metrics, Slot, Timeline, Vm};

/// What one VM did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    /// Its first start; infinite while it has no task.
    pub first: f64,
    /// Its last finish.
    pub last: f64,
    /// Its busy core-seconds.
    pub busy: f64,
}

impl Usage {
    /// A VM with no task.
    pub const IDLE: Self = Self { first: f64::INFINITY, last: 0.0, busy: 0.0 };

    /// Whether the VM has a task.
    #[inline]
    pub fn is_used(&self) -> bool {
        self.first.is_finite()
    }

    /// The seconds from booting to the last finish, unrounded.
    #[inline]
    pub fn lease(&self, vm: &Vm) -> f64 {
        if self.is_used() { self.last - self.first + vm.boot } else { 0.0 }
    }

    /// The price of the lease.
    #[inline]
    pub fn cost(&self, vm: &Vm, hardware: &Hardware) -> f64 {
        if !self.is_used() {
            return 0.0;
        }
        vm.price.map_or(f64::NAN, |price| price * hardware.billed(self.lease(vm)) / 3600.0)
    }

    /// The joules drawn during the lease.
    #[inline]
    pub fn energy(&self, vm: &Vm) -> f64 {
        if !self.is_used() {
            return 0.0;
        }
        let busy = self.busy / f64::from(vm.cores);
        vm.watts.map_or(f64::NAN, |watts| watts.idle * self.lease(vm) + (watts.busy - watts.idle) * busy)
    }
}

/// Running sums over slots, so that a timeline need not be kept to be measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// VM by VM.
    pub usage: Vec<Usage>,
    /// The sum of finish - release.
    pub flowtime: f64,
    /// The sum of the seconds past deadlines.
    pub tardiness: f64,
}

impl Tally {
    /// An empty tally for `vms` VMs.
    pub fn new(vms: usize) -> Self {
        Self { usage: vec![Usage::IDLE; vms], flowtime: 0.0, tardiness: 0.0 }
    }

    /// Counts one task.
    #[inline]
    pub fn add(&mut self, slot: &Slot, cores: u32, release: f64, deadline: f64) {
        let usage = &mut self.usage[slot.vm];
        usage.first = usage.first.min(slot.start);
        usage.last = usage.last.max(slot.finish);
        usage.busy += (slot.finish - slot.start) * f64::from(cores);
        self.flowtime += slot.finish - release;
        self.tardiness += (slot.finish - deadline).max(0.0);
    }

    /// The metrics.
    pub fn metrics(&self, hardware: &Hardware) -> Metrics {
        let mut metrics = Metrics { flowtime: self.flowtime, tardiness: self.tardiness, ..Metrics::default() };
        let (mut busy, mut cores, mut loads, mut least, mut most) = (0.0, 0.0, 0.0, f64::INFINITY, 0.0_f64);
        // With `rent`, only the VMs in use count, each over its lease.
        let (rents, mut counted, mut leased) = (!hardware.rent.is_empty(), 0.0, 0.0);
        for (usage, vm) in self.usage.iter().zip(&hardware.vms) {
            metrics.makespan = metrics.makespan.max(usage.last);
            metrics.cost += usage.cost(vm, hardware);
            metrics.energy += usage.energy(vm);
            if rents && usage.lease(vm) <= 0.0 {
                continue;
            }
            let load = usage.busy / f64::from(vm.cores) / if rents { usage.lease(vm) } else { 1.0 };
            (busy, cores, loads) = (busy + usage.busy, cores + f64::from(vm.cores), loads + load);
            (counted, leased) = (counted + 1.0, leased + usage.lease(vm) * f64::from(vm.cores));
            (least, most) = (least.min(load), most.max(load));
        }
        if busy > 0.0 {
            metrics.utilization = busy / if rents { leased } else { cores * metrics.makespan };
            metrics.imbalance = (most - least) / (loads / counted);
        }
        metrics
    }

    /// The leases of the VMs in use; none unless each of them has a price.
    pub fn leases(&self, hardware: &Hardware) -> Vec<Lease> {
        let used = self.usage.iter().zip(&hardware.vms).filter(|(usage, _)| usage.is_used());
        let lease = |(usage, vm): (&Usage, &Vm)| {
            let start = usage.first - vm.boot;
            let end = usage.last.max(start + hardware.billed(usage.lease(vm)));
            vm.price.map(|_| Lease {
                vm: vm.name.clone(),
                vm_type: None,
                start,
                release: usage.last,
                end,
                cost: usage.cost(vm, hardware),
            })
        };
        used.map(lease).collect::<Option<_>>().unwrap_or_default()
    }
}

impl Timeline {
    /// The shared metrics where no transfer holds a lease, and each VM is up just in time for its first task.
    pub(crate) fn metrics_of_tasks(&self, instance: &Instance) -> Metrics {
        let mut tally = Tally::new(instance.vms().len());
        for (slot, task) in self.slots.iter().zip(instance.tasks()) {
            tally.add(slot, task.cores, task.release, task.deadline);
        }
        tally.metrics(instance.hardware())
    }
}
