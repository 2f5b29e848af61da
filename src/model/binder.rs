//! Which VMs can run each task.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Hardware, Task, Times, Vm, VmId};
use crate::{Error, ErrorKind, Result};

/// What decides where a task can run: its `vms`, the names in its `times`, its cores, its RAM and its resources.
type Needs<'a> = (Option<&'a [String]>, Option<Vec<&'a str>>, u32, usize, &'a super::Resources);

/// Turns the names in `vms` and `times` into indices, once for each distinct need.
#[derive(Default)]
pub(super) struct Binder<'a> {
    vms: &'a [Vm],
    members: HashMap<&'a str, Vec<VmId>>,
    /// The distinct memory sizes, rising: tasks between the same two fit the same VMs.
    ram_steps: Vec<f64>,
    known: HashMap<Needs<'a>, u32>,
    last: Option<(Needs<'a>, u32)>,
    pub sets: IndexSet<Arc<[VmId]>>,
}

impl Hardware {
    /// Whether some VM or type can run each of these tasks.
    pub(crate) fn fits(&self, tasks: &[Task]) -> Result<Vec<bool>> {
        let vms = self.vms.iter().chain(self.rent.iter().map(|offer| &offer.vm)).cloned().collect();
        let catalogue = Self { vms, ..self.clone() };
        let mut binder = Binder::new(&catalogue)?;
        let fits = |task| match binder.vm_set(task) {
            Err(misnamed) if *misnamed.kind() != ErrorKind::Invalid => Err(misnamed),
            found => Ok(found.is_ok()),
        };
        tasks.iter().map(fits).collect()
    }
}

impl<'a> Binder<'a> {
    pub fn new(hardware: &'a Hardware) -> Result<Self> {
        let mut members: HashMap<&str, Vec<VmId>> = HashMap::new();
        for (index, vm) in hardware.vms.iter().enumerate() {
            if members.insert(&vm.name, vec![index as VmId]).is_some() {
                return Err(vm.place.error(format!("{} `{}` is defined twice", vm.kind(), vm.name)));
            }
        }
        for (index, vm) in hardware.vms.iter().enumerate() {
            if let Some(group) = vm.group.as_deref().filter(|&group| group != vm.name) {
                members.entry(group).or_default().push(index as VmId);
            }
        }
        let ram_steps = hardware.vms.iter().map(|vm| vm.ram).sorted_by(f64::total_cmp).dedup().collect();
        Ok(Self { vms: &hardware.vms, members, ram_steps, ..Self::default() })
    }

    fn named<'n>(&self, task: &Task, names: impl Iterator<Item = &'n str>) -> Result<Vec<VmId>> {
        let mut vms = Vec::<VmId>::new();
        for name in names {
            let unknown = || Error::unknown("VM", name, self.vms.iter().map(|vm| &vm.name));
            let members = self.members.get(name);
            vms.extend(members.ok_or_else(|| unknown().about(format_args!("task `{}`", task.name)).at(&task.place))?);
        }
        Ok(vms.into_iter().sorted_unstable().dedup().collect())
    }

    pub fn vm_set(&mut self, task: &'a Task) -> Result<u32> {
        let timed = match &task.times {
            Some(Times::Named(times)) => Some(times.iter().map(|(name, _)| name.as_str()).collect()),
            _ => None,
        };
        let ram_step = self.ram_steps.partition_point(|&ram| ram < task.ram);
        let needs: Needs = (task.vms.as_deref(), timed, task.cores, ram_step, &task.resources);
        if let Some((_, set)) = self.last.as_ref().filter(|(last, _)| *last == needs) {
            return Ok(*set);
        }
        let set = match self.known.get(&needs) {
            Some(&set) => set,
            None => {
                let set = self.new_vm_set(task, &needs)?;
                self.known.insert(needs.clone(), set);
                set
            }
        };
        self.last = Some((needs, set));
        Ok(set)
    }

    fn new_vm_set(&mut self, task: &Task, (listed, timed, ..): &Needs) -> Result<u32> {
        let kinds = self.vms.iter().map(Vm::kind).dedup().join(" or ");
        let listed = listed.map(|names| self.named(task, names.iter().map(String::as_str))).transpose()?;
        let timed = timed.as_ref().map(|names| self.named(task, names.iter().copied())).transpose()?;
        let mut set = match (listed, timed) {
            (Some(listed), Some(timed)) => listed.into_iter().filter(|vm| timed.binary_search(vm).is_ok()).collect(),
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => (0..self.vms.len() as VmId).collect(),
        };
        if set.is_empty() {
            return Err(task.error(format_args!("fits no {kinds}: its `vms` and `times` leave none")));
        }
        let unfit = |need: String| {
            task.error(format!(
                "fits no {kinds}: none that it may use has {need}. `--skip-unfit` leaves such tasks out"
            ))
        };
        set.retain(|&vm| self.vms[vm as usize].cores >= task.cores);
        if set.is_empty() {
            let example = format!("`vms: [{{name: big, speed: 1, cores: {}}}]`", task.cores);
            return Err(unfit(format!("{} cores, as one of a `--hardware` file with {example} would", task.cores)));
        }
        set.retain(|&vm| self.vms[vm as usize].ram >= task.ram);
        if set.is_empty() {
            return Err(unfit(format!("{} MB of RAM", task.ram)));
        }
        for (name, amount) in task.resources.iter() {
            set.retain(|&vm| self.vms[vm as usize].resources.get(name) >= amount);
            if set.is_empty() {
                return Err(unfit(format!("{amount} of `{name}`")));
            }
        }
        Ok(self.sets.insert_full(set.into()).0 as u32)
    }

    pub fn times(&self, task: &Task, set: u32) -> Result<Option<Arc<[f64]>>> {
        let set = &self.sets[set as usize];
        Ok(match &task.times {
            None => None,
            Some(Times::Row(row)) if row.len() != self.vms.len() => {
                return Err(task.error(format_args!("has {} times for {} VMs", row.len(), self.vms.len())));
            }
            Some(Times::Row(row)) if row.len() == set.len() => Some(row.clone()),
            Some(Times::Row(row)) => Some(set.iter().map(|&vm| row[vm as usize]).collect()),
            Some(Times::Named(named)) => {
                let by_name: HashMap<&str, f64> = named.iter().map(|(name, time)| (name.as_str(), *time)).collect();
                let time = |vm: &Vm| by_name.get(&*vm.name).or_else(|| by_name.get(vm.group.as_deref()?)).copied();
                set.iter().map(|&vm| time(&self.vms[vm as usize])).collect()
            }
        })
    }
}
