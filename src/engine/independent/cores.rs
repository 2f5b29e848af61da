//! An instance seen core by core: what can run where, and for how long.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::encodings::Assignment;
use crate::model::{Instance, Vm, VmId, later};
use crate::search::Encoding;

/// The most times that are copied into one matrix.
const LARGEST_MATRIX: usize = 1 << 24;

#[derive(Debug)]
enum Times {
    /// Task by task, a time for each core; infinite where the task cannot run.
    Matrix(Vec<f64>),
    /// Each task's length and each core's MIPS.
    Proportional(Vec<f64>, Vec<f64>),
    /// Left in the instance.
    Unlisted,
}

/// The cores of all VMs, numbered VM by VM. Each has a queue of tasks.
#[derive(Debug)]
pub struct Cores {
    pub instance: Arc<Instance>,
    /// Gives each task a core.
    pub encoding: Assignment,
    /// Whether each VM counts as one core, and has one queue: tasks contend for it, or there are too many cores.
    pub whole_vms: bool,
    /// When each core can start its first task.
    pub boots: Vec<f64>,
    /// The cores of all VMs, with those that could never get a task.
    pub installed: f64,
    vm_of: Vec<usize>,
    first_core: Vec<usize>,
    times: Times,
    longest_first: OnceLock<Vec<u32>>,
    kinds: OnceLock<Vec<Vec<usize>>>,
}

impl Cores {
    pub fn new(instance: Arc<Instance>) -> Self {
        let (tasks, vms) = (instance.tasks(), instance.vms());
        let (usable, mut vm_of, mut first_core) = (Self::usable(&instance), Vec::new(), vec![0]);
        let whole_vms = usable.is_none();
        for (vm, cores) in usable.unwrap_or_else(|| vec![1; vms.len()]).into_iter().enumerate() {
            vm_of.extend(std::iter::repeat_n(vm, cores));
            first_core.push(vm_of.len());
        }
        let times = if instance.is_proportional() {
            let lengths = tasks.iter().map(|task| task.length.unwrap_or(0.0)).collect();
            Times::Proportional(lengths, vm_of.iter().map(|&vm| vms[vm].mips).collect())
        } else if tasks.len() * vm_of.len() <= LARGEST_MATRIX {
            let cells = (0..tasks.len()).flat_map(|task| vm_of.iter().map(move |&vm| (task, vm)));
            Times::Matrix(cells.map(|(task, vm)| instance.duration(task, vm)).collect())
        } else {
            Times::Unlisted
        };
        let boots = vm_of.iter().map(|&vm| vms[vm].boot).collect();
        let installed = instance.hardware().cores() as f64;
        Self {
            encoding: encoding(&instance, &first_core, 0),
            instance,
            whole_vms,
            boots,
            installed,
            vm_of,
            first_core,
            times,
            longest_first: OnceLock::new(),
            kinds: OnceLock::new(),
        }
    }

    /// How many cores of each VM a best schedule may need; none if tasks contend for a VM, or a genome
    /// could not number them.
    pub fn usable(instance: &Instance) -> Option<Vec<usize>> {
        let fits = |counts: &[usize]| counts.iter().sum::<usize>() <= Assignment::MAX_BINS;
        let mut counts = Vec::from_iter(instance.vms().iter().map(|vm| instance.tasks().len().min(vm.cores as usize)));
        if !fits(&counts) {
            let (sets, set_of) = instance.vm_sets();
            let (mut in_set, mut tasks, mut twins) = (vec![0; sets.len()], vec![0; counts.len()], 0);
            set_of.iter().for_each(|&set| in_set[set as usize] += 1);
            sets.iter().zip(in_set).for_each(|(set, count)| set.iter().for_each(|&vm| tasks[usize::from(vm)] += count));
            // Twins can be put in falling order of their tasks, and the kth then has a kth of them at most.
            for (vm, count) in counts.iter_mut().enumerate() {
                twins = if follows_twin(instance, vm) { twins + 1 } else { 1 };
                *count = (tasks[vm] / twins).clamp(1, *count);
            }
        }
        (fits(&counts) && instance.contender().is_none()).then_some(counts)
    }

