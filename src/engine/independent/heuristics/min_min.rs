//! Min-Min.

use super::partial::Partial;
use crate::engine::independent::rank;

/// The next task on any core is the shortest left for it, so each kind of core sorts the tasks once.
pub(super) fn min_min(partial: &mut Partial<'_>, tasks: &[u32]) -> Option<()> {
    let cores = partial.cores;
    let shortest_first = |&(_, core): &(f64, usize)| {
        let mut order: Vec<u32> = (0..tasks.len() as u32).collect();
        order.sort_by_cached_key(|&index| rank(cores.time(tasks[index as usize] as usize, core)));
        (!(partial.give_up)()).then_some(order)
    };
    let distinct = if cores.proportional().is_some() { 1 } else { partial.fronts.len() };
    let orders: Vec<Vec<u32>> = partial.fronts[..distinct].iter().map(shortest_first).collect::<Option<_>>()?;
    let mut left: Vec<&[u32]> = orders.iter().cycle().take(partial.fronts.len()).map(Vec::as_slice).collect();
    let mut done = vec![false; tasks.len()];
    for _ in tasks {
        let mut first = (f64::INFINITY, 0, 0, 0);
        for (kind, (left, &(free, core))) in left.iter_mut().zip(&partial.fronts).enumerate() {
            let is_open = |&index: &u32| {
                !done[index as usize] && cores.encoding.allows(tasks[index as usize] as usize, core as u16)
            };
            *left = &left[left.iter().position(is_open).unwrap_or(left.len())..];
            let Some(&index) = left.first() else { continue };
            let candidate = (free + cores.time(tasks[index as usize] as usize, core), index as usize, core, kind);
            if candidate < first {
                first = candidate;
            }
        }
        let (_, index, _, kind) = first;
        done[index] = true;
        partial.place(tasks[index] as usize, kind)?;
    }
    Some(())
}
