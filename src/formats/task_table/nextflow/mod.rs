//! A Nextflow trace, by `TraceRecord.groovy`. Its GB are GiB, and a raw one has milliseconds and bytes.

mod edges;

use edges::Runs;

use super::Dialect;
use super::reader::Reader;
use crate::document::Node;
use crate::formats::builder::Builder;
use crate::formats::table::{Column, Table, is_missing};
use crate::model::units::{BINARY_SIZE, Scale};
use crate::{Error, Result};

/// `duration` includes the wait in a queue, and `submit` is an effect of the edges and no release.
pub(super) const DIALECT: Dialect = Dialect {
    wrote,
    headings: |_| {
        &[
            ("name", "name|process|task_id"),
            ("runtime", "realtime|duration"),
            ("cores", "cpus|%cpu"),
            ("ram", "memory|peak_rss|rss"),
            ("release", ""),
        ]
    },
    has_shares: false,
    add_rows,
};

const MILLISECONDS: Scale = Scale::over(1e3);

fn wrote(table: &Table, _: &Node) -> bool {
    let status = table.column(&["status"]).ok().flatten().zip(table.rows().next());
    let has_status = status.is_some_and(|(status, row)| has_completed(row.text(&status)).is_ok());
    let has_own_field = table.has_any(&["hash", "native_id", "%cpu", "peak_rss", "peak_vmem", "rchar", "workdir"]);
    match table.has_any(&["realtime"]) {
        true => has_status || has_own_field || (table.has_any(&["cpus"]) && table.has_any(&["memory"])),
        false => table.has_any(&["duration"]) && has_status && table.has_any(&["hash", "native_id"]),
    }
}

fn has_completed(status: &str) -> Result<bool> {
    const STATUSES: [&str; 7] = ["COMPLETED", "CACHED", "FAILED", "ABORTED", "NEW", "SUBMITTED", "RUNNING"];
    let position = STATUSES.iter().position(|known| known.eq_ignore_ascii_case(status));
    position.map(|position| position < 2).ok_or_else(|| Error::unknown("status", status, STATUSES))
}

fn add_rows<'a>(mut reader: Reader<'a, '_>, builder: &mut Builder<'a>) -> Result<Vec<usize>> {
    let (table, columns) = (reader.table, reader.columns);
    reader.sizes = Some(BINARY_SIZE);
    reader.assume_unit("runtime", MILLISECONDS);
    reader.assume_unit("ram", Scale::BYTES);
    let [status, tag, name] = ["status", "tag", "name"].map(|name| table.column(&[name]));
    let (status, tag, name) = (status?, tag?, name?.map_or_else(|| table.column(&["process"]), |name| Ok(Some(name)))?);
    let infers = !columns.is_settled("after") && !columns.is_settled("before") && name.is_some();
    let clock = if infers { Clock::of(table)? } else { None };
    let mut runs = Runs::default();
    for (index, row) in table.rows().enumerate() {
        let completed = status.as_ref().map_or(Ok(true), |status| has_completed(row.text(status)));
        if !completed.map_err(|error| error.at(&row.place()))? {
            builder.count_if(true, "attempts skipped as they did not complete");
            continue;
        }
        // A name is `process (tag)`, or `process (3)` for the third task with no tag.
        let full = name.as_ref().map_or("", |name| row.text(name));
        let (process, own_tag) = full.strip_suffix(')').and_then(|open| open.split_once('(')).unwrap_or((full, ""));
        let process = process.trim_end();
        let mut task = reader.task(index, row, reader.name(index, row)?, builder)?;
        let stated_tag = tag.as_ref().map(|tag| row.text(tag)).filter(|tag| own_tag.is_empty() && !is_missing(tag));
        if let Some(tag) = stated_tag.filter(|_| task.name == process) {
            task.name = format!("{process} ({tag})");
        }
        task.group = task.group.or_else(|| builder.group(process));
        if let Some(clock) = &clock {
            let submit = clock.submits[index];
            let end = submit.zip(row.seconds(&clock.duration)?).map(|(submit, duration)| submit + duration);
            let end = clock.completions.get(index).copied().flatten().or(end);
            let times = submit.zip(end).ok_or_else(|| task.error("lacks the times from which edges are inferred"))?;
            runs.add(builder.tasks.len(), process, stated_tag.unwrap_or(own_tag), times);
        }
        reader.add(index, row, task, builder)?;
    }
    builder.number_repeats();
    let source = |key| columns.get(key).map_or("nothing".to_owned(), |column| format!("`{}`", table.heading(column)));
    let [runtime, cores, ram] = ["runtime", "cores", "ram"].map(source);
    builder.notes.push(format!("a Nextflow trace: runtimes are {runtime}, cores {cores} and memory {ram}"));
    if clock.is_some() {
        runs.connect(builder)?;
        builder.notes.push(format!(
            "{} edges are inferred from when tasks ended and others were submitted; `--columns '{{after: null}}'` infers none",
            builder.edges.len()
        ));
    } else if infers {
        builder.notes.push("with no `submit` or `start` no edges can be inferred, so tasks are independent".to_owned());
    }
    let read = [status, tag, name].into_iter().flatten().chain(clock.into_iter().flat_map(|clock| clock.columns));
    Ok(read.map(|column| column.index()).collect())
}

/// When tasks were submitted and when they ended, in seconds.
struct Clock {
    submits: Vec<Option<f64>>,
    /// Empty if `duration` says the same.
    completions: Vec<Option<f64>>,
    duration: Column,
    columns: Vec<Column>,
}

impl Clock {
    fn of(table: &Table) -> Result<Option<Self>> {
        let Some(submit) = table.column(&["submit", "start"])? else { return Ok(None) };
        let whole = table.column(&["duration"])?.filter(|_| table.has_any(&["submit"]));
        let complete = table.column(&["complete"])?.filter(|_| whole.is_none());
        let duration = whole.map_or_else(|| table.require(&["realtime", "duration"]), Ok)?;
        duration.assume_unit(MILLISECONDS);
        let seconds = |column: &Column| {
            column.assume_unit(MILLISECONDS);
            table.moments(column).map(|moments| moments.into_iter().map(|moment| Some(moment?.seconds())).collect())
        };
        let (submits, completions) =
            (seconds(&submit)?, complete.as_ref().map(seconds).transpose()?.unwrap_or_default());
        let columns = [submit, duration.clone()].into_iter().chain(complete).collect();
        Ok(Some(Self { submits, completions, duration, columns }))
    }
}
