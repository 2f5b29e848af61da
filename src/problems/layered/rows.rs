//! Reads a placement from a schedule's rows.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Layered, Location};
use crate::Result;
use crate::model::{Slot, Timeline};
use crate::schedule::{Row, Rule, Violation, match_rows};

/// Each listed unit's location and row. A thread stays in the first VM that it is given, and a VM on its first host.
pub(super) fn read<'r>(
    problem: &Layered,
    rows: &'r [Row],
    violations: &mut Vec<Violation>,
) -> Result<Vec<Option<(Location, &'r Row)>>> {
    let mut locations = vec![None; problem.units()];
    let (host_of, mut threads, mut vms) = (host_indices(problem), IndexMap::new(), IndexMap::new());
    for (unit, row) in match_rows(problem.instance.tasks(), rows, violations) {
        let (thread_name, vm_name, host_name) = (column(row, "thread")?, &row.vm, column(row, "host")?);
        let mut fault = |fault: String| violations.push(Rule::Placement.broken_by(&row.task, fault));
        let Some(&host) = host_of.get(&*host_name) else {
            fault(format!("is on the unknown host `{host_name}`"));
            continue;
        };
        let vm = vms.entry(vm_name);
        let (vm, first_host) = (vm.index() as u32, *vm.or_insert(host));
        if host != first_host {
            let first = &problem.hosts()[first_host as usize].name;
            fault(format!("puts VM `{vm_name}` on host `{host_name}`, but it is on `{first}`"));
        }
        let thread = threads.entry(thread_name.clone());
        let location = Location { thread: thread.index() as u32, vm, host: first_host };
        let (location, first) = *thread.or_insert((location, vm_name));
        if location.vm != vm {
            fault(format!("puts thread `{thread_name}` in VM `{vm_name}`, but it is in `{first}`"));
        }
        locations[unit] = Some((location, row));
    }
    Ok(locations)
}

/// The timeline of a row for each unit, if they have start times.
pub(super) fn timeline(problem: &Layered, placement: &[Location], rows: &[&Row]) -> Result<Option<Timeline>> {
    let slots = placement.iter().zip(rows).zip(&problem.runtimes).map(|((at, row), runtime)| {
        let untimed =
            || row.place.error(format!("task `{}` has no start, though others do: give all or none", row.task));
        let start = row.start.ok_or_else(untimed)?;
        Ok(Slot { vm: at.host as usize, start, finish: row.finish.unwrap_or(start + runtime) })
    });
    rows.iter().any(|row| row.start.is_some()).then(|| slots.collect::<Result<_>>().map(Timeline::of)).transpose()
}

fn column<'r>(row: &'r Row, name: &str) -> Result<Cow<'r, str>> {
    let missing =
        || row.place.error(format!("task `{}` has no `{name}`: `layered` needs task, thread, vm and host", row.task));
    row.extra(name).ok_or_else(missing)
}

/// Hosts go by name and, unless some name is a number, also by their position from 0.
fn host_indices(problem: &Layered) -> HashMap<String, u32> {
    let mut indices: HashMap<String, u32> = problem.hosts().iter().map(|host| host.name.clone()).zip(0..).collect();
    if indices.keys().all(|name| name.parse::<u64>().is_err()) {
        indices.extend((0..problem.hosts().len() as u32).map(|index| (index.to_string(), index)));
    }
    indices
}
