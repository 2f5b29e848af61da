//! The problem where an executor starts the tasks. A plan's order then stands for the priorities, which loses nothing:
//! the order in which any priorities have the tasks taken keeps parents first, and gives the same schedule.

mod cursor;
mod recipe;

use std::sync::Arc;

pub(super) use cursor::PriorityCursor;
pub(super) use recipe::{offer, search, search_fully};

use super::{OrderedAssignment, Plan, Workflow};
use crate::Result;
use crate::encodings::Assignment;
use crate::engine::executor::Executor;
use crate::engine::ranks;
use crate::engine::tables::{Direction, Tables};
use crate::model::{Fleet, Instance, Slot, Timeline, VmId};
use crate::named::named_enum;
use crate::scenario::{Definition, Input, NoParameters};
use crate::schedule::{Dispatch, Row, Solution, ranks_of};

pub(super) type BatchHeuristic = fn(&Arc<Instance>, &str) -> Result<Timeline>;

named_enum! {
    /// What executors do today.
    pub enum Policy as "heuristic" {
        CriticalPath = "critical-path": "an executor that takes ready tasks by upward rank, each to the fastest VM with room",
        Fcfs = "fcfs": "an executor that takes tasks as they become ready, each to the fastest VM with room",
    }
}

impl Policy {
    pub fn dispatch(self) -> Dispatch {
        match self {
            Self::CriticalPath => Dispatch::Priority,
            Self::Fcfs => Dispatch::FirstCome,
        }
    }

    /// Those that an executor can follow.
    pub fn open_to(dispatch: Dispatch) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |policy| dispatch == Dispatch::Priority || policy.dispatch() == dispatch)
    }

    /// Priorities that give its schedule on a problem's VMs.
    pub fn order(self, problem: &Workflow) -> Vec<u32> {
        let tables = &*problem.tables;
        match (self, problem.criteria.dispatch()) {
            (Self::CriticalPath, _) => {
                let upward = ranks::upward(tables, Direction::Forward, &ranks::durations(tables, ranks::mean));
                tables.instance.graph().order_by(|task| !ranks::key(upward[task]))
            }
            (Self::Fcfs, Dispatch::FirstCome) => tables.instance.graph().order().to_vec(),
            (Self::Fcfs, _) => played(tables, None).sequence,
        }
    }
}

fn played<'a>(tables: &'a Tables, ranks: Option<&[u32]>) -> Executor<'a> {
    let mut executor = Executor::new(tables);
    executor.play(ranks, |_| 1.0);
    executor
}

/// An executor's VMs are up from start to end.
pub(super) fn fixed(instance: Arc<Instance>, dispatch: Dispatch) -> Arc<Instance> {
    match dispatch.is_executor() && !instance.is_fixed() {
        true => Arc::new(Arc::unwrap_or_clone(instance).with_fleet(Fleet::Fixed)),
        false => instance,
    }
}

/// An executor leaves no choice of VMs, and under `first-come` none of the order.
pub(super) fn encoding(tables: &Arc<Tables>, dispatch: Dispatch) -> OrderedAssignment {
    if !dispatch.is_executor() {
        return OrderedAssignment::new(tables.clone(), false);
    }
    let (sets, set_of) = tables.instance.vm_sets();
    let firsts = Assignment::restricted(sets.iter().map(|set| [u32::from(set[0])]), set_of.to_vec());
    let mut encoding = OrderedAssignment::onto(tables.clone(), firsts);
    encoding.is_ordered = dispatch == Dispatch::Priority;
    encoding
}

/// Says what became of a heuristic that places tasks itself.
pub(super) fn noting_loss(name: &str, mut solution: Solution) -> Solution {
    solution.notes.push(match solution.dispatch {
        Dispatch::Priority => {
            format!("the executor places the tasks: `{name}` gives it only their order, as priorities")
        }
        _ => format!("the executor places and orders the tasks: `{name}` has no say in that"),
    });
    solution
}

impl Workflow {
    /// The problem as `batch` has it under an executor or noise: independent tasks, and that problem's heuristics.
    pub(crate) fn of_batch(input: &Input, heuristic: BatchHeuristic) -> Result<Self> {
        input.instance()?.require_independent("batch")?;
        Ok(Self { batch_heuristic: Some(heuristic), ..Self::load(&NoParameters {}, input)? })
    }

    pub(super) fn has_executor(&self) -> bool {
        self.criteria.dispatch().is_executor()
    }

    /// The executor, once it has played a plan.
    pub(super) fn execute(&self, plan: &Plan) -> Executor<'_> {
        played(&self.tables, plan.ranks(self.criteria.dispatch()))
    }

    /// The plan of these priorities. If its VMs are rented, it names each that has a slot, once where it can.
    pub(super) fn prioritised(&self, order: Vec<u32>, slots: &[Slot]) -> Plan {
        let (instance, mut named_by) = (self.instance(), vec![None; self.tables.vms.len()]);
        let slots = if instance.rents() { slots } else { &[] };
        slots.iter().enumerate().for_each(|(task, slot)| named_by[slot.vm] = Some(task));
        let (sets, set_of) = instance.vm_sets();
        let in_use = |set: &Arc<[VmId]>| set.iter().copied().find(|&vm| named_by[usize::from(vm)].is_some());
        let firsts = Vec::from_iter(sets.iter().map(|set| in_use(set).unwrap_or(set[0])));
        let mut vms = Vec::from_iter(set_of.iter().map(|&set| firsts[set as usize]));
        named_by
            .into_iter()
            .enumerate()
            .for_each(|(vm, task)| task.into_iter().for_each(|task| vms[task] = vm as VmId));
        Plan::new(order, vms)
    }

    pub(super) fn executed(&self, plan: &Plan) -> Solution {
        let (executor, ranks) = (self.execute(plan), plan.ranks(self.criteria.dispatch()));
        let timeline = executor.timeline();
        let views = Vec::from_iter(self.busy_cores(&timeline));
        Solution { views, ..self.criteria.executed(self.instance(), timeline, &executor.taken, ranks) }
    }

    /// A [`Policy`] under its own dispatch, or another heuristic's order under this problem's.
    pub(super) fn executed_heuristic(&self, name: &str) -> Result<Solution> {
        let under = |dispatch| Self::of(self.instance().clone(), self.criteria.under(dispatch));
        if let Ok(policy) = Policy::named(name) {
            let problem = under(policy.dispatch());
            return Ok(problem.executed(&problem.prioritised(policy.order(&problem), &[])));
        }
        let plan = match self.batch_heuristic {
            Some(schedule) => self.plan(&schedule(self.instance(), name)?),
            None => self.encode(&under(Dispatch::Plan).heuristic(name)?.schedule.rows())?,
        };
        Ok(noting_loss(name, self.executed(&plan)))
    }

    /// The rows' own priorities if those keep parents first, and otherwise others that give the same schedule.
    pub(super) fn encode_priorities(&self, rows: &[Row]) -> Result<Plan> {
        let ranks = ranks_of(self.instance(), rows)?;
        let executor = played(&self.tables, (self.criteria.dispatch() == Dispatch::Priority).then_some(&ranks));
        let order = self.instance().graph().order_by(|task| ranks[task]);
        let keeps_parents_first = order.is_sorted_by_key(|&task| ranks[task as usize]);
        Ok(self.prioritised(if keeps_parents_first { order } else { executor.sequence }, &executor.slots))
    }
}
