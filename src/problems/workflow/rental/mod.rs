//! Renting: which types of VM, how many of each and when, along with the schedule.
//!
//! A plan's VMs are numbered as in a pool with many copies of each type, which is never built. A plan is scored as a
//! [`Workflow`] on the *fleet* of the VMs that it uses.

mod cursor;
mod definition;
mod dispatch;
mod fleet;
mod front;
mod limits;
mod offers;
mod recipe;
mod starts;
mod uncertain;

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;

use self::limits::Limits;
use self::offers::Offers;
use super::decoder::Decoder;
use super::dispatch::BatchHeuristic;
use super::uncertain::{self as noise, Assessed, Risk, Uncertain};
use super::{OrderedAssignment, Plan, Workflow};
use crate::Result;
use crate::encodings::Assignment;
use crate::engine::expense::Expense;
use crate::error::ensure;
use crate::model::{Hardware, Instance, MAX_VMS, Metric, Metrics, Timeline, Vm, VmId, Workload};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Cursor, Guide, Preparation, Problem, Recipe, Score};

/// A launch that waits can delay another VM's release, so launches are staggered up to this many times.
const STAGGERINGS: usize = 4;

/// Tasks on hardware with types for [rent](Hardware::rent). It is what `batch` and `workflow` become there.
///
/// ```
/// use metasched::model::VmType;
/// use metasched::prelude::*;
/// use metasched::problems::workflow::Rental;
///
/// let workload = Workload::of((0..6).map(|index| Task::timed(format!("t{index}"), 1800.0)));
/// let small = VmType::new(Vm { price: Some(0.1), ..Vm::new("small", 1000.0) });
/// let hardware = Hardware { rent: [small].into(), billing: Some(3600.0), ..Hardware::default() };
/// let problem = Rental::new(&workload, &hardware, &Goal { deadline: Some(3600.0), ..Goal::of("cost") })?;
/// let outcome = Auto::default().solve(&problem, Stop::evaluations(1000), Seed(1));
/// assert_eq!(problem.solution(&outcome.best).leases.len(), 3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rental {
    /// With every type, as schedules from elsewhere may use any.
    catalogue: Arc<Instance>,
    /// The problem on one VM of each type that is worth a look, by which VMs are known here.
    types: Workflow,
    /// For each VM of the catalogue, the one of those that is at least as good.
    stand_ins: Vec<Option<usize>>,
    /// The user's goal. That of `types` may also watch the leases, for the sake of the limits.
    criteria: Criteria,
    goal: Goal,
    /// None where runtimes are as stated.
    risk: Option<Risk>,
    limits: Limits,
    expense: Expense,
    offers: Offers,
    /// Each type's first VM in the pool, and the pool's size.
    firsts: Vec<usize>,
    encoding: OrderedAssignment,
    /// Runs one of `batch`'s heuristics, where this stands for that problem.
    batch_heuristic: Option<BatchHeuristic>,
}

impl Rental {
    /// Any objective and constraints. With no objective it is the cost under a deadline, the makespan under a budget,
    /// and otherwise the front of both.
    pub fn new(workload: &Workload, hardware: &Hardware, goal: &Goal) -> Result<Self> {
        Self::with_goal(Arc::new(Instance::new(workload.clone(), hardware.clone())?), goal)
    }

