//! A goal checked against a problem, ready to turn metrics into scores.

use std::sync::Arc;

use super::check::{Allowance, Derived, Measured, fleet, measure, verify_with};
use super::{Dispatch, Goal, Objective, Replay, Rule, Schedule, Solution, Transfers};
use crate::error::ensure;
use crate::model::{Fleet, Hardware, Instance, Lease, Metric, Metrics, Sense, Task, Timeline, Vm};
use crate::search::Score;
use crate::text::figure;
use crate::{Error, Result};

/// A limit may be passed by this much, relatively, through the order in which sums are taken. The search keeps to a
/// tenth of it, so that what it finds feasible stays so.
const ROUNDING: f64 = 1e-9;

/// The most seconds that [`ROUNDING`] may come to, or a clock that counts from 1970 could be a second late.
const TIME_ROUNDING: f64 = 1e-6;

/// One metric's part in one of a score's objectives.
#[derive(Clone, Copy, Debug)]
struct Term {
    objective: usize,
    metric: usize,
    /// Negative for a maximised metric.
    weight: f64,
}

/// Scores timelines by a [`Goal`].
#[derive(Clone, Debug)]
pub struct Criteria {
    objective: Objective,
    metrics: Vec<Metric>,
    terms: Vec<Term>,
    deadline: Option<f64>,
    budget: Option<f64>,
    /// The earliest of the tasks' deadlines, where those are constraints.
    task_deadline: Option<f64>,
    dispatch: Dispatch,
    fleet: Fleet,
    max_types: Option<u32>,
    max_vms: Option<u32>,
}

impl Criteria {
    /// For a problem with these `metrics` and this `default` objective.
    pub(crate) fn among(
        metrics: Vec<Metric>,
        default: &str,
        goal: &Goal,
        hardware: &Hardware,
        tasks: &[Task],
    ) -> Result<Self> {
        let objective = goal.objective_on(hardware).unwrap_or_else(|| Objective::Metric(default.to_owned()));
        let terms = terms(&objective, &metrics).map_err(|error| error.at(&goal.place))?;
        let Goal { deadline, budget, dispatch, max_types, max_vms, .. } = *goal;
        let fleet = goal.fleet_in_effect();
        ensure(
            [deadline, budget].iter().flatten().all(|&limit| limit >= 0.0),
            "a deadline or budget must be 0 or more",
        )?;
        ensure(max_types != Some(0) && max_vms != Some(0), "`max_types` and `max_vms` must be at least 1")?;
        let mut criteria = Self {
            objective,
            metrics,
            terms,
            deadline,
            budget,
            task_deadline: None,
            dispatch,
            fleet,
            max_types,
            max_vms,
        };
        if !criteria.optimises(Metric::TARDINESS) {
            let deadlines = tasks.iter().map(|task| task.deadline).filter(|deadline| deadline.is_finite());
            criteria.task_deadline = deadlines.reduce(f64::min);
        }
        let require = |metric: Metric, key, stated: fn(&Vm) -> bool| match hardware.vms.iter().find(|vm| !stated(vm)) {
            Some(vm) if criteria.uses(metric) => Err(vm.place.error(format!(
                "{} `{}` has no `{key}`, which the goal's `{}` needs",
                vm.kind(),
                vm.name,
                metric.name
            ))),
            _ => Ok(()),
        };
        require(Metric::COST, "price", |vm| vm.price.is_some())?;
        require(Metric::ENERGY, "watts", |vm| vm.watts.is_some())?;
        Ok(criteria)
    }

    /// The objective.
    pub fn objective(&self) -> &Objective {
        &self.objective
    }

    /// How many objectives a score has.
    pub fn objectives(&self) -> usize {
        self.terms.last().map_or(1, |term| term.objective + 1)
    }

    /// The direction of the reported objective; for a front, of its first metric.
    pub fn sense(&self) -> Sense {
        match self.objective {
            Objective::Weights(_) => Sense::Min,
            _ => self.metrics[self.terms[0].metric].sense,
        }
    }

