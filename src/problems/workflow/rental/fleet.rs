//! A fleet with the settings of a list schedule on it, and the ways in which both can change.

use std::rc::Rc;

use itertools::Itertools;

use super::{Measured, Rental};
use crate::engine::list::GiveUp;
use crate::engine::ranks;
use crate::engine::tables::Direction::{self, Backward, Forward};
use crate::engine::tables::Tables;
use crate::model::{Timeline, later};
use crate::problems::workflow::Plan;
use crate::problems::workflow::starts::{Pace, Policy, Rule, Window};
use crate::search::{Rng, Seed};

/// The order in which a list schedule takes the tasks.
#[derive(Clone)]
pub enum Order {
    /// By the rule that suits the goal.
    Suited,
    /// By upward rank on the fleet, with each duration off by up to this share, as drawn from this seed.
    Ranks(Direction, f64, Seed),
    Given(Direction, Rc<[u32]>),
}

#[derive(Clone)]
pub struct Fleet {
    /// Each VM's type. The policy has a window for each.
    pub vms: Vec<usize>,
    pub policy: Policy,
    pub order: Order,
}

/// A fleet, and what came of it.
#[derive(Clone)]
pub struct Trial {
    pub fleet: Fleet,
    /// On the fleet's VMs.
    pub plan: Plan,
    pub measured: Measured,
    /// The list schedule, on its own clock, with the order and the direction that made it.
    listed: Rc<(Timeline, Direction)>,
}

impl Rental {
    /// Sub-deadlines from the longest paths, where every task has the VM that runs it fastest.
    pub(super) fn pace(&self) -> Pace {
        let tables = &*self.types.tables;
        let least = ranks::durations(tables, ranks::least);
        let levels = ranks::upward(tables, Forward, &least);
        let fastest = levels.iter().zip(&tables.tasks).map(|(level, task)| level + task.release).fold(0.0, later);
        let latest = ranks::latest_finishes(tables, &least);
        let due = (0..least.len()).map(|task| [fastest - levels[task] + least[task], latest[task]]).collect();
        let rate = self.offers.ranked.first().map(|&vm| self.expense.rates(tables.instance.hardware())[vm]);
        Pace {
            expense: self.expense,
            mean_rate: rate.filter(|rate| rate.is_normal()).unwrap_or(1.0),
            due,
            fastest,
            contended: tables.contended,
        }
    }

    /// A type to try beside one like `vm`: the same, one near it in price, or one that spends little.
    pub(super) fn pick_type(&self, vm: usize, rng: &mut Rng) -> usize {
        let (ranked, types) = (&self.offers.ranked, self.firsts.len() - 1);
        let reach = 1 + rng.below(3) * rng.below(2);
        let near = if rng.chance(0.5) { vm + reach } else { vm.wrapping_sub(reach) };
        match rng.below(8) {
            0 => vm,
            1..4 if near < types && (ranked.contains(&near) || self.copies(near) == 1) => near,
            _ if ranked.is_empty() => rng.below(types),
            _ => ranked[(ranked.len() as f64 * rng.unit() * rng.unit() * rng.unit().sqrt()) as usize],
        }
    }

    /// The user's own VMs, and `count` like `of` if that is for rent.
    pub(super) fn uniform(&self, of: usize, count: usize) -> Vec<usize> {
        let vms = self.types.instance().vms();
        let count = if vms[of].rented.is_some() { count } else { 0 };
        (0..vms.len()).take_while(|&vm| vms[vm].rented.is_none()).chain(std::iter::repeat_n(of, count)).collect()
    }

    /// The types that must join `vms` for every task to have a VM.
    pub(super) fn missing(&self, vms: &[usize]) -> Vec<usize> {
        let (mut present, mut missing) = (Vec::from_iter(vms.iter().copied().dedup()), Vec::new());
        let sets = self.types.instance().vm_sets().0.iter().zip(&self.offers.cover);
        for (set, &cover) in sets.sorted_by_key(|(set, _)| set.len()) {
            if !present.iter().any(|&vm| set.binary_search(&(vm as u16)).is_ok()) {
                present.push(cover);
                missing.push(cover);
            }
        }
        missing
    }
}

