//! Moves that keep tasks near the time at which they already run.

use super::Queue;
use crate::encodings::Reassign;
use crate::engine::independent::{QueueModel, Spot};
use crate::search::{Encoding, Rng};

/// The share of moves within one core.
const SAME_CORE: f64 = 0.2;
/// The share of moves to any place in a queue, rather than to one nearby.
const FAR: f64 = 0.2;
/// A place nearby is at most this many tasks away.
const REACH: usize = 2;

/// Sends a task to a place in some queue, or swaps it with the task that is there.
#[inline]
pub(super) fn propose(model: &QueueModel, genome: &[u16], queues: &[Queue], rng: &mut Rng) -> Reassign {
    let (tasks, encoding) = (model.cores.tasks(), &model.encoding);
    let own = model.spot(genome, rng.below(tasks));
    let (task, home) = (own.task(), &queues[own.core()]);
    let core = if rng.chance(SAME_CORE) { own.core() } else { rng.pick(encoding.options(task)) as usize };
    let Queue { spots, finishes, .. } = &queues[core];
    let position = if rng.chance(FAR) {
        rng.below(spots.len() + 1)
    } else {
        let time = home.finishes[home.spots.partition_point(|&spot| spot < own)];
        let near = finishes.partition_point(|&finish| finish < time);
        let (first, last) = (near.saturating_sub(REACH), spots.len().min(near + REACH));
        first + rng.below(last + 1 - first)
    };
    let send =
        |step: Reassign, task: usize, to: Spot| step.and(task, to.core() as u16).and(tasks + task, to.priority());
    match spots.get(position) {
        Some(&other) if other != own && rng.chance(0.5) && encoding.allows(other.task(), own.core() as u16) => {
            send(send(Reassign::default(), task, other), other.task(), own)
        }
        next => {
            let low = position.checked_sub(1).map_or(0, |before| usize::from(spots[before].priority()) + 1);
            let high = next.map_or(model.priorities, |spot| spot.priority().into());
            let priority = (low + rng.below(high.saturating_sub(low))).min(model.priorities - 1);
            send(Reassign::default(), task, Spot::new(core as u16, priority as u16, task))
        }
    }
}
