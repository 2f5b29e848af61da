//! Columns under unknown headings. What they say about order, cores or memory is used, or the table is refused.

use std::collections::HashSet;

use itertools::Itertools;

use super::columns::{Columns, flag};
use super::names_in;
use crate::formats::table::heading::{normal, words};
use crate::formats::table::{Column, Row, Table, is_missing, is_number};
use crate::model::units::{Megabytes, split_number};
use crate::{Error, Result};

const PARENTS: [&str; 6] = ["depend", "prereq", "upstream", "predecessor", "preceding", "parent"];
/// The first four mean nothing else.
const CHILDREN: [&str; 12] = [
    "successor",
    "child",
    "downstream",
    "dependents",
    "next",
    "before",
    "blocks",
    "triggers",
    "feeds",
    "requiredby",
    "neededby",
    "followedby",
];
const CORES: [&str; 10] = ["cpu", "cpus", "vcpu", "vcpus", "ncpu", "ncores", "core", "cores", "procs", "processors"];
const MEMORY: [&str; 6] = ["mem", "memory", "ram", "rss", "maxrss", "reqmem"];
/// Words that make a heading one of another quantity, as in `cpu_time`.
const NOT_AMOUNTS: [&str; 18] = [
    "time",
    "s",
    "sec",
    "seconds",
    "ms",
    "h",
    "hours",
    "usage",
    "used",
    "util",
    "utilization",
    "utilisation",
    "load",
    "percent",
    "speed",
    "mips",
    "id",
    "efficiency",
];
/// The same, as in `parent_count`.
const NOT_LINKS: [&str; 6] = ["count", "num", "n", "number", "has", "is"];

impl Columns<'_> {
    /// Takes a column whose cells name other tasks for their parents or children, and says so.
    pub fn detect_links(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let is_open = ["after", "before"].iter().all(|key| self.mapping.get(key).is_none());
        let Some(own) = self.get("name").filter(|_| is_open && self.table.has_header()).cloned() else { return Ok(()) };
        let table = self.table;
        let names = || table.rows().map(|row| row.text(&own));
        // A look at the first cells spares most tables a set of all their names.
        let samples = self.unused().map(|column| (sample(table, &column), column)).collect_vec();
        let sampled: HashSet<&str> = samples.iter().flat_map(|(sample, _)| sample).copied().collect();
        let found: HashSet<&str> =
            names().take_while(|_| !sampled.is_empty()).filter(|name| sampled.contains(name)).collect();
        let names: HashSet<&str> = names().take_while(|_| !found.is_empty()).collect();
        for (_, column) in samples.into_iter().filter(|(sample, _)| sample.iter().any(|name| found.contains(name))) {
            let heading = table.heading(&column);
            let (key, meaning) =
                if has_stem(heading, &CHILDREN) { ("before", "children") } else { ("after", "parents") };
            let listed = |(row, cell)| names_in(cell, |name| names.contains(name)).map(move |name| (row, name));
            let listed: Vec<(Row, &str)> = filled(table, &column).flat_map(listed).collect();
            let is_other = listed.iter().all(|&(row, name)| name != row.text(&own));
            let known = if is_other { listed.iter().filter(|(_, name)| names.contains(name)).count() } else { 0 };
            if known == listed.len() && !listed.iter().all(|(_, name)| is_number(name)) {
                notes.push(format!("the column `{heading}` names other tasks, and is taken for each task's {meaning}"));
                self.by_key.push((key, column));
            } else if 2 * known > listed.len() && !self.is_settled(key) {
                return Err(self.doubt(&column, key, &format!("each task's {meaning}")));
            }
        }
        Ok(())
    }

    /// Refuses a column that may give the cores, or where the hardware `limits_ram` the memory, and is not used.
    pub fn require_amounts(&self, limits_ram: bool) -> Result<()> {
        for column in self.unused() {
            let heading = self.table.heading(&column);
            let is_amount =
                filled(self.table, &column).next().is_some_and(|(_, cell)| !split_number(cell).0.is_empty());
            if !is_amount || heading.contains('%') {
                continue;
            }
            if has_word(heading, &CORES) && !has_word(heading, &NOT_AMOUNTS) && !self.is_settled("cores") {
                return Err(self.doubt(&column, "cores", "each task's cores"));
            }
            if has_word(heading, &MEMORY) && limits_ram && !self.is_settled("ram") {
                return Err(self.doubt(&column, "ram", "each task's memory"));
            }
        }
        Ok(())
    }

    /// Cluster traces give memory as a share of a machine, which is no size. `is_share` says that this one does.
    pub fn distrust_shares(&mut self, is_share: bool, limits_ram: bool, notes: &mut Vec<String>) -> Result<()> {
        let Some(column) = self.get("ram").filter(|_| self.mapping.get("ram").is_none()) else { return Ok(()) };
        let is_small = |row: Row| row.optional_number(column).is_ok_and(|ram| ram.unwrap_or(0.0) <= 1.0);
        let is_fraction = |row: Row| row.number(column).is_ok_and(|ram| ram.fract() > 0.0);
        let has_unit = self.table.scale(&self.table.column_at(column.index()), Megabytes::MEASURE)?.is_some();
        if !is_share && (has_unit || !self.table.rows().all(is_small) || !self.table.rows().any(is_fraction)) {
            return Ok(());
        }
        let heading = self.table.heading(column);
        if limits_ram {
            let sized = flag("ram", &format!("{{column: {heading}, unit: 64 GB}}"));
            return Err(self.table.place().error(format!(
                "the column `{heading}` gives memory as shares of a machine; say how much 1 is with {sized}, or leave it \
                 out with `ram: null` there"
            )));
        }
        notes.push(format!("the column `{heading}` gives memory as shares of a machine, and no VM limits memory"));
        self.by_key.retain(|&(key, _)| key != "ram");
        Ok(())
    }

    fn doubt(&self, column: &Column, key: &str, meaning: &str) -> Error {
        let heading = self.table.heading(column);
        self.table.place().error(format!(
            "the column `{heading}` may give {meaning}; use it with {}, or leave it out with `{key}: null` there",
            flag(key, heading)
        ))
    }
}

fn filled<'t>(table: &'t Table, column: &Column) -> impl Iterator<Item = (Row<'t>, &'t str)> {
    table.rows().map(|row| (row, row.text(column))).filter(|(_, cell)| !is_missing(cell))
}

/// What may be names in a column's first cells. Bare numbers count only under a heading that speaks of order.
fn sample<'t>(table: &'t Table, column: &Column) -> Vec<&'t str> {
    const CELLS: usize = 3;
    let heading = table.heading(column);
    let is_headed_so =
        (has_stem(heading, &PARENTS) || has_stem(heading, &CHILDREN[..4])) && !has_word(heading, &NOT_LINKS);
    let first_name = |(_, cell)| Some([cell, names_in(cell, |_| false).next()?]);
    let names = filled(table, column).filter_map(first_name).take(CELLS).flatten();
    names.filter(|name| is_headed_so || !is_number(name)).collect()
}

fn has_stem(heading: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| normal(heading).contains(stem))
}

fn has_word(heading: &str, known: &[&str]) -> bool {
    words(heading).any(|word| known.iter().any(|known| known.eq_ignore_ascii_case(word)))
}
