//! The Standard Workload Format: a line of 18 numbers for each job, with -1 for unknown. Real logs have
//! other negative numbers too, which say no more.

use std::collections::HashMap;

use super::builder::Builder;
use super::lines::filled_lines;
use crate::error::ensure;
use crate::model::units::Decimal;
use crate::model::{Edge, Task, Workload};
use crate::{Error, Place, Result};

const FIELDS: usize = 18;

fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with([';', '#']))
}

/// Whether the first record has 18 fields, of which some are unknown or which follow a `;` comment.
pub(super) fn is_swf(text: &str) -> bool {
    data_lines(text).next().is_some_and(|(_, line)| {
        let mut fields = line.split_whitespace();
        fields.clone().count() == FIELDS && (text.trim_start().starts_with(';') || fields.any(|field| field == "-1"))
    })
}

pub(super) fn read(text: &str, mut builder: Builder) -> Result<Workload> {
    let (mut fields, mut waits) = (Vec::new(), Vec::new());
    for (line, text) in data_lines(text) {
        fields.clear();
        fields.extend(text.split_whitespace());
        let (place, job) = (builder.origin.line(line), builder.tasks.len() as u32);
        let wait = add_job(&fields, &place, &mut builder).map_err(|error| error.at(&place))?;
        waits.extend(wait.map(|lag| (fields[16], job, lag)));
    }
    let jobs = builder.tasks.iter().zip(0..).filter(|_| !waits.is_empty());
    let jobs: HashMap<&str, u32> = jobs.map(|(job, index)| (&*job.name, index)).collect();
    let edge = |&(preceding, job, lag)| Some(Edge { lag, ..Edge::new(*jobs.get(preceding)?, job, 0.0) });
    builder.edges = waits.iter().filter_map(edge).filter(|edge| edge.from != edge.to).collect();
    (builder.edges.len()..waits.len()).for_each(|_| builder.count_if(true, "preceding jobs that are not in the log"));
    builder.finish()
}

/// Gives the job's think time, if it has a preceding job.
fn add_job(fields: &[&str], place: &Place, builder: &mut Builder) -> Result<Option<f64>> {
    ensure(fields.len() >= FIELDS, format_args!("an SWF record has {FIELDS} fields, but this has {}", fields.len()))?;
    // Statuses 2 to 4 mark the parts of a job that another record sums up.
    if matches!(fields[10], "2" | "3" | "4") {
        builder.count_if(true, "records skipped as parts of a swapped job");
        return Ok(None);
    }
    let field = |number: usize, name: &str| {
        let about = |error: Error| error.about(format_args!("the {name} of job `{}`", fields[0]));
        Decimal::Unknown.parse(fields[number - 1]).map_err(about)
    };
    let either = |first, second, name| {
        field(first, name).and_then(|value| if value > 0.0 { Ok(value) } else { field(second, name) })
    };
    let (release, runtime, processors) = (field(2, "submit time")?, field(4, "run time")?, either(5, 8, "processors")?);
    let wait = if field(17, "preceding job")? > 0.0 { Some(field(18, "think time")?.max(0.0)) } else { None };
    let faults = [
        (runtime < 0.0, "jobs skipped for an unknown run time (-1)"),
        (runtime == 0.0, "jobs skipped for a run time of 0"),
        (processors <= 0.0, "jobs skipped for an unknown number of processors"),
        (release < 0.0, "jobs skipped for an unknown submit time (-1)"),
    ];
    if let Some((_, fault)) = faults.into_iter().find(|&(found, _)| found) {
        return builder.omit(fields[0].to_owned(), place.clone(), fault).map(|()| wait);
    }
    let (cores, kilobytes_each) = (builder.whole_cores(processors)?, either(10, 7, "memory")?.max(0.0));
    let ram = kilobytes_each * processors / 1e3;
    builder.push(Task { cores, ram, release, place: place.clone(), ..Task::timed(fields[0], runtime) }).map(|()| wait)
}
