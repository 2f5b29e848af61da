//! A schedule's metrics, cached core by core and VM by VM, so that a move costs only what it touches.

use super::smoothing::Smoothing;
use super::{QueueModel, Waits, greatest, least};
use crate::engine::billing::Usage;
use crate::model::{Metrics, later};
use crate::search::{Guide, Score};

/// What one core does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub tasks: u32,
    /// Core-seconds.
    pub busy: f64,
    /// Its last finish; 0 without a task.
    pub end: f64,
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
    /// The parts of the [smoothed](Smoothing) figures.
    smooth_end,
    smooth_spread,
    smooth_cost,
    smooth_energy,
}

/// What one VM adds to the metrics.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    last: f64,
    pub sums: Sums,
}

impl Part {
    #[inline]
    fn new(model: &QueueModel, index: usize, loads: &[Load], smoothing: Option<&Smoothing>) -> Self {
        let (hardware, deadline) = (model.cores.instance.hardware(), model.criteria.deadline());
        let (vm, mut usage, mut sums) = (&hardware.vms[index], Usage::IDLE, Sums::default());
        for load in loads[model.cores.of_vm(index)].iter().filter(|load| load.tasks > 0) {
            usage = Usage { first: vm.boot, last: later(load.end, usage.last), busy: usage.busy + load.busy };
            sums.flowtime += load.waits.flowtime;
            sums.tardiness += load.waits.tardiness;
            sums.late_cores += f64::from(load.waits.tardiness > 0.0);
            sums.busy_cores += f64::from(load.busy > 0.0);
            sums.overrun += deadline.map_or(0.0, |deadline| (load.end - deadline).max(0.0));
            sums.smooth_end += smoothing.map_or(0.0, |smoothing| smoothing.end.part(load.end));
        }
        (sums.busy, sums.load) = (usage.busy, usage.busy / f64::from(vm.cores));
        if model.needs.cost {
            sums.cost = usage.cost(vm, hardware);
        }
        if model.needs.energy {
            sums.energy = usage.energy(vm);
        }
        if let Some(smoothing) = smoothing {
            smoothing.add_parts(model, vm, &usage, &mut sums);
        }
        Self { last: usage.last, sums }
    }
}

/// All VMs together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub sums: Sums,
    pub makespan: f64,
    /// The greatest and the least load. They are kept only where imbalance counts.
    pub loads: (f64, f64),
}

impl Total {
    /// Follows a change to some parts, given what they were.
    #[inline]
    fn follow(&mut self, model: &QueueModel, parts: &[Part], before: &[(usize, Part)]) {
        let Self { makespan, loads: (most, fewest), .. } = *self;
        let (mut lost_end, mut lost_load) = (false, false);
        for (vm, old) in before {
            let (new, load) = (&parts[*vm], parts[*vm].sums.load);
            self.sums.replace(&old.sums, &new.sums);
            lost_end |= old.last == makespan && new.last < makespan;
            lost_load |= (old.sums.load == most && load < most) || (old.sums.load == fewest && load > fewest);
            self.makespan = later(new.last, self.makespan);
            self.loads = (later(load, self.loads.0), least([self.loads.1, load].into_iter()));
        }
        if lost_end && self.makespan == makespan {
            self.makespan = greatest(parts.iter().map(|part| part.last));
        }
        if lost_load && model.needs.imbalance {
            self.loads = load_range(parts);
        }
        if self.sums.late_cores == 0.0 {
            self.sums.tardiness = 0.0;
        }
    }

    /// The metrics, with this for the makespan and this for the spread of the loads.
    #[inline]
    pub fn metrics(&self, model: &QueueModel, makespan: f64, spread: f64) -> Metrics {
        let Sums { flowtime, tardiness, cost, energy, busy, load, busy_cores, .. } = self.sums;
        let mut metrics = Metrics { makespan, flowtime, cost, energy, tardiness, ..Metrics::default() };
        if busy_cores > 0.0 && model.needs.utilization {
            metrics.utilization = busy / (model.cores.installed * makespan);
        }
        if busy_cores > 0.0 && model.needs.imbalance {
            metrics.imbalance = spread * model.cores.instance.vms().len() as f64 / load;
        }
        metrics
    }
}

