//! A row as a task, by the columns that were chosen.

use std::collections::HashSet;

use super::columns::Columns;
use super::names_in;
use crate::document::{Node, Value};
use crate::formats::builder::{Builder, Link};
use crate::formats::table::{Column, Row, Table, heading, is_missing, is_number};
use crate::model::units::{CORES, Count, Decimal, Instructions, Measure, Megabytes, Moment, Scale, Seconds};
use crate::model::{REFERENCE_MIPS, Resources, Task, Times};
use crate::{Error, Result};

pub(super) struct Reader<'a, 'c> {
    pub table: &'a Table,
    pub columns: &'c Columns<'c>,
    /// How memory is read; none where a dialect does that itself.
    pub sizes: Option<Measure>,
    task_keys: &'c [&'c str],
    releases: Vec<Option<Moment>>,
    deadlines: Vec<Option<Moment>>,
    starts: Vec<Option<Moment>>,
    ends: Vec<Option<Moment>>,
    /// The columns that name other tasks, and whether those are the parents.
    links: Vec<(&'c Column, bool)>,
    /// The names that a list of names would otherwise split or take for no value.
    odd_names: HashSet<&'a str>,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(table: &'a Table, columns: &'c Columns<'c>, task_keys: &'c [&'c str]) -> Result<Self> {
        let moments = |key| columns.get(key).map_or(Ok(Vec::new()), |column| table.moments(column));
        let [releases, deadlines, starts, ends] = ["release", "deadline", "start", "end"].map(moments);
        let (releases, deadlines, starts, ends) = (releases?, deadlines?, starts?, ends?);
        let links = columns.by_key.iter().filter(|(key, _)| ["after", "before"].contains(key));
        let links = Vec::from_iter(links.map(|(key, column)| (column, *key == "after")));
        let names = links.first().and(columns.get("name")).into_iter();
        let names = names.flat_map(|name| table.rows().map(|row| row.text(name)));
        let odd_names = names.filter(|&name| !names_in(name, |_| false).eq([name])).collect();
        if let Some(cores) = columns.get("cores") {
            // Brackets that hold no unit, as in `Cores (requested)`, are only a remark.
            let own = table.scale(&table.column_at(cores.index()), CORES).ok().flatten();
            let percent = table.heading(cores).contains('%').then_some(Scale::over(100.0));
            own.or(percent).inspect(|&unit| cores.assume_unit(unit));
        }
        let sizes = Some(Megabytes::MEASURE);
        Ok(Self { table, columns, sizes, task_keys, releases, deadlines, starts, ends, links, odd_names })
    }

    /// Gives a key's bare numbers this unit, unless the user has given one.
    pub fn assume_unit(&self, key: &str, unit: Scale) {
        self.columns.get(key).inspect(|column| column.assume_unit(unit));
    }

    /// The column of a key, if the row has a value in it.
    fn filled(&self, row: Row, key: &str) -> Option<&'c Column> {
        self.columns.get(key).filter(|column| !is_missing(row.text(column)))
    }

    pub fn name(&self, index: usize, row: Row) -> Result<String> {
        match self.columns.get("name") {
            Some(column) if row.text(column).is_empty() => Err(row.error(column, "the task has no name")),
            Some(column) => Ok(row.text(column).to_owned()),
            None => Ok(index.to_string()),
        }
    }

    /// A row's start and end, where those give its runtime.
    pub fn span(&self, index: usize) -> Option<[Moment; 2]> {
        Some([(*self.starts.get(index)?)?, (*self.ends.get(index)?)?])
    }

    /// Whether runtimes come from starts and ends, and the row lacks one.
    pub fn has_not_run(&self, index: usize, row: Row) -> bool {
        !self.ends.is_empty() && self.length(index, row).is_ok_and(|length| length.is_none())
    }

    pub fn length(&self, index: usize, row: Row) -> Result<Option<f64>> {
        let length = self.columns.get("length").map_or(Ok(None), |column| row.amount(column, Instructions::MEASURE))?;
        let mut runtime = self.columns.get("runtime").map_or(Ok(None), |column| row.seconds(column))?;
        if let (None, Some([start, end])) = (length.or(runtime), self.span(index)) {
            runtime = Some(end.since(start).map_err(|error| error.at(&row.place()))?);
        }
        match (length, runtime) {
            (Some(_), Some(_)) => {
                Err(row.place().error("both a length and a runtime are given; choose one with `--columns`"))
            }
            (_, Some(..0.0)) => Err(row.place().error("its end is before its start")),
            _ => Ok(length.or(runtime.map(|runtime| runtime * REFERENCE_MIPS))),
        }
    }

    /// The task, but for its times on the clock, its edges and its `count`.
    pub fn task(&self, index: usize, row: Row, name: String, builder: &mut Builder) -> Result<Task> {
        let mut task = Task { place: row.place(), ..Task::new(name, 0.0) };
        match self.fill(index, row, &mut task, builder) {
            Ok(()) => Ok(task),
            Err(error) => Err(error.about(format_args!("task `{}`", task.name))),
        }
    }

    /// Adds it with those.
    pub fn add(&self, index: usize, row: Row<'a>, task: Task, builder: &mut Builder<'a>) -> Result<()> {
        let count = |column| {
            let count =
                row.number(column).and_then(|count| Count::try_from(count).map_err(|error| row.error(column, error)));
            count.map_err(|error| error.about(format_args!("task `{}`", task.name)))
        };
        let count = self.filled(row, "count").map(count).transpose()?;
        self.link(row, &task.name, builder)?;
        let moment = |moments: &[Option<Moment>]| moments.get(index).copied().flatten();
        builder.add(task, count, moment(&self.releases), moment(&self.deadlines))
    }

    pub fn link(&self, row: Row<'a>, name: &str, builder: &mut Builder<'a>) -> Result<()> {
        for &(column, are_parents) in &self.links {
            for other in names_in(row.text(column), |name| self.odd_names.contains(name)) {
                let (own, line) = (name.to_owned(), row.place().line as usize);
                builder.link(if are_parents { Link::new(other, own, line) } else { Link::new(own, other, line) })?;
            }
        }
        Ok(())
    }

    fn fill(&self, index: usize, row: Row, task: &mut Task, builder: &mut Builder) -> Result<()> {
        task.length = self.length(index, row)?;
        for (key, column) in self.columns.by_key.iter().filter(|(_, column)| !is_missing(row.text(column))) {
            let text = row.text(column);
            match *key {
                _ if self.task_keys.contains(key) => {}
                "times" => {
                    let times = pairs(row, column, "small=14 large=6", |time| Ok(time.parse::<Seconds>()?.0))?;
                    task.times = Some(Times::Named(times.into()));
                }
                "cores" => {
                    column.assume_unit(Scale::ONE);
                    let cores = row.amount(column, CORES)?.unwrap_or(1.0);
                    // A task that was too short to measure still holds a core.
                    let cores = if cores == 0.0 && self.table.heading(column).contains('%') { 1.0 } else { cores };
                    task.cores = builder.whole_cores(cores).map_err(|error| row.error(column, error))?;
                }
                "ram" => task.ram = self.sizes.map_or(Ok(None), |sizes| row.amount(column, sizes))?.unwrap_or(0.0),
                "vms" => task.vms = Some(names_in(text, |_| false).map(str::to_owned).collect()),
                "group" => task.group = builder.group(text),
                "noise" => {
                    task.noise = Some(crate::model::Noise::parse(text).map_err(|error| row.error(column, error))?)
                }
                "command" => task.command = Some(text.into()),
                _ => {}
            }
        }
        if task.length.is_none() && task.times.is_none() {
            return Err(row.place().error("its runtime or length is missing"));
        }
        task.resources = self.resources(row)?;
        let declared = self.task_keys.iter().filter_map(|&key| Some((key, self.filled(row, key)?)));
        task.extras =
            declared.map(|(key, column)| extra(self.table, row, column)?.to_extra(key)).collect::<Result<_>>()?;
        Ok(())
    }

    fn resources(&self, row: Row) -> Result<Resources> {
        let in_range = |amount: f64| match amount {
            0.0..=Resources::MOST => Ok(amount),
            _ => Err(Error::new(format!("`{amount}` is not from 0 to {}", Resources::MOST))),
        };
        let listed = |column| pairs(row, column, "gpu=2 licence=1", |amount| in_range(Decimal::Point.parse(amount)?));
        let mut amounts = self.filled(row, "resources").map(listed).transpose()?.unwrap_or_default();
        for (name, column) in &self.columns.resources {
            let amount = in_range(row.optional_number(column)?.unwrap_or(0.0));
            amounts.push(((*name).to_owned(), amount.map_err(|error| row.error(column, error))?));
        }
        Ok(Resources::of(amounts))
    }
}

/// A cell of names with amounts, like the `example`.
fn pairs(row: Row, column: &Column, example: &str, parse: impl Fn(&str) -> Result<f64>) -> Result<Vec<(String, f64)>> {
    let pair = |pair: &str| {
        let (name, amount) =
            pair.split_once(['=', ':']).ok_or_else(|| Error::new(format!("expected pairs such as `{example}`")))?;
        Ok((name.trim().trim_matches(['\'', '"']).to_owned(), parse(amount.trim())?))
    };
    // With a comma at its end, a Python dictionary of one pair is not split at its space.
    let text = row
        .text(column)
        .strip_prefix('{')
        .map_or_else(|| row.text(column).to_owned(), |inner| format!("{},", inner.trim_end_matches('}')));
    names_in(&text, |_| false).map(pair).collect::<Result<_>>().map_err(|error| row.error(column, error))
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
