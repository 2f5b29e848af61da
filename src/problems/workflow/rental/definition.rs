//! Renting as run files see it.

use std::sync::Arc;

use super::Rental;
use crate::engine::bounds::Bounds;
use crate::model::{Instance, MAX_VMS, Timeline, Vm};
use crate::problems::workflow::dispatch::{BatchHeuristic, Policy};
use crate::problems::workflow::provisioning::Provisioning;
use crate::problems::workflow::{Heuristic, Plan, Workflow};
use crate::scenario::{Definition, Info, Input, NoParameters};
use crate::schedule::{Criteria, Row, Solution, replay};
use crate::{Error, Result};

/// The most tasks x VMs on which a heuristic that cannot rent is run.
const PAIRS: usize = 1 << 25;
/// Under limits, it is run on each of so many types.
const LIMITED_TYPES: usize = 8;

impl Definition for Rental {
    const INFO: Info = Workflow::INFO;

    type Parameters = NoParameters;

    fn load(_: &NoParameters, input: &Input) -> Result<Self> {
        Self::with_goal(input.instance()?.clone(), &input.goal)
    }

    fn criteria(&self) -> Option<&Criteria> {
        Some(&self.criteria)
    }

    fn solution(&self, plan: &Plan) -> Solution {
        if self.has_executor() {
            return self.executed(plan);
        }
        let (vms, plan) = self.draw(plan);
        let fleet = self.named(&vms);
        if self.risk.is_some() {
            return self.present(fleet.instance(), fleet.as_launched(&plan));
        }
        let (_, plan) = self.within_limits(&fleet, &plan);
        let timeline = fleet.timeline(&fleet.retimed(&plan, &|| false));
        let retimed = self.present(fleet.instance(), timeline);
        // Other launches may have more VMs up at once.
        if retimed.is_feasible() { retimed } else { self.present(fleet.instance(), fleet.timeline(&plan)) }
    }

    /// A heuristic that cannot rent gets as many VMs of each type as it could use, or as the limits allow.
    fn heuristic(&self, name: &str) -> Result<Solution> {
        if self.has_executor() || Policy::named(name).is_ok() {
            return self.executed_heuristic(name);
        }
        if let Ok(heuristic) = Provisioning::named(name) {
            let plan = self
                .provision(heuristic, &|| false)
                .ok_or_else(|| Error::new(format!("`{name}` finds no fleet within the limits")))?;
            let (fleet, timeline) = self.timeline(&plan);
            return Ok(self.present(&fleet, timeline));
        }
        let schedule = self.batch_heuristic.unwrap_or(|instance, name| Heuristic::named(name)?.schedule(instance));
        let solutions = self.open_fleets().into_iter().map(|vms| {
            let timeline = schedule(self.named(&vms).instance(), name)?;
            let (vms, timeline) = without_idle(&vms, timeline);
            Ok(Workflow::of(self.named(&vms).instance().clone(), self.criteria.clone()).present_listed(timeline))
        });
        let best = solutions
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .min_by(|one, other| other.is_feasible().cmp(&one.is_feasible()).then(one.score.total_cmp(&other.score)));
        best.ok_or_else(|| Error::new("no fleet can run the tasks"))
    }

    /// A VM of a type that the search leaves out becomes one that is at least as good.
    fn encode(&self, rows: &[Row]) -> Result<Plan> {
        let given = self.catalogue.fleet_of(rows.iter().map(|row| &*row.vm))?;
        let owned = self.catalogue.vms().len() - self.catalogue.hardware().rent.len();
        let stand_in = |(index, vm): (usize, &Vm)| {
            Some((self.stand_ins[vm.rented.map_or(index, |offer| owned + offer)]?, vm.name.clone()))
        };
        let (mut vms, names): (Vec<usize>, Vec<String>) = given.vms().iter().enumerate().filter_map(stand_in).unzip();
        vms.extend(self.missing(&vms));
        let mut names = names.into_iter();
        let fleet =
            self.types.instance().select(&vms, |vm| Vm { name: names.next().unwrap_or_default(), ..vm.clone() });
        Ok(self.pooled(&vms, Workflow::of(Arc::new(fleet), self.types.criteria.clone()).encode(rows)?))
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        let fleet = Arc::new(self.catalogue.fleet_of(rows.iter().map(|row| &*row.vm))?);
        if self.has_executor() {
            return self.criteria.check_executed(&fleet, rows);
        }
        Ok(self.criteria.check(&fleet, replay(&fleet, rows)?, |_| Vec::new()))
    }

    fn impossible(&self) -> Option<String> {
        Bounds::new(&self.types.tables, &self.criteria).proof()
    }
}

impl Rental {
    /// The problem as `batch` has it: independent tasks, and that problem's heuristics.
    pub(crate) fn of_batch(input: &Input, heuristic: BatchHeuristic) -> Result<Self> {
        input.instance()?.require_independent("batch")?;
        Ok(Self { batch_heuristic: Some(heuristic), ..Self::load(&NoParameters {}, input)? })
    }

    fn present(&self, fleet: &Arc<Instance>, timeline: Timeline) -> Solution {
        let risk = self.risk.clone().filter(|_| !self.types.needs.leases);
        Workflow { risk, ..Workflow::of(fleet.clone(), self.criteria.clone()) }.present(timeline)
    }

    /// One fleet with every type or, under limits, one for each of the likeliest types.
    fn open_fleets(&self) -> Vec<Vec<usize>> {
        let (types, tasks) = (self.types.instance(), self.types.tables.tasks.len());
        let copies = |vm: usize, among: usize| {
            let cores = tasks.min(types.vms()[vm].cores as usize);
            let affordable = (PAIRS / tasks).min(MAX_VMS / 2 / cores) / among;
            self.limits
                .of_type(types, vm)
                .min(tasks.div_ceil(if types.contender().is_some() { 1 } else { cores }))
                .min(affordable.max(1))
        };
        let mut fleets = Vec::new();
        if self.limits.types.min(self.limits.vms) == usize::MAX {
            let rented = (0..types.vms().len()).filter(|vm| self.offers.ranked.contains(vm));
            let rented = rented.flat_map(|vm| std::iter::repeat_n(vm, copies(vm, self.offers.ranked.len())));
            fleets.push(self.uniform(0, 0).into_iter().chain(rented).collect());
        } else {
            for of in self.promising().into_iter().take(LIMITED_TYPES) {
                let others = self.missing(&self.uniform(of, 1)).len();
                fleets.push(self.uniform(of, copies(of, 1).min(self.limits.vms.saturating_sub(others)).max(1)));
            }
        }
        fleets.iter_mut().for_each(|vms: &mut Vec<usize>| vms.extend(self.missing(vms)));
        fleets
    }
}

/// The VMs that have a task, and the timeline on those.
fn without_idle(vms: &[usize], mut timeline: Timeline) -> (Vec<usize>, Timeline) {
    let (mut places, mut used) = (vec![None; vms.len()], Vec::new());
    for slot in &mut timeline.slots {
        slot.vm = *places[slot.vm].get_or_insert_with(|| {
            used.push(vms[slot.vm]);
            used.len() - 1
        });
    }
    (used, Timeline { launches: Vec::new(), ..timeline })
}