    /// An encoding that also gives each task one of so many priorities.
    pub fn encoding_with(&self, priorities: usize) -> Assignment {
        encoding(&self.instance, &self.first_core, priorities)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.boots.len()
    }

    #[inline]
    pub fn tasks(&self) -> usize {
        self.instance.tasks().len()
    }

    #[inline]
    pub fn vm(&self, core: usize) -> usize {
        self.vm_of[core]
    }

    #[inline]
    pub fn of_vm(&self, vm: usize) -> Range<usize> {
        self.first_core[vm]..self.first_core[vm + 1]
    }

    /// A task's seconds on a core that may run it.
    #[inline(always)]
    pub fn time(&self, task: usize, core: usize) -> f64 {
        match &self.times {
            Times::Matrix(times) => times[task * self.count() + core],
            Times::Proportional(lengths, speeds) => lengths[task] / speeds[core],
            Times::Unlisted => self.unlisted_time(task, core),
        }
    }

    #[cold]
    fn unlisted_time(&self, task: usize, core: usize) -> f64 {
        self.instance.duration(task, self.vm_of[core])
    }

    /// The tasks' lengths and the cores' speeds, where every time is the one over the other.
    pub fn proportional(&self) -> Option<(&[f64], &[f64])> {
        match &self.times {
            Times::Proportional(lengths, speeds) => Some((lengths, speeds)),
            _ => None,
        }
    }

    /// The cores that may run a task, with its time on each.
    #[inline]
    pub fn choices(&self, task: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.encoding.options(task).iter().map(move |&core| (core as usize, self.time(task, core as usize)))
    }

    /// A task's time on its fastest core.
    pub fn least_time(&self, task: usize) -> f64 {
        least(self.choices(task).map(|(_, time)| time))
    }

    /// Whether a look at every time of every task is quick.
    pub fn is_surveyable(&self) -> bool {
        self.tasks() * self.count() <= LARGEST_MATRIX
    }

    /// The tasks by falling length, or else by falling least time on a few of their cores. Ties keep their order.
    pub fn longest_first(&self) -> &[u32] {
        self.longest_first.get_or_init(|| {
            let size = |task: usize| match self.proportional() {
                Some((lengths, _)) => lengths[task],
                None => {
                    let allowed = self.encoding.options(task);
                    least(allowed.iter().step_by(allowed.len().div_ceil(8)).map(|&core| self.time(task, core as usize)))
                }
            };
            let mut order: Vec<u32> = (0..self.tasks() as u32).collect();
            order.sort_by_cached_key(|&task| Reverse(rank(size(task as usize))));
            order
        })
    }

    /// Longest first, gives each task the core that `choose` picks, given when each core is free.
    pub fn greedy(&self, choose: impl Fn(usize, &[f64]) -> Option<usize>) -> Option<Vec<u16>> {
        let (mut finishes, mut genome) = (self.boots.clone(), vec![0; self.tasks()]);
        for task in self.longest_first().iter().map(|&task| task as usize) {
            let core = choose(task, &finishes)?;
            (finishes[core], genome[task]) = (finishes[core] + self.time(task, core), core as u16);
        }
        Some(genome)
    }

    /// Each core's boot time plus the times of its tasks.
    pub fn finishes(&self, genome: &[u16]) -> Vec<f64> {
        let mut finishes = self.boots.clone();
        for (task, &core) in genome.iter().enumerate() {
            finishes[usize::from(core)] += self.time(task, core.into());
        }
        finishes
    }

    /// The latest finish.
    pub fn makespan(&self, genome: &[u16]) -> f64 {
        let finishes = self.finishes(genome);
        let has_work = |core: usize| finishes[core] > self.boots[core];
        let makespan = greatest((0..self.count()).filter(|&core| has_work(core)).map(|core| finishes[core]));
        // A task that takes no time still waits for its VM.
        match self.boots.iter().any(|&boot| boot > makespan) {
            true => greatest(genome.iter().map(|&core| finishes[usize::from(core)])),
            false => makespan,
        }
    }

