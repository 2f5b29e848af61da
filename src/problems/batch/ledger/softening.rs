//! Smooth stand-ins for the metrics that most moves leave as they are: maxima, and leases that are
//! billed by the interval.

use super::accounts::{Account, Lane, Sums, Totals};
use crate::engine::billing::Usage;
use crate::model::{Metrics, Vm};
use crate::problems::batch::Batch;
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
pub struct Peak {
    level: f64,
    width: f64,
    /// 1 / (2 x width)
    stiffness: f64,
}

impl Peak {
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
pub struct Softening {
    pub end: Peak,
    most: Peak,
    /// Of the loads with their signs changed.
    fewest: Peak,
}

impl Softening {
    pub fn fit(batch: &Batch, lanes: &[Lane], accounts: &[Account], totals: &Totals, progress: f64) -> Self {
        let task_time = (totals.sums.busy / batch.cores.tasks() as f64).max(1e-6 * totals.makespan).max(1e-100);
        let blur = between(WIDTHS.0, WIDTHS.1, progress) * task_time;
        let used = lanes.iter().zip(&batch.cores.boots).filter(|(lane, _)| lane.tasks > 0);
        let (ends, loads) =
            (used.map(|(lane, boot)| boot + lane.busy), accounts.iter().map(|account| account.sums.load));
        let spread = blur * 0.5 * accounts.len() as f64;
        Self {
            end: Peak::fit(ends, blur * totals.sums.busy_cores.max(1.0)),
            most: Peak::fit(loads.clone(), spread),
            fewest: Peak::fit(loads.map(|load| -load), spread),
        }
    }

    /// Fills in one VM's parts, but for that of the makespan.
    #[inline]
    pub fn add_parts(&self, batch: &Batch, vm: &Vm, usage: &Usage, sums: &mut Sums) {
        if batch.needs.imbalance {
            sums.soft_spread = self.most.part(sums.load) + self.fewest.part(-sums.load);
        }
        if !usage.is_used() {
            return;
        }
        let lease = usage.last + MEAN_CORE * (vm.boot + sums.load - usage.last);
        if batch.needs.energy {
            sums.soft_energy = Usage { last: lease, ..*usage }.energy(vm);
        }
        if batch.needs.cost {
            let hardware = batch.cores.instance.hardware();
            let paid = hardware.billing.map_or(lease, |interval| {
                // Squared, so that work gathers in the fullest intervals and others empty.
                let billed = hardware.billed(usage.last);
                let unused = ((billed - lease) / interval).min(1.0);
                billed - REFUND * interval * unused * unused - 0.01 * (usage.last - lease)
            });
            sums.soft_cost = vm.price.unwrap_or(0.0) * paid * (1.0 / 3600.0);
        }
    }

    /// What a search steers by. It keeps the constraints exactly when the schedule does.
    #[inline]
    pub fn cost(&self, batch: &Batch, totals: &Totals, score: Score) -> Score {
        let Sums { soft_end, soft_spread, soft_cost, soft_energy, overrun, .. } = totals.sums;
        let makespan = (self.end.base() + soft_end).max(totals.makespan);
        let metrics = totals.metrics(batch, makespan, self.most.base() + self.fewest.base() + soft_spread);
        // Every core that is past the deadline counts, and not only the last.
        let others = match batch.criteria.deadline() {
            Some(deadline) if !score.is_feasible() && totals.makespan > deadline && deadline > 0.0 => {
                (overrun - (totals.makespan - deadline)).max(0.0) / deadline
            }
            _ => 0.0,
        };
        batch
            .criteria
            .score(&Metrics { cost: soft_cost, energy: soft_energy, ..metrics }, &[])
            .violating(score.violation + others)
    }
}
