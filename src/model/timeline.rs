//! Where and when every task runs.

use super::Graph;

/// One task's place in a [`Timeline`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot {
    /// An index into the hardware's VMs.
    pub vm: usize,
    /// Seconds.
    pub start: f64,
    /// Seconds.
    pub finish: f64,
}

/// A slot for each task, in the workload's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// The slots.
    pub slots: Vec<Slot>,
    /// When each VM is launched. Empty where that is not decided: each is then up as late as the starts allow.
    pub launches: Vec<f64>,
    /// The order in which the tasks were taken, if a plan gave one.
    pub order: Vec<u32>,
}

impl Timeline {
    /// The timeline of these slots.
    pub fn of(slots: Vec<Slot>) -> Self {
        Self { slots, ..Self::default() }
    }

    /// The tasks by their starts. Of those that start together, one may have waited for the other, so
    /// they keep the plan's order. With no plan, the shorter and the parents come first.
    pub(crate) fn by_start(&self, graph: &Graph) -> Vec<u32> {
        let is_planned = self.order.len() == self.slots.len();
        let mut order = if is_planned { &self.order } else { graph.order() }.to_vec();
        order.sort_by_cached_key(|&task| {
            let Slot { start, finish, .. } = self.slots[task as usize];
            [start, if is_planned { 0.0 } else { finish }].map(|time| later(time, 0.0).to_bits())
        });
        order
    }

    /// The latest finish.
    pub fn makespan(&self) -> f64 {
        self.slots.iter().map(|slot| slot.finish).fold(0.0, f64::max)
    }
}

/// `f64::max` for times, which are never NaN: one instruction instead of several.
#[inline]
pub(crate) fn later(time: f64, other: f64) -> f64 {
    if time > other { time } else { other }
}

/// The same for `f64::min`.
#[inline]
pub(crate) fn earlier(time: f64, other: f64) -> f64 {
    if time < other { time } else { other }
}
