//! The space of plans, and its plain moves.

use std::ops::Range;
use std::sync::Arc;

use super::moves::{Change, Edit, across};
use crate::encodings::{Assignment, Reassign};
use crate::engine::tables::Tables;
use crate::model::VmId;
use crate::schedule::{ANY_VM, Plan};
use crate::search::{Cut, Encoding, Rng};

/// The space of [`Plan`]s. With n tasks, decision i is the VM of task i, and decision n + i the task
/// at position i.
#[derive(Clone, Debug)]
pub struct OrderedAssignment {
    tables: Arc<Tables>,
    pub(super) assignment: Assignment,
    tasks: Arc<[u32]>,
    /// Whether the order makes a difference.
    pub(super) is_ordered: bool,
}

impl OrderedAssignment {
    /// In a `greedy` one, a task's last option is [`ANY_VM`].
    pub(super) fn new(tables: Arc<Tables>, greedy: bool) -> Self {
        let (sets, set_of) = tables.instance.vm_sets();
        let sets = sets.iter().map(|set| set.iter().copied().chain(greedy.then_some(ANY_VM)).map(u32::from));
        Self::onto(tables.clone(), Assignment::restricted(sets, set_of.to_vec()))
    }

    /// With these VMs for each task, in place of the instance's.
    pub(super) fn onto(tables: Arc<Tables>, assignment: Assignment) -> Self {
        Self { tasks: (0..tables.tasks.len() as u32).collect(), tables, assignment, is_ordered: true }
    }

    /// The positions that a task can take without passing a parent or a child.
    #[inline]
    pub(super) fn window(&self, plan: &Plan, task: usize) -> Range<usize> {
        let parents = self.tables.parents(task).iter().map(|edge| plan.position(edge.task()) + 1);
        let children = self.tables.children(task).iter().map(|edge| plan.position(edge.task()));
        parents.max().unwrap_or(0)..children.min().unwrap_or(plan.order.len())
    }

    /// Two tasks trade places if the graph lets them, and otherwise only VMs. None if a VM forbids it.
    #[inline]
    pub(super) fn swap(&self, plan: &Plan, task: usize, other: usize) -> Option<Change> {
        let (own, theirs) = (plan.vms[task], plan.vms[other]);
        if task == other || !self.assignment.allows(task, theirs) || !self.assignment.allows(other, own) {
            return None;
        }
        let reaches = |task, other| self.window(plan, task).contains(&plan.position(other));
        if reaches(task, other) && reaches(other, task) {
            return Some(Change(Edit::Swap([task as u32, other as u32])));
        }
        (own != theirs).then(|| Change(Edit::Reassign(Reassign::one(task, theirs).and(other, own))))
    }

    /// Sends across those of the next `count` tasks on two VMs that `picks` and the other VM allows.
    pub(super) fn cross_over(
        &self,
        plan: &Plan,
        vms: [VmId; 2],
        (from, count): (usize, usize),
        mut picks: impl FnMut(usize) -> bool,
    ) -> Change {
        let tasks = plan.on_either(vms, from).take(count.min(64)).enumerate();
        let crossing =
            tasks.filter(|&(_, task)| picks(task) && self.assignment.allows(task, across(vms, plan.vms[task])));
        Change(Edit::Cross { vms, from: from as u32, mask: crossing.fold(0, |mask, (bit, _)| mask | 1 << bit) })
    }

    /// Moves a VM's tasks to another, as many as one change can: all of them, in a small plan.
    pub(super) fn vacate(&self, plan: &Plan, vms: [VmId; 2]) -> Change {
        let first = plan.order.iter().position(|&task| plan.vms[task as usize] == vms[0]);
        self.cross_over(plan, vms, (first.unwrap_or(0), usize::MAX), |task| plan.vms[task] == vms[0])
    }

    /// Two VMs trade all their tasks from a position on. None if a task may not run on the other.
    pub(super) fn exchange(&self, plan: &Plan, vms: [VmId; 2], from: usize) -> Option<Change> {
        let may_cross = |task| self.assignment.allows(task, across(vms, plan.vms[task]));
        plan.on_either(vms, from).all(may_cross).then_some(Change(Edit::Exchange { vms, from: from as u32 }))
    }
}

impl Encoding for OrderedAssignment {
    type Genome = Plan;
    type Move = Change;

    fn decisions(&self) -> usize {
        2 * self.tasks.len()
    }