impl Fleet {
    /// These VMs, open all the time, with each task where it finishes first.
    pub fn of(vms: Vec<usize>) -> Self {
        Self { policy: Policy::earliest_finish(vms.len()), vms, order: Order::Suited }
    }

    /// The VMs and the order of a plan on the pool. If `is_timed`, each VM is open for about as long as it is there.
    pub fn like(problem: &Rental, plan: &Plan, is_timed: bool) -> Self {
        let ((instance, timeline), (vms, _)) = (problem.timeline(plan), problem.draw(plan));
        let mut fleet =
            Self { order: Order::Given(Forward, timeline.by_start(instance.graph()).into()), ..Self::of(vms) };
        if is_timed {
            let (windows, end) = (&mut fleet.policy.windows, timeline.makespan());
            windows.fill(Window { open: f64::INFINITY, close: 0.0 });
            for slot in &timeline.slots {
                let Window { open, close } = windows[slot.vm];
                windows[slot.vm] = Window { open: open.min(slot.start), close: later(close, slot.finish) };
            }
            for (window, vm) in windows.iter_mut().zip(instance.vms()) {
                let paid = window.open - vm.boot + instance.hardware().billed(window.close - window.open + vm.boot);
                window.close = if paid >= end { f64::INFINITY } else { later(paid, window.close.next_up()) };
            }
        }
        fleet
    }

    fn add(&mut self, vm: usize, window: Window) {
        self.vms.push(vm);
        self.policy.windows.push(window);
    }

    fn retain(&mut self, keeps: impl Fn(usize, usize, &Window) -> bool) {
        let all = self.vms.iter().copied().zip(self.policy.windows.iter().copied()).enumerate();
        let kept = all.filter(|(index, (vm, window))| keeps(*index, *vm, window)).map(|(_, lease)| lease);
        (self.vms, self.policy.windows) = kept.sorted_by_key(|&(vm, _)| vm).unzip();
    }

    /// Makes the list schedule, and plays it. VMs that get no task leave the fleet.
    pub fn attempt(mut self, problem: &Rental, pace: &Pace, give_up: GiveUp<'_>) -> Option<Trial> {
        self.retain(|_, _, window| !window.is_empty());
        let vms = self.vms.clone();
        self.retain(|index, vm, _| index < problem.copies(vm) || vms[index - problem.copies(vm)] != vm);
        problem.missing(&self.vms).into_iter().for_each(|vm| self.add(vm, Window::ALWAYS));
        let workflow = problem.on(&self.vms)?;
        let tables = &*workflow.tables;
        let (direction, order) = match &self.order {
            Order::Suited => (Forward, Rule::suited_to(&workflow).first().unwrap_or(&Rule::Rank).order(tables).into()),
            &Order::Ranks(direction, noise, seed) => {
                (direction, ranks::noisy(tables, direction, noise, &mut Rng::new(seed)).into())
            }
            Order::Given(direction, order) => (*direction, order.clone()),
        };
        let timeline = self.policy.schedule(tables, pace, (&order, direction), give_up)?;
        let mut plan = tables.plan(&timeline, direction);
        let measured = problem.measure(&workflow, &plan);

        let mut places = vec![None; self.vms.len()];
        plan.vms.iter().for_each(|&vm| places[usize::from(vm)] = Some(0));
        let used = (0..places.len()).filter(|&vm| places[vm].is_some()).sorted_by_key(|&vm| self.vms[vm]);
        used.zip(0..).for_each(|(vm, place)| places[vm] = Some(place));
        plan.vms.iter_mut().for_each(|vm| *vm = places[usize::from(*vm)].unwrap_or(0));
        self.retain(|index, _, _| places[index].is_some());
        Some(Trial { fleet: self, plan, measured, listed: Rc::new((timeline, direction)) })
    }
}

