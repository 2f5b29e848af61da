//! When a task has its inputs, where each transfer has the link to itself: the latest of finish + transfer.

use crate::model::{Edge, Hardware, later};

/// When the last of `inputs` is on `vm`, and no earlier than `floor`. An input is an edge, its parent's finish,
/// and the VM that sends it, unless it is there already.
#[inline]
pub fn arrival<'a>(
    hardware: &Hardware,
    inputs: impl Iterator<Item = (&'a Edge, f64, Option<usize>)>,
    vm: usize,
    floor: f64,
) -> f64 {
    let arrivals =
        inputs.map(|(edge, finish, from)| finish + from.map_or(0.0, |from| hardware.crossing(edge, from, vm)));
    arrivals.fold(floor, later)
}
