//! Moves of a given task that seldom go far, and so are quick to play and likely to fit.

use crate::model::{Slot, VmId};
use crate::problems::workflow::{Change, Plan, Workflow};
use crate::schedule::ANY_VM;
use crate::search::{Encoding, Rng};

/// Moves a task in the order, on its VM or to one that it has a reason to go to.
#[inline]
pub fn pinned(problem: &Workflow, plan: &Plan, task: usize, rng: &mut Rng) -> Change {
    let (encoding, to, own) = (&problem.encoding, near(problem, plan, task, rng), plan.vms[task]);
    let other = plan.order[to] as usize;
    let vm = match rng.below(8) {
        0..3 => return encoding.swap(plan, task, other).unwrap_or(Change::shift(task, to, own)),
        3 => rng.pick(encoding.assignment.options(task)) as VmId,
        4 => plan.vms[other],
        5 => relative(problem, task, rng).map_or(own, |relative| plan.vms[relative]),
        _ => own,
    };
    Change::shift(task, to, if encoding.assignment.allows(task, vm) { vm } else { own })
}

/// Where the order decides the VMs: mostly a change of order, and now and then a task tied to a VM.
#[inline]
pub fn greedy(problem: &Workflow, plan: &Plan, slots: &[Slot], task: usize, rng: &mut Rng) -> Change {
    let (encoding, to) = (&problem.encoding, near(problem, plan, task, rng));
    let freed = Change::shift(task, to, ANY_VM);
    match rng.below(8) {
        kind @ 0..2 => {
            let vm = Some(rng.pick(encoding.assignment.options(task)) as VmId);
            let vm = vm.filter(|&vm| usize::from(vm) != slots[task].vm).unwrap_or(ANY_VM);
            Change::shift(task, if kind == 0 { to } else { plan.position(task) }, vm)
        }
        2..5 => encoding.swap(plan, task, plan.order[to] as usize).unwrap_or(freed),
        _ => freed,
    }
}

/// Another position in a task's window, if it has one. Each doubling of the reach is as likely.
#[inline]
fn near(problem: &Workflow, plan: &Plan, task: usize, rng: &mut Rng) -> usize {
    let (window, from) = (problem.encoding.window(plan, task), plan.position(task));
    let reach = 4 << rng.below(window.len().ilog2() as usize);
    let (first, end) = (window.start.max(from.saturating_sub(reach)), window.end.min(from + reach + 1));
    let to = first + rng.below(end - first - 1);
    if to >= from { (to + 1).min(end - 1) } else { to }
}

/// One of a task's parents or children.
#[inline]
fn relative(problem: &Workflow, task: usize, rng: &mut Rng) -> Option<usize> {
    let (parents, children) = (problem.tables.parents(task), problem.tables.children(task));
    parents.iter().chain(children).nth(rng.below(parents.len() + children.len())).map(|edge| edge.task())
}
