//! Depth-first branch and bound, for tiny instances (Land and Doig, 1960).
//!
//! Longest first, each task tries each core. A node's bound is what its tasks have come to, plus the least that each
//! of the others adds. Of a VM's empty cores, and of empty VMs that are twins, only the first is tried.

use super::Batch;
use crate::engine::independent::{
    Job, Load, Needs, QueueModel, Sequencer, Totals, Waits, follows_twin, greatest, least,
};
use crate::model::{Metrics, Vm};
use crate::search::{Context, Problem, Score};

const MOST_TASKS: usize = 18;
const MOST_CORES: usize = 1024;
/// The most subsets of tasks, over all kinds of core, whose best order is worked out: some hundredths of a second.
const MOST_SUBSETS: usize = 1 << 19;

fn minds_order(model: &QueueModel) -> bool {
    model.needs.flowtime || model.needs.tardiness
}

pub(super) fn is_tiny(Batch { model, .. }: &Batch) -> bool {
    let cores = &model.cores;
    cores.tasks() <= MOST_TASKS
        && cores.count() <= MOST_CORES
        && (!minds_order(model) || cores.kinds().len() << cores.tasks() <= MOST_SUBSETS)
}

/// The best that the tasks from some depth on can do.
#[derive(Clone, Default)]
struct Rest {
    /// The least that they add.
    waits: Waits,
    spending: [f64; 2],
    /// The most that they add to the busy time, to all VMs' loads, and to each VM's.
    busy: f64,
    load: f64,
    loads: Vec<f64>,
}

/// The money and the joules that a core spends in so many seconds, with the VM's other cores as busy.
fn spending(vm: &Vm, seconds: f64) -> [f64; 2] {
    [vm.price_rate() * seconds, vm.power_rate() * seconds]
}

struct Tree<'a> {
    model: &'a QueueModel,
    totals: Totals<'a>,
    rests: Vec<Rest>,
    /// Kind by kind, the best waits of each subset of the tasks; and each core's kind and subset.
    waits: Vec<Vec<Waits>>,
    subsets: Vec<(usize, usize)>,
    follows_twin: Vec<bool>,
    /// Whether no task can lower a VM's energy, as it would where that draws less when busy.
    energy_rises: bool,
    assignment: Vec<u16>,
    best: (Score, Option<Vec<u16>>),
}

pub(super) fn search(context: &mut Context<'_, Batch>) {
    let batch = context.problem();
    let (model, cores, mut sequencer) = (&batch.model, &batch.model.cores, Sequencer::new(&batch.model.criteria));
    let (tasks, vms) = (cores.instance.tasks(), cores.instance.vms());
    let (mut waits, mut subsets) = (Vec::new(), vec![(0, 0); cores.count()]);
    for kind in cores.kinds().iter().filter(|_| minds_order(model)) {
        if !context.is_running() {
            return;
        }
        let job = |task| Job { time: cores.time(task, kind[0]), due: tasks[task].deadline, task: task as u32 };
        let best = sequencer.subsets(&Vec::from_iter((0..tasks.len()).map(job)), cores.boots[kind[0]]);
        kind.iter().for_each(|&core| subsets[core].0 = waits.len());
        waits.push(best.iter().map(|&(_, waits, _)| waits).collect());
    }
    let mut tree = Tree {
        model,
        totals: Totals::new(model, vec![Load::default(); cores.count()], None),
        rests: rests(model),
        waits,
        subsets,
        follows_twin: (0..vms.len()).map(|vm| follows_twin(&cores.instance, vm)).collect(),
        energy_rises: vms.iter().all(|vm| vm.watts.is_none_or(|watts| watts.busy >= watts.idle)),
        assignment: vec![0; tasks.len()],
        best: (context.best().score, None),
    };
    _ = tree.branch(0, [0.0; 2], context);
    if let Some(assignment) = tree.best.1 {
        let genome = batch.arranged(assignment, |jobs, boot| _ = sequencer.exactly(jobs, boot));
        context.offer(&genome, batch.evaluate(&genome));
    }
}

