//! Cells as text, numbers and times, by the conventions that their column shows.

use std::cell::{Cell, OnceCell};
use std::fmt::Display;

use super::{Table, heading, unguard};
use crate::model::units::{Decimal, Measure, Scale, Seconds, split_number};
use crate::{Error, Place, Result};

/// A column of a [`Table`].
#[derive(Clone, Debug)]
pub struct Column {
    index: usize,
    decimal: OnceCell<Decimal>,
    /// The unit in its heading. A column is only ever read as one quantity.
    scale: OnceCell<Result<Option<Scale>>>,
    /// Whether `5:30` is minutes and seconds.
    minutes_first: Cell<bool>,
}

impl Column {
    /// Its position, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Gives its bare numbers a unit in place of its heading's, unless they have been given one.
    pub(in crate::formats) fn assume_unit(&self, unit: Scale) {
        self.scale.get_or_init(|| Ok(Some(unit)));
    }

    pub(in crate::formats) fn assume_minutes_first(&self) {
        self.minutes_first.set(true);
    }
}

/// A row of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub(super) table: &'a Table,
    pub(super) record: usize,
}

/// Whether a cell is empty, or holds a usual mark for no value: `NA`, `N/A`, `null`, `None` or `-`.
pub fn is_missing(cell: &str) -> bool {
    ["", "na", "n/a", "#n/a", "null", "none", "-", "–", "—"].iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

pub(super) fn shown_decimal<'c>(cells: impl Iterator<Item = &'c str>) -> Decimal {
    Decimal::shown_by(cells.map(|cell| split_number(cell).0))
}

impl Table {
    /// The column at a position, from 0.
    pub fn column_at(&self, index: usize) -> Column {
        Column { index, decimal: OnceCell::new(), scale: OnceCell::new(), minutes_first: Cell::new(false) }
    }

    /// A column's heading as typed.
    pub fn heading(&self, column: &Column) -> &str {
        Row { table: self, record: self.header }.text(column)
    }

    /// The decimal mark for a cell. One that has neither mark needs no look at its column.
    pub(super) fn decimal_for(&self, text: &str, column: &Column) -> Decimal {
        if text.bytes().any(|byte| matches!(byte, b'.' | b',')) { self.decimal(column) } else { Decimal::Point }
    }

    /// What the column shows, or failing that what the delimiter and the other columns suggest.
    pub(super) fn decimal(&self, column: &Column) -> Decimal {
        *column.decimal.get_or_init(|| {
            match (shown_decimal(self.rows().map(|row| row.text(column))), self.delimiter, self.shown_decimal) {
                (Decimal::Unknown, b',', _) => Decimal::Point,
                (Decimal::Unknown, b';', Decimal::Unknown) => Decimal::LikelyComma,
                (Decimal::Unknown, b';', shown) => shown,
                // The other column could be a list, such as `1,2`.
                (Decimal::Unknown, _, Decimal::Comma) => Decimal::LikelyComma,
                (Decimal::Unknown, _, shown) | (shown, ..) => shown,
            }
        })
    }

    pub(in crate::formats) fn scale(&self, column: &Column, measure: Measure) -> Result<Option<Scale>> {
        let of_heading = || heading::scale(self.heading(column), measure);
        column
            .scale
            .get_or_init(|| of_heading().map_err(|error| Row { table: self, record: self.header }.error(column, error)))
            .clone()
    }
}

impl<'a> Row<'a> {
    /// Its file and line.
    pub fn place(&self) -> Place {
        self.table.origin.line(self.table.records.line(self.record))
    }

    /// An error about one of its cells.
    pub fn error(&self, column: &Column, cause: impl Display) -> Error {
        self.place().error(format!("column `{}`: {cause}", self.table.heading(column)))
    }

    /// A cell, trimmed, and without the `'` of [`guard`](super::guard).
    pub fn text(&self, column: &Column) -> &'a str {
        unguard(self.table.records.cell(self.record, column.index))
    }

    /// A finite number of either sign.
    pub fn number(&self, column: &Column) -> Result<f64> {
        self.table
            .decimal_for(self.text(column), column)
            .parse(self.text(column))
            .map_err(|error| self.error(column, error))
    }

    /// As [`number`](Self::number), but `None` where the cell [`is_missing`].
    pub fn optional_number(&self, column: &Column) -> Result<Option<f64>> {
        self.optional(column, |text| self.table.decimal_for(text, column).parse(text))
    }

    /// A duration, in the cell's unit or else the heading's; `None` where the cell [`is_missing`].
    pub fn seconds(&self, column: &Column) -> Result<Option<f64>> {
        if column.minutes_first.get() && self.text(column).matches(':').count() == 1 {
            return self.optional(column, |text| Ok(format!("0:{text}").parse::<Seconds>()?.0));
        }
        self.amount(column, Seconds::MEASURE)
    }

    pub(in crate::formats) fn amount(&self, column: &Column, measure: Measure) -> Result<Option<f64>> {
        let scale = self.table.scale(column, measure)?.unwrap_or(Scale::ONE);
        self.optional(column, |text| measure.parse(text, self.table.decimal_for(text, column), scale))
    }

    pub(super) fn optional<T>(&self, column: &Column, parse: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        let text = Some(self.text(column)).filter(|text| !is_missing(text));
        text.map(parse).transpose().map_err(|error| self.error(column, error))
    }
}
