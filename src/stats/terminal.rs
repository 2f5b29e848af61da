//! An analysis as a terminal shows it.

use std::fmt;

use super::{ALPHA, Analysis, Standing};
use crate::model::Sense;
use crate::search::{Guide, Init};
use crate::text::{NO_FIGURE, count, percent, printable, significant};

/// The most solvers that the table lists.
const LISTED: usize = 50;

impl Analysis {
    /// The size of the study and its direction, in a sentence.
    pub fn outline(&self) -> String {
        let runs = self.solvers.iter().map(|standing| standing.runs).sum();
        let direction = match self.sense {
            Some(Sense::Min) => "Lower values are better",
            Some(Sense::Max) => "Higher values are better",
            None => "Lower values are better on some instances and higher on others, as each one's sense says",
        };
        let (solvers, instances) = (count(self.solvers.len(), "solver"), count(self.instances.len(), "instance"));
        format!("{solvers}, {instances}, {}. {direction}.", count(runs, "run"))
    }

    /// The tests of all solvers at once, in a sentence.
    pub(crate) fn omnibus(&self) -> Option<String> {
        let (friedman, ratio) = (self.friedman?, self.iman_davenport?);
        let f = if ratio.f.is_finite() { significant(ratio.f, 4) } else { "infinite".to_owned() };
        Some(format!(
            "Friedman chi-square {} (p {}); Iman-Davenport F {f} (p {}); Nemenyi's critical difference {:.2}.",
            significant(friedman.chi2, 4),
            p_value(friedman.p),
            p_value(ratio.p),
            self.critical_difference?,
        ))
    }

    /// Whether any run's starting value is known.
    pub(crate) fn has_starts(&self) -> bool {
        self.instances.iter().flat_map(|instance| &instance.solvers).any(|cell| cell.start.is_some())
    }

    /// What the summary's columns on starts mean, if it has them.
    pub(crate) fn starts_legend(&self) -> Option<&'static str> {
        self.has_starts().then_some(match self.instances.len() {
            1 => "Start is a search's first value, and gain how much it improved on that; both are medians.",
            _ => "Gap at start is how far from the best a search began, and gain how much it improved on that start.",
        })
    }

    /// The headings of the summary table, and a row for each of `solvers`.
    pub(crate) fn summary(&self, solvers: &[usize]) -> (Vec<String>, Vec<Vec<String>>) {
        let only = (self.instances.len() == 1).then(|| &self.instances[0]);
        let middle = if only.is_some() { ["Median", "Best", "Worst"] } else { ["Mean rank", "Best on", "Gap to best"] };
        let start = if only.is_some() { "Start" } else { "Gap at start" };
        let (shows_help, shows_starts) = (self.solvers.iter().any(|own| own.init.is_some()), self.has_starts());
        let headings = ["Solver"].into_iter().chain(middle).chain(["Runs", "Failed"]);
        let headings = headings.chain(["Starts from", "Guided"].into_iter().filter(|_| shows_help));
        let headings =
            headings.chain([start, "Gain"].into_iter().filter(|_| shows_starts)).map(str::to_owned).collect();
        let row = |&index: &usize| {
            let Standing { solver, runs, failed, mean_rank, best_on, gap_to_best, gap_at_start, gain, init, guide } =
                &self.solvers[index];
            let [first, second, third] = match only.and_then(|instance| instance.cell(index)) {
                Some(cell) => [cell.median, cell.best, cell.worst].map(|value| significant(value, 6)),
                None => [
                    mean_rank.map_or_else(|| NO_FIGURE.to_owned(), |rank| format!("{rank:.2}")),
                    format!("{best_on} of {}", self.ranked_instances),
                    percent(*gap_to_best),
                ],
            };
            let help = [
                init.map_or(NO_FIGURE, |init| if init == Init::Heuristic { "heuristic" } else { "random" }),
                guide.map_or(NO_FIGURE, |guide| if guide == Guide::Problem { "yes" } else { "no" }),
            ];
            let value = only.and_then(|instance| instance.cell(index)?.start);
            let start = value.map_or_else(|| percent(*gap_at_start), |value| significant(value, 6));
            let mut row =
                vec![printable(solver).into_owned(), first, second, third, runs.to_string(), failed.to_string()];
            row.extend(help.map(str::to_owned).into_iter().filter(|_| shows_help));
            row.extend([start, percent(*gain)].into_iter().filter(|_| shows_starts));
            row
        };
        (headings, solvers.iter().map(row).collect())
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n", self.outline())?;
        let order = self.order();
        let (headings, rows) = self.summary(&order[..order.len().min(LISTED)]);
        write_table(out, &[vec![headings], rows].concat())?;
        if order.len() > LISTED {
            writeln!(out, "and {} more", order.len() - LISTED)?;
        }
        self.starts_legend().iter().try_for_each(|legend| writeln!(out, "{legend}"))?;
        if let Some(omnibus) = self.omnibus() {
            writeln!(out, "\n{omnibus}")?;
        }
        writeln!(out)?;
        self.verdict.text.iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        self.verdict.notes.iter().try_for_each(|note| writeln!(out, "Note: {note}"))
    }
}

/// Names on the left, figures on the right.
fn write_table(out: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    const WIDEST: usize = 60;
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    for row in rows {
        write!(out, "{:<1$}", row[0], widths[0])?;
        row.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(out, "  {cell:>width$}"))?;
        writeln!(out)?;
    }
    Ok(())
}

/// A p-value, with enough digits to tell on which side of the significance level it lies.
pub(crate) fn p_value(p: f64) -> String {
    let keeps_side = |text: &String| text.parse().is_ok_and(|shown: f64| (shown < ALPHA) == (p < ALPHA));
    if p < 1e-300 {
        return "<1e-300".to_owned();
    }
    (2..17).map(|digits| significant(p, digits)).find(keeps_side).unwrap_or_else(|| p.to_string())
}

#[cfg(test)]
mod tests {
    use super::p_value;

    #[test]
    fn a_p_value_is_not_rounded_across_the_level() {
        assert_eq!([0.049_96, 0.043_94, 0.0].map(p_value), ["0.04996", "0.044", "<1e-300"]);
    }
}
