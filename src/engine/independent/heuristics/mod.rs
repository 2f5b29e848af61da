//! The classic heuristics for independent tasks (Braun et al., 2001; Maheswaran et al., 1999).
//!
//! Ties go to the lowest task, then to the lowest core.

mod balance;
mod max_min;
mod min_min;
mod partial;
mod sufferage;

use partial::Partial;

use super::{Cores, Sequencer};
use crate::model::Timeline;
use crate::named::named_enum;

named_enum! {
    /// A rule that builds a schedule without search.
    ///
    /// ```
    /// use metasched::model::{Hardware, Task, Workload};
    /// use metasched::problems::batch::{Batch, Heuristic};
    ///
    /// let workload = Workload::of([Task::timed("a", 1.0), Task::timed("b", 1.0), Task::timed("c", 2.0)]);
    /// let problem = Batch::new(&workload, &Hardware::uniform(2))?;
    /// assert_eq!(problem.schedule(Heuristic::MinMin).makespan(), 3.0);
    /// assert_eq!(problem.schedule(Heuristic::MaxMin).makespan(), 2.0);
    /// # Ok::<(), metasched::Error>(())
    /// ```
    #[non_exhaustive]
    pub enum Heuristic as "heuristic" {
        MinMin = "min-min": "the task that can finish first goes first",
        MaxMin = "max-min": "the task whose earliest finish is latest goes first",
        Mct = "mct": "each task in turn, to its earliest finish",
        Lbmm = "lbmm": "Min-Min, then tasks leave the fullest core while that helps",
        /// Quadratic in the tasks.
        Sufferage = "sufferage": "the task that would lose most by missing its best core goes first",
        Met = "met": "each task to the VM that runs it fastest",
        Olb = "olb": "each task in turn, to the first free core",
        OlbLbmm = "olb-lbmm": "OLB picks the host, LBMM the core in it",
        RoundRobin = "round-robin": "the VMs take turns",
        /// This is OLB, with each core running its tasks in the order of the workload.
        Fcfs = "fcfs": "first come, first served",
    }
}

impl Heuristic {
    /// The schedule that it builds.
    pub(crate) fn timeline(self, cores: &Cores, mut sequencer: Sequencer) -> Timeline {
        let genome = self.assign(cores, &|| false).expect("only a clock stops a heuristic");
        match self {
            Self::Fcfs => {
                cores.timeline(&genome, |jobs, _| jobs.sort_unstable_by_key(|job| (job.time > 0.0, job.task)))
            }
            _ => cores.timeline(&genome, |jobs, boot| sequencer.arrange(jobs, boot)),
        }
    }

    /// Each task's core; none if `give_up` said so first.
    pub(crate) fn assign(self, cores: &Cores, give_up: &dyn Fn() -> bool) -> Option<Vec<u16>> {
        let mut genome = vec![0; cores.tasks()];
        let tasks: Vec<u32> = (0..cores.tasks() as u32).collect();
        let partial = &mut Partial::new(cores, cores.kinds().to_vec(), &mut genome, give_up);
        match self {
            Self::MinMin => min_min::min_min(partial, &tasks),
            Self::MaxMin => max_min::max_min(partial),
            Self::Mct => mct(partial, &tasks),
            Self::Lbmm => balance::lbmm(partial, &tasks),
            Self::Sufferage => sufferage::sufferage(partial),
            Self::Met => met(partial),
            Self::Olb | Self::Fcfs => olb(partial),
            Self::OlbLbmm => balance::olb_lbmm(partial),
            Self::RoundRobin => round_robin(partial),
        }?;
        Some(genome)
    }

    /// MCT, with the tasks taken in another order.
    pub(crate) fn earliest_in(order: &[u32], cores: &Cores, give_up: &dyn Fn() -> bool) -> Option<Vec<u16>> {
        let mut genome = vec![0; cores.tasks()];
        mct(&mut Partial::new(cores, cores.kinds().to_vec(), &mut genome, give_up), order)?;
        Some(genome)
    }

    /// Roughly the steps that it takes.
    pub(crate) fn effort(self, cores: &Cores) -> usize {
        let (tasks, kinds, has_lengths) = (cores.tasks(), cores.kinds().len(), cores.proportional().is_some());
        let per_task = match self {
            Self::Sufferage => tasks * if has_lengths { kinds } else { 4 },
            Self::MaxMin if !has_lengths || cores.instance.vm_sets().0.len() > 4 => tasks * kinds / 8,
            Self::MinMin | Self::Lbmm if !has_lengths => 8 * kinds,
            Self::RoundRobin => 0,
            _ => kinds,
        };
        tasks.saturating_mul(per_task + 20)
    }
}

fn olb(partial: &mut Partial<'_>) -> Option<()> {
    (0..partial.cores.tasks()).try_for_each(|task| partial.place(task, partial.best(task, |free, _| free).1))
}

fn mct(partial: &mut Partial<'_>, tasks: &[u32]) -> Option<()> {
    tasks.iter().try_for_each(|&task| partial.place(task as usize, partial.earliest(task as usize).1))
}

fn met(partial: &mut Partial<'_>) -> Option<()> {
    // Ties go to the lowest VM, so only the first VM of each kind ever gets a task.
    let cores = partial.cores;
    let mut partial =
        partial.regrouped(partial.kinds.iter().map(|kind| cores.of_vm(cores.vm(kind[0])).collect()).collect());
    (0..cores.tasks()).try_for_each(|task| partial.place(task, partial.best(task, |_, time| time).1))
}

/// A VM that cannot run the task misses its turn.
fn round_robin(partial: &mut Partial<'_>) -> Option<()> {
    let cores = partial.cores;
    let mut partial = partial.regrouped((0..cores.instance.vms().len()).map(|vm| cores.of_vm(vm).collect()).collect());
    let mut turn = 0;
    (0..cores.tasks()).try_for_each(|task| {
        let allowed = cores.instance.allowed(task);
        let vm = usize::from(allowed[allowed.partition_point(|&vm| usize::from(vm) < turn) % allowed.len()]);
        turn = vm + 1;
        partial.place(task, vm)
    })
}
