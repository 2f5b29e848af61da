//! The Metropolis rule, with an adaptive penalty: a rise of at most T x Exp(1) is accepted.

use crate::search::{Cursor, Move, Problem, Rng, Score};

/// How often a move from a feasible solution may break a constraint. Such moves are costed in full.
const CROSSING_RATE: f64 = 0.25;

/// The rule for one stage. Its figures are temperatures.
#[derive(Clone, Copy, Debug)]
pub(super) enum Acceptance {
    /// No constraint has been seen to bind.
    Free { value: f64 },
    /// No solution has kept the constraints yet, so only the violation counts.
    Repair { violation: f64 },
    /// The violation has a penalty weight, so the walk can cross from one feasible region to another.
    Penalized { value: f64, penalty: f64 },
}

impl Acceptance {
    #[inline(always)]
    pub fn admits<P: Problem>(self, cursor: &mut impl Cursor<P>, step: Move<P>, rng: &mut Rng) -> bool {
        let (now, draw) = (cursor.cost(), rng.exponential());
        let (limit, penalty) = match self {
            Self::Repair { violation } if !now.is_feasible() => {
                (Score::new(f64::INFINITY).violating(now.violation + draw * violation), None)
            }
            Self::Repair { .. } => (now, None),
            Self::Penalized { value, penalty } if !now.is_feasible() || rng.chance(CROSSING_RATE) => {
                (Score::WORST, Some((penalty, draw * value)))
            }
            Self::Free { value } | Self::Penalized { value, .. } => {
                (Score::new(now.value() + draw * value).violating(now.violation), None)
            }
        };
        let next = cursor.peek(step, limit);
        match penalty {
            Some((penalty, slack)) => next.value() - now.value() + penalty * (next.violation - now.violation) <= slack,
            None => next <= limit,
        }
    }
}
