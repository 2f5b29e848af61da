//! The output of Slurm's `sacct`, aligned or `--parsable`, by its manual page.

use super::Dialect;
use super::reader::Reader;
use crate::Result;
use crate::document::Node;
use crate::formats::builder::Builder;
use crate::formats::table::{Column, Row, Table, is_missing};
use crate::model::units::{BINARY_SIZE, Decimal, Scale};
use crate::model::{Resources, Task};

pub(super) const DIALECT: Dialect = Dialect {
    wrote,
    headings: |_| {
        &[
            ("name", "JobID|JobIDRaw"),
            ("group", "JobName"),
            ("runtime", "Elapsed|ElapsedRaw"),
            ("start", "Start"),
            ("end", "End"),
            ("release", "Submit|Eligible"),
            ("cores", "AllocCPUS|NCPUS|ReqCPUS"),
            ("ram", "ReqMem|MaxRSS"),
            ("deadline", ""),
        ]
    },
    has_shares: false,
    add_rows,
};

/// `job_id` and `elapsed` may be anyone's, so a looser spelling needs a field that only Slurm has.
fn wrote(table: &Table, _: &Node) -> bool {
    const OWN: [&str; 7] = ["ElapsedRaw", "AllocCPUS", "ReqCPUS", "ReqMem", "MaxRSS", "AllocTRES", "ReqTRES"];
    let has = |names: &[&str]| table.column(names).is_ok_and(|column| column.is_some());
    (table.has_any(&ID) && table.has_any(&["Elapsed", "State", "NCPUS"])) || (has(&ID) && has(&OWN))
}

const ID: [&str; 2] = ["JobID", "JobIDRaw"];

/// The fields that no task key stands for.
struct Fields {
    id: Option<Column>,
    state: Option<Column>,
    start: Option<Column>,
    nodes: Option<Column>,
    /// Trackable resources: `cpu=4,mem=16G,node=1,gres/gpu=2`.
    tres: Option<Column>,
    /// Only steps have it.
    peak: Option<Column>,
}

fn add_rows<'a>(mut reader: Reader<'a, '_>, builder: &mut Builder<'a>) -> Result<Vec<usize>> {
    let (table, columns) = (reader.table, reader.columns);
    let chooses_ram = columns.mapping.get("ram").is_some();
    let is_peak = |column: &Column| !chooses_ram || columns.get("ram").is_some_and(|ram| ram.index() == column.index());
    let fields = Fields {
        id: table.column(&ID)?,
        state: table.column(&["State"])?,
        start: table.column(&["Start"])?,
        nodes: table.column(&["NNodes", "AllocNodes", "ReqNodes"])?,
        tres: table.column(&["AllocTRES", "ReqTRES"])?,
        peak: table.column(&["MaxRSS"])?.filter(is_peak),
    };
    reader.sizes = None;
    columns.get("runtime").inspect(|elapsed| elapsed.assume_minutes_first());
    // The last job, if it asked for no memory: its steps then say what it used.
    let mut unsized_job = None;
    for (index, row) in table.rows().enumerate() {
        if let Some((job, _)) =
            cell(row, &fields.id).split_once('.').filter(|(job, _)| job.starts_with(char::is_numeric))
        {
            builder.count_if(true, "job steps, which are no jobs");
            if let Some(((_, task), peak)) = unsized_job.filter(|&(id, _)| id == job).zip(fields.peak.as_ref()) {
                let task: &mut Task = &mut builder.tasks[task];
                task.ram = task.ram.max(size(row, peak, row.text(peak), Scale::BYTES)?);
            }
        } else if let Some(reason) = fields.omission(&reader, index, row)? {
            builder.count_if(true, reason);
        } else {
            let mut task = reader.task(index, row, reader.name(index, row)?, builder)?;
            fields.fill(&reader, row, &mut task, builder)?;
            unsized_job = (task.ram == 0.0).then_some((cell(row, &fields.id), builder.tasks.len()));
            reader.add(index, row, task, builder)?;
        }
    }
    builder.number_repeats();
    let Fields { state, start, nodes, tres, peak, .. } = fields;
    Ok([state, start, nodes, tres, peak].iter().flatten().map(Column::index).collect())
}

fn cell<'a>(row: Row<'a>, column: &Option<Column>) -> &'a str {
    column.as_ref().map_or("", |column| row.text(column))
}

/// Slurm's `G` is 2^30 bytes. Some versions write `0?` for no request.
fn size(row: Row, column: &Column, text: &str, bare: Scale) -> Result<f64> {
    if is_missing(text) || text.ends_with('?') {
        return Ok(0.0);
    }
    BINARY_SIZE.parse(text, Decimal::Point, bare).map_err(|error| row.error(column, error))
}

impl Fields {
    /// Why a job has no runtime to plan with. One that failed or timed out did hold its cores.
    fn omission(&self, reader: &Reader, index: usize, row: Row) -> Result<Option<&'static str>> {
        let (state, length) = (&*cell(row, &self.state).to_ascii_uppercase(), reader.length(index, row)?);
        let is_instant = length == Some(0.0) && !["COMPLETED", "CD", "FAILED", "F"].contains(&state);
        let never_ran = matches!(state, "PENDING" | "PD")
            || matches!(cell(row, &self.start), "None" | "Unknown")
            || reader.columns.get("cores").is_some_and(|cores| row.text(cores) == "0");
        Ok(if never_ran || is_instant {
            Some("jobs skipped as they never ran")
        } else if matches!(state, "RUNNING" | "R" | "SUSPENDED" | "S") || reader.has_not_run(index, row) {
            Some("jobs skipped as they have not ended")
        } else {
            None
        })
    }

    fn fill(&self, reader: &Reader, row: Row, task: &mut Task, builder: &mut Builder) -> Result<()> {
        let is_open = |key| reader.columns.mapping.get(key).is_none();
        let (mut nodes, mut allocated) =
            (self.nodes.as_ref().map_or(Ok(None), |nodes| row.optional_number(nodes))?, None);
        if let Some(tres) = &self.tres {
            if row.text(tres).ends_with('+') {
                return Err(row.error(tres, "sacct has cut this short; run it with `--parsable2`"));
            }
            for (key, value) in row.text(tres).split(',').filter_map(|pair| pair.split_once('=')) {
                let number = || Decimal::Point.parse(value).map_err(|error| row.error(tres, error));
                match key {
                    "cpu" if is_open("cores") => task.cores = number().and_then(|cores| builder.whole_cores(cores))?,
                    "mem" if is_open("ram") => allocated = Some(size(row, tres, value, Scale::MEBIBYTES)?),
                    "gres/gpu" if is_open("gpu") => task.resources = Resources::of([("gpu", number()?)]),
                    "node" => nodes = Some(number()?),
                    _ => {}
                }
            }
        }
        let requested = |column: &Column| {
            // Before Slurm 21.08, a last letter says whether it is for each core or each node.
            let text = row.text(column);
            let per_node = text.ends_with('n');
            builder.count_if(per_node && nodes.is_none(), "jobs taken to have one node, as there is no `NNodes`");
            let shares =
                if text.ends_with('c') { task.cores.into() } else { nodes.filter(|_| per_node).unwrap_or(1.0) };
            let bare = if self.peak.as_ref().is_some_and(|peak| peak.index() == column.index()) {
                Scale::BYTES
            } else {
                Scale::MEBIBYTES
            };
            size(row, column, text.trim_end_matches(['c', 'n']), bare).map(|size| size * shares)
        };
        task.ram = allocated.map(Ok).or_else(|| reader.columns.get("ram").map(requested)).unwrap_or(Ok(0.0))?;
        Ok(())
    }
}
