//! `batch_task.csv` of Alibaba's cluster trace of 2018, by its `trace_2018.md`. `R5_3_4` is task 5 of its job, and its
//! instances wait for all those of tasks 3 and 4.

use std::ops::Range;

use indexmap::IndexMap;

use super::Dialect;
use super::reader::Reader;
use crate::document::Node;
use crate::formats::builder::Builder;
use crate::formats::table::{Row, Table, is_missing, is_number};
use crate::model::units::{Moment, Scale};
use crate::{Error, Result};

const HEADED: super::Preset = &[
    ("name", "task_name"),
    ("count", "instance_num|inst_num"),
    ("group", "job_name"),
    ("start", "start_time"),
    ("end", "end_time"),
    ("cores", "plan_cpu"),
    ("ram", "plan_mem"),
];

/// The published file has no header.
const BARE: super::Preset =
    &[("name", "1"), ("count", "2"), ("group", "3"), ("start", "6"), ("end", "7"), ("cores", "8"), ("ram", "9")];

const STATUSES: [&str; 7] = ["Terminated", "Failed", "Running", "Waiting", "Ready", "Cancelled", "Interrupted"];

pub(super) const DIALECT: Dialect =
    Dialect { wrote, headings: |table| if table.has_header() { HEADED } else { BARE }, has_shares: true, add_rows };

fn wrote(table: &Table, mapping: &Node) -> bool {
    if table.has_header() {
        let needed = ["task_name", "job_name", "start_time", "end_time", "plan_cpu"];
        return needed.iter().all(|name| table.column(&[name]).is_ok_and(|column| column.is_some()));
    }
    // Whoever says where the runtime is describes the file on their own.
    let is_described = ["runtime", "length", "start", "end"].iter().any(|key| mapping.get(key).is_some());
    let is_job = |row: Row| {
        let cell = |index| row.text(&table.column_at(index));
        cell(2).starts_with("j_") && is_number(cell(5)) && is_number(cell(6))
    };
    !is_described && table.headings().count() == 9 && table.rows().next().is_some_and(is_job)
}

/// A task's own number and those of its parents; none for a name such as `task_Nzg3OD==`.
fn numbers(name: &str) -> Option<(u32, impl Iterator<Item = u32>)> {
    let mut parts = name.trim_start_matches(char::is_alphabetic).split('_');
    Some((parts.next()?.parse().ok()?, parts.filter_map(|part| part.parse().ok())))
}

fn add_rows<'a>(reader: Reader<'a, '_>, builder: &mut Builder<'a>) -> Result<Vec<usize>> {
    let table = reader.table;
    let column = |heading, position| table.require(&[if table.has_header() { heading } else { position }]);
    let (name, job, status) = (column("task_name", "1")?, column("job_name", "3")?, column("status", "5").ok());
    reader.assume_unit("cores", Scale::over(100.0));
    // Each job's first start, and each row's job, name and tasks.
    let (mut jobs, mut rows) = (IndexMap::<&str, f64>::new(), Vec::<(usize, &str, Range<usize>)>::new());
    for (index, row) in table.rows().enumerate() {
        let (first, full_name) = (builder.tasks.len(), [row.text(&job), row.text(&name)].join("/"));
        if let Some(empty) = [&job, &name].into_iter().find(|column| row.text(column).is_empty()) {
            return Err(row.error(empty, "a name is missing"));
        }
        let entry = jobs.entry(row.text(&job));
        let (number, first_start) = (entry.index(), entry.or_insert(f64::INFINITY));
        let status = status.as_ref().map(|status| row.text(status)).filter(|status| !is_missing(status));
        let status = status.unwrap_or(STATUSES[0]);
        let known = STATUSES.iter().position(|known| known.eq_ignore_ascii_case(status));
        let has_ended = known.ok_or_else(|| Error::unknown("status", status, STATUSES).at(&row.place()))? == 0;
        // A time of 0 lies outside the days of the trace.
        let start = match reader.span(index) {
            Some([Moment::After(start), Moment::After(end)]) => {
                Some(start).filter(|&start| 0.0 < start && start <= end)
            }
            _ => (!reader.has_not_run(index, row)).then_some(0.0),
        };
        match start.filter(|_| has_ended) {
            Some(start) => {
                *first_start = first_start.min(start);
                reader.add(index, row, reader.task(index, row, full_name, builder)?, builder)?;
            }
            None => builder.omit(full_name, row.place(), "tasks skipped as they did not run to their end")?,
        }
        rows.push((number, row.text(&name), first..builder.tasks.len()));
    }
    if !reader.columns.is_settled("release") {
        let origin = jobs.values().copied().fold(f64::INFINITY, f64::min);
        for (job, _, tasks) in &rows {
            builder.tasks[tasks.clone()].iter_mut().for_each(|task| task.release = jobs[*job] - origin);
        }
        builder.notes.push("each job of this Alibaba trace is released at its first start".to_owned());
    }
    if reader.columns.mapping.get("after").is_none() {
        connect(&rows, builder)?;
    }
    Ok(status.iter().map(|status| status.index()).collect())
}

fn connect(rows: &[(usize, &str, Range<usize>)], builder: &mut Builder) -> Result<()> {
    let numbered = rows.iter().filter_map(|(job, name, tasks)| Some(((*job, numbers(name)?.0), tasks)));
    let mut numbered = Vec::from_iter(numbered);
    numbered.sort_by_key(|&(key, _)| key);
    for (job, name, children) in rows {
        for parent in numbers(name).into_iter().flat_map(|(_, parents)| parents) {
            let found = numbered.binary_search_by_key(&(*job, parent), |&(key, _)| key);
            builder.count_if(found.is_err(), "parents that are not in the file");
            found.map_or(Ok(()), |found| builder.connect(numbered[found].1.clone(), children.clone()))?;
        }
    }
    Ok(())
}
