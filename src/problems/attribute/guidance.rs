//! The Lagrangian relaxation of the deadline, which gives a bound, a start and shortlists. For multipliers m >= 0:
//!
//! total loss >= sum over tasks of the least (loss + m(VM) x core-seconds) - sum over VMs of m(VM) x capacity.

use super::Attribute;
use crate::model::{Slot, Timeline, VmId};
use crate::problems::queues::{Queued, TimeLimit, dispatch, sorted_by};
use crate::search::between;

/// The VMs on a task's shortlist.
const LISTED: usize = 16;
/// Multipliers come from a sample of the tasks with about this many (task, VM) pairs.
const SAMPLED_PAIRS: usize = 1 << 19;
/// The pairs looked at over all steps, within the fewest and the most steps.
const WORK: usize = 20_000_000;
const STEPS: (usize, usize) = (60, 250);
/// The first and last change of a multiplier, for a VM whose load is twice its capacity.
const STRIDES: (f64, f64) = (0.1, 0.002);
/// The share of the last step that the next one repeats.
const MOMENTUM: f64 = 0.7;
/// Past this many pairs, each task looks at a sample of the VMs, and there is no bound.
const EXHAUSTIVE_PAIRS: usize = 4_000_000;

#[derive(Debug)]
pub(super) struct Guidance {
    /// The loss that a core-second of each VM is worth.
    multipliers: Vec<f64>,
    /// No schedule within the deadline has a lower mean loss.
    pub bound: Option<f64>,
    /// Every task's loss on every VM; empty where the tasks were sampled.
    losses: Vec<f64>,
    /// Each task's cheapest VMs, the cheapest first. Tasks past the end of `ends` have none.
    listed: Vec<VmId>,
    ends: Vec<u32>,
}

/// A sample of the tasks, as rows over the VMs.
struct Sample {
    /// Infinite where a task cannot meet the deadline.
    losses: Vec<f64>,
    core_seconds: Vec<f64>,
    /// The sample's share of each VM's core-seconds.
    capacities: Vec<f64>,
}

/// The core-seconds that a task takes on a VM, if it can finish there in time.
fn core_seconds(problem: &Attribute, task: usize, vm: usize) -> Option<f64> {
    let (instance, duration) = (problem.instance(), problem.instance().duration(task, vm));
    let in_time = instance.vms()[vm].boot + duration <= problem.deadline() * (1.0 + 1e-9) + 1e-9;
    (in_time && duration.is_finite()).then(|| duration * f64::from(instance.tasks()[task].cores))
}

fn capacities(problem: &Attribute) -> impl Iterator<Item = f64> {
    problem.instance().vms().iter().map(|vm| (problem.deadline() - vm.boot).clamp(0.0, 1e100) * f64::from(vm.cores))
}

impl Sample {
    fn new(problem: &Attribute, stride: usize, losses: &mut Vec<f64>) -> Self {
        let (tasks, vms) = (problem.demands().len(), problem.scores().len());
        let pairs = || (0..tasks).step_by(stride).flat_map(|task| (0..vms).map(move |vm| (task, vm)));
        losses.extend(pairs().map(|(task, vm)| problem.loss(task, vm)));
        let offer =
            |((task, vm), &loss)| core_seconds(problem, task, vm).map_or((f64::INFINITY, 0.0), |time| (loss, time));
        let (losses, core_seconds) = pairs().zip(&*losses).map(offer).unzip();
        let share = tasks.div_ceil(stride) as f64 / tasks as f64;
        Self { losses, core_seconds, capacities: capacities(problem).map(|capacity| share * capacity).collect() }
    }

    fn rows(&self) -> impl ExactSizeIterator<Item = (&[f64], &[f64])> {
        self.losses.chunks(self.capacities.len()).zip(self.core_seconds.chunks(self.capacities.len()))
    }

    /// By how much a task's mean loss is above its least.
    fn spread(&self) -> f64 {
        let above_best = |(losses, _): (&[f64], _)| {
            let finite = || losses.iter().copied().filter(|loss| loss.is_finite());
            finite().sum::<f64>() / finite().count() as f64 - finite().fold(f64::MAX, f64::min)
        };
        self.rows().map(above_best).filter(|spread| *spread > 0.0).sum::<f64>() / self.rows().len() as f64
    }

