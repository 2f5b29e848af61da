//! What a search found.

use serde::{Deserialize, Serialize};

use super::{Guide, Init, Score, Scored, StoppedBy};

/// The end of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<G> {
    /// The best solution.
    pub best: G,
    /// Its score, from a full evaluation.
    pub score: Score,
    /// With several objectives, the trade-offs from all islands, by their first objective. None equals
    /// or dominates another.
    pub front: Vec<Scored<G>>,
    /// A proven lower bound on the first objective.
    pub bound: Option<f64>,
    /// The best of the named heuristics, if the solver took up their starts.
    pub baseline: Option<(&'static str, Score)>,
    /// The score of the start that the solver took up, or else of its first solution. Of islands, the best one's.
    pub start: Score,
    /// [`Init::Heuristic`] only if the problem gave starts and the solver took them up.
    pub init: Init,
    /// [`Guide::Problem`] only if the problem has guidance and the solver asked for it.
    pub guide: Guide,
    /// The solutions or moves whose cost was worked out.
    pub evaluations: u64,
    /// The time taken, construction and bounds included.
    pub seconds: f64,
    /// Why it ended.
    pub stopped_by: StoppedBy,
    /// The number of parallel searches.
    pub islands: usize,
    /// How the best score fell, on the island that won.
    pub trace: Vec<TracePoint>,
}

/// The best solution at one moment of a search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TracePoint {
    /// The evaluations until then.
    pub evaluations: u64,
    /// The time until then.
    pub seconds: f64,
    /// Its first objective: as minimised in an [`Outcome`], and in its own direction in a result.
    pub objective: f64,
    /// Whether it kept the constraints.
    pub feasible: bool,
}

impl TracePoint {
    /// The moment at which `score` was reached.
    pub fn new(evaluations: u64, seconds: f64, score: Score) -> Self {
        Self { evaluations, seconds, objective: score.value(), feasible: score.is_feasible() }
    }
}
