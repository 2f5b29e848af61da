//! A study's runs and settings, from which its statistics and its report are made.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Analysis, Observation};
use crate::document::Node;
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
    /// The instances that a sweep made, by name.
    pub swept_instances: IndexMap<String, Swept>,
    /// The solvers that a sweep made, by label.
    pub swept_solvers: IndexMap<String, Swept>,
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
        let (runs, control) = (self.runs.iter().map(|run| &run.outcome), self.control.as_deref());
        if self.solvers.is_empty() || runs.clone().any(|run| run.init.is_some()) {
            return Analysis::of(runs, control);
        }
        // The runs do not say what help they had, as in a folder of release 0.1.0, so the parameters must.
        let stated = |own: &SolverSettings, key: &str| own.parameters.get(key).map(Node::of).unwrap_or_default();
        let help = |own| (stated(own, "init").decode().ok(), stated(own, "guide").decode().ok());
        let helps: IndexMap<_, _> = self.solvers.iter().map(|(label, own)| (label, help(own))).collect();
        let helped = |run: &Observation| {
            let (init, guide) = helps.get(&run.solver).copied().unwrap_or_default();
            Observation { init, guide, ..run.clone() }
        };
        Analysis::of(&runs.map(helped).collect::<Vec<_>>(), control)
    }

    /// Whether a sweep made any of its instances or solvers.
    pub(crate) fn has_sweeps(&self) -> bool {
        !self.swept_instances.is_empty() || !self.swept_solvers.is_empty()
    }
}

/// An instance's or a solver's place in a sweep.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swept {
    /// The name of the instance or solver that was swept.
    pub family: String,
    /// Each swept key, with its value here.
    pub values: Vec<(String, String)>,
}

impl Swept {
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(key, _)| &**key)
    }

    pub(crate) fn value(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(own, _)| own == key).map(|(_, value)| &**value)
    }

    /// As in `ga population=30`.
    pub(crate) fn name(&self) -> String {
        self.name_without("")
    }

    /// The name that it shares with those that differ only in `key`.
    pub(crate) fn name_without(&self, key: &str) -> String {
        let others = self.values.iter().filter(|(own, _)| own != key);
        others.fold(self.family.clone(), |name, (key, value)| format!("{name} {key}={value}"))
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
    /// Its metrics, which the figures of sweeps show.
    pub metrics: IndexMap<String, f64>,
}

/// How a solver was set up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SolverSettings {
    /// The method behind the label, such as `ga` or `command`.
    pub method: String,
    /// Its full parameters as a JSON object, `init` and `guide` among them; null for a heuristic.
    pub parameters: serde_json::Value,
}
