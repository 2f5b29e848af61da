//! What is to be optimised.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Context, Cursor, Encoding, FullCursor, Preparation, Score};

/// A problem's solutions.
pub type Genome<P> = <<P as Problem>::Encoding as Encoding>::Genome;
/// A problem's moves.
pub type Move<P> = <<P as Problem>::Encoding as Encoding>::Move;
/// A search that is written for one problem.
pub type Recipe<P> = fn(&mut Context<'_, P>);

/// Where a search starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Init {
    /// From the problem's heuristics.
    #[default]
    Heuristic,
    /// From uniformly random choices.
    Random,
}

/// Whether the problem may steer the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Guide {
    /// With its guiding cost, its guided moves and its ratings.
    #[default]
    Problem,
    /// Not at all: by the score and the encoding's own moves alone.
    None,
}

/// An encoding and a fitness function. Everything else is optional, and buys speed.
pub trait Problem: Sized + Sync {
    /// The space of solutions.
    type Encoding: Encoding;

    /// That space.
    fn encoding(&self) -> &Self::Encoding;

    /// The fitness function. Lower is better.
    fn evaluate(&self, genome: &Genome<Self>) -> Score;

    /// The scores of a whole population, where one call is cheaper than one for each. Solvers of real vectors,
    /// `simple-ga` and `ant-system` use it.
    fn evaluate_batch(&self, _genomes: &[Genome<Self>]) -> Option<Vec<Score>> {
        None
    }

    /// How many of a score's objectives are in use.
    fn objectives(&self) -> usize {
        1
    }

    /// Whether an encoding's [only genome](Encoding::is_singleton) is optimal. With several decisions that is
    /// not assumed: a problem may settle more by a rule, such as the order of the tasks on a machine.
    fn singleton_is_optimal(&self) -> bool {
        self.encoding().decisions() <= 1
    }

    /// Offers starting solutions and a bound. It runs once before each search, on the search's clock.
    fn prepare(&self, _preparation: &mut Preparation<'_, Self>) {}

    /// An evaluator that stands at `start`. Override it to price moves by their deltas. Under
    /// [`Guide::None`] its cost must be the score, and its moves the encoding's own.
    fn cursor(&self, start: Genome<Self>, _guide: Guide) -> impl Cursor<Self> {
        FullCursor::new(self, start)
    }

    /// Appends the options of a decision that are worth trying, each with a positive desirability.
    /// Appending none leaves them all equal.
    fn shortlist(&self, _decision: usize, _rated: &mut Vec<(u32, f64)>) {}

    /// A search that does better on this problem than annealing alone. `auto` runs it, and anneals
    /// with any budget that it leaves.
    fn recipe(&self) -> Option<Recipe<Self>> {
        None
    }

    /// The same for several objectives. `auto` runs it in place of NSGA-II, unless the search starts at random.
    fn front_recipe(&self) -> Option<Recipe<Self>> {
        None
    }
}

/// Whether a problem has anything to steer with, so that [`Guide`] makes a difference.
pub(crate) fn can_guide<P: Problem>(problem: &P) -> bool {
    fn is_plain<P: Problem, C: Cursor<P>>(_: impl FnOnce(Genome<P>) -> C) -> bool {
        C::is_plain()
    }
    let mut rated = Vec::new();
    !is_plain(|start| problem.cursor(start, Guide::Problem))
        || problem.recipe().is_some()
        || (0..problem.encoding().decisions()).any(|decision| {
            problem.shortlist(decision, &mut rated);
            !rated.is_empty()
        })
}