impl Trial {
    /// A fleet or settings near these. Schedules end at about `horizon`.
    pub fn neighbour(&self, problem: &Rental, pace: &Pace, horizon: f64, rng: &mut Rng) -> Fleet {
        let (mut fleet, tables) = (self.fleet.clone(), &*problem.types.tables);
        let hardware = tables.instance.hardware();
        // Where one interval pays for the whole run, a VM gains nothing from a shorter window.
        let is_flat = tables.instance.is_fixed() || hardware.billed(1e-9 * horizon) >= horizon;
        for _ in 0..1 + rng.below(2) * rng.below(3) {
            match rng.below(if is_flat { 10 } else { 18 }) {
                _ if fleet.vms.is_empty() => {}
                0..6 => trade(&mut fleet, problem, horizon, rng),
                6 | 7 => fleet.order = self.reordered(tables, rng),
                kind => {
                    let (windows, vms) = (fleet.policy.windows.clone(), &fleet.vms);
                    for _ in 0..if kind < 10 { 5 } else { 1 } {
                        fleet.policy.vary(horizon, pace, hardware.billing, |vm| tables.boots[vms[vm]], rng);
                    }
                    if kind < 10 {
                        fleet.policy.windows = windows;
                    }
                }
            }
        }
        fleet
    }

    /// The last schedule's order in a mirror, as in forward-backward improvement, or ranks drawn anew.
    fn reordered(&self, tables: &Tables, rng: &mut Rng) -> Order {
        let (timeline, direction) = &*self.listed;
        match rng.below(8) {
            0..3 => Order::Given(direction.reversed(), ranks::last_first(tables, &timeline.slots, *direction).into()),
            3 => Order::Suited,
            _ => Order::Ranks(
                rng.pick(&[*direction, Forward, Backward]),
                0.5 * rng.unit() * rng.unit(),
                Seed(rng.bits()),
            ),
        }
    }
}

/// Gives up a few VMs, takes a few of one type, or trades the ones for about as much throughput in the others.
pub fn trade(fleet: &mut Fleet, problem: &Rental, horizon: f64, rng: &mut Rng) {
    let (first, throughput) = (rng.below(fleet.vms.len()), &problem.offers.throughput);
    // The types in use are as likely as each other, or the few fast VMs among many slow ones would seldom change.
    let of =
        if rng.chance(0.5) { fleet.vms[first] } else { rng.pick(&Vec::from_iter(fleet.vms.iter().copied().dedup())) };
    let alike = Vec::from_iter(fleet.vms.iter().positions(|&vm| vm == of));
    let (kind, start) = (rng.below(8), rng.below(alike.len()));
    let count = match rng.below(8) {
        0 => alike.len(),
        1 | 2 => 2,
        3 | 4 => 1 + (alike.len() as f64 * libm::exp2(-1.0 - 5.0 * rng.unit())) as usize,
        _ => 1,
    };
    let mut chosen = Vec::from_iter(alike.iter().copied().cycle().skip(start).take(count.min(alike.len())));
    chosen.extend((rng.chance(0.2) && !chosen.contains(&first)).then_some(first));
    let windows = Vec::from_iter(chosen.iter().map(|&index| fleet.policy.windows[index]));
    let given: f64 = chosen.iter().map(|&index| throughput[fleet.vms[index]]).sum();
    let new = problem.pick_type(of, rng);
    let added = match kind {
        0 | 1 => 0,
        2 | 3 => count,
        _ => ((given / throughput[new] + rng.between(-0.3, 0.9)) as usize).max(1),
    };
    if kind != 2 {
        fleet.retain(|index, _, _| !chosen.contains(&index));
    }
    let is_anew = kind == 2 && rng.chance(0.5);
    for window in windows
        .into_iter()
        .cycle()
        .take(added.min(problem.limits.of_type(problem.types.instance(), new)).min(problem.copies(new)))
    {
        let open = horizon * rng.unit();
        let anew = if rng.chance(0.5) { Window::ALWAYS } else { Window { open, close: open + horizon * rng.unit() } };
        fleet.add(new, if is_anew { anew } else { window });
    }
}
