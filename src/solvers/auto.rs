//! The default solver: the problem's own search, then simulated annealing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Annealing, Nsga2};
use crate::search::{Context, Guide, Init, Problem, Solver};

/// Runs the problem's own [`recipe`](Problem::recipe), and anneals with the budget that is left. With
/// several objectives it runs [`Nsga2`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Auto {}

impl Solver for Auto {
    const NAME: &str = "auto";
    const ABOUT: &str = "the problem's own search, or else annealing; the default";
    const PARETO: bool = true;

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        if context.problem().objectives() > 1 {
            let is_guided = context.init() == Init::Heuristic && context.guide() == Guide::Problem;
            return match context.problem().front_recipe().filter(|_| is_guided) {
                Some(recipe) => recipe(context),
                None => Nsga2::default().search(context),
            };
        }
        if !context.take_start() {
            return;
        }
        if let Some(recipe) = context.problem().recipe().filter(|_| context.guide() == Guide::Problem) {
            recipe(context);
        }
        Annealing::default().search(context);
    }
}
