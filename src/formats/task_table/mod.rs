//! A table with a row for each task.

mod columns;

use std::borrow::Cow;
use std::collections::HashSet;

use columns::Columns;
pub(super) use columns::known_headings;

use super::builder::{Builder, Link};
use super::table::{Column, Row, Table, heading, is_missing, is_number};
use crate::document::{Node, Value};
use crate::model::units::{Count, Instructions, Megabytes, Moment, Seconds};
use crate::model::{REFERENCE_MIPS, Resources, Task, Times, Workload};
use crate::{Error, Result};

/// `mapping` is the workload's `columns`.
pub(super) fn read<'a>(
    table: &'a Table,
    mapping: &Node,
    task_keys: &[&str],
    mut builder: Builder<'a>,
) -> Result<Workload> {
    let mut columns = Columns::choose(table, mapping, task_keys)?;
    builder.notes.append(&mut columns.notes);
    let moments = |key| columns.get(key).map_or(Ok(Vec::new()), |column| table.moments(column));
    let (releases, deadlines) = (moments("release")?, moments("deadline")?);
    let names = columns.get("after").and(columns.get("name")).into_iter();
    let names = names.flat_map(|name| table.rows().map(|row| row.text(name)));
    let odd_names = names.filter(|&name| !names_in(name, |_| false).eq([name])).collect();
    let reader = Reader { table, columns: &columns, task_keys, releases, deadlines, odd_names };
    if columns.get("runtime").is_some() {
        builder.has_runtimes();
    }
    let total = reader.total_row();
    builder.count_if(total.is_some(), "rows of totals left out");
    for (index, row) in table.rows().enumerate().take(total.unwrap_or(usize::MAX)) {
        reader.add(index, row, &mut builder)?;
    }
    builder.finish()
}

/// The names in a cell: apart by spaces, or by commas or semicolons if it has any, perhaps as a list in brackets.
/// A cell that `is_name` as a whole stays whole.
fn names_in(cell: &str, is_name: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    const MARKS: [char; 3] = [',', ';', '|'];
    let whole = is_name(cell);
    let bare = cell.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(cell);
    let list = if whole || is_missing(cell) { "" } else { bare };
    let marked = list.contains(MARKS);
    let parts = list.split(move |letter: char| if marked { MARKS.contains(&letter) } else { letter.is_whitespace() });
    let names = parts.map(|part| part.trim().trim_matches(['\'', '"'])).chain(whole.then_some(cell));
    names.filter(|name| !name.is_empty())
}

struct Reader<'a, 'c> {
    table: &'a Table,
    columns: &'c Columns<'c>,
    task_keys: &'c [&'c str],
    releases: Vec<Option<Moment>>,
    deadlines: Vec<Option<Moment>>,
    /// The names that an `after` cell would otherwise split or take for no value.
    odd_names: HashSet<&'a str>,
}

