//! Arrivals that are listed in a table.

use std::collections::HashSet;
use std::path::Path;

use itertools::{Itertools, chain};
use serde::Deserialize;

use super::drawn::Mix;
use super::{Naming, Transaction};
use crate::document::Node;
use crate::formats::table::{Column, Table};
use crate::model::units::Seconds;
use crate::search::{Rng, Seed};
use crate::text::excerpt;
use crate::{Error, Result};

const TIMES: &[&str] = &["time", "arrival", "timestamp", "arrival_time", "release", "submit_time", "date"];
const TEMPLATES: &[&str] = &["template", "type", "kind", "class", "size", "transaction"];
const NAMES: &[&str] = &["name", "id", "transaction_id"];

/// The headings that the user has given in place of the usual ones.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Headings<'a> {
    time: Option<&'a str>,
    template: Option<&'a str>,
    name: Option<&'a str>,
}

/// Reads `arrivals: PATH` or `arrivals: {file, columns, mix}`, in order of arrival.
pub(super) fn read(
    path: &Path,
    node: &Node,
    templates: &[&str],
    seed: Seed,
    notes: &mut Vec<String>,
) -> Result<(Vec<Transaction>, Naming)> {
    if node.text().is_none() {
        node.check_keys(&["file", "columns", "mix"])?;
    }
    let mix = node.get("mix").map(|mix| Mix::read(mix, templates)).transpose()?;
    let Headings { time, template, name } = node.get("columns").map(Node::decode).transpose()?.unwrap_or_default();
    let table = Table::read(path, &[TIMES, TEMPLATES, NAMES, time.as_slice(), template.as_slice()].concat())?;
    let time = only_time(&table, if time.is_some() { time.as_slice() } else { TIMES })?;
    let template = match (template, node.get("mix")) {
        (Some(_), Some(mix)) => return Err(mix.place.error("give a `template` column or a `mix`, not both")),
        (Some(heading), None) => Some(table.require(&[heading])?),
        (None, None) if templates.len() > 1 => Some(table.require(TEMPLATES)?),
        (None, None) => table.column(&TEMPLATES[..1])?,
        (None, Some(_)) => None,
    };
    let name = name.map_or_else(|| table.column(NAMES), |heading| table.require(&[heading]).map(Some))?;
    let (mut transactions, mut rng) = (Vec::new(), Rng::new(seed));
    for ((row, arrival), number) in table.rows().zip(table.times(&time)?).zip(0..) {
        let template = match &template {
            Some(column) => template_named(row.text(column), templates).map_err(|error| row.error(column, error))?,
            None => mix.as_ref().map_or(0, |mix| mix.draw(&mut rng)),
        };
        transactions.push(Transaction { arrival, template, number });
    }
    if transactions.is_empty() {
        return Err(table.place().error("there are no arrivals"));
    }
    transactions.sort_by(|a, b| a.arrival.total_cmp(&b.arrival));
    let names = name.as_ref().map(|column| distinct_names(&table, column)).transpose()?;
    let unused = table.unused(chain!([&time], &template, &name)).into_iter().map(excerpt).join("`, `");
    notes.extend((!unused.is_empty()).then(|| format!("columns of the arrivals that are not used: `{unused}`")));
    Ok((transactions, names.map_or(Naming::Numbers, Naming::Given)))
}

/// Of `date` and `time`, either alone would give wrong arrivals, so two such columns are refused.
fn only_time(table: &Table, usual: &[&str]) -> Result<Column> {
    let mut found = table.find_all(usual, Some(Seconds::MEASURE))?;
    found.sort_by_key(Column::index);
    if let [one, other, ..] = &found[..] {
        let (one, other) = (table.heading(one), table.heading(other));
        let remedy = "join them, or name one with `columns: {time: ...}`";
        return Err(table.place().error(format!("the columns `{one}` and `{other}` could both be the time; {remedy}")));
    }
    found.pop().map_or_else(|| table.require(usual), Ok)
}

fn template_named(name: &str, templates: &[&str]) -> Result<u32> {
    let exact = templates.iter().position(|&known| known == name);
    let found = exact.or_else(|| templates.iter().position(|known| known.to_lowercase() == name.to_lowercase()));
    found.map(|index| index as u32).ok_or_else(|| Error::unknown("template", name, templates))
}

fn distinct_names(table: &Table, column: &Column) -> Result<Vec<String>> {
    let mut seen = HashSet::new();
    let names = table.rows().map(|row| match row.text(column) {
        "" => Err(row.error(column, "the name is missing")),
        name if !seen.insert(name) => Err(row.error(column, format_args!("transaction `{name}` is listed twice"))),
        name => Ok(name.to_owned()),
    });
    names.collect()
}
