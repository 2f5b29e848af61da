//! What makes the problem usable from files.

use serde_json::Value;

use super::{Batch, Heuristic, bounds};
use crate::Result;
use crate::scenario::{Definition, Generate, Info, Input, NoParameters};
use crate::schedule::{Criteria, Row, Solution, replay};

pub(super) const INFO: Info = Info {
    heuristics: Heuristic::LISTED,
    template: Some(include_str!("template.yaml")),
    ..Info::new("batch", "independent tasks, each on one core")
};

impl Definition for Batch {
    const INFO: Info = INFO;

    type Parameters = NoParameters;

    fn load(_: &NoParameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.instance()?.clone(), &input.goal)
    }

    fn criteria(&self) -> Option<&Criteria> {
        Some(&self.criteria)
    }

    fn solution(&self, genome: &Vec<u16>) -> Solution {
        self.criteria.solution(&self.cores.instance, self.timeline(genome), &[])
    }

    fn heuristic(&self, name: &str) -> Result<Solution> {
        Ok(self.criteria.solution(&self.cores.instance, self.schedule(Heuristic::named(name)?), &[]))
    }

    /// Tasks that the rows leave out, or put on a VM that is gone, go where they finish first.
    fn encode(&self, rows: &[Row]) -> Result<Vec<u16>> {
        Ok(self.genome(&replay(&self.cores.instance, rows)?.slots))
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        let instance = &self.cores.instance;
        Ok(self.criteria.check(instance, replay(instance, rows)?, |_| Vec::new()))
    }

    fn impossible(&self) -> Option<String> {
        let makespan = if self.minds_makespan() { self.guidance().bound } else { 0.0 };
        bounds::impossible(&self.cores, &self.criteria, makespan)
    }

    fn generate(request: &Generate) -> Result<Value> {
        super::generate::generate(request)
    }
}
