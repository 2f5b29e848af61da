//! The paper's algorithm and its baselines.

use serde::Deserialize;

use super::Attribute;
use crate::engine::independent::{Cores, Heuristic, Sequencer};
use crate::engine::list;
use crate::model::{Timeline, VmId};
use crate::named::named_enum;
use crate::problems::queues::{Queued, TimeLimit, dispatch, longest_first};

/// How ATA picks a task's class of VMs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Prefer {
    /// That of its largest demand.
    #[default]
    Demand,
    /// That whose mean performance is nearest to its overall demand, as in the paper's eq. 4.
    Distance,
}

named_enum! {
    /// A way to schedule without search.
    #[non_exhaustive]
    pub enum Method as "heuristic" {
        Ata(Prefer = Prefer::Demand) = "ata": "the earliest finish in the better half of the task's class; takes `prefer`",
        Fcfs = "fcfs": "each task to the first VM that is free",
        /// This is greedy load balancing.
        Lbga = "lbga": "the longest task first, to its earliest finish",
        MinMin = "min-min": "the task that can finish first goes first",
    }
}

impl Method {
    /// The timeline that it makes.
    pub fn schedule(self, problem: &Attribute) -> Timeline {
        self.attempt(problem, TimeLimit::Unlimited).unwrap_or_default()
    }

    pub(super) fn attempt(self, problem: &Attribute, limit: TimeLimit<'_>) -> Option<Timeline> {
        let instance = problem.instance();
        match self {
            Self::MinMin => Some(min_min(&problem.model().cores)),
            _ if !limit.allows_all_pairs(instance) => None,
            Self::Ata(prefer) => ata(problem, prefer, limit),
            Self::Lbga => longest_first(instance, limit),
            Self::Fcfs => dispatch(instance, 0..instance.tasks().len(), limit, |task, dispatcher| {
                dispatcher.best(task, dispatcher.all(task), |slot| slot.start)
            }),
        }
    }
}

/// Min-Min over cores, or the list scheduler's where tasks contend for a VM's cores or memory.
pub(super) fn min_min(cores: &Cores) -> Timeline {
    match cores.whole_vms {
        true => list::Heuristic::MinMin.schedule(&cores.instance).unwrap_or_default(),
        false => Heuristic::MinMin.timeline(cores, Sequencer::default()),
    }
}

fn ata(problem: &Attribute, prefer: Prefer, limit: TimeLimit<'_>) -> Option<Timeline> {
    let (instance, mut rated) = (problem.instance(), Vec::<(f64, VmId)>::new());
    let classes: Vec<usize> = problem.scores().iter().map(|scores| scores.class()).collect();
    let performances = problem.class_performances();
    dispatch(instance, 0..instance.tasks().len(), limit, |task, dispatcher| {
        let demand = problem.demands()[task].point();
        let class = match prefer {
            Prefer::Demand => demand.class(),
            Prefer::Distance => nearest_class(demand.overall(problem.parameters().task_weights), performances).0,
        };
        let rate = |vm: VmId| (problem.fit(task, vm.into()), vm);
        rated.clear();
        rated.extend(dispatcher.all(task).filter(|&vm| classes[usize::from(vm)] == class).map(rate));
        if rated.is_empty() {
            rated.extend(dispatcher.all(task).map(rate));
        }
        let half = rated.len().div_ceil(2);
        rated.select_nth_unstable_by(half - 1, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        dispatcher.best(task, rated[..half].iter().map(|&(_, vm)| vm), |slot| (slot.finish, slot.vm))
    })
}

/// The class whose crGP is nearest to a task's jGR, and that distance: jRC (eq. 4).
pub(super) fn nearest_class(overall_demand: f64, performances: [Option<f64>; 3]) -> (usize, f64) {
    let distances = (0..3).filter_map(|class| Some((class, (overall_demand - performances[class]?).abs())));
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}