fn load_range(parts: &[Part]) -> (f64, f64) {
    let loads = parts.iter().map(|part| part.sums.load);
    (greatest(loads.clone()), least(loads))
}

/// The cache. A trial [sets](Self::set) some cores' loads, is [added up](Self::add_up), and is then
/// [kept](Self::keep) or [undone](Self::undo).
pub struct Totals<'a> {
    pub model: &'a QueueModel,
    pub loads: Vec<Load>,
    pub parts: Vec<Part>,
    pub total: Total,
    pub smoothing: Option<Smoothing>,
    /// What the trial has overwritten.
    old_loads: Vec<(usize, Load)>,
    old_parts: Vec<(usize, Part)>,
}

impl<'a> Totals<'a> {
    pub fn new(model: &'a QueueModel, loads: Vec<Load>, smoothing: Option<Smoothing>) -> Self {
        let (parts, old_loads, old_parts, total) = Default::default();
        let mut totals = Self { model, loads, parts, total, smoothing, old_loads, old_parts };
        totals.recount();
        totals
    }

    /// With a smooth cost, if the search may be steered and the goal has a metric that is flat under most moves.
    pub fn guided(model: &'a QueueModel, loads: Vec<Load>, guide: Guide) -> Self {
        let mut totals = Self::new(model, loads, None);
        if guide == Guide::Problem && model.criteria.objectives() == 1 && !model.needs.are_waits() {
            totals.smooth(0.5);
        }
        totals
    }

    /// Makes the cost a smooth one, and the sharper the greater the `progress`.
    pub fn smooth(&mut self, progress: f64) {
        self.smoothing = Some(Smoothing::fit(self, progress));
        self.recount();
    }

    /// Adds up the loads anew, as running sums drift.
    pub fn recount(&mut self) {
        let part = |vm| Part::new(self.model, vm, &self.loads, self.smoothing.as_ref());
        self.parts.clear();
        self.parts.extend((0..self.model.cores.instance.vms().len()).map(part));
        let (mut sums, makespan) = (Sums::default(), greatest(self.parts.iter().map(|part| part.last)));
        self.parts.iter().for_each(|part| sums.replace(&Sums::default(), &part.sums));
        self.total = Total { sums, makespan, loads: load_range(&self.parts) };
    }

    /// A trial sets a core once at most, and those of one VM one after the other.
    #[inline]
    pub fn set(&mut self, core: usize, load: Load) {
        self.old_loads.push((core, std::mem::replace(&mut self.loads[core], load)));
    }

    #[inline]
    pub fn add_up(&mut self) -> Total {
        for vm in self.old_loads.iter().map(|&(core, _)| self.model.cores.vm(core)) {
            if self.old_parts.last().is_none_or(|&(last, _)| last != vm) {
                let part = Part::new(self.model, vm, &self.loads, self.smoothing.as_ref());
                self.old_parts.push((vm, std::mem::replace(&mut self.parts[vm], part)));
            }
        }
        let mut total = self.total;
        total.follow(self.model, &self.parts, &self.old_parts);
        total
    }

    #[inline]
    pub fn undo(&mut self) {
        self.old_loads.drain(..).for_each(|(core, load)| self.loads[core] = load);
        self.old_parts.drain(..).for_each(|(vm, part)| self.parts[vm] = part);
    }

    /// Adds up the trial, and makes it the schedule.
    #[inline]
    pub fn keep(&mut self) {
        self.total = self.add_up();
        self.old_loads.clear();
        self.old_parts.clear();
    }

    /// The score and the cost, given the problem's `own` metrics.
    #[inline]
    pub fn rate(&self, total: &Total, own: &[f64]) -> (Score, Score) {
        let metrics = total.metrics(self.model, total.makespan, total.loads.0 - total.loads.1);
        let score = self.model.criteria.score(&metrics, own);
        (score, self.smoothing.as_ref().map_or(score, |smoothing| smoothing.cost(self.model, total, own, score)))
    }
}
