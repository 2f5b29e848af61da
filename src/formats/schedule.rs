//! Schedules from anywhere: a result's JSON, a JSON list of rows, or CSV.

use std::fmt;
use std::path::Path;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::json::{self, Text};
use super::lines::LineIndex;
use super::table::{self, Column, Table};
use crate::document::{Node, read_text};
use crate::schedule::Row;
use crate::{Place, Result};

const TASK: [&str; 8] = ["task", "task name", "task id", "name", "id", "job", "job id", "unit"];
const VM: [&str; 6] = ["vm", "vm name", "vm id", "machine", "machine id", "processor"];
const START: [&str; 3] = ["start", "start time", "begin"];
const FINISH: [&str; 4] = ["finish", "finish time", "end", "end time"];

/// A schedule as read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScheduleFile {
    /// The rows, in file order.
    pub rows: Vec<Row>,
    /// The schedules of a Pareto result's front.
    pub front: Vec<Vec<Row>>,
    /// A result's top-level keys, but for `schedule` and `front`.
    pub recorded: Option<Node>,
}

/// Reads a result's JSON, a JSON list of rows, or CSV with the columns `task`, `vm` and perhaps `start` and
/// `finish`. Other keys and columns go to each row's `extras`.
pub fn read_schedule(path: impl AsRef<Path>) -> Result<ScheduleFile> {
    parse_schedule(&read_text(&path)?, &Place::file(path))
}

/// As [`read_schedule`], from text.
pub fn parse_schedule(text: &str, origin: &Place) -> Result<ScheduleFile> {
    let (rows, front, recorded) = match text.trim_start().as_bytes() {
        [b'[', ..] => (json::parse(text, origin)?, Vec::new(), None),
        [b'{', ..] => {
            let Recorded { rows, front, others } = json::parse(text, origin)?;
            (rows, front, Some(Node { place: origin.clone(), ..others }))
        }
        _ => return Ok(ScheduleFile { rows: table_rows(text, origin)?, ..ScheduleFile::default() }),
    };
    let lines = LineIndex::new(text);
    let all_placed = |rows: Vec<JsonRow>| {
        let placed = |JsonRow { row, first_key }| Row { place: origin.line(lines.of(first_key)), ..row };
        rows.into_iter().map(placed).collect()
    };
    let front = front.into_iter().map(|point| all_placed(point.schedule)).collect();
    Ok(ScheduleFile { rows: all_placed(rows), front, recorded })
}

fn table_rows(text: &str, origin: &Place) -> Result<Vec<Row>> {
    let table = Table::parse(text, origin, &[&TASK[..], &VM, &START, &FINISH].concat())?;
    let (task, vm) = (table.require(&TASK)?, table.require(&VM)?);
    let (start, finish) = (table.time_column(&START)?, table.time_column(&FINISH)?);
    let used: Vec<_> = [&task, &vm].into_iter().chain(&start).chain(&finish).map(Column::index).collect();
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
            start: start.as_ref().map_or(Ok(None), |column| time(cells, column))?,
            finish: finish.as_ref().map_or(Ok(None), |column| time(cells, column))?,
            extras,
            place: cells.place(),
            ..Row::new(name(&task)?, name(&vm)?)
        })
    };
    table.rows().map(convert).collect()
}

/// A negative time is well-formed: it is for `check` to name it as a violation.
fn time(cells: table::Row, column: &Column) -> Result<Option<f64>> {
    cells.seconds(column).or_else(|error| cells.number(column).map(Some).map_err(|_| error))
}

/// A result.
struct Recorded<'a> {
    rows: Vec<JsonRow<'a>>,
    front: Vec<Point<'a>>,
    others: Node,
}

#[derive(Deserialize)]
struct Point<'a> {
    #[serde(borrow)]
    schedule: Vec<JsonRow<'a>>,
}

struct JsonRow<'a> {
    row: Row,
    /// A slice of the file, which gives the row's line.
    first_key: &'a str,
}

impl<'de> Deserialize<'de> for Recorded<'de> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(RecordedVisitor)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for JsonRow<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(RowVisitor)
    }
}

struct RecordedVisitor;

impl<'de> Visitor<'de> for RecordedVisitor {
    type Value = Recorded<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a result with a `schedule`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let (mut rows, mut front, mut others) = (None, None, serde_json::Map::new());
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                "schedule" if rows.is_some() => return Err(A::Error::duplicate_field("schedule")),
                "schedule" => rows = Some(entries.next_value()?),
                "front" => front = entries.next_value()?,
                _ => drop(others.insert(key, entries.next_value()?)),
            }
        }
        let rows = rows.ok_or_else(|| A::Error::missing_field("schedule"))?;
        Ok(Recorded { rows, front: front.unwrap_or_default(), others: Node::of(&others) })
    }
}

struct RowVisitor;

impl<'de> Visitor<'de> for RowVisitor {
    type Value = JsonRow<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a row with a `task` and a `vm`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let (mut row, mut task, mut vm, mut first_key) = (Row::default(), None, None, "");
        while let Some(Text(key)) = entries.next_key()? {
            if let (std::borrow::Cow::Borrowed(slice), "") = (&key, first_key) {
                first_key = slice;
            }
            let repeated = match &*key {
                "task" => task.replace(name::<A>(entries.next_value()?)?).is_some(),
                "vm" => vm.replace(name::<A>(entries.next_value()?)?).is_some(),
                "start" => std::mem::replace(&mut row.start, entries.next_value()?).is_some(),
                "finish" => std::mem::replace(&mut row.finish, entries.next_value()?).is_some(),
                other => {
                    row.extras.push((other.to_owned().into(), entries.next_value()?));
                    false
                }
            };
            if repeated {
                return Err(A::Error::custom(format!("the key `{key}` is repeated")));
            }
        }
        row.task = task.ok_or_else(|| A::Error::missing_field("task"))?;
        row.vm = vm.ok_or_else(|| A::Error::missing_field("vm"))?;
        row.extras.shrink_to_fit();
        Ok(JsonRow { row, first_key })
    }
}

/// Programs write the name `3` as a number too.
fn name<'de, A: MapAccess<'de>>(value: Value) -> Result<String, A::Error> {
    match value {
        Value::String(name) => Ok(name),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(A::Error::custom("expected a name")),
    }
}
