//! Differential evolution, rand/1/bin (Storn and Price, 1997): a trial takes a + F (b - c) in each place with
//! probability CR, and in one place for sure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{another, populate, select};
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver, Vectors};
use crate::solvers::parts::{MAX_POPULATION, ensure_share, ensure_within};

/// Textbook differential evolution. A number that leaves its bounds is drawn anew.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DifferentialEvolution {
    /// The members, NP.
    pub population: usize,
    /// The weight of the difference, F.
    pub weight: f64,
    /// The chance that a number comes from the mutant, CR.
    pub crossover_rate: f64,
}

impl Default for DifferentialEvolution {
    fn default() -> Self {
        Self { population: 50, weight: 0.5, crossover_rate: 0.9 }
    }
}

impl Solver for DifferentialEvolution {
    const NAME: &str = "de";
    const ABOUT: &str = "textbook differential evolution, rand/1/bin (Storn and Price)";
    const BLIND: bool = true;
    const VECTORS: bool = true;

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("population", self.population, 4..=MAX_POPULATION)?;
        ensure_within("weight", self.weight, 0.0..=2.0)?;
        ensure_share("crossover_rate", self.crossover_rate)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.run(&mut context.vectors());
    }
}

impl DifferentialEvolution {
    fn run(&self, space: &mut Vectors<'_>) {
        let (mut members, mut scores) = populate(self.population, space);
        let (mut trials, size) = (members.clone(), scores.len());
        while space.is_running() {
            for (own, mut trial) in trials.outer_iter_mut().enumerate() {
                let a = another(size, &[own], &mut space.rng);
                let b = another(size, &[own, a], &mut space.rng);
                let c = another(size, &[own, a, b], &mut space.rng);
                let ([own, a, b, c], sure) = ([own, a, b, c].map(|row| members.row(row)), space.rng.below(trial.len()));
                for (index, value) in trial.iter_mut().enumerate() {
                    let crosses = space.rng.chance(self.crossover_rate) || index == sure;
                    *value = if crosses { a[index] + self.weight * (b[index] - c[index]) } else { own[index] };
                    if !(space.low()[index]..=space.high()[index]).contains(value) {
                        *value = space.draw(index);
                    }
                }
            }
            select(&mut members, &mut scores, &trials, &space.evaluate(trials.view()));
        }
    }
}
