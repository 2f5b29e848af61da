//! The typed way to give a problem a name in files.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Choice, Generate, Info, Input};
use crate::Result;
use crate::schedule::{Criteria, Row, Solution, decisions};
use crate::search::{Encoding, Genome, Problem};

/// The parameters of a problem that has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoParameters {}

/// A [`Problem`] that run files can name. Only [`load`](Self::load) is required.
pub trait Definition: Problem + Send + 'static {
    /// Its name, and what it adds to files.
    const INFO: Info;

    /// What `problem: {name: {...}}` holds.
    type Parameters: DeserializeOwned + Serialize + JsonSchema + Send + Sync;

    /// Builds the problem. This runs for every run and off the clock, so heavy work belongs in
    /// [`Problem::prepare`]. [`Input::read`] reads a file that the parameters name.
    fn load(parameters: &Self::Parameters, input: &Input) -> Result<Self>;

    /// The goal, for a problem that follows a run's objective and constraints. Others refuse them.
    fn criteria(&self) -> Option<&Criteria> {
        None
    }

    /// A genome as users see it. By default that is its score, and the genome under the key `solution`.
    /// A solution with no schedule is written to CSV, checked and started from by its [values](Encoding::values).
    fn solution(&self, genome: &Genome<Self>) -> Solution {
        let mut solution = Solution::new(self.evaluate(genome));
        solution.details.insert(decisions::GENOME.to_owned(), serde_json::to_value(genome).unwrap_or_default());
        solution.decisions = self.encoding().values(genome);
        solution
    }

    /// Runs one of [`Info::heuristics`].
    fn heuristic(&self, name: &str) -> Result<Solution> {
        Err(Self::INFO.cannot(&format!("run `{name}`")))
    }

    /// Runs one of them as a file has chosen it. Override this where a heuristic takes parameters.
    fn heuristic_with(&self, choice: &Choice) -> Result<Solution> {
        choice.expect_no_parameters()?;
        self.heuristic(&choice.name)
    }

    /// The genome nearest to a schedule, for a warm start.
    fn encode(&self, _rows: &[Row]) -> Result<Genome<Self>> {
        Err(Self::INFO.cannot("read a schedule"))
    }

    /// Scores a schedule from anywhere. By default it scores the genome that the schedule encodes.
    fn check(&self, rows: &[Row]) -> Result<Solution> {
        Ok(self.solution(&self.encode(rows)?))
    }

    /// Why no solution can keep the constraints, if a bound proves it.
    fn impossible(&self) -> Option<String> {
        None
    }

    /// The keys of a generated run file, apart from `problem`.
    fn generate(_request: &Generate) -> Result<Value> {
        Err(Self::INFO.cannot("generate instances"))
    }
}
