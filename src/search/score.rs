//! How good a solution is.

use std::cmp::Ordering;

use super::{SOME_TERMS, rounding};

/// A violation and up to three objectives, all minimised and compared in that order. So a feasible
/// solution beats an infeasible one whatever the objective's scale.
///
/// ```
/// use metasched::search::Score;
///
/// assert!(Score::new(1e9) < Score::new(1.0).violating(0.01));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Score {
    /// How far the constraints are missed; 0 when feasible.
    pub violation: f64,
    /// The objectives. Those that the problem does not have are 0.
    pub objectives: [f64; Score::MAX_OBJECTIVES],
}

impl Score {
    /// The most objectives that a problem can have.
    pub const MAX_OBJECTIVES: usize = 3;

    /// Worse than any solution.
    pub const WORST: Self = Self { violation: f64::INFINITY, objectives: [f64::INFINITY; 3] };

    /// A feasible score with one objective.
    #[inline]
    pub const fn new(value: f64) -> Self {
        Self { violation: 0.0, objectives: [value, 0.0, 0.0] }
    }

    /// A feasible score with several objectives.
    ///
    /// # Panics
    /// With more than [`MAX_OBJECTIVES`](Self::MAX_OBJECTIVES).
    #[inline]
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = values.into_iter().fuse();
        let objectives = std::array::from_fn(|_| values.next().unwrap_or(0.0));
        assert!(values.next().is_none(), "a score holds at most {} objectives", Self::MAX_OBJECTIVES);
        Self { violation: 0.0, objectives }
    }

    /// The same objectives with a violation.
    #[inline]
    #[must_use]
    pub const fn violating(self, violation: f64) -> Self {
        Self { violation, ..self }
    }

    /// An infinite score in place of one that holds a NaN, which nothing could be compared with.
    #[inline]
    pub(crate) fn comparable(self) -> Self {
        let has_nan = self.violation.is_nan() || self.objectives.iter().any(|value| value.is_nan());
        if has_nan { Self::new(f64::INFINITY).violating(f64::INFINITY) } else { self }
    }

    /// The first objective.
    #[inline]
    pub const fn value(&self) -> f64 {
        self.objectives[0]
    }

    /// Whether every constraint holds.
    #[inline]
    pub fn is_feasible(&self) -> bool {
        self.violation <= 0.0
    }

    /// The order of `<`, made total for sorting.
    #[inline]
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        let objectives = self.objectives.iter().zip(&other.objectives);
        objectives.fold(self.violation.total_cmp(&other.violation), |order, (own, theirs)| {
            order.then_with(|| own.total_cmp(theirs))
        })
    }

    /// Whether it is lower than `other` by more than rounding.
    #[inline]
    pub fn improves_on(&self, other: &Self) -> bool {
        let is_below = |own: f64, theirs: f64| own < theirs && own + rounding(own, SOME_TERMS) < theirs;
        is_below(self.violation, other.violation)
            || (!is_below(other.violation, self.violation) && is_below(self.value(), other.value()))
    }

    /// Whether it equals or [dominates](Self::dominates) `other`.
    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        if self.violation != other.violation {
            return self.violation < other.violation;
        }
        self.objectives.iter().zip(&other.objectives).all(|(own, theirs)| own <= theirs)
    }

    /// Pareto dominance, violation first.
    pub fn dominates(&self, other: &Self) -> bool {
        self != other && self.covers(other)
    }
}

impl From<f64> for Score {
    fn from(value: f64) -> Self {
        Self::new(value)
    }
}

/// A genome and its score.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored<G> {
    /// The solution.
    pub genome: G,
    /// Its score.
    pub score: Score,
}
