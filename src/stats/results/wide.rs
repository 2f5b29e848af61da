//! A table with a column per solver.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Results, Shared, cells};
use crate::error::Result;
use crate::formats::table::{Column, Table, is_missing};
use crate::stats::Observation;

/// Headings of a first column that labels the rows, even if it holds numbers.
const LABELS: [&str; 9] = ["", "id", "no", "#", "n", "name", "case", "size", "tasks"];

/// Headings of figures that describe an instance, and are no solver's results.
const FACTS: [&str; 7] = ["bound", "lower bound", "optimum", "best known", "machines", "vms", "edges"];
const EXPECTED: &str = "expected the columns `instance`, `solver` and `value`, or a column of numbers for each solver";

pub fn read(table: &Table, mut shared: Shared) -> Result<Results> {
    let mut results = Results::default();
    if shared.instance.is_none() {
        shared.instance = row_labels(table, &shared)?;
    }
    let rows_are_instances = shared.instance.is_none() && shared.repetitions.is_empty();
    if rows_are_instances {
        let note = "No column names the instances, so each row is taken as one. If the rows are runs on one instance, \
                    add a column `run`.";
        results.notes.push(note.to_owned());
    }
    let (solvers, mut summaries) = (solver_columns(table, &shared, &mut results)?, Vec::new());
    for (number, row) in table.rows().enumerate() {
        if let Some(label) = shared.summary_label(row) {
            summaries.push(label);
            continue;
        }
        let mut start = shared.start(row)?;
        if rows_are_instances {
            start.instance = format!("row {}", number + 1);
        }
        for column in solvers.iter().filter(|column| !is_missing(row.text(column))) {
            let (solver, value) = (table.heading(column).to_owned(), cells::value(row, column)?);
            results.runs.push(Observation { solver, value, ..start.clone() });
        }
    }
    results.note_skipped("a summary of other rows", summaries);
    Ok(results)
}

/// The column that names the instances, where its heading does not say so.
fn row_labels(table: &Table, shared: &Shared) -> Result<Option<Column>> {
    let columns = shared.others(table, &[]);
    let has_names = |column: &&Column| !cells::holds_values(table, column);

    // An exported index may stand before the names.
    let Some(first) = columns.iter().take(2).find(has_names).or(columns.first()) else { return Ok(None) };
    let is_index = table.heading(first).is_empty();
    let is_label = cells::is_one_of(&LABELS, table.heading(first)) && (!is_index || shared.repetitions.is_empty());
    if is_label || has_names(&first) {
        return Ok(Some(first.clone()));
    }
    let counts: Option<Vec<u64>> = table.rows().map(|row| row.text(first).parse().ok()).collect();
    let rises = counts.is_some_and(|counts| counts.is_sorted_by(|one, next| one < next));
    if rises && !is_index && shared.repetitions.is_empty() {
        let heading = table.heading(first);
        return Err(table.place().error(format!(
            "the column `{heading}` could be a solver, or could number the rows; head a first column `instance` or `run`"
        )));
    }
    Ok(None)
}

fn solver_columns(table: &Table, shared: &Shared, results: &mut Results) -> Result<Vec<Column>> {
    let (mut solvers, mut skipped, mut headings) = (Vec::new(), Vec::new(), HashSet::new());
    for column in shared.others(table, &[]) {
        let heading = table.heading(&column);
        let is_blank = table.rows().all(|row| is_missing(row.text(&column)));
        let is_fact =
            cells::is_one_of(&LABELS, heading) || cells::is_one_of(&FACTS, heading) || cells::is_summary(heading);
        let refuse = |cause: String| Err(table.place().error(cause));
        match heading {
            "" if is_blank || column.index() == 0 => {}
            "" => return refuse(format!("column {} has no heading to name its solver", column.index() + 1)),
            _ if !headings.insert(heading) => return refuse(format!("two columns are headed `{heading}`")),
            _ if is_blank || is_fact => skipped.push(heading),
            _ if !holds_words(table, &column) => solvers.push(column),
            _ if rows_are_distinct(table, shared) => skipped.push(heading),
            _ => return refuse(format!("the column `{heading}` holds no numbers; {EXPECTED}")),
        }
    }
    if solvers.is_empty() {
        return Err(table.place().error(format!("no column holds results; {EXPECTED}")));
    }
    results.note_skipped("no solver's results", skipped);
    Ok(solvers)
}

/// Whether a column is text throughout, and not results or mistyped ones such as `12 ± 3`.
fn holds_words(table: &Table, column: &Column) -> bool {
    let mut filled = table.rows().filter(|row| !is_missing(row.text(column)));
    filled.all(|row| cells::value(row, column).is_err() && row.text(column).starts_with(char::is_alphabetic))
}

/// Whether each row has its own instance and run. If not, a column of words may be what tells them apart.
fn rows_are_distinct(table: &Table, shared: &Shared) -> bool {
    table.rows().map(|row| shared.labels(row).collect_vec()).all_unique()
}
