//! The cost that searches steer by: the score, with a slope where billing makes it flat.
//!
//! The makespan is left as it is. Screened moves cross its plateaus, and drawing the VMs' finishes
//! together only keeps slow VMs busy with tasks that would be better elsewhere.

use crate::engine::billing::Usage;
use crate::model::{Hardware, Metrics};
use crate::problems::workflow::Workflow;
use crate::search::Score;

/// How much the slope weighs beside the bill.
const SLOPE: f64 = 2.0;

#[inline]
pub fn cost(problem: &Workflow, metrics: &Metrics, usage: &[Usage]) -> Score {
    let (needs, hardware) = (&problem.needs, problem.instance().hardware());
    if needs.makespan_only {
        return Score::new(metrics.makespan);
    }
    let mut cost = problem.criteria.score(metrics, &[]);
    if let Some(interval) = hardware.billing.filter(|_| needs.cost_weight > 0.0) {
        cost.objectives[0] += SLOPE * needs.cost_weight * used_intervals(usage, hardware, interval);
    }
    cost
}

/// The price of the leases, where a last interval counts for less the nearer it is to being given up.
#[inline]
fn used_intervals(usage: &[Usage], hardware: &Hardware, interval: f64) -> f64 {
    let used = usage.iter().zip(&hardware.vms).filter(|(usage, _)| usage.is_used()).map(|(usage, vm)| {
        let billed = hardware.billed(usage.lease(vm));
        let spare = (billed - usage.lease(vm)) / interval;
        vm.price.unwrap_or(0.0) * (billed - interval * spare * (1.0 + spare) / 2.0)
    });
    used.sum::<f64>() / 3600.0
}
