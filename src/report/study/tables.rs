//! The tables of a study.

use std::iter::once;

use indexmap::IndexMap;

use super::Study;
use super::effort::{EVALUATIONS, SECONDS, median_of};
use super::gap::Gap;
use super::layout::{Layout, Shown};
use crate::report::page::Block;
use crate::report::table::{Entry, Table, plain};
use crate::stats::{Analysis, Cell, InstanceAnalysis, InstancePair, Method, p_value, same};
use crate::text::{NO_FIGURE, percent, significant};

/// The most rows of a table, even in its files.
const MOST_ROWS: usize = 10_000;

/// The table, unless it is empty. If it lacks some of `all` the rows, its caption says so.
fn finished(mut table: Table, all: usize) -> Option<Block> {
    if table.rows.len() < all {
        table.caption += &format!(" Cut short: the JSON has all {all}.");
    }
    (!table.rows.is_empty()).then_some(Block::Table(table))
}

pub fn summary(layout: &Layout) -> Table {
    let Layout { analysis, solvers, .. } = layout;
    let (headings, rows) = analysis.summary(&solvers.iter().map(|solver| solver.index).collect::<Vec<_>>());
    let mut table = Table::new("summary", "The solvers, best first.", 1, &headings).with(rows);
    if analysis.instances.len() > 1 {
        table.caption += " Ranks go by each solver's median on each instance; the gap to the best of those is the \
                          median over instances.";
    }
    table.caption.extend(analysis.starts_legend().into_iter().flat_map(|legend| [" ", legend]));
    let gaps = solvers.iter().map(|solver| percent(Some(mean_gap_to_bound(layout, solver) / 100.0)));
    table.add_column("Gap to bound", " The gap to the bound is the mean over feasible runs.", gaps);
    let medians = |effort| solvers.iter().map(move |solver| median_of(solver.runs.iter().map(|(_, run)| *run), effort));
    let (seconds, evaluations) = (medians(SECONDS), medians(EVALUATIONS));
    table.add_column("Seconds", " Effort is that of the median run.", seconds.map(|seconds| significant(seconds, 3)));
    table.add_column("Evaluations", "", evaluations.map(|evaluations| significant(evaluations.round(), 3)));
    table
}

/// In per cent; NaN if no run has both a value and a bound.
fn mean_gap_to_bound(layout: &Layout, solver: &Shown) -> f64 {
    let mut known = layout.gaps(solver, None, Gap::ToBound);
    known.retain(|gap| gap.is_finite());
    known.iter().sum::<f64>() / known.len() as f64
}

/// The medians on each instance, their gaps where there are bounds, the means, and the starts where they are known.
pub fn by_instance(layout: &Layout) -> Vec<Block> {
    let instances = layout.analysis.instances.len();
    let bounded = layout.references.iter().any(|reference| reference.measure(Gap::ToBound, Some(0.0)).is_finite());
    let caption = "Each solver's median on each instance, the best in bold.";
    let mut medians = grid(layout, "medians", caption, |position| {
        of_median(layout, position, alike(layout, position, |cell| Some(cell.median)))
    });
    medians.add_column("Bound", "", layout.references.iter().map(|reference| significant(reference.bound(), 6)));
    let gap = |position: usize| {
        let show = move |median| percent(Some(layout.references[position].measure(Gap::ToBound, Some(median)) / 100.0));
        of_median(layout, position, show)
    };
    let gaps = bounded.then(|| grid(layout, "gaps", "The gap between each median and the proven bound.", gap));
    let starts = layout.analysis.has_starts().then(|| starts(layout));
    let several = [medians].into_iter().chain(gaps).chain(starts).filter(|_| instances > 1);
    several.chain([means(layout)]).filter_map(|table| finished(table, instances)).collect()
}

/// Shows a cell's median, in bold if it is the best.
fn of_median<Show: Fn(f64) -> String>(
    layout: &Layout,
    position: usize,
    show: Show,
) -> impl Fn(&Cell) -> Entry + use<Show> {
    let best = layout.analysis.instances[position].best_median_cost();
    move |cell| match cell.median {
        median if median.is_infinite() => Entry::from("failed"),
        median => Entry { strong: same(cell.median_cost(), best), ..show(median).into() },
    }
}