    /// Groups the cores that boot together and run the same tasks in the same times. Each group is in
    /// rising order.
    pub fn kinds(&self) -> &[Vec<usize>] {
        self.kinds.get_or_init(|| {
            let mut sets_of = vec![Vec::new(); self.instance.vms().len()];
            for (index, set) in self.instance.vm_sets().0.iter().enumerate() {
                set.iter().for_each(|&vm| sets_of[usize::from(vm)].push(index));
            }
            let (mut known, mut kinds) = (HashMap::new(), Vec::<Vec<usize>>::new());
            for (vm, (sets, pace)) in sets_of.into_iter().zip(self.paces()).enumerate() {
                let kind = *known.entry((pace, self.instance.vms()[vm].boot.to_bits(), sets)).or_insert(kinds.len());
                kinds.resize(kinds.len().max(kind + 1), Vec::new());
                kinds[kind].extend(self.of_vm(vm));
            }
            kinds
        })
    }

    /// A number for each VM, which it shares only with VMs that take the same times.
    fn paces(&self) -> Vec<u64> {
        let vms = self.instance.vms();
        let Times::Matrix(times) = &self.times else {
            let pace = |vm: usize| if self.instance.is_proportional() { vms[vm].mips.to_bits() } else { vm as u64 };
            return (0..vms.len()).map(pace).collect();
        };
        // Like VMs are nearly always listed together, so each is compared with the one before.
        let mut differs = vec![false; vms.len()];
        for row in times.chunks(self.count()) {
            for (differs, pair) in differs[1..].iter_mut().zip(self.first_core.windows(2)) {
                *differs |= row[pair[0]] != row[pair[1]];
            }
        }
        let count = |pace: &mut u64, differs: bool| {
            *pace += u64::from(differs);
            Some(*pace)
        };
        differs.into_iter().scan(0, count).collect()
    }
}

/// Whether a VM and the one before it could trade their tasks, and no metric would change.
pub fn follows_twin(instance: &Instance, vm: usize) -> bool {
    let Some(other) = vm.checked_sub(1) else { return false };
    let terms = |vm: &Vm| (vm.mips, vm.cores, vm.boot, vm.price, vm.watts);
    let holds = |set: &[VmId], vm: usize| set.binary_search(&(vm as VmId)).is_ok();
    let takes_as_long = |task| instance.duration(task, vm) == instance.duration(task, other);
    terms(&instance.vms()[vm]) == terms(&instance.vms()[other])
        && instance.vm_sets().0.iter().all(|set| holds(set, vm) == holds(set, other))
        && (instance.is_proportional() || (0..instance.tasks().len()).all(takes_as_long))
}

fn encoding(instance: &Instance, first_core: &[usize], priorities: usize) -> Assignment {
    let (vm_sets, set_of) = instance.vm_sets();
    let cores_of = |&vm: &VmId| first_core[vm as usize] as u32..first_core[vm as usize + 1] as u32;
    let mut sets: Vec<Vec<u32>> = vm_sets.iter().map(|set| set.iter().flat_map(cores_of).collect()).collect();
    let mut set_of = set_of.to_vec();
    if priorities > 0 {
        set_of.resize(2 * set_of.len(), sets.len() as u32);
        sets.push((0..priorities as u32).collect());
    }
    Assignment::restricted(sets, set_of)
}

/// A key that sorts as times do.
#[inline]
pub fn rank(time: f64) -> u64 {
    time.abs().to_bits()
}

/// The least of some numbers. `f64::min` would spend several instructions on NaN.
#[inline]
pub fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, |least, value| if value < least { value } else { least })
}

/// The greatest of some numbers, or 0.
#[inline]
pub fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |greatest, value| later(value, greatest))
}
