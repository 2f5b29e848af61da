//! Which column of a task table holds which task key.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::names_in;
use crate::document::Node;
use crate::formats::table::heading::{normal, split_brackets};
use crate::formats::table::{Column, Row, Table};
use crate::model::units::{Instructions, Measure, Megabytes, Seconds};
use crate::{Error, Result};

const NAME: [&str; 14] = [
    "name",
    "task",
    "task name",
    "task id",
    "id",
    "job",
    "job name",
    "job id",
    "job number",
    "cloudlet",
    "cloudlet id",
    "task number",
    "activity",
    "label",
];

/// Each task key, and then the other headings that it goes by.
const KEYS: [&[&str]; 13] = [
    &["length", "task length", "job length", "cloudlet length", "mi", "instructions", "million instructions"],
    &[
        "runtime",
        "duration",
        "execution time",
        "exec time",
        "processing time",
        "running time",
        "elapsed",
        "elapsed time",
        "wall time",
        "real time",
        "burst time",
        "service time",
        "task duration",
        "seconds",
    ],
    &["times"],
    &[
        "cores",
        "cpus",
        "cpu",
        "ncpus",
        "num cpus",
        "alloc cpus",
        "vcpus",
        "cpu cores",
        "num cores",
        "core count",
        "processors",
        "procs",
        "nprocs",
        "pes",
        "threads",
    ],
    &["ram", "memory", "mem"],
    &[
        "release",
        "release time",
        "release date",
        "submit",
        "submit time",
        "submitted",
        "submitted at",
        "submission time",
        "arrival",
        "arrival time",
        "ready time",
        "earliest start",
        "timestamp",
    ],
    &["deadline", "due", "due date", "due time"],
    &["vms", "allowed vms"],
    &["after", "depends on", "depends", "dependencies", "deps", "parents", "parent", "predecessors"],
    &["count"],
    &["group", "task group", "job group"],
    &["command", "cmd", "command line"],
    &["gpu", "gpus", "num gpu", "num gpus", "ngpus", "gpu count"],
];

/// The quantity whose unit may end the heading of a key's column.
fn measure_of(key: &str) -> Option<Measure> {
    match key {
        "length" => Some(Instructions::MEASURE),
        "runtime" | "release" | "deadline" => Some(Seconds::MEASURE),
        "ram" => Some(Megabytes::MEASURE),
        _ => None,
    }
}

/// The keys of which a task needs one.
const WORK: [&str; 3] = ["length", "runtime", "times"];

