//! From genomes to timelines and back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cores::rank;
use super::ledger::queues;
use super::sequence::{Job, Sequencer};
use super::{Batch, Heuristic};
use crate::model::{Slot, Timeline};

impl Batch {
    /// When and where a genome runs each task. A core runs its tasks shortest first, unless their
    /// deadlines call for another order.
    pub fn timeline(&self, genome: &[u16]) -> Timeline {
        let mut sequencer = Sequencer::new(&self.criteria);
        self.play(genome, |jobs, boot| _ = sequencer.arrange(jobs, boot))
    }

    /// The schedule that a heuristic builds.
    pub fn schedule(&self, heuristic: Heuristic) -> Timeline {
        let genome = heuristic.assign(&self.cores, &|| false).expect("only a clock stops a heuristic");
        match heuristic {
            Heuristic::Fcfs => self.play(&genome, |jobs, _| jobs.sort_unstable_by_key(|job| job.task)),
            _ => self.timeline(&genome),
        }
    }

    fn play(&self, genome: &[u16], mut arrange: impl FnMut(&mut [Job], f64)) -> Timeline {
        let mut slots = vec![Slot::default(); genome.len()];
        for (core, mut jobs) in queues(&self.cores, genome).into_iter().enumerate() {
            let (vm, mut start) = (self.cores.vm(core), self.cores.boots[core]);
            arrange(&mut jobs, start);
            for job in jobs {
                slots[job.task as usize] = Slot { vm, start, finish: start + job.time };
                start += job.time;
            }
        }
        Timeline::of(slots)
    }

    /// A genome that keeps each task on its slot's VM. Tasks without a slot go where they finish first.
    pub(super) fn genome(&self, slots: &[Option<Slot>]) -> Vec<u16> {
        let cores = &self.cores;
        let heap = |vm| cores.of_vm(vm).map(|core| Reverse((rank(cores.boots[core]), core))).collect();
        let mut first_free: Vec<BinaryHeap<_>> = (0..cores.instance.vms().len()).map(heap).collect();
        let mut placed = Vec::from_iter(slots.iter().enumerate().filter_map(|(task, slot)| Some((task, (*slot)?))));
        placed.sort_by(|(_, a), (_, b)| a.start.total_cmp(&b.start).then(a.finish.total_cmp(&b.finish)));
        let (mut finishes, mut genome) = (cores.boots.clone(), vec![0; slots.len()]);
        for (task, slot) in placed {
            let Some(mut first) = first_free[slot.vm].peek_mut() else { continue };
            let Reverse((_, core)) = *first;
            finishes[core] += cores.time(task, core);
            (*first, genome[task]) = (Reverse((rank(finishes[core]), core)), core as u16);
        }
        for task in (0..slots.len()).filter(|&task| slots[task].is_none()) {
            if let Some((core, time)) = cores.choices(task).min_by_key(|&(core, time)| rank(finishes[core] + time)) {
                (finishes[core], genome[task]) = (finishes[core] + time, core as u16);
            }
        }
        genome
    }
}
