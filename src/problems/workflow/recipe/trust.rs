//! How a search on contended links divides its budget. A round can play every move, or take each transfer to last as
//! long as it did at the round's start, which is many times faster and sometimes far out.

use crate::search::Score;

/// An estimate has held if the play is within this share of it.
const HELD: f64 = 0.002;
/// What the last round counts for in the trust.
const WEIGHT: f64 = 0.25;
/// The least and the greatest trust, so that each kind of round gets a turn.
const LEVELS: [f64; 2] = [0.05, 0.97];
/// The greatest share of the budget for one round, were its kind fully trusted.
const LONGEST: f64 = 0.2;

pub struct Trust {
    /// The share of the budget that should go to estimates.
    level: f64,
    /// How much more they have had than that.
    lead: f64,
}

impl Trust {
    pub fn new() -> Self {
        Self { level: 0.7, lead: 0.0 }
    }

    /// Whether the next round should go by an estimate.
    pub fn estimates(&self) -> bool {
        self.lead <= 0.0
    }

    /// The greatest share of the budget for a round that plays every move, or for one that does not.
    pub fn longest(&self, plays: bool) -> f64 {
        LONGEST * if plays { (1.0 - self.level).max(0.15) } else { self.level }
    }

    /// Counts a round that took a `share` of the budget.
    pub fn spend(&mut self, share: f64) {
        self.lead += share * if self.estimates() { 1.0 - self.level } else { -self.level };
    }

    /// Learns from the plan that a round on an estimate found.
    pub fn learn(&mut self, estimated: Score, played: Score, is_best: bool) {
        let has_held = played.violation <= estimated.violation * (1.0 + HELD)
            && played.value() - estimated.value() <= HELD * estimated.value().abs();
        self.level += WEIGHT * (LEVELS[usize::from(has_held || is_best)] - self.level);
    }
}
