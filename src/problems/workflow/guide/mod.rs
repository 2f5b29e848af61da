//! How the problem steers a search: a smoother cost, moves that are likely to pay, and ratings.

mod nearby;
mod paths;
mod proposer;
mod screening;
mod smoothing;

use std::sync::OnceLock;

pub(super) use proposer::Proposer;
pub(super) use smoothing::cost;

use crate::engine::expense::Expense;
use crate::engine::list::heft_order;
use crate::engine::tables::Tables;
use crate::model::Hardware;
use crate::schedule::Criteria;

/// A position is offered the tasks that HEFT takes at most this far from it.
const REACH: usize = 4;

/// What the guide knows of an instance.
#[derive(Debug)]
pub(super) struct Guidance {
    /// What a busy core spends on each VM, against the mean. Empty where the goal has no use for it.
    rates: Vec<f64>,
    heft_order: OnceLock<Vec<u32>>,
}

impl Guidance {
    pub fn new(criteria: &Criteria, hardware: &Hardware) -> Self {
        let mut rates = Expense::used_by(criteria).next().map_or_else(Vec::new, |expense| expense.rates(hardware));
        let mean = rates.iter().sum::<f64>() / rates.len() as f64;
        rates.iter_mut().filter(|_| mean > 0.0).for_each(|rate| *rate /= mean);
        Self { rates, heft_order: OnceLock::new() }
    }

    /// Rates a VM by how soon, or how cheaply, it runs the task, and a task by HEFT's order.
    pub fn shortlist(&self, tables: &Tables, decision: usize, rated: &mut Vec<(u32, f64)>) {
        if let Some(position) = decision.checked_sub(tables.tasks.len()) {
            let order = self.heft_order.get_or_init(|| heft_order(tables));
            let near = position.saturating_sub(REACH)..order.len().min(position + REACH + 1);
            return rated.extend(near.map(|other| (order[other], 1.0 / (1 + other.abs_diff(position)) as f64)));
        }
        let weighted = |vm: usize| tables.duration(decision, vm) * self.rates.get(vm).map_or(1.0, |rate| rate + 0.1);
        let least = tables.allowed(decision).map(weighted).fold(f64::INFINITY, f64::min);
        let rating = |vm| if least > 0.0 { (least / weighted(vm)).sqrt().max(1e-3) } else { 1.0 };
        rated.extend(tables.allowed(decision).map(|vm| (vm as u32, rating(vm))));
    }
}
