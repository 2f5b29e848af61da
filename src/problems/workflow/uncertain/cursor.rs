//! Guidance for any solver under noise: moves that a few draws do not rule out.

use super::Uncertain;
use crate::problems::workflow::{Change, Plan};
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

/// The most moves that get a glance for one that gets all draws.
const GLANCES: usize = 24;

struct Screened<P, C> {
    inner: C,
    /// The problem under a few draws, and the moves that it may look at. It is made when it is first needed.
    glance: Option<(P, usize)>,
}

/// A cursor that prices as `inner` does, and chooses among its moves.
pub fn screened<'a, P: Uncertain + 'a>(inner: impl Cursor<P> + 'a, guide: Guide) -> Box<dyn Cursor<P> + 'a> {
    if guide == Guide::Problem { Box::new(Screened { inner, glance: None }) } else { Box::new(inner) }
}

impl<P: Uncertain, C: Cursor<P>> Cursor<P> for Screened<P, C> {
    fn genome(&self) -> &Plan {
        self.inner.genome()
    }

    fn score(&self) -> Score {
        self.inner.score()
    }

    fn peek(&mut self, change: Change, limit: Score) -> Score {
        self.inner.peek(change, limit)
    }

    fn commit(&mut self, change: Change) {
        self.inner.commit(change);
    }

    fn assume(&mut self, score: Score) {
        self.inner.assume(score);
    }

    fn propose(&mut self, problem: &P, rng: &mut Rng) -> Change {
        let (mut plan, mut change) = (self.inner.genome().clone(), self.inner.propose(problem, rng));
        if self.glance.is_none()
            && let Some((risk, (fleet, plan, _))) = problem.risk().zip(problem.isolate(&plan))
        {
            let glance = risk.glance(0, &fleet, &plan, &problem.assess(risk, &fleet, &plan));
            self.glance = Some((problem.variant(Some(glance), 0.0), risk.glances(&fleet).min(GLANCES)));
        }
        let Some((glance, glances @ 2..)) = &self.glance else { return change };
        let now = glance.evaluate(&plan);
        for _ in 0..*glances {
            let undo = problem.encoding().apply(&mut plan, change);
            if glance.evaluate(&plan) < now {
                break;
            }
            problem.encoding().apply(&mut plan, undo);
            change = self.inner.propose(problem, rng);
        }
        change
    }
}
