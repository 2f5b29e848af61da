//! Prices a change where transfers share links. There a change can reach any task, so the whole plan is played, and
//! the saving lies in what is proposed: moves that an estimate does not rule out.

use super::decoder::Decoder;
use super::guide::Proposer;
use super::{Change, Plan, Workflow};
use crate::engine::player::Player;
use crate::engine::tables::Tables;
use crate::model::{Metrics, Slot};
use crate::search::{Cursor, Encoding, Guide, Rng, Score};

/// The most moves that are estimated for one that is played.
const ESTIMATES: usize = 8;
/// A move that is estimated to lose more than this many temperatures is not worth playing.
const TOLERANCE: f64 = 1.5;

/// What came of playing a plan.
#[derive(Clone, Copy)]
struct Priced {
    metrics: Metrics,
    cost: Score,
}

pub(super) struct SharedCursor<'a> {
    problem: &'a Workflow,
    guide: Guide,
    plan: Plan,
    priced: Priced,
    slots: Vec<Slot>,
    /// The tables in which each transfer takes as long as it does in this plan.
    estimate: Tables,
    decoder: Decoder<'a>,
    /// The move whose result the decoder holds.
    peeked: Option<(Change, Priced)>,
    proposer: Proposer<'a>,
    temperature: Option<f64>,
}

impl<'a> SharedCursor<'a> {
    pub fn new(problem: &'a Workflow, plan: Plan, guide: Guide) -> Self {
        let mut decoder = Decoder::new(problem);
        let priced = price(problem, &mut decoder, &plan, guide);
        let (slots, estimate) = (decoder.player.slots.clone(), decoder.player.as_played().clone());
        let proposer = Proposer::new(problem);
        Self { problem, guide, plan, priced, slots, estimate, decoder, peeked: None, proposer, temperature: None }
    }
}

fn price(problem: &Workflow, decoder: &mut Decoder<'_>, plan: &Plan, guide: Guide) -> Priced {
    let metrics = decoder.decode(plan);
    Priced { metrics, cost: problem.cost(&metrics, decoder.usage(), guide) }
}

impl Cursor<Workflow> for SharedCursor<'_> {
    fn genome(&self) -> &Plan {
        &self.plan
    }

    fn score(&self) -> Score {
        self.problem.score(&self.priced.metrics)
    }

    fn cost(&self) -> Score {
        self.priced.cost
    }

    fn peek(&mut self, change: Change, _: Score) -> Score {
        let undo = self.problem.encoding.apply(&mut self.plan, change);
        let priced = price(self.problem, &mut self.decoder, &self.plan, self.guide);
        self.problem.encoding.apply(&mut self.plan, undo);
        self.peeked = Some((change, priced));
        priced.cost
    }

    fn commit(&mut self, change: Change) {
        self.problem.encoding.apply(&mut self.plan, change);
        self.priced = match self.peeked.take() {
            Some((peeked, priced)) if peeked == change => priced,
            _ => price(self.problem, &mut self.decoder, &self.plan, self.guide),
        };
        self.slots.copy_from_slice(&self.decoder.player.slots);
        self.estimate.copy_times(self.decoder.player.as_played());
        self.proposer.forget();
    }

    fn propose(&mut self, problem: &Workflow, rng: &mut Rng) -> Change {
        let Self { plan, slots, estimate, proposer, priced: Priced { cost, .. }, .. } = self;
        if self.guide == Guide::None {
            return problem.encoding.propose(plan, rng);
        }
        let temperature = self.temperature.unwrap_or(0.0);
        let ceiling =
            problem.needs.ceiling(Score::new(cost.value() + TOLERANCE * temperature).violating(cost.violation));
        let (mut player, mut change) =
            (Player::new(estimate), proposer.propose(estimate, plan, slots, temperature, rng));
        for _ in (1..ESTIMATES).filter(|_| ceiling.is_finite()) {
            let undo = problem.encoding.apply(plan, change);
            player.play(plan);
            problem.encoding.apply(plan, undo);
            if player.queues.makespan() <= ceiling && player.slots != *slots {
                break;
            }
            change = proposer.propose(estimate, plan, slots, temperature, rng);
        }
        change
    }

    fn adapt(&mut self, progress: f64, best: Score) {
        self.temperature = self.problem.temperature(self.guide, progress, self.priced.metrics.makespan, best);
    }

    fn temperature(&self) -> Option<f64> {
        self.temperature
    }

    fn assess(&mut self, problem: &Workflow, plan: &Plan) -> (Score, Score) {
        self.peeked = None;
        let Priced { metrics, cost } = price(problem, &mut self.decoder, plan, self.guide);
        (problem.score(&metrics), cost)
    }
}