    /// The same, for a workload that is already bound to such hardware.
    pub fn with_goal(catalogue: Arc<Instance>, goal: &Goal) -> Result<Self> {
        ensure(catalogue.rents(), "the hardware has nothing to `rent`; use `Workflow` or `Batch`")?;
        let catalogue = Arc::new(Instance::clone(&catalogue).with_fleet(goal.fleet_in_effect()));
        let criteria_of = |goal: &Goal| Criteria::new(goal, &Workflow::INFO, catalogue.hardware(), catalogue.tasks());
        let (criteria, limits) = (criteria_of(goal)?, Limits::new(goal, catalogue.hardware()));
        let minds_leases = limits.any() || criteria.uses(Metric::UTILIZATION) || criteria.uses(Metric::IMBALANCE);
        let watched = Goal { objective: Some(criteria.objective().clone()), budget: Some(f64::MAX), ..goal.clone() };
        let searched =
            if minds_leases && !criteria.uses(Metric::COST) { criteria_of(&watched)? } else { criteria.clone() };

        let (kept, stand_ins) = offers::undominated(&catalogue, &criteria);
        let types = Workflow::of(Arc::new(catalogue.select(&kept, Vm::clone).with_distinct_sets()), searched);
        let expense = Expense::used_by(&criteria).next().unwrap_or(Expense::Cost);
        let offers = Offers::new(&types.tables, expense);
        let firsts = pool(types.instance(), &offers);
        let (sets, set_of) = types.instance().vm_sets();
        let copies = |&vm: &VmId| firsts[usize::from(vm)] as u32..firsts[usize::from(vm) + 1] as u32;
        let assignment = Assignment::restricted(sets.iter().map(|set| set.iter().flat_map(copies)), set_of.to_vec());
        let encoding = OrderedAssignment::onto(types.tables.clone(), assignment);
        Ok(Self {
            risk: Risk::new(goal, &types.tables, &criteria),
            catalogue,
            types,
            stand_ins,
            criteria,
            goal: goal.clone(),
            limits,
            expense,
            offers,
            firsts,
            encoding,
            batch_heuristic: None,
        })
    }

    /// The VMs that a plan rents or uses, and where and when it runs each task on those.
    pub fn timeline(&self, plan: &Plan) -> (Arc<Instance>, Timeline) {
        let (vms, plan) = self.draw(plan);
        let fleet = self.named(&vms);
        if self.risk.is_some() {
            return (fleet.instance().clone(), fleet.as_launched(&plan));
        }
        (fleet.instance().clone(), fleet.timeline(&self.within_limits(&fleet, &plan).1))
    }

    /// The problem on VMs of these types. It is only for a search, in which names do not matter.
    fn on(&self, vms: &[usize]) -> Option<Workflow> {
        let instance = self.types.instance().select(vms, Vm::clone);
        instance.is_schedulable().then(|| Workflow::of(Arc::new(instance), self.types.criteria.clone()))
    }

    /// The same with the VMs' names, on types that can run every task.
    fn named(&self, vms: &[usize]) -> Workflow {
        Workflow::of(Arc::new(self.types.instance().fleet(vms)), self.types.criteria.clone())
    }

    fn type_of(&self, vm: VmId) -> usize {
        self.firsts.partition_point(|&first| first <= usize::from(vm)) - 1
    }

    fn copies(&self, of: usize) -> usize {
        self.firsts[of + 1] - self.firsts[of]
    }

    /// The types of the VMs that a plan uses, and the plan on those alone.
    fn draw(&self, plan: &Plan) -> (Vec<usize>, Plan) {
        let used = Vec::from_iter(plan.vms.iter().copied().chain(self.standing()).sorted_unstable().dedup());
        let vms = plan.vms.iter().map(|vm| used.partition_point(|other| other < vm) as VmId).collect();
        let launches = used.iter().filter_map(|&vm| plan.launches.get(usize::from(vm)).copied()).collect();
        let plan = Plan { order: plan.order.clone(), vms, launches, positions: plan.positions.clone() };
        (used.into_iter().map(|vm| self.type_of(vm)).collect(), plan)
    }

    /// A plan on VMs of these types, as one on the pool. Those past a type's last copy share its copies in turn.
    fn pooled(&self, vms: &[usize], mut plan: Plan) -> Plan {
        let (mut ids, mut counts) = (vec![None; vms.len()], vec![0; self.firsts.len()]);
        for vm in &mut plan.vms {
            let of = vms[usize::from(*vm)];
            *vm = *ids[usize::from(*vm)].get_or_insert_with(|| {
                counts[of] += 1;
                (self.firsts[of] + (counts[of] - 1) % self.copies(of)) as VmId
            });
        }
        if !plan.launches.is_empty() {
            let own = std::mem::replace(&mut plan.launches, vec![0.0; self.firsts[self.firsts.len() - 1]]);
            ids.into_iter()
                .zip(own)
                .for_each(|(id, launch)| id.into_iter().for_each(|id| plan.launches[usize::from(id)] = launch));
        }
        plan
    }

