//! Which column of a task table holds which task key.

use std::collections::HashSet;

use super::headings::{KEYS, NAME, SECOND_CHOICES, SPAN, each, measure_of, position};
use super::names_in;
use crate::document::{Node, Value};
use crate::formats::table::heading::{normal, split_brackets};
use crate::formats::table::{Column, Table, is_missing};
use crate::model::units::{CORES, Decimal, Scale};
use crate::{Error, Result};

/// The keys that give a task's work.
const WORK: [&str; 5] = ["length", "runtime", "times", "start", "end"];

/// A dialect's own headings: each key, and the headings of which it takes the first that the table has.
/// A key with no headings has no column.
pub(super) type Preset = &'static [(&'static str, &'static str)];

/// The columns in use, by task key.
pub(super) struct Columns<'a> {
    pub table: &'a Table,
    /// Only `after` and `before` may have several.
    pub by_key: Vec<(&'a str, Column)>,
    /// Named resources, and the column of each.
    pub resources: Vec<(&'a str, Column)>,
    /// The user's `columns`.
    pub mapping: &'a Node,
    /// The keys that the mapping or the dialect settles, with a column or with nothing.
    settled: Vec<&'a str>,
}

impl<'a> Columns<'a> {
    pub fn choose(table: &'a Table, mapping: &'a Node, task_keys: &[&'a str], preset: Preset) -> Result<Self> {
        let keys = KEYS.into_iter().map(|headings| each(headings)[0]).chain(["name", "start", "end", "resources"]);
        mapping.check_keys(&keys.chain(task_keys.iter().copied()).collect::<Vec<_>>())?;
        let mut columns = Self { table, by_key: Vec::new(), resources: Vec::new(), mapping, settled: Vec::new() };
        for (key, choice) in mapping.entries() {
            columns.map(key.decode()?, choice)?;
        }
        if columns.has_work() {
            columns.settled.extend(&WORK[..3]);
        }
        for &(key, headings) in preset {
            let is_needless = WORK.contains(&key) && columns.is_timed();
            if !columns.is_settled(key) && !is_needless {
                columns.by_key.extend(table.column(&each(headings))?.map(|column| (key, column)));
            }
            columns.settled.extend(headings.is_empty().then_some(key));
        }
        // A problem's own keys come first, as one may be named like another heading of ours.
        task_keys.iter().try_for_each(|key| columns.detect(key))?;
        KEYS.into_iter().chain(SECOND_CHOICES).try_for_each(|headings| columns.detect(headings))?;
        columns.settled.extend(preset.iter().map(|&(key, _)| key));
        columns.require_work()?;
        columns.detect_name()?;
        columns.detect_resources()?;
        Ok(columns)
    }

    pub fn get(&self, key: &str) -> Option<&Column> {
        self.by_key.iter().find(|(other, _)| *other == key).map(|(_, column)| column)
    }

    pub fn is_settled(&self, key: &str) -> bool {
        self.settled.contains(&key) || self.get(key).is_some()
    }

    /// The columns that have a heading and no key.
    pub fn unused(&self) -> impl Iterator<Item = Column> {
        let free =
            self.table.headings().enumerate().filter(|&(index, heading)| !heading.is_empty() && !self.is_used(index));
        free.map(|(index, _)| self.table.column_at(index))
    }

    fn has_work(&self) -> bool {
        WORK.iter().any(|key| self.get(key).is_some())
    }

    /// Whether it has the work itself, and needs no start and end.
    fn is_timed(&self) -> bool {
        WORK[..3].iter().any(|key| self.get(key).is_some())
    }

    fn map(&mut self, key: &'a str, choice: &'a Node) -> Result<()> {
        self.settled.push(key);
        if key != "resources" || choice.entries().is_empty() {
            self.by_key.extend(self.chosen(key, choice)?.map(|column| (key, column)));
            return Ok(());
        }
        for (name, choice) in choice.entries() {
            let name = name.decode()?;
            self.settled.extend((name == "gpu").then_some(name));
            self.resources.extend(self.chosen("resources", choice)?.map(|column| (name, column)));
        }
        Ok(())
    }

    /// The column of a heading, a position or `{column, unit}`.
    fn chosen(&self, key: &str, choice: &Node) -> Result<Option<Column>> {
        if let Value::Map(_) = choice.value {
            choice.check_keys(&["column", "unit"])?;
            let column = choice.get("column").map_or(Ok(None), |column| self.chosen(key, column))?;
            let column = column.ok_or_else(|| choice.place.error("a `unit` needs a `column`"))?;
            choice.get("unit").map(|unit| scale(key, unit)).transpose()?.inspect(|&unit| column.assume_unit(unit));
            return Ok(Some(column));
        }
        let Some(name) = choice.decode::<Option<&str>>()? else { return Ok(None) };
        let (table, width) = (self.table, self.table.headings().count());
        let exact = table.headings().position(|other| other == name);
        let column = match (position(choice), exact) {
            (Some(position @ 1..), _) if position <= width => Some(table.column_at(position - 1)),
            (_, Some(exact)) => Some(table.column_at(exact)),
            (Some(_), None) => return Err(choice.place.error(format!("the columns count from 1 to {width}"))),
            (None, None) => table.column(&[name])?,
        };
        column.map(Some).ok_or_else(|| Error::unknown("column", name, table.headings()).at(&choice.place))
    }

    fn is_used(&self, index: usize) -> bool {
        self.by_key.iter().chain(&self.resources).any(|(_, column)| column.index() == index)
    }

    /// `%cpu` and `CPU (s)` are no number of cores, and `mem %` is no size.
    fn is_other_quantity(&self, column: &Column) -> bool {
        let heading = self.table.heading(column);
        let (name, unit) = split_brackets(heading);
        heading.contains('%') || (normal(name) == "cpu" && unit.is_some_and(|unit| CORES.scale(unit).is_none()))
    }

    /// The free columns under these headings, in the order of the headings.
    fn candidates(&self, headings: &[&str]) -> Result<Vec<Column>> {
        let found = self.table.find_all(headings, measure_of(headings[0]))?.into_iter();
        Ok(found.filter(|column| !self.is_used(column.index()) && !self.is_other_quantity(column)).collect())
    }

    /// A column headed by the key itself wins; between other spellings only the user can choose.
    fn detect(&mut self, headings: &'a str) -> Result<()> {
        let headings = each(headings);
        let key = headings[0];
        if self.is_settled(key) {
            return Ok(());
        }
        let exact = self.candidates(&[key])?;
        match &(if exact.is_empty() { self.candidates(&headings)? } else { exact })[..] {
            [] => {}
            [column] => self.by_key.push((key, column.clone())),
            [one, other, ..] => {
                let (one, other) = (self.table.heading(one), self.table.heading(other));
                let cause = self.table.rivals(one, other, key);
                return Err(cause.place().error(format!("{}; choose with {}", cause.message(), flag(key, one))));
            }
        }
        Ok(())
    }

    fn require_work(&mut self) -> Result<()> {
        if !self.is_timed() {
            SPAN.into_iter().try_for_each(|headings| self.detect(headings))?;
        }
        if self.is_timed() || (self.get("start").is_some() && self.get("end").is_some()) {
            return Ok(());
        }
        // A bare `time` is the runtime only when nothing else is.
        self.by_key.retain(|(key, _)| !WORK.contains(key));
        self.detect("runtime|time")?;
        if self.has_work() {
            return Ok(());
        }
        let remedy = match self.table.has_header() {
            true => {
                format!("{}. Rename one, or choose with {}", self.table.listed_headings(), flag("runtime", "HEADING"))
            }
            false => format!("there is no header. Give positions from 1, as in {}", flag("name", "1, runtime: 2")),
        };
        Err(self.table.place().error(format!(
            "no column gives a `runtime` or a `length`: {remedy}. A `start` and an `end` do too. A matrix of times needs \
             `--format etc`"
        )))
    }

    /// Of several columns such as `job_id` and `task_id`, the first that is unique and that `after` refers to.
    /// With none, an index column.
    fn detect_name(&mut self) -> Result<()> {
        if self.is_settled("name") {
            return Ok(());
        }
        let candidates = self.candidates(&each(NAME))?;
        let identifies = |column: &&Column| {
            let names: HashSet<&str> = self.table.rows().map(|row| row.text(column)).collect();
            let links = self.get("after").into_iter().chain(self.get("before"));
            let cells = links.flat_map(|links| self.table.rows().map(|row| row.text(links)));
            let mut linked = cells.flat_map(|cell| names_in(cell, |name| names.contains(name)));
            names.len() == self.table.rows().len() && !names.contains("") && linked.all(|name| names.contains(name))
        };
        let first = self.table.column_at(0);
        let is_index = !self.is_used(0) && ["", "unnamed0", "index"].contains(&&*normal(self.table.heading(&first)));
        let best = match &candidates[..] {
            [] => Some(&first).filter(|first| is_index && identifies(first)),
            [only] => Some(only),
            several => several.iter().find(identifies).or(several.first()),
        };
        self.by_key.extend(best.map(|column| ("name", column.clone())));
        Ok(())
    }

    /// In a project's plan `resources` are people, so ours must have amounts: `gpu=2 licence=1`.
    fn detect_resources(&mut self) -> Result<()> {
        self.resources.extend(self.get("gpu").map(|column| ("gpu", column.clone())));
        let has_amounts = |column: &Column| {
            let filled = self.table.rows().map(|row| row.text(column)).find(|cell| !is_missing(cell));
            filled.is_some_and(|cell| cell.contains(['=', ':']))
        };
        let column =
            self.table.column(&["resources"])?.filter(|column| !self.is_settled("resources") && has_amounts(column));
        self.by_key.extend(column.map(|column| ("resources", column)));
        Ok(())
    }
}

/// A unit such as `ms`, or an amount such as `256 GB`.
fn scale(key: &str, unit: &Node) -> Result<Scale> {
    let measure = measure_of(key).ok_or_else(|| unit.place.error(format!("`{key}` has no unit")))?;
    let text = unit.decode::<&str>()?;
    let amount = || measure.parse(text, Decimal::Unknown, Scale::ONE).map(Scale::times);
    measure.scale(text).map_or_else(amount, Ok).map_err(|error| error.at(&unit.place))
}

/// How a user maps a key.
pub(super) fn flag(key: &str, choice: &str) -> String {
    format!("`--columns '{{{key}: {choice}}}'` (in a run file, the workload's `columns: {{{key}: {choice}}}`)")
}
