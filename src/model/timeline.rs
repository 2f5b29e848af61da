//! Where and when every task runs.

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
}

impl Timeline {
    /// The timeline of these slots.
    pub fn of(slots: Vec<Slot>) -> Self {
        Self { slots, launches: Vec::new() }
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
