//! The encoding: each task has a lane, and a level that orders it there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use super::Spot;
use crate::Result;
use crate::encodings::Assignment;
use crate::engine::room::Station;
use crate::model::{Instance, Slot, Timeline, VmId};
use crate::schedule::{Row, replay};

/// Levels for each task: spare ones let a task move between two others.
const LEVELS_PER_TASK: usize = 4;
/// The VMs that [`Lanes::sample`] gives of many.
const SAMPLE: usize = 48;

/// A lane is one core or, where tasks contend for a VM's cores or memory, a whole VM.
///
/// A genome lists each task's lane and then, if the order matters, each task's level. A lane runs
/// its tasks by rising level, then by index.
#[derive(Clone, Debug)]
pub(crate) struct Lanes {
    instance: Arc<Instance>,
    encoding: Assignment,
    vm_of: Vec<VmId>,
    /// Each VM's first lane, and at last the number of lanes.
    firsts: Vec<usize>,
    whole_vms: bool,
    levels: usize,
}

impl Lanes {
    pub fn new(instance: Arc<Instance>, ordered: bool) -> Self {
        let tasks = instance.tasks().len();
        let usable_cores = || instance.vms().iter().map(|vm| tasks.min(vm.cores as usize));
        let whole_vms = instance.contender().is_some() || usable_cores().sum::<usize>() > Assignment::MAX_BINS;
        let (mut vm_of, mut firsts) = (Vec::new(), vec![0]);
        for (vm, cores) in usable_cores().enumerate() {
            vm_of.extend(std::iter::repeat_n(vm as VmId, if whole_vms { 1 } else { cores }));
            firsts.push(vm_of.len());
        }
        let levels = if ordered || whole_vms { (LEVELS_PER_TASK * tasks).min(Assignment::MAX_BINS) } else { 0 };

        let (vm_sets, set_of) = instance.vm_sets();
        let lanes_of = |&vm: &VmId| firsts[vm as usize] as u32..firsts[vm as usize + 1] as u32;
        let mut sets: Vec<Vec<u32>> = vm_sets.iter().map(|set| set.iter().flat_map(lanes_of).collect()).collect();
        let mut set_of = set_of.to_vec();
        if levels > 0 {
            set_of.resize(2 * tasks, sets.len() as u32);
            sets.push((0..levels as u32).collect());
        }
        Self { encoding: Assignment::restricted(sets, set_of), instance, vm_of, firsts, whole_vms, levels }
    }

    #[inline]
    pub fn instance(&self) -> &Arc<Instance> {
        &self.instance
    }

    #[inline]
    pub fn encoding(&self) -> &Assignment {
        &self.encoding
    }

    #[inline]
    pub fn tasks(&self) -> usize {
        self.instance.tasks().len()
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.vm_of.len()
    }

    /// The number of levels; 0 where the genome holds no order.
    #[inline]
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// Whether a lane runs one task at a time.
    pub fn are_cores(&self) -> bool {
        !self.whole_vms
    }

    #[inline]
    pub fn vm(&self, lane: usize) -> usize {
        self.vm_of[lane].into()
    }

    #[inline]
    pub fn of_vm(&self, vm: usize) -> Range<usize> {
        self.firsts[vm]..self.firsts[vm + 1]
    }

    /// The VMs that can run `task` or, of many, a few that differ from task to task. Irrational
    /// strides spread them evenly, whether the hardware lists its kinds of VM in blocks or in turns.
    pub fn sample(&self, task: usize) -> impl Iterator<Item = VmId> {
        const STRIDES: [u32; 2] = [0x9E37_79B9, 0x6A09_E667];
        let (allowed, offset) = (self.instance.allowed(task), (task as u32).wrapping_mul(STRIDES[1]));
        let is_whole = allowed.len() <= 2 * SAMPLE;
        (0..if is_whole { allowed.len() } else { SAMPLE }).map(move |step| {
            let fraction = offset.wrapping_add((step as u32).wrapping_mul(STRIDES[0]));
            allowed[if is_whole { step } else { ((u64::from(fraction) * allowed.len() as u64) >> 32) as usize }]
        })
    }

    #[inline]
    pub fn spot(&self, genome: &[u16], task: usize) -> Spot {
        Spot::new(genome[task], genome.get(self.tasks() + task).copied().unwrap_or(0), task)
    }

