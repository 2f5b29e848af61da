//! Checks a problem's fast paths against its plain fitness function, in one call.
//!
//! ```
//! use metasched::encodings::Permutation;
//! use metasched::search::{Problem, Score, testkit};
//!
//! struct Sorting(Permutation);
//!
//! impl Problem for Sorting {
//!     type Encoding = Permutation;
//!
//!     fn encoding(&self) -> &Permutation {
//!         &self.0
//!     }
//!
//!     fn evaluate(&self, order: &Vec<u32>) -> Score {
//!         Score::new(order.windows(2).filter(|pair| pair[0] > pair[1]).count() as f64)
//!     }
//! }
//!
//! testkit::check(&Sorting(Permutation::new(8)))?;
//! # Ok::<(), metasched::Error>(())
//! ```

mod deltas;
mod genomes;

use self::deltas::Trial;
use super::{Clock, Encoding, Guide, Init, Preparation, Problem, Rng, Score, Seed, Settings};
use crate::error::ensure;
use crate::{Error, Result};

/// Runs the default [`Checks`]. The error names the first move that disagrees.
pub fn check<P: Problem>(problem: &P) -> Result<()> {
    Checks::default().run(problem)
}

/// Seeded walks, from a random solution and from the best start, under each [`Guide`]. They check that:
///
/// - `peek`, `commit` and `assess` agree with each other and with a full evaluation;
/// - `peek` is exact up to its `limit`, and neither it nor `assess` moves the cursor;
/// - `apply` returns the move that undoes it;
/// - `build`, `choice`, `move_to`, `decode`, `attributes`, `shortlist` and the crossovers keep to the options;
/// - no feasible solution is below the bound;
/// - the same seed gives the same starts, moves and costs.
#[derive(Clone, Copy, Debug)]
pub struct Checks {
    /// The walks' seed.
    pub seed: Seed,
    /// The moves in each walk.
    pub moves: usize,
    /// How far two figures may differ by rounding: relatively, or absolutely for figures below 1.
    pub tolerance: f64,
}

impl Default for Checks {
    fn default() -> Self {
        Self { seed: Seed(1), moves: 150, tolerance: 1e-9 }
    }
}

impl Checks {
    /// Checks a problem. The error names the first move that disagrees.
    pub fn run<P: Problem>(&self, problem: &P) -> Result<()> {
        genomes::check_encoding(problem.encoding(), &mut Rng::new(self.seed))?;
        for (guide, name) in [(Guide::None, "none"), (Guide::Problem, "problem")] {
            let walks = || self.walks(problem, guide);
            let repeated = walks().and_then(|first| repeats(&first, &walks()?));
            repeated.map_err(|error| error.about(format_args!("guide `{name}`")))?;
        }
        genomes::check_shortlists(problem)
    }

    /// Returns a line for each move made.
    fn walks<P: Problem>(&self, problem: &P, guide: Guide) -> Result<Vec<String>> {
        let (clock, mut rng, mut log) = (Clock::start(&Settings::default()), Rng::new(self.seed), Vec::new());
        let mut preparation = Preparation::new(problem, &clock, Init::Heuristic, guide);
        problem.prepare(&mut preparation);
        for start in &preparation.starts {
            genomes::check_valid(problem.encoding(), &start.genome).map_err(|error| error.about("a start"))?;
        }
        let best = preparation.best().map(|best| ("the best start", best.genome.clone()));
        for (origin, start) in [("a random solution", problem.encoding().random(&mut rng))].into_iter().chain(best) {
            let cursor = problem.cursor(start.clone(), guide);
            let mut trial = Trial { checks: self, problem, guide, bound: preparation.bound, cursor, rng: &mut rng };
            trial.walk(&start, &mut log).map_err(|error| error.about(format_args!("from {origin}")))?;
        }
        Ok(log)
    }

    fn is_near(&self, one: f64, other: f64) -> bool {
        let scale = one.abs().min(other.abs()).max(1.0);
        one == other || (one - other).abs() <= self.tolerance * scale
    }

    fn are_near(&self, one: Score, other: Score) -> bool {
        let mut objectives = one.objectives.iter().zip(other.objectives);
        self.is_near(one.violation, other.violation) && objectives.all(|(&one, other)| self.is_near(one, other))
    }

    /// Requires two named scores to be the same but for rounding.
    fn agree(&self, (name, score): (&str, Score), (other_name, other): (&str, Score)) -> Result<()> {
        ensure(self.are_near(score, other), format_args!("{name} is {score:?}, but {other_name} is {other:?}"))
    }
}

fn repeats(first: &[String], second: &[String]) -> Result<()> {
    match first.iter().zip(second).find(|(first, second)| first != second) {
        Some((first, second)) => Err(Error::new(format!("the same seed gave {first}, and then {second}"))),
        None => Ok(()),
    }
}
