//! TEVM (Chen et al., Algorithm 2): a unit starts once its inputs have arrived, its thread is free and its host
//! has a free core. Of several such units, the one of highest level goes first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Layered, Location};
use crate::engine::arrival::arrival;
use crate::engine::events::EventQueue;
use crate::model::{Slot, Timeline};

/// Positions in the model's order, the first on top.
type ReadyQueue = BinaryHeap<Reverse<u32>>;

impl Layered {
    /// When TEVM runs each unit. A slot's `vm` is an index into the hosts.
    pub fn timeline(&self, placement: &[Location]) -> Timeline {
        let (graph, units) = (self.instance.graph(), self.units());
        let mut waiting: Vec<usize> = (0..units).map(|unit| graph.inputs(unit).len()).collect();
        // A unit has two events: it becomes ready, and it finishes.
        let (mut events, mut is_ready) = (EventQueue::default(), vec![false; units]);
        (0..units).filter(|&unit| waiting[unit] == 0).for_each(|unit| events.add(0.0, unit as u32));
        let mut hosts: Vec<_> = self.hosts().iter().map(|host| (host.cores, ReadyQueue::new())).collect();
        let threads = placement.iter().map(|at| at.thread as usize + 1).max().unwrap_or(0);
        let (mut is_busy, mut blocked) = (vec![false; threads], vec![ReadyQueue::new(); threads]);
        let (mut slots, mut changed) = (vec![Slot::default(); units], Vec::new());

        while let now @ ..f64::INFINITY = events.next_time() {
            while let Some(unit) = events.pop_due(now).map(|unit| unit as usize) {
                let (thread, host) = (placement[unit].thread as usize, placement[unit].host as usize);
                let (free_cores, queue) = &mut hosts[host];
                changed.push(host);
                if !std::mem::replace(&mut is_ready[unit], true) {
                    queue.push(Reverse(self.positions[unit]));
                    continue;
                }
                (*free_cores, is_busy[thread]) = (*free_cores + 1, false);
                queue.extend(blocked[thread].pop());
                for child in graph.outputs(unit).iter().map(|flow| flow.to as usize) {
                    waiting[child] -= 1;
                    if waiting[child] == 0 {
                        events.add(self.inputs_arrive(child, placement, &slots), child as u32);
                    }
                }
            }
            for host in changed.drain(..) {
                let (free_cores, queue) = &mut hosts[host];
                while *free_cores > 0
                    && let Some(position) = queue.pop()
                {
                    let unit = self.order[position.0 as usize] as usize;
                    let thread = placement[unit].thread as usize;
                    if std::mem::replace(&mut is_busy[thread], true) {
                        blocked[thread].push(position);
                        continue;
                    }
                    *free_cores -= 1;
                    slots[unit] = Slot { vm: host, start: now, finish: now + self.runtimes[unit] };
                    events.add(slots[unit].finish, unit as u32);
                }
            }
        }
        Timeline::of(slots)
    }

    /// Data cross the network between VMs, even those of one host.
    fn inputs_arrive(&self, unit: usize, placement: &[Location], slots: &[Slot]) -> f64 {
        let inputs = self.instance.graph().inputs(unit).iter().map(|flow| {
            let (Slot { vm: host, finish, .. }, at) = (slots[flow.from as usize], placement[flow.from as usize]);
            (flow, finish, (at.vm != placement[unit].vm).then_some(host))
        });
        arrival(self.instance.hardware(), inputs, placement[unit].host as usize, 0.0)
    }
}
