//! Renting for an executor. A plan's VMs only name the fixed fleet, which has the user's own VMs too.

mod recipe;
mod uniform;

use itertools::Itertools;
pub(super) use recipe::{offer, search, search_front};

use super::Rental;
use crate::model::{Metrics, VmId};
use crate::problems::workflow::dispatch::{Policy, noting_loss};
use crate::problems::workflow::{Change, Plan, Workflow};
use crate::scenario::Definition;
use crate::schedule::{Dispatch, Goal, Solution};
use crate::search::{Rng, Score};
use crate::{Error, Result};

/// A fleet, and what the executor makes of it.
#[derive(Clone)]
struct Executed {
    /// The types of its VMs, but for the rented ones that were left idle.
    vms: Vec<usize>,
    /// On the pool.
    plan: Plan,
    metrics: Metrics,
    score: Score,
}

impl Rental {
    pub(super) fn has_executor(&self) -> bool {
        self.types.has_executor()
    }

    /// The pool's VMs that are in every fleet, whatever the plan.
    pub(super) fn standing(&self) -> impl Iterator<Item = VmId> {
        let own = self.types.instance().vms().iter().take_while(|vm| self.has_executor() && vm.rented.is_none());
        0..own.count() as VmId
    }

    /// Plays the executor on VMs of these types, with the priorities that `order` gives for them.
    fn execute(&self, vms: &[usize], order: impl FnOnce(&Workflow) -> Vec<u32>) -> Option<Executed> {
        let fleet = self.on(vms)?;
        let plan = fleet.prioritised(order(&fleet), &[]);
        let mut executor = fleet.execute(&plan);
        let metrics = executor.metrics();
        let (score, excess) = (fleet.score(&metrics), self.limits.excess(fleet.instance(), executor.usage()));
        let all = vms.iter().zip(fleet.instance().vms()).zip(executor.usage());
        let kept = all.filter(|((_, vm), usage)| vm.rented.is_none() || usage.is_used()).map(|((&of, _), _)| of);
        let plan = self.pooled(vms, fleet.prioritised(plan.order, &executor.slots));
        Some(Executed { vms: kept.sorted().collect(), plan, metrics, score: score.violating(score.violation + excess) })
    }

    /// The same plan, where it names only the VMs that its solution rents.
    pub(super) fn without_idle(&self, plan: &Plan) -> Option<Plan> {
        let (vms, plan) = self.draw(plan);
        self.execute(&vms, |_| plan.order).map(|executed| executed.plan)
    }

    /// A VM that the executor leaves idle is not rented, which changes nothing else.
    pub(super) fn executed(&self, plan: &Plan) -> Solution {
        let (vms, plan) = self.draw(plan);
        let kept = self.execute(&vms, |_| plan.order.clone()).map_or(vms, |executed| executed.vms);
        Workflow::of(self.named(&kept).instance().clone(), self.criteria.clone()).executed(&plan)
    }

    /// A [`Policy`] on the best fleet of one type, or another heuristic's fixed fleet and order under this dispatch.
    pub(super) fn executed_heuristic(&self, name: &str) -> Result<Solution> {
        let under = |dispatch| {
            let goal = Goal { dispatch, fleet: self.criteria.fleet(), ..self.goal.clone() };
            let problem = Self::with_goal(self.catalogue.clone(), &goal)?;
            Ok::<_, Error>(Self { batch_heuristic: self.batch_heuristic, ..problem })
        };
        let Ok(policy) = Policy::named(name) else {
            let rows = under(Dispatch::Plan)?.heuristic(name)?.schedule.rows();
            return Ok(noting_loss(name, self.executed(&self.encode(&rows)?)));
        };
        let problem = under(policy.dispatch())?;
        let best = uniform::best(&problem, policy, &|| false);
        Ok(problem.executed(&best.ok_or_else(|| Error::new("no fleet can run the tasks"))?.plan))
    }

    /// Now and then, or always where there are no priorities, a move that drops a VM, adds one or changes its type.
    pub(super) fn change_fleet(&self, plan: &Plan, rng: &mut Rng) -> Option<Change> {
        let dispatch = self.criteria.dispatch();
        if !dispatch.is_executor() || (dispatch == Dispatch::Priority && rng.chance(0.6)) {
            return None;
        }
        let (used, task) =
            (plan.vms.iter().copied().sorted_unstable().dedup().collect_vec(), rng.below(plan.vms.len()));
        let (own, other) = (rng.pick(&used), rng.pick(&used));
        let of = self.pick_type(self.type_of(own), rng);
        let new =
            (self.firsts[of]..self.firsts[of + 1]).map(|vm| vm as VmId).find(|vm| used.binary_search(vm).is_err());
        match (rng.below(3), new) {
            (0, Some(new)) => self.encoding.exchange(plan, [own, new], 0),
            (1, Some(new)) if self.encoding.assignment.allows(task, new) => {
                Some(Change::shift(task, plan.position(task), new))
            }
            _ => (own != other).then(|| self.encoding.vacate(plan, [own, other])),
        }
    }
}
