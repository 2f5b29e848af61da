//! The problem as solvers see it.

use std::sync::Arc;

use super::cursor::FitCursor;
use super::guidance::Guidance;
use super::method::min_min;
use super::{Demand, Method, Parameters, Point, Prefer};
use crate::Result;
use crate::encodings::Assignment;
use crate::engine::independent::{Cores, QueueModel};
use crate::error::ensure;
use crate::model::{Hardware, Instance, Metric, Slot, Timeline, Workload};
use crate::problems::kept::Kept;
use crate::problems::queues::{Figures, QueueCursor, Queued, TimeLimit, offer_plain_starts, own_weights};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Cursor, Guide, Preparation, Problem, Recipe, Score, Solver};
use crate::solvers::Tabu;

/// Tasks with demands, each to be given a core of a VM that suits it.
///
/// ```
/// use metasched::model::{Hardware, Instance, Task, Workload};
/// use metasched::problems::attribute::{Attribute, Demand, Parameters, Point};
/// use metasched::scenario::Goal;
/// use metasched::search::{Seed, Solver, Stop};
/// use metasched::solvers::Auto;
///
/// let workload = Workload::of([Task::timed("backup", 5.0), Task::timed("render", 5.0)]);
/// let instance = Instance::new(workload, Hardware::uniform(2))?.into();
/// let (fast, roomy) = (Point::new(&[90.0, 30.0, 30.0])?, Point::new(&[30.0, 30.0, 90.0])?);
/// let demands = vec![Demand::new(roomy), Demand::new(fast)];
/// let problem = Attribute::matching(instance, demands, vec![fast, roomy], Parameters::default(), &Goal::default())?;
///
/// let outcome = Auto::default().solve(&problem, Stop::evaluations(1000), Seed(1));
/// assert_eq!(problem.timeline(&outcome.best).slots[0].vm, 1);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Attribute {
    pub(super) model: Arc<QueueModel>,
    pub(super) demands: Arc<[Demand]>,
    pub(super) scores: Arc<[Point]>,
    /// Each VM's Ctp for a task whose line it lies on.
    pub(super) sizes: Arc<[f64]>,
    pub(super) parameters: Parameters,
    /// Min-Min's timeline, where the deadline comes from it.
    reference: Option<Arc<Timeline>>,
    /// The weights of the problem's own metrics, where the objective holds no other.
    weights: Option<Figures>,
    guidance: Arc<Kept<Guidance>>,
}

