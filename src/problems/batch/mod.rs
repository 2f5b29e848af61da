//! The `batch` problem: independent tasks, each on one core.

mod bounds;
mod branching;
mod cursor;
mod decomposition;
mod definition;
mod general;
mod generate;
mod leases;
mod makespan;
mod ordering;
mod preparation;
mod queue;
mod recipe;
mod regrouping;
mod starts;

use std::sync::Arc;

use cursor::BatchCursor;
use general::GeneralCursor;
use makespan::{Guidance, LagrangianCursor};

use crate::Result;
use crate::encodings::Assignment;
pub use crate::engine::independent::Heuristic;
use crate::engine::independent::{Cores, Needs, QueueModel, Sequencer};
use crate::error::ensure;
use crate::model::{Hardware, Instance, Metric, Metrics, Timeline, Workload};
use crate::problems::kept::Kept;
use crate::problems::queues::{QueueCursor, Queued};
use crate::schedule::{Criteria, Goal, Solution};
use crate::search::{Cursor, Guide, Preparation, Problem, Recipe, Score};

/// Independent tasks. A genome gives each task's core; cores are numbered VM by VM. Where tardiness is in the
/// objective, it goes on to give each task's priority on its core.
///
/// ```
/// use metasched::prelude::*;
///
/// let workload = Workload::of([3.0, 3.0, 2.0, 2.0, 2.0].iter().zip('a'..).map(|(&time, name)| Task::timed(name, time)));
/// let problem = Batch::new(&workload, &Hardware::uniform(2))?;
/// let outcome = Auto::default().solve(&problem, Stop::evaluations(10_000), Seed(1));
/// assert_eq!(problem.timeline(&outcome.best).makespan(), 6.0);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Debug)]
pub struct Batch {
    model: QueueModel,
    /// The objective of a makespan of 1, where nothing else counts.
    makespan_weight: f64,
    guidance: Arc<Kept<Guidance>>,
}

impl Batch {
    /// The problem of the least makespan.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        Self::with_goal(Arc::new(Instance::new(workload.clone(), hardware.clone())?), &Goal::default())
    }

    /// The problem of any goal. It refuses edges, release times, and tasks that contend for a VM.
    pub fn with_goal(instance: Arc<Instance>, goal: &Goal) -> Result<Self> {
        crate::error::ensure(
            goal.confidence_for(instance.tasks()).is_none(),
            "runtimes with `noise` take the problem `Workflow`",
        )?;
        Self::as_stated(instance, goal)
    }

    fn as_stated(instance: Arc<Instance>, goal: &Goal) -> Result<Self> {
        instance.require_independent("batch")?;
        if let Some(task) = instance.contender() {
            let what = if task.resources.is_empty() {
                "holds several cores or more than one core's share of a VM's memory"
            } else {
                "has `resources`"
            };
            return Err(task.error(format_args!("{what}, which problem `batch` would ignore; use `workflow`")));
        }
        ensure(!goal.dispatch.is_executor(), "an executor's `dispatch` takes the problem `Workflow`")?;
        let criteria = Criteria::new(goal, &definition::INFO, instance.hardware(), instance.tasks())?;
        let (cores, most) = (Cores::new(instance), Assignment::MAX_BINS);
        ensure(!cores.whole_vms, format_args!("problem `batch` takes at most {most} cores; use `workflow`"))?;
        let makespan_weight = criteria.weights().map(|(_, weight)| weight).sum();
        let has_deadlines = cores.instance.tasks().iter().any(|task| task.deadline.is_finite());
        let ordered = has_deadlines && criteria.optimises(Metric::TARDINESS);
        Ok(Self {
            model: QueueModel::new(cores.into(), criteria, ordered),
            makespan_weight,
            guidance: Kept::new().into(),
        })
    }

    /// Whether it would take an instance.
    pub(crate) fn accepts(instance: &Instance) -> bool {
        instance.require_independent("batch").is_ok() && Cores::usable(instance).is_some()
    }

    /// When and where a genome runs each task. Without priorities a core runs its tasks shortest first, unless
    /// their deadlines call for another order.
    pub fn timeline(&self, genome: &[u16]) -> Timeline {
        if genome.len() > self.model.cores.tasks() {
            return self.model.timeline(genome);
        }
        let mut sequencer = Sequencer::new(&self.model.criteria);
        self.model.cores.timeline(genome, |jobs, boot| sequencer.arrange(jobs, boot))
    }

    /// The schedule that a heuristic builds.
    pub fn schedule(&self, heuristic: Heuristic) -> Timeline {
        heuristic.timeline(&self.model.cores, Sequencer::new(&self.model.criteria))
    }

    /// Whether a schedule's score follows from its makespan.
    #[inline]
    fn is_makespan(&self) -> bool {
        self.model.needs == Needs { makespan: true, ..Needs::default() }
    }

    /// Whether the goal gains from cores that end together.
    #[inline]
    fn minds_makespan(&self) -> bool {
        self.model.needs.makespan || self.model.needs.utilization
    }

    #[inline]
    fn score_makespan(&self, makespan: f64) -> Score {
        let criteria = &self.model.criteria;
        let violation = criteria.deadline().map(|_| criteria.violation(&Metrics { makespan, ..Metrics::default() }));
        Score::new(self.makespan_weight * makespan).violating(violation.unwrap_or(0.0))
    }

    #[inline]
    fn guidance(&self) -> &Guidance {
        self.guidance.get(|| Guidance::new(&self.model.cores, &|_| false))
    }
}

impl Queued for Batch {
    fn model(&self) -> &QueueModel {
        &self.model
    }

    fn least_makespan(&self) -> f64 {
        if self.minds_makespan() { self.guidance().bound } else { 0.0 }
    }

    fn present(&self, timeline: Timeline) -> Solution {
        let instance = &self.model.cores.instance;
        self.model.criteria.planned(instance, timeline)
    }
}

impl Problem for Batch {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.model.encoding
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        match self.is_makespan() {
            true => self.score_makespan(self.model.cores.makespan(genome)),
            false if self.is_ordered() => self.play(genome),
            false => GeneralCursor::evaluate(self, genome),
        }
    }

    fn objectives(&self) -> usize {
        self.model.criteria.objectives()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        preparation::prepare(self, preparation);
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        if guide == Guide::Problem && self.is_makespan() {
            BatchCursor::Lagrangian(LagrangianCursor::new(self, start))
        } else if self.is_ordered() {
            BatchCursor::Ordered(Box::new(QueueCursor::new(self, start, guide)))
        } else {
            BatchCursor::General(Box::new(GeneralCursor::new(self, start, guide)))
        }
    }

    fn shortlist(&self, task: usize, rated: &mut Vec<(u32, f64)>) {
        if self.is_makespan() {
            let guidance = self.guidance();
            let rating = |excess: f64| 1.0 / (1.0 + excess * self.model.cores.count() as f64 / guidance.gap);
            rated.extend(guidance.of(task).iter().map(|listed| (listed.core.into(), rating(listed.excess))));
        }
    }

    fn recipe(&self) -> Option<Recipe<Self>> {
        Some(recipe::search)
    }
}

/// The schedule of the heuristic of this name.
pub(super) fn schedule(instance: &Arc<Instance>, name: &str) -> Result<Timeline> {
    Ok(Batch::as_stated(instance.clone(), &Goal::of("makespan"))?.schedule(Heuristic::named(name)?))
}
