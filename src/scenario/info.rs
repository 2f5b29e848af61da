//! What a problem declares about itself.

use std::path::PathBuf;

use crate::Error;
use crate::Result;
use crate::document::Node;
use crate::error::ensure;
use crate::model::{Hardware, Metric, Metrics, Noise, Task};
use crate::schedule::{Criteria, Goal};

/// A problem's name, and the words that it adds to files.
///
/// ```
/// use metasched::{model::Metric, scenario::Info};
///
/// const INFO: Info = Info {
///     metrics: &[Metric::min("carbon", "grams of CO2")],
///     objective: "carbon",
///     ..Info::new("green", "independent tasks, by their carbon")
/// };
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Info {
    /// Its name in files and flags.
    pub name: &'static str,
    /// One line for `metasched list`.
    pub about: &'static str,
    /// The default objective.
    pub objective: &'static str,
    /// Its metrics, besides the shared ones.
    pub metrics: &'static [Metric],
    /// The names of its own methods, which take no stop rule, each with a line about it.
    pub heuristics: &'static [(&'static str, &'static str)],
    /// Those of its own methods whose result depends on the seed.
    pub seeded: &'static [&'static str],
    /// The keys that it adds to tasks. They arrive in [`Task::extras`](crate::model::Task::extras).
    pub task_keys: &'static [&'static str],
    /// The keys that it adds to VMs.
    pub vm_keys: &'static [&'static str],
    /// The key of a workload form that it reads itself, from [`Input::own_workload`](super::Input::own_workload).
    pub workload_key: Option<&'static str>,
    /// The files that such a workload names. They are never written over, and a study watches them for changes.
    pub workload_files: fn(&Node) -> Vec<PathBuf>,
    /// Whether it takes hardware with types for [rent](Hardware::rent).
    pub rents: bool,
    /// Whether it takes tasks with named [resources](Task::resources).
    pub resources: bool,
    /// Whether it takes runtimes that vary, by the rules of `workflow`.
    pub noise: bool,
    /// Whether it follows a goal's [`dispatch`](Goal::dispatch).
    pub dispatches: bool,
    /// The commented run file that `metasched init` prints.
    pub template: Option<&'static str>,
}

impl Info {
    /// A problem that declares nothing more.
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self {
            name,
            about,
            objective: "makespan",
            metrics: &[],
            heuristics: &[],
            seeded: &[],
            task_keys: &[],
            vm_keys: &[],
            workload_key: None,
            workload_files: |_| Vec::new(),
            rents: false,
            resources: false,
            noise: false,
            dispatches: false,
            template: None,
        }
    }

    /// The shared metrics, then its own.
    pub fn all_metrics(&self) -> impl Iterator<Item = Metric> + Clone + use<> {
        Metrics::ALL.into_iter().chain(self.metrics.iter().copied())
    }

    /// Whether `name` is one of its own methods.
    pub fn has_heuristic(&self, name: &str) -> bool {
        self.heuristic_names().any(|own| own == name)
    }

    pub(crate) fn heuristic_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.heuristics.iter().map(|&(name, _)| name)
    }

    /// Refuses what it would ignore: types for rent, an executor, named resources, and limits on a fleet that is not rented.
    pub(crate) fn admit(&self, goal: &Goal, hardware: &Hardware, tasks: &[Task]) -> Result<()> {
        let name = self.name;
        if let Some(offer) = hardware.rent.first().filter(|_| !self.rents) {
            let fault = format!("problem `{name}` cannot `rent`: give it `vms`, or use `batch` or `workflow`");
            return Err(offer.vm.place.error(fault));
        }
        if goal.dispatch.is_executor() && !self.dispatches {
            let dispatch = goal.dispatch;
            return Err(self.cannot(&format!("follow `dispatch: {dispatch}`: use `batch` or `workflow`")));
        }
        if !self.resources
            && let Some(task) = tasks.iter().find(|task| !task.resources.is_empty())
        {
            return Err(
                task.error(format_args!("has `resources`, which problem `{name}` would ignore; use `workflow`"))
            );
        }
        let has_noise =
            goal.noise.map(Noise::checked).transpose()?.is_some() || tasks.iter().any(|task| task.noise.is_some());
        let key = if has_noise { "noise" } else { "confidence" };
        ensure(
            self.noise || !has_noise && goal.confidence.is_none(),
            format_args!("problem `{name}` would ignore `{key}`; use `batch` or `workflow`"),
        )?;
        if let Some(share) = goal.confidence {
            ensure(share > 0.0 && share < 1.0, "`confidence` must be above 0 and below 1, such as 0.95 or 95%")?;
            ensure(has_noise, "`confidence` needs `noise`, which says how runtimes vary, such as 20%")?;
        }
        match goal.fleet_limit().filter(|_| hardware.rent.is_empty()) {
            Some(key) => Err(Error::new(format!("`{key}` limits what is rented, but the hardware has no `rent`"))),
            None => Ok(()),
        }
    }

    pub(crate) fn cannot(&self, what: &str) -> Error {
        Error::new(format!("problem `{}` cannot {what}", self.name))
    }
}

impl Criteria {
    /// Refuses an unknown metric, and one that needs a price or watts that the hardware lacks.
    pub fn new(goal: &Goal, info: &Info, hardware: &Hardware, tasks: &[Task]) -> Result<Self> {
        info.admit(goal, hardware, tasks)?;
        Self::among(info.all_metrics().collect(), info.objective, goal, hardware, tasks)
    }
}
