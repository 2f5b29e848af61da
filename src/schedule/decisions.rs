//! The solution of a problem that has no schedule: a value for each decision. It is read into rows that have no VM,
//! so that it is checked and started from as a schedule is.

use serde_json::Value;

use super::Row;
use crate::error::ensure;
use crate::{Error, Result};

/// The columns of its CSV.
pub const COLUMNS: [&str; 2] = ["decision", "value"];
/// A result's key for the genome as JSON.
pub const GENOME: &str = "solution";
/// A result's key for the values, where they are not the numbers of that JSON.
pub const VALUES: &str = "decision_values";

/// A decision, by its number, and its value.
pub fn row(decision: impl ToString, value: f64) -> Row {
    Row { extras: vec![(COLUMNS[1].into(), value.into())], ..Row::new(decision.to_string(), "") }
}

/// Whether rows hold decisions, and not tasks.
pub fn are_in(rows: &[Row]) -> bool {
    rows.first().is_some_and(|row| row.vm.is_empty() && field(row, COLUMNS[1]).is_some())
}

/// The values, in the order of their decisions, which the rows need not have.
pub fn values(rows: &[Row]) -> Result<Vec<f64>> {
    let mut values = vec![None; rows.len()];
    for row in rows {
        let decision: usize =
            row.task.parse().map_err(|_| Error::new(format!("there is no decision `{}`", row.task)))?;
        if let Some(value) = values.get_mut(decision) {
            ensure(value.is_none(), format_args!("decision {decision} is listed twice"))?;
            *value = field(row, COLUMNS[1]).and_then(Value::as_f64);
        }
    }
    let known = |(decision, value): (usize, Option<f64>)| {
        value.ok_or_else(|| Error::new(format!("decision {decision} is missing")))
    };
    values.into_iter().enumerate().map(known).collect()
}

/// The genome that a result states beside the values.
pub fn stated_genome(rows: &[Row]) -> Option<&Value> {
    field(rows.first()?, GENOME)
}

fn field<'r>(row: &'r Row, name: &str) -> Option<&'r Value> {
    row.extras.iter().find(|(own, _)| own == name).map(|(_, value)| value)
}
