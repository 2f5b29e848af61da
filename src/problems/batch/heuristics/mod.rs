//! The classic heuristics for independent tasks. Ties go to the lowest task, then to the lowest core.

mod balance;
mod in_order;
mod max_min;
mod min_min;
mod queues;
mod sufferage;

use queues::Queues;

use super::cores::Cores;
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
    /// Each task's core; none if `give_up` said so first.
    pub(super) fn assign(self, cores: &Cores, give_up: &dyn Fn() -> bool) -> Option<Vec<u16>> {
        let mut genome = vec![0; cores.tasks()];
        let tasks: Vec<u32> = (0..cores.tasks() as u32).collect();
        let queues = &mut Queues::new(cores, cores.kinds().to_vec(), &mut genome, give_up);
        match self {
            Self::MinMin => min_min::min_min(queues, &tasks),
            Self::MaxMin => max_min::max_min(queues),
            Self::Mct => in_order::mct(queues, &tasks),
            Self::Lbmm => balance::lbmm(queues, &tasks),
            Self::Sufferage => sufferage::sufferage(queues),
            Self::Met => in_order::met(queues),
            Self::Olb | Self::Fcfs => in_order::olb(queues),
            Self::OlbLbmm => balance::olb_lbmm(queues),
            Self::RoundRobin => in_order::round_robin(queues),
        }?;
        Some(genome)
    }

    /// MCT, with the tasks taken in another order.
    pub(super) fn earliest_in(order: &[u32], cores: &Cores, give_up: &dyn Fn() -> bool) -> Option<Vec<u16>> {
        let mut genome = vec![0; cores.tasks()];
        in_order::mct(&mut Queues::new(cores, cores.kinds().to_vec(), &mut genome, give_up), order)?;
        Some(genome)
    }

    /// Roughly the steps that it takes.
    pub(super) fn effort(self, cores: &Cores) -> usize {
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
