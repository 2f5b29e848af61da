//! A method of search.

use super::{Context, Genome, Operators, Outcome, Problem, Search, Seed, Stop};
use crate::Result;

/// A search method for any problem. The value holds its parameters.
///
/// ```
/// use metasched::search::{Context, Cursor, Problem, Solver};
///
/// struct HillClimbing;
///
/// impl Solver for HillClimbing {
///     const NAME: &str = "hill-climbing";
///
///     fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
///         let mut walk = context.walk();
///         while context.proceed() {
///             let step = walk.cursor.propose(context.problem(), &mut context.rng);
///             let now = walk.cursor.cost();
///             if walk.cursor.peek(step, now) <= now {
///                 walk.commit(step, context);
///             }
///         }
///     }
/// }
/// ```
pub trait Solver: Sized + Sync {
    /// Its name in files and flags.
    const NAME: &'static str;
    /// One line for `metasched list`.
    const ABOUT: &'static str = "";
    /// Whether it can search for a front over several objectives.
    const PARETO: bool = false;
    /// Whether it always goes without the problem's heuristics and guidance, as a baseline must.
    const BLIND: bool = false;
    /// Whether it searches through [`Context::vectors`], so that an encoding without bounds is refused.
    const VECTORS: bool = false;

    /// Searches until the context says stop.
    fn search<P: Problem>(&self, context: &mut Context<'_, P>);

    /// Refuses parameters that are out of range, or that do not suit the problem.
    fn validate<P: Problem>(&self, _problem: &P, _operators: &Operators) -> Result<()> {
        Ok(())
    }

    /// Searches on one thread, with the defaults. [`Search`] has the other settings.
    ///
    /// # Panics
    ///
    /// Where [`Search::run`] would return an error, such as for a parameter out of range.
    fn solve<P: Problem>(&self, problem: &P, stop: Stop, seed: Seed) -> Outcome<Genome<P>> {
        let outcome = Search::new(problem, stop).seed(seed).run(self);
        outcome.unwrap_or_else(|error| panic!("cannot search: {error}"))
    }
}
