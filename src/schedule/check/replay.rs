//! Turns rows from anywhere into a timeline, naming what is wrong with them.

use std::collections::{HashMap, VecDeque};

use super::sharing::Network;
use super::transfer::{Arrivals, Derived, Placed, UpBy, flow, passage, settled_up};
use super::verify::{Running, misplaced, verify_placed};
use crate::Result;
use crate::model::{Edge, Instance, Rules, Slot, Task, Timeline};
use crate::schedule::{Row, Rule, Violation};

/// A schedule, played on the hardware model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The timeline, if every task has a slot.
    pub timeline: Option<Timeline>,
    /// The slots, task by task. A warm start can use these when some tasks or VMs are gone.
    pub slots: Vec<Option<Slot>>,
    /// Every rule that it breaks, constraints apart.
    pub violations: Vec<Violation>,
    pub(crate) derived: Derived,
}

/// Pairs rows with task indices, in the listed order. Unknown, repeated and missing tasks are violations.
pub fn match_rows<'r>(tasks: &[Task], rows: &'r [Row], violations: &mut Vec<Violation>) -> Vec<(usize, &'r Row)> {
    let index_of = index_by_name(tasks.iter().map(|task| &*task.name));
    let (mut seen, mut matched) = (vec![false; tasks.len()], Vec::with_capacity(rows.len()));
    for row in rows {
        match index_of.get(&*row.task) {
            None => violations.push(Rule::Listing.broken_by(&row.task, "is unknown: it is not in the workload")),
            Some(&task) if std::mem::replace(&mut seen[task], true) => {
                violations.push(Rule::Listing.broken_by(&row.task, "is scheduled more than once"));
            }
            Some(&task) => matched.push((task, row)),
        }
    }
    let missing = tasks.iter().zip(seen).filter(|(_, seen)| !seen);
    violations.extend(missing.map(|(task, _)| Rule::Listing.broken_by(&task.name, "is missing from the schedule")));
    matched
}

/// A table's cells lose their last spaces, so a name is known without them too.
pub(super) fn index_by_name<'n>(names: impl Iterator<Item = &'n str> + Clone) -> HashMap<&'n str, usize> {
    let padded = names.clone().zip(0..).filter(|(name, _)| name.ends_with(char::is_whitespace));
    padded.map(|(name, index)| (name.trim_end(), index)).chain(names.zip(0..)).collect()
}

/// Plays a schedule. With no start times, each VM starts its tasks in the listed order, each as early
/// as it can. A VM with no launch is up as late as the starts allow; with no starts or with shared links, by its first task or by the end
/// of the first task that sends it data.
pub fn replay(instance: &Instance, rows: &[Row]) -> Result<Replay> {
    replay_delayed(instance, rows, |_, _, start| start)
}

/// The same, where a task may have to wait for more. With no start times, `delay` gets each task, its VM
/// and its earliest start, and gives its real one.
pub fn replay_delayed(instance: &Instance, rows: &[Row], delay: impl Fn(usize, usize, f64) -> f64) -> Result<Replay> {
    let timed = rows.iter().any(|row| row.start.is_some());
    if let Some(row) = rows.iter().find(|row| timed && row.start.is_none()) {
        return Err(row.place.error(format!("task `{}` has no start, though others do: give all or none", row.task)));
    }
    let vm_of = index_by_name(instance.vms().iter().map(|vm| &*vm.name));
    let (mut violations, mut listed) = (Vec::new(), Vec::with_capacity(rows.len()));
    let (mut slots, mut launches) = (vec![None; instance.tasks().len()], vec![None; instance.vms().len()]);
    for (task, row) in match_rows(instance.tasks(), rows, &mut violations) {
        match vm_of.get(&*row.vm).map(|&vm| (vm, instance.duration(task, vm))) {
            None => violations.push(Rule::Placement.broken_by(&row.task, format!("is on the unknown VM `{}`", row.vm))),
            Some((_, f64::INFINITY)) => violations.push(misplaced(&row.task, &row.vm)),
            Some((vm, duration)) => {
                let start = row.start.unwrap_or(0.0);
                slots[task] =
                    Some(Slot { vm, start, finish: row.finish.filter(|_| timed).unwrap_or(start + duration) });
                listed.push((task, vm));
                if instance.rules() == Rules::Current {
                    violations.extend(note_launch(row, &mut launches[vm]));
                }
            }
        }
    }
    if !timed {
        slots = earliest(instance, &listed, &launches, delay, &mut violations);
    }
    let placed =
        Placed::new(instance, slots, |vm| launches[vm], if timed { UpBy::LatestTransfer } else { UpBy::FirstSender });
    violations.extend(verify_placed(&placed, |vm| launches[vm]));
    let launches = if instance.rules() == Rules::Current { placed.launches() } else { Vec::new() };
    let timeline =
        placed.slots.iter().copied().collect::<Option<_>>().map(|slots| Timeline { launches, ..Timeline::of(slots) });
    Ok(Replay { timeline, slots: placed.slots, violations, derived: placed.derived })
}

