//! List scheduling: one scheduler, and the heuristics that drive it.

mod dynamic;
mod gaps;
mod ic_pcp;
mod leased;
mod levelled;
mod profile;
mod prolis;
mod ranked;
mod scheduler;
mod traffic;

use std::sync::Arc;

pub use ic_pcp::ic_pcp;
#[cfg(test)]
pub use leased::tests::{published, random_catalogue};
pub use leased::{Leased, MayOpen};
pub use prolis::prolis;
pub use ranked::{earliest_finish, heft_order};
pub use scheduler::{GiveUp, Placing, Scheduler};

use crate::engine::tables::Tables;
use crate::model::{Instance, Timeline};
use crate::{Error, Result};

/// The most tasks x VMs for which PEFT builds its table: half a gigabyte.
const PEFT_PAIRS: usize = 1 << 26;

/// A list heuristic.
///
/// ```
/// use std::sync::Arc;
/// use metasched::model::{Edge, Hardware, Instance, Task, Workload};
/// use metasched::problems::workflow::Heuristic;
///
/// let mut workload = Workload::of([Task::timed("a", 2.0), Task::timed("b", 5.0), Task::timed("c", 3.0)]);
/// workload.edges = vec![Edge::new(0, 1, 125.0), Edge::new(0, 2, 125.0)];
/// let instance = Arc::new(Instance::new(workload, Hardware::uniform(2))?);
/// assert_eq!(Heuristic::Heft.schedule(&instance)?.makespan(), 7.0);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// Heterogeneous Earliest Finish Time (Topcuoglu, Hariri and Wu), with insertion.
    Heft,
    /// Critical Path On a Processor (the same authors), with insertion.
    Cpop,
    /// Predict Earliest Finish Time (Arabnejad and Barbosa), with insertion.
    Peft,
    /// Mapping Heuristic (El-Rewini and Lewis).
    Mh,
    /// Dynamic Level Scheduling (Sih and Lee).
    Dls,
    /// Levelized Min Time (Iverson, Özgüner and Follen).
    Lmt,
    /// Of the ready tasks, the one that can finish first goes first.
    MinMin,
    /// The one whose earliest finish is latest goes first.
    MaxMin,
    /// The one that would lose most on its second-best VM goes first.
    Sufferage,
}

impl Heuristic {
    /// All of them, the strongest for their time first.
    pub const ALL: [Self; 9] = {
        use Heuristic::*;
        [Heft, Cpop, Peft, Mh, Dls, Lmt, MinMin, MaxMin, Sufferage]
    };

    /// Their names and summaries, in the same order.
    pub const LISTED: [(&str, &str); 9] = [
        ("heft", "by upward rank, each task inserted where it finishes first"),
        ("cpop", "like heft, with the critical path kept on one VM"),
        ("peft", "like heft, looking ahead through a table of optimistic costs"),
        ("mh", "by static level, each task appended where it finishes first"),
        ("dls", "the ready task and VM with the highest dynamic level"),
        ("lmt", "level by level, the heaviest tasks to the quickest free cores"),
        ("min-min", "of the ready tasks, the one that can finish first"),
        ("max-min", "of the ready tasks, the one whose earliest finish is latest"),
        ("sufferage", "of the ready tasks, the one that would lose most on its second-best VM"),
    ];

    /// Its name in files and flags.
    pub fn name(self) -> &'static str {
        Self::LISTED[self as usize].0
    }

    /// The heuristic of this name.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|heuristic| heuristic.name() == name);
        found.ok_or_else(|| Error::unknown("heuristic", name, Self::ALL.map(Self::name)))
    }

    /// Schedules an instance. Only PEFT can refuse one: past 2^26 tasks x VMs its table is too large.
    pub fn schedule(self, instance: &Arc<Instance>) -> Result<Timeline> {
        self.schedule_unless(instance, || false)
            .ok_or_else(|| Error::new(format!("`{}` takes at most {PEFT_PAIRS} tasks x VMs; use `heft`", self.name())))
    }

    /// The same, but none once `give_up`, which is asked often, says so.
    pub fn schedule_unless(self, instance: &Arc<Instance>, give_up: impl Fn() -> bool) -> Option<Timeline> {
        let tables = Tables::new(instance);
        self.run(&tables, &give_up).map(|timeline| tables.played(timeline))
    }

    /// The schedule by the textbook model, in which every transfer has the links to itself.
    pub(crate) fn run(self, tables: &Tables, give_up: GiveUp<'_>) -> Option<Timeline> {
        match self {
            Self::Heft => earliest_finish(tables, &heft_order(tables), give_up),
            Self::Cpop => ranked::cpop(tables, give_up),
            Self::Peft if tables.pairs() > PEFT_PAIRS => None,
            Self::Peft => ranked::peft(tables, give_up),
            Self::Mh => ranked::mh(tables, give_up),
            Self::Dls => dynamic::dls(tables, give_up),
            Self::Lmt => levelled::lmt(tables, give_up),
            Self::MinMin => dynamic::min_min(tables, give_up),
            Self::MaxMin => dynamic::max_min(tables, give_up),
            Self::Sufferage => dynamic::sufferage(tables, give_up),
        }
    }
}
