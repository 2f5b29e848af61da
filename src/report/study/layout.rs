//! A study arranged for drawing: runs by instance and solver, and each solver's label and colour.

use std::collections::HashMap;

use super::gap::{Gap, Reference};
use super::{Study, StudyRun};
use crate::error::{Error, Result, ensure};
use crate::report::chart::{Series, Style, shorten};
use crate::stats::Analysis;

/// The most solvers in a figure.
pub const SHOWN_SOLVERS: usize = 30;

/// A solver as figures show it.
pub struct Shown<'a> {
    /// Its position in the analysis.
    pub index: usize,
    pub label: String,
    pub style: Style,
    /// Its runs, each with its instance's position, in that order.
    pub runs: Vec<(usize, &'a StudyRun)>,
}

impl<'a> Shown<'a> {
    /// Its runs on the instance at a position, or on all.
    pub fn runs_on(&self, instance: Option<usize>) -> &[(usize, &'a StudyRun)] {
        let first_from = |position: usize| self.runs.partition_point(|&(on, _)| on < position);
        instance.map_or(&self.runs, |position| &self.runs[first_from(position)..first_from(position + 1)])
    }

    /// Values under its label and in its style.
    pub fn series<T>(&self, values: impl IntoIterator<Item = T>) -> Series<'_, T> {
        Series::new(&self.label, self.style, values)
    }
}

pub struct Layout<'a> {
    pub study: &'a Study,
    pub analysis: &'a Analysis,
    /// The solvers in the figures, best first.
    pub solvers: Vec<Shown<'a>>,
    /// What gaps are measured from, instance by instance.
    pub references: Vec<Reference>,
}

impl<'a> Layout<'a> {
    pub fn new(study: &'a Study, analysis: &'a Analysis) -> Result<Self> {
        const FOREIGN: &str = "the analysis is not that of this study's runs";
        let analysed: usize = analysis.solvers.iter().map(|standing| standing.runs).sum();
        ensure(analysed == study.runs.len() && analysed > 0, FOREIGN)?;
        let mut solvers = shown(analysis);
        let rows: HashMap<&str, usize> =
            solvers.iter().map(|each| &*analysis.solvers[each.index].solver).zip(0..).collect();
        let positions: HashMap<&str, usize> = analysis.instances.iter().map(|each| &*each.instance).zip(0..).collect();
        let mut references: Vec<Reference> = analysis.instances.iter().map(Reference::new).collect();
        for run in &study.runs {
            let position = *positions.get(&*run.outcome.instance).ok_or_else(|| Error::new(FOREIGN))?;
            references[position].tighten(run.outcome.bound);
            if let Some(&row) = rows.get(&*run.outcome.solver) {
                solvers[row].runs.push((position, run));
            }
        }
        solvers.iter_mut().for_each(|solver| solver.runs.sort_by_key(|(position, _)| *position));
        Ok(Self { study, analysis, solvers, references })
    }

    /// A solver's full name.
    pub fn name(&self, solver: &Shown) -> &'a str {
        &self.analysis.solvers[solver.index].solver
    }

    /// The gaps of a solver's runs on one instance, or on all.
    pub fn gaps(&self, solver: &Shown, instance: Option<usize>, gap: Gap) -> Vec<f64> {
        solver.runs_on(instance).iter().map(|(on, run)| self.references[*on].measure(gap, run.outcome.value)).collect()
    }

    /// Says so if some solvers are not shown.
    pub fn omission(&self) -> Option<String> {
        let (shown, all) = (self.solvers.len(), self.analysis.solvers.len());
        (shown < all).then(|| format!("Figures and tables of results show {shown} of the {all} solvers, by mean rank."))
    }
}

/// The best-ranked solvers, and the control wherever it ranks.
fn shown<'a>(analysis: &Analysis) -> Vec<Shown<'a>> {
    let name = |index: usize| &analysis.solvers[index].solver;
    let mut order = analysis.order();
    let rest = order.split_off(SHOWN_SOLVERS.min(order.len()));
    order.extend(rest.into_iter().find(|&index| Some(name(index)) == analysis.control.as_ref()));
    let labels: Vec<String> = order.iter().map(|&index| shorten(name(index))).collect();
    let solver = |(row, (&index, label)): (usize, (&usize, &String))| {
        // Long names that differ only in the middle are told apart by their row in the summary.
        let is_shared = labels.iter().filter(|other| *other == label).count() > 1;
        let label = if is_shared { format!("{label} #{}", row + 1) } else { label.clone() };
        // Colours follow the listed order, not the ranks, so that they stay the same from study to study.
        let style = Style::nth(order.iter().filter(|&&other| other < index).count());
        Shown { index, label, style, runs: Vec::new() }
    };
    order.iter().zip(&labels).enumerate().map(solver).collect()
}
