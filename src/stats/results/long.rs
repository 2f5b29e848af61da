//! A table with a row per run.

use std::collections::HashMap;

use super::{ReadOptions, Results, SOLVER, Shared, VALUE, cells};
use crate::document::{Node, Value};
use crate::error::Result;
use crate::formats::table::{Column, Row, Table};
use crate::stats::Observation;

pub fn read(table: &Table, mut shared: Shared, options: &ReadOptions) -> Result<Results> {
    let (solver, feasible) = (table.require(&SOLVER)?, table.column(&["feasible"])?);
    let (seconds, evaluations) = (table.column(&["seconds"])?, table.column(&["evaluations", "evals"])?);
    let (usual, mut bound) = (table.column(&VALUE)?, table.column(&["bound"])?);
    let mut others = shared.others(table, &[Some(&solver), feasible.as_ref()]);
    others.retain(|column| !table.heading(column).is_empty());
    let value = match (options.value.as_deref(), &usual, &others[..]) {
        (Some(name), ..) => table.require(&[name])?,
        (None, Some(value), _) | (None, None, [value]) => value.clone(),
        _ => table.require(&VALUE).map_err(|error| error.about("name the column to compare with --value"))?,
    };
    if usual.is_some_and(|usual| usual.index() != value.index()) {
        // The file's senses and bounds are those of its own value.
        (shared.sense, bound) = (None, None);
    }
    // In a table that is not a study's, `start` may well be a time of day.
    let [start, init, guide] = ["start", "init", "guide"].map(|name| table.column(&[name]).ok().flatten());
    let start = start.filter(|_| shared.sense.is_some());
    // Without a column for the instance, one that is not understood may be it, and pooling instances misleads.
    let understood = [Some(&value), seconds.as_ref(), evaluations.as_ref(), bound.as_ref()];
    let is_understood = |other: &Column| understood.iter().flatten().any(|column| column.index() == other.index());
    if shared.instance.is_none() && !others.iter().all(is_understood) {
        table.require(&super::INSTANCE)?;
    }

    let measure = Some(table.heading(&value)).filter(|heading| !heading.eq_ignore_ascii_case(VALUE[0]));
    let mut results = Results { measure: measure.map(str::to_owned), ..Results::default() };
    results.notes.extend(measure.map(|measure| format!("The values compared are those of the column `{measure}`.")));

    let (mut summaries, mut lines) = (Vec::new(), HashMap::new());
    for row in table.rows() {
        if let Some(label) = shared.summary_label(row).filter(|_| row.text(&solver).is_empty()) {
            summaries.push(label);
            continue;
        }
        let is_feasible = feasible.as_ref().map_or(Ok(None), |column| cells::flag(row, column))?;
        let optional = |column: &Option<Column>| column.as_ref().map_or(Ok(None), |column| cells::value(row, column));
        results.runs.push(Observation {
            solver: cells::name(row, &solver)?,
            value: if is_feasible == Some(false) { None } else { cells::value(row, &value)? },
            seconds: optional(&seconds)?,
            evaluations: optional(&evaluations)?,
            bound: optional(&bound)?,
            start: optional(&start).unwrap_or_default(),
            init: setting(row, &init),
            guide: setting(row, &guide),
            ..shared.start(row)?
        });
        // A copied row would count as new evidence. It can be told only if the table numbers its runs.
        let is_numbered = shared.repetitions.iter().any(|column| !row.text(column).is_empty());
        let identity = || Vec::from_iter(shared.labels(row).chain([row.text(&solver)]));
        if is_numbered && let Some(first) = lines.insert(identity(), row.place().line) {
            let cause = format!("this run has the same instance, solver and number as that on line {first}");
            return Err(row.place().error(format!("{cause}; remove the copy, or give the two different names")));
        }
    }
    results.note_skipped("a summary of other rows", summaries);
    Ok(results)
}

/// A cell as one of our settings. Other words are another program's.
fn setting<T: serde::de::DeserializeOwned>(row: Row, column: &Option<Column>) -> Option<T> {
    let word = Some(row.text(column.as_ref()?)).filter(|word| !word.is_empty())?;
    Node::from(Value::Text(word.to_owned())).decode().ok()
}
