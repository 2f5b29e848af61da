//! A solution as users see it.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::{Dispatch, Schedule, Simulation, Transfers, Violation};
use crate::model::{Instance, Lease, Rented, Timeline};
use crate::search::Score;

/// A schedule with its metrics and its faults.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The objectives, as minimised.
    pub score: Score,
    /// The objective in its own direction; none for a schedule too broken to score.
    pub objective: Option<f64>,
    /// Each broken rule or constraint. None means feasible.
    pub violations: Vec<Violation>,
    /// Every metric; none where the input lacks what it needs.
    pub metrics: IndexMap<String, Option<f64>>,
    /// The rows.
    pub schedule: Schedule,
    /// How its tasks are started.
    pub dispatch: Dispatch,
    /// Where there are no rows, the genome's [values](crate::search::Encoding::values), which files hold in their place.
    pub decisions: Vec<f64>,
    /// The VMs rented, in a priced run.
    pub leases: Vec<Lease>,
    /// What is rented, type by type.
    pub fleet: Vec<Rented>,
    /// The data that pass between VMs.
    pub transfers: Transfers,
    /// Further keys for the result's JSON.
    pub details: serde_json::Map<String, serde_json::Value>,
    /// Sentences for the summary.
    pub notes: Vec<String>,
    /// The problem's own charts for the report.
    pub views: Vec<View>,
    /// Where runtimes vary, how it fares. The objective and the score are then the means of that.
    pub simulation: Option<Simulation>,
    /// The VMs and the slots, for playing it again.
    pub(crate) timeline: Option<(Arc<Instance>, Arc<Timeline>)>,
}

impl Solution {
    /// A solution that is only a score so far.
    pub fn new(score: Score) -> Self {
        let violation =
            (!score.is_feasible()).then(|| format!("the constraints are missed by {}", score.violation).into());
        Self { score, objective: Some(score.value()), violations: Vec::from_iter(violation), ..Self::unscored() }
    }

    /// The solution of a schedule that cannot be scored. Say why with [`violating`](Self::violating).
    pub fn unscored() -> Self {
        Self {
            score: Score::WORST,
            objective: None,
            violations: Vec::new(),
            metrics: IndexMap::new(),
            schedule: Schedule::default(),
            dispatch: Dispatch::Plan,
            decisions: Vec::new(),
            leases: Vec::new(),
            fleet: Vec::new(),
            transfers: Transfers::default(),
            details: serde_json::Map::new(),
            notes: Vec::new(),
            views: Vec::new(),
            simulation: None,
            timeline: None,
        }
    }

    /// The same, with these violations before its own.
    #[must_use]
    pub fn violating(mut self, violations: Vec<impl Into<Violation>>) -> Self {
        self.violations.splice(..0, violations.into_iter().map(Into::into));
        self
    }

    /// Whether it breaks nothing.
    pub fn is_feasible(&self) -> bool {
        self.violations.is_empty()
    }

    /// One metric.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics.get(name).copied().flatten()
    }
}

/// A small chart. A problem gives the numbers, and the report draws them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// Its heading.
    pub title: String,
    /// What runs along the bottom.
    pub x_label: String,
    /// What the values are.
    pub y_label: String,
    /// Its form, with the positions along the bottom.
    pub kind: ViewKind,
    /// The values: in each series, one for each position.
    pub series: Vec<Series>,
}

/// The form of a [`View`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ViewKind {
    /// Bars side by side over these categories.
    Bars(Vec<String>),
    /// Stacked bars over these categories.
    Stacked(Vec<String>),
    /// Lines over these numbers.
    Lines(Vec<f64>),
}

/// Named values in a [`View`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its values; NaN leaves a gap.
    pub values: Vec<f64>,
}

impl View {
    /// A chart with no series yet.
    pub fn new(title: &str, x_label: &str, y_label: &str, kind: ViewKind) -> Self {
        Self { title: title.into(), x_label: x_label.into(), y_label: y_label.into(), kind, series: Vec::new() }
    }

    /// The same, with one more series.
    #[must_use]
    pub fn with(mut self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.series.push(Series { name: name.into(), values: values.into_iter().collect() });
        self
    }
}
