//! A cursor that keeps the search's best solution up to date as it moves.

use super::{Context, Cursor, Encoding, Move, Problem};

/// A [`Cursor`] whose improvements reach the [`Context`] without a copy of the genome for each.
pub struct Walk<P: Problem, C> {
    /// The cursor. Commit through [`Walk::commit`].
    pub cursor: C,
    /// The moves from the context's best genome to the cursor's, while `anchor` says which best that is.
    journal: Vec<Move<P>>,
    anchor: Option<u64>,
    /// Past this many moves, one copy is cheaper than replaying them.
    capacity: usize,
}

impl<P: Problem, C: Cursor<P>> Walk<P, C> {
    /// Starts a walk, and offers its first solution.
    pub fn new(cursor: C, context: &mut Context<'_, P>) -> Self {
        context.offer(cursor.genome(), cursor.score());
        let capacity = context.encoding().decisions() / 32;
        Self { cursor, journal: Vec::with_capacity(capacity + 1), anchor: None, capacity }
    }

    /// Makes a move. Returns whether it gave a new best solution.
    #[inline]
    pub fn commit(&mut self, step: Move<P>, context: &mut Context<'_, P>) -> bool {
        self.cursor.commit(step);
        if self.journal.len() >= self.capacity {
            self.anchor = None;
        } else if self.anchor.is_some() {
            self.journal.push(step);
        }
        let (score, genome, encoding) = (self.cursor.score(), self.cursor.genome(), context.encoding());
        let improved = score < context.to_beat
            && context.improve(genome, score, |best, revision| match self.anchor == Some(revision) {
                true => self.journal.iter().for_each(|&step| _ = encoding.apply(best, step)),
                false => best.clone_from(genome),
            });
        if improved {
            self.journal.clear();
            self.anchor = Some(context.revision());
        }
        improved
    }
}
