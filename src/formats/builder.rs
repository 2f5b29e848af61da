//! What every reader shares: `count`, edges by name, timestamps and the limits on size.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::error::ensure;
use crate::model::units::{Count, Moment, Timestamp};
use crate::model::{Edge, Task, Workload};
use crate::{Error, Place, Result};

/// The most tasks in a workload.
pub const MAX_TASKS: usize = 5_000_000;

/// The most edges in a workload.
pub const MAX_EDGES: usize = 10_000_000;

/// Refuses `more` of something on top of `present`, before any of it is made.
pub(super) fn check_room(present: usize, more: u64, limit: usize, kind: &str) -> Result<()> {
    let total = more.saturating_add(present as u64);
    ensure(total <= limit as u64, format_args!("{total} {kind} are more than the limit of {limit}"))
}

/// `name` alone, or with a `count` the names `name-0`, `name-1` and so on.
pub(super) fn member_names(
    name: &str,
    count: Option<Count>,
    present: usize,
    limit: usize,
    kind: &str,
) -> Result<impl Iterator<Item = String>> {
    const LONGEST_GROUP_NAME: usize = 200;
    let members = count.map_or(1, |count| count.0);
    ensure(members > 0, format_args!("`{name}` needs a `count` of at least 1"))?;
    ensure(count.is_none() || name.len() <= LONGEST_GROUP_NAME, "a name with a `count` has at most 200 bytes")?;
    check_room(present, members, limit, kind)?;
    Ok((0..members).map(move |index| if count.is_some() { format!("{name}-{index}") } else { name.to_owned() }))
}

/// An edge between tasks or groups that may not have been read yet.
pub(super) struct Link<'a> {
    pub from: Cow<'a, str>,
    pub to: Cow<'a, str>,
    pub size: f64,
    pub delay: Option<f64>,
    pub lag: f64,
    pub line: usize,
}

impl<'a> Link<'a> {
    /// An edge that only orders its tasks.
    pub fn new(from: impl Into<Cow<'a, str>>, to: impl Into<Cow<'a, str>>, line: usize) -> Self {
        Self { from: from.into(), to: to.into(), size: 0.0, delay: None, lag: 0.0, line }
    }
}

/// Positions of tasks.
pub(super) trait Indices: ExactSizeIterator<Item = usize> + Clone {}

impl<T: ExactSizeIterator<Item = usize> + Clone> Indices for T {}

struct Stamped {
    tasks: Range<usize>,
    stamp: Timestamp,
    is_release: bool,
}

