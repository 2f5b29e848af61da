//! Files of bare numbers: ETC matrices and length lists.

mod grid;

pub(super) use grid::is_bare_numbers;
use grid::{Grid, Parting};

use super::builder::Builder;
use super::table::is_number;
use super::{Format, ReadOptions};
use crate::error::ensure;
use crate::model::units::{Decimal, Seconds};
use crate::model::{MAX_VMS, Task, Workload};
use crate::text::excerpt;
use crate::{Error, Place, Result};

const SAY_WHICH: &str = "add `--format etc` for an ETC matrix, or `--format lengths` for a list of lengths in MI";

struct Reader<'a> {
    grid: Grid<'a>,
    options: &'a ReadOptions,
    builder: Builder<'a>,
}

/// With no format in the `options`, decides between the two and says so, or refuses to.
pub(super) fn read<'a>(text: &'a str, options: &'a ReadOptions, builder: Builder<'a>) -> Result<Workload> {
    let mut reader = Reader { grid: Grid::new(text), options, builder };
    reader.read().map_err(|error| error.at(&reader.builder.origin))?;
    reader.builder.finish()
}

impl Reader<'_> {
    fn read(&mut self) -> Result<()> {
        self.settle_parting()?;
        self.grid.take_numbered_header();
        self.builder.notes.extend(self.grid.title.map(|(line, _)| {
            format!("line {line} was passed over as a title or header; only the order of the numbers counts")
        }));
        if let Some((tasks, machines)) = self.sizes()? {
            return self.add_sized(tasks, machines);
        }
        let Some(width) = self.grid.rows().next().map(|(_, cells)| cells.count()) else { return Ok(()) };
        if let Some((line, cells)) = self.grid.rows().find(|(_, cells)| cells.clone().count() != width) {
            return Err(self
                .place(line)
                .error(format!("this row has {} cells, but the first has {width}", cells.count())));
        }
        if width > 1 { self.add_rows(width) } else { self.add_column() }
    }

    fn place(&self, line: usize) -> Place {
        self.builder.origin.line(line)
    }

    fn machines(&self) -> Option<usize> {
        self.options.machines.or(self.options.vms.filter(|&vms| vms > 0))
    }

    fn is_lengths(&self) -> bool {
        self.options.format == Some(Format::Lengths)
    }

    /// Decides lines such as `14,16` or `27 500`, which are one number or two.
    fn settle_parting(&mut self) -> Result<()> {
        let Some(width) = self.grid.width_if_commas_part() else {
            if self.is_lengths() && !self.grid.is_indexed(Parting::Spaces) && self.grid.lines_are_numbers() {
                self.grid.parting = Parting::Nothing;
            }
            return Ok(());
        };
        let fits_machines = self.machines().is_none_or(|machines| machines == width);
        if self.grid.is_indexed(Parting::SpacesAndCommas) || (fits_machines && !self.is_lengths()) {
            let may_be_thousands = Decimal::shown_by(self.grid.cells()) != Decimal::Comma;
            let in_doubt = self.options.format.is_none() && self.machines().is_none() && may_be_thousands;
            let first = excerpt(self.grid.lines[0].1);
            ensure(!in_doubt, format_args!("`{first}` is one number or {width}; {SAY_WHICH}"))?;
            self.grid.parting = Parting::SpacesAndCommas;
        }
        Ok(())
    }

    /// A first line of `tasks machines`, perhaps with a third number that is not used.
    fn sizes(&self) -> Result<Option<(usize, usize)>> {
        let mut rows = self.grid.rows();
        let Some((line, cells)) = rows.next().filter(|_| !self.is_lengths()) else { return Ok(None) };
        let first: Option<Vec<usize>> = cells.take(4).map(|cell| cell.parse().ok()).collect();
        let Some(first @ (&[tasks, machines] | &[tasks, machines, _])) = first.as_deref() else { return Ok(None) };
        let sizes = Some((tasks, machines));
        if rows.clone().next().is_some_and(|(_, cells)| cells.count() != first.len()) {
            return Ok(sizes);
        }
        // It is as wide as the rows, and may be one of them.
        let could_be_sizes = machines == first.len() && first.get(2).is_none_or(|&third| third == 0) && rows.len() > 0;
        if could_be_sizes && tasks > rows.len() {
            let short = format!("{tasks} tasks x {machines} machines are stated, but only {} rows follow", rows.len());
            return Err(self
                .place(line)
                .error(format!("{short}; if this line is a task, write its {tasks} as {tasks}.0")));
        }
        Ok(sizes.filter(|_| could_be_sizes && tasks == rows.len()))
    }

    /// The numbers after each row's `labels`, with their lines. `unshown` is the mark if they show none.
    fn values(&self, labels: usize, unshown: Decimal) -> Result<Vec<(usize, f64)>> {
        let decimal =
            Some(Decimal::shown_by(self.grid.cells())).filter(|&shown| shown != Decimal::Unknown).unwrap_or(unshown);
        let value = |line, cell| match decimal.parse(cell).and_then(Seconds::try_from) {
            Ok(Seconds(value)) => Ok((line, value)),
            Err(error) => Err(error.at(&self.place(line))),
        };
        self.grid.rows().flat_map(|(line, cells)| cells.skip(labels).map(move |cell| value(line, cell))).collect()
    }

    fn add_sized(&mut self, tasks: usize, machines: usize) -> Result<()> {
        let (line, _) = self.grid.lines.remove(0);
        let (needed, found) = (tasks as u128 * machines as u128, self.grid.cells().count());
        if needed != found as u128 {
            let stated = format!("{tasks} tasks x {machines} machines need {needed} times");
            return Err(self.place(line).error(format!("{stated}, but the file has {found}")));
        }
        self.add_matrix(0, machines)
    }

    /// A row for each task, perhaps with a label or an index before its numbers.
    fn add_rows(&mut self, width: usize) -> Result<()> {
        let indexed = self.grid.is_indexed(self.grid.parting);
        let labels = usize::from(match (self.options.format, self.machines()) {
            _ if self.grid.is_labelled() => true,
            (Some(Format::Lengths), _) => indexed,
            (Some(_), machines) => indexed && machines == Some(width - 1),
            (None, machines) if indexed && machines != Some(width) => {
                return Err(Error::new(format!("the first column counts up, so it may number the tasks; {SAY_WHICH}")));
            }
            (None, _) => false,
        });
        if self.is_lengths() {
            ensure(width - labels == 1, format_args!("a length list has one number on a line, but this has {width}"))?;
            return self.add_lengths(labels);
        }
        if self.options.format.is_none() {
            ensure(width - labels > 1, format_args!("there is one column of numbers beside the labels; {SAY_WHICH}"))?;
            self.note_matrix(self.grid.lines.len(), width - labels);
        }
        self.add_matrix(labels, width - labels)
    }

    fn add_column(&mut self) -> Result<()> {
        if self.options.format.map_or_else(|| self.judge(), Ok)? == Format::Lengths {
            return self.add_lengths(0);
        }
        let machines = self.machines().ok_or_else(|| Error::new("an ETC matrix in one column needs `--machines`"))?;
        self.add_matrix(0, machines)
    }

    fn note_matrix(&mut self, tasks: usize, machines: usize) {
        self.builder.notes.push(format!("read as an ETC matrix of {tasks} tasks x {machines} machines"));
    }

    /// Lengths are counts, and so whole; measured times are not. `--machines` that divides the count suggests a
    /// matrix. The two signs must agree, and the reading is stated.
    fn judge(&mut self) -> Result<Format> {
        let count = self.grid.lines.len();
        let whole = self.values(0, Decimal::Point)?.iter().all(|(_, value)| value.fract() == 0.0);
        let fills_rows = |machines: usize| count.is_multiple_of(machines);
        let is_lengths = match self.options.machines {
            Some(machines) if !whole && fills_rows(machines) => {
                self.note_matrix(count / machines, machines);
                return Ok(Format::Etc);
            }
            Some(machines) => whole && !fills_rows(machines),
            None => whole || self.options.vms.is_some_and(|vms| !fills_rows(vms)),
        };
        let matrix = match self.machines() {
            Some(machines) if fills_rows(machines) => format!("{} tasks x {machines} machines", count / machines),
            Some(machines) => format!("a matrix for {machines} machines that is cut short"),
            None => "a matrix, which needs `--machines`".to_owned(),
        };
        ensure(is_lengths, format_args!("these {count} numbers could be {count} tasks, or {matrix}; {SAY_WHICH}"))?;
        self.builder.notes.push(format!("read as {count} task lengths in MI; for an ETC matrix add `--format etc`"));
        Ok(Format::Lengths)
    }

    /// The rows' labels if they are words, or else numbers from 0.
    fn names(&self, labels: usize) -> impl Iterator<Item = String> + use<> {
        let word = |label: &str| (labels > 0 && !is_number(label)).then(|| label.to_owned());
        let words: Option<Vec<_>> = self.grid.rows().map(|(_, mut cells)| word(cells.next()?)).collect();
        words.into_iter().flatten().chain((0..).map(|index: usize| index.to_string()))
    }

    fn add_lengths(&mut self, labels: usize) -> Result<()> {
        // Lengths are seldom fractions: `15,000` is thousands, and `15.000` is in doubt.
        let unshown =
            if self.grid.cells().any(|cell| cell.contains(',')) { Decimal::Point } else { Decimal::LikelyComma };
        self.values(labels, unshown)?.into_iter().zip(self.names(labels)).try_for_each(|((line, length), name)| {
            self.builder.push(Task { place: self.place(line), ..Task::new(name, length) })
        })
    }

    fn add_matrix(&mut self, labels: usize, machines: usize) -> Result<()> {
        ensure(
            (1..=MAX_VMS).contains(&machines),
            format_args!("a matrix has 1 to {MAX_VMS} machines, not {machines}"),
        )?;
        let given = self.machines().unwrap_or(machines);
        ensure(given == machines, format_args!("the matrix has times for {machines} machines, but {given} are given"))?;
        let times = self.values(labels, Decimal::Unknown)?;
        if let Some(&(line, _)) = times.last().filter(|_| !times.len().is_multiple_of(machines)) {
            let short = format!("the matrix is short: {} times do not fill rows of {machines} machines", times.len());
            return Err(self.place(line).error(short));
        }
        times.chunks(machines).zip(self.names(labels)).try_for_each(|(row, name)| {
            let task = Task::with_times(name, row.iter().map(|&(_, time)| time).collect::<Vec<_>>());
            self.builder.push(Task { place: self.place(row[0].0), ..task })
        })
    }
}
