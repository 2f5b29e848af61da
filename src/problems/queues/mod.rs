//! Independent tasks in queues, scored by means over the tasks. `berger` and `attribute` stand on this.

mod cursor;
mod dispatch;
mod edits;
mod lanes;
mod proposal;

pub(crate) use cursor::{Queue, QueueCursor};
pub(crate) use dispatch::{
    Board, Patience, dispatch, longest_first, mean_durations, offer_plain_starts, sorted_by, throughput,
};
pub(crate) use edits::{Edit, Spot};
pub(crate) use lanes::Lanes;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::encodings::Assignment;
use crate::model::{Metric, Slot, Task, Timeline};
use crate::problems::batch::Batch;
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal, Row, Solution, replay};
use crate::search::{Problem, Score};

/// One task's part in each of a problem's own metrics, in their order. Spare places hold 0.
pub(crate) type Figures = [f64; 4];

/// A problem whose own metrics are means of what each task gets from its slot.
pub(crate) trait Queued: Problem<Encoding = Assignment> {
    fn lanes(&self) -> &Lanes;

    fn judge(&self) -> &Criteria;

    fn figures(&self, task: usize, slot: &Slot) -> Figures;

    /// Adds each task's figures and the problem's views to the solution of a timeline.
    fn explain(&self, solution: Solution, timeline: Timeline) -> Solution;

    /// A timeline with its metrics, its faults and each task's figures.
    fn present(&self, timeline: Timeline) -> Solution {
        let solution = self.judge().solution(self.lanes().instance(), timeline.clone(), &self.means(&timeline));
        self.explain(solution, timeline)
    }

    /// The same for a schedule from anywhere.
    fn check_rows(&self, rows: &[Row]) -> Result<Solution> {
        let replay = replay(self.lanes().instance(), rows)?;
        let timeline = replay.timeline.clone();
        let solution = self.judge().check(self.lanes().instance(), replay, |timeline| self.means(timeline).into());
        Ok(timeline.into_iter().fold(solution, |solution, timeline| self.explain(solution, timeline)))
    }

    /// Why no schedule can keep the constraints, by the bounds of `batch`, which has the same schedules.
    fn refute(&self) -> Option<String> {
        // Tasks' deadlines bind only where tardiness is not the objective.
        let aim = Goal::of(if self.judge().optimises(Metric::TARDINESS) { "tardiness" } else { "makespan" });
        let limits = Goal { deadline: self.judge().deadline(), budget: self.judge().budget(), ..aim };
        Batch::with_goal(self.lanes().instance().clone(), &limits).ok()?.impossible()
    }

    /// The problem's own metrics.
    fn means(&self, timeline: &Timeline) -> Figures {
        let mut sums = Figures::default();
        for (task, slot) in timeline.slots.iter().enumerate() {
            sums.iter_mut().zip(self.figures(task, slot)).for_each(|(sum, figure)| *sum += figure);
        }
        sums.map(|sum| sum / timeline.slots.len() as f64)
    }

    fn score_of(&self, timeline: &Timeline) -> Score {
        let instance = self.lanes().instance();
        self.judge().score(&timeline.tally(instance).metrics(instance.hardware()), &self.means(timeline))
    }
}

/// Decodes the keys that a problem adds to a task. Errors name the task.
pub(crate) fn task_keys<T: DeserializeOwned>(task: &Task) -> Result<T> {
    task.extras.decode().map_err(|error| error.about(format_args!("task `{}`", task.name)).at(&task.place))
}
