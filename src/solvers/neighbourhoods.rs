//! Basic variable neighbourhood search (Mladenović and Hansen, 1997).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Flow, Population, ensure_patience, ensure_within};
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver};

/// Shakes its solution by k moves and descends. It goes back to k = 1 after a gain, and on to
/// k + 1 otherwise (Mladenović and Hansen, 1997).
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VariableNeighbourhood {
    /// The largest k.
    pub neighbourhoods: usize,
    /// The moves per decision that a descent tries in vain before it ends.
    pub descent: f64,
    /// The evaluations per decision without progress, after which it restarts near the best solution.
    pub patience: f64,
}

impl Default for VariableNeighbourhood {
    fn default() -> Self {
        Self { neighbourhoods: 4, descent: 3.0, patience: 2000.0 }
    }
}

impl Solver for VariableNeighbourhood {
    const NAME: &str = "vns";
    const ABOUT: &str = "variable neighbourhood search";

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("neighbourhoods", self.neighbourhoods, 1..=1000)?;
        ensure_patience("descent", self.descent)?;
        ensure_patience("patience", self.patience)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        _ = self.run(context);
    }
}

impl VariableNeighbourhood {
    fn run<P: Problem>(&self, context: &mut Context<'_, P>) -> Flow {
        let mut incumbent = Population::seed(1, self.patience, context)?;
        // The start is not shaken: it has yet to reach its own local optimum.
        let (mut trial, mut moves) = (incumbent.members[0].clone(), 0);
        loop {
            let Population { members, evaluator, .. } = &mut incumbent;
            trial.copy(&members[0]);
            evaluator.mutate_times(&mut trial.genome, moves, &mut context.rng);
            evaluator.descend(&mut trial, self.descent, u64::MAX, context)?;
            moves = if trial.cost.improves_on(&members[0].cost) { 1 } else { moves % self.neighbourhoods + 1 };
            incumbent.accept(&mut trial, context)?;
        }
    }
}
