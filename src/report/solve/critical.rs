//! A schedule's critical path: from its last task back through whatever each task waited for.

use std::collections::{HashMap, HashSet};

use super::census::{Census, Task};
use crate::model::Workload;
use crate::schedule::Transfers;
use crate::search::{SOME_TERMS, rounding};

/// The names of its tasks. The census must hold them all.
pub fn path<'a>(census: &'a Census, workload: &Workload, transfers: &Transfers) -> HashSet<&'a str> {
    let all = || census.vms.values().flat_map(|vm| vm.tasks.iter().map(move |task| (task, &vm.tasks)));
    let placed: HashMap<&str, (&Task, &Vec<Task>)> = all().map(|found| (found.0.name.as_str(), found)).collect();
    let arrivals: HashMap<_, _> =
        transfers.iter().map(|transfer| ((transfer.from, transfer.to), transfer.finish)).collect();
    let mut last_input: HashMap<&str, (f64, &Task)> = HashMap::new();
    for edge in &workload.edges {
        let [from, to] = [edge.from, edge.to].map(|task| workload.tasks[task as usize].name.as_str());
        let Some(&(parent, _)) = placed.get(from) else { continue };
        let input = (arrivals.get(&(from, to)).map_or(0.0, |&arrival| arrival).max(parent.finish + edge.lag), parent);
        last_input.entry(to).and_modify(|last| *last = if input.0 > last.0 { input } else { *last }).or_insert(input);
    }
    let mut path = HashSet::new();
    let mut next = all().map(|(task, _)| task).max_by(|one, other| one.finish.total_cmp(&other.finish));
    while let Some(task) = next.filter(|task| path.insert(task.name.as_str())) {
        let is_just_before = |time: f64| (task.start - time).abs() <= rounding(task.start, SOME_TERMS).max(2e-6);
        let input = last_input.get(task.name.as_str());
        let in_the_way = || {
            placed[task.name.as_str()].1.iter().find(|other| other.start < task.start && is_just_before(other.finish))
        };
        let awaited = input.filter(|input| is_just_before(input.0)).map(|input| input.1);
        next = awaited.or_else(in_the_way).or(input.map(|input| input.1));
    }
    path
}
