//! The cursor that suits a goal.

use super::Batch;
use super::general::GeneralCursor;
use super::makespan::LagrangianCursor;
use crate::encodings::Reassign;
use crate::problems::queues::QueueCursor;
use crate::search::{Cursor, Rng, Score};

pub(super) enum BatchCursor<'a> {
    Lagrangian(LagrangianCursor<'a>),
    General(Box<GeneralCursor<'a>>),
    Ordered(Box<QueueCursor<'a, Batch>>),
}

macro_rules! either {
    ($self:ident, $cursor:ident => $call:expr) => {
        match $self {
            Self::Lagrangian($cursor) => $call,
            Self::General($cursor) => $call,
            Self::Ordered($cursor) => $call,
        }
    };
}

impl Cursor<Batch> for BatchCursor<'_> {
    #[inline]
    fn genome(&self) -> &Vec<u16> {
        either!(self, cursor => cursor.genome())
    }

    #[inline]
    fn score(&self) -> Score {
        either!(self, cursor => cursor.score())
    }

    #[inline]
    fn cost(&self) -> Score {
        either!(self, cursor => cursor.cost())
    }

    #[inline(always)]
    fn peek(&mut self, step: Reassign, limit: Score) -> Score {
        either!(self, cursor => cursor.peek(step, limit))
    }

    #[inline]
    fn commit(&mut self, step: Reassign) {
        either!(self, cursor => cursor.commit(step));
    }

    #[inline(always)]
    fn propose(&mut self, problem: &Batch, rng: &mut Rng) -> Reassign {
        either!(self, cursor => cursor.propose(problem, rng))
    }

    #[inline]
    fn assess(&mut self, problem: &Batch, genome: &Vec<u16>) -> (Score, Score) {
        either!(self, cursor => cursor.assess(problem, genome))
    }

    fn adapt(&mut self, progress: f64, best: Score) {
        either!(self, cursor => cursor.adapt(progress, best));
    }

    fn temperature(&self) -> Option<f64> {
        either!(self, cursor => cursor.temperature())
    }
}
