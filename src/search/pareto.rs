//! The Pareto filter: a point stays unless another is at least as good in every objective.

use super::{SOME_TERMS, Score, rounding};

/// The items that no other equals or dominates, by their first objective.
pub(crate) fn non_dominated<T>(mut items: Vec<T>, score: impl Fn(&T) -> Score) -> Vec<T> {
    items.sort_by(|one, other| score(one).total_cmp(&score(other)));
    let mut front = Vec::new();
    for item in items {
        if make_room(&mut front, score(&item), &score) {
            front.push(item);
        }
    }
    front
}

/// Says whether a `new` score belongs on a front, and if so drops the members that it dominates.
pub(crate) fn make_room<T>(front: &mut Vec<T>, new: Score, score: impl Fn(&T) -> Score) -> bool {
    let at_worst = rounded_up(new);
    let belongs = !front.iter().any(|kept| score(kept).covers(&at_worst));
    if belongs {
        front.retain(|kept| !new.covers(&rounded_up(score(kept))));
    }
    belongs
}

/// Sums taken in another order differ in their last digits, and that is no trade-off.
#[inline]
fn rounded_up(score: Score) -> Score {
    Score { objectives: score.objectives.map(|value| value + rounding(value, SOME_TERMS)), ..score }
}
