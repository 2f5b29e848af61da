//! A study's runs and settings, from which its statistics and its report are made.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Analysis, Observation};
use crate::error::Result;
use crate::search::TracePoint;

/// A study's runs and settings. Only the runs are needed: a report leaves out what it is not given.
/// It serialises without its runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Study {
    /// The report's heading.
    pub title: String,
    /// What the runs' values measure, such as `makespan` or `hypervolume`.
    pub objective: Option<String>,
    /// The solver that each of the others is compared with.
    pub control: Option<String>,
    /// Every run, failed ones included.
    #[serde(skip)]
    pub runs: Vec<StudyRun>,
    /// Whether the runs had equal time and not equal evaluations. Convergence is then plotted against seconds.
    pub timed: bool,
    /// The metrics that are the coordinates of the runs' fronts.
    pub front_metrics: Vec<String>,
    /// Each solver's settings, by its label.
    pub solvers: IndexMap<String, SolverSettings>,
    /// What else is needed to repeat the study, as names and values: the version, the seed, the stop rule.
    pub settings: Vec<(String, String)>,
    /// The text of the study file.
    pub source: Option<String>,
}

impl Study {
    /// A study of which only the outcomes are known.
    pub fn new(title: impl Into<String>, runs: impl IntoIterator<Item = Observation>) -> Self {
        let runs = runs.into_iter().map(|outcome| StudyRun { outcome, ..StudyRun::default() }).collect();
        Self { title: title.into(), runs, ..Self::default() }
    }

    /// The statistics of its runs.
    ///
    /// # Errors
    /// As [`Analysis::of`].
    pub fn analyse(&self) -> Result<Analysis> {
        Analysis::of(self.runs.iter().map(|run| &run.outcome), self.control.as_deref())
    }
}

/// One run of a study.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StudyRun {
    /// Its instance, solver, value and effort.
    pub outcome: Observation,
    /// Its best solution as it improved, in order of time.
    pub trace: Vec<TracePoint>,
    /// Its Pareto front, with a figure for each of [`Study::front_metrics`] in that metric's own sign.
    pub front: Vec<Vec<f64>>,
    /// Why it failed, if it did.
    pub failure: Option<String>,
}

/// How a solver was set up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SolverSettings {
    /// The method behind the label, such as `ga` or `command`.
    pub method: String,
    /// Its full parameters as a JSON object, `init` and `guide` among them; null for a heuristic.
    pub parameters: serde_json::Value,
}