fn means(layout: &Layout) -> Table {
    let caption = "Each solver's mean ± standard deviation on each instance. The best is in bold, among those with no \
                   failed run; failed runs are left out.";
    grid(layout, "means", caption, |position| {
        let (instance, show) = (&layout.analysis.instances[position], alike(layout, position, |cell| cell.mean));
        let cost = |cell: &Cell| Some(instance.sense.orient(cell.mean.filter(|_| cell.failed == 0)?));
        let best = instance.solvers.iter().filter_map(cost).fold(f64::INFINITY, f64::min);
        move |cell: &Cell| {
            let Some(mean) = cell.mean else { return Entry::from("failed") };
            let mut text = show(mean);
            text.extend(cell.deviation.map(|deviation| format!(" ± {}", significant(deviation, 3))));
            text.extend((cell.failed > 0).then(|| format!(" ({} failed)", cell.failed)));
            Entry { strong: cost(cell).is_some_and(|cost| same(cost, best)), ..text.into() }
        }
    })
}

fn starts(layout: &Layout) -> Table {
    let caption =
        "The value that each solver started from, and in brackets how much it improved on that; both are medians.";
    grid(layout, "starts", caption, |position| {
        let show = alike(layout, position, |cell| cell.start);
        move |cell: &Cell| {
            let gain = cell.gain.map(|gain| format!(" ({})", percent(Some(gain)))).unwrap_or_default();
            cell.start.map_or_else(|| NO_FIGURE.to_owned(), |start| show(start) + &gain).into()
        }
    })
}

/// Shows figures on one instance to six digits or more, all with the same number of decimals.
fn alike(layout: &Layout, position: usize, figure: fn(&Cell) -> Option<f64>) -> impl Fn(f64) -> String + use<> {
    let cells = layout.solvers.iter().filter_map(|solver| layout.analysis.instances[position].cell(solver.index));
    let decimals = |text: String| (!text.contains('e')).then(|| text.split_once('.').map_or(0, |(_, rest)| rest.len()));
    let most = cells
        .filter_map(figure)
        .map(|value| decimals(significant(value, 6)))
        .try_fold(0, |most, decimals| Some(decimals?.max(most)));
    move |value| most.map_or_else(|| significant(value, 6), |decimals| format!("{value:.decimals$}"))
}

/// A row per instance and a column per solver. `shown` gives the way to show the cells of an instance.
fn grid<Show: Fn(&Cell) -> Entry>(layout: &Layout, name: &str, caption: &str, shown: impl Fn(usize) -> Show) -> Table {
    let headings: Vec<&str> = once("Instance").chain(layout.solvers.iter().map(|each| layout.name(each))).collect();
    let row = |(position, instance): (usize, &InstanceAnalysis)| {
        let show = shown(position);
        let entry = |solver: &Shown| instance.cell(solver.index).map_or_else(|| NO_FIGURE.into(), &show);
        Vec::from_iter(once(Entry::from(&instance.instance)).chain(layout.solvers.iter().map(entry)))
    };
    Table::new(name, caption, 1, &headings).with(layout.analysis.instances.iter().enumerate().take(MOST_ROWS).map(row))
}

/// A test's row: the two names with the better one in bold, its figures, and its p-values before and after correction.
fn test_row(names: [&str; 2], better: Option<&str>, figures: [String; 4], p_values: [f64; 2]) -> Vec<Entry> {
    let names = names.map(|name| Entry { strong: better == Some(name), ..name.into() });
    names.into_iter().chain(figures.into_iter().chain(p_values.map(p_value)).map(Entry::from)).collect()
}

