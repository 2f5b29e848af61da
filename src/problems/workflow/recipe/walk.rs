//! Annealing where a step is a whole schedule, and so has no inverse and no delta.

use crate::search::{Context, Problem, Score};

/// The first temperature, as a share of the objective. Tuned on the Pegasus workflows under deadlines.
const TEMPERATURE: f64 = 0.015;

/// Walks from `current` for up to `steps`, while `next` gives a neighbour. The temperature falls with the square of
/// the budget that is left, and a violation's penalty adapts so that the walk stays near the constraints' edge.
pub fn walk<P: Problem, T>(
    mut current: (Score, T),
    steps: usize,
    context: &mut Context<'_, P>,
    mut next: impl FnMut(&T, &mut Context<'_, P>) -> Option<(Score, T)>,
) {
    let mut penalty = 4.0;
    for step in 0..steps {
        let left = 1.0 - context.progress().unwrap_or(0.0).max(step as f64 / steps as f64);
        let Some(next) = next(&current.1, context) else { return };
        let (now, then) = (current.0, next.0);
        penalty = f64::clamp(penalty * if now.is_feasible() { 0.99 } else { 1.03 }, 1.0, 1e4);
        let delta = (then.value() - now.value()) / now.value().abs().max(f64::MIN_POSITIVE)
            + penalty * (then.violation - now.violation);
        if delta <= TEMPERATURE * left * left * context.rng.exponential() {
            current = next;
        }
    }
}
