//! What makes the problem usable from files.

use serde_json::Value;

use super::{Batch, Heuristic};
use crate::Result;
use crate::problems::queues::{Queued, queued_definition};
use crate::scenario::{Definition, Generate, Info, Input, NoParameters};
use crate::schedule::Solution;

pub(super) const INFO: Info = Info {
    heuristics: Heuristic::LISTED,
    rents: true,
    noise: true,
    resources: true,
    dispatches: true,
    template: Some(include_str!("template.yaml")),
    ..Info::new("batch", "independent tasks, each on one core")
};

impl Definition for Batch {
    const INFO: Info = INFO;

    type Parameters = NoParameters;

    fn load(_: &NoParameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.instance()?.clone(), &input.goal)
    }

    queued_definition!();

    fn heuristic(&self, name: &str) -> Result<Solution> {
        Ok(self.present(self.schedule(Heuristic::named(name)?)))
    }

    fn generate(request: &Generate) -> Result<Value> {
        super::generate::generate(request)
    }
}
