//! Reads a placement from a schedule's rows.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Layered, Location, Placement};
use crate::Result;
use crate::model::{Slot, Timeline};
use crate::schedule::{Row, Rule, Violation, match_rows};

/// What the rows say of each unit. A thread stays in the first VM that it is given, and a VM on its first host.
pub(super) struct Listing<'r> {
    locations: Vec<Option<(Location, &'r Row)>>,
    pub violations: Vec<Violation>,
}

impl<'r> Listing<'r> {
    pub fn read(problem: &Layered, rows: &'r [Row]) -> Result<Self> {
        let (mut locations, mut violations) = (vec![None; problem.units()], Vec::new());
        let (host_of, mut threads, mut vms) = (host_indices(problem), IndexMap::new(), IndexMap::new());
        for (unit, row) in match_rows(problem.instance.tasks(), rows, &mut violations) {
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
        Ok(Self { locations, violations })
    }

    /// The placement, if every unit has a location.
    pub fn placement(&self) -> Option<Placement> {
        self.locations.iter().map(|location| Some(location.as_ref()?.0)).collect()
    }

    /// The placement in which a unit with no location takes a parent's, or else the listed ones in turn.
    pub fn completed(&self, problem: &Layered) -> Placement {
        let known: Vec<Location> = self.locations.iter().flatten().map(|&(location, _)| location).collect();
        let (mut locations, mut turns) = (vec![Location::default(); problem.units()], known.iter().copied().cycle());
        for unit in problem.order.iter().map(|&unit| unit as usize) {
            let parent =
                problem.instance.graph().inputs(unit).iter().find_map(|flow| self.locations[flow.from as usize]);
            locations[unit] = self.locations[unit]
                .or(parent)
                .map(|(location, _)| location)
                .or_else(|| turns.next())
                .unwrap_or_default();
        }
        locations
    }

    /// The timeline of the units that have locations, if the rows have start times.
    pub fn timeline(&self, problem: &Layered) -> Result<Option<Timeline>> {
        let listed = || self.locations.iter().flatten();
        if listed().all(|(_, row)| row.start.is_none()) {
            return Ok(None);
        }
        let slot = |(&(location, row), runtime): (&(Location, &Row), &f64)| {
            let untimed =
                || row.place.error(format!("task `{}` has no start, though others do: give all or none", row.task));
            let start = row.start.ok_or_else(untimed)?;
            Ok(Slot { vm: location.host as usize, start, finish: row.finish.unwrap_or(start + runtime) })
        };
        Ok(Some(Timeline { slots: listed().zip(&problem.runtimes).map(slot).collect::<Result<_>>()? }))
    }

    /// Each unit's thread and VM, as the rows name them.
    pub fn names(&self) -> Vec<[String; 2]> {
        let names =
            |(_, row): &(Location, &Row)| [row.extra("thread").unwrap_or_default().into_owned(), row.vm.clone()];
        self.locations.iter().flatten().map(names).collect()
    }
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
