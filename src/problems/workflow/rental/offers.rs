//! The types of a price list that are worth a look.

use itertools::Itertools;

use crate::engine::expense::Expense;
use crate::engine::ranks;
use crate::engine::tables::Tables;
use crate::model::{Instance, Metric, Vm, later};
use crate::schedule::Criteria;

/// The most types that a search chooses among, besides those that some tasks need.
const MOST_TYPES: usize = 48;
/// Past this many tasks, a type ranks lower for the work that it cannot run.
const MIXED_TASKS: usize = 5000;

/// A catalogue's VMs that no other beats in all that the workload uses: the user's own, then the types by price. Also,
/// for each VM of the catalogue, the one of those that is at least as good, if it can run any task.
pub fn undominated(catalogue: &Instance, criteria: &Criteria) -> (Vec<usize>, Vec<Option<usize>>) {
    let (vms, tasks, (sets, _)) = (catalogue.vms(), catalogue.tasks(), catalogue.vm_sets());
    let mut fits = vec![vec![0_u64; sets.len().div_ceil(64)]; vms.len()];
    for (index, set) in sets.iter().enumerate() {
        set.iter().for_each(|&vm| fits[usize::from(vm)][index / 64] |= 1 << (index % 64));
    }
    let has_data = catalogue.workload().edges.iter().any(|edge| edge.size > 0.0);
    let all_cores: f64 = tasks.iter().map(|task| f64::from(task.cores)).sum();
    let ram_per_core = tasks.iter().map(|task| task.ram / f64::from(task.cores)).fold(0.0, later);
    // More is better in each, up to what the workload could use.
    let merits = |vm: &Vm| {
        let (cores, watts) = (f64::from(vm.cores).min(all_cores), vm.watts.filter(|_| criteria.uses(Metric::ENERGY)));
        let (idle, per_core) =
            watts.map_or((0.0, 0.0), |watts| (watts.idle, (watts.busy - watts.idle) / f64::from(vm.cores)));
        let named = catalogue.resources().iter().map(|name| vm.resources.get(name));
        let (ram, bandwidth) = (vm.ram.min(cores * ram_per_core), if has_data { vm.bandwidth } else { 0.0 });
        let sizes = [cores, vm.mips, ram, bandwidth, -vm.boot, -idle, -per_core];
        Vec::from_iter([-vm.price.unwrap_or(0.0)].into_iter().chain(sizes).chain(named))
    };
    let merits = Vec::from_iter(vms.iter().map(merits));
    // A VM that is larger or faster than it need be is idle for longer.
    let more_is_better = !criteria.uses(Metric::UTILIZATION) && !criteria.uses(Metric::IMBALANCE);
    let beats = |one: usize, other: usize| {
        let is_unlimited = vms[one].rented.is_some_and(|offer| catalogue.hardware().rent[offer].max.is_none());
        let is_no_slower = |task| catalogue.duration(task, one) <= catalogue.duration(task, other);
        is_unlimited
            && vms[one].host == vms[other].host
            && merits[one].iter().zip(&merits[other]).all(|(own, theirs)| own >= theirs)
            && fits[one].iter().zip(&fits[other]).all(|(own, theirs)| own & theirs == *theirs)
            && (more_is_better || (merits[one][1..] == merits[other][1..] && vms[one].cores == vms[other].cores))
            && (catalogue.is_proportional() || (0..tasks.len()).all(is_no_slower))
    };
    let by_merit = |&one: &usize, &other: &usize| {
        merits[other]
            .partial_cmp(&merits[one])
            .unwrap_or(std::cmp::Ordering::Equal)
            .then(vms[one].name.cmp(&vms[other].name))
    };
    let useful = (0..vms.len()).filter(|&vm| fits[vm].iter().any(|&sets| sets != 0));
    let (mut kept, types): (Vec<usize>, Vec<usize>) = useful.partition(|&vm| vms[vm].rented.is_none());
    let (mut stand_ins, owned) = (vec![None; vms.len()], kept.len());
    kept.iter().enumerate().for_each(|(index, &vm)| stand_ins[vm] = Some(index));
    for vm in types.into_iter().sorted_by(by_merit) {
        let better = (owned..kept.len()).find(|&index| beats(kept[index], vm));
        stand_ins[vm] = better.or(Some(kept.len()));
        kept.extend(better.is_none().then_some(vm));
    }
    (kept, stand_ins)
}

