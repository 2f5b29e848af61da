//! A warm start is never lost. A search sees only the genome nearest to a schedule, which may be far worse than the
//! schedule itself, so the checked schedule competes with what the search found.

use crate::model::Sense;
use crate::scenario::Solved;
use crate::schedule::Solution;
use crate::search::{Score, TracePoint};

/// A given schedule's times may be rounded, so it may pass a bound by about this share.
const ROUNDED: f64 = 1e-6;

impl Solved {
    /// Takes the best of the `given` schedules if it beats the solution. With several objectives they join the front.
    pub(super) fn keep_starts(&mut self, mut given: Vec<Solution>, sense: Sense, is_front: bool) {
        given.retain(can_run);
        let best = given.iter().min_by(|one, other| rank(one).total_cmp(&rank(other)));
        if let Some(best) = best.filter(|best| rank(best) < rank(&self.solution)) {
            let (objective, feasible) = (sense.orient(best.score.value()), best.is_feasible());
            let is_passed = |bound: f64| (0.0..=ROUNDED * bound.abs()).contains(&sense.orient(bound - objective));
            self.bound = self.bound.map(|bound| if feasible && is_passed(bound) { objective } else { bound });
            self.impossible = self.impossible.take().filter(|_| !feasible);
            self.trace = vec![TracePoint { evaluations: 0, seconds: 0.0, objective, feasible }];
            self.solution = best.clone();
            self.solution.notes.push("the search found nothing better than its start, which is kept".to_owned());
        }
        if is_front {
            self.extend_front(given);
        }
    }
}

/// Whether it breaks nothing but, perhaps, a deadline or a budget.
fn can_run(solution: &Solution) -> bool {
    solution.objective.is_some() && solution.violations.iter().all(|violation| violation.rule.is_limit())
}

/// The score, made to agree with the checker on what is feasible.
fn rank(solution: &Solution) -> Score {
    let violation = if solution.is_feasible() { 0.0 } else { solution.score.violation.max(f64::MIN_POSITIVE) };
    let mut score = solution.score;
    score.violation = violation;
    score
}
