//! An artificial immune system: CLONALG (de Castro and Von Zuben, 2002).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Flow, MAX_POPULATION, Population, ensure_patience, ensure_within};
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver};

/// Clonal selection (de Castro and Von Zuben, 2002). The better an antibody, the more clones it has
/// and the less they are mutated. A clone that is no worse takes its place, and the worst antibodies
/// make way for new ones.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClonalSelection {
    /// The number of antibodies.
    pub population: usize,
    /// The clones of the best antibody. The one of rank r has an r-th as many.
    pub clones: usize,
    /// The most moves in a clone of the worst antibody. A clone of the best has one.
    pub hypermutation: usize,
    /// How many of the worst are replaced in each generation, by hypermutated copies of the best.
    pub replaced: usize,
    /// The evaluations per decision without progress, after which it restarts near the best solution.
    pub patience: f64,
}

impl Default for ClonalSelection {
    fn default() -> Self {
        Self { population: 4, clones: 24, hypermutation: 2, replaced: 1, patience: 20.0 }
    }
}

impl Solver for ClonalSelection {
    const NAME: &str = "ais";
    const ABOUT: &str = "artificial immune system: clonal selection";

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("population", self.population, 2..=MAX_POPULATION)?;
        ensure_within("clones", self.clones, 1..=MAX_POPULATION)?;
        ensure_within("hypermutation", self.hypermutation, 1..=1000)?;
        ensure_within("replaced", self.replaced, 0..=self.population - 1)?;
        ensure_patience("patience", self.patience)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        _ = self.mature(context);
    }
}

impl ClonalSelection {
    fn mature<P: Problem>(&self, context: &mut Context<'_, P>) -> Flow {
        let mut population = Population::seed(self.population, self.patience, context)?;
        let (mut clone, size) = (population.members[0].clone(), population.members.len());
        loop {
            let Population { members, evaluator, .. } = &mut population;
            for (rank, antibody) in members.iter_mut().enumerate() {
                let most_moves = 1 + (self.hypermutation - 1) * rank / (size - 1);
                for _ in 0..self.clones.div_ceil(rank + 1) {
                    clone.genome.clone_from(&antibody.genome);
                    evaluator.mutate_times(&mut clone.genome, 1 + context.rng.below(most_moves), &mut context.rng);
                    evaluator.assess(&mut clone, context)?;
                    if clone.cost <= antibody.cost {
                        std::mem::swap(antibody, &mut clone);
                    }
                }
            }
            population.sort();
            let Population { members, evaluator, .. } = &mut population;
            let (kept, worst) = members.split_at_mut(size.saturating_sub(self.replaced).max(1));
            for newcomer in worst {
                newcomer.genome.clone_from(&kept[0].genome);
                evaluator.mutate_times(&mut newcomer.genome, self.hypermutation, &mut context.rng);
                evaluator.assess(newcomer, context)?;
            }
            population.sort();
            population.review(context)?;
        }
    }
}
