//! Families of [policies](super::policy) for a given list of VMs, each from the cheapest schedule to the fastest.

use super::{Pace, Policy, Rule, Window};
use crate::engine::expense::{Expense, cheapest_first};
use crate::engine::list::{GiveUp, Placing, Scheduler};
use crate::engine::ranks;
use crate::engine::tables::Direction::{Backward, Forward};
use crate::model::later;
use crate::problems::workflow::{Plan, Workflow};

/// A cost weight at which only the spending counts.
const COST_ONLY: f64 = 1e4;

/// A line of policies from the cheapest schedules to the fastest.
#[derive(Clone, Copy, Debug)]
pub enum Family {
    /// More and more VMs, those that spend least on the same work first.
    CheapVms,
    /// More and more VMs, the fastest first.
    FastVms,
    /// Each task where it adds least to the spending and is still on time, with tighter and tighter sub-deadlines.
    SubDeadlines,
    /// Each task where its finish plus what it adds to the spending is least, with a falling cost weight.
    Weighted,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::CheapVms, Self::SubDeadlines, Self::FastVms, Self::Weighted];
}

pub struct Leasing<'a> {
    problem: &'a Workflow,
    pub pace: Pace,
    order: Vec<u32>,
    speeds: Vec<f64>,
    /// Each VM's share of the speed of all cores.
    shares: Vec<f64>,
    cheapest: Vec<usize>,
}

impl<'a> Leasing<'a> {
    pub fn new(problem: &'a Workflow, expense: Expense, give_up: GiveUp<'_>) -> Option<Self> {
        let tables = &*problem.tables;
        let means = ranks::durations(tables, ranks::mean);
        let backward = ranks::by_level(tables, Backward, &ranks::upward(tables, Backward, &means));
        let mirrored = Scheduler::new(tables, Backward, Placing::Insert, give_up).run(&backward, |_, _, _| 0.0)?.slots;
        let fastest =
            mirrored.iter().zip(&tables.tasks).map(|(slot, task)| task.release + slot.finish).fold(0.0, later);
        let latest = match problem.needs.tardiness {
            true => ranks::latest_finishes(tables, &means),
            false => vec![f64::INFINITY; means.len()],
        };
        let (rates, speeds) = (expense.rates(tables.instance.hardware()), tables.speeds());
        let powers = || speeds.iter().zip(&tables.vms).map(|(speed, vm)| speed * f64::from(vm.cores));
        let total: f64 = powers().sum();
        Some(Self {
            problem,
            pace: Pace {
                expense,
                mean_rate: Some(rates.iter().sum::<f64>() / rates.len() as f64).filter(|rate| rate.is_normal())?,
                due: mirrored.iter().zip(latest).map(|(slot, latest)| [fastest - slot.start, latest]).collect(),
                fastest,
                contended: tables.contended,
            },
            order: Rule::suited_to(problem).first().unwrap_or(&Rule::Rank).order(tables),
            shares: powers().map(|power| power / total).collect(),
            cheapest: cheapest_first(&rates, &speeds),
            speeds,
        })
    }

    /// The member of a family at `speed`, from 0 to 1.
    pub fn policy(&self, family: Family, speed: f64) -> Policy {
        let plain = Policy::earliest_finish(self.shares.len());
        let smallest = self.shares.iter().copied().fold(1.0, f64::min);
        match family {
            Family::CheapVms => Policy { windows: self.first_of(&self.cheapest, speed), ..plain },
            Family::FastVms => {
                let mut vms = self.cheapest.clone();
                vms.sort_by_key(|&vm| !self.speeds[vm].to_bits());
                Policy { windows: self.first_of(&vms, speed), ..plain }
            }
            Family::SubDeadlines => {
                Policy { cost_weight: COST_ONLY, stretch: libm::pow(smallest / 2.0, speed - 1.0), ..plain }
            }
            Family::Weighted => Policy { cost_weight: 0.1 * libm::pow(10.0 * COST_ONLY, 1.0 - speed), ..plain },
        }
    }

    /// The first of `vms` at speed 0, and all at 1. The last one in use works only part of the time.
    fn first_of(&self, vms: &[usize], speed: f64) -> Vec<Window> {
        let wanted = libm::pow(self.shares[vms[0]], 1.0 - speed);
        let horizon = self.problem.criteria.deadline().unwrap_or(self.pace.fastest / wanted);
        let (mut windows, mut left) = (vec![Window::NEVER; vms.len()], wanted);
        for &vm in vms {
            windows[vm] = match left / self.shares[vm] {
                part if part > 0.999 => Window::ALWAYS,
                part if part > 0.001 => Window { open: 0.0, close: part * horizon },
                _ => break,
            };
            left -= self.shares[vm];
        }
        windows
    }

    /// The plan under this policy, and its makespan.
    pub fn plan(&self, policy: &Policy, give_up: GiveUp<'_>) -> Option<(Plan, f64)> {
        let timeline = policy.schedule(&self.problem.tables, &self.pace, (&self.order, Forward), give_up)?;
        Some((self.problem.plan(&timeline), timeline.makespan()))
    }
}