/// Gathers tasks and links in any order.
#[derive(Default)]
pub(super) struct Builder<'a> {
    pub origin: Place,
    pub tasks: Vec<Task>,
    /// Those of them that only stand in for rows that are left out, until the edges are known.
    omitted: Vec<usize>,
    groups: Vec<(String, Range<usize>)>,
    group_names: HashSet<Arc<str>>,
    links: Vec<Link<'a>>,
    /// Edges between tasks that a reader has numbered itself.
    pub edges: Vec<Edge>,
    stamps: Vec<Stamped>,
    /// How often each thing worth a note has happened.
    counts: BTreeMap<&'static str, usize>,
    /// Time zero for timestamps; by default the earliest release.
    epoch: Option<Timestamp>,
    /// Whether the hardware states its own speeds.
    speeds_may_differ: bool,
    pub notes: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(origin: &Place, epoch: Option<Timestamp>, speeds_may_differ: bool) -> Self {
        Self { origin: origin.clone(), epoch, speeds_may_differ, ..Self::default() }
    }

    /// Counts a `case` for the notes.
    pub fn count_if(&mut self, happened: bool, case: &'static str) {
        if happened {
            *self.counts.entry(case).or_default() += 1;
        }
    }

    /// A task holds whole cores, so a share of one is rounded up.
    pub fn whole_cores(&mut self, cores: f64) -> Result<u32> {
        ensure(cores > 0.0 && cores <= f64::from(u32::MAX), format_args!("`{cores}` is no number of cores"))?;
        // Seven hundred hundredths are seven cores, and not a little more.
        let cores = ((cores * 1e6).round() / 1e6).max(f64::MIN_POSITIVE);
        self.count_if(cores.fract() > 0.0, "tasks whose share of a core was rounded up");
        Ok(cores.ceil() as u32)
    }

    /// One copy of a group's name for all its tasks.
    pub fn group(&mut self, name: &str) -> Option<Arc<str>> {
        let last = self.tasks.last().and_then(|task| task.group.as_ref()).filter(|last| &***last == name);
        last.or_else(|| self.group_names.get(name)).cloned().or_else(|| {
            let group: Arc<str> = Some(name).filter(|name| !name.is_empty())?.into();
            self.group_names.insert(group.clone());
            Some(group)
        })
    }

    /// Says, once, that runtimes will be scaled.
    pub fn has_runtimes(&mut self) {
        if std::mem::take(&mut self.speeds_may_differ) {
            self.notes.push(
                "runtimes are taken as measured at speed 1 (1000 MIPS), and scaled to each VM's speed".to_owned(),
            );
        }
    }

    pub fn push(&mut self, task: Task) -> Result<()> {
        check_room(self.tasks.len(), 1, MAX_TASKS, "tasks").map_err(|error| error.at(&task.place))?;
        self.tasks.push(task);
        Ok(())
    }

    /// Leaves out a row, for a `reason` that is counted. What waits for it will wait for its parents.
    pub fn omit(&mut self, name: String, place: Place, reason: &'static str) -> Result<()> {
        self.count_if(true, reason);
        self.omitted.push(self.tasks.len());
        self.push(Task { place, ..Task::new(name, 0.0) })
    }

    /// Tells tasks of one name apart, as `name`, `name #2` and so on.
    pub fn number_repeats(&mut self) {
        let mut seen: HashMap<&str, u32> = HashMap::with_capacity(self.tasks.len());
        let numbers = self.tasks.iter().map(|task| *seen.entry(&task.name).and_modify(|seen| *seen += 1).or_insert(1));
        for (index, number) in Vec::from_iter(numbers.enumerate().filter(|&(_, number)| number > 1)) {
            self.tasks[index].name += &format!(" #{number}");
        }
    }

    /// Has all `children` wait for all `parents`. Many for many is by way of a task of no length, which takes fewer edges.
    pub fn connect(&mut self, parents: impl Indices, children: impl Indices) -> Result<()> {
        const EDGES_PER_TASK: usize = 4;
        let (pairs, ends) = (parents.len().saturating_mul(children.len()), parents.len() + children.len());
        let is_dense = pairs > EDGES_PER_TASK * ends;
        check_room(self.edges.len(), if is_dense { ends } else { pairs } as u64, MAX_EDGES, "edges")
            .map_err(|error| error.at(&self.origin))?;
        let edge = |(from, to)| Edge::new(from as u32, to as u32, 0.0);
        if !is_dense {
            self.edges.extend(parents.cartesian_product(children).map(edge));
            return Ok(());
        }
        let join = self.tasks.len();
        self.edges.extend(parents.map(|parent| (parent, join)).chain(children.map(|child| (join, child))).map(edge));
        self.count_if(true, "tasks of no length added, to join many parents to many children");
        let group = self.group("join");
        self.push(Task { group, place: self.origin.clone(), ..Task::new(format!("join #{join}"), 0.0) })
    }

    /// Adds a task, or with a `count` a group of them.
    pub fn add(
        &mut self,
        mut task: Task,
        count: Option<Count>,
        release: Option<Moment>,
        deadline: Option<Moment>,
    ) -> Result<()> {
        let first = self.tasks.len();
        let tasks = first..first.saturating_add(count.map_or(1, |count| count.0 as usize));
        for (moment, field, is_release) in [(release, &mut task.release, true), (deadline, &mut task.deadline, false)] {
            match moment {
                Some(Moment::After(seconds)) => *field = seconds,
                Some(Moment::At(stamp)) => self.stamps.push(Stamped { tasks: tasks.clone(), stamp, is_release }),
                None => {}
            }
        }
        if count.is_none() {
            return self.push(task);
        }
        let group = std::mem::take(&mut task.name);
        task.group.get_or_insert_with(|| group.as_str().into());
        let names = member_names(&group, count, first, MAX_TASKS, "tasks").map_err(|error| error.at(&task.place))?;
        self.tasks.extend(names.map(|name| Task { name, ..task.clone() }));
        self.groups.push((group, tasks));
        Ok(())
    }

    pub fn link(&mut self, link: Link<'a>) -> Result<()> {
        check_room(self.links.len(), 1, MAX_EDGES, "edges").map_err(|error| error.at(&self.origin.line(link.line)))?;
        self.links.push(link);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Workload> {
        self.notes.extend(self.counts.iter().map(|(case, count)| format!("{case}: {count}")));
        if self.tasks.len() == self.omitted.len() {
            let why: String = self.counts.iter().map(|(case, count)| format!("; {case}: {count}")).collect();
            return Err(self.origin.error(format!("there are no tasks{why}")));
        }
        self.count_from_epoch()?;
        if !self.links.is_empty() {
            self.edges.append(&mut self.resolve_links()?);
        }
        let mut workload = Workload { tasks: self.tasks, edges: merge_parallel(self.edges), notes: self.notes };
        let mut kept = vec![true; workload.tasks.len()];
        self.omitted.iter().for_each(|&task| kept[task] = false);
        workload.retain(&kept).map(|()| workload)
    }

    fn count_from_epoch(&mut self) -> Result<()> {
        let Some(first) = self.stamps.first() else { return Ok(()) };
        let earliest = self.stamps.iter().filter(|stamped| stamped.is_release).map(|stamped| stamped.stamp).min();
        let Some(epoch) = self.epoch.or(earliest) else {
            return Err(self.tasks[first.tasks.start].error("has a timestamp, but no release has one: give an `epoch`"));
        };
        self.notes.push(format!("timestamps count from {}{}", epoch.time, if epoch.zoned { " UTC" } else { "" }));
        for Stamped { tasks, stamp, is_release } in &self.stamps {
            let task = &self.tasks[tasks.start];
            let seconds = stamp.since(epoch).map_err(|error| error.at(&task.place))?;
            if seconds < 0.0 {
                return Err(
                    task.error(format_args!("has the timestamp {}, before the epoch {}", stamp.time, epoch.time))
                );
            }
            for task in &mut self.tasks[tasks.clone()] {
                *(if *is_release { &mut task.release } else { &mut task.deadline }) = seconds;
            }
        }
        Ok(())
    }

    fn resolve_links(&self) -> Result<Vec<Edge>> {
        const NAMES_COMPARED: usize = 100_000;
        let mut members: HashMap<&str, Range<usize>> = HashMap::with_capacity(self.tasks.len() + self.groups.len());
        let tasks = self.tasks.iter().enumerate().map(|(index, task)| (&task.name, index..index + 1));
        for (name, range) in tasks.chain(self.groups.iter().map(|(name, range)| (name, range.clone()))) {
            if members.insert(name, range.clone()).is_some() {
                return Err(self.tasks[range.start].place.error(format!("task `{name}` is defined twice")));
            }
        }
        let known = || self.groups.iter().map(|(name, _)| name).chain(self.tasks.iter().map(|task| &task.name));
        // Links mostly follow the order of the tasks, and a look at the next is faster than one at the map.
        let find = |name: &str, near: &mut usize| {
            if let Some(task) =
                (*near..*near + 2).find(|&task| self.tasks.get(task).is_some_and(|task| task.name == name))
            {
                *near = task;
                return Ok(task..task + 1);
            }
            // A column of numbers with gaps is often saved as floats.
            let found = members.get(name).or_else(|| members.get(name.strip_suffix(".0")?));
            found
                .inspect(|found| *near = found.start)
                .cloned()
                .ok_or_else(|| Error::unknown("task", name, known().take(NAMES_COMPARED)))
        };
        let (mut edges, mut near) = (Vec::with_capacity(self.links.len()), [0; 2]);
        for link @ &Link { size, delay, lag, .. } in &self.links {
            let mut expand = || {
                let (parents, children) = (find(&link.from, &mut near[0])?, find(&link.to, &mut near[1])?);
                check_room(edges.len(), parents.len() as u64 * children.len() as u64, MAX_EDGES, "edges")?;
                let edge = |from, to| Edge { from: from as u32, to: to as u32, size, delay, lag };
                edges.extend(parents.flat_map(|from| children.clone().map(move |to| edge(from, to))));
                Ok(())
            };
            expand().map_err(|error: Error| error.at(&self.origin.line(link.line)))?;
        }
        Ok(edges)
    }
}

/// Edges between the same two tasks become one, which carries all their data and has their longest delay and lag.
pub(super) fn merge_parallel(mut edges: Vec<Edge>) -> Vec<Edge> {
    edges.sort_by_key(|edge| (edge.from, edge.to));
    edges.dedup_by(|later, kept| {
        let parallel = (later.from, later.to) == (kept.from, kept.to);
        if parallel {
            kept.size += later.size;
            kept.delay = kept.delay.into_iter().chain(later.delay).reduce(f64::max);
            kept.lag = kept.lag.max(later.lag);
        }
        parallel
    });
    edges
}
