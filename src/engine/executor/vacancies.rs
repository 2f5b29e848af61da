//! The room on each VM, in a tree that finds the fastest VM with enough.

use crate::engine::room::{Occupancy, fits_ram};
use crate::engine::tables::Tables;
use crate::model::{VmId, later};

/// A task that may use no more VMs than this looks at each.
const FEW_VMS: usize = 8;
const CORE_LEVELS: usize = 6;

/// The most of each thing that is free on one of some VMs.
#[derive(Clone, Copy, PartialEq)]
struct Free {
    most: Occupancy,
    /// The most memory beside 1, 2, 4... free cores. On a busy cluster some VMs have only cores left and others only
    /// memory, and without this a search would visit them all.
    ram_beside: [f64; CORE_LEVELS],
}

impl Free {
    #[inline]
    fn of(most: Occupancy) -> Self {
        Self { most, ram_beside: std::array::from_fn(|level| if most.cores >> level > 0 { most.ram } else { 0.0 }) }
    }

    #[inline]
    fn widened(&self, other: &Self) -> Self {
        let ram_beside = std::array::from_fn(|level| later(self.ram_beside[level], other.ram_beside[level]));
        Self { most: self.most.widened(other.most), ram_beside }
    }

    #[inline]
    fn has(&self, need: &Occupancy) -> bool {
        let level = need.cores.checked_ilog2().map(|level| (level as usize).min(CORE_LEVELS - 1));
        need.cores <= self.most.cores
            && fits_ram(need.ram, level.map_or(self.most.ram, |level| self.ram_beside[level]))
            && need.named.iter().zip(&self.most.named).fold(true, |fits, (need, free)| fits & (need <= free))
    }
}

pub struct Vacancies<'a> {
    tables: &'a Tables,
    /// From the fastest.
    by_speed: Vec<usize>,
    /// Each VM's node.
    leaves: Vec<usize>,
    held: Vec<Occupancy>,
    /// The root is at 1. Each node has what is free on the VMs below it; none if none is up.
    tree: Vec<Option<Free>>,
}

/// Which of two equally fast VMs is the first: the user's own, and then by the order of the types for rent.
fn precedence(tables: &Tables, vm: usize) -> (Option<usize>, usize) {
    (tables.instance.vms()[vm].rented, vm)
}

impl<'a> Vacancies<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let (vms, first_leaf) = (tables.vms.len(), tables.vms.len().next_power_of_two());
        let (mut by_speed, mut leaves) = (Vec::from_iter(0..vms), vec![0; vms]);
        by_speed.sort_by_key(|&vm| (!tables.vms[vm].mips.to_bits(), precedence(tables, vm)));
        by_speed.iter().enumerate().for_each(|(place, &vm)| leaves[vm] = first_leaf + place);
        Self { tables, by_speed, leaves, held: vec![Occupancy::default(); vms], tree: vec![None; 2 * first_leaf] }
    }

    /// Has no VM up.
    pub fn reset(&mut self) {
        self.tree.fill(None);
    }

    /// Has a VM up and idle.
    pub fn open(&mut self, vm: usize) {
        self.held[vm] = Occupancy::default();
        self.update(vm);
    }

    #[inline]
    pub fn take(&mut self, task: usize, vm: usize) {
        let need = self.need(task, vm);
        self.held[vm].take(need);
        self.update(vm);
    }

    #[inline]
    pub fn free(&mut self, task: usize, vm: usize) {
        let need = self.need(task, vm);
        self.held[vm].free(need);
        self.update(vm);
    }

    /// A task of no length needs no room.
    #[inline]
    fn need(&self, task: usize, vm: usize) -> Occupancy {
        if self.tables.duration(task, vm) > 0.0 { self.tables.need(task) } else { Occupancy::default() }
    }

    #[inline]
    fn update(&mut self, vm: usize) {
        let (capacity, held, mut node) = (self.tables.capacity(vm), self.held[vm], self.leaves[vm]);
        // The margin is for the rounding of what is held, however little is left.
        let ram = later(capacity.ram * (1.0 + 1e-12) - held.ram, 0.0);
        let named = std::array::from_fn(|index| capacity.named[index] - held.named[index]);
        let mut free = Free::of(Occupancy { cores: capacity.cores - held.cores, ram, named });
        while node > 0 && self.tree[node] != Some(free) {
            self.tree[node] = Some(free);
            free = self.tree[node ^ 1].as_ref().map_or(free, |other| free.widened(other));
            node /= 2;
        }
    }

    #[inline]
    fn has(&self, node: usize, need: &Occupancy) -> bool {
        self.tree[node].as_ref().is_some_and(|free| free.has(need))
    }

    /// Whether some VM has room for so much.
    #[inline]
    pub fn any(&self, need: &Occupancy) -> bool {
        self.first_below(1, need, &|_| true).is_some()
    }

    /// The VM with room that runs a task fastest, where it needs at least `need` on each.
    #[inline]
    pub fn fastest(&self, task: usize, need: &Occupancy) -> Option<usize> {
        let (tables, instance) = (self.tables, &*self.tables.instance);
        let allowed = instance.allowed(task);
        if !self.has(1, need) {
            None
        } else if !instance.is_proportional() && instance.tasks()[task].times.is_some() {
            let open = tables.allowed(task).filter(|&vm| self.has(self.leaves[vm], &self.need(task, vm)));
            open.min_by_key(|&vm| (tables.duration(task, vm).abs().to_bits(), precedence(tables, vm)))
        } else if allowed.len() == self.held.len() {
            self.first_below(1, need, &|_| true)
        } else if allowed.len() <= FEW_VMS {
            tables.allowed(task).filter(|&vm| self.has(self.leaves[vm], need)).min_by_key(|&vm| self.leaves[vm])
        } else {
            self.first_below(1, need, &|vm| allowed.binary_search(&(vm as VmId)).is_ok())
        }
    }

    fn first_below(&self, node: usize, need: &Occupancy, is_allowed: &impl Fn(usize) -> bool) -> Option<usize> {
        if !self.has(node, need) {
            return None;
        }
        match node.checked_sub(self.tree.len() / 2) {
            Some(place) => Some(self.by_speed[place]).filter(|&vm| is_allowed(vm)),
            None => {
                let below = |child| self.first_below(child, need, is_allowed);
                below(2 * node).or_else(|| below(2 * node + 1))
            }
        }
    }
}