impl Attribute {
    /// The highest `fit`, with the default parameters, for tasks that carry their demands.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        let instance = Instance::new(workload.clone(), hardware.clone())?;
        Self::with_goal(instance.into(), Parameters::default(), &Goal::default())
    }

    /// Any parameters and goal, for tasks that carry their demands.
    pub fn with_goal(instance: Arc<Instance>, parameters: Parameters, goal: &Goal) -> Result<Self> {
        let demands = instance.tasks().iter().map(Demand::of).collect::<Result<_>>()?;
        let scores = Point::of_vms(instance.vms())?;
        Self::matching(instance, demands, scores, parameters, goal)
    }

    /// The same, with each task's demand and each VM's scores given in code.
    pub fn matching(
        instance: Arc<Instance>,
        demands: Vec<Demand>,
        scores: Vec<Point>,
        parameters: Parameters,
        goal: &Goal,
    ) -> Result<Self> {
        parameters.validate()?;
        instance.require_independent(Self::INFO.name)?;
        let complete = demands.len() == instance.tasks().len() && scores.len() == instance.vms().len();
        ensure(complete, "there must be one demand for each task, and scores for each VM")?;
        let cores = Cores::new(instance.clone());
        let reference = goal.deadline.is_none().then(|| Arc::new(min_min(&cores)));
        let deadline = goal.deadline.or(reference.as_ref().map(|timeline| parameters.stretch * timeline.makespan()));
        let goal = Goal { deadline, ..goal.clone() };
        let criteria = Criteria::new(&goal, &Self::INFO, instance.hardware(), instance.tasks())?;
        let ordered = criteria.uses(Metric::FLOWTIME) || criteria.uses(Metric::TARDINESS);
        Ok(Self {
            demands: demands.into(),
            sizes: scores.iter().map(|scores| scores.size(parameters.lambda)).collect(),
            scores: scores.into(),
            parameters,
            weights: own_weights(&criteria, Self::INFO.metrics),
            model: Arc::new(QueueModel::new(cores.into(), criteria, ordered)),
            reference,
            guidance: Arc::new(Kept::new()),
        })
    }

    /// The tasks and the VMs.
    #[inline]
    pub fn instance(&self) -> &Arc<Instance> {
        &self.model.cores.instance
    }

    /// What each task wants.
    pub fn demands(&self) -> &[Demand] {
        &self.demands
    }

    /// What each VM offers.
    pub fn scores(&self) -> &[Point] {
        &self.scores
    }

    /// Its parameters.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// The longest makespan allowed: the run's deadline, or else `stretch` x Min-Min's.
    pub fn deadline(&self) -> f64 {
        self.model.criteria.deadline().unwrap_or(f64::INFINITY)
    }

    /// Ctp (eq. 11): how well a VM fits a task.
    #[inline]
    pub fn fit(&self, task: usize, vm: usize) -> f64 {
        self.sizes[vm] * self.demands[task].closeness(self.scores[vm])
    }

    /// Where and when a genome runs each task.
    pub fn timeline(&self, genome: &[u16]) -> Timeline {
        self.model.timeline(genome)
    }

    /// crGP (eq. 2): the mean rGP of each class that has VMs.
    pub(super) fn class_performances(&self) -> [Option<f64>; 3] {
        [0, 1, 2].map(|class| {
            let members = || self.scores.iter().filter(|scores| scores.class() == class);
            let sum: f64 = members().map(|scores| scores.overall(self.parameters.vm_weights)).sum();
            members().next().map(|_| sum / members().count() as f64)
        })
    }

    pub(super) fn reference(&self) -> Option<&Timeline> {
        self.reference.as_deref()
    }

    /// A task's part in the objective, were it the only task. Lower is better. Where the objective
    /// is no such mean, it is minus the fit.
    #[inline]
    pub(super) fn loss(&self, task: usize, vm: usize) -> f64 {
        match self.weights {
            Some([weight, 0.0, 0.0, 0.0]) => weight * self.fit(task, vm),
            Some(weights) => {
                let figures = self.figures(task, &Slot { vm, ..Slot::default() });
                weights.iter().zip(figures).map(|(weight, figure)| weight * figure).sum()
            }
            None => -self.fit(task, vm),
        }
    }

    fn guidance(&self) -> &Guidance {
        self.guidance.get(|| Guidance::new(self, TimeLimit::Unlimited))
    }

    /// Whether the score follows from the tasks' losses and the cores' loads alone.
    fn is_plain(&self) -> bool {
        self.weights.is_some() && self.model.priorities == 0 && self.model.criteria.budget().is_none()
    }
}

impl Problem for Attribute {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.model.encoding
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        self.play(genome)
    }

    fn objectives(&self) -> usize {
        self.model.criteria.objectives()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        let limit = TimeLimit::Until(preparation.clock());
        preparation.heuristic(Method::MinMin.name(), || {
            let own = || self.model.encode(&min_min(&self.model.cores));
            Some(self.reference().map_or_else(own, |timeline| self.model.encode(timeline)))
        });
        let guidance = self.guidance.prepare(|| Guidance::new(self, limit), || limit.is_over());
        if let Some(bound) = guidance.bound.filter(|_| self.weights.is_some()) {
            preparation.bound(bound);
        }
        if preparation.guide() == Guide::Problem {
            preparation.start(|| Some(self.model.encode(&guidance.greedy(self, limit)?)));
        }
        offer_plain_starts(self, preparation);
        for method in [Method::Lbga, Method::Ata(Prefer::Demand), Method::Ata(Prefer::Distance), Method::Fcfs] {
            preparation.heuristic(method.name(), || Some(self.model.encode(&method.attempt(self, limit)?)));
        }
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        let cursor: Box<dyn Cursor<Self>> = if self.is_plain() {
            Box::new(FitCursor::new(self, self.guidance(), start, guide))
        } else {
            Box::new(QueueCursor::new(self, start, guide))
        };
        cursor
    }

    fn shortlist(&self, decision: usize, rated: &mut Vec<(u32, f64)>) {
        if self.weights.is_some() && decision < self.model.cores.tasks() {
            for (rank, &vm) in self.guidance().shortlist(decision).iter().enumerate() {
                rated.extend(self.model.cores.of_vm(vm.into()).map(|core| (core as u32, 1.0 / (2 + rank) as f64)));
            }
        }
    }

    /// Most shared metrics turn on the fine balance of many short queues, where tabu search beats annealing.
    fn recipe(&self) -> Option<Recipe<Self>> {
        (self.weights.is_none() && !self.model.needs.imbalance).then_some(|context| Tabu::default().search(context))
    }
}
