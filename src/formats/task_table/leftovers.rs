//! Columns under unknown headings. What they say about order, cores or memory is used, or the table is refused.

use std::collections::HashSet;

use itertools::Itertools;

use super::columns::{Columns, flag};
use super::names_in;
use crate::formats::table::heading::{normal, words};
use crate::formats::table::{Column, Row, is_missing, is_number};
use crate::model::units::{Megabytes, split_number};
use crate::{Error, Result};

const PARENTS: [&str; 6] = ["depend", "prereq", "upstream", "predecessor", "preceding", "parent"];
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
/// Words that make a heading one of another quantity, as in `cpu_time` and `parent_count`.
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
const NOT_LINKS: [&str; 6] = ["count", "num", "n", "number", "has", "is"];

impl Columns<'_> {
    /// Takes a column whose cells name other tasks for their parents or children, and says so.
    pub fn detect_links(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let is_open = self.mapping.get("after").is_none() && self.mapping.get("before").is_none();
        for column in self.unused().filter(|_| is_open && self.table.has_header()).collect_vec() {
            let heading = self.table.heading(&column);
            let has = |stems: &[&str]| stems.iter().any(|stem| normal(heading).contains(stem));
            let (key, meaning) = if has(&CHILDREN) { ("before", "children") } else { ("after", "parents") };
            let is_headed_so = (has(&PARENTS) || has(&CHILDREN[..4])) && !has_word(heading, &NOT_LINKS);
            let (known, all) = self.names_of_others(&column, is_headed_so);
            let are_numbers = self.filled(&column).all(|(_, cell)| names_in(cell, |_| false).all(is_number));
            if known > 0 && known == all && !are_numbers {
                notes.push(format!("the column `{heading}` names other tasks, and is taken for each task's {meaning}"));
                self.by_key.push((key, column));
            } else if 2 * known > all && !self.is_settled(key) {
                return Err(self.doubt(&column, key, &format!("each task's {meaning}")));
            }
        }
        Ok(())
    }

    /// How many of the names in a column are those of other tasks, and how many it has. Bare numbers count only
    /// if it `is_headed_so`.
    fn names_of_others(&self, column: &Column, is_headed_so: bool) -> (usize, usize) {
        const SAMPLE: usize = 3;
        let Some(own) = self.get("name") else { return (0, 0) };
        let names = || self.table.rows().map(|row| row.text(own));
        let counts = |name: &str| is_headed_so || !is_number(name);
        let cells = self.filled(column).map(|(_, cell)| cell).filter(|&cell| cell != "[]").take(SAMPLE);
        let sample = cells.flat_map(|cell| names_in(cell, |_| false).take(1).chain([cell])).filter(|name| counts(name));
        let sample = sample.unique().collect_vec();
        if sample.is_empty() || !names().any(|name| sample.contains(&name)) {
            return (0, 0);
        }
        let names: HashSet<&str> = names().collect();
        let (mut known, mut all) = (0, 0);
        for (row, cell) in self.filled(column) {
            for name in names_in(cell, |name| names.contains(name)) {
                if name == row.text(own) {
                    return (0, 0);
                }
                (known, all) = (known + usize::from(names.contains(name)), all + 1);
            }
        }
        (known, all)
    }

    /// Refuses a column that may give the cores, or where the hardware `limits_ram` the memory, and is not used.
    pub fn require_amounts(&self, limits_ram: bool) -> Result<()> {
        for column in self.unused() {
            let heading = self.table.heading(&column);
            let is_amount = self.filled(&column).next().is_some_and(|(_, cell)| !split_number(cell).0.is_empty());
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

    fn filled<'c>(&'c self, column: &'c Column) -> impl Iterator<Item = (Row<'c>, &'c str)> {
        self.table.rows().map(|row| (row, row.text(column))).filter(|(_, cell)| !is_missing(cell))
    }

    fn doubt(&self, column: &Column, key: &str, meaning: &str) -> Error {
        let heading = self.table.heading(column);
        self.table.place().error(format!(
            "the column `{heading}` may give {meaning}; use it with {}, or leave it out with `{key}: null` there",
            flag(key, heading)
        ))
    }
}

fn has_word(heading: &str, known: &[&str]) -> bool {
    words(heading).any(|word| known.iter().any(|known| known.eq_ignore_ascii_case(word)))
}
