//! A workload bound to hardware: names resolved, values checked.

use std::sync::Arc;

use super::binder::Binder;
use super::validate::{check_vm, check_workload};
use super::{Graph, Hardware, MAX_VMS, Task, Vm, VmId, Workload};
use crate::Result;
use crate::error::ensure;

/// A workload on a platform, known to be schedulable. It holds no tasks x VMs matrix of its own.
///
/// ```
/// use metasched::model::{Hardware, Instance, Task, Workload};
///
/// let instance = Instance::new(Workload::of([Task::new("a", 4000.0)]), Hardware::uniform(2))?;
/// assert_eq!(instance.duration(0, 1), 4.0);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Instance {
    workload: Workload,
    hardware: Hardware,
    graph: Graph,
    /// Tasks with the same needs share one entry of `vm_sets`.
    vm_set_of: Vec<u32>,
    vm_sets: Vec<Arc<[VmId]>>,
    /// Each timed task's seconds, in the order of its VM set. Empty when no task has `times`.
    times: Vec<Option<Arc<[f64]>>>,
    rules: Rules,
}

/// The rules for launches and transfers by which the checker reads a schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rules {
    /// Those of `docs/model.md`.
    #[default]
    Current,
    /// A VM is up just in time for its first task, and a transfer waits for no boot and holds no lease. Results of
    /// format 1 were made by these, and the papers of `layered` and `smpia` have them.
    Format1,
}

impl Instance {
    /// Checks the two against each other. A task that fits no VM is refused by name.
    pub fn new(workload: Workload, hardware: Hardware) -> Result<Self> {
        ensure(!workload.tasks.is_empty(), "the workload has no tasks")?;
        ensure(!hardware.vms.is_empty(), "the hardware has no VMs")?;
        ensure(hardware.vms.len() <= MAX_VMS, format_args!("the hardware has more than {MAX_VMS} VMs"))?;
        ensure(hardware.billing.is_none_or(|interval| interval > 0.0), "`billing` must be above 0")?;
        hardware.vms.iter().try_for_each(|vm| check_vm(vm, &hardware))?;
        check_workload(&workload)?;
        let graph = Graph::new(&workload)?;

        let mut binder = Binder::new(&hardware)?;
        let timed = workload.tasks.iter().any(|task| task.times.is_some());
        let (mut vm_set_of, mut times) = (Vec::with_capacity(workload.tasks.len()), Vec::new());
        for task in &workload.tasks {
            let set = binder.vm_set(task)?;
            vm_set_of.push(set);
            if timed {
                times.push(binder.times(task, set)?);
            }
        }
        let vm_sets = binder.sets.into_iter().collect();
        Ok(Self { workload, hardware, graph, vm_set_of, vm_sets, times, rules: Rules::default() })
    }

    /// The same, to be checked by other rules.
    pub(crate) fn under(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    /// The workload.
    pub fn workload(&self) -> &Workload {
        &self.workload
    }

    /// The platform.
    pub fn hardware(&self) -> &Hardware {
        &self.hardware
    }

    /// The tasks.
    #[inline]
    pub fn tasks(&self) -> &[Task] {
        &self.workload.tasks
    }

    /// The VMs.
    #[inline]
    pub fn vms(&self) -> &[Vm] {
        &self.hardware.vms
    }

    /// The dependencies.
    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The VMs that can run a task, in rising order. Never empty.
    #[inline]
    pub fn allowed(&self, task: usize) -> &[VmId] {
        &self.vm_sets[self.vm_set_of[task] as usize]
    }

    /// The distinct results of [`allowed`](Self::allowed), and which of them each task has.
    pub fn vm_sets(&self) -> (&[Arc<[VmId]>], &[u32]) {
        (&self.vm_sets, &self.vm_set_of)
    }

    /// Whether every duration is length / MIPS.
    pub fn is_proportional(&self) -> bool {
        self.times.is_empty()
    }

    /// A task's seconds on a VM; infinite where it cannot run.
    #[inline]
    pub fn duration(&self, task: usize, vm: usize) -> f64 {
        let allowed = self.allowed(task);
        let everywhere = allowed.len() == self.vms().len();
        let position = if everywhere { Ok(vm) } else { allowed.binary_search(&(vm as VmId)) };
        match (position, self.times.get(task)) {
            (Err(_), _) => f64::INFINITY,
            (Ok(position), Some(Some(times))) => times[position],
            _ => self.tasks()[task].length.unwrap_or(0.0) / self.vms()[vm].mips,
        }
    }

    /// Refuses edges and release times, for a `problem` that would ignore them.
    pub fn require_independent(&self, problem: &str) -> Result<()> {
        let refuse = |task: &Task, what: &str| {
            Err(task.error(format_args!("has {what}, which problem `{problem}` would ignore; use `workflow`")))
        };
        if let Some(edge) = self.workload.edges.first() {
            return refuse(&self.tasks()[edge.to as usize], "an edge from another task");
        }
        match self.tasks().iter().find(|task| task.release > 0.0) {
            Some(task) => refuse(task, "a release time"),
            None => Ok(()),
        }
    }

    /// A task that may not find room on a VM that has a free core: it holds several cores, or more
    /// than a core's share of the memory. With none, each core can be scheduled on its own.
    pub fn contender(&self) -> Option<&Task> {
        let ram_per_core = |&vm: &VmId| self.vms()[vm as usize].ram / f64::from(self.vms()[vm as usize].cores);
        let least = |set: &Arc<[VmId]>| set.iter().map(ram_per_core).fold(f64::INFINITY, f64::min);
        let shares: Vec<f64> = self.vm_sets.iter().map(least).collect();
        let mut tasks = self.tasks().iter().zip(&self.vm_set_of);
        tasks.find(|&(task, &set)| task.cores > 1 || task.ram > shares[set as usize]).map(|(task, _)| task)
    }
}
