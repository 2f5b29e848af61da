//! The problem as solvers see it.

use std::sync::Arc;

use super::cursor::PlanCursor;
use super::decoder::Decoder;
use super::dispatch::{self, PriorityCursor};
use super::guide::{self, Guidance};
use super::needs::Needs;
use super::shared_cursor::SharedCursor;
use super::starts;
use super::uncertain::{self, Risk, Uncertain};
use super::{OrderedAssignment, Plan, recipe};
use crate::Result;
use crate::engine::billing::Usage;
use crate::engine::list::GiveUp;
use crate::engine::tables::{Direction, Tables};
use crate::error::ensure;
use crate::model::{Hardware, Instance, Metrics, Timeline, Workload};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Cursor, FullCursor, Guide, Preparation, Problem, Recipe, Score, between};

/// Costs are rounded to this many units in their last place.
const TIE: u64 = 64;

/// Tasks with dependencies, release times or shared VMs, to be ordered and placed.
///
/// ```
/// use metasched::model::{Edge, Hardware, Task, Workload};
/// use metasched::problems::workflow::Workflow;
/// use metasched::search::{Seed, Solver, Stop};
/// use metasched::solvers::Annealing;
///
/// let mut workload = Workload::of([Task::timed("a", 2.0), Task::timed("b", 5.0), Task::timed("c", 3.0)]);
/// workload.edges = vec![Edge::new(0, 1, 125.0), Edge::new(0, 2, 125.0)];
/// let problem = Workflow::new(&workload, &Hardware::uniform(2))?;
/// let outcome = Annealing::default().solve(&problem, Stop::evaluations(1000), Seed(7));
/// assert_eq!(problem.timeline(&outcome.best).makespan(), 7.0);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Workflow {
    pub(super) tables: Arc<Tables>,
    pub(super) encoding: OrderedAssignment,
    pub(super) criteria: Criteria,
    pub(super) needs: Needs,
    pub(super) guidance: Arc<Guidance>,
    /// None where runtimes are as stated.
    pub(super) risk: Option<Risk>,
    /// Runs one of `batch`'s heuristics, where this stands for that problem.
    pub(super) batch_heuristic: Option<dispatch::BatchHeuristic>,
}

