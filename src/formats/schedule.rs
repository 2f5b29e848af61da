//! Schedules from anywhere: a result's JSON, a JSON list of rows, or CSV.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::json;
use super::lines::LineIndex;
use super::table::{self, Column, Table};
use crate::document::{Node, read_text};
use crate::schedule::{Row, decisions};
use crate::search::values::numbers_in;
use crate::{Error, Place, Result};

const TASK: [&str; 8] = ["task", "task name", "task id", "name", "id", "job", "job id", "unit"];
const VM: [&str; 6] = ["vm", "vm name", "vm id", "machine", "machine id", "processor"];
const START: [&str; 3] = ["start", "start time", "begin"];
const FINISH: [&str; 4] = ["finish", "finish time", "end", "end time"];
const LAUNCH: [&str; 2] = ["launch", "launch time"];

/// A schedule as read.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScheduleFile {
    /// The rows, in file order.
    pub rows: Vec<Row>,
    /// The schedules of a Pareto result's front.
    pub front: Vec<Vec<Row>>,
    /// A result's top-level keys, but for `schedule`, `front`, `leases` and `transfers`.
    pub recorded: Option<Node>,
}

/// Reads a result's JSON, a JSON list of rows, or CSV with the columns `task`, `vm` and perhaps `start`,
/// `finish` and `launch`. Other keys and columns go to each row's `extras`. In a result, a row with no `launch` gets
/// the start of its VM's lease. A solution that has no schedule, as a result or as CSV with the columns `decision` and
/// `value`, gives a row with no VM for each decision.
pub fn read_schedule(path: impl AsRef<Path>) -> Result<ScheduleFile> {
    parse_schedule(&read_text(&path)?, &Place::file(path))
}

/// As [`read_schedule`], from text.
pub fn parse_schedule(text: &str, origin: &Place) -> Result<ScheduleFile> {
    let (result, front, recorded) = match text.trim_start().as_bytes() {
        [b'[', ..] => (Recorded { schedule: json::parse(text, origin)?, ..Recorded::default() }, Vec::new(), None),
        [b'{', ..] => {
            let mut result: Recorded = json::parse(text, origin)?;
            let (front, others) = (result.front.take().unwrap_or_default(), Node::of(&result.others));
            (result, front, Some(Node { place: origin.clone(), ..others }))
        }
        _ => return Ok(ScheduleFile { rows: table_rows(text, origin)?, ..ScheduleFile::default() }),
    };
    let lines = LineIndex::new(text);
    let rows = |result: Recorded| {
        if result.schedule.is_empty() {
            return result.decisions();
        }
        let placed = |JsonRow(row, slice)| Row { place: origin.line(lines.of(slice)), ..row };
        result.rows().into_iter().map(placed).collect()
    };
    Ok(ScheduleFile { rows: rows(result), front: front.into_iter().map(rows).collect(), recorded })
}

fn table_rows(text: &str, origin: &Place) -> Result<Vec<Row>> {
    let table = Table::parse(text, origin, &[&TASK[..], &VM, &START, &FINISH, &LAUNCH, &decisions::COLUMNS].concat())?;
    if let (None, Some(decision)) = (table.column(&VM)?, table.column(&decisions::COLUMNS[..1])?) {
        let value = table.require(&decisions::COLUMNS[1..])?;
        return table.rows().map(|cells| Ok(decisions::row(cells.text(&decision), cells.number(&value)?))).collect();
    }
    let (task, vm) = (table.require(&TASK)?, table.require(&VM)?);
    let (start, finish, launch) =
        (table.time_column(&START)?, table.time_column(&FINISH)?, table.time_column(&LAUNCH)?);
    let used: Vec<_> =
        [&task, &vm].into_iter().chain(&start).chain(&finish).chain(&launch).map(Column::index).collect();
    let others = table.headings().enumerate().filter(|(index, heading)| !used.contains(index) && !heading.is_empty());
    let others: Vec<_> = others.map(|(index, heading)| (heading.to_lowercase(), table.column_at(index))).collect();
    let convert = |cells: table::Row| {
        let name = |column| match cells.text(column) {
            "" => Err(cells.error(column, "a name is missing")),
            name => Ok(name),
        };
        let filled = others.iter().filter(|(_, column)| !cells.text(column).is_empty());
        let mut extras = Vec::with_capacity(others.len());
        extras.extend(filled.map(|(heading, column)| (heading.clone().into(), cells.text(column).into())));
        Ok(Row {
            start: time(cells, &start)?,
            finish: time(cells, &finish)?,
            launch: time(cells, &launch)?,
            extras,
            place: cells.place(),
            ..Row::new(name(&task)?, name(&vm)?)
        })
    };
    table.rows().map(convert).collect()
}

