//! A change to a genome, seen as tasks that leave and join queues.

use crate::encodings::{Assignment, Reassign};
use crate::engine::independent::{QueueModel, Spot};

/// A task that leaves its spot, or joins a new one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub spot: Spot,
    pub joins: bool,
}

/// The edits of one change, in the order of the queues.
#[derive(Debug, Default)]
pub(crate) struct Edits(Vec<Edit>);

impl Edits {
    /// Becomes the edits of a move.
    #[inline]
    pub fn read_move(&mut self, model: &QueueModel, genome: &[u16], step: Reassign) {
        self.0.clear();
        let tasks = model.cores.tasks();
        for (gene, _) in step.shifts() {
            let task = if gene < tasks { gene } else { gene - tasks };
            if self.0.iter().all(|edit| edit.spot.task() != task) {
                let old = model.spot(genome, task);
                let after = |gene, old| step.shifts().find(|shift| shift.0 == gene).map_or(old, |shift| shift.1);
                self.push(old, Spot::new(after(task, old.core() as u16), after(tasks + task, old.priority()), task));
            }
        }
        self.0.sort_unstable_by_key(|edit| edit.spot);
    }

    /// Becomes the edits that turn `genome` into `other`.
    pub fn read_difference(&mut self, model: &QueueModel, genome: &[u16], other: &[u16]) {
        self.0.clear();
        let tasks = model.cores.tasks();
        Assignment::differences(genome, other, |gene| {
            let task = if gene < tasks { gene } else { gene - tasks };
            if gene == task || genome[task] == other[task] {
                self.push(model.spot(genome, task), model.spot(other, task));
            }
        });
        self.0.sort_unstable_by_key(|edit| edit.spot);
    }

    #[inline]
    fn push(&mut self, old: Spot, new: Spot) {
        if old != new {
            self.0.extend([Edit { spot: old, joins: false }, Edit { spot: new, joins: true }]);
        }
    }

    /// Each core that changes, with its edits.
    #[inline]
    pub fn by_core(&self) -> impl Iterator<Item = (usize, &[Edit])> {
        self.0.chunk_by(|a, b| a.spot.core() == b.spot.core()).map(|edits| (edits[0].spot.core(), edits))
    }
}