impl Workflow {
    /// The least makespan of a workload on some hardware.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        Self::with_goal(Arc::new(Instance::new(workload.clone(), hardware.clone())?), &Goal::default())
    }

    /// Any objective and constraints.
    pub fn with_goal(instance: Arc<Instance>, goal: &Goal) -> Result<Self> {
        ensure(!instance.rents(), "hardware with `rent` takes the problem `Rental`")?;
        let criteria = Criteria::new(goal, &Self::INFO, instance.hardware(), instance.tasks())?;
        let problem = Self::of(instance, criteria);
        Ok(Self { risk: Risk::new(goal, &problem.tables, &problem.criteria), ..problem })
    }

    pub(super) fn of(instance: Arc<Instance>, criteria: Criteria) -> Self {
        let instance = dispatch::fixed(instance, criteria.dispatch());
        let tables = Arc::new(Tables::new(&instance));
        let encoding = dispatch::encoding(&tables, criteria.dispatch());
        let guidance = Arc::new(Guidance::new(&criteria, instance.hardware()));
        Self { tables, encoding, needs: Needs::new(&criteria), criteria, guidance, risk: None, batch_heuristic: None }
    }

    /// The workload on its hardware.
    pub fn instance(&self) -> &Arc<Instance> {
        &self.tables.instance
    }

    /// Where and when a plan runs each task. Each starts as early as it can, and VMs are launched later than the plan
    /// says where the goal gains from that.
    pub fn timeline(&self, plan: &Plan) -> Timeline {
        if self.has_executor() {
            return self.execute(plan).timeline();
        }
        if self.risk.is_some() {
            return self.as_launched(plan);
        }
        if !self.needs.leases {
            return self.tables.play(&Plan { launches: Vec::new(), ..plan.clone() });
        }
        let mut decoder = Decoder::new(self);
        decoder.decode(plan);
        decoder.timeline(plan)
    }

    /// A plan that is no worse than a valid timeline of this instance, such as a [`Heuristic`](super::Heuristic)'s.
    /// Under an executor it only has priorities in the order of the starts.
    pub fn plan(&self, timeline: &Timeline) -> Plan {
        if self.has_executor() {
            return self.prioritised(timeline.by_start(self.instance().graph()), &timeline.slots);
        }
        self.launched(self.tables.plan(timeline, Direction::Forward), &timeline.launches)
    }

    /// A plan with these launches, if it gains from them: otherwise they would only hold a search back.
    pub(super) fn launched(&self, plan: Plan, launches: &[f64]) -> Plan {
        if !self.needs.leases || launches.is_empty() {
            return plan;
        }
        let launched = Plan { launches: launches.to_vec(), ..plan.clone() };
        if self.evaluate(&launched).improves_on(&self.evaluate(&plan)) { launched } else { plan }
    }

    /// The same order with the best launches, as far as a short search finds them.
    pub(super) fn retimed(&self, plan: &Plan, give_up: GiveUp<'_>) -> Plan {
        if !self.needs.leases {
            return plan.clone();
        }
        let mut decoder = Decoder::new(self);
        // The plan's own launches are floors, which the best may lie below.
        let plain = Plan { launches: Vec::new(), ..plan.clone() };
        decoder.decode(&plain);
        decoder.optimise(&plain, give_up);
        self.launched(plan.clone(), &decoder.launched(&plain).launches)
    }

    /// The same problem, where transfers take as long as they do in this plan, or alone, whatever else runs.
    pub(super) fn estimated_from(&self, plan: &Plan) -> Self {
        let mut decoder = Decoder::new(self);
        decoder.launch(plan);
        decoder.player.play(plan);
        Self { tables: Arc::new(decoder.player.as_played().clone()), ..self.clone() }
    }

    /// The same problem, where a task may be left to whichever VM finishes it first.
    pub(super) fn with_greedy_placement(&self) -> Self {
        let encoding = OrderedAssignment::new(self.tables.clone(), true);
        Self { encoding, needs: Needs { greedy: true, ..self.needs }, ..self.clone() }
    }

    /// The same problem, to be annealed between these temperatures, or else measured ones.
    pub(super) fn with_temperatures(&self, temperatures: Option<[f64; 2]>) -> Self {
        Self { needs: Needs { temperatures, ..self.needs }, ..self.clone() }
    }

    /// The same problem, guided towards the least makespan whatever its goal.
    pub(super) fn makespan_only(&self) -> Self {
        Self { needs: self.needs.makespan_only(), ..self.clone() }
    }

    /// The temperature at some `progress` of a search that stands at `makespan`, if the problem sets one.
    pub(super) fn temperature(&self, guide: Guide, progress: f64, makespan: f64, best: Score) -> Option<f64> {
        let value = if self.needs.makespan_only { makespan } else { best.value().abs() };
        let unit = value * (self.tables.vms.len() as f64 / self.tables.tasks.len() as f64).min(1.0);
        let temperatures = self.needs.temperatures.filter(|_| guide == Guide::Problem);
        temperatures.map(|[hot, cold]| unit * between(hot, cold, progress))
    }

    /// Of two plans of equal cost, the one that ends sooner scores less.
    #[inline]
    pub(super) fn score(&self, metrics: &Metrics) -> Score {
        let mut score = self.criteria.score(metrics, &[]);
        if self.needs.breaks_ties {
            // Equal bills can differ in their last bits, by the order of their sums.
            let cost = f64::from_bits((score.value().to_bits() + TIE / 2) & !(TIE - 1));
            score.objectives[..2].copy_from_slice(&[cost, metrics.makespan]);
        }
        score
    }

    #[inline]
    pub(super) fn cost(&self, metrics: &Metrics, usage: &[Usage], guide: Guide) -> Score {
        match guide {
            Guide::Problem => guide::cost(self, metrics, usage),
            Guide::None => self.score(metrics),
        }
    }
}

impl Problem for Workflow {
    type Encoding = OrderedAssignment;

    fn encoding(&self) -> &OrderedAssignment {
        &self.encoding
    }

    fn evaluate(&self, plan: &Plan) -> Score {
        match &self.risk {
            Some(risk) => self.assess(risk, self, plan).score,
            None => self.score(&Decoder::new(self).decode(plan)),
        }
    }

    fn objectives(&self) -> usize {
        self.criteria.objectives()
    }

    fn singleton_is_optimal(&self) -> bool {
        !self.has_executor() && self.risk.is_none()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        if self.risk.is_some() {
            return uncertain::offer(self, &self.criteria, preparation);
        }
        if self.has_executor() { dispatch::offer(self, preparation) } else { starts::offer(self, preparation) }
    }

    fn cursor(&self, start: Plan, guide: Guide) -> impl Cursor<Self> {
        let cursor: Box<dyn Cursor<Self>> = match self.tables.contended {
            _ if self.risk.is_some() => uncertain::screened(FullCursor::new(self, start), guide),
            _ if self.has_executor() => Box::new(PriorityCursor::new(self, start, guide)),
            true => Box::new(SharedCursor::new(self, start, guide)),
            false => Box::new(PlanCursor::new(self, start, guide)),
        };
        cursor
    }

    fn shortlist(&self, decision: usize, rated: &mut Vec<(u32, f64)>) {
        if !self.has_executor() || decision >= self.tables.tasks.len() {
            self.guidance.shortlist(&self.tables, decision, rated);
        }
    }

    fn recipe(&self) -> Option<Recipe<Self>> {
        if self.risk.is_some() {
            return Some(uncertain::search);
        }
        Some(if self.has_executor() { dispatch::search } else { recipe::search })
    }
}
