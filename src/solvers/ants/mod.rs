//! The MAX-MIN ant system (Stützle and Hoos, 2000): P(option) is in proportion to trail x desirability^beta, and
//! trail = (1 - evaporation) x trail + evaporation x [the best solution has the option], kept above a floor.

mod colony;
mod pheromone;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use self::colony::Colony;
use super::parts::{MAX_POPULATION, ensure_patience, ensure_share, ensure_within};
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver, ensure_discrete};

/// The most decisions that an ant makes, so that no single ant can hold up the clock.
const MAX_REBUILT: usize = 1 << 14;

/// The MAX-MIN ant system (Stützle and Hoos, 2000). Ants choose by roulette over pheromone and the
/// problem's desirability. Only the best solution deposits, and trails are kept between two limits.
///
/// ```
/// let solver = metasched::solvers::AntColony { ants: 30, evaporation: 0.05, ..Default::default() };
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AntColony {
    /// The ants in an iteration.
    pub ants: usize,
    /// The share of a trail that evaporates in an iteration.
    pub evaporation: f64,
    /// The power that the problem's desirability is raised to.
    pub beta: f64,
    /// The chance that an ant repeats the best solution once the trails have converged. It sets their floor.
    pub p_best: f64,
    /// The decisions that an ant makes anew, keeping the best solution's choices in the rest.
    /// By default it is 4, and all of them under `guide: none`.
    pub rebuild: Option<usize>,
    /// The moves of local descent for each ant, all spent on the best ants. By default it is 16, and 0
    /// under `guide: none`.
    pub local_search: Option<u32>,
    /// The evaluations per decision without progress, after which it restarts near the best solution.
    pub patience: f64,
}

impl Default for AntColony {
    fn default() -> Self {
        Self { ants: 16, evaporation: 0.3, beta: 1.0, p_best: 0.3, rebuild: None, local_search: None, patience: 100.0 }
    }
}

impl Solver for AntColony {
    const NAME: &str = "aco";
    const ABOUT: &str = "ant colony: the MAX-MIN ant system";

    fn validate<P: Problem>(&self, problem: &P, _: &Operators) -> Result<()> {
        ensure_discrete(problem.encoding())?;
        ensure_within("ants", self.ants, 1..=MAX_POPULATION)?;
        ensure_share("evaporation", self.evaporation)?;
        ensure_within("beta", self.beta, 0.0..=100.0)?;
        ensure_within("p_best", self.p_best, 0.000_001..=0.999)?;
        ensure_within("rebuild", self.rebuild.unwrap_or(1), 1..=MAX_REBUILT)?;
        ensure_patience("patience", self.patience)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        _ = Colony::run(self, &[], context);
    }
}
