//! What one core and one VM add to the metrics.

use super::softening::Softening;
use crate::engine::billing::Usage;
use crate::model::Metrics;
use crate::problems::batch::Batch;
use crate::problems::batch::cores::{greatest, least};
use crate::problems::batch::sequence::Waits;

/// One core.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lane {
    pub busy: f64,
    pub tasks: u32,
    /// The flowtime that it would have with its tasks shortest first.
    pub least_flowtime: f64,
    pub waits: Waits,
}

/// Declares the figures that add up over VMs.
macro_rules! sums {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Sums {
            $($(#[$doc])* pub $field: f64,)*
        }

        impl Sums {
            /// Swaps one VM's part for another.
            #[inline]
            pub fn replace(&mut self, old: &Self, new: &Self) {
                $(self.$field += new.$field - old.$field;)*
            }
        }
    };
}

sums! {
    flowtime,
    tardiness,
    /// The cores with a late task. While there are none, the tardiness is exactly 0.
    late_cores,
    /// The cores with any work.
    busy_cores,
    cost,
    energy,
    busy,
    /// Busy seconds per core.
    load,
    /// By how much cores end after the run's deadline.
    overrun,
    /// The parts of the [softened](Softening) figures.
    soft_end,
    soft_spread,
    soft_cost,
    soft_energy,
}

/// One VM.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    pub last: f64,
    pub sums: Sums,
}

impl Account {
    #[inline]
    pub fn new(batch: &Batch, index: usize, lanes: &[Lane], softening: Option<&Softening>) -> Self {
        let (hardware, deadline) = (batch.cores.instance.hardware(), batch.criteria.deadline());
        let (vm, mut usage, mut sums) = (&hardware.vms[index], Usage::IDLE, Sums::default());
        for lane in lanes[batch.cores.of_vm(index)].iter().filter(|lane| lane.tasks > 0) {
            let end = vm.boot + lane.busy;
            usage =
                Usage { first: vm.boot, last: greatest([usage.last, end].into_iter()), busy: usage.busy + lane.busy };
            sums.flowtime += lane.waits.flowtime;
            sums.tardiness += lane.waits.tardiness;
            sums.late_cores += f64::from(lane.waits.tardiness > 0.0);
            sums.busy_cores += f64::from(lane.busy > 0.0);
            sums.overrun += deadline.map_or(0.0, |deadline| (end - deadline).max(0.0));
            sums.soft_end += softening.map_or(0.0, |softening| softening.end.part(end));
        }
        (sums.busy, sums.load) = (usage.busy, usage.busy / f64::from(vm.cores));
        if batch.needs.cost {
            sums.cost = usage.cost(vm, hardware);
        }
        if batch.needs.energy {
            sums.energy = usage.energy(vm);
        }
        if let Some(softening) = softening {
            softening.add_parts(batch, vm, &usage, &mut sums);
        }
        Self { last: usage.last, sums }
    }
}

/// All VMs together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub sums: Sums,
    pub makespan: f64,
    /// The greatest and the least load. They are kept only where imbalance counts.
    pub loads: (f64, f64),
}

impl Totals {
    pub fn new(accounts: &[Account]) -> Self {
        let mut sums = Sums::default();
        accounts.iter().for_each(|account| sums.replace(&Sums::default(), &account.sums));
        Self { sums, makespan: latest(accounts), loads: load_range(accounts) }
    }

    /// Follows a change to some accounts, given what they were.
    #[inline]
    pub fn follow(&mut self, batch: &Batch, accounts: &[Account], before: &[(usize, Account)]) {
        let Self { makespan, loads: (most, fewest), .. } = *self;
        let (mut lost_end, mut lost_load) = (false, false);
        for (vm, old) in before {
            let (new, load) = (&accounts[*vm], accounts[*vm].sums.load);
            self.sums.replace(&old.sums, &new.sums);
            lost_end |= old.last == makespan && new.last < makespan;
            lost_load |= (old.sums.load == most && load < most) || (old.sums.load == fewest && load > fewest);
            self.makespan = greatest([self.makespan, new.last].into_iter());
            self.loads = (greatest([self.loads.0, load].into_iter()), least([self.loads.1, load].into_iter()));
        }
        if lost_end && self.makespan == makespan {
            self.makespan = latest(accounts);
        }
        if lost_load && batch.needs.imbalance {
            self.loads = load_range(accounts);
        }
        if self.sums.late_cores == 0.0 {
            self.sums.tardiness = 0.0;
        }
    }

    /// The metrics, with this for the makespan and this for the spread of the loads.
    #[inline]
    pub fn metrics(&self, batch: &Batch, makespan: f64, spread: f64) -> Metrics {
        let Sums { flowtime, tardiness, cost, energy, busy, load, busy_cores, .. } = self.sums;
        let mut metrics = Metrics { makespan, flowtime, cost, energy, tardiness, ..Metrics::default() };
        if busy_cores > 0.0 && batch.needs.utilization {
            metrics.utilization = busy / (batch.cores.installed * makespan);
        }
        if busy_cores > 0.0 && batch.needs.imbalance {
            metrics.imbalance = spread * batch.cores.instance.vms().len() as f64 / load;
        }
        metrics
    }
}

fn latest(accounts: &[Account]) -> f64 {
    greatest(accounts.iter().map(|account| account.last))
}

fn load_range(accounts: &[Account]) -> (f64, f64) {
    let loads = accounts.iter().map(|account| account.sums.load);
    (greatest(loads.clone()), least(loads))
}
