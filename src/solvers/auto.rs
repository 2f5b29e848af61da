//! The default solver: the problem's own search, or what suits its genome, and then simulated annealing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::annealing::anneal_adaptively;
use super::{Annealing, LShade, Nsga2};
use crate::search::{Context, Encoding, Guide, Init, Problem, Solver, all_bounds, can_guide};

/// The share of the budget that differential evolution gets on reals alone, and on reals beside other genes.
const ON_REALS: f64 = 0.95;
const ON_MIXED: f64 = 0.3;
/// Its evaluations for each decision, where neither a clock nor a count limits the search.
const UNBUDGETED: u64 = 10_000;

/// Runs the problem's own [`recipe`](Problem::recipe), or [`LShade`] where there are reals, and anneals
/// with the budget that is left. With several objectives it runs [`Nsga2`].
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Auto {}

impl Solver for Auto {
    const NAME: &str = "auto";
    const ABOUT: &str = "the problem's own search, or else what suits its genome; the default";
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
        } else if let Some(share) = share_of_evolution(context.encoding()) {
            let unbudgeted = UNBUDGETED * context.encoding().decisions() as u64;
            context.portion(share, unbudgeted, |context| LShade::default().search(context));
        }
        if context.encoding().neighbourhoods() > 1 && !can_guide(context.problem()) {
            anneal_adaptively(context);
        } else {
            Annealing::default().search(context);
        }
    }
}

/// None without reals, or with genes that no real can stand for.
fn share_of_evolution(encoding: &impl Encoding) -> Option<f64> {
    let reals = (0..encoding.decisions()).filter(|&decision| encoding.options(decision).is_empty()).count();
    let share = if reals == encoding.decisions() { ON_REALS } else { ON_MIXED };
    (reals > 0 && all_bounds(encoding).is_ok()).then_some(share)
}