    /// Plays a plan on a fleet.
    fn measure(&self, fleet: &Workflow, plan: &Plan) -> Measured {
        let Some(risk) = &self.risk else { return self.within_limits(fleet, plan).0 };
        let Assessed { means, score, .. } = self.assess(risk, fleet, plan);
        Measured { metrics: means, score, excess: score.violation, smoothing: 0.0 }
    }

    /// The same, and the plan as it was played: launches wait where too many VMs would be up.
    fn within_limits<'p>(&self, fleet: &Workflow, plan: &'p Plan) -> (Measured, Cow<'p, Plan>) {
        let (mut decoder, mut plan) = (Decoder::new(fleet), Cow::Borrowed(plan));
        let (mut metrics, instance) = (decoder.decode(&plan), &**fleet.instance());
        let mut excess = self.limits.excess(instance, decoder.usage());
        for _ in 0..if instance.is_fixed() { 0 } else { STAGGERINGS } {
            if excess == 0.0 || !self.limits.stagger(instance, decoder.usage(), &mut plan.to_mut().launches) {
                break;
            }
            metrics = decoder.decode(&plan);
            excess = self.limits.excess(instance, decoder.usage());
        }
        let score = fleet.score(&metrics);
        let smoothing = fleet.cost(&metrics, decoder.usage(), Guide::Problem).value() - score.value();
        (Measured { metrics, excess, smoothing, score: score.violating(score.violation + excess) }, plan)
    }
}

/// What a plan comes to.
#[derive(Clone, Copy)]
struct Measured {
    metrics: Metrics,
    score: Score,
    /// The part of the violation that the metrics do not show: the fleet's limits', and that of noise.
    excess: f64,
    /// What the guide adds to the objective, for the billing intervals that are nearly given up.
    smoothing: f64,
}

/// Shares out the pool's numbers: a VM for each task if there are enough, and else the most cores to the best types.
fn pool(types: &Instance, offers: &Offers) -> Vec<usize> {
    let (vms, tasks) = (types.vms(), types.tasks().len());
    let weight = |vm: usize| {
        offers
            .ranked
            .iter()
            .position(|&other| other == vm)
            .map(|rank| 1.0 / f64::from(vms[vm].cores) / (2 + rank).pow(2) as f64)
    };
    let (all, spare): (f64, _) = ((0..vms.len()).filter_map(weight).sum(), MAX_VMS - vms.len());
    let copies = |vm: usize| match weight(vm) {
        Some(_) if tasks * offers.ranked.len() <= spare => tasks,
        Some(weight) => tasks.min(1 + (spare as f64 * weight / all) as usize),
        None => 1,
    };
    let mut firsts = vec![0];
    (0..vms.len()).for_each(|vm| firsts.push(firsts[vm] + copies(vm)));
    firsts
}

impl Problem for Rental {
    type Encoding = OrderedAssignment;

    fn encoding(&self) -> &OrderedAssignment {
        &self.encoding
    }

    fn evaluate(&self, plan: &Plan) -> Score {
        self.isolate(plan).map_or(Score::WORST, |(fleet, plan, _)| self.measure(&fleet, &plan).score)
    }

    fn objectives(&self) -> usize {
        self.criteria.objectives()
    }

    fn singleton_is_optimal(&self) -> bool {
        self.types.instance().vms().len() == 1 && !self.has_executor() && self.risk.is_none()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        if self.risk.is_some() {
            return noise::offer(self, &self.criteria, preparation);
        }
        if self.has_executor() { dispatch::offer(self, preparation) } else { starts::offer(self, preparation) }
    }

    fn cursor(&self, start: Plan, guide: Guide) -> impl Cursor<Self> {
        let screening = if self.risk.is_some() { guide } else { Guide::None };
        noise::screened(cursor::FleetCursor::new(self, start, guide), screening)
    }

    fn shortlist(&self, decision: usize, rated: &mut Vec<(u32, f64)>) {
        cursor::shortlist(self, decision, rated);
    }

    fn recipe(&self) -> Option<Recipe<Self>> {
        if self.risk.is_some() {
            return Some(noise::search);
        }
        Some(if self.has_executor() { dispatch::search } else { recipe::search })
    }

    fn front_recipe(&self) -> Option<Recipe<Self>> {
        if self.has_executor() {
            return self.risk.is_none().then_some(dispatch::search_front);
        }
        self.criteria.optimises(Metric::MAKESPAN).then_some(front::search)
    }
}