/// What the types are worth to a workload.
#[derive(Clone, Debug)]
pub struct Offers {
    /// The types that a search tries, those that spend least on the same work first.
    pub ranked: Vec<usize>,
    /// For each VM, the seconds for which the tasks that it can run would fill it.
    pub load: Vec<f64>,
    /// For each VM, what all the work would cost on VMs like it, up to a common factor.
    pub spending: Vec<f64>,
    /// For each VM, the share of all work that it does in a second.
    pub throughput: Vec<f64>,
    /// For each set of tasks with the same needs, the first of `ranked` that can run them, or else a VM of the user's.
    pub cover: Vec<usize>,
}

impl Offers {
    /// The share of all work that a VM can run.
    pub fn share(&self, vm: usize) -> f64 {
        self.load[vm] * self.throughput[vm]
    }

    /// A task takes of a VM the greatest of its shares of the cores, the memory and each named resource.
    pub fn new(tables: &Tables, expense: Expense) -> Self {
        let (instance, vms) = (&*tables.instance, tables.instance.vms());
        let least = ranks::durations(tables, ranks::least);
        let (mut load, mut work) = (vec![0.0; vms.len()], vec![0.0; vms.len()]);
        let stride = tables.pairs().div_ceil(1 << 22);
        let size = |task: usize| least[task] * f64::from(tables.tasks[task].cores) * stride as f64;
        for task in (0..least.len()).step_by(stride) {
            for vm in tables.allowed(task) {
                load[vm] += tables.need(task).share_of(tables.capacity(vm)) * tables.duration(task, vm) * stride as f64;
                work[vm] += size(task);
            }
        }
        let all: f64 = (0..least.len()).step_by(stride).map(size).sum();
        let throughput = Vec::from_iter(
            work.iter().zip(&load).map(|(work, load)| if *load > 0.0 { work / all / load } else { 1e-30 }),
        );
        let rates = expense.rates(instance.hardware());
        // A large graph has no time for the search that a fleet of several types needs.
        let mixing =
            |vm: usize| if least.len() > MIXED_TASKS { 3.0 * later(1.0 - work[vm] / all, 0.0).sqrt() } else { 0.0 };
        let spending = |vm: usize| rates[vm] * f64::from(vms[vm].cores) / throughput[vm] * (1.0 + mixing(vm));
        // Prices that differ in their fourth digit are the same price, and then the type that can run more comes first.
        let rank = |&vm: &usize| (spending(vm).to_bits() >> 44, !ranks::key(work[vm]), vm);
        let mut ranked = Vec::from_iter((0..vms.len()).filter(|&vm| vms[vm].rented.is_some()).sorted_by_key(rank));
        let first = |set: &[u16]| ranked.iter().copied().find(|&vm| set.binary_search(&(vm as u16)).is_ok());
        let cover = Vec::from_iter(instance.vm_sets().0.iter().map(|set| first(set).unwrap_or(set[0].into())));
        let speeds = tables.speeds();
        let fastest = ranked.iter().copied().min_by_key(|&vm| !speeds[vm].to_bits());
        let (cheapest, others) = (ranked.iter().copied().min(), ranked.split_off(ranked.len().min(MOST_TYPES)));
        ranked.extend(others.into_iter().filter(|&vm| cover.contains(&vm) || [fastest, cheapest].contains(&Some(vm))));
        Self { ranked, spending: (0..vms.len()).map(spending).collect(), load, throughput, cover }
    }
}