    /// The longest makespan allowed.
    pub fn deadline(&self) -> Option<f64> {
        self.deadline
    }

    /// The longest makespan that is no [violation](Self::violation).
    pub(crate) fn latest_end(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |limit| limit + time_rounding(limit) / 10.0)
    }

    /// The highest cost allowed.
    pub fn budget(&self) -> Option<f64> {
        self.budget
    }

    /// How tasks will be started.
    pub fn dispatch(&self) -> Dispatch {
        self.dispatch
    }

    /// The same on a fixed fleet, where tasks are started in this way.
    pub(crate) fn under(&self, dispatch: Dispatch) -> Self {
        Self { dispatch, fleet: Fleet::Fixed, ..self.clone() }
    }

    /// When rented VMs are launched and released.
    pub fn fleet(&self) -> Fleet {
        self.fleet
    }

    /// The most types that may be rented.
    pub fn max_types(&self) -> Option<u32> {
        self.max_types
    }

    /// The most rented VMs that may be between their launch and their release at once.
    pub fn max_vms(&self) -> Option<u32> {
        self.max_vms
    }

    /// Whether tasks have deadlines that are constraints.
    pub fn has_task_deadlines(&self) -> bool {
        self.task_deadline.is_some()
    }

    /// The metrics in the objective, each with its weight, which is negative for a maximised one.
    pub fn weights(&self) -> impl Iterator<Item = (Metric, f64)> + Clone {
        self.terms.iter().map(|term| (self.metrics[term.metric], term.weight))
    }

    /// A metric's weight in the objective; 0 if it is not there.
    pub fn weight(&self, metric: Metric) -> f64 {
        self.weights().find(|&(own, _)| own == metric).map_or(0.0, |(_, weight)| weight)
    }

    /// Whether a metric is in the objective.
    pub fn optimises(&self, metric: Metric) -> bool {
        self.weight(metric) != 0.0
    }

    /// Whether a metric is in the objective or a constraint, so that an evaluator must work it out.
    pub fn uses(&self, metric: Metric) -> bool {
        let limits =
            [(Metric::MAKESPAN, self.deadline), (Metric::COST, self.budget), (Metric::TARDINESS, self.task_deadline)];
        self.optimises(metric) || limits.iter().any(|&(own, limit)| own == metric && limit.is_some())
    }

    /// The score of the shared metrics and the problem's `own`, in the order of [`Info::metrics`](crate::scenario::Info::metrics).
    /// Metrics that are not [used](Self::uses) may hold anything.
    #[inline]
    pub fn score(&self, shared: &Metrics, own: &[f64]) -> Score {
        let values = shared.values();
        let mut score = Score::new(0.0).violating(self.violation(shared));
        for term in &self.terms {
            let value = values.get(term.metric).copied().unwrap_or_else(|| own[term.metric - values.len()]);
            score.objectives[term.objective] += term.weight * value;
        }
        score
    }

    /// The sum of the shares by which the constraints are missed.
    #[inline]
    pub fn violation(&self, shared: &Metrics) -> f64 {
        let share = |excess: f64, limit: f64, rounding: f64| (excess - rounding / 10.0).max(0.0) / scale(limit);
        let late = |excess: f64, limit: f64| share(excess, limit, time_rounding(limit));
        self.deadline.map_or(0.0, |limit| late(shared.makespan - limit, limit))
            + self.budget.map_or(0.0, |limit| share(shared.cost - limit, limit, ROUNDING * scale(limit)))
            + self.task_deadline.map_or(0.0, |limit| late(shared.tardiness, limit))
    }

    /// The shares by which the deadlines and the budget are passed: negative where there is room, and without end where
    /// there is no limit. `lateness` is the most by which a task passes its own deadline.
    #[inline]
    pub(crate) fn overruns(&self, shared: &Metrics, lateness: f64) -> [f64; 2] {
        let late = |excess: f64, limit: f64| (excess - time_rounding(limit)) / scale(limit);
        let [time, tasks, cost] = [
            self.deadline.map(|limit| late(shared.makespan - limit, limit)),
            self.task_deadline.map(|limit| late(lateness, limit)),
            self.budget.map(|limit| (shared.cost - limit) / scale(limit) - ROUNDING),
        ]
        .map(|overrun| overrun.unwrap_or(f64::NEG_INFINITY));
        [time.max(tasks), cost]
    }

    /// The score of the means of some draws.
    pub(crate) fn mean_score(&self, mean: impl Fn(Metric) -> f64) -> Score {
        let mut score = Score::new(0.0);
        self.terms
            .iter()
            .for_each(|term| score.objectives[term.objective] += term.weight * mean(self.metrics[term.metric]));
        score
    }

    /// The solution that these figures amount to, with no schedule: for problems that keep no timeline.
    pub(crate) fn summarise(&self, shared: Metrics, leases: Vec<Lease>, own: &[f64]) -> Solution {
        self.judge(Measured { metrics: shared, leases, ..Measured::default() }, own, Allowance::EXACT)
    }

    fn judge(&self, measured: Measured, own: &[f64], allowance: Allowance) -> Solution {
        let Measured { metrics: shared, leases, cost_allowance, .. } = measured;
        let score = self.score(&shared, own);
        let mut solution =
            Solution { score, objective: Some(self.sense().orient(score.value())), ..Solution::unscored() };
        let values = shared.values().into_iter().chain(own.iter().copied());
        for (metric, value) in self.metrics.iter().zip(values) {
            solution.metrics.insert(metric.name.to_owned(), value.is_finite().then_some(value));
        }
        solution.leases = leases;
        let deadline = self.deadline.filter(|&limit| is_late(shared.makespan, limit, allowance));
        let budget = self.budget.filter(|&limit| shared.cost - cost_allowance - limit > ROUNDING * scale(limit));
        let missed = [
            (Rule::Deadline, "makespan", shared.makespan, "deadline", deadline),
            (Rule::Budget, "cost", shared.cost, "budget", budget),
        ];
        for (rule, metric, value, kind, limit) in missed {
            if let Some(limit) = limit {
                let (value, excess, limit) = (figure(value), figure(value - limit), figure(limit));
                solution
                    .violations
                    .push(rule.broken(format!("{metric} {value} is {excess} over the {kind} of {limit}")));
            }
        }
        solution
    }

    /// The solution that a timeline amounts to, taking on trust that the hardware can run it.
    pub fn describe(&self, instance: &Arc<Instance>, timeline: Timeline, own: &[f64]) -> Solution {
        self.describe_within(Allowance::EXACT, instance, timeline, own)
    }

    /// The same for times that may have been rounded.
    pub(crate) fn describe_within(
        &self,
        allowance: Allowance,
        instance: &Arc<Instance>,
        timeline: Timeline,
        own: &[f64],
    ) -> Solution {
        self.describe_with((allowance, Derived::default()), instance, timeline, own)
    }

    fn describe_with(
        &self,
        (allowance, derived): (Allowance, Derived),
        instance: &Arc<Instance>,
        timeline: Timeline,
        own: &[f64],
    ) -> Solution {
        let mut measured = measure(instance, &timeline, allowance, &derived);
        let hires = std::mem::take(&mut measured.hires);
        let mut solution = self.judge(measured, own, allowance);
        solution.fleet = fleet::totals(instance, &hires);
        // A launch is worked back from a start, so even an exact timeline has it rounded.
        let rounded = Allowance::six_decimals(if hires.is_empty() { &[][..] } else { &timeline.slots });
        let excesses = fleet::excesses(instance, &hires, self.max_types, self.max_vms, rounded);
        solution.score.violation += excesses.len() as f64;
        solution.violations.extend(excesses);
        let slots = instance.tasks().iter().zip(&timeline.slots);
        let late =
            slots.filter(|(task, slot)| self.has_task_deadlines() && is_late(slot.finish, task.deadline, allowance));
        solution.violations.extend(late.map(|(task, slot)| {
            let (finish, deadline) = (figure(slot.finish), figure(task.deadline));
            Rule::TaskDeadline.broken_by(&task.name, format!("finishes at {finish}, after its deadline of {deadline}"))
        }));
        if solution.is_feasible() {
            solution.score.violation = 0.0;
        }
        solution.timeline = Some((instance.clone(), Arc::new(timeline.clone())));
        solution.transfers = Transfers::of(instance, &timeline, derived);
        solution.schedule = Schedule::of(instance.clone(), timeline);
        solution
    }

    /// The solution that a timeline amounts to, [verified](super::verify) against the hardware model.
    pub fn solution(&self, instance: &Arc<Instance>, timeline: Timeline, own: &[f64]) -> Solution {
        let derived = Derived::default();
        let violations = verify_with(instance, &timeline, &derived);
        self.describe_with((Allowance::EXACT, derived), instance, timeline, own).violating(violations)
    }

    /// The same as a plan that can be played again: with its launches stated, and its rows in a valid order.
    pub(crate) fn planned(&self, instance: &Arc<Instance>, timeline: Timeline) -> Solution {
        let timeline = timeline.launched(instance);
        Solution {
            schedule: Schedule::by_start(instance.clone(), timeline.clone()),
            ..self.solution(instance, timeline, &[])
        }
    }

    /// Scores a schedule from anywhere. `own` gives the problem's metrics for its timeline.
    pub fn check(&self, instance: &Arc<Instance>, replay: Replay, own: impl FnOnce(&Timeline) -> Vec<f64>) -> Solution {
        let solution = replay.timeline.map_or_else(Solution::unscored, |timeline| {
            let own = own(&timeline);
            self.describe_with((Allowance::six_decimals(&timeline.slots), replay.derived), instance, timeline, &own)
        });
        solution.violating(replay.violations)
    }
}

