//! The encoding, and the graph laid out to match it.

use super::placement::renumbered;
use super::{Layered, Location, Placement};
use crate::encodings::Assignment;
use crate::model::Instance;

/// A flow, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub unit: u32,
    pub size: f64,
}

/// A genome gives each unit's thread, then each thread's VM, then each VM's host. So one gene moves a
/// whole thread or VM, and those that hold nothing do not count. Here units are numbered in the model's
/// order, which puts parents before their children and units that run together side by side.
#[derive(Clone, Debug)]
pub(super) struct Genes {
    pub encoding: Assignment,
    /// The threads that a genome has room for, and also the VMs.
    pub slots: usize,
    pub runtimes: Vec<f64>,
    /// The longest path from each unit's finish to the end of the graph.
    pub tails: Vec<f64>,
    /// The MB of all flows.
    pub data: f64,
    /// Unit by unit, its parents and then its children.
    links: Vec<Link>,
    offsets: Vec<[u32; 3]>,
}

impl Genes {
    pub fn new(instance: &Instance, order: &[u32], positions: &[u32], runtimes: &[f64], levels: &[f64]) -> Self {
        let (units, graph) = (order.len(), instance.graph());
        let (slots, ordered) = (units.min(Assignment::MAX_BINS), || order.iter().map(|&unit| unit as usize));
        let (mut links, mut offsets) =
            (Vec::with_capacity(2 * instance.workload().edges.len()), Vec::with_capacity(units));
        for unit in ordered() {
            let link = |other: u32, size| Link { unit: positions[other as usize], size };
            let first = links.len();
            links.extend(graph.inputs(unit).iter().map(|flow| link(flow.from, flow.size)));
            links.extend(graph.outputs(unit).iter().map(|flow| link(flow.to, flow.size)));
            offsets.push([first, first + graph.inputs(unit).len(), links.len()].map(|offset| offset as u32));
        }
        let set_of = (0..units + 2 * slots).map(|gene| u32::from(gene >= units + slots)).collect();
        Self {
            encoding: Assignment::restricted([0..slots as u32, 0..instance.vms().len() as u32], set_of),
            slots,
            runtimes: ordered().map(|unit| runtimes[unit]).collect(),
            tails: ordered().map(|unit| levels[unit] - runtimes[unit]).collect(),
            data: instance.workload().edges.iter().fold(0.0, |sum, flow| sum + flow.size),
            links,
            offsets,
        }
    }

    #[inline]
    pub fn units(&self) -> usize {
        self.runtimes.len()
    }

    #[inline]
    pub fn parents(&self, unit: usize) -> &[Link] {
        let [first, middle, _] = self.offsets[unit];
        &self.links[first as usize..middle as usize]
    }

    #[inline]
    pub fn neighbours(&self, unit: usize) -> &[Link] {
        let [first, _, end] = self.offsets[unit];
        &self.links[first as usize..end as usize]
    }

    /// The gene that gives a thread's VM.
    #[inline]
    pub fn of_thread(&self, thread: u16) -> usize {
        self.units() + usize::from(thread)
    }

    /// The gene that gives a VM's host.
    #[inline]
    pub fn of_vm(&self, vm: u16) -> usize {
        self.units() + self.slots + usize::from(vm)
    }

    /// A thread, its VM and its host.
    #[inline]
    pub fn address(&self, genome: &[u16], thread: u16) -> [u16; 3] {
        let vm = genome[self.of_thread(thread)];
        [thread, vm, genome[self.of_vm(vm)]]
    }
}

impl Layered {
    /// Where a genome puts each unit.
    pub fn placement(&self, genome: &[u16]) -> Placement {
        renumbered(&self.decode(genome))
    }

    pub(super) fn decode(&self, genome: &[u16]) -> Placement {
        let addresses = self.positions.iter().map(|&at| self.genes.address(genome, genome[at as usize]).map(u32::from));
        addresses.map(|[thread, vm, host]| Location { thread, vm, host }).collect()
    }

    /// The genome of a placement. Threads and VMs past the 65,535th are merged with the first ones.
    pub fn genome(&self, placement: &[Location]) -> Vec<u16> {
        let (genes, placement) = (&self.genes, renumbered(placement));
        let mut genome = vec![0; genes.units() + 2 * genes.slots];
        for (position, location) in self.order.iter().map(|&unit| placement[unit as usize]).enumerate() {
            let [thread, vm] = [location.thread, location.vm].map(|number| (number as usize % genes.slots) as u16);
            (genome[position], genome[genes.of_thread(thread)]) = (thread, vm);
            genome[genes.of_vm(vm)] = location.host as u16;
        }
        genome
    }
}