    /// Every task's spot, lane by lane in the order of running.
    pub(super) fn spots(&self, genome: &[u16]) -> Vec<Spot> {
        let mut spots: Vec<Spot> = (0..self.tasks()).map(|task| self.spot(genome, task)).collect();
        spots.sort_unstable();
        spots
    }

    /// Runs one lane's tasks, and shows each with its slot to `visit`.
    #[inline]
    pub(super) fn play(&self, spots: &[Spot], station: &mut Station, mut visit: impl FnMut(usize, Slot)) {
        let Some(vm) = spots.first().map(|spot| self.vm(spot.lane())) else { return };
        let machine = &self.instance.vms()[vm];
        station.reset(machine);
        let mut finish = self.instance.vms()[vm].boot;
        for task in spots.iter().map(|spot| spot.task()) {
            let start = if self.whole_vms { station.start_of(&self.instance.tasks()[task], machine) } else { finish };
            finish = start + self.instance.duration(task, vm);
            if self.whole_vms {
                station.admit(&self.instance.tasks()[task], start, finish);
            }
            visit(task, Slot { vm, start, finish });
        }
    }

    pub fn timeline(&self, genome: &[u16]) -> Timeline {
        let (mut slots, mut station) = (vec![Slot::default(); self.tasks()], Station::default());
        for queue in self.spots(genome).chunk_by(|a, b| a.lane() == b.lane()) {
            self.play(queue, &mut station, |task, slot| slots[task] = slot);
        }
        Timeline::of(slots)
    }

    /// A genome in which no task starts later than in a valid `timeline`, if genomes hold an order.
    pub fn encode(&self, timeline: &Timeline) -> Vec<u16> {
        let slots = &timeline.slots;
        let mut order: Vec<usize> = (0..slots.len()).collect();
        order.sort_by(|&a, &b| {
            slots[a].start.total_cmp(&slots[b].start).then(slots[a].finish.total_cmp(&slots[b].finish))
        });
        // Times that are not negative order as their bits do.
        let idle = |vm| self.of_vm(vm).map(|lane| Reverse((0_u64, lane))).collect();
        let mut free: Vec<BinaryHeap<_>> = (0..self.instance.vms().len()).map(idle).collect();
        let (mut genome, mut lengths) = (vec![0; slots.len()], vec![0; self.count()]);
        for &task in &order {
            if let Some(mut soonest) = free[slots[task].vm].peek_mut() {
                let Reverse((busy, lane)) = &mut *soonest;
                *busy = (f64::from_bits(*busy) + self.instance.duration(task, slots[task].vm)).to_bits();
                genome[task] = *lane as u16;
                lengths[*lane] += 1;
            }
        }
        if self.levels > 0 {
            genome.resize(2 * slots.len(), 0);
            let mut seen = vec![0; self.count()];
            for &task in &order {
                let lane = usize::from(genome[task]);
                genome[slots.len() + task] = ((2 * seen[lane] + 1) * self.levels / (2 * lengths[lane])) as u16;
                seen[lane] += 1;
            }
        }
        genome
    }

    /// The genome nearest to a schedule. Tasks that it lacks, or whose VM is gone, go last to the
    /// VMs that would be done with them soonest.
    pub fn encode_rows(&self, rows: &[Row]) -> Result<Vec<u16>> {
        let (instance, known) = (&self.instance, replay(&self.instance, rows)?.slots);
        let mut ends: Vec<f64> = instance.vms().iter().map(|vm| vm.boot).collect();
        known.iter().flatten().for_each(|slot| ends[slot.vm] = ends[slot.vm].max(slot.finish));
        let mut append = |task: usize| {
            let share = |vm: usize| instance.duration(task, vm) / self.of_vm(vm).len() as f64;
            let options = instance.allowed(task).iter().map(|&vm| (usize::from(vm), share(vm.into())));
            let (vm, share) =
                options.min_by(|a, b| (ends[a.0] + a.1).total_cmp(&(ends[b.0] + b.1))).unwrap_or_default();
            ends[vm] += share;
            Slot { vm, start: ends[vm] - share, finish: ends[vm] }
        };
        let slots = known.iter().enumerate().map(|(task, slot)| slot.unwrap_or_else(|| append(task))).collect();
        Ok(self.encode(&Timeline::of(slots)))
    }
}
