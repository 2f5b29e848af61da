//! Tries every schedule of a tiny instance.

use super::Batch;
use super::general::GeneralCursor;
use crate::encodings::Reassign;
use crate::search::{Context, Encoding, Guide, Walk};

/// This many take a few hundredths of a second.
const MOST_SCHEDULES: u64 = 1 << 18;

/// How many genomes there are, if they are few.
pub(super) fn count(batch: &Batch) -> Option<u64> {
    let widen = |count: u64, task| {
        Some(count * batch.model.cores.encoding.options(task).len() as u64).filter(|&count| count <= MOST_SCHEDULES)
    };
    (0..batch.model.cores.tasks()).try_fold(1, widen)
}

/// Counts through the genomes as an odometer does.
pub(super) fn search(context: &mut Context<'_, Batch>) {
    let (batch, encoding) = (context.problem(), context.encoding());
    let mut walk = Walk::new(GeneralCursor::new(batch, encoding.build(|_, open| open[0]), Guide::None), context);
    let free = (0..encoding.decisions()).filter(|&task| encoding.options(task).len() > 1);
    let mut wheels = Vec::from_iter(free.map(|task| (task, 0)));
    let mut turning = 0;
    while let Some((task, place)) = wheels.get_mut(turning).filter(|_| context.proceed()) {
        let options = encoding.options(*task);
        *place = (*place + 1) % options.len();
        walk.commit(Reassign::one(*task, options[*place] as u16), context);
        turning = if *place == 0 { turning + 1 } else { 0 };
    }
}
