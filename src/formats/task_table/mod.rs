//! A table with a row for each task, as people type it or as [Nextflow](nextflow), [Slurm](sacct) and
//! [Alibaba](alibaba) write it.

mod alibaba;
mod columns;
mod headings;
mod leftovers;
mod nextflow;
mod reader;
mod sacct;

use columns::{Columns, Preset};
pub(super) use headings::known_headings;
use itertools::{Either, Itertools};
use reader::Reader;

use super::ReadOptions;
use super::builder::Builder;
use super::table::{Table, heading, is_missing};
use crate::Result;
use crate::document::Node;
use crate::model::Workload;

/// One program's way to write a table.
struct Dialect {
    /// Whether a table is its, given the user's `columns`.
    wrote: fn(&Table, &Node) -> bool,
    headings: fn(&Table) -> Preset,
    /// Whether its memory is a share of a machine.
    has_shares: bool,
    /// Adds the rows, and gives the positions of the columns that it has read besides the keys'.
    add_rows: for<'a> fn(Reader<'a, '_>, &mut Builder<'a>) -> Result<Vec<usize>>,
}

const PLAIN: Dialect = Dialect { wrote: |_, _| true, headings: |_| &[], has_shares: false, add_rows };

/// `mapping` is the workload's `columns`.
pub(super) fn read<'a>(
    table: &'a Table,
    mapping: &Node,
    options: &ReadOptions,
    mut builder: Builder<'a>,
) -> Result<Workload> {
    let dialects = [nextflow::DIALECT, sacct::DIALECT, alibaba::DIALECT];
    let dialect = dialects.into_iter().find(|dialect| (dialect.wrote)(table, mapping)).unwrap_or(PLAIN);
    let mut columns = Columns::choose(table, mapping, &options.task_keys, (dialect.headings)(table))?;
    columns.detect_links(&mut builder.notes)?;
    columns.require_amounts(options.limits_ram)?;
    columns.distrust_shares(dialect.has_shares, options.limits_ram, &mut builder.notes)?;
    if columns.get("runtime").or(columns.get("end")).is_some() {
        builder.has_runtimes();
    }
    let read = (dialect.add_rows)(Reader::new(table, &columns, &options.task_keys)?, &mut builder)?;
    let unused = columns.unused().filter(|column| !read.contains(&column.index()));
    let unused = unused.map(|column| table.heading(&column)).join(", ");
    builder.notes.extend((!unused.is_empty()).then(|| format!("columns not used: {unused}")));
    builder.finish()
}

fn add_rows<'a>(reader: Reader<'a, '_>, builder: &mut Builder<'a>) -> Result<Vec<usize>> {
    let total = total_row(&reader);
    builder.count_if(total.is_some(), "rows of totals left out");
    for (index, row) in reader.table.rows().enumerate().take(total.unwrap_or(usize::MAX)) {
        let name = reader.name(index, row)?;
        if reader.has_not_run(index, row) {
            reader.link(row, &name, builder)?;
            builder.omit(name, row.place(), "tasks skipped for having no start or no end")?;
        } else {
            reader.add(index, row, reader.task(index, row, name, builder)?, builder)?;
        }
    }
    Ok(Vec::new())
}

/// The last row, if it is unnamed or named `Total` and its work is the sum of the others'.
fn total_row(reader: &Reader) -> Option<usize> {
    let mut rows = reader.table.rows().enumerate();
    let last = rows.next_back()?;
    let label = heading::normal(last.1.text(reader.columns.get("name").unwrap_or(&reader.table.column_at(0))));
    ["", "total", "totals", "sum", "grandtotal"].contains(&label.as_str()).then_some(())?;
    let work = |(index, row)| reader.length(index, row).ok().flatten();
    let (total, sum) = (work(last)?, rows.clone().map(work).sum::<Option<f64>>()?);
    (rows.len() > 1 && (total - sum).abs() <= 1e-3 * sum).then_some(rows.len())
}

/// The names in a cell: apart by spaces, or by commas or semicolons if it has any, or a list as Python or JSON has
/// it. A cell that `is_name` as a whole stays whole.
fn names_in(cell: &str, is_name: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    const MARKS: [char; 3] = [',', ';', '|'];
    let whole = is_name(cell);
    let inside = |[open, close]: [char; 2]| cell.strip_prefix(open)?.strip_suffix(close);
    let bare = [['[', ']'], ['{', '}'], ['(', ')']].into_iter().find_map(inside).unwrap_or(cell).trim();
    let list = if whole || is_missing(cell) || cell == "set()" { "" } else { bare };
    let is_quote = |&quote: &char| matches!(quote, '\'' | '"') && !list.contains(&format!("{quote}:"));
    let names = match list.chars().next().filter(is_quote) {
        Some(quote) => Either::Left(list.split(quote).skip(1).step_by(2)),
        None => {
            let marked = list.contains(MARKS);
            let parts =
                list.split(move |letter: char| if marked { MARKS.contains(&letter) } else { letter.is_whitespace() });
            Either::Right(parts.map(|part| part.trim().trim_matches(['\'', '"'])))
        }
    };
    names.chain(whole.then_some(cell)).filter(|name| !name.is_empty())
}
