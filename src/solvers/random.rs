//! Pure random search (Brooks, 1958): the baseline.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::search::{Context, Encoding, Problem, Solver};

/// Keeps the best of uniformly random solutions.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Random {}

impl Solver for Random {
    const NAME: &str = "random";
    const ABOUT: &str = "the best of uniformly random solutions: the baseline";
    const BLIND: bool = true;

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        while context.proceed() {
            let genome = context.encoding().random(&mut context.rng);
            context.offer(&genome, context.problem().evaluate(&genome));
        }
    }
}
