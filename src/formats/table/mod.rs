//! CSV and its kin, as people and spreadsheets save them.
//!
//! Commas, semicolons, tabs, bars and aligned columns all delimit. A title above the header, blank rows,
//! `# comments` and repeats of the header are passed over. Numbers may have decimal commas and grouped digits.

pub(super) mod heading;
mod json;
mod records;
mod row;
mod times;

use std::borrow::Cow;
use std::path::Path;

use itertools::Itertools;
pub(super) use json::is_records;
use records::{Dialect, Records};
pub use row::{Column, Row, is_missing};

use super::lines::LineIndex;
use crate::document::read_text;
use crate::model::units::{Decimal, Measure, Moment, Seconds};
use crate::text::excerpt;
use crate::{Error, Place, Result};

/// The most columns in a table.
const MAX_COLUMNS: usize = 70_000;

/// A header and its rows.
#[derive(Clone, Debug)]
pub struct Table {
    origin: Place,
    delimiter: u8,
    records: Records,
    header: usize,
    has_header: bool,
    /// The records that hold data.
    rows: Vec<u32>,
    /// The decimal mark that the first rows show, in any column.
    shown_decimal: Decimal,
}

impl Table {
    /// Reads a file. The `known` headings help to tell the header from a title; none of them is required.
    pub fn read(path: impl AsRef<Path>, known: &[&str]) -> Result<Self> {
        Self::parse(&read_text(&path)?, &Place::file(path), known)
    }

    /// As [`read`](Self::read), from text.
    pub fn parse(text: &str, origin: &Place, known: &[&str]) -> Result<Self> {
        Self::split(text, origin, known, false)
    }

    /// The same for JSON records too, and for rows with no header. Their columns are headed `1`, `2` and so on.
    pub(super) fn parse_any(text: &str, origin: &Place, known: &[&str]) -> Result<Self> {
        if !is_records(text) {
            return Self::split(text, origin, known, true);
        }
        let records = json::records(text, origin)?;
        let header = records.len().checked_sub(1).ok_or_else(|| origin.error("there are no tasks"))?;
        let (origin, rows) = (origin.clone(), (0..header as u32).collect());
        Ok(Self { origin, delimiter: b',', records, header, has_header: true, rows, shown_decimal: Decimal::Point })
    }

    fn split(text: &str, origin: &Place, known: &[&str], may_lack_header: bool) -> Result<Self> {
        let lines = LineIndex::new(text);
        if let Some(records) = Records::ruled(text, origin, &lines)? {
            return Self::of(records, b' ', Some(0), origin);
        }
        // Excel's way to name the delimiter.
        let body = text.strip_prefix("sep=").and_then(|rest| rest.get(1..)).unwrap_or(text);
        let Dialect { delimiter, header, fit: (known_headings, _) } = Dialect::detect(body, known, &lines);
        let records = Records::split(body, delimiter, usize::MAX, &lines);
        if let Some(line) = records.open_quote {
            return Err(origin.line(line).error("a quote that opens on this line is never closed"));
        }
        if records.len() == 0 {
            return Err(origin.error("the file is empty"));
        }
        let is_data =
            known_headings == 0 && records.cells(header).any(|cell| is_number(cell) || cell.parse::<Moment>().is_ok());
        Self::of(records, delimiter, Some(header).filter(|_| !(may_lack_header && is_data)), origin)
    }

    fn of(mut records: Records, delimiter: u8, header: Option<usize>, origin: &Place) -> Result<Self> {
        let (has_header, data) = (header.is_some(), header.map_or(0, |header| header + 1)..records.len());
        let widest = || data.clone().map(|record| records.width(record)).max().unwrap_or(0);
        let width = header.map_or_else(widest, |header| records.width(header));
        if width > MAX_COLUMNS {
            return Err(origin.error(format!("{width} columns are more than the limit of {MAX_COLUMNS}")));
        }
        let header = header.unwrap_or_else(|| {
            let positions = Vec::from_iter((1..=width).map(|position| position.to_string()));
            records.push(0, positions.iter().map(String::as_str));
            data.end
        });
        let is_data = |&record: &usize| {
            !(records.is_comment(record) || (has_header && records.cells(record).eq(records.cells(header))))
        };
        let rows: Vec<u32> = data.filter(is_data).map(|record| record as u32).collect();
        if let Some(wide) = rows.iter().map(|&record| record as usize).find(|&record| records.width(record) > width) {
            return Err(origin.line(records.line(wide)).error(format!(
                "this row has {} cells, but the header on line {} has {width}; put quotes round a cell that holds `{}`",
                records.width(wide),
                records.line(header),
                char::from(delimiter).escape_debug()
            )));
        }
        let shown_decimal =
            row::shown_decimal(rows.iter().flat_map(|&record| records.cells(record as usize)).take(10_000));
        Ok(Self { origin: origin.clone(), delimiter, records, header, has_header, rows, shown_decimal })
    }

