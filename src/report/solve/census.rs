//! One pass over a schedule's rows, which keeps no more than the first few.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::scenario::Input;
use crate::schedule::{Row, Schedule, Solution};

/// The most tasks that are kept, to be drawn one by one.
pub const KEPT_TASKS: usize = 2000;

pub struct Task {
    pub name: String,
    pub start: f64,
    pub finish: f64,
    pub cores: u32,
}

#[derive(Default)]
pub struct Vm {
    /// Its cores, if it is one of the hardware's VMs and not one that the solution made up.
    pub cores: Option<u32>,
    /// When it is launched, when it is up, and until when it is paid for.
    pub lease: Option<[f64; 3]>,
    /// Its busy core-seconds.
    pub seconds: f64,
    pub task_count: usize,
    /// Those of its tasks that were kept.
    pub tasks: Vec<Task>,
}

/// What a schedule holds.
#[derive(Default)]
pub struct Census {
    /// The VMs, in the hardware's order or that of their launches.
    pub vms: IndexMap<String, Vm>,
    pub tasks: usize,
    /// The latest finish; 0 for a schedule without times.
    pub horizon: f64,
    /// The VM that finishes then.
    last: String,
    /// The time from which it holds the schedule.
    pub from: f64,
}

/// A row's start and finish, if it has both.
pub fn span(row: &Row) -> Option<(f64, f64)> {
    row.start.zip(row.finish).filter(|(start, finish)| (finish - start).is_finite() && start <= finish)
}

impl Census {
    pub fn of(solution: &Solution, input: &Input) -> Self {
        let (schedule, vms) = (&solution.schedule, known_vms(solution, input));

        let mut census = Self { vms, ..Self::default() };
        let cores_of = cores_of(input);
        schedule.for_each(|row| census.add(row, cores_of(row)));
        if !census.knows_cores() {
            census.vms.retain(|_, vm| vm.task_count > 0);
            census.vms.sort_by_cached_key(|name, _| counting_order(name));
        }
        census
    }

    /// The end of the schedule, on a few of the VMs and the one that finishes last.
    pub fn ending(&self, schedule: &Schedule, input: &Input) -> Self {
        const VMS: usize = 16;
        const TASKS_EACH: f64 = 20.0;
        let step = self.vms.len().div_ceil(VMS);
        let shown = self.vms.keys().enumerate().filter(|(index, name)| index % step == 0 || **name == self.last);
        let share = (TASKS_EACH * self.vms.len() as f64 / self.tasks as f64).min(1.0);
        let vms =
            shown.map(|(index, name)| (name.clone(), Vm { lease: self.vms[index].lease, ..Vm::default() })).collect();
        let mut ending = Self { vms, from: self.horizon * (1.0 - share), ..Self::default() };
        let cores_of = cores_of(input);
        schedule.for_each(|row| {
            if row.finish.is_some_and(|finish| finish >= ending.from) && ending.vms.contains_key(&row.vm) {
                ending.add(row, cores_of(row));
            }
        });
        ending
    }

    fn add(&mut self, row: &Row, cores: u32) {
        let index =
            self.vms.get_index_of(&row.vm).unwrap_or_else(|| self.vms.insert_full(row.vm.clone(), Vm::default()).0);
        let vm = &mut self.vms[index];
        (self.tasks, vm.task_count) = (self.tasks + 1, vm.task_count + 1);
        let Some((start, finish)) = span(row) else { return };
        if finish > self.horizon {
            self.last.clone_from(&row.vm);
        }
        (self.horizon, vm.seconds) = (self.horizon.max(finish), vm.seconds + (finish - start) * f64::from(cores));
        if self.tasks <= KEPT_TASKS {
            vm.tasks.push(Task { name: row.task.clone(), start, finish, cores });
        }
    }

    pub fn knows_cores(&self) -> bool {
        self.vms.values().all(|vm| vm.cores.is_some())
    }
}

/// The cores that a row's task holds.
fn cores_of(input: &Input) -> impl Fn(&Row) -> u32 {
    let wide_tasks = input.workload().into_iter().flat_map(|workload| &workload.tasks).filter(|task| task.cores > 1);
    let cores: HashMap<&str, u32> = wide_tasks.map(|task| (task.name.as_str(), task.cores)).collect();
    move |row| cores.get(row.task.as_str()).copied().or_else(|| row.extra("cores")?.parse().ok()).unwrap_or(1)
}

/// The VMs that the user has, and then the rented ones by their launches.
fn known_vms(solution: &Solution, input: &Input) -> IndexMap<String, Vm> {
    let Ok(hardware) = input.hardware() else { return IndexMap::new() };
    let listed = hardware.vms.iter().filter(|vm| vm.rented.is_none());
    let mut known: IndexMap<&str, _> = listed.map(|vm| (vm.name.as_str(), (vm, None))).collect();
    let types: HashMap<&str, _> = hardware.rent.iter().map(|offer| (offer.vm.name.as_str(), &offer.vm)).collect();
    for lease in solution.leases.iter().sorted_by(|one, other| one.start.total_cmp(&other.start)) {
        let of_type = lease.vm_type.as_deref().and_then(|name| types.get(name).copied());
        if let Some(vm) = of_type.or_else(|| Some(known.get(lease.vm.as_str())?.0)) {
            known.insert(&lease.vm, (vm, Some([lease.start, lease.start + vm.boot, lease.end])));
        }
    }
    known
        .into_iter()
        .map(|(name, (vm, lease))| (name.to_owned(), Vm { cores: Some(vm.cores), lease, ..Vm::default() }))
        .collect()
}

/// A key that puts `vm-2` before `vm-10`.
fn counting_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let parts = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    parts.map(|part| (if part[0].is_ascii_digit() { part.len() } else { usize::MAX }, part.to_vec())).collect()
}
