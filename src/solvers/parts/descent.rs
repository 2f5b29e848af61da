//! Local descent, and knowing when to give up.

use super::{Evaluator, Flow, Member, unless_stopped};
use crate::search::{Context, Cursor, Encoding, Genome, Problem, Score};

/// Counts the evaluations since the cost last fell.
pub struct Patience {
    pub(super) limit: u64,
    since: u64,
}

impl Patience {
    /// Small problems have more moves for each decision, so they get this many decisions' worth extra.
    const EXTRA_DECISIONS: usize = 16;

    pub fn new<P: Problem>(per_decision: f64, context: &Context<'_, P>) -> Self {
        let limit = per_decision * (context.encoding().decisions() + Self::EXTRA_DECISIONS) as f64;
        Self { limit: limit.ceil() as u64, since: context.evaluations() }
    }

    /// Notes a change of cost, and says whether it fell by more than rounding.
    #[inline]
    pub fn note(&mut self, before: Score, after: Score, evaluations: u64) -> bool {
        let fell = after.improves_on(&before);
        if fell {
            self.renew(evaluations);
        }
        fell
    }

    pub fn renew(&mut self, evaluations: u64) {
        self.since = evaluations;
    }

    #[inline]
    pub fn is_spent(&self, evaluations: u64) -> bool {
        evaluations - self.since >= self.limit
    }
}

impl<'a, P: Problem> Evaluator<'a, P> {
    /// Takes every proposed move that is no worse, until `patience` evaluations per decision have
    /// brought nothing or `most` are made. Then assesses the result.
    pub fn descend(
        &mut self,
        member: &mut Member<Genome<P>>,
        patience: f64,
        most: u64,
        context: &mut Context<'a, P>,
    ) -> Flow {
        self.go_to(&member.genome, None, context)?;
        let walk = &mut self.walk;
        let (mut patience, end) = (Patience::new(patience, context), context.evaluations().saturating_add(most));
        let mut now = walk.cursor.cost();
        while context.evaluations() < end && !patience.is_spent(context.evaluations()) && context.proceed() {
            let step = walk.cursor.propose(context.problem(), &mut context.rng);
            let cost = walk.cursor.peek(step, now);
            if cost <= now {
                walk.commit(step, context);
                patience.note(now, cost, context.evaluations());
                now = walk.cursor.cost();
            }
        }
        unless_stopped(context.is_running())?;
        member.genome.clone_from(walk.cursor.genome());
        self.assess(member, context)
    }
}
