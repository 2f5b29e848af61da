//! A workload bound to hardware: names resolved, values checked.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::binder::Binder;
use super::rent::type_in;
use super::validate::{check_rent, check_vm, check_workload};
use super::{Fleet, Graph, Hardware, MAX_RESOURCES, MAX_VMS, Task, Vm, VmId, Workload};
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
    workload: Arc<Workload>,
    hardware: Hardware,
    graph: Arc<Graph>,
    /// The named resources that tasks use.
    resources: Arc<[String]>,
    /// Tasks with the same needs share one entry of `vm_sets`.
    vm_set_of: Arc<[u32]>,
    vm_sets: Vec<Arc<[VmId]>>,
    /// Each timed task's seconds, in the order of its VM set. Empty when no task has `times`.
    times: Vec<Option<Arc<[f64]>>>,
    rules: Rules,
    fleet: Fleet,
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
    ///
    /// With types for [rent](Hardware::rent) this is a *catalogue*: after the VMs that the user has, it has one that
    /// stands for each type. Schedules are made on a [`fleet`](Self::fleet) that is drawn from it.
    pub fn new(workload: Workload, mut hardware: Hardware) -> Result<Self> {
        hardware.list_types(&workload);
        ensure(!workload.tasks.is_empty(), "the workload has no tasks")?;
        ensure(!hardware.vms.is_empty(), "the hardware has no VMs")?;
        ensure(hardware.vms.len() <= MAX_VMS, format_args!("the hardware has more than {MAX_VMS} VMs"))?;
        ensure(hardware.billing.is_none_or(|interval| interval > 0.0), "`billing` must be above 0")?;
        hardware.vms.iter().try_for_each(|vm| check_vm(vm, &hardware))?;
        check_rent(&hardware)?;
        check_workload(&workload)?;
        let graph = Arc::new(Graph::new(&workload)?);
        let names = workload.tasks.iter().flat_map(|task| task.resources.iter()).map(|(name, _)| name);
        let resources: Arc<[String]> = names.unique().map(String::from).collect();
        ensure(
            resources.len() <= MAX_RESOURCES,
            format_args!("the tasks use more than {MAX_RESOURCES} named resources"),
        )?;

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
        let (workload, vm_set_of, (rules, fleet)) = (workload.into(), vm_set_of.into(), Default::default());
        Ok(Self { workload, hardware, graph, resources, vm_set_of, vm_sets, times, rules, fleet })
    }

    /// From a catalogue, these of its VMs, each as often as it is listed. Rented ones are named `small-0`, `small-1`.
    /// Some task may then [have no VM](Self::is_schedulable).
    pub fn fleet(&self, vms: &[usize]) -> Self {
        let mut counts = vec![0; self.hardware.rent.len()];
        self.select(vms, |vm| match vm.rented {
            Some(offer) => {
                counts[offer] += 1;
                Vm { name: format!("{}-{}", vm.name, counts[offer] - 1), group: Some(vm.name.clone()), ..vm.clone() }
            }
            None => vm.clone(),
        })
    }

    /// From a catalogue, the fleet that a schedule's VM names call for: the VMs that the user has, then one for each
    /// distinct name such as `small-17`. Any other name is passed over, for the checker to report.
    pub fn fleet_of<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Result<Self> {
        let (types, own): (Vec<_>, Vec<_>) = self
            .vms()
            .iter()
            .enumerate()
            .map(|(index, vm)| (index, &*vm.name))
            .partition(|&(index, _)| self.vms()[index].rented.is_some());
        let types: HashMap<&str, usize> = types.into_iter().map(|(index, name)| (name, index)).collect();
        let rented = names.into_iter().unique().filter_map(|name| Some((*types.get(type_in(name)?)?, name)));
        let rented = rented.sorted_by_key(|&(index, name)| (index, name.len(), name));
        let (vms, names): (Vec<usize>, Vec<&str>) = own.into_iter().chain(rented).unzip();
        ensure(vms.len() <= MAX_VMS, format_args!("the schedule has more than {MAX_VMS} VMs"))?;
        let mut names = names.into_iter();
        Ok(self.select(&vms, |vm| {
            let group = vm.rented.map(|_| vm.name.clone()).or_else(|| vm.group.clone());
            Vm { name: names.next().unwrap_or_default().to_owned(), group, ..vm.clone() }
        }))
    }

    /// The same workload on a `copy` of each of these VMs.
    pub(crate) fn select(&self, vms: &[usize], copy: impl FnMut(&Vm) -> Vm) -> Self {
        let Hardware { hosts, rent, network, billing, minimum_billing, .. } = &self.hardware;
        let (hosts, rent, notes) = (hosts.clone(), rent.clone(), Vec::new());
        let copies = vms.iter().map(|&vm| &self.vms()[vm]).map(copy).collect();
        let hardware = Hardware {
            hosts,
            vms: copies,
            rent,
            network: *network,
            billing: *billing,
            minimum_billing: *minimum_billing,
            notes,
        };
        let narrowed = |set: &Arc<[VmId]>| {
            (0..=VmId::MAX)
                .zip(vms)
                .filter(|&(_, &vm)| set.binary_search(&(vm as VmId)).is_ok())
                .map(|(new, _)| new)
                .collect()
        };
        let vm_sets: Vec<Arc<[VmId]>> = self.vm_sets.iter().map(narrowed).collect();
        let times = self.times.iter().enumerate().map(|(task, times)| {
            let set = vm_sets[self.vm_set_of[task] as usize].iter();
            times.as_ref().map(|_| set.map(|&new| self.duration(task, vms[usize::from(new)])).collect())
        });
        let (workload, graph, resources) = (self.workload.clone(), self.graph.clone(), self.resources.clone());
        Self {
            workload,
            hardware,
            graph,
            resources,
            vm_set_of: self.vm_set_of.clone(),
            times: times.collect(),
            vm_sets,
            ..*self
        }
    }

    /// The same, with each task's durations times its `factor`.
    pub(crate) fn stretched(&self, factor: impl Fn(usize) -> f64) -> Self {
        let mut stretched = self.clone();
        for (index, task) in Arc::make_mut(&mut stretched.workload).tasks.iter_mut().enumerate() {
            task.length = task.length.map(|length| length * factor(index));
        }
        for (task, times) in stretched.times.iter_mut().enumerate() {
            *times = times.as_ref().map(|times| times.iter().map(|time| time * factor(task)).collect());
        }
        stretched
    }

    /// The same, where tasks that a selection left with the same VMs share one set again.
    pub(crate) fn with_distinct_sets(self) -> Self {
        let mut sets = indexmap::IndexSet::new();
        let merged = Vec::from_iter(self.vm_sets.iter().map(|set| sets.insert_full(set.clone()).0 as u32));
        let vm_set_of = self.vm_set_of.iter().map(|&set| merged[set as usize]).collect();
        Self { vm_set_of, vm_sets: sets.into_iter().collect(), ..self }
    }

    /// Whether every task has a VM that can run it.
    pub fn is_schedulable(&self) -> bool {
        self.vm_sets.iter().all(|set| !set.is_empty())
    }

    /// Whether its hardware has types for rent.
    pub fn rents(&self) -> bool {
        !self.hardware.rent.is_empty()
    }

    /// The same, with VMs launched and released in this way.
    pub(crate) fn with_fleet(self, fleet: Fleet) -> Self {
        Self { fleet, ..self }
    }

    /// Whether every VM in use is launched at 0 and released at the end.
    pub(crate) fn is_fixed(&self) -> bool {
        self.fleet == Fleet::Fixed
    }

    /// The named resources that tasks use.
    pub fn resources(&self) -> &[String] {
        &self.resources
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

    /// Refuses an edge's lag, for a `problem` that would ignore it.
    pub(crate) fn require_no_lags(&self, problem: &str) -> Result<()> {
        let fault = format!("waits for an edge's `lag`, which problem `{problem}` would ignore; use `workflow`");
        let lagged = self.workload.edges.iter().find(|edge| edge.lag > 0.0);
        lagged.map_or(Ok(()), |edge| Err(self.tasks()[edge.to as usize].error(fault)))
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
        let mut tasks = self.tasks().iter().zip(self.vm_set_of.iter());
        tasks
            .find(|&(task, &set)| task.cores > 1 || !task.resources.is_empty() || task.ram > shares[set as usize])
            .map(|(task, _)| task)
    }
}
