//! A solution in the paper's terms.

use indexmap::IndexSet;

/// Where one unit runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// Its thread's number.
    pub thread: u32,
    /// Its VM's number.
    pub vm: u32,
    /// An index into the hardware's hosts.
    pub host: u32,
}

/// Each unit's location, in the workload's order. The units of a thread share a VM, and those of a VM a host.
pub type Placement = Vec<Location>;

/// The same placement, with threads and VMs numbered from 0 as they first appear.
pub(super) fn renumbered(placement: &[Location]) -> Placement {
    let (mut threads, mut vms) = (IndexSet::new(), IndexSet::new());
    let number = |seen: &mut IndexSet<u32>, old| seen.insert_full(old).0 as u32;
    placement
        .iter()
        .map(|at| Location { thread: number(&mut threads, at.thread), vm: number(&mut vms, at.vm), ..*at })
        .collect()
}
