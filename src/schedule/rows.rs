//! A schedule as rows, made only when someone reads them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::Value;

use crate::Place;
use crate::model::{Instance, Timeline};

/// One task in a schedule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The task's name.
    pub task: String,
    /// Its VM's name.
    pub vm: String,
    /// Its start, in seconds.
    pub start: Option<f64>,
    /// Its finish.
    pub finish: Option<f64>,
    /// When its VM is launched.
    pub launch: Option<f64>,
    /// The problem's own columns. Every row of a schedule has the same ones.
    pub extras: Vec<(Cow<'static, str>, Value)>,
    /// Where the row was read.
    pub place: Place,
}

impl Row {
    /// A task on a VM, with no times.
    pub fn new(task: impl Into<String>, vm: impl Into<String>) -> Self {
        Self { task: task.into(), vm: vm.into(), ..Self::default() }
    }

    /// Adds a column.
    pub fn push(&mut self, column: &'static str, value: impl Into<Value>) {
        self.extras.push((column.into(), value.into()));
    }

    /// One of the problem's own columns, as text.
    pub fn extra(&self, column: &str) -> Option<Cow<'_, str>> {
        let (_, value) = self.extras.iter().find(|(name, _)| name == column)?;
        cell(value)
    }
}

/// A value as a table shows it.
pub(crate) fn cell(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.into()),
        other => Some(other.to_string().into()),
    }
}

type Source = dyn Fn(&mut dyn FnMut(&mut Row)) + Send + Sync;

/// The rows of a solution. They are streamed, so millions of them need no memory.
#[derive(Clone, Default)]
pub struct Schedule(Option<Arc<Source>>);

impl Schedule {
    /// The rows that `source` emits, each time that it is called. It may reuse one row for all; its
    /// `extras` are cleared after each use.
    pub fn streamed(source: impl Fn(&mut dyn FnMut(&mut Row)) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(source)))
    }

    /// Whether the problem gave none.
    pub(crate) fn is_absent(&self) -> bool {
        self.0.is_none()
    }

    fn emit(&self, emit: &mut dyn FnMut(&mut Row)) {
        self.0.iter().for_each(|source| source(emit));
    }

    /// A timeline's rows, in the workload's order. They have a `launch` if it states its launches.
    pub fn of(instance: Arc<Instance>, timeline: Timeline) -> Self {
        Self::ordered(instance, timeline, |instance, _| (0..instance.tasks().len() as u32).collect())
    }

    /// The same by their starts, parents first, which is an order in which each VM can take them.
    pub(crate) fn by_start(instance: Arc<Instance>, timeline: Timeline) -> Self {
        Self::ordered(instance, timeline, |instance, timeline| timeline.by_start(instance.graph()))
    }

    fn ordered(instance: Arc<Instance>, timeline: Timeline, order: fn(&Instance, &Timeline) -> Vec<u32>) -> Self {
        Self::streamed(move |emit| {
            let mut row = Row::default();
            for task in order(&instance, &timeline).into_iter().map(|task| task as usize) {
                let (task, slot) = (&instance.tasks()[task], &timeline.slots[task]);
                row.task.clone_from(&task.name);
                row.vm.clone_from(&instance.vms()[slot.vm].name);
                (row.start, row.finish) = (Some(slot.start), Some(slot.finish));
                row.launch = timeline.launches.get(slot.vm).copied();
                emit(&mut row);
            }
        })
    }

    /// The same rows, each passed with its index to `annotate`, which may add columns.
    #[must_use]
    pub fn annotated(self, annotate: impl Fn(usize, &mut Row) + Send + Sync + 'static) -> Self {
        Self::streamed(move |emit| {
            let mut index = 0;
            self.emit(&mut |row| {
                annotate(index, row);
                index += 1;
                emit(row);
            });
        })
    }

    /// Visits every row.
    pub fn for_each(&self, mut visit: impl FnMut(&Row)) {
        self.emit(&mut |row| {
            visit(row);
            row.extras.clear();
        });
    }

    /// Visits rows until the first error.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&Row) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        self.for_each(|row| {
            if result.is_ok() {
                result = visit(row);
            }
        });
        result
    }

    /// All rows, in memory.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        self.for_each(|row| rows.push(row.clone()));
        rows
    }
}

impl FromIterator<Row> for Schedule {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let rows: Vec<Row> = rows.into_iter().collect();
        Self::streamed(move |emit| rows.iter().for_each(|row| emit(&mut row.clone())))
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Schedule").finish_non_exhaustive()
    }
}

impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(None)?;
        self.try_for_each(|row| rows.serialize_element(row))?;
        rows.end()
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("task", &self.task)?;
        row.serialize_entry("vm", &self.vm)?;
        for (key, time) in [("start", self.start), ("finish", self.finish), ("launch", self.launch)] {
            time.map(|time| row.serialize_entry(key, &time)).transpose()?;
        }
        self.extras.iter().try_for_each(|(key, value)| row.serialize_entry(key, value))?;
        row.end()
    }
}
