//! The Standard Workload Format: a line of 18 numbers for each job, with -1 for unknown.

use super::builder::Builder;
use super::lines::filled_lines;
use crate::error::ensure;
use crate::model::units::Decimal;
use crate::model::{Task, Workload};
use crate::{Error, Place, Result};

const FIELDS: usize = 18;
const UNKNOWN: f64 = -1.0;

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
    let mut fields = Vec::new();
    for (line, text) in data_lines(text) {
        fields.clear();
        fields.extend(text.split_whitespace());
        let place = builder.origin.line(line);
        add_job(&fields, &place, &mut builder).map_err(|error| error.at(&place))?;
    }
    builder.finish()
}

fn add_job(fields: &[&str], place: &Place, builder: &mut Builder) -> Result<()> {
    ensure(fields.len() >= FIELDS, format_args!("an SWF record has {FIELDS} fields, but this has {}", fields.len()))?;
    let field = |number: usize, name: &str| {
        let about = |error: Error| error.about(format_args!("the {name} of job `{}`", fields[0]));
        let value = Decimal::Unknown.parse(fields[number - 1]).map_err(about)?;
        ensure(value >= 0.0 || value == UNKNOWN, format_args!("`{value}` is negative")).map(|()| value).map_err(about)
    };
    let (release, runtime, allocated) = (field(2, "submit time")?, field(4, "run time")?, field(5, "processors")?);
    let processors = if allocated > 0.0 { allocated } else { field(8, "requested processors")? };
    let faults = [
        // Statuses 2 to 4 mark the parts of a job that another record sums up.
        (matches!(fields[10], "2" | "3" | "4"), "records skipped as parts of a swapped job"),
        (runtime == UNKNOWN, "jobs skipped for an unknown run time (-1)"),
        (runtime == 0.0, "jobs skipped for a run time of 0"),
        (processors <= 0.0, "jobs skipped for an unknown number of processors"),
        (release == UNKNOWN, "jobs skipped for an unknown submit time (-1)"),
    ];
    if let Some((_, fault)) = faults.into_iter().find(|&(found, _)| found) {
        builder.count_if(true, fault);
        return Ok(());
    }
    builder.count_if(!matches!(fields[16], "-1" | "0"), "jobs whose preceding job (field 17) is not waited for");
    let cores = builder.whole_cores(processors)?;
    builder.push(Task { cores, release, place: place.clone(), ..Task::timed(fields[0], runtime) })
}
