//! What a problem is asked to do, and what it answers.

use serde::{Deserialize, Serialize};

use crate::schedule::{Row, Solution};
use crate::search::{Settings, StoppedBy};

/// One run's settings. Here a target counts in the objective's own direction.
#[derive(Clone, Default)]
pub struct Job<'a> {
    /// The stop rules, seed, threads and observer. The solver's parameters set `init`, `guide` and `islands`.
    pub settings: Settings<'a>,
    /// A schedule to start from.
    pub start: Option<&'a [Row]>,
    /// Whether the schedule's rows will be read. They always can be; a problem may then spend memory to give them sooner.
    pub reads_rows: bool,
}

/// A solution and how it was reached. Values are in the objective's own direction.
#[derive(Clone, Debug)]
pub struct Solved {
    /// The best solution.
    pub solution: Solution,
    /// With several objectives, the solutions that no other equals or dominates.
    pub front: Vec<Solution>,
    /// The solver's full parameters.
    pub parameters: serde_json::Map<String, serde_json::Value>,
    /// The solutions or moves whose cost was worked out.
    pub evaluations: u64,
    /// The solver's time.
    pub seconds: f64,
    /// Why it ended.
    pub stopped_by: StoppedBy,
    /// A proven limit on the objective.
    pub bound: Option<f64>,
    /// Why no feasible solution exists, where a bound proves that.
    pub impossible: Option<String>,
    /// The best of the heuristics that the search started from.
    pub baseline: Option<Baseline>,
    /// How the best objective improved.
    pub trace: Vec<Sample>,
}

/// A heuristic's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// Its name.
    pub solver: String,
    /// Its objective.
    pub objective: f64,
    /// Whether it kept the constraints.
    pub feasible: bool,
}

/// The best solution at one moment of a search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The evaluations until then.
    pub evaluations: u64,
    /// The time until then.
    pub seconds: f64,
    /// Its objective.
    pub objective: f64,
    /// Whether it kept the constraints.
    pub feasible: bool,
}

impl Solved {
    /// The answer of a method that ran to its end without a search.
    pub fn direct(solution: Solution, seconds: f64) -> Self {
        Self {
            solution,
            front: Vec::new(),
            parameters: serde_json::Map::new(),
            evaluations: 1,
            seconds,
            stopped_by: StoppedBy::Done,
            bound: None,
            impossible: None,
            baseline: None,
            trace: Vec::new(),
        }
    }
}