    #[inline]
    fn options(&self, decision: usize) -> &[u32] {
        if decision < self.tasks.len() { self.assignment.options(decision) } else { &self.tasks }
    }

    /// A position is open to the tasks whose parents stand before it.
    fn build(&self, mut choose: impl FnMut(usize, &[u32]) -> u32) -> Plan {
        let (tables, vms) = (&self.tables, self.assignment.build(&mut choose));
        let mut waiting: Vec<usize> = (0..vms.len()).map(|task| tables.parents(task).len()).collect();
        // The order so far, and after it the tasks that are ready.
        let mut order: Vec<u32> = self.tasks.iter().copied().filter(|&task| waiting[task as usize] == 0).collect();
        let mut positions = vec![0; vms.len()];
        order.iter().enumerate().for_each(|(position, &task)| positions[task as usize] = position);
        for position in 0..vms.len() {
            let task = choose(vms.len() + position, &order[position..]) as usize;
            let from = positions[task];
            positions[order[position] as usize] = from;
            order.swap(position, from);
            for child in tables.children(task).iter().map(|edge| edge.task()) {
                waiting[child] -= 1;
                if waiting[child] == 0 {
                    positions[child] = order.len();
                    order.push(child as u32);
                }
            }
        }
        Plan::new(order, vms)
    }

    #[inline]
    fn choice(&self, plan: &Plan, decision: usize) -> u32 {
        decision.checked_sub(plan.vms.len()).map_or_else(|| plan.vms[decision].into(), |position| plan.order[position])
    }

    fn is_singleton(&self) -> bool {
        (self.tasks.len() <= 1 || !self.is_ordered) && self.assignment.is_singleton()
    }

    fn move_to(&self, plan: &Plan, decision: usize, option: u32) -> Option<Change> {
        if self.choice(plan, decision) == option {
            return None;
        }
        let Some(to) = decision.checked_sub(plan.vms.len()) else {
            return Some(Change::shift(decision, plan.position(decision), option as VmId));
        };
        let task = option as usize;
        self.window(plan, task).contains(&to).then(|| Change::shift(task, to, plan.vms[task]))
    }

    fn propose(&self, plan: &Plan, rng: &mut Rng) -> Change {
        let task = rng.below(plan.order.len());
        let (window, own) = (self.window(plan, task), plan.vms[task]);
        let (to, vm) = (window.start + rng.below(window.len()), rng.pick(self.assignment.options(task)) as VmId);
        let special = match rng.below(32) {
            0 if vm != own => Some(self.vacate(plan, [own, vm])),
            1 if vm != own => self.exchange(plan, [own, vm], if rng.chance(0.3) { 0 } else { plan.position(task) }),
            2 | 3 if vm != own => {
                Some(self.cross_over(plan, [own, vm], (plan.position(task), 2 << rng.below(6)), |_| true))
            }
            4..12 => self.swap(plan, task, plan.order[to] as usize),
            12..20 if vm != own => Some(Change::shift(task, plan.position(task), vm)),
            _ => None,
        };
        special.unwrap_or(Change::shift(task, to, vm))
    }

    #[inline]
    fn apply(&self, plan: &mut Plan, change: Change) -> Change {
        change.apply(plan, &self.assignment)
    }

    fn attributes(&self, plan: &Plan, change: Change, mut visit: impl FnMut(usize, u32)) {
        change.placements(plan, |task, position, vm| {
            if vm != plan.vms[task] {
                visit(task, vm.into());
            }
            if position != plan.position(task) {
                visit(plan.vms.len() + position, task as u32);
            }
        });
    }

    /// The tasks in a stretch of the order take their sequence from the other parent, which keeps
    /// parents first, and their VMs too: all of them, or in a uniform cut each by a coin.
    fn cross(&self, cut: Cut, child: &mut Plan, other: &Plan, rng: &mut Rng) {
        let stretch = if cut == Cut::Uniform { Cut::TwoPoint } else { cut }.stretch(child.order.len(), rng);
        let inside = other.order.iter().filter(|&&task| stretch.contains(&(child.positions[task as usize] as usize)));
        child.order[stretch.clone()].iter_mut().zip(inside).for_each(|(own, &task)| *own = task);
        child.renumber(stretch.clone());
        match cut {
            Cut::Uniform => cut.mix(&mut child.vms, &other.vms, rng),
            _ => child.order[stretch].iter().for_each(|&task| child.vms[task as usize] = other.vms[task as usize]),
        }
    }
}
