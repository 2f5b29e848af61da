//! The least cost or energy, as it depends on the time allowed.

use super::Pool;
use crate::engine::billing::Usage;
use crate::engine::expense::{Expense, cheapest_first};
use crate::engine::tables::{Direction, Tables};
use crate::engine::{line, ranks};
use crate::model::later;

/// The most tasks x VMs, with times of their own or without edges, for which multipliers are tried.
const RELAXED_PAIRS: usize = 1 << 18;

/// What a VM offers to the pool.
struct Offer {
    boot: f64,
    /// The pool's seconds of work that it does in a second.
    share: f64,
    /// What it spends on one of them.
    price: f64,
}

pub struct Spending {
    /// The cheapest first.
    offers: Vec<Offer>,
    work: f64,
    /// What is spent however long the schedule may take.
    floor: f64,
    /// What every total is a multiple of, if anything.
    step: Option<f64>,
}

impl Spending {
    pub fn new(tables: &Tables, pool: &Pool<'_>, expense: Expense) -> Self {
        let hardware = tables.instance.hardware();
        let rates = expense.rates(hardware);
        let offer = |vm: usize| Offer {
            boot: tables.vms[vm].boot,
            share: pool.shares[vm] * f64::from(tables.vms[vm].cores) * pool.counts[vm],
            price: rates[vm] / pool.shares[vm],
        };
        let spent = cheapest(tables, &rates);
        let dearest = (0..spent.len()).max_by_key(|&task| spent[task].to_bits()).unwrap_or(0);
        let alone = tables.allowed(dearest).map(|vm| {
            let (last, cores) = (tables.duration(dearest, vm), f64::from(tables.tasks[dearest].cores));
            expense.of(&Usage { first: 0.0, last, busy: last * cores }, vm, hardware)
        });
        // Some VM boots, and that is paid for on top of the work.
        let booting = tables.allowed(dearest).map(|vm| {
            tables.vms[vm].boot
                * match expense {
                    Expense::Cost => rates[vm] * f64::from(tables.vms[vm].cores),
                    Expense::Energy => hardware.vms[vm].watts.map_or(0.0, |watts| watts.idle),
                }
        });
        let price = hardware.vms[0].price;
        let one_price = price.filter(|_| expense == Expense::Cost && hardware.vms.iter().all(|vm| vm.price == price));
        Self {
            offers: cheapest_first(&rates, &pool.shares).into_iter().map(offer).collect(),
            work: pool.work.iter().sum(),
            floor: later(
                spent.iter().sum::<f64>() + booting.fold(f64::INFINITY, f64::min),
                alone.fold(f64::INFINITY, f64::min),
            ),
            step: one_price.zip(hardware.billing).map(|(price, interval)| price * interval / 3600.0),
        }
    }

    /// No schedule that ends by `makespan` spends less: the cheapest VMs work all the time.
    pub fn within(&self, makespan: f64) -> f64 {
        let (mut left, mut spent) = (self.work, 0.0);
        for offer in &self.offers {
            let taken = left.min(offer.share * later(makespan - offer.boot, 0.0));
            (left, spent) = (left - taken, spent + taken * offer.price);
        }
        self.rounded_up(later(spent, self.floor))
    }

    /// The first total from `least` on that can be spent.
    pub fn rounded_up(&self, least: f64) -> f64 {
        self.step
            .filter(|&step| step > 0.0)
            .map_or(least, |step| later((least / step * (1.0 - super::LENIENCE)).ceil(), 0.0) * step)
    }

    /// No schedule that spends at most `budget` ends sooner. It is known not to end before `makespan`.
    pub fn time_for(&self, budget: f64, makespan: f64) -> f64 {
        let alone = |offer: &Offer| offer.boot + self.work / offer.share;
        let (mut short, mut long) = (makespan, self.offers.iter().map(alone).fold(makespan, later));
        if self.within(short) <= budget || self.within(long) > budget {
            return makespan;
        }
        for _ in 0..64 {
            let middle = short.midpoint(long);
            *if self.within(middle) > budget { &mut short } else { &mut long } = middle;
        }
        short
    }
}

/// No schedule that ends by `deadline` spends less, since the longest chain of tasks must fit before it.
/// This is the Lagrangian relaxation of that constraint, with a search for its multiplier.
pub fn along_chain(tables: &Tables, pool: &Pool<'_>, expense: Expense, deadline: f64) -> f64 {
    let has_chains = !tables.instance.workload().edges.is_empty() || tables.pairs() <= RELAXED_PAIRS;
    if !deadline.is_finite() || !has_chains || (!tables.instance.is_proportional() && tables.pairs() > RELAXED_PAIRS) {
        return 0.0;
    }
    let levels = ranks::levels(tables, Direction::Forward, &pool.durations, |_| 0.0);
    let longest = |tasks: &mut dyn Iterator<Item = usize>| tasks.max_by_key(|&task| levels[task].to_bits());
    let next = |&task: &usize| longest(&mut tables.children(task).iter().map(|edge| edge.task()));
    let chain: Vec<usize> = std::iter::successors(longest(&mut (0..levels.len())), next).collect();
    let rates = expense.rates(tables.instance.hardware());
    let dual = |multiplier: f64| {
        let least = ranks::weighted_durations(tables, |vm| rates[vm] + multiplier, ranks::least);
        chain.iter().map(|&task| least[task]).sum::<f64>() - multiplier * deadline
    };
    let dearest = rates.iter().copied().fold(0.0, later);
    let best = line::minimise(|point| Some((-dual(dearest * libm::exp2(16.0 * point - 11.0)), ())));
    let rise = best.map_or(0.0, |(negated, ())| -negated - dual(0.0));
    cheapest(tables, &rates).iter().sum::<f64>() + rise
}

/// What each task spends on the VM where that is least.
fn cheapest(tables: &Tables, rates: &[f64]) -> Vec<f64> {
    let per_core = ranks::weighted_durations(tables, |vm| rates[vm], ranks::least);
    per_core.iter().zip(&tables.tasks).map(|(spent, task)| spent * f64::from(task.cores)).collect()
}