/// A negative time is well-formed: it is for `check` to name it as a violation.
fn time(cells: table::Row, column: &Option<Column>) -> Result<Option<f64>> {
    let Some(column) = column else { return Ok(None) };
    cells.seconds(column).or_else(|error| cells.number(column).map(Some).map_err(|_| error))
}

#[derive(Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "a result with a `schedule`")]
struct Recorded<'a> {
    schedule: Vec<JsonRow<'a>>,
    front: Option<Vec<Recorded<'a>>>,
    leases: Option<Vec<Lease>>,
    /// The checker derives its own.
    #[serde(rename = "transfers")]
    _transfers: Option<IgnoredAny>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(expecting = "a lease with a `vm` and a `start`")]
struct Lease {
    vm: Name,
    start: f64,
}

impl<'a> Recorded<'a> {
    fn decisions(&self) -> Vec<Row> {
        let genome = self.others.get(decisions::GENOME);
        let values = self.others.get(decisions::VALUES).or(genome).map(numbers_in).unwrap_or_default();
        let mut rows: Vec<Row> = (0..).zip(values).map(|(decision, value)| decisions::row(decision, value)).collect();
        if let Some((first, genome)) = rows.first_mut().zip(genome) {
            first.push(decisions::GENOME, genome.clone());
        }
        rows
    }

    fn rows(mut self) -> Vec<JsonRow<'a>> {
        let launches: HashMap<_, _> = self.leases.iter().flatten().map(|lease| (&lease.vm.0, lease.start)).collect();
        for JsonRow(row, _) in &mut self.schedule {
            row.launch = row.launch.or_else(|| launches.get(&row.vm).copied());
        }
        self.schedule
    }
}

/// A row, and a slice of the file that gives its line.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), try_from = "RowKeys<'a>")]
struct JsonRow<'a>(Row, &'a str);

#[derive(Deserialize)]
#[serde(expecting = "a row with a `task` and a `vm`")]
struct RowKeys<'a> {
    #[serde(borrow)]
    task: &'a RawValue,
    vm: Name,
    start: Option<f64>,
    finish: Option<f64>,
    launch: Option<f64>,
    #[serde(flatten)]
    extras: Map<String, Value>,
}

impl<'a> TryFrom<RowKeys<'a>> for JsonRow<'a> {
    type Error = Error;

    fn try_from(RowKeys { task, vm, start, finish, launch, extras }: RowKeys<'a>) -> Result<Self> {
        let names = Row::new(Name::try_from(task.get().parse::<Value>().map_err(Error::new)?)?.0, vm.0);
        let mut row = Row { start, finish, launch, extras: Vec::with_capacity(extras.len()), ..names };
        row.extras.extend(extras.into_iter().map(|(key, value)| (key.into(), value)));
        Ok(Self(row, task.get()))
    }
}

/// Programs write the name `3` as a number too.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Name(String);

impl TryFrom<Value> for Name {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        match value {
            Value::String(name) => Ok(Self(name)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err(Error::new("expected a name")),
        }
    }
}
