//! What a goal asks of the evaluator and of the guide.

use crate::model::Metric;
use crate::schedule::Criteria;
use crate::search::Score;

#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    /// Whether a shorter schedule is better in itself.
    pub makespan: bool,
    pub flowtime: bool,
    pub tardiness: bool,
    /// Whether it matters when leases begin.
    pub leases: bool,
    /// Whether anything matters but finish times.
    pub usage: bool,
    /// Whether tasks may be left to the VM that finishes them first.
    pub greedy: bool,
    /// Whether the guide looks at the makespan alone.
    pub makespan_only: bool,
    /// The weights of the makespan and the cost, where there is one objective.
    pub makespan_weight: f64,
    pub cost_weight: f64,
    /// Whether the objective is the cost alone, so that the makespan decides between equals.
    pub breaks_ties: bool,
    /// Whether no metric counts negatively.
    pub additive: bool,
    pub deadline: f64,
    /// The first and the last temperature, as shares of the objective x VMs / tasks: for the makespan, of a
    /// typical task's duration. With none, annealing measures its own.
    pub temperatures: Option<[f64; 2]>,
}

impl Needs {
    pub fn new(criteria: &Criteria) -> Self {
        let leases = criteria.uses(Metric::COST) || criteria.uses(Metric::ENERGY);
        let weight = |metric| if criteria.objectives() == 1 { criteria.weight(metric) } else { 0.0 };
        Self {
            makespan: criteria.optimises(Metric::MAKESPAN) || criteria.optimises(Metric::UTILIZATION),
            flowtime: criteria.uses(Metric::FLOWTIME),
            tardiness: criteria.uses(Metric::TARDINESS),
            leases,
            usage: leases || criteria.uses(Metric::UTILIZATION) || criteria.uses(Metric::IMBALANCE),
            temperatures: None,
            greedy: false,
            makespan_only: false,
            makespan_weight: weight(Metric::MAKESPAN),
            cost_weight: weight(Metric::COST),
            breaks_ties: weight(Metric::COST) > 0.0 && criteria.weights().count() == 1,
            additive: criteria.weights().all(|(_, weight)| weight > 0.0),
            deadline: criteria.deadline().unwrap_or(f64::INFINITY),
        }
    }

    pub fn makespan_only(self) -> Self {
        Self {
            makespan: true,
            makespan_only: true,
            makespan_weight: 1.0,
            additive: true,
            deadline: f64::INFINITY,
            ..self
        }
    }

    /// Whether the guide may use any VM without a thought for what it spends.
    pub fn ignores_leases(&self) -> bool {
        !self.leases || self.makespan_only
    }

    /// A makespan past which a plan is sure to cost more than `limit`.
    #[inline]
    pub fn ceiling(&self, limit: Score) -> f64 {
        let by_deadline = self.deadline + limit.violation * if self.deadline > 0.0 { self.deadline } else { 1.0 };
        let by_objective = match limit.is_feasible() && self.additive && self.makespan_weight > 0.0 {
            true => limit.value() / self.makespan_weight,
            false => f64::INFINITY,
        };
        by_objective.min(by_deadline + 1e-9) * (1.0 + 1e-9)
    }
}
