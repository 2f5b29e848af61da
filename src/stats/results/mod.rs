//! Anyone's table of results, long or wide, as observations.

mod cells;
mod long;
mod wide;

use std::path::Path;

use super::Observation;
use crate::error::Result;
use crate::formats::table::{Column, Row, Table};
use crate::model::Sense;
use crate::text::{count, list, printable};

const INSTANCE: [&str; 9] =
    ["instance", "instances", "instance name", "dataset", "problem", "benchmark", "workload", "workflow", "function"];
const SOLVER: [&str; 8] =
    ["solver", "solver name", "algorithm", "method", "algo", "heuristic", "optimizer", "scheduler"];
const VALUE: [&str; 5] = ["value", "result", "score", "fitness", "objective"];
/// Columns that tell the runs of one solver on one instance apart.
const REPETITION: [&str; 7] = ["run", "seed", "rep", "repetition", "replicate", "trial", "fold"];
/// The name of the instance in a table that has only one and does not name it.
const ONLY_INSTANCE: &str = "all runs";

/// How to read a table of results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Which way is better, where no `sense` column says.
    pub sense: Sense,
    /// The column to compare, if it is not `value`.
    pub value: Option<String>,
}

/// The runs in a CSV file.
///
/// A long table has a row per run, with columns `instance`, `solver` and `value`, and perhaps `sense`,
/// `feasible`, `seconds`, `evaluations` and `bound`. A wide table has a column per solver.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// The runs.
    pub runs: Vec<Observation>,
    /// The heading of the column compared, unless that is `value`.
    pub measure: Option<String>,
    /// What the reader assumed or passed over.
    pub notes: Vec<String>,
}

impl Results {
    /// Reads a long or a wide table.
    ///
    /// # Errors
    /// With the line and the cause, if a cell cannot be read or the table could be meant in two ways.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let table = Table::read(path, &[&INSTANCE[..], &SOLVER, &VALUE, &REPETITION].concat())?;
        if table.rows().len() == 0 {
            return Err(table.place().error("there are no rows of results below the header"));
        }
        let shared = Shared::find(&table, options.sense)?;
        // In a wide table a solver may itself be called `heuristic`.
        let has_value = options.value.is_some() || table.column(&VALUE[..1])?.is_some();
        let is_long = has_value || table.column(&SOLVER)?.is_some_and(|solver| !cells::holds_values(&table, &solver));
        let mut results = if is_long { long::read(&table, shared, options) } else { wide::read(&table, shared) }?;
        let overruled = results.runs.iter().filter(|run| run.sense == Sense::Min).count();
        if options.sense == Sense::Max && overruled > 0 {
            results.notes.push(format!("The `sense` column is obeyed: it minimises {}.", count(overruled, "run")));
        }
        Ok(results)
    }

    fn note_skipped(&mut self, reason: &str, labels: Vec<&str>) {
        let labels = list(labels.into_iter().map(|label| format!("`{}`", printable(label))));
        self.notes.extend((!labels.is_empty()).then(|| format!("Passed over, as {reason}: {labels}.")));
    }
}

/// The columns that mean the same in both layouts.
struct Shared {
    instance: Option<Column>,
    repetitions: Vec<Column>,
    sense: Option<Column>,
    default_sense: Sense,
}

impl Shared {
    fn find(table: &Table, default_sense: Sense) -> Result<Self> {
        let repetitions =
            REPETITION.iter().filter_map(|name| table.column(&[name]).transpose()).collect::<Result<_>>()?;
        Ok(Self { instance: table.column(&INSTANCE)?, repetitions, sense: table.column(&["sense"])?, default_sense })
    }

    /// The columns that are none of these, nor of `taken`.
    fn others(&self, table: &Table, taken: &[Option<&Column>]) -> Vec<Column> {
        let own = self.instance.iter().chain(&self.repetitions).chain(&self.sense);
        let taken: Vec<usize> = own.chain(taken.iter().copied().flatten()).map(Column::index).collect();
        let free = (0..table.headings().count()).filter(|index| !taken.contains(index));
        free.map(|index| table.column_at(index)).collect()
    }

    /// A row's instance and sense, in an observation that lacks the rest.
    fn start(&self, row: Row) -> Result<Observation> {
        let instance =
            self.instance.as_ref().map_or_else(|| Ok(ONLY_INSTANCE.to_owned()), |column| cells::name(row, column))?;
        let sense = self.sense.as_ref().map_or(Ok(None), |column| cells::sense(row, column))?;
        Ok(Observation { instance, sense: sense.unwrap_or(self.default_sense), ..Observation::default() })
    }

    /// The row's instance and run numbers.
    fn labels<'a>(&self, row: Row<'a>) -> impl Iterator<Item = &'a str> {
        self.instance.iter().chain(&self.repetitions).map(move |column| row.text(column))
    }

    /// The row's label, if it is one such as `Average`.
    fn summary_label<'a>(&self, row: Row<'a>) -> Option<&'a str> {
        self.labels(row).find(|label| cells::is_summary(label))
    }
}
