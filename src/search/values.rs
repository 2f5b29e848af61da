//! A genome as plain numbers, which is how files hold one: a genome need not be `Deserialize`.

use serde_json::Value;

use super::Encoding;
use crate::error::ensure;
use crate::{Error, Result};

/// The numbers and flags in a genome's JSON, in order.
pub(crate) fn numbers_in(json: &Value) -> Vec<f64> {
    match json {
        Value::Array(items) => items.iter().flat_map(numbers_in).collect(),
        Value::Object(entries) => entries.values().flat_map(numbers_in).collect(),
        Value::Bool(flag) => vec![f64::from(*flag)],
        other => Vec::from_iter(other.as_f64()),
    }
}

pub(super) fn values<E: Encoding + ?Sized>(encoding: &E, genome: &E::Genome) -> Vec<f64> {
    if !encoding.is_discrete() {
        return numbers_in(&serde_json::to_value(genome).unwrap_or_default());
    }
    (0..encoding.decisions()).map(|decision| encoding.choice(genome, decision).into()).collect()
}

pub(super) fn with_values<E: Encoding + ?Sized>(encoding: &E, values: &[f64]) -> Result<E::Genome> {
    const UNKNOWN: &str = "this encoding cannot read a genome back: it needs `with_values`";
    let bounds: Option<Vec<_>> = (0..encoding.decisions()).map(|decision| encoding.bounds(decision)).collect();
    let bounds = bounds.ok_or_else(|| Error::new(UNKNOWN))?;
    ensure_count(values, bounds.len())?;
    let mut wrong = None;
    let genome = if encoding.is_discrete() {
        encoding.build(|decision, open| {
            let chosen = open.iter().find(|&&option| f64::from(option) == values[decision]);
            wrong = wrong.or(chosen.is_none().then_some(decision));
            *chosen.unwrap_or(&open[0])
        })
    } else {
        wrong = bounds.iter().zip(values).position(|(range, value)| !range.contains(value));
        encoding.decode(&Vec::from_iter(
            bounds.iter().zip(values).map(|(range, value)| value.clamp(*range.start(), *range.end())),
        ))
    };
    if let Some(decision) = wrong {
        return Err(Error::new(format!("decision {decision} cannot take the value {}", values[decision])));
    }
    ensure(encoding.values(&genome) == values, UNKNOWN).map(|()| genome)
}

/// Refuses any but one value for each decision.
pub(crate) fn ensure_count(values: &[f64], decisions: usize) -> Result<()> {
    ensure(values.len() == decisions, format_args!("there are {decisions} decisions, and values for {}", values.len()))
}
