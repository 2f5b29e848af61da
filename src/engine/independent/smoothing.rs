//! Smooth stand-ins for the metrics that most moves leave as they are: maxima, and leases that are
//! billed by the interval.
//!
//! A maximum of values x becomes the least, over levels t, of t + w / 2 + sum of max(x - t, 0)^2 / 2w, for a
//! width w (Nesterov, "Smooth minimization of non-smooth functions", 2005).

use super::QueueModel;
use super::totals::{Sums, Total, Totals};
use crate::engine::billing::Usage;
use crate::model::{Metrics, Vm};
use crate::search::{Score, between};

/// A maximum is blurred over this many mean task times, from the start of a cycle to its end.
const WIDTHS: (f64, f64) = (0.5, 0.01);
/// The share of a lease's stand-in that follows the VM's mean core, and not its last.
const MEAN_CORE: f64 = 0.25;
/// The share of the last interval's price that is refunded as it empties.
const REFUND: f64 = 0.3;

/// A smooth maximum: a level, plus the squares by which values pass it. It is never below the maximum,
/// and it is nearest to it at the level that [`fit`](Self::fit) finds.
#[derive(Clone, Copy, Debug)]
pub struct SmoothMax {
    level: f64,
    width: f64,
    /// 1 / (2 x width)
    stiffness: f64,
}

impl SmoothMax {
    fn fit(values: impl Iterator<Item = f64> + Clone, width: f64) -> Self {
        let (mut level, mut above) = (f64::NEG_INFINITY, usize::MAX);
        loop {
            let (count, sum) = values
                .clone()
                .filter(|&value| value >= level)
                .fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
            if count >= above || count == 0 {
                return Self { level, width, stiffness: 0.5 / width };
            }
            (level, above) = ((sum - width) / count as f64, count);
        }
    }

    /// One value's part.
    #[inline]
    pub fn part(&self, value: f64) -> f64 {
        let excess = if value > self.level { value - self.level } else { 0.0 };
        excess * excess * self.stiffness
    }

    fn base(&self) -> f64 {
        self.level + 0.5 * self.width
    }
}

/// The stand-ins, fitted to one schedule.
#[derive(Clone, Copy, Debug)]
pub struct Smoothing {
    pub end: SmoothMax,
    most: SmoothMax,
    /// Of the loads with their signs changed.
    fewest: SmoothMax,
}

impl Smoothing {
    pub fn fit(Totals { model, loads, parts, total, .. }: &Totals<'_>, progress: f64) -> Self {
        let task_time = (total.sums.busy / model.cores.tasks() as f64).max(1e-6 * total.makespan).max(1e-100);
        let blur = between(WIDTHS.0, WIDTHS.1, progress) * task_time;
        let ends = loads.iter().filter(|load| load.tasks > 0).map(|load| load.end);
        let (loads, spread) = (parts.iter().map(|part| part.sums.load), blur * 0.5 * parts.len() as f64);
        Self {
            end: SmoothMax::fit(ends, blur * total.sums.busy_cores.max(1.0)),
            most: SmoothMax::fit(loads.clone(), spread),
            fewest: SmoothMax::fit(loads.map(|load| -load), spread),
        }
    }

    /// Fills in one VM's parts, but for that of the makespan.
    #[inline]
    pub fn add_parts(&self, model: &QueueModel, vm: &Vm, usage: &Usage, sums: &mut Sums) {
        if model.needs.imbalance {
            sums.smooth_spread = self.most.part(sums.load) + self.fewest.part(-sums.load);
        }
        if !usage.is_used() {
            return;
        }
        let lease = usage.last + MEAN_CORE * (vm.boot + sums.load - usage.last);
        if model.needs.energy {
            sums.smooth_energy = Usage { last: lease, ..*usage }.energy(vm);
        }
        if model.needs.cost {
            let hardware = model.cores.instance.hardware();
            let paid = hardware.billing.map_or(lease, |interval| {
                // Squared, so that work gathers in the fullest intervals and others empty.
                let billed = hardware.billed(usage.last);
                let unused = ((billed - lease) / interval).min(1.0);
                billed - REFUND * interval * unused * unused - 0.01 * (usage.last - lease)
            });
            sums.smooth_cost = vm.price.unwrap_or(0.0) * paid * (1.0 / 3600.0);
        }
    }

    /// What a search steers by. It keeps the constraints exactly when the schedule does.
    #[inline]
    pub fn cost(&self, model: &QueueModel, total: &Total, own: &[f64], score: Score) -> Score {
        let Sums { smooth_end, smooth_spread, smooth_cost, smooth_energy, overrun, .. } = total.sums;
        let makespan = (self.end.base() + smooth_end).max(total.makespan);
        let metrics = total.metrics(model, makespan, self.most.base() + self.fewest.base() + smooth_spread);
        // Every core that is past the deadline counts, and not only the last.
        let others = match model.criteria.deadline() {
            Some(deadline) if !score.is_feasible() && total.makespan > deadline && deadline > 0.0 => {
                (overrun - (total.makespan - deadline)).max(0.0) / deadline
            }
            _ => 0.0,
        };
        model
            .criteria
            .score(&Metrics { cost: smooth_cost, energy: smooth_energy, ..metrics }, own)
            .violating(score.violation + others)
    }
}
