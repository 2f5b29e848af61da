//! Line figures of each metric against each swept key.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::StudyRun;
use super::figures::file_stem;
use super::layout::{Layout, SHOWN_SOLVERS};
use crate::report::chart::{Axis, Points, Style, lines, shorten};
use crate::report::page::{Block, Figure};
use crate::stats::{Swept, mean};

/// The most sweeps that are drawn.
const DRAWN: usize = 50;

type ByInstance<'a> = IndexMap<&'a str, Vec<&'a StudyRun>>;

/// A key, and the runs that show its effect.
#[derive(Default)]
struct Sweep<'a> {
    key: &'a str,
    /// What the figures' files are named after.
    name: String,
    /// What a point covers besides runs.
    scope: String,
    values: IndexSet<&'a str>,
    /// For each line, its runs by the position of their value and by instance. With no value it is a level.
    lines: IndexMap<String, IndexMap<Option<usize>, ByInstance<'a>>>,
}

/// For each sweep the objective's figure, and a fold with those of the other metrics.
pub fn blocks(layout: &Layout) -> Vec<Block> {
    let study = layout.study;
    let objective = study.objective.as_deref().unwrap_or("value");
    let metrics: IndexSet<&str> = study.runs.iter().flat_map(|run| run.metrics.keys()).map(String::as_str).collect();
    let families = study.swept_instances.values().flat_map(|swept| swept.keys().map(|key| (&*swept.family, key)));
    let of_instances = families.unique().map(|(family, key)| of_instances(layout, family, key));
    let of_solvers = study.swept_solvers.values().flat_map(Swept::keys).unique().map(|key| of_solvers(layout, key));
    let mut blocks = Vec::new();
    for (position, sweep) in of_instances.chain(of_solvers).take(DRAWN).enumerate() {
        let draw =
            |metric: &str, value: &dyn Fn(&StudyRun) -> Option<f64>| sweep.figure(layout, position, metric, value);
        let others = metrics.iter().filter(|&&name| name != objective);
        let others = others.map(|name| draw(name, &|run| run.metrics.get(*name).copied()));
        let seconds = (!metrics.contains("seconds")).then(|| draw("seconds", &|run| run.outcome.seconds));
        let others = vec![Block::Figures(others.chain(seconds).flatten().collect())];
        blocks.push(Block::Figures(Vec::from_iter(draw(objective, &|run| run.outcome.value))));
        blocks.push(Block::Folded {
            title: format!("Other metrics against {}", sweep.key),
            open: false,
            blocks: others,
        });
    }
    blocks
}

fn of_instances<'a>(layout: &Layout<'a>, family: &str, key: &'a str) -> Sweep<'a> {
    let mut members = layout.study.swept_instances.values().filter(|swept| swept.family == family);
    let others = members.next().into_iter().flat_map(Swept::keys).filter(|other| *other != key).join(" and ");
    let scope = format!("on {family}{}{others}", if others.is_empty() { "" } else { ", over every " });
    let mut sweep = Sweep { key, name: format!("{family} {key}"), scope, ..Sweep::default() };
    for run in &layout.study.runs {
        let swept = layout.study.swept_instances.get(&run.outcome.instance).filter(|swept| swept.family == family);
        if let Some(value) = swept.and_then(|swept| swept.value(key)) {
            sweep.add(&run.outcome.solver, Some(value), run);
        }
    }
    sweep
}

fn of_solvers<'a>(layout: &Layout<'a>, key: &'a str) -> Sweep<'a> {
    let scope = "over all instances. A dotted level is a solver that is not swept".to_owned();
    let mut sweep = Sweep { key, name: key.to_owned(), scope, ..Sweep::default() };
    for run in &layout.study.runs {
        match layout.study.swept_solvers.get(&run.outcome.solver) {
            Some(swept) if swept.value(key).is_some() => sweep.add(&swept.name_without(key), swept.value(key), run),
            Some(_) => {}
            None => sweep.add(&run.outcome.solver, None, run),
        }
    }
    sweep
}

impl<'a> Sweep<'a> {
    fn add(&mut self, line: &str, value: Option<&'a str>, run: &'a StudyRun) {
        let position = value.map(|value| self.values.insert_full(value).0);
        let by_instance = self.lines.entry(line.to_owned()).or_default().entry(position).or_default();
        by_instance.entry(&run.outcome.instance).or_default().push(run);
    }

    /// The axis along the bottom, and where each value lies on it.
    fn axis(&self) -> (Axis, Vec<f64>) {
        let number = |value: &&str| value.parse().ok().filter(|number: &f64| number.is_finite());
        match self.values.iter().map(number).collect::<Option<Vec<_>>>() {
            Some(numbers) => (Axis::for_sweep(shorten(self.key), &numbers), numbers),
            None => {
                let names = self.values.iter().map(|value| shorten(value)).collect();
                (Axis::of_names(shorten(self.key), names), (0..self.values.len()).map(|at| at as f64).collect())
            }
        }
    }

    fn figure(
        &self,
        layout: &Layout,
        position: usize,
        metric: &str,
        value: &dyn Fn(&StudyRun) -> Option<f64>,
    ) -> Option<Figure> {
        let (across, places) = self.axis();
        // An instance with no feasible run leaves a gap: the mean of the others would flatter the solver.
        let height = |by_instance: &ByInstance| {
            let feasible = |run: &&StudyRun| run.outcome.achieved().and(value(run));
            mean(by_instance.values().map(|runs| mean(runs.iter().filter_map(feasible))))
        };
        let labels = self.lines.keys().map(|name| shorten(name)).collect_vec();
        let mut drawn = Vec::new();
        for (index, (name, points)) in self.lines.iter().enumerate().take(SHOWN_SOLVERS) {
            // A line that is one solver looks as it does in the other figures; so does the first of a sweep's.
            let is_own = |label: &str| {
                layout.study.swept_solvers.get(label).is_some_and(|own| own.name_without(self.key) == *name)
            };
            let shown =
                layout.solvers.iter().filter(|solver| layout.name(solver) == name || is_own(layout.name(solver)));
            let style = shown.min_by_key(|solver| solver.index).map_or(Style::nth(index), |solver| solver.style);
            drawn.push(match points.get(&None).map(height) {
                Some(level) => Points::new(&labels[index], style.dotted(), [[f64::MIN, level], [f64::MAX, level]]),
                None => {
                    let points = points.iter().filter_map(|(at, runs)| Some([places[(*at)?], height(runs)]));
                    Points::new(&labels[index], style, points.sorted_by(|one, other| one[0].total_cmp(&other[0])))
                }
            });
        }
        drawn.retain(|line| line.values.iter().any(|point| point[1].is_finite()));
        let up = Axis::around(shorten(metric), drawn.iter().flat_map(|line| &line.values).map(|point| point[1]));
        let name = format!("sweep-{}-{}", file_stem(position, &self.name), super::figures::slug(metric));
        let caption = format!("{metric} against {}: the mean of the feasible runs, {}.", self.key, self.scope);
        (!drawn.is_empty()).then(|| Figure::new(name, caption, lines(across, &up, &drawn)))
    }
}