fn rests(QueueModel { cores, .. }: &QueueModel) -> Vec<Rest> {
    let (instance, vms) = (&cores.instance, cores.instance.vms());
    let mut rests = vec![Rest { loads: vec![0.0; vms.len()], ..Rest::default() }];
    for task in cores.longest_first().iter().rev().map(|&task| task as usize) {
        let mut rest = rests[rests.len() - 1].clone();
        let times = instance.allowed(task).iter().map(|&vm| (usize::from(vm), instance.duration(task, vm.into())));
        let loads = times.clone().map(|(vm, time)| (vm, time / f64::from(vms[vm].cores)));
        rest.waits =
            rest.waits.and(instance.tasks()[task].deadline, least(times.clone().map(|(vm, time)| vms[vm].boot + time)));
        for (index, sum) in rest.spending.iter_mut().enumerate() {
            *sum += least(times.clone().map(|(vm, time)| spending(&vms[vm], time)[index]));
        }
        rest.busy += greatest(times.map(|(_, time)| time));
        rest.load += greatest(loads.clone().map(|(_, load)| load));
        loads.for_each(|(vm, load)| rest.loads[vm] += load);
        rests.push(rest);
    }
    rests.reverse();
    rests
}

impl Tree<'_> {
    /// Returns none once the budget is spent.
    fn branch(&mut self, depth: usize, spent: [f64; 2], context: &mut Context<'_, Batch>) -> Option<()> {
        let cores = &self.model.cores;
        let task = cores.longest_first()[depth] as usize;
        for (core, time) in cores.choices(task) {
            if self.is_symmetric(core) {
                continue;
            }
            context.proceed().then_some(())?;
            let (before, total, (kind, subset)) = (self.totals.loads[core], self.totals.total, self.subsets[core]);
            let waits = self.waits.get(kind).map_or_else(Waits::default, |waits| waits[subset | 1 << task]);
            let (busy, spends) = (before.busy + time, spending(&cores.instance.vms()[cores.vm(core)], time));
            let spent = [spent[0] + spends[0], spent[1] + spends[1]];
            self.totals.set(core, Load { tasks: before.tasks + 1, busy, end: cores.boots[core] + busy, waits });
            self.totals.keep();
            (self.assignment[task], self.subsets[core].1) = (core as u16, subset | 1 << task);
            let bound = self.bound(&self.rests[depth + 1], spent);
            if bound.improves_on(&self.best.0) {
                match depth + 1 < cores.tasks() {
                    true => self.branch(depth + 1, spent, context)?,
                    false => self.best = (self.totals.rate(&self.totals.total, &[]).0, Some(self.assignment.clone())),
                }
            }
            self.totals.set(core, before);
            self.totals.keep();
            (self.totals.total, self.subsets[core].1) = (total, subset);
        }
        Some(())
    }

    /// Whether an earlier core would do as well for any task.
    fn is_symmetric(&self, core: usize) -> bool {
        let (cores, is_empty) = (&self.model.cores, |core: usize| self.totals.loads[core].tasks == 0);
        let vm = cores.vm(core);
        if core > cores.of_vm(vm).start {
            return is_empty(core - 1) || self.model.needs == Needs { imbalance: true, ..Needs::default() };
        }
        self.follows_twin[vm] && is_empty(cores.of_vm(vm - 1).start)
    }

    fn bound(&self, rest: &Rest, spent: [f64; 2]) -> Score {
        let (model, total, parts) = (self.model, &self.totals.total, &self.totals.parts);
        let mut best = Metrics {
            makespan: total.makespan,
            flowtime: total.sums.flowtime + rest.waits.flowtime,
            tardiness: total.sums.tardiness + rest.waits.tardiness,
            cost: total.sums.cost.max(spent[0] + rest.spending[0]),
            energy: spent[1] + rest.spending[1],
            ..Metrics::default()
        };
        if self.energy_rises || rest.busy == 0.0 {
            best.energy = best.energy.max(total.sums.energy);
        }
        let (busy, load) = (total.sums.busy + rest.busy, total.sums.load + rest.load);
        if model.needs.utilization && busy > 0.0 {
            best.utilization = (busy / (model.cores.installed * total.makespan)).min(1.0);
        }
        if model.needs.imbalance && busy > 0.0 && parts.len() > 1 {
            let (most, vms) = (total.loads.0, parts.len() as f64);
            let fewest = least(parts.iter().zip(&rest.loads).map(|(part, more)| part.sums.load + more));
            best.imbalance = (most - fewest.min((load - most) / (vms - 1.0))).max(0.0) * vms / load;
        }
        model.criteria.score(&best, &[])
    }
}