    /// The headings as typed. An index column may have an empty one.
    pub fn headings(&self) -> impl Iterator<Item = &str> + Clone {
        self.records.cells(self.header).map(unguard)
    }

    /// Whether it has one of these headings, in any case.
    pub(super) fn has_any(&self, names: &[&str]) -> bool {
        self.headings().any(|heading| names.iter().any(|name| name.eq_ignore_ascii_case(heading)))
    }

    /// Whether the file has the headings itself.
    pub(super) fn has_header(&self) -> bool {
        self.has_header
    }

    /// The header's place.
    pub fn place(&self) -> Place {
        self.origin.line(self.records.line(self.header))
    }

    /// The rows of data.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + DoubleEndedIterator + Clone {
        self.rows.iter().map(|&record| Row { table: self, record: record as usize })
    }

    /// The column of the first of these `names` that the table has. Case, spaces, punctuation and anything
    /// in brackets do not matter. Two columns of that name are an error.
    pub fn column(&self, names: &[&str]) -> Result<Option<Column>> {
        self.find(names, None)
    }

    /// As [`column`](Self::column), but a missing one is an error.
    pub fn require(&self, names: &[&str]) -> Result<Column> {
        let missing = || format!("there is no column `{}`; {}", names.first().unwrap_or(&""), self.listed_headings());
        self.column(names)?.ok_or_else(|| self.place().error(missing()))
    }

    /// A column of durations or timestamps, for [`Row::seconds`] or [`Table::times`]. Its heading may end in
    /// a unit, as in `runtime_ms`.
    pub fn time_column(&self, names: &[&str]) -> Result<Option<Column>> {
        self.find(names, Some(Seconds::MEASURE))
    }

    fn find(&self, names: &[&str], measure: Option<Measure>) -> Result<Option<Column>> {
        for name in names {
            let mut found =
                self.headings().enumerate().filter(|(_, heading)| heading::is_named(heading, name, measure));
            match (found.next(), found.next()) {
                (Some((_, one)), Some((_, other))) => return Err(self.rivals(one, other, name)),
                (Some((index, _)), None) => return Ok(Some(self.column_at(index))),
                (None, _) => {}
            }
        }
        Ok(None)
    }

    /// The columns of all these `names`, each once, in the order of the names.
    pub fn find_all(&self, names: &[&str], measure: Option<Measure>) -> Result<Vec<Column>> {
        let found = names.iter().map(|name| self.find(&[name], measure)).flatten_ok();
        found.process_results(|found| found.unique_by(Column::index).collect())
    }

    /// The headings of the columns that have one and are not `used`.
    pub fn unused<'c>(&self, used: impl Iterator<Item = &'c Column> + Clone) -> Vec<&str> {
        let others =
            self.headings().enumerate().filter(|&(index, _)| used.clone().all(|column| column.index() != index));
        others.map(|(_, heading)| heading).filter(|heading| !heading.is_empty()).collect()
    }

    pub(super) fn rivals(&self, one: &str, other: &str, meaning: &str) -> Error {
        self.place().error(format!("the columns `{one}` and `{other}` could both be the `{meaning}`"))
    }

    pub(super) fn listed_headings(&self) -> String {
        const LISTED: usize = 30;
        format!("the headings are `{}`", self.headings().take(LISTED).map(excerpt).join("`, `"))
    }
}

fn needs_guard(cell: &str) -> bool {
    cell.starts_with(['=', '+', '-', '@', '\t', '\r', '\'', ' ', '#'])
}

/// Text for a CSV cell, with a `'` before it if a spreadsheet would run it as a formula, or a reader trim it
/// or take it for a comment. [`Row::text`] takes the `'` off again.
pub fn guard(cell: &str) -> Cow<'_, str> {
    if needs_guard(cell) { format!("'{cell}").into() } else { cell.into() }
}

fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Whether text starts a comment, and is not a spreadsheet's error such as `#N/A` or `#DIV/0!`.
pub(super) fn starts_comment(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    text.starts_with('#') && !ERRORS.iter().any(|error| text.starts_with(error))
}

pub(super) fn is_number(cell: &str) -> bool {
    Decimal::Point.parse(cell).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_names_come_back_as_they_were() {
        for name in ["=1+1", "-x", "@a", "'quoted", "'=", "\tx", "# a", " a", "it's", "NA", "a,\"b\"\nc"] {
            let mut csv = csv::Writer::from_writer(Vec::new());
            csv.write_record(["task", "vm"]).and_then(|()| csv.write_record([&*guard(name), "0"])).unwrap();
            let text = String::from_utf8(csv.into_inner().unwrap()).unwrap();
            assert_eq!(crate::formats::parse_schedule(&text, &Place::default()).unwrap().rows[0].task, name);
            assert!(!guard(name).starts_with(['=', '+', '-', '@', '\t']));
        }
    }
}
