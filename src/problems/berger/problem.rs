//! The problem as solvers see it.

use std::sync::Arc;

use super::delta::Deltas;
use super::expectation::validate;
use super::strategy::{backward_order, best_served};
use super::{Expectation, Parameters, Strategy};
use crate::Result;
use crate::encodings::Assignment;
use crate::engine::independent::{Cores, QueueModel};
use crate::model::{Hardware, Instance, Slot, Timeline, VmId, Workload};
use crate::problems::queues::{Figures, QueueCursor, Queued, TimeLimit, offer_plain_starts, own_weights};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Cursor, Guide, Preparation, Problem, Score};

/// The efficiency and the promptness of each start from [`backward_order`], most promising first.
const BACKWARD_STARTS: [(f64, f64); 5] = [(0.97, 1.0), (0.92, 0.3), (0.97, 3.0), (0.8, 0.3), (1.0, 0.03)];
/// Past this many tasks, only the first two of them are built.
const FEW_STARTS_FROM: usize = 10_000;
/// Past this many (task, VM) pairs, the bound takes every task to be fully served.
const BOUND_PAIRS: usize = 1_000_000;
/// The priorities that a shortlist offers, spread evenly over a queue.
const SHORTLISTED_PRIORITIES: usize = 12;

/// Tasks with expectations, to be given a core and a place in its queue.
///
/// ```
/// use metasched::model::{Hardware, Instance, Task, Workload};
/// use metasched::problems::berger::{Berger, Class, Expectation, Parameters};
/// use metasched::scenario::Goal;
/// use metasched::search::{Seed, Solver, Stop};
/// use metasched::solvers::Auto;
///
/// let workload = Workload::of([Task::timed("report", 6.0), Task::timed("alert", 2.0)]);
/// let instance = Instance::new(workload, Hardware::uniform(1))?.into();
/// let expectations = [8.0, 2.0].map(|time| Expectation { class: Class::Time, time, amount: time });
/// let problem = Berger::expecting(instance, expectations.into(), Parameters::default(), &Goal::default())?;
///
/// let outcome = Auto::default().solve(&problem, Stop::evaluations(1000), Seed(1));
/// assert_eq!(problem.timeline(&outcome.best).slots[1].start, 0.0);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Berger {
    pub(super) model: QueueModel,
    pub(super) expectations: Arc<[Expectation]>,
    pub(super) parameters: Parameters,
    /// None where the goal needs the changed queues played in full.
    pub(super) deltas: Option<Deltas>,
}

impl Berger {
    /// The highest `qos`, with the default parameters, for tasks that carry their expectations.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        let instance = Instance::new(workload.clone(), hardware.clone())?;
        Self::with_goal(instance.into(), Parameters::default(), &Goal::default())
    }

    /// Any parameters and goal, for tasks that carry their expectations.
    pub fn with_goal(instance: Arc<Instance>, parameters: Parameters, goal: &Goal) -> Result<Self> {
        let expectations = instance.tasks().iter().map(Expectation::of).collect::<Result<_>>()?;
        Self::expecting(instance, expectations, parameters, goal)
    }

    /// The same, with each task's expectation given in code.
    pub fn expecting(
        instance: Arc<Instance>,
        expectations: Vec<Expectation>,
        parameters: Parameters,
        goal: &Goal,
    ) -> Result<Self> {
        parameters.validate()?;
        instance.require_independent(Self::INFO.name)?;
        validate(&instance, &expectations)?;
        let criteria = Criteria::new(goal, &Self::INFO, instance.hardware(), instance.tasks())?;
        let model = QueueModel::new(Cores::new(instance).into(), criteria, true);
        let problem = Self { model, expectations: expectations.into(), parameters, deltas: None };
        Ok(Self { deltas: Deltas::new(&problem), ..problem })
    }

    /// The tasks and the VMs.
    #[inline]
    pub fn instance(&self) -> &Arc<Instance> {
        &self.model.cores.instance
    }

    /// What each task expects.
    #[inline]
    pub fn expectations(&self) -> &Arc<[Expectation]> {
        &self.expectations
    }

    /// Its parameters.
    #[inline]
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// Where and when a genome runs each task.
    pub fn timeline(&self, genome: &[u16]) -> Timeline {
        self.model.timeline(genome)
    }

    /// The figures of a task that has a VM to itself.
    fn alone(&self, task: usize, vm: VmId) -> Figures {
        let (vm, start) = (usize::from(vm), self.instance().vms()[usize::from(vm)].boot);
        self.figures(task, &Slot { vm, start, finish: start + self.instance().duration(task, vm) })
    }

    /// No task fares better than it would alone on the VM that suits it best.
    fn bound(&self, weights: Figures) -> f64 {
        let (instance, tasks) = (self.instance(), self.model.cores.tasks());
        if tasks * instance.vms().len() > BOUND_PAIRS {
            return weights[0] + weights[1];
        }
        let value = |figures: Figures| weights.iter().zip(figures).map(|(weight, figure)| weight * figure).sum::<f64>();
        let best = |task| instance.allowed(task).iter().map(|&vm| value(self.alone(task, vm))).fold(f64::MAX, f64::min);
        (0..tasks).map(best).sum::<f64>() / tasks as f64
    }
}

impl Problem for Berger {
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
        let offer = |preparation: &mut Preparation<'_, Self>, strategy: Strategy| {
            preparation.heuristic(strategy.name(), || Some(self.model.encode(&strategy.attempt(self, limit)?)));
        };
        offer(preparation, Strategy::RoundRobin);
        let starts = if self.model.cores.tasks() > FEW_STARTS_FROM { &BACKWARD_STARTS[..2] } else { &BACKWARD_STARTS };
        for &(efficiency, promptness) in starts {
            let build = || best_served(self, backward_order(self, efficiency), promptness, limit);
            preparation.start(|| Some(self.model.encode(&(!limit.is_over()).then(build)??)));
        }
        offer_plain_starts(self, preparation);
        offer(preparation, Strategy::EfficiencyFirst);
        offer(preparation, Strategy::GeneralExpectation);
        if let Some(weights) = own_weights(&self.model.criteria, Self::INFO.metrics) {
            preparation.bound(self.bound(weights));
        }
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        QueueCursor::new(self, start, guide)
    }

    fn shortlist(&self, decision: usize, rated: &mut Vec<(u32, f64)>) {
        if decision >= self.model.cores.tasks() {
            let offered = self.model.priorities.min(SHORTLISTED_PRIORITIES);
            rated.extend((0..offered).map(|step| (self.model.priority(step, offered).into(), 1.0)));
            return;
        }
        for vm in self.model.sample(decision) {
            let desirability = 1.0 / (2.0 - self.alone(decision, vm)[0]);
            rated.extend(self.model.cores.of_vm(vm.into()).map(|core| (core as u32, desirability)));
        }
    }
}
