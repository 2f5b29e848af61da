//! Load-balanced Min-Min, alone and under OLB.

use std::collections::{BTreeMap, BTreeSet};

use super::min_min::min_min;
use super::olb;
use super::partial::Partial;
use crate::engine::independent::rank;

type CoresByKind = BTreeMap<usize, Vec<usize>>;

/// Min-Min. Then, while it can, the fullest core gives its shortest task that would finish sooner
/// elsewhere to the core where it finishes first.
pub(super) fn lbmm(partial: &mut Partial<'_>, tasks: &[u32]) -> Option<()> {
    min_min(partial, tasks)?;
    let (cores, mut members) = (partial.cores, partial.kinds.concat());
    members.sort_unstable();
    let mut finishes: Vec<f64> = members.iter().map(|&core| cores.boots[core]).collect();
    let mut held = vec![BTreeSet::new(); members.len()];
    for task in tasks.iter().map(|&task| task as usize) {
        let core = usize::from(partial.genome[task]);
        let member = members.binary_search(&core).ok()?;
        finishes[member] += cores.time(task, core);
        held[member].insert((rank(cores.time(task, core)), task));
    }
    while !(partial.give_up)() {
        let in_use = (0..members.len()).rev().filter(|&member| !held[member].is_empty());
        let Some(fullest) = in_use.max_by_key(|&member| rank(finishes[member])) else { return Some(()) };
        let relief = held[fullest].iter().find_map(|&(_, task)| {
            let ends = members.iter().zip(&finishes).map(|(&core, finish)| finish + partial.time(task, core));
            let (to, end) = ends.enumerate().min_by_key(|&(_, end)| rank(end))?;
            // A task too short to change the sum would go back and forth for ever.
            let helps = finishes[fullest] - cores.time(task, members[fullest]) < finishes[fullest];
            (helps && end < finishes[fullest] * (1.0 - 1e-12)).then_some((task, to, end))
        });
        let Some((task, to, end)) = relief else { return Some(()) };
        let time = cores.time(task, members[fullest]);
        held[fullest].remove(&(rank(time), task));
        held[to].insert((rank(cores.time(task, members[to])), task));
        (finishes[fullest], finishes[to]) = (finishes[fullest] - time, end);
        partial.genome[task] = members[to] as u16;
    }
    None
}

pub(super) fn olb_lbmm(partial: &mut Partial<'_>) -> Option<()> {
    olb(partial)?;
    let cores = partial.cores;
    // A VM without a host has one of its own.
    let host = |core: usize| cores.instance.vms()[cores.vm(core)].host.ok_or(cores.vm(core));
    let mut hosts: BTreeMap<_, (CoresByKind, Vec<u32>)> = BTreeMap::new();
    for (kind, members) in partial.kinds.iter().enumerate() {
        members.iter().for_each(|&core| hosts.entry(host(core)).or_default().0.entry(kind).or_default().push(core));
    }
    for (task, &core) in partial.genome.iter().enumerate() {
        hosts.entry(host(core.into())).or_default().1.push(task as u32);
    }
    hosts
        .into_values()
        .try_for_each(|(kinds, tasks)| lbmm(&mut partial.regrouped(kinds.into_values().collect()), &tasks))
}
