//! What the solvers share.

mod choices;
mod descent;
mod evaluator;
mod population;
mod ranges;

pub(super) use choices::Choices;
pub(super) use descent::Patience;
pub(super) use evaluator::{Evaluator, Member, shake};
pub(super) use population::{Population, affordable};
pub(super) use ranges::{MAX_POPULATION, ensure_patience, ensure_share, ensure_within};

/// The context has said stop. Passing this up with `?` ends a solver from any depth.
pub(super) struct Stopped;

/// The result of work that the end of the search can cut short.
pub(super) type Flow<T = ()> = Result<T, Stopped>;

/// Turns the context's answer into a [`Flow`].
#[inline]
pub(super) fn unless_stopped(goes_on: bool) -> Flow {
    if goes_on { Ok(()) } else { Err(Stopped) }
}