/// Every heading that a task table is known by, with those that `mapping` names.
pub(in crate::formats) fn known_headings<'a>(mapping: &'a Node, task_keys: &[&'a str]) -> Vec<&'a str> {
    let own = NAME.into_iter().chain(KEYS.concat());
    own.chain(task_keys.iter().copied())
        .chain(mapping.entries().iter().filter_map(|(_, heading)| heading.text()))
        .collect()
}

/// The columns in use, by task key.
pub(super) struct Columns<'a> {
    table: &'a Table,
    /// So few that a scan, for each cell, is faster than a map.
    by_key: Vec<(&'a str, Column)>,
    /// The keys that the mapping settles, with a column or with nothing.
    mapped: Vec<&'a str>,
    /// Named resources, and the column of each.
    pub resources: Vec<(&'a str, Column)>,
    pub notes: Vec<String>,
}

impl<'a> Columns<'a> {
    pub fn choose(table: &'a Table, mapping: &'a Node, task_keys: &[&'a str]) -> Result<Self> {
        let keys = KEYS.iter().map(|headings| headings[0]).chain(["name"]).chain(task_keys.iter().copied());
        mapping.check_keys(&keys.chain(["resources"]).collect::<Vec<_>>())?;
        let mut columns =
            Self { table, by_key: Vec::new(), mapped: Vec::new(), resources: Vec::new(), notes: Vec::new() };
        for (key, heading) in mapping.entries() {
            match key.decode()? {
                "resources" => columns.map_resources(heading)?,
                key => columns.map(key, heading)?,
            }
        }
        if columns.has_work() {
            columns.mapped.extend(WORK);
        }
        for headings in KEYS.into_iter().chain(task_keys.chunks(1)) {
            columns.detect(headings)?;
        }
        columns.resources.extend(columns.get("gpu").map(|column| ("gpu", column.clone())));
        columns.require_work()?;
        columns.detect_name()?;
        columns.distrust_fractions_of_memory()?;
        let unused = table.unused(columns.by_key.iter().chain(&columns.resources).map(|(_, column)| column)).join(", ");
        columns.notes.extend((!unused.is_empty()).then(|| format!("columns not used: {unused}")));
        Ok(columns)
    }

    pub fn get(&self, key: &str) -> Option<&Column> {
        self.by_key.iter().find(|(other, _)| *other == key).map(|(_, column)| column)
    }

    fn has_work(&self) -> bool {
        WORK.iter().any(|key| self.get(key).is_some())
    }

    fn map(&mut self, key: &'a str, heading: &Node) -> Result<()> {
        self.mapped.push(key);
        self.by_key.extend(self.headed(heading)?.map(|column| (key, column)));
        Ok(())
    }

    fn map_resources(&mut self, resources: &'a Node) -> Result<()> {
        resources.decode::<IndexMap<&str, &str>>()?;
        for (name, heading) in resources.entries() {
            let name = name.decode()?;
            self.mapped.extend((name == "gpu").then_some(name));
            self.resources.extend(self.headed(heading)?.map(|column| (name, column)));
        }
        Ok(())
    }

    fn headed(&self, heading: &Node) -> Result<Option<Column>> {
        let Some(name) = heading.decode::<Option<&str>>()? else { return Ok(None) };
        let column = match self.table.headings().position(|other| other == name) {
            Some(exact) => Some(self.table.column_at(exact)),
            None => self.table.column(&[name])?,
        };
        let unknown = || Error::unknown("column", name, self.table.headings()).at(&heading.place);
        column.ok_or_else(unknown).map(Some)
    }

    fn is_used(&self, index: usize) -> bool {
        self.by_key.iter().chain(&self.resources).any(|(_, column)| column.index() == index)
    }

    /// `%cpu` and `CPU (s)` are no number of cores, and `mem %` is no size.
    fn is_other_quantity(&self, column: &Column) -> bool {
        let heading = self.table.heading(column);
        let (name, unit) = split_brackets(heading);
        let counts_cores =
            |unit: &str| ["", "n", "count", "core", "cores", "vcpu", "vcpus"].contains(&normal(unit).as_str());
        heading.contains('%') || (normal(name) == "cpu" && !unit.is_none_or(counts_cores))
    }

    /// The free columns under these headings, in the order of the headings.
    fn candidates(&self, headings: &[&str]) -> Result<Vec<Column>> {
        let found = self.table.find_all(headings, measure_of(headings[0]))?.into_iter();
        Ok(found.filter(|column| !self.is_used(column.index()) && !self.is_other_quantity(column)).collect())
    }

    /// A column headed by the key itself wins; between other spellings only the user can choose.
    fn detect(&mut self, headings: &[&'a str]) -> Result<()> {
        let key = headings[0];
        if self.mapped.contains(&key) || self.get(key).is_some() {
            return Ok(());
        }
        let exact = self.candidates(&[key])?;
        match &(if exact.is_empty() { self.candidates(headings)? } else { exact })[..] {
            [] => {}
            [column] => self.by_key.push((key, column.clone())),
            [one, other, ..] => return Err(self.rivals(one, other, key)),
        }
        Ok(())
    }

    fn rivals(&self, one: &Column, other: &Column, key: &str) -> Error {
        let (one, other) = (self.table.heading(one), self.table.heading(other));
        let cause = self.table.rivals(one, other, key);
        cause.place().error(format!("{}; {}", cause.message(), remedy(key, one)))
    }

    fn require_work(&mut self) -> Result<()> {
        if !self.has_work() {
            // A bare `time` is the runtime only when nothing else is.
            self.detect(&["runtime", "time"])?;
        }
        if self.has_work() {
            return Ok(());
        }
        Err(self.table.place().error(format!(
            "no column gives a `runtime` or a `length`: {}. Rename one, or {}. A matrix of times needs `--format etc`",
            self.table.listed_headings(),
            remedy("runtime", "HEADING")
        )))
    }

    /// Of several columns such as `job_id` and `task_id`, the first that is unique and that `after` refers to.
    fn detect_name(&mut self) -> Result<()> {
        if self.mapped.contains(&"name") {
            return Ok(());
        }
        let candidates = self.candidates(&NAME)?;
        let identifies = |column: &&Column| {
            let names: HashSet<&str> = self.table.rows().map(|row| row.text(column)).collect();
            let after = self.get("after").into_iter().flat_map(|after| self.table.rows().map(|row| row.text(after)));
            let mut parents = after.flat_map(|cell| names_in(cell, |name| names.contains(name)));
            names.len() == self.table.rows().len() && !names.contains("") && parents.all(|name| names.contains(name))
        };
        let best = if candidates.len() > 1 { candidates.iter().find(identifies) } else { None };
        self.by_key.extend(best.or(candidates.first()).map(|column| ("name", column.clone())));
        Ok(())
    }

    /// Cluster traces give memory as a share of a machine, which is no size.
    fn distrust_fractions_of_memory(&mut self) -> Result<()> {
        let Some(column) = self.get("ram").filter(|_| !self.mapped.contains(&"ram")) else { return Ok(()) };
        let share = |row: Row| row.optional_number(column).is_ok_and(|ram| ram.unwrap_or(0.0) <= 1.0);
        let is_fraction = |row: Row| row.number(column).is_ok_and(|ram| ram.fract() > 0.0);
        let has_unit = self.table.scale(column, Megabytes::MEASURE)?.is_some();
        if !has_unit && self.table.rows().all(share) && self.table.rows().any(is_fraction) {
            let heading = self.table.heading(column);
            self.notes.push(format!(
                "`{heading}` looks like shares of a machine; to read it as RAM, head it `{heading} (GB)`"
            ));
            self.by_key.retain(|&(key, _)| key != "ram");
        }
        Ok(())
    }
}

fn remedy(key: &str, heading: &str) -> String {
    format!("choose in a run file, with `workload: {{file: FILE, columns: {{{key}: {heading}}}}}`")
}
