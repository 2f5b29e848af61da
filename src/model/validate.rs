//! The ranges that hardware and tasks must keep to, whether read from a file or built in code.

use std::collections::HashSet;

use super::rent::type_in;
use super::{Hardware, Times, Vm, Workload};
use crate::Result;
use crate::error::ensure;

/// Past this, sums over millions of tasks could overflow.
const LARGEST: f64 = 1e30;

fn is_amount(value: f64) -> bool {
    (0.0..=LARGEST).contains(&value)
}

pub(super) fn check_vm(vm: &Vm, hardware: &Hardware) -> Result<()> {
    let watts = vm.watts.is_none_or(|watts| is_amount(watts.idle) && is_amount(watts.busy - watts.idle));
    let rules = [
        ((1.0 / LARGEST..=LARGEST).contains(&vm.mips), "`mips` above 0"),
        (vm.cores > 0, "at least one core"),
        (vm.ram >= 0.0 && vm.storage >= 0.0, "`ram` and `storage` of 0 or more"),
        (vm.bandwidth >= 1.0 / LARGEST, "a `bandwidth` above 0"),
        (vm.price.is_none_or(is_amount), "a `price` from 0 to 1e30"),
        (is_amount(vm.boot), "a `boot` from 0 to 1e30"),
        (watts, "idle `watts` of 0 or more, and busy `watts` no lower"),
        (vm.host.is_none_or(|host| host < hardware.hosts.len()), "a host that exists"),
        (vm.rented.is_none() || vm.price.is_some(), "a `price`"),
        (vm.rented.is_none_or(|offer| hardware.rent[offer].max != Some(0)), "a `max` of at least 1"),
    ];
    match rules.iter().find(|(holds, _)| !holds) {
        Some((_, need)) => Err(vm.place.error(format!("{} `{}` needs {need}", vm.kind(), vm.name))),
        None => Ok(()),
    }
}

/// Refuses a VM that has a name which a rented one would get.
pub(super) fn check_rent(hardware: &Hardware) -> Result<()> {
    ensure(is_amount(hardware.minimum_billing), "the `minimum` of `billing` must be from 0 to 1e30")?;
    let types: HashSet<&str> = hardware.rent.iter().map(|offer| &*offer.vm.name).collect();
    for vm in hardware.vms.iter().filter(|vm| vm.rented.is_none()) {
        let mut stems = [Some(&*vm.name), type_in(&vm.name), vm.group.as_deref()].into_iter().flatten();
        if let Some(name) = stems.find(|stem| types.contains(stem)) {
            let fault = format!("clashes with type `{name}`, whose VMs are named `{name}-0`, `{name}-1` and so on");
            return Err(vm.place.error(format!("VM `{}` {fault}; rename one", vm.name)));
        }
    }
    Ok(())
}

pub(super) fn check_workload(workload: &Workload) -> Result<()> {
    let mut names = HashSet::with_capacity(workload.tasks.len());
    for task in &workload.tasks {
        let times = match &task.times {
            Some(Times::Row(row)) => row.iter().all(|&time| is_amount(time)),
            Some(Times::Named(named)) => named.iter().all(|&(_, time)| is_amount(time)),
            None => true,
        };
        let rules = [
            (names.insert(task.name.as_str()), "is defined twice"),
            (task.length.is_some() || task.times.is_some(), "needs a `length`, a `runtime` or `times`"),
            (task.length.is_none_or(is_amount), "needs a length from 0 to 1e30"),
            (times, "needs `times` from 0 to 1e30"),
            (task.noise.is_none_or(|noise| noise.checked().is_ok()), "has `noise` that is out of range"),
            (task.cores > 0, "needs at least one core"),
            (is_amount(task.ram), "needs `ram` from 0 to 1e30"),
            (is_amount(task.release), "needs a `release` from 0 to 1e30"),
            (task.deadline >= 0.0, "needs a `deadline` of 0 or more"),
        ];
        if let Some((_, fault)) = rules.iter().find(|(holds, _)| !holds) {
            return Err(task.error(fault));
        }
    }
    let sound = workload
        .edges
        .iter()
        .all(|edge| is_amount(edge.size) && is_amount(edge.lag) && edge.delay.is_none_or(is_amount));
    ensure(sound, "an edge needs a `size`, a `delay` and a `lag` from 0 to 1e30")
}
