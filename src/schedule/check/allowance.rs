//! How far a time may be off through rounding.

use crate::model::Slot;

/// Seconds by which any time may be off, besides the last few bits of its float.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance(f64);

impl Allowance {
    /// For times that were never written down.
    pub const EXACT: Self = Self(0.0);

    /// For times that may have been written with six decimals, unless the mean task is itself that short.
    pub fn six_decimals<'a>(slots: impl IntoIterator<Item = &'a Slot>) -> Self {
        let add = |(busy, count): (f64, f64), slot: &Slot| (busy + (slot.finish - slot.start).abs(), count + 1.0);
        let (busy, count) = slots.into_iter().fold((0.0, 0.0), add);
        Self(2e-6 * (busy / count).min(1.0))
    }

    /// The seconds allowed when the clock reads `time`.
    pub fn at(self, time: f64) -> f64 {
        self.0 + 4.0 * f64::EPSILON * time.abs()
    }

    /// Whether `time` comes before `other` by more than rounding.
    pub fn before(self, time: f64, other: f64) -> bool {
        time + self.at(time) < other
    }
}
