//! Renting where runtimes vary.

use super::Rental;
use super::recipe::{Aim, choose_fleet};
use crate::engine::billing::Usage;
use crate::problems::workflow::uncertain::{Risk, Uncertain};
use crate::problems::workflow::{Plan, Workflow};
use crate::search::{Context, Score};

/// What lateness weighs against the objective, in the choice of a fleet that is yet to be polished.
const LATENESS_WEIGHTS: [f64; 2] = [0.5, 3.0];

impl Uncertain for Rental {
    fn variant(&self, risk: Option<Risk>, margin: f64) -> Self {
        Self { types: self.types.padded(self.risk.as_ref(), margin), risk, ..self.clone() }
    }

    fn risk(&self) -> Option<&Risk> {
        self.risk.as_ref()
    }

    fn isolate(&self, plan: &Plan) -> Option<(Workflow, Plan, Vec<usize>)> {
        let trimmed = (self.risk.is_some() && self.has_executor()).then(|| self.without_idle(plan)).flatten();
        let (vms, plan) = self.draw(trimmed.as_ref().unwrap_or(plan));
        Some((self.on(&vms)?, plan, vms))
    }

    fn restore(&self, vms: &[usize], plan: Plan) -> Plan {
        self.pooled(vms, plan)
    }

    fn excess(&self, fleet: &Workflow, leases: &[Usage]) -> f64 {
        self.limits.excess(fleet.instance(), leases)
    }

    /// Anneals a fleet, and judges each list schedule by a glance.
    fn explore(start: &Plan, context: &mut Context<'_, Self>) -> Option<Plan> {
        let (problem, mut found) = (context.problem(), None);
        let (risk, (fleet, plan, _)) = (problem.risk().filter(|_| !problem.has_executor())?, problem.isolate(start)?);
        let glance = risk.glance(context.rng.below(1 << 16), &fleet, &plan, &problem.assess(risk, &fleet, &plan));
        let (glancing, weight) =
            (problem.variant(Some(glance), 0.0), context.rng.between(LATENESS_WEIGHTS[0], LATENESS_WEIGHTS[1]));
        let promise = |score: Score| score.value() + score.value().abs() * weight * score.violation;
        context.aside(&glancing, start.clone(), None, |context| {
            let mut aim = Aim { criteria: &problem.types.criteria, keep: &mut |_, _| {} };
            found = choose_fleet(start, &problem.pace(), &promise, &mut aim, context);
        });
        found.map(|trial| problem.pooled(&trial.fleet.vms, trial.plan))
    }
}
