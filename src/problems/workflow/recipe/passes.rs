//! Forward-backward improvement (Li and Willis): list schedules made back and forth, each in the order that the last
//! one ran in.

use super::{submit, watched};
use crate::engine::list::{Placing, Scheduler};
use crate::engine::ranks;
use crate::engine::tables::Direction::{self, Backward, Forward};
use crate::problems::workflow::{Plan, Workflow};
use crate::search::{Context, Scored};

/// Passes that follow one another.
const PASSES: usize = 5;
/// More fresh starts than this seldom find anything.
const DRAWS: usize = 200;
/// The toll on contended links is drawn from so many octaves on either side of 1.
const TOLL_OCTAVES: f64 = 4.0;
/// A plan within this share of the best is worth ordering again.
const PROMISING: f64 = 0.5;

/// Starts from the best solution and then afresh.
pub fn search(context: &mut Context<'_, Workflow>) -> Option<()> {
    context.is_running().then_some(())?;
    let problem = context.problem();
    let order = ranks::last_first(&problem.tables, &problem.timeline(&context.best().genome).slots, Forward);
    passes(order, Backward, [0.0, 1.0], context)?;
    (0..DRAWS).try_for_each(|_| draw(context).map(drop))
}

/// The best plan of the passes that start from HEFT's ranks with noise.
pub fn draw(context: &mut Context<'_, Workflow>) -> Option<Plan> {
    context.is_running().then_some(())?;
    let (tables, rng) = (&*context.problem().tables, &mut context.rng);
    let (direction, noise) = (rng.pick(&[Forward, Backward]), 0.5 * rng.unit());
    let order = ranks::noisy(tables, direction, noise, rng);
    let duration_bias = if rng.chance(0.5) { 0.0 } else { rng.between(-0.5, 1.0) * rng.unit() };
    let toll = if tables.contended { libm::exp2(rng.between(-TOLL_OCTAVES, TOLL_OCTAVES)) } else { 0.0 };
    passes(order, direction, [duration_bias, toll], context)
}

/// A `duration_bias` on durations keeps tasks from slow VMs; a negative one keeps those busy.
fn passes(
    mut order: Vec<u32>,
    mut direction: Direction,
    [duration_bias, toll]: [f64; 2],
    context: &mut Context<'_, Workflow>,
) -> Option<Plan> {
    let (problem, mut best) = (context.problem(), None::<Scored<Plan>>);
    let tables = &*problem.tables;
    for _ in 0..PASSES {
        let timeline = watched(context, |give_up| {
            Scheduler::new(tables, direction, Placing::Insert, give_up)
                .minding_links(toll)
                .run(&order, |_, _, duration| duration_bias * duration)
        })?;
        let genome = tables.plan(&timeline, direction);
        let Scored { genome, score } = match tables.contended {
            true => justify(genome, context),
            false => Scored { score: submit(&genome, context), genome },
        };
        best = best.filter(|best| best.score <= score).or(Some(Scored { genome, score }));
        (order, direction) = (ranks::last_first(tables, &timeline.slots, direction), direction.reversed());
    }
    best.map(|best| best.genome)
}

/// Submits a plan for contended links. Its order was made for estimated arrivals, so a promising one is ordered again,
/// on the same VMs, for those that its play gave.
fn justify(genome: Plan, context: &mut Context<'_, Workflow>) -> Scored<Plan> {
    let (problem, mut best) = (context.problem(), Scored { score: submit(&genome, context), genome });
    let is_promising = |value: f64, least: f64| value <= least + PROMISING * least.abs();
    while is_promising(best.score.value(), context.best().score.value()) && context.is_running() {
        let estimate = problem.estimated_from(&best.genome);
        let (tables, mut timeline) = (&*estimate.tables, estimate.tables.play(&best.genome));
        for direction in [Backward, Forward] {
            let mut scheduler = Scheduler::new(tables, direction, Placing::Insert, &|| false);
            for task in ranks::last_first(tables, &timeline.slots, direction.reversed()) {
                scheduler.put(task as usize, timeline.slots[task as usize].vm);
            }
            timeline = scheduler.finish();
        }
        let genome = tables.plan(&timeline, Forward);
        let score = submit(&genome, context);
        if !score.improves_on(&best.score) {
            break;
        }
        best = Scored { genome, score };
    }
    best
}