pub fn tests_across(analysis: &Analysis) -> Option<Block> {
    let caption = "Wilcoxon's signed-rank tests across instances. A solver is in bold where it is the better one at the \
                   5% level after Holm's correction. The effect size is the rank-biserial correlation, from 1 (A is \
                   always better) to -1 (B is).";
    let table = Table::new("tests", caption, 2, &["A", "B", "A wins", "Ties", "B wins", "Effect size", "p", "Holm p"]);
    let rows = analysis.pairs.iter().take(MOST_ROWS).map(|pair| {
        let [wins, ties, losses] = [pair.wins, pair.ties, pair.losses].map(|count| count.to_string());
        let figures = [wins, ties, losses, format!("{:.2}", pair.rank_biserial)];
        test_row([&pair.a, &pair.b], pair.better.as_deref(), figures, [pair.p, pair.p_holm])
    });
    finished(table.with(rows), analysis.pairs.len())
}

const INSTANCE_TESTS: &str = "Mann-Whitney tests, or the sign test against a single value. A solver is in bold where it \
                              is the better one at the 5% level after Holm's correction within the instance. A12 is \
                              the chance that a value of A is larger than one of B.";
const INSTANCE_HEADINGS: [&str; 9] = ["Instance", "A", "B", "Test", "U", "A12", "95% interval", "p", "Holm p"];

fn instance_test(pair: &InstancePair) -> Vec<Entry> {
    let (test, [low, high]) = (pair.comparison, pair.comparison.a12_interval);
    let method = match test.test {
        Method::MannWhitneyExact => "exact U",
        Method::MannWhitneyNormal => "normal U",
        Method::Sign => "sign",
    };
    let figures = [method.into(), test.u.to_string(), format!("{:.2}", test.a12), format!("{low:.2} to {high:.2}")];
    test_row([&pair.a, &pair.b], pair.better.as_deref(), figures, [test.p, pair.p_holm])
}

/// The first `most` tests on one instance.
pub fn instance_tests(instance: &InstanceAnalysis, most: usize) -> Option<Block> {
    let rows = instance.pairs.iter().take(most.min(MOST_ROWS)).map(instance_test);
    finished(Table::new("tests", INSTANCE_TESTS, 2, &INSTANCE_HEADINGS[1..]).with(rows), instance.pairs.len())
}

pub fn all_instance_tests(analysis: &Analysis) -> Option<Block> {
    let tests = || analysis.instance_pairs();
    let rows = tests().take(MOST_ROWS).map(|(on, pair)| once(Entry::from(&on.instance)).chain(instance_test(pair)));
    finished(Table::new("tests-by-instance", INSTANCE_TESTS, 3, &INSTANCE_HEADINGS).with(rows), tests().count())
}

/// For each solver with runs that failed, how many did, and why the first one did.
pub fn failures(study: &Study) -> Option<Block> {
    const CAUSE_LETTERS: usize = 300;
    let mut by_solver = IndexMap::new();
    for (run, cause) in study.runs.iter().filter_map(|run| Some((&run.outcome, run.failure.as_ref()?))) {
        by_solver.entry(&run.solver).or_insert((&run.instance, cause, 0)).2 += 1;
    }
    let rows = by_solver.into_iter().map(|(solver, (instance, cause, runs))| {
        [solver.clone(), instance.clone(), cause.chars().take(CAUSE_LETTERS).collect(), runs.to_string()]
    });
    let table = Table::new("failures", "Runs that failed.", 3, &["Solver", "First on", "Cause there", "Runs"]);
    finished(table.with(rows), 0)
}

/// The solvers' parameters, the other settings and the study file.
pub fn settings(study: &Study) -> Vec<Block> {
    let rows = study.solvers.iter().map(|(label, own)| [label.clone(), own.method.clone(), plain(&own.parameters)]);
    let solvers = Table::new("solvers", "Each solver's full parameters.", 3, &["Solver", "Method", "Parameters"]);
    let others = Table::new("settings", "What is needed to repeat the study.", 2, &["Setting", "Value"]);
    let tables = [solvers.with(rows), others.with(study.settings.iter().map(|(name, value)| [name, value]))];
    tables.into_iter().filter_map(|table| finished(table, 0)).chain(study.source.clone().map(Block::Listing)).collect()
}
