//! What each task of a plan waits for.
//!
//! Real runtimes differ from the plan's, so its times are of no use to an executor. In their place, each core, MB and
//! named resource of a VM is handed from task to task as in the plan: the resource flows of Artigues, Michelon and
//! Reusser (EJOR 149, 2003). No VM then holds more than it does in the plan, however long tasks take.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use itertools::Itertools;

use crate::model::{Graph, Task, Workload};
use crate::schedule::{Row, match_rows};
use crate::{Error, Result};

/// A plan in a file has six decimals.
const ROUNDING: f64 = 1e-5;

/// A task, and the earlier steps that it waits for.
pub(super) struct Step<'a> {
    pub task: &'a Task,
    pub command: &'a str,
    pub vm: &'a str,
    /// Those that must succeed, and the lag after each.
    pub parents: Vec<(usize, f64)>,
    /// Others that must end, well or badly, to make room on its VM.
    pub holders: Vec<usize>,
    /// The one that starts before it on its VM.
    pub previous: Option<usize>,
}

/// The tasks in the order of their starts.
pub(super) fn of<'a>(workload: &'a Workload, rows: &'a [Row]) -> Result<Vec<Step<'a>>> {
    let (graph, mut faults) = (Graph::new(workload)?, Vec::new());
    let placed = match_rows(&workload.tasks, rows, &mut faults).into_iter().zip(0..);
    let placed =
        placed.sorted_unstable_by_key(|&((task, _), _)| task).map(|((_, row), line)| (row, line)).collect_vec();
    if let Some(fault) = faults.first() {
        return Err(Error::new(format!("the plan cannot be run: {fault}")));
    }
    let time = |time: Option<f64>| time.unwrap_or(0.0).max(0.0).abs();
    let order = graph.order_by(|task| (time(placed[task].0.start).to_bits(), placed[task].1));
    let (mut step_of, mut steps) = (vec![0; order.len()], Vec::with_capacity(order.len()));
    let (mut last, mut pools) = (HashMap::new(), HashMap::<_, Pool>::new());
    for (step, index) in order.into_iter().map(|task| task as usize).enumerate() {
        let (task, (row, _)): (_, (&Row, usize)) = (&workload.tasks[index], placed[index]);
        let (start, finish, vm) = (time(row.start), time(row.finish), &*row.vm);
        let command = task.command.as_deref().or((finish <= start).then_some("true"));
        let command = command.ok_or_else(|| task.error("has no `command` to run"))?;
        if [command, &task.name, vm].iter().any(|text| text.contains('\0')) {
            return Err(task.error("has a NUL character, which no shell can be given"));
        }
        step_of[index] = step;
        let parents = graph.inputs(index).iter().map(|edge| (step_of[edge.from as usize], edge.lag));
        let parents = parents.sorted_unstable_by_key(|&(parent, _)| parent).collect_vec();
        let named = task.resources.iter().map(|(name, amount)| (Need::Named(name), amount));
        let needs = [(Need::Cores, task.cores.into()), (Need::Ram, task.ram)].into_iter().chain(named);
        let mut holders = Vec::new();
        for (need, amount) in needs.filter(|&(_, amount)| amount > 0.0 && finish > start) {
            pools.entry((vm, need)).or_default().hand_over(step, [start, finish], amount, &mut holders);
        }
        holders.retain(|holder| parents.binary_search_by_key(holder, |&(parent, _)| parent).is_err());
        let holders = holders.into_iter().sorted_unstable().dedup().collect();
        steps.push(Step { task, command, vm, parents, holders, previous: last.insert(vm, step) });
    }
    Ok(steps)
}

#[derive(PartialEq, Eq, Hash)]
enum Need<'a> {
    Cores,
    Ram,
    Named(&'a str),
}

/// Who last had one resource of one VM: their finish, their step, and the amount not yet handed on. Times and amounts
/// are bits, which order as they do.
#[derive(Default)]
struct Pool(BinaryHeap<Reverse<(u64, usize, u64)>>);

impl Pool {
    /// Takes from the tasks that finished first. What they cannot give, no task has had yet.
    fn hand_over(&mut self, step: usize, [start, finish]: [f64; 2], amount: f64, holders: &mut Vec<usize>) {
        let mut lacking = amount;
        while lacking > 1e-9 * amount
            && let Some(&Reverse((end, holder, held))) = self.0.peek()
            && f64::from_bits(end) <= start + ROUNDING
        {
            self.0.pop();
            holders.push(holder);
            lacking -= f64::from_bits(held);
            self.0.extend((lacking < -1e-9 * amount).then_some(Reverse((end, holder, (-lacking).to_bits()))));
        }
        self.0.push(Reverse((finish.to_bits(), step, amount.to_bits())));
    }
}
