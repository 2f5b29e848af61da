//! What a problem answers.

use serde::{Deserialize, Serialize};

use crate::schedule::Solution;
use crate::search::pareto::non_dominated;
use crate::search::{Guide, Init, StoppedBy, TracePoint};

/// A solution and how it was reached. Values are in the objective's own direction.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
    /// The best of the heuristics, if the solver took up their starts.
    pub baseline: Option<Baseline>,
    /// The objective at which the search started, if there was one search and its start was feasible.
    pub start: Option<f64>,
    /// Where the search really started, if there was one.
    pub init: Option<Init>,
    /// Whether the problem really steered it, if there was one.
    pub guide: Option<Guide>,
    /// How the best objective improved.
    pub trace: Vec<TracePoint>,
}

/// A heuristic's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Baseline {
    /// Its name.
    pub solver: String,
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
            start: None,
            init: None,
            guide: None,
            trace: Vec::new(),
        }
    }

    /// Adds to the front. It keeps the feasible solutions that no other equals or dominates, by their first objective.
    pub(crate) fn extend_front(&mut self, more: impl IntoIterator<Item = Solution>) {
        let feasible = self.front.drain(..).chain(more).filter(Solution::is_feasible);
        self.front = non_dominated(feasible.collect(), |solution| solution.score);
    }
}
