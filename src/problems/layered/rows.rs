//! Reads a placement from a schedule's rows.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::model::Model;
use super::{Placement, Seat};
use crate::Result;
use crate::model::{Slot, Timeline};
use crate::schedule::{Row, match_rows};

/// What the rows say of each unit. A thread stays in the first VM that it is given, and a VM on its first host.
pub(super) struct Listing<'r> {
    seats: Vec<Option<(Seat, &'r Row)>>,
    pub violations: Vec<crate::schedule::Violation>,
}

impl<'r> Listing<'r> {
    pub fn read(model: &Model, rows: &'r [Row]) -> Result<Self> {
        let (mut seats, mut violations) = (vec![None; model.units()], Vec::new());
        let host_of = host_indices(model);
        let (mut threads, mut vms) = (IndexMap::new(), IndexMap::new());
        for (unit, row) in match_rows(model.instance.tasks(), rows, &mut violations) {
            let (task, thread_name, host_name) = (&row.task, column(row, "thread")?, column(row, "host")?);
            let Some(&host) = host_of.get(&*host_name) else {
                violations.push(
                    crate::schedule::Rule::Placement
                        .broken(format!("task `{task}` is on the unknown host `{host_name}`")),
                );
                continue;
            };
            let vm = vms.entry(&row.vm);
            let (vm, first_host) = (vm.index() as u32, *vm.or_insert(host));
            if host != first_host {
                let (vm, first) = (&row.vm, &model.hosts()[first_host as usize].name);
                violations.push(
                    crate::schedule::Rule::Placement
                        .broken(format!("task `{task}` puts VM `{vm}` on host `{host_name}`, but it is on `{first}`")),
                );
            }
            let thread = threads.entry(thread_name.clone());
            let seat = Seat { thread: thread.index() as u32, vm, host: first_host };
            let (seat, first) = *thread.or_insert((seat, &row.vm));
            if seat.vm != vm {
                let vm = &row.vm;
                violations.push(
                    crate::schedule::Rule::Placement.broken(format!(
                        "task `{task}` puts thread `{thread_name}` in VM `{vm}`, but it is in `{first}`"
                    )),
                );
            }
            seats[unit] = Some((seat, row));
        }
        Ok(Self { seats, violations })
    }

    /// The placement, if every unit has a seat.
    pub fn placement(&self) -> Option<Placement> {
        self.seats.iter().map(|seat| Some(seat.as_ref()?.0)).collect::<Option<_>>().map(|seats| Placement { seats })
    }

    /// The placement in which a unit with no seat takes a parent's, or else the listed ones in turn.
    pub fn completed(&self, model: &Model) -> Placement {
        let known: Vec<Seat> = self.seats.iter().flatten().map(|&(seat, _)| seat).collect();
        let (mut seats, mut turns) = (vec![Seat::default(); model.units()], known.iter().copied().cycle());
        for unit in model.order.iter().map(|&unit| unit as usize) {
            let parent = model.instance.graph().inputs(unit).iter().find_map(|flow| self.seats[flow.from as usize]);
            seats[unit] =
                self.seats[unit].or(parent).map(|(seat, _)| seat).or_else(|| turns.next()).unwrap_or_default();
        }
        Placement { seats }
    }

    /// The timeline of the units that have seats, if the rows have start times.
    pub fn timeline(&self, model: &Model) -> Result<Option<Timeline>> {
        let listed = || self.seats.iter().flatten();
        if listed().all(|(_, row)| row.start.is_none()) {
            return Ok(None);
        }
        let slot = |(&(seat, row), runtime): (&(Seat, &Row), &f64)| {
            let untimed =
                || row.place.error(format!("task `{}` has no start, though others do: give all or none", row.task));
            let start = row.start.ok_or_else(untimed)?;
            Ok(Slot { vm: seat.host as usize, start, finish: row.finish.unwrap_or(start + runtime) })
        };
        Ok(Some(Timeline { slots: listed().zip(&model.runtimes).map(slot).collect::<Result<_>>()? }))
    }

    /// Each unit's thread and VM, as the rows name them.
    pub fn names(&self) -> Vec<[String; 2]> {
        let names = |(_, row): &(Seat, &Row)| [row.extra("thread").unwrap_or_default().into_owned(), row.vm.clone()];
        self.seats.iter().flatten().map(names).collect()
    }
}

fn column<'r>(row: &'r Row, name: &str) -> Result<Cow<'r, str>> {
    let missing =
        || row.place.error(format!("task `{}` has no `{name}`: `layered` needs task, thread, vm and host", row.task));
    row.extra(name).ok_or_else(missing)
}

/// Hosts go by name and, unless some name is a number, also by their position from 0.
fn host_indices(model: &Model) -> HashMap<String, u32> {
    let mut indices: HashMap<String, u32> = model.hosts().iter().map(|host| host.name.clone()).zip(0..).collect();
    if indices.keys().all(|name| name.parse::<u64>().is_err()) {
        indices.extend((0..model.hosts().len() as u32).map(|index| (index.to_string(), index)));
    }
    indices
}
