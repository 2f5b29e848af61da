//! The figures of the whole study and of each instance.

use itertools::Itertools;

use super::convergence::{Convergence, ConvergenceTable};
use super::gap::Gap;
use super::layout::{Layout, Shown};
use crate::model::Sense;
use crate::report::chart::{Axis, Drawing, Series, box_plot, shorten};
use crate::report::front;
use crate::report::page::Figure;
use crate::stats::{InstanceAnalysis, median};

const BOXES: &str = "Boxes span the quartiles, with a bar at the median; whiskers reach 1.5 times that span.";
const CURVES: &str = "the median run, in a band between the quartiles. A dotted level is a solver's one answer.";

/// Gaps and convergence over all instances.
pub fn overall(layout: &Layout) -> Vec<Figure> {
    let gap = Gap::shared(&layout.references);
    let boxes = Figure::new("gaps", format!("All runs on all instances. {BOXES}"), gap_boxes(layout, None, gap));
    let caption = format!("Convergence, as the median over all instances of {CURVES}");
    let curves =
        Convergence::of_gaps(layout, gap).map(|curves| Figure::new("convergence", caption, curves.drawing(gap)));
    [boxes].into_iter().chain(curves).collect()
}

/// The box plot, convergence and fronts of the instance at `position`. Its convergence is added to `csv` too.
pub fn of_instance(layout: &Layout, position: usize, csv: &mut ConvergenceTable) -> Vec<Figure> {
    let instance = &layout.analysis.instances[position];
    let (stem, gap) = (file_stem(position, &instance.instance), Gap::shared(&layout.references[position..=position]));
    let boxes =
        if is_crowded(instance) { gap_boxes(layout, Some(position), gap) } else { value_boxes(layout, instance) };
    let caption = if instance.has_repeats() { BOXES } else { "One run of each solver." };
    let curves = Convergence::of_values(layout, position).inspect(|values| csv.add(&instance.instance, values));
    let curves = curves.into_iter().flat_map(|values| {
        let in_units = values.drawing_in_units(value_title(layout, instance));
        let in_gaps = values.into_gaps(&layout.references[position], gap).drawing(gap);
        [
            Figure::new(format!("{stem}-convergence"), format!("Convergence: {CURVES}"), in_gaps),
            Figure::new(format!("{stem}-convergence-values"), "The same, in the objective's own units.", in_units),
        ]
    });
    let fronts: Vec<_> = layout.solvers.iter().filter_map(|solver| median_front(solver, position)).collect();
    let fronts_caption = "The front of each solver's median run.";
    let fronts = front::figures(&format!("{stem}-front"), fronts_caption, &layout.study.front_metrics, &fronts);
    [Figure::new(format!("{stem}-boxes"), caption, boxes)].into_iter().chain(curves).chain(fronts).collect()
}

/// A name that is safe on any file system and in LaTeX. The number keeps it apart from the others.
pub fn file_stem(position: usize, name: &str) -> String {
    slug(&format!("{:03} {name}", position + 1))
}

/// The letters and digits of a name.
pub fn slug(name: &str) -> String {
    let mut words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.join("-").chars().take(60).collect()
}

fn value_title(layout: &Layout, instance: &InstanceAnalysis) -> String {
    let better = if instance.sense == Sense::Min { "lower" } else { "higher" };
    format!("{} ({better} is better)", shorten(layout.study.objective.as_deref().unwrap_or("Value")))
}

/// Whether a far-off solver would squeeze the leading ones into a sliver of a linear axis.
fn is_crowded(instance: &InstanceAnalysis) -> bool {
    let costs = || instance.solvers.iter().flat_map(|cell| &cell.costs).copied().filter(|cost| cost.is_finite());
    let (least, most) = (costs().fold(f64::INFINITY, f64::min), costs().fold(f64::NEG_INFINITY, f64::max));
    let typical = median(&instance.solvers.iter().map(|cell| cell.median_cost()).collect::<Vec<_>>());
    typical > least && typical - least < 0.1 * (most - least)
}

fn value_boxes(layout: &Layout, instance: &InstanceAnalysis) -> Drawing {
    let values =
        |solver: &Shown| Some(instance.cell(solver.index)?.costs.iter().map(|&cost| instance.sense.orient(cost)));
    let rows: Vec<_> = layout.solvers.iter().filter_map(|solver| Some(solver.series(values(solver)?))).collect();
    box_plot(Axis::around(value_title(layout, instance), rows.iter().flat_map(|row| row.values.iter().copied())), rows)
}

fn gap_boxes(layout: &Layout, instance: Option<usize>, gap: Gap) -> Drawing {
    let rows = layout.solvers.iter().map(|solver| solver.series(layout.gaps(solver, instance, gap)));
    let rows: Vec<_> = rows.filter(|row| !row.values.is_empty()).collect();
    let gaps: Vec<f64> = rows.iter().flat_map(|row| row.values.iter().copied()).collect();
    box_plot(Axis::for_gaps(gap.title(), &gaps), rows)
}

fn median_front<'a>(solver: &'a Shown, position: usize) -> Option<Series<'a, Vec<f64>>> {
    let mut runs =
        solver.runs_on(Some(position)).iter().map(|(_, run)| run).filter(|run| !run.front.is_empty()).collect_vec();
    runs.sort_by(|one, other| one.outcome.cost().total_cmp(&other.outcome.cost()));
    runs.get(runs.len() / 2).map(|run| solver.series(run.front.clone()))
}
