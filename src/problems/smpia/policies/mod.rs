//! Who decides where flows run.

mod earliest;
mod migration;
mod named;
mod ranks;
mod registered;
mod rule;
mod searching;

pub use earliest::EarliestFinish;
pub use migration::Migration;
pub(super) use named::{ConfiguredPolicy, PolicyFactory};
pub use registered::{NamedPolicy, PolicyInfo};
pub use rule::Rule;

use super::{Cloud, Flow, Window};
use crate::Result;
use crate::search::Rng;
use crate::search::{Guide, Init};

/// An online scheduler. It binds flows when they are admitted, places them when they are ready, or both.
///
/// ```
/// use metasched::model::{Hardware, Task, Workload};
/// use metasched::problems::smpia::{Cloud, Flow, Policy, Smpia};
/// use metasched::search::{Rng, Seed};
///
/// struct LeastLoaded;
///
/// impl Policy for LeastLoaded {
///     fn place(&mut self, flow: &Flow<'_>, cloud: &Cloud, _: &mut Rng) -> Option<usize> {
///         Some(cloud.best_open(flow, |vm| cloud.load(vm)))
///     }
/// }
///
/// let workload = Workload::of([Task::timed("a", 4.0), Task::timed("b", 3.0)]);
/// let solution = Smpia::new(&workload, &Hardware::uniform(2))?.run(&mut LeastLoaded, Seed(1))?;
/// assert_eq!(solution.metric("makespan"), Some(4.0));
/// # Ok::<(), metasched::Error>(())
/// ```
pub trait Policy {
    /// [Binds](Window::bind) any of a window's flows to VMs. By default it binds none.
    fn admit(&mut self, _window: &mut Window<'_>) -> Result<()> {
        Ok(())
    }

    /// The VM for a flow that has become ready, or whose VM has gone down. The default, `None`, lets it
    /// wait for the VM that it is bound to, however long that takes.
    ///
    /// If a VM is named while all that could run the flow are down or full, the flow waits in a backlog, and
    /// the policy is asked again as soon as one of them is open.
    fn place(&mut self, _flow: &Flow<'_>, _cloud: &Cloud, _rng: &mut Rng) -> Option<usize> {
        None
    }

    /// Tells of a flow just before it is added to a VM's load, whoever chose that VM.
    fn sent(&mut self, _flow: &Flow<'_>, _vm: usize, _cloud: &Cloud) {}

    /// The evaluations that it has spent on search.
    fn evaluations(&self) -> u64 {
        0
    }

    /// The start and the guidance that its searches have used, if it has searched.
    fn help(&self) -> Option<(Init, Guide)> {
        None
    }
}