/// Takes a row's launch for its VM's. A VM has only one.
fn note_launch(row: &Row, launch: &mut Option<f64>) -> Option<Violation> {
    let (own, first) = (row.launch?, *launch.get_or_insert(row.launch?));
    (own != first).then(|| {
        let fault = format!("has VM `{}` launched at {own}, but an earlier row has it launched at {first}", row.vm);
        Rule::Boot.broken_by(&row.task, fault)
    })
}

/// The slots of (task, VM) pairs that start in their listed order on each VM.
fn earliest(
    instance: &Instance,
    listed: &[(usize, usize)],
    launches: &[Option<f64>],
    delay: impl Fn(usize, usize, f64) -> f64,
    violations: &mut Vec<Violation>,
) -> Vec<Option<Slot>> {
    let (graph, tasks) = (instance.graph(), instance.tasks());
    let (mut queues, mut vm_of) = (vec![VecDeque::new(); instance.vms().len()], vec![None; tasks.len()]);
    let mut waiting = vec![0_u32; tasks.len()];
    for &(task, vm) in listed {
        queues[vm].push_back(task);
        vm_of[task] = Some(vm);
        graph.outputs(task).iter().for_each(|edge| waiting[edge.to as usize] += 1);
    }
    let mut slots: Vec<Option<Slot>> = vec![None; tasks.len()];
    let ups = Vec::from_iter(
        instance.vms().iter().zip(launches).map(|(vm, &at)| settled_up(instance, vm, at).unwrap_or(vm.boot)),
    );
    let mut states = Vec::from_iter(ups.iter().map(|&up| (up, Running::default())));
    let mut awake: Vec<usize> = (0..queues.len()).collect();
    let (edges, mut outputs) = (&instance.workload().edges, vec![Vec::new(); tasks.len()]);
    edges.iter().enumerate().for_each(|(index, edge)| outputs[edge.from as usize].push(index));
    let (mut network, mut arrivals) = (Network::new(instance.vms()), Arrivals::default());
    loop {
        let Some(vm) = awake.pop() else {
            // Nothing more can start until a transfer on shared links has ended.
            let Some(arrival) = network.next_arrival() else { break };
            let child = edges[arrival.edge].to as usize;
            waiting[child] -= 1;
            awake.extend(vm_of[child]);
            arrivals.note(instance, arrival);
            continue;
        };
        while let Some(task) = queues[vm].pop_front_if(|task| waiting[*task] == 0) {
            let arrival = |edge: &Edge| {
                let parent = slots[edge.from as usize]?;
                let alone = passage(instance, edge, parent, vm, ups[vm]).1;
                Some(arrivals.of(edge).map_or(alone, |flow| flow.time).max(parent.finish + edge.lag))
            };
            let ((start, running), duration) = (&mut states[vm], instance.duration(task, vm));
            *start = graph.inputs(task).iter().filter_map(arrival).fold(start.max(tasks[task].release), f64::max);
            // A task of no length needs no room.
            while let Some((finish, _)) = running.next_finish().filter(|_| duration > 0.0)
                && running.lack(instance, task, vm).is_some()
            {
                *start = start.max(finish);
                running.finish_next(instance);
            }
            *start = delay(task, vm, *start);
            let finish = *start + duration;
            running.start(instance, task, finish);
            let slot = *slots[task].insert(Slot { vm, start: *start, finish });
            for &edge in &outputs[task] {
                let child = edges[edge].to as usize;
                if let Some((start, flow)) = vm_of[child].and_then(|to| flow(instance, edge, slot, to, ups[to])) {
                    network.add(start, flow);
                } else {
                    waiting[child] -= 1;
                    awake.extend(vm_of[child]);
                }
            }
        }
    }
    for &task in queues.iter().filter_map(VecDeque::front) {
        let stuck = |&parent: &usize| vm_of[parent].is_some() && slots[parent].is_none();
        let parent = graph.inputs(task).iter().map(|edge| edge.from as usize).find(stuck).unwrap_or(task);
        let (task, parent) = (&tasks[task].name, &tasks[parent].name);
        violations.push(Rule::Precedence.broken_by(
            task,
            format!("can never start: in the listed order its parent `{parent}` cannot run before it"),
        ));
    }
    slots
}
