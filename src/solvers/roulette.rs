//! The migration rule of Mokhtari et al., made general: P(option) is in proportion to rank x desirability.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Choices, Flow, Patience, Population, ensure_patience, ensure_share, ensure_within, unless_stopped};
use crate::Result;
use crate::search::{Context, Cursor, Encoding, Guide, Operators, Problem, Solver, Walk, ensure_discrete};

/// A walk is cut after this many evaluations per decision, for islands to trade their best.
const LONGEST_WALK: f64 = 500.0;

/// Keeps a rank for each option of each decision. A decision draws alternatives by roulette over the
/// ranks. The first that lowers the cost is taken and gains rank, and each other one loses a rank,
/// down to 1. When nothing helps any more, a few choices are forced and the ranks guide the repair.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Roulette {
    /// The most alternatives that a decision draws in its turn.
    pub probes: usize,
    /// The ranks that a successful option gains.
    pub reward: u32,
    /// The share of turns that go to the problem's own moves, such as swaps, whose choices are ranked
    /// in the same way. By default it is 0.75, and 0 under `guide: none`.
    pub proposals: Option<f64>,
    /// The evaluations per decision without progress, after which choices are forced.
    pub patience: f64,
}

impl Default for Roulette {
    fn default() -> Self {
        Self { probes: 2, reward: 1, proposals: None, patience: 5.0 }
    }
}

impl Solver for Roulette {
    const NAME: &str = "roulette";
    const ABOUT: &str = "roulette choice over ranks that rise and fall with each outcome";

    fn validate<P: Problem>(&self, problem: &P, _: &Operators) -> Result<()> {
        ensure_discrete(problem.encoding())?;
        ensure_within("probes", self.probes, 1..=1000)?;
        ensure_within("reward", self.reward, 0..=1000)?;
        ensure_share("proposals", self.proposals.unwrap_or(0.0))?;
        ensure_patience("patience", self.patience)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        _ = self.run(context);
    }
}

impl Roulette {
    fn run<P: Problem>(&self, context: &mut Context<'_, P>) -> Flow {
        let mut incumbent = Population::seed(1, 100.0 * self.patience, context)?;
        let (mut ranks, mut trial) = (Choices::new(context, 1.0), incumbent.members[0].clone());
        loop {
            incumbent.evaluator.go_to(&trial.genome, None, context)?;
            let walk = &mut incumbent.evaluator.walk;
            let has_settled = self.migrate(walk, &mut ranks, context)?;
            trial.genome.clone_from(walk.cursor.genome());
            incumbent.evaluator.assess(&mut trial, context)?;
            incumbent.accept(&mut trial, context)?;
            trial.copy(&incumbent.members[0]);
            let forced = if has_settled { 1 + context.rng.below(4) } else { 0 };
            incumbent.evaluator.mutate_times(&mut trial.genome, forced, &mut context.rng);
        }
    }

    /// Gives decisions their turns, and says whether it ended for lack of progress.
    fn migrate<P: Problem>(
        &self,
        walk: &mut Walk<P, impl Cursor<P>>,
        ranks: &mut Choices<'_, P>,
        context: &mut Context<'_, P>,
    ) -> Flow<bool> {
        let (problem, encoding) = (context.problem(), context.encoding());
        let proposals = self.proposals.unwrap_or(if context.guide() == Guide::Problem { 0.75 } else { 0.0 });
        let (mut patience, length) = (Patience::new(self.patience, context), Patience::new(LONGEST_WALK, context));
        while !patience.is_spent(context.evaluations()) && !length.is_spent(context.evaluations()) {
            let decision = context.rng.below(encoding.decisions());
            let draws = decision < encoding.decisions() && !context.rng.chance(proposals);
            for _ in 0..self.probes {
                unless_stopped(context.proceed())?;
                let (genome, rng) = (walk.cursor.genome(), &mut context.rng);
                let drawn = draws.then(|| ranks.draw(decision, Some(encoding.choice(genome, decision)), rng));
                let step = drawn.and_then(|option| encoding.move_to(genome, decision, option));
                // A decision with nowhere to go yields its turn to the problem.
                let step = step.unwrap_or_else(|| walk.cursor.propose(problem, rng));
                let now = walk.cursor.cost();
                let cost = walk.cursor.peek(step, now);
                let helps = patience.note(now, cost, context.evaluations());
                encoding.attributes(walk.cursor.genome(), step, |decision, option| {
                    if helps {
                        *ranks.admit(decision, option) += self.reward as f32;
                    } else if let Some(rank) = ranks.find(decision, option) {
                        *rank = (*rank - 1.0).max(1.0);
                    }
                });
                if cost <= now {
                    walk.commit(step, context);
                    break;
                }
            }
        }
        unless_stopped(context.is_running()).map(|()| patience.is_spent(context.evaluations()))
    }
}
