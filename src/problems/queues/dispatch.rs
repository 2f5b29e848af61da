//! List scheduling: tasks are taken in some order, and each joins the end of one VM's queue.

use super::Queued;
use crate::engine::room::Station;
use crate::model::{Instance, Metric, Slot, Timeline, Vm, VmId};
use crate::search::{Clock, Preparation};

/// Past this many (task, VM) pairs, a search does not wait for a method that looks at them all.
const MOST_PAIRS: usize = 100_000_000;
/// The share of a search's time that its starts may take.
const STARTS_SHARE: f64 = 0.6;

/// How long a method may take.
#[derive(Clone, Copy)]
pub(crate) enum TimeLimit<'a> {
    /// It runs to its end.
    Unlimited,
    /// It gives up when it has had its share of a search's time.
    Until(&'a Clock),
}

impl TimeLimit<'_> {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Until(clock) if clock.is_past(STARTS_SHARE))
    }

    /// Whether there is time to look at every VM for every task.
    pub fn allows_all_pairs(self, instance: &Instance) -> bool {
        matches!(self, Self::Unlimited) || instance.tasks().len() * instance.vms().len() <= MOST_PAIRS
    }
}

/// The VMs, with the tasks dispatched so far.
pub(crate) struct Dispatcher<'a> {
    instance: &'a Instance,
    stations: Vec<Station>,
    counts: Vec<u32>,
}

impl Dispatcher<'_> {
    /// Where `task` would run if it joined `vm` now.
    #[inline]
    pub fn slot(&self, task: usize, vm: VmId) -> Slot {
        let vm = usize::from(vm);
        let start = self.stations[vm].start_of(&self.instance.tasks()[task], &self.instance.vms()[vm]);
        Slot { vm, start, finish: start + self.instance.duration(task, vm) }
    }

    /// The slot of least `rank` among `vms`, of which there must be some. Ties go to the first.
    #[inline]
    pub fn best<R: PartialOrd>(&self, task: usize, vms: impl Iterator<Item = VmId>, rank: impl Fn(&Slot) -> R) -> Slot {
        let ranked = vms.map(|vm| self.slot(task, vm)).map(|slot| (rank(&slot), slot));
        ranked.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, slot)| slot).unwrap_or_default()
    }

    /// The VMs that can run `task`.
    pub fn all(&self, task: usize) -> impl Iterator<Item = VmId> {
        self.instance.allowed(task).iter().copied()
    }
}

/// Gives each task of `order` the slot that `choose` picks. None if the time ran out.
pub(crate) fn dispatch(
    instance: &Instance,
    order: impl IntoIterator<Item = usize>,
    limit: TimeLimit<'_>,
    mut choose: impl FnMut(usize, &Dispatcher<'_>) -> Slot,
) -> Option<Timeline> {
    let mut stations = vec![Station::default(); instance.vms().len()];
    stations.iter_mut().zip(instance.vms()).for_each(|(station, vm)| station.reset(vm));
    let mut dispatcher = Dispatcher { instance, counts: vec![0; stations.len()], stations };
    let mut slots = vec![Slot::default(); instance.tasks().len()];
    for (done, task) in order.into_iter().enumerate() {
        if done % 64 == 0 && limit.is_over() {
            return None;
        }
        let slot = choose(task, &dispatcher);
        dispatcher.stations[slot.vm].admit(&instance.tasks()[task], slot.start, slot.finish);
        dispatcher.counts[slot.vm] += 1;
        slots[task] = slot;
    }
    Some(Timeline::of(slots))
}

/// The mean seconds that the VMs take for a million instructions.
fn pace(instance: &Instance) -> f64 {
    instance.vms().iter().map(|vm| 1.0 / vm.mips).sum::<f64>() / instance.vms().len() as f64
}

/// Each task's mean duration over the VMs.
pub(crate) fn mean_durations(instance: &Instance) -> impl Iterator<Item = f64> {
    let pace = pace(instance);
    instance.tasks().iter().enumerate().map(move |(task, spec)| match instance.allowed(task) {
        _ if spec.times.is_none() => spec.length.unwrap_or(0.0) * pace,
        vms => vms.iter().map(|&vm| instance.duration(task, vm.into())).sum::<f64>() / vms.len() as f64,
    })
}

/// The seconds of [`mean_durations`] that all cores together get through in a second.
pub(crate) fn throughput(instance: &Instance) -> f64 {
    pace(instance) * instance.vms().iter().map(|vm| vm.mips * f64::from(vm.cores)).sum::<f64>()
}

/// The tasks by a rising `key` of their index and their mean duration. Ties keep the file's order.
pub(crate) fn sorted_by(instance: &Instance, key: impl Fn(usize, f64) -> f64) -> impl Iterator<Item = usize> {
    let mut keyed: Vec<_> = mean_durations(instance).enumerate().map(|(task, mean)| (key(task, mean), task)).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, task)| task)
}

/// The longest task first, each to its earliest finish. Ties go to the VM with fewer tasks.
pub(crate) fn longest_first(instance: &Instance, limit: TimeLimit<'_>) -> Option<Timeline> {
    dispatch(instance, sorted_by(instance, |_, duration| -duration), limit, |task, dispatcher| {
        dispatcher.best(task, dispatcher.all(task), |slot| (slot.finish, dispatcher.counts[slot.vm]))
    })
}

/// Offers a start for each shared metric in the goal that the papers' own methods take no heed of.
pub(crate) fn offer_plain_starts<P: Queued>(problem: &P, preparation: &mut Preparation<'_, P>) {
    let (model, limit) = (problem.model(), TimeLimit::Until(preparation.clock()));
    let (instance, criteria) = (&model.cores.instance, &model.criteria);
    let mut offer = |metric: Metric, key: &dyn Fn(usize, f64) -> f64, rate: &dyn Fn(&Vm) -> f64| {
        let rank = |slot: &Slot| {
            let vm = &instance.vms()[slot.vm];
            let too_late = criteria.deadline().map_or(0.0, |deadline| (slot.finish - deadline).max(0.0));
            (too_late, (slot.finish - slot.start) * rate(vm), slot.finish)
        };
        let choose = |task, dispatcher: &Dispatcher<'_>| dispatcher.best(task, model.sample(task), rank);
        if criteria.uses(metric) {
            preparation.start(|| Some(model.encode(&dispatch(instance, sorted_by(instance, key), limit, choose)?)));
        }
    };
    offer(Metric::FLOWTIME, &|_, duration| duration, &|_| 0.0);
    offer(Metric::TARDINESS, &|task, _| instance.tasks()[task].deadline, &|_| 0.0);
    offer(Metric::COST, &|_, duration| -duration, &Vm::price_rate);
    offer(Metric::ENERGY, &|_, duration| -duration, &Vm::power_rate);
}
