//! Independent tasks in queues, scored by means over the tasks. `berger` and `attribute` stand on this.

mod cursor;
mod dispatch;
mod edits;
mod proposal;

pub(crate) use cursor::{Queue, QueueCursor};
pub(crate) use dispatch::{
    TimeLimit, dispatch, longest_first, mean_durations, offer_plain_starts, sorted_by, throughput,
};
pub(crate) use edits::{Edit, Edits};
use serde::de::DeserializeOwned;

use crate::Result;
use crate::encodings::Assignment;
use crate::engine::bounds::Bounds;
use crate::engine::independent::QueueModel;
use crate::engine::tables::Tables;
use crate::model::{Metric, Slot, Task, Timeline};
use crate::schedule::{Criteria, Row, Solution, replay};
use crate::search::{Problem, Score};

/// One task's part in each of a problem's own metrics, in their order. Spare places hold 0.
pub(crate) type Figures = [f64; 4];

/// A problem whose own metrics, if it has any, are means of what each task gets from its slot.
pub(crate) trait Queued: Problem<Encoding = Assignment> {
    fn model(&self) -> &QueueModel;

    fn figures(&self, _task: usize, _slot: &Slot) -> Figures {
        Figures::default()
    }

    /// Adds each task's figures and the problem's views to the solution of a timeline.
    fn explain(&self, solution: Solution, _: Timeline) -> Solution {
        solution
    }

    /// The rise in the objective after some edits, where nothing else counts and the queues need not be played.
    fn rise(&self, _: &[Queue], _: &Edits) -> Option<f64> {
        None
    }

    /// No schedule ends sooner.
    fn least_makespan(&self) -> f64 {
        0.0
    }

    /// A timeline with its metrics, its faults and each task's figures.
    fn present(&self, timeline: Timeline) -> Solution {
        let QueueModel { cores, criteria, .. } = self.model();
        self.explain(criteria.solution(&cores.instance, timeline.clone(), &self.means(&timeline)), timeline)
    }

    /// The same for a schedule from anywhere.
    fn check_rows(&self, rows: &[Row]) -> Result<Solution> {
        let QueueModel { cores, criteria, .. } = self.model();
        let replay = replay(&cores.instance, rows)?;
        let timeline = replay.timeline.clone();
        let solution = criteria.check(&cores.instance, replay, |timeline| self.means(timeline).into());
        Ok(timeline.into_iter().fold(solution, |solution, timeline| self.explain(solution, timeline)))
    }

    /// Why no schedule can keep the constraints, if a bound shows it.
    fn refute(&self) -> Option<String> {
        let QueueModel { cores, criteria, .. } = self.model();
        // The bounds look at every time that a task has of its own.
        (cores.proportional().is_some() || cores.is_surveyable()).then_some(())?;
        Bounds::new(&Tables::new(&cores.instance), criteria).proof_given(self.least_makespan())
    }

    /// The problem's own metrics.
    fn means(&self, timeline: &Timeline) -> Figures {
        let mut sums = Figures::default();
        for (task, slot) in timeline.slots.iter().enumerate() {
            sums.iter_mut().zip(self.figures(task, slot)).for_each(|(sum, figure)| *sum += figure);
        }
        sums.map(|sum| sum / timeline.slots.len() as f64)
    }

    /// The score of a genome's queues, played in full.
    fn play(&self, genome: &[u16]) -> Score {
        let (model, timeline) = (self.model(), self.model().timeline(genome));
        model.criteria.score(&timeline.metrics_of_tasks(&model.cores.instance), &self.means(&timeline))
    }
}

/// The weights of a problem's own `metrics`, where there is one objective and it holds no other.
pub(crate) fn own_weights(criteria: &Criteria, metrics: &[Metric]) -> Option<Figures> {
    let mut weights = Figures::default();
    for (metric, weight) in criteria.weights() {
        weights[metrics.iter().position(|&own| own == metric)?] += weight;
    }
    (criteria.objectives() == 1).then_some(weights)
}

/// The methods of `Definition` that are the same for every [`Queued`] problem with a `timeline` method.
macro_rules! queued_definition {
    () => {
        fn criteria(&self) -> Option<&$crate::schedule::Criteria> {
            Some(&self.model().criteria)
        }

        fn solution(&self, genome: &Vec<u16>) -> Solution {
            self.present(self.timeline(genome))
        }

        /// Tasks that the rows leave out, or put on a VM that is gone, go where they finish first.
        fn encode(&self, rows: &[$crate::schedule::Row]) -> Result<Vec<u16>> {
            Ok(self.model().encode_slots($crate::schedule::replay(&self.model().cores.instance, rows)?.slots))
        }

        fn check(&self, rows: &[$crate::schedule::Row]) -> Result<Solution> {
            self.check_rows(rows)
        }

        fn impossible(&self) -> Option<String> {
            self.refute()
        }
    };
}

pub(crate) use queued_definition;

/// Decodes the keys that a problem adds to a task. Errors name the task.
pub(crate) fn task_keys<T: DeserializeOwned>(task: &Task) -> Result<T> {
    task.extras.decode().map_err(|error| error.about(format_args!("task `{}`", task.name)).at(&task.place))
}