impl<'a> Reader<'a, '_> {
    /// The last row, if it is unnamed or named `Total` and its work is the sum of the others'.
    fn total_row(&self) -> Option<usize> {
        let mut rows = self.table.rows();
        let last = rows.next_back()?;
        let label = heading::normal(last.text(self.columns.get("name").unwrap_or(&self.table.column_at(0))));
        ["", "total", "totals", "sum", "grandtotal"].contains(&label.as_str()).then_some(())?;
        let work = |row| self.length(row).ok().flatten();
        let (total, sum) = (work(last)?, rows.clone().map(work).sum::<Option<f64>>()?);
        (rows.len() > 1 && (total - sum).abs() <= 1e-3 * sum).then_some(rows.len())
    }

    /// The column of a key, if the row has a value in it.
    fn filled(&self, row: Row, key: &str) -> Option<&Column> {
        self.columns.get(key).filter(|column| !is_missing(row.text(column)))
    }

    fn length(&self, row: Row) -> Result<Option<f64>> {
        let length = self.columns.get("length").map_or(Ok(None), |column| row.amount(column, Instructions::MEASURE))?;
        let runtime = self.columns.get("runtime").map_or(Ok(None), |column| row.seconds(column))?;
        if length.is_some() && runtime.is_some() {
            return Err(row
                .place()
                .error("both a length and a runtime are given; choose one with the workload's `columns`"));
        }
        Ok(length.or(runtime.map(|runtime| runtime * REFERENCE_MIPS)))
    }

    fn add(&self, index: usize, row: Row<'a>, builder: &mut Builder<'a>) -> Result<()> {
        let name = match self.columns.get("name") {
            Some(column) if row.text(column).is_empty() => return Err(row.error(column, "the task has no name")),
            Some(column) => Cow::Borrowed(row.text(column)),
            None => index.to_string().into(),
        };
        let mut task = Task { place: row.place(), ..Task::new(&*name, 0.0) };
        let count = self.fill(row, &mut task, builder).map_err(|error| error.about(format_args!("task `{name}`")))?;
        let after = self.columns.get("after").map_or("", |after| row.text(after));
        for parent in names_in(after, |name| self.odd_names.contains(name)) {
            builder.link(Link::new(parent, name.clone(), task.place.line as usize))?;
        }
        let moment = |moments: &[Option<Moment>]| moments.get(index).copied().flatten();
        builder.add(task, count, moment(&self.releases), moment(&self.deadlines))
    }

    /// Sets the task's figures, and gives its `count`.
    fn fill(&self, row: Row, task: &mut Task, builder: &mut Builder) -> Result<Option<Count>> {
        task.length = self.length(row)?;
        task.times = self.filled(row, "times").map(|column| times(row, column)).transpose()?;
        if task.length.is_none() && task.times.is_none() {
            return Err(row.place().error("its runtime or length is missing"));
        }
        if let Some(column) = self.filled(row, "cores") {
            task.cores = builder.whole_cores(row.number(column)?).map_err(|error| row.error(column, error))?;
        }
        task.ram =
            self.columns.get("ram").map_or(Ok(None), |column| row.amount(column, Megabytes::MEASURE))?.unwrap_or(0.0);
        task.vms =
            self.filled(row, "vms").map(|column| names_in(row.text(column), |_| false).map(str::to_owned).collect());
        task.group = self.filled(row, "group").and_then(|column| builder.group(row.text(column)));
        task.command = self.filled(row, "command").map(|column| row.text(column).into());
        let amount = |column| match row.optional_number(column)?.unwrap_or(0.0) {
            amount @ 0.0..=Resources::MOST => Ok(amount),
            amount => Err(row.error(column, format_args!("`{amount}` is not from 0 to {}", Resources::MOST))),
        };
        let amounts = self.columns.resources.iter().map(|(name, column)| Ok((*name, amount(column)?)));
        task.resources = Resources::of(amounts.collect::<Result<Vec<_>>>()?);
        let declared = self.task_keys.iter().filter_map(|&key| Some((key, self.filled(row, key)?)));
        task.extras =
            declared.map(|(key, column)| extra(self.table, row, column)?.to_extra(key)).collect::<Result<_>>()?;
        let count = |column| Count::try_from(row.number(column)?).map_err(|error| row.error(column, error));
        self.filled(row, "count").map(count).transpose()
    }
}

/// A cell such as `small=14 large=6`.
fn times(row: Row, column: &Column) -> Result<Times> {
    let time = |pair: &str| {
        let (vm, time) =
            pair.split_once(['=', ':']).ok_or_else(|| Error::new("expected pairs such as `small=14 large=6`"))?;
        Ok((vm.trim().to_owned(), time.parse::<Seconds>()?.0))
    };
    let pairs = names_in(row.text(column).trim_matches(['{', '}']), |_| false).map(time).collect::<Result<_>>();
    pairs.map(Times::Named).map_err(|error| row.error(column, error))
}

/// A cell under a key that a problem declares, as YAML would have given it.
fn extra(table: &Table, row: Row, column: &Column) -> Result<Node> {
    let node = |value| Node { value, place: row.place() };
    let text = row.text(column);
    let parts = || names_in(text, |_| false);
    let is_list = (text.contains(' ') || !is_number(text)) && parts().all(is_number);
    Ok(node(match (row.number(column), heading::split_brackets(table.heading(column)).1) {
        _ if is_list => Value::List(parts().map(|part| node(Value::Plain(part.to_owned()))).collect()),
        (Ok(number), Some(unit)) => Value::Plain(format!("{number} {unit}")),
        // Digits alone may be a name, which must keep its zeros.
        (Ok(number), None) if !text.bytes().all(|byte| byte.is_ascii_digit()) => Value::Plain(number.to_string()),
        (Err(error), _) if is_number(text) => return Err(error),
        _ => Value::Plain(text.to_owned()),
    }))
}
