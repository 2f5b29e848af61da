//! Flows that may migrate, but find every one of their VMs down or full.

use std::collections::VecDeque;

use super::Flow;
use super::flows::FlowId;

/// One first-come queue for each set of VMs, so that a VM with room finds a flow without a search.
#[derive(Debug)]
pub struct Backlog {
    /// Each with its generation: how often it has emptied.
    queues: Vec<(VecDeque<FlowId>, u32)>,
    /// For each VM, the queues that it serves in turn, as (set, generation). An earlier generation is stale.
    served_by: Vec<VecDeque<(u32, u32)>>,
}

impl Backlog {
    pub fn new(sets: usize, vms: usize) -> Self {
        Self { queues: vec![Default::default(); sets], served_by: vec![VecDeque::new(); vms] }
    }

    pub fn push(&mut self, flow: &Flow<'_>) {
        let set = flow.vm_set();
        if self.queues[set].0.is_empty() {
            for vm in flow.allowed() {
                // A VM that stays down would otherwise gather an entry for every generation.
                self.served_by[vm].pop_back_if(|(set, generation)| self.queues[*set as usize].1 != *generation);
                self.served_by[vm].push_back((set as u32, self.queues[set].1));
            }
        }
        self.queues[set].0.push_back(flow.id);
    }

    /// Takes a flow that `vm` can run.
    #[inline]
    pub fn pop(&mut self, vm: usize) -> Option<FlowId> {
        loop {
            let (set, generation) = self.served_by[vm].pop_front()?;
            let (flows, current) = &mut self.queues[set as usize];
            if *current == generation {
                match flows.len() {
                    1 => *current += 1,
                    _ => self.served_by[vm].push_back((set, generation)),
                }
                return flows.pop_front();
            }
        }
    }
}
