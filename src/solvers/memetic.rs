//! The memetic algorithm (Moscato, 1989).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Genetic;
use super::parts::ensure_patience;
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver};

/// A genetic algorithm whose every child is improved by local descent before it competes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Memetic {
    /// The members of a generation, and the children that it has.
    pub population: usize,
    /// `tournament`, `roulette`, `rank`, or the name of a registered selection.
    pub selection: String,
    /// `one-point`, `two-point`, `uniform`, or the name of a registered crossover.
    pub crossover: String,
    /// `guided`, `random`, or the name of a registered mutation.
    pub mutation: String,
    /// The moves per decision that a descent tries in vain before it ends.
    pub descent: f64,
    /// The evaluations per decision without progress, after which it restarts near the best solution.
    pub patience: f64,
}

impl Default for Memetic {
    fn default() -> Self {
        let Genetic { selection, crossover, mutation, .. } = Genetic::default();
        Self { population: 8, selection, crossover, mutation, descent: 2.0, patience: 1000.0 }
    }
}

impl Memetic {
    fn genetic(&self) -> Genetic {
        let Self { population, selection, crossover, mutation, patience, .. } = self.clone();
        Genetic { population, selection, crossover, mutation, patience, mutation_rate: 1.0, ..Genetic::default() }
    }
}

impl Solver for Memetic {
    const NAME: &str = "memetic";
    const ABOUT: &str = "genetic algorithm with local descent on each child";

    fn validate<P: Problem>(&self, problem: &P, operators: &Operators) -> Result<()> {
        ensure_patience("descent", self.descent)?;
        self.genetic().validate(problem, operators)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.genetic().evolve(context, &mut |evaluator, child, context| {
            evaluator.descend(child, self.descent, u64::MAX, context)
        });
    }
}
