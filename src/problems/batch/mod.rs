//! The `batch` problem: independent tasks, each on one core.

mod bounds;
mod cores;
mod cursor;
mod definition;
mod enumeration;
mod generate;
mod heuristics;
mod ledger;
mod makespan;
mod preparation;
mod recipe;
mod regrouping;
mod sequence;
mod starts;
mod timeline;

use std::sync::Arc;

use cores::Cores;
use cursor::BatchCursor;
pub use heuristics::Heuristic;
use ledger::{Books, Ledger};
use makespan::{Guidance, PricedCursor};

use crate::Result;
use crate::encodings::Assignment;
use crate::model::{Hardware, Instance, Metrics, Workload};
use crate::problems::kept::Kept;
use crate::schedule::{Criteria, Goal};
use crate::search::{Cursor, Guide, Preparation, Problem, Recipe, Score};

/// Independent tasks. A genome gives each task's core; cores are numbered VM by VM.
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
    cores: Cores,
    criteria: Criteria,
    needs: Needs,
    /// The objective of a makespan of 1, where nothing else counts.
    makespan_weight: f64,
    guidance: Kept<Guidance>,
}

/// The metrics that the goal uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Needs {
    makespan: bool,
    flowtime: bool,
    cost: bool,
    energy: bool,
    utilization: bool,
    imbalance: bool,
    tardiness: bool,
}

impl Batch {
    /// The problem of the least makespan.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        Self::with_goal(Arc::new(Instance::new(workload.clone(), hardware.clone())?), &Goal::default())
    }

    /// The problem of any goal. It refuses edges, release times, and tasks that contend for a VM.
    pub fn with_goal(instance: Arc<Instance>, goal: &Goal) -> Result<Self> {
        instance.require_independent("batch")?;
        let criteria = Criteria::new(goal, &definition::INFO, instance.hardware(), instance.tasks())?;
        let [makespan, flowtime, cost, energy, utilization, imbalance, tardiness] =
            Metrics::ALL.map(|metric| criteria.uses(metric));
        let needs = Needs { makespan, flowtime, cost, energy, utilization, imbalance, tardiness };
        let makespan_weight = criteria.weights().map(|(_, weight)| weight).sum();
        Ok(Self { cores: Cores::new(instance)?, criteria, needs, makespan_weight, guidance: Kept::new() })
    }

    /// Whether a schedule's score follows from its makespan.
    #[inline]
    fn is_makespan(&self) -> bool {
        self.needs == Needs { makespan: true, ..Needs::default() }
    }

    /// Whether the goal gains from cores that end together.
    #[inline]
    fn minds_makespan(&self) -> bool {
        self.needs.makespan || self.needs.utilization
    }

    #[inline]
    fn score_makespan(&self, makespan: f64) -> Score {
        let violation =
            self.criteria.deadline().map(|_| self.criteria.violation(&Metrics { makespan, ..Metrics::default() }));
        Score::new(self.makespan_weight * makespan).violating(violation.unwrap_or(0.0))
    }

    #[inline]
    fn guidance(&self) -> &Guidance {
        self.guidance.get(|| Guidance::new(&self.cores, &|_| false))
    }
}

impl Problem for Batch {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.cores.encoding
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        match self.is_makespan() {
            true => self.score_makespan(self.cores.makespan(genome)),
            false => Books::new(self, genome, None).standing().0,
        }
    }

    fn objectives(&self) -> usize {
        self.criteria.objectives()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        preparation::prepare(self, preparation);
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        if guide == Guide::Problem && self.is_makespan() {
            BatchCursor::Priced(PricedCursor::new(self, start))
        } else {
            BatchCursor::General(Box::new(Ledger::new(self, start, guide)))
        }
    }

    fn shortlist(&self, task: usize, rated: &mut Vec<(u32, f64)>) {
        if self.is_makespan() {
            let guidance = self.guidance();
            let rating = |excess: f64| 1.0 / (1.0 + excess * self.cores.count() as f64 / guidance.gap);
            rated.extend(guidance.of(task).iter().map(|offer| (offer.core.into(), rating(offer.excess))));
        }
    }

    fn recipe(&self) -> Option<Recipe<Self>> {
        Some(recipe::search)
    }
}