    /// Subgradient ascent: a VM gets dearer while the tasks that find it cheapest would overfill it.
    /// `units` are the multipliers at which a mean task costs the spread.
    fn multipliers(&self, units: &[f64], limit: TimeLimit<'_>) -> Vec<f64> {
        let (vms, steps) = (units.len(), (WORK / self.losses.len()).clamp(STEPS.0, STEPS.1));
        let (mut multipliers, mut trends, mut best) = (vec![0.0; vms], vec![0.0; vms], (f64::MIN, vec![0.0; vms]));
        for step in (0..steps).take_while(|_| !limit.is_over()) {
            let (mut loads, mut dual) = (vec![0.0; vms], 0.0);
            for (losses, seconds) in self.rows() {
                let costs = losses
                    .iter()
                    .zip(seconds)
                    .zip(&multipliers)
                    .map(|((loss, time), multiplier)| loss + time * multiplier);
                let cheapest =
                    costs.enumerate().fold((0, f64::MAX), |best, next| if next.1 < best.1 { next } else { best });
                loads[cheapest.0] += seconds[cheapest.0];
                dual += if cheapest.1 < f64::MAX { cheapest.1 } else { 0.0 };
            }
            dual -= multipliers
                .iter()
                .zip(&self.capacities)
                .map(|(multiplier, capacity)| multiplier * capacity)
                .sum::<f64>();
            if dual > best.0 {
                best = (dual, multipliers.clone());
            }
            let stride = between(STRIDES.0, STRIDES.1, step as f64 / steps as f64);
            for vm in (0..vms).filter(|&vm| self.capacities[vm] > 0.0) {
                let excess = (loads[vm] / self.capacities[vm] - 1.0).min(3.0);
                trends[vm] = MOMENTUM * trends[vm] + (1.0 - MOMENTUM) * excess;
                multipliers[vm] = (multipliers[vm] + stride * units[vm] * trends[vm]).max(0.0);
            }
        }
        best.1
    }
}

impl Guidance {
    pub fn new(problem: &Attribute, limit: TimeLimit<'_>) -> Self {
        let (tasks, vms, mut losses) = (problem.demands().len(), problem.scores().len(), Vec::new());
        let stride = (tasks * vms).div_ceil(SAMPLED_PAIRS);
        let sample = Sample::new(problem, stride, &mut losses);
        let pace = |vm| {
            let times = || sample.rows().map(|(_, seconds)| seconds[vm]).filter(|&time| time > 0.0);
            Some(times().sum::<f64>() / times().count() as f64).filter(|pace| pace.is_normal()).unwrap_or(1.0)
        };
        let spread = sample.spread();
        let multipliers = sample.multipliers(&(0..vms).map(|vm| spread / pace(vm)).collect::<Vec<_>>(), limit);
        let losses = if stride == 1 { losses } else { Vec::new() };
        let mut guidance = Self { multipliers, bound: None, losses, listed: Vec::new(), ends: vec![0] };
        guidance.list(problem, limit);
        guidance
    }

    /// Makes the shortlists and, if that takes in every pair, the bound.
    fn list(&mut self, problem: &Attribute, limit: TimeLimit<'_>) {
        let tasks = problem.demands().len();
        let exhaustive = tasks * self.multipliers.len() <= EXHAUSTIVE_PAIRS;
        let mut dual = -capacities(problem)
            .zip(&self.multipliers)
            .map(|(capacity, multiplier)| capacity * multiplier)
            .sum::<f64>();
        let mut offers: Vec<(f64, VmId)> = Vec::new();
        for task in 0..tasks {
            if task % 64 == 0 && limit.is_over() {
                return;
            }
            let offer =
                |vm: VmId| Some((self.cost(problem, task, vm.into(), core_seconds(problem, task, vm.into())?), vm));
            offers.clear();
            match exhaustive {
                true => offers.extend(problem.instance().allowed(task).iter().copied().filter_map(offer)),
                false => offers.extend(problem.model().sample(task).filter_map(offer)),
            }
            let by_cost = |a: &(f64, VmId), b: &(f64, VmId)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
            if offers.len() > LISTED {
                offers.select_nth_unstable_by(LISTED, by_cost);
                offers.truncate(LISTED);
            }
            offers.sort_unstable_by(by_cost);
            dual += offers.first().map_or(f64::NAN, |&(cost, _)| cost);
            self.listed.extend(offers.iter().map(|&(_, vm)| vm));
            self.ends.push(self.listed.len() as u32);
        }
        self.bound = (exhaustive && dual.is_finite()).then(|| dual / tasks as f64);
    }

    #[inline]
    pub fn loss(&self, problem: &Attribute, task: usize, vm: usize) -> f64 {
        self.losses.get(task * self.multipliers.len() + vm).copied().unwrap_or_else(|| problem.loss(task, vm))
    }

    fn cost(&self, problem: &Attribute, task: usize, vm: usize, core_seconds: f64) -> f64 {
        self.loss(problem, task, vm) + self.multipliers[vm] * core_seconds
    }

    #[inline]
    pub fn shortlist(&self, task: usize) -> &[VmId] {
        self.ends.get(task + 1).map_or(&[], |&end| &self.listed[self.ends[task] as usize..end as usize])
    }

    /// The longest task first, to the cheapest VM that has room, or else to its earliest finish.
    pub fn greedy(&self, problem: &Attribute, limit: TimeLimit<'_>) -> Option<Timeline> {
        let (instance, deadline) = (problem.instance(), problem.deadline());
        dispatch(instance, sorted_by(instance, |_, duration| -duration), limit, |task, dispatcher| {
            let rank = |slot: &Slot| match slot.finish <= deadline {
                true => (0.0, self.cost(problem, task, slot.vm, slot.finish - slot.start)),
                false => (slot.finish, 0.0),
            };
            let listed =
                self.shortlist(task).iter().map(|&vm| dispatcher.slot(task, vm)).find(|slot| slot.finish <= deadline);
            listed.unwrap_or_else(|| dispatcher.best(task, dispatcher.all(task), rank))
        })
    }
}
