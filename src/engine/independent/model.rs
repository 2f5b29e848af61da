//! Tasks, cores and a goal, and the genomes that stand for their schedules.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::{Cores, rank};
use crate::encodings::Assignment;
use crate::engine::room::Station;
use crate::model::{Metrics, Slot, Timeline, VmId};
use crate::schedule::Criteria;

/// Spare priorities let a task move between two others.
const PRIORITIES_PER_TASK: usize = 4;
/// The VMs that [`QueueModel::sample`] gives of many.
const SAMPLE: usize = 48;

/// A task's core, priority and index, packed so that spots sort into the order of the queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(u64);

impl Spot {
    #[inline]
    pub fn new(core: u16, priority: u16, task: usize) -> Self {
        Self(u64::from(core) << 48 | u64::from(priority) << 32 | task as u64)
    }

    #[inline]
    pub fn core(self) -> usize {
        (self.0 >> 48) as usize
    }

    #[inline]
    pub fn priority(self) -> u16 {
        (self.0 >> 32) as u16
    }

    #[inline]
    pub fn task(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The shared metrics that the goal uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Needs {
    pub makespan: bool,
    pub flowtime: bool,
    pub cost: bool,
    pub energy: bool,
    pub utilization: bool,
    pub imbalance: bool,
    pub tardiness: bool,
}

impl Needs {
    /// Whether there are no others than flowtime and tardiness.
    pub fn are_waits(self) -> bool {
        Self { flowtime: false, tardiness: false, ..self } == Self::default()
    }
}

/// A genome lists each task's core and then, if the order is a decision, each task's priority. A core runs
/// its tasks by rising priority, then by index.
#[derive(Clone, Debug)]
pub struct QueueModel {
    pub cores: Arc<Cores>,
    pub criteria: Criteria,
    pub needs: Needs,
    pub encoding: Assignment,
    /// How many there are; 0 where genomes hold no order.
    pub priorities: usize,
}

impl QueueModel {
    pub fn new(cores: Arc<Cores>, criteria: Criteria, ordered: bool) -> Self {
        let [makespan, flowtime, cost, energy, utilization, imbalance, tardiness] =
            Metrics::ALL.map(|metric| criteria.uses(metric));
        let needs = Needs { makespan, flowtime, cost, energy, utilization, imbalance, tardiness };
        let priorities = if ordered || cores.whole_vms {
            (PRIORITIES_PER_TASK * cores.tasks()).min(Assignment::MAX_BINS)
        } else {
            0
        };
        Self { encoding: cores.encoding_with(priorities), cores, criteria, needs, priorities }
    }

    /// The VMs that can run `task` or, of many, a few that differ from task to task. Irrational
    /// strides spread them evenly, whether the hardware lists its kinds of VM in blocks or in turns.
    pub fn sample(&self, task: usize) -> impl Iterator<Item = VmId> {
        const STRIDES: [u32; 2] = [0x9E37_79B9, 0x6A09_E667];
        let (allowed, offset) = (self.cores.instance.allowed(task), (task as u32).wrapping_mul(STRIDES[1]));
        let is_whole = allowed.len() <= 2 * SAMPLE;
        (0..if is_whole { allowed.len() } else { SAMPLE }).map(move |step| {
            let fraction = offset.wrapping_add((step as u32).wrapping_mul(STRIDES[0]));
            allowed[if is_whole { step } else { ((u64::from(fraction) * allowed.len() as u64) >> 32) as usize }]
        })
    }

    #[inline]
    pub fn spot(&self, genome: &[u16], task: usize) -> Spot {
        Spot::new(genome[task], genome.get(self.cores.tasks() + task).copied().unwrap_or(0), task)
    }

    /// Every task's spot, core by core in the order of running.
    pub fn spots(&self, genome: &[u16]) -> Vec<Spot> {
        let mut spots: Vec<Spot> = (0..self.cores.tasks()).map(|task| self.spot(genome, task)).collect();
        spots.sort_unstable();
        spots
    }

    /// Runs one queue, and shows each task with its slot to `visit`.
    #[inline]
    pub fn play(&self, spots: &[Spot], station: &mut Station, mut visit: impl FnMut(usize, Slot)) {
        let Some(core) = spots.first().map(|spot| spot.core()) else { return };
        let (Cores { instance, whole_vms, .. }, vm) = (&*self.cores, self.cores.vm(core));
        let machine = &instance.vms()[vm];
        station.reset(machine);
        let mut finish = machine.boot;
        for task in spots.iter().map(|spot| spot.task()) {
            let start = if *whole_vms { station.start_of(&instance.tasks()[task], machine) } else { finish };
            finish = start + self.cores.time(task, core);
            if *whole_vms {
                station.admit(&instance.tasks()[task], start, finish);
            }
            visit(task, Slot { vm, start, finish });
        }
    }

    pub fn timeline(&self, genome: &[u16]) -> Timeline {
        let (mut slots, mut station) = (vec![Slot::default(); self.cores.tasks()], Station::default());
        for queue in self.spots(genome).chunk_by(|a, b| a.core() == b.core()) {
            self.play(queue, &mut station, |task, slot| slots[task] = slot);
        }
        Timeline::of(slots)
    }

    /// The priority of a place in a queue, spread evenly.
    pub fn priority(&self, place: usize, length: usize) -> u16 {
        ((2 * place + 1) * self.priorities / (2 * length)) as u16
    }

    /// A genome in which no task starts later than in a valid `timeline`, if genomes hold an order.
    pub fn encode(&self, timeline: &Timeline) -> Vec<u16> {
        self.encode_slots(timeline.slots.iter().copied().map(Some))
    }

    /// The same, where tasks without a slot go last, each to the core that finishes it first.
    pub fn encode_slots(&self, slots: impl IntoIterator<Item = Option<Slot>>) -> Vec<u16> {
        let (cores, mut order) = (&self.cores, Vec::from_iter(slots.into_iter().enumerate()));
        // A task of no length waits for no other, so it goes first.
        let key = |slot: Slot| if slot.finish > slot.start { (rank(slot.start), rank(slot.finish)) } else { (0, 0) };
        order.sort_by_key(|(_, slot)| slot.map_or((u64::MAX, 0), key));
        let heap = |vm| cores.of_vm(vm).map(|core| Reverse((rank(cores.boots[core]), core))).collect();
        let mut first_free: Vec<BinaryHeap<_>> = (0..cores.instance.vms().len()).map(heap).collect();
        let (mut finishes, mut genome, mut lengths) =
            (cores.boots.clone(), vec![0; order.len()], vec![0; cores.count()]);
        for &(task, slot) in &order {
            let core = match slot.and_then(|slot| first_free[slot.vm].peek_mut()) {
                Some(mut first) => {
                    let Reverse((free, core)) = &mut *first;
                    *free = rank(finishes[*core] + cores.time(task, *core));
                    *core
                }
                None => {
                    cores.choices(task).min_by_key(|&(core, time)| rank(finishes[core] + time)).unwrap_or_default().0
                }
            };
            finishes[core] += cores.time(task, core);
            (genome[task], lengths[core]) = (core as u16, lengths[core] + 1);
        }
        if self.priorities > 0 {
            genome.resize(2 * order.len(), 0);
            let mut seen = vec![0; cores.count()];
            for &(task, _) in &order {
                let core = usize::from(genome[task]);
                genome[order.len() + task] = self.priority(seen[core], lengths[core]);
                seen[core] += 1;
            }
        }
        genome
    }
}
