//! A genetic algorithm, then an ant colony (Sun et al.; see `docs/berger.md`).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ants::Colony;
use super::parts::{Evaluator, ensure_share};
use super::{AntColony, Genetic};
use crate::Result;
use crate::search::{Context, Encoding, Operators, Problem, Solver};

/// The genetic algorithm's evaluations per decision, where neither a clock nor a count limits the search.
const UNBUDGETED: u64 = 200;

/// The fusion of Sun et al.: a genetic algorithm's last population lays an ant colony's first pheromone.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GeneticAnts {
    /// The genetic algorithm's share of the budget.
    pub share: f64,
    /// Its parameters.
    pub ga: Genetic,
    /// The colony's parameters.
    pub aco: AntColony,
}

impl Default for GeneticAnts {
    fn default() -> Self {
        Self { share: 0.3, ga: Genetic::default(), aco: AntColony::default() }
    }
}

impl Solver for GeneticAnts {
    const NAME: &str = "ga-aco";
    const ABOUT: &str = "a genetic algorithm whose last population lays an ant colony's first pheromone";

    fn validate<P: Problem>(&self, problem: &P, operators: &Operators) -> Result<()> {
        ensure_share("share", self.share)?;
        self.ga.validate(problem, operators).map_err(|error| error.about("`ga`"))?;
        self.aco.validate(problem, operators).map_err(|error| error.about("`aco`"))
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let unbudgeted = UNBUDGETED * (context.encoding().decisions() as u64 + 1);
        let last = context.portion(self.share, unbudgeted, |context| self.ga.evolve(context, &mut Evaluator::assess));
        if context.is_running() {
            _ = Colony::run(&self.aco, last.as_ref().map_or(&[], |population| &population.members), context);
        }
    }
}
