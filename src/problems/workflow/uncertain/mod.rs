//! Plans for runtimes that vary. A plan scores the mean of its objective over draws that are the same for all plans,
//! and is feasible if its limits hold in enough of them.

mod cursor;
mod polish;
mod recipe;
mod risk;

use std::sync::Arc;

pub(super) use cursor::screened;
pub(super) use recipe::{offer, search};
pub(super) use risk::{Assessed, Risk};

use super::decoder::Decoder;
use super::{OrderedAssignment, Plan, Workflow};
use crate::engine::billing::Usage;
use crate::model::Timeline;
use crate::search::{Context, Problem};

/// A problem whose plans are each a [`Workflow`]'s, on some fleet.
pub(super) trait Uncertain: Problem<Encoding = OrderedAssignment> {
    /// The same problem under another risk, or none, with each runtime longer by `margin` of its deviations.
    fn variant(&self, risk: Option<Risk>, margin: f64) -> Self;

    /// None where runtimes are as stated.
    fn risk(&self) -> Option<&Risk>;

    /// The problem on the VMs that a plan has, the plan on those, and what [`restore`](Self::restore) needs.
    fn isolate(&self, plan: &Plan) -> Option<(Workflow, Plan, Vec<usize>)>;

    /// Such a plan as one of this problem.
    fn restore(&self, _vms: &[usize], plan: Plan) -> Plan {
        plan
    }

    /// The shares by which these leases pass the limits on the fleet.
    fn excess(&self, _fleet: &Workflow, _leases: &[Usage]) -> f64 {
        0.0
    }

    /// Looks for other fleets than that of `start`, if there is a choice.
    fn explore(_start: &Plan, _context: &mut Context<'_, Self>) -> Option<Plan> {
        None
    }

    /// Plays a plan under the draws of a risk.
    fn judge(&self, risk: &Risk, plan: &Plan) -> Option<Assessed> {
        self.isolate(plan).map(|(fleet, plan, _)| self.assess(risk, &fleet, &plan))
    }

    /// Plays a plan of a fleet under the draws of a risk.
    fn assess(&self, risk: &Risk, fleet: &Workflow, plan: &Plan) -> Assessed {
        risk.assess(fleet, &fleet.settled(plan), |leases| self.excess(fleet, leases))
    }
}

impl Uncertain for Workflow {
    fn variant(&self, risk: Option<Risk>, margin: f64) -> Self {
        Self { risk, ..self.padded(self.risk.as_ref(), margin) }
    }

    fn risk(&self) -> Option<&Risk> {
        self.risk.as_ref()
    }

    fn isolate(&self, plan: &Plan) -> Option<(Workflow, Plan, Vec<usize>)> {
        Some((self.variant(None, 0.0), plan.clone(), Vec::new()))
    }
}

impl Workflow {
    /// The same problem, with each runtime longer by `margin` of its deviations.
    pub(super) fn padded(&self, risk: Option<&Risk>, margin: f64) -> Self {
        let Some(risk) = risk.filter(|_| margin != 0.0) else { return self.clone() };
        let instance = self.instance().stretched(|task| 1.0 + margin * risk.noises().deviation(task));
        Self { batch_heuristic: self.batch_heuristic, ..Self::of(Arc::new(instance), self.criteria.clone()) }
    }

    /// A plan as a result states it: with its launches, and in the order of its starts. Under noise the launches that
    /// a plan has are kept, since they may be early on purpose.
    pub(super) fn settled(&self, plan: &Plan) -> Plan {
        if self.has_executor() {
            return plan.clone();
        }
        let timeline = self.as_launched(plan);
        let order = timeline.by_start(self.instance().graph());
        Plan { launches: timeline.launches, ..Plan::new(order, plan.vms.clone()) }
    }

    /// Its play without noise.
    pub(super) fn as_launched(&self, plan: &Plan) -> Timeline {
        if !self.chooses_launches() {
            return self.tables.play(&Plan { launches: vec![0.0; self.tables.vms.len()], ..plan.clone() });
        }
        if !plan.launches.is_empty() {
            return self.tables.play(plan);
        }
        let mut decoder = Decoder::new(self);
        decoder.decode(plan);
        decoder.timeline(plan)
    }

    fn chooses_launches(&self) -> bool {
        self.needs.leases && !self.instance().is_fixed()
    }
}
