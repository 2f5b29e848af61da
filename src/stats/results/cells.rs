//! The ways in which people write a failed run, a direction, yes and no.

use crate::error::Result;
use crate::formats::table::{Column, Row, Table, is_missing};
use crate::model::Sense;

const FAILURES: [&str; 14] = [
    "nan",
    "inf",
    "-inf",
    "infinity",
    "-infinity",
    "∞",
    "failed",
    "fail",
    "error",
    "crash",
    "timeout",
    "oom",
    "dnf",
    "infeasible",
];
const SUMMARIES: [&str; 11] =
    ["average", "avg", "mean", "median", "total", "sum", "std", "average rank", "avg rank", "avg. rank", "mean rank"];

pub fn is_one_of(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a row's label marks it as a summary of other rows.
pub fn is_summary(label: &str) -> bool {
    is_one_of(&SUMMARIES, label.trim_end_matches([':', '.']))
}

/// A name. Pasted text often has no-break spaces, which nobody can tell from plain ones.
pub fn name(row: Row, column: &Column) -> Result<String> {
    let name = row.text(column).replace('\u{a0}', " ");
    if name.is_empty() { Err(row.error(column, "the name is missing")) } else { Ok(name) }
}

/// A run's value; `None` for a blank or a word such as `timeout`.
pub fn value(row: Row, column: &Column) -> Result<Option<f64>> {
    if is_one_of(&FAILURES, row.text(column)) { Ok(None) } else { row.optional_number(column) }
}

/// Whether most of a column is values and not names.
pub fn holds_values(table: &Table, column: &Column) -> bool {
    2 * table.rows().filter(|&row| value(row, column).is_ok()).count() > table.rows().len()
}

/// Whether a cell holds one of the first words, or one of the second; `None` if it is blank.
fn either(row: Row, column: &Column, words: [&[&str]; 2]) -> Result<Option<bool>> {
    let text = row.text(column);
    match words.map(|words| is_one_of(words, text)) {
        [false, false] if is_missing(text) => Ok(None),
        [false, false] => {
            Err(row.error(column, format!("expected `{}` or `{}`, not `{text}`", words[0][0], words[1][0])))
        }
        [first, _] => Ok(Some(first)),
    }
}

pub fn sense(row: Row, column: &Column) -> Result<Option<Sense>> {
    let lower = ["min", "minimize", "minimise", "minimum", "lower"];
    let higher = ["max", "maximize", "maximise", "maximum", "higher"];
    Ok(either(row, column, [&lower, &higher])?.map(|lower| if lower { Sense::Min } else { Sense::Max }))
}

pub fn flag(row: Row, column: &Column) -> Result<Option<bool>> {
    either(row, column, [&["true", "yes", "1", "1.0", "t", "y"], &["false", "no", "0", "0.0", "f", "n"]])
}
