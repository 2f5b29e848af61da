//! Measures how much a problem's moves change its cost.

use crate::search::{Context, Cursor, Problem, Score, Walk, rounding};

/// Changes to see before the scale is trusted.
const SAMPLE: usize = 200;
/// The most of a cycle that goes on looking for them.
const SHARE: f64 = 0.04;
/// The additions over which a cursor's cost may have drifted.
const DRIFT: usize = 10_000;

/// The size of a small change in the objective and in the violation; 0 until one has been seen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scale {
    pub value: f64,
    pub violation: f64,
}

impl Scale {
    /// Takes the lower quartiles of the changes met on a short descent.
    pub fn measure<P: Problem>(&mut self, walk: &mut Walk<P, impl Cursor<P>>, context: &mut Context<'_, P>) {
        let (mut values, mut violations) = (Vec::new(), Vec::new());
        for tried in 1_u64.. {
            let enough = values.len().max(violations.len()) >= SAMPLE;
            if enough || (tried % 16 == 0 && context.progress() > Some(SHARE)) || !context.proceed() {
                break;
            }
            let step = walk.cursor.propose(context.problem(), &mut context.rng);
            let (now, next) = (walk.cursor.cost(), walk.cursor.peek(step, Score::WORST));
            values.extend(change(now.value(), next.value()));
            violations.extend(change(now.violation, next.violation));
            if next <= now {
                walk.commit(step, context);
            }
        }
        self.value = lower_quartile(values).unwrap_or(self.value);
        self.violation = lower_quartile(violations).unwrap_or(self.violation);
    }
}

/// The size of a change that is more than rounding.
pub(super) fn change(from: f64, to: f64) -> Option<f64> {
    Some((to - from).abs()).filter(|&change| change.is_finite() && change > rounding(from, DRIFT))
}

fn lower_quartile(mut changes: Vec<f64>) -> Option<f64> {
    changes.sort_by(f64::total_cmp);
    changes.get(changes.len() / 4).copied()
}
