//! Shared links as a list scheduler sees them: each is one more resource, which takes one transfer at a time (Sinnen and
//! Sousa, "Communication contention in task scheduling"). A link then ends its work when it would under fair sharing.
//! But a new transfer also slows those that were booked before it, and a *toll* on its seconds stands for that.

use super::gaps::Gaps;
use crate::engine::tables::{Direction, Tables};
use crate::model::{Slot, later};

/// Links forget idle stretches shorter than this share of the mean transfer.
const SHORTEST: f64 = 0.02;

/// Data that the task in hand needs.
struct Input {
    vm: usize,
    megabytes: f64,
    /// When they exist, and when they could have left their VM.
    made: f64,
    sent: f64,
}

pub struct Traffic {
    toll: f64,
    /// Each VM's seconds for a megabyte, and its links. Backward, the two change roles.
    paces: Vec<f64>,
    uplinks: Vec<Gaps>,
    downlinks: Vec<Gaps>,
    /// By when they are made.
    inputs: Vec<Input>,
    /// What the task in hand would pay on each VM.
    pub tolls: Vec<f64>,
}

impl Traffic {
    pub fn new(tables: &Tables, toll: f64) -> Self {
        let (vms, edges) = (tables.instance.vms(), &tables.instance.workload().edges);
        let mean = edges.iter().map(|edge| edge.size).sum::<f64>() / edges.len() as f64;
        let links = || vms.iter().map(|vm| Gaps::new(vm.boot, SHORTEST * mean / vm.bandwidth)).collect();
        let paces = vms.iter().map(|vm| vm.bandwidth.recip()).collect();
        Self { toll, paces, uplinks: links(), downlinks: links(), inputs: Vec::new(), tolls: vec![0.0; vms.len()] }
    }

    /// Takes a task in hand, and delays the times at which it is `ready` on each VM by its waits for links.
    pub fn delay(&mut self, tables: &Tables, task: usize, direction: Direction, slots: &[Slot], ready: &mut [f64]) {
        self.inputs.clear();
        for (edge, other) in tables.edges(task, direction).zip(tables.before(task, direction)) {
            let (Slot { vm, finish: made, .. }, megabytes) = (slots[other.task()], tables.load(edge));
            if megabytes > 0.0 {
                let sent = end(&self.uplinks[vm], made, megabytes * self.paces[vm]);
                self.inputs.push(Input { vm, megabytes, made, sent });
            }
        }
        self.inputs.sort_unstable_by(|one, other| one.made.total_cmp(&other.made));
        for (vm, ready) in ready.iter_mut().enumerate() {
            let (mut received, mut seconds) = (0.0, 0.0);
            for input in self.inputs.iter().filter(|input| input.vm != vm) {
                received = end(&self.downlinks[vm], later(received, input.made), input.megabytes * self.paces[vm]);
                seconds += input.megabytes * later(self.paces[input.vm], self.paces[vm]);
                *ready = later(*ready, later(input.sent, received));
            }
            self.tolls[vm] = self.toll * seconds;
        }
    }

    /// Books the transfers of the task in hand.
    pub fn book(&mut self, vm: usize) {
        for input in self.inputs.drain(..).filter(|input| input.vm != vm) {
            for (link, vm) in [(&mut self.uplinks[input.vm], input.vm), (&mut self.downlinks[vm], vm)] {
                let seconds = input.megabytes * self.paces[vm];
                let start = link.earliest(input.made, seconds);
                if start + seconds > start {
                    link.book(start, start + seconds);
                }
            }
        }
    }
}

#[inline]
fn end(link: &Gaps, ready: f64, seconds: f64) -> f64 {
    if seconds > 0.0 { link.earliest(ready, seconds) + seconds } else { ready }
}
