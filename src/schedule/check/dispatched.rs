//! Schedules that an executor makes: their priorities, their solutions, and whether it would make a given one.

use std::sync::Arc;

use super::Allowance;
use super::executor::Execution;
use super::replay::{index_by_name, match_rows};
use super::transfer::Placed;
use super::verify::{misplaced, verify_placed};
use crate::Result;
use crate::model::{Instance, Slot, Timeline};
use crate::schedule::{Criteria, Dispatch, Row, Rule, Schedule, Solution, Violation};
use crate::text::{count, figure};

const PRIORITY: &str = "priority";

/// Each task's place by the rows' falling `priority`, and then in the workload's order. Rows with no priorities count
/// by their starts, and then as they are listed. Tasks with no row come last.
pub fn ranks_of(instance: &Instance, rows: &[Row]) -> Result<Vec<u32>> {
    let has_priorities = rows.iter().any(|row| row.extra(PRIORITY).is_some());
    let mut keys = Vec::from_iter((0..instance.tasks().len()).map(|task| (f64::INFINITY, task, task)));
    for (listed, (task, row)) in match_rows(instance.tasks(), rows, &mut Vec::new()).into_iter().enumerate() {
        keys[task] = match row.extra(PRIORITY).and_then(|text| text.parse::<f64>().ok()) {
            Some(priority) if priority.is_finite() => (0.0 - priority, task, task),
            _ if !has_priorities => (row.start.unwrap_or(0.0), listed, task),
            _ => {
                let fault = format!("task `{}` has no number for its `priority`: give all or none", row.task);
                return Err(row.place.error(fault));
            }
        };
    }
    keys.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
    let mut ranks = vec![0; keys.len()];
    keys.into_iter().zip(0..).for_each(|((.., task), rank)| ranks[task] = rank);
    Ok(ranks)
}

impl Criteria {
    /// The solution of an executor's timeline, verified against the hardware model. It has `taken` each task at some
    /// time, by these `ranks` if it has any.
    pub(crate) fn executed(
        &self,
        instance: &Arc<Instance>,
        timeline: Timeline,
        taken: &[f64],
        ranks: Option<&[u32]>,
    ) -> Solution {
        let violations = verify_placed(&Placed::of(instance, &timeline).fetching(taken), |_| None);
        let mut schedule = Schedule::by_start(instance.clone(), timeline.clone());
        if let Some(ranks) = ranks {
            let listed = timeline.by_start(instance.graph()).into_iter();
            let priorities = Vec::from_iter(listed.map(|task| ranks.len() as u32 - ranks[task as usize]));
            schedule = schedule.annotated(move |index, row| row.push(PRIORITY, priorities[index]));
        }
        let solution = self.describe(instance, timeline, &[]).violating(violations);
        Solution { schedule, dispatch: self.dispatch(), transfers: solution.transfers.fetching(taken), ..solution }
    }

    /// Scores what the executor makes of the rows' priorities on a fixed fleet, and names where the rows differ.
    pub(crate) fn check_executed(&self, instance: &Arc<Instance>, rows: &[Row]) -> Result<Solution> {
        let dispatch = self.dispatch();
        let ranks = (dispatch == Dispatch::Priority).then(|| ranks_of(instance, rows)).transpose()?;
        let (vm_of, mut violations) = (index_by_name(instance.vms().iter().map(|vm| &*vm.name)), Vec::new());
        let (mut claimed, mut placed) = (vec![None; instance.tasks().len()], Vec::new());
        for (task, row) in match_rows(instance.tasks(), rows, &mut violations) {
            claimed[task] = row.start;
            match vm_of.get(&*row.vm) {
                None => {
                    violations.push(Rule::Placement.broken_by(&row.task, format!("is on the unknown VM `{}`", row.vm)))
                }
                Some(&vm) if instance.duration(task, vm).is_infinite() => {
                    violations.push(misplaced(&row.task, &row.vm))
                }
                Some(&vm) => placed.push((task, vm, row)),
            }
        }
        let Execution { slots, taken, .. } = Execution::play(instance, ranks.as_deref(), &claimed);
        let Some(slots) = slots.into_iter().collect::<Option<Vec<Slot>>>() else {
            return Ok(Solution { dispatch, ..Solution::unscored() }.violating(violations));
        };
        placed.sort_by(|one, other| taken[one.0].total_cmp(&taken[other.0]));
        violations.extend(departure(instance, dispatch, &placed, &slots));
        if let Some((.., row)) = placed.iter().find(|(.., row)| row.launch.is_some_and(|launch| launch != 0.0)) {
            let fault = format!("VM `{}` is not launched at 0, as the fleet of an executor is", row.vm);
            violations.push(Rule::Boot.broken(fault));
        }
        let timeline = Timeline { slots, launches: vec![0.0; instance.vms().len()], order: Vec::new() };
        Ok(self.executed(instance, timeline, &taken, ranks.as_deref()).violating(violations))
    }
}

/// The first of the (task, VM, row) that differs from the executor's slot. The others may only follow from it.
fn departure(
    instance: &Instance,
    dispatch: Dispatch,
    placed: &[(usize, usize, &Row)],
    slots: &[Slot],
) -> Option<Violation> {
    let allowance = Allowance::six_decimals(slots);
    let differs = |given: Option<f64>, time: f64| {
        given.filter(|&given| allowance.before(given, time) || allowance.before(time, given))
    };
    let mut faults = placed.iter().filter_map(|&(task, vm, row)| {
        let slot = slots[task];
        let given = match (differs(row.start, slot.start), differs(row.finish, slot.finish)) {
            _ if vm != slot.vm => format!("is on VM `{}`", row.vm),
            (Some(start), _) => format!("starts at {}", figure(start)),
            (_, Some(finish)) => format!("finishes at {}", figure(finish)),
            _ => return None,
        };
        Some((row, given, slot))
    });
    let (row, given, Slot { vm, start, finish }) = faults.next()?;
    let (vm, start, finish) = (&instance.vms()[vm].name, figure(start), figure(finish));
    let others = match faults.count() {
        0 => String::new(),
        others => format!(", and runs {} otherwise too", count(others, "more task")),
    };
    let fault = format!("{given}, but `dispatch: {dispatch}` runs it on VM `{vm}` from {start} to {finish}{others}");
    Some(Rule::Dispatch.broken_by(&row.task, fault))
}