/// What an excess over a limit is a share of.
#[inline]
fn scale(limit: f64) -> f64 {
    if limit > 0.0 { limit } else { 1.0 }
}

#[inline]
fn time_rounding(limit: f64) -> f64 {
    (ROUNDING * scale(limit)).min(TIME_ROUNDING)
}

pub(crate) fn is_late(time: f64, limit: f64, allowance: Allowance) -> bool {
    allowance.before(limit + time_rounding(limit), time)
}

fn terms(objective: &Objective, metrics: &[Metric]) -> Result<Vec<Term>> {
    let term = |objective: usize, name: &str, weight: f64| match metrics.iter().position(|metric| metric.name == name) {
        Some(metric) => Ok(Term { objective, metric, weight: metrics[metric].sense.orient(weight) }),
        None => Err(Error::unknown("metric", name, metrics.iter().map(|metric| metric.name))),
    };
    match objective {
        Objective::Metric(name) => Ok(vec![term(0, name, 1.0)?]),
        Objective::Weights(weights) => {
            let in_range = weights.values().all(|weight| (0.0..=1e30).contains(weight));
            ensure(in_range, "weights must be from 0 to 1e30: each metric keeps its own direction")?;
            let mut terms = weights.iter().map(|(name, &weight)| term(0, name, weight)).collect::<Result<Vec<_>>>()?;
            terms.retain(|term| term.weight != 0.0);
            ensure(!terms.is_empty(), "at least one weight must be above 0")?;
            Ok(terms)
        }
        Objective::Pareto(names) => {
            let distinct = names.iter().enumerate().all(|(index, name)| !names[..index].contains(name));
            let fits = distinct && (2..=Score::MAX_OBJECTIVES).contains(&names.len());
            ensure(fits, "`pareto` takes two or three different metrics")?;
            names.iter().enumerate().map(|(objective, name)| term(objective, name, 1.0)).collect()
        }
    }
}
