//! The rank plot: mean ranks, and bars that join the solvers that the tests do not separate.

use std::collections::HashMap;

use super::layout::Layout;
use crate::report::chart::{Anchor, Axis, INK, Plot, Style};
use crate::report::page::Figure;
use crate::stats::{Analysis, Basis, cliques};

const RANK_WIDTH: f64 = 38.0;
const GROUP_WIDTH: f64 = 11.0;

pub fn figure(layout: &Layout) -> Option<Figure> {
    let Layout { analysis, solvers, .. } = layout;
    let ranks: Vec<f64> =
        solvers.iter().map(|solver| analysis.solvers[solver.index].mean_rank).collect::<Option<_>>()?;
    if solvers.len() < 2 || (analysis.pairs.is_empty() && analysis.instances.len() > 1) {
        return None;
    }
    let is_joined: HashMap<[usize; 2], bool> = match &analysis.instances[..] {
        [only] => only.pairs.iter().map(|pair| (pair.indexes, pair.better.is_none())).collect(),
        _ => analysis.pairs.iter().map(|pair| (pair.indexes, pair.better.is_none())).collect(),
    };
    let untested_are_joined = analysis.control.is_none() && analysis.pairs.is_empty() && layout.omission().is_none();
    let groups = cliques(solvers.len(), |one, other| {
        let [one, other] = [solvers[one].index, solvers[other].index];
        *is_joined.get(&[one, other]).or(is_joined.get(&[other, one])).unwrap_or(&untested_are_joined)
    });

    let last = ranks.iter().copied().fold(solvers.len() as f64, f64::max);
    let title = if analysis.pairs.is_empty() { "Rank of the median (1 is best)" } else { "Mean rank (1 is best)" };
    let labels: Vec<&str> = solvers.iter().map(|solver| solver.label.as_str()).collect();
    let mut plot = Plot::rows(Axis::between(title, 1.0, last), &labels, RANK_WIDTH + GROUP_WIDTH * groups.len() as f64);
    let right = plot.left + plot.width;
    for (row, (solver, &rank)) in solvers.iter().zip(&ranks).enumerate() {
        let (x, y, pen) = (plot.x(rank), plot.row(row), Style::plain(solver.style.color));
        plot.svg.line(&[[plot.left, y], [x, y]], pen, 1.5);
        plot.svg.markers([[x, y]], pen, 1.0);
        plot.svg.text([right + RANK_WIDTH, y], Anchor::End, &format!("{rank:.2}"));
    }
    for (column, group) in groups.iter().enumerate() {
        let x = right + RANK_WIDTH + GROUP_WIDTH * (column + 1) as f64;
        let members: Vec<[f64; 2]> = group.iter().map(|&row| [x, plot.row(row)]).collect();
        for (rows, ends) in group.windows(2).zip(members.windows(2)) {
            let passes_others = rows[1] > rows[0] + 1;
            plot.svg.line(ends, if passes_others { Style::plain(INK).dotted() } else { Style::plain(INK) }, 1.6);
        }
        plot.svg.markers(members, Style::plain(INK), 1.0);
    }
    Some(Figure::new("ranks", caption(analysis), plot.finish()))
}

fn caption(analysis: &Analysis) -> String {
    let tests = if analysis.pairs.is_empty() { "the tests on this instance" } else { "Wilcoxon's tests" };
    let mut caption = format!("Dots on one line, at the right, mark solvers that {tests} do not separate (Holm, 5%).");
    if let Some(control) = &analysis.control {
        caption += &format!(" Only pairs with the control, {control}, are tested.");
    }
    if !analysis.pairs.is_empty() && analysis.verdict.basis != Basis::Instances {
        caption += " With so few instances they cannot separate any.";
    }
    caption
}
