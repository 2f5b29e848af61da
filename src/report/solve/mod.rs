//! The report on one run.

mod census;
mod critical;
mod fleet;
mod gantt;
mod views;

use askama::Template;
use serde_json::json;

use self::census::Census;
use super::chart::{Series, Style};
use super::page::{Block, Figure, Page};
use super::table::{Table, plain};
use super::{answer, front};
use crate::error::{Error, Result};
use crate::run::{Run, RunResult};
use crate::schedule::{Objective, Solution};
use crate::search::StoppedBy;
use crate::text::{NO_FIGURE, count, figure, list, percent, sentence, significant};

/// The most violations that the page lists.
const VIOLATIONS: usize = 20;

/// The report on one result of `run`, as HTML that needs no other file.
///
/// The schedule is streamed, so neither the page nor the memory needed grows with the number of tasks.
///
/// # Errors
/// If the page cannot be rendered.
pub fn solve_page(result: &RunResult, run: &Run<'_>) -> Result<String> {
    let solution = &result.solved.solution;
    let census = Census::of(solution, run.input());
    let file = run.files().first().and_then(|path| path.file_name());
    let small_charts = [views::load(&census), views::convergence(&result.solved, &objective_name(result))];
    let gantt = gantt::figures(solution, &census, run.input());
    let spread = |runs| super::simulation::blocks(runs, &result.goal, |name| solution.metric(name));
    let sections = vec![
        ("Trade-offs", trade_offs(result)),
        ("Fleet", Vec::from_iter(fleet::table(solution))),
        ("When runtimes vary", solution.simulation.iter().flat_map(spread).collect()),
        ("Schedule", figures(gantt.into_iter().chain(small_charts.into_iter().flatten()))),
        ("In the problem's own terms", figures(solution.views.iter().map(views::draw))),
        ("Metrics", vec![Block::Table(metrics(solution, run))]),
        ("Settings", vec![Block::Table(settings(result, run))]),
    ];
    let (tasks, vms, solver) = (count(census.tasks, "task"), count(census.vms.len(), "VM"), &result.solver);
    let (work, seconds) =
        (count(result.solved.evaluations as usize, "evaluation"), significant(result.solved.seconds, 3));
    let remarks = result.notes.iter().chain(&solution.notes).map(|note| sentence(note));
    let page = Page {
        title: file.map_or_else(|| result.problem.clone(), |name| name.to_string_lossy().into_owned()),
        subtitle: format!("Problem {}: {tasks} on {vms}. Solver {solver}: {work} in {seconds} s.", result.problem),
        findings: findings(result, run),
        notes: violations(solution).chain(remarks).collect(),
        sections,
    };
    page.render().map_err(Error::new)
}

fn figures(figures: impl Iterator<Item = Figure>) -> Vec<Block> {
    let figures: Vec<Figure> = figures.collect();
    if figures.is_empty() { Vec::new() } else { vec![Block::Figures(figures)] }
}

/// The title of an axis that spans so many seconds, and the seconds in its unit.
pub(super) fn time_unit(span: f64) -> (String, f64) {
    let (name, unit) =
        [("h", 3600.0), ("min", 60.0)].into_iter().find(|&(_, unit)| span >= 5.0 * unit).unwrap_or(("s", 1.0));
    (format!("Time ({name})"), unit)
}

/// What the result's objective and trace measure.
fn objective_name(result: &RunResult) -> String {
    match &result.goal.objective {
        Some(Objective::Metric(name)) => name.clone(),
        Some(Objective::Pareto(metrics)) if !metrics.is_empty() => metrics[0].clone(),
        _ => "objective".to_owned(),
    }
}

/// What one of the problem's metrics measures.
fn meaning(metric: &str, run: &Run<'_>) -> Option<&'static str> {
    run.info().all_metrics().find(|known| known.name == metric).map(|known| known.about)
}

fn findings(result: &RunResult, run: &Run<'_>) -> Vec<String> {
    let (solved, objective) = (&result.solved, objective_name(result));
    let (goal, solution, rents) = (&result.goal, &solved.solution, answer::rents(run));
    let shown = |value| if rents { answer::measured(&objective, value) } else { figure(value) };
    let meaning = meaning(&objective, run).map(|about| format!(" ({about})")).unwrap_or_default();
    let limits = [("deadline", result.goal.deadline, " s"), ("budget", result.goal.budget, "")];
    let limits = list(
        limits.iter().filter_map(|(name, limit, unit)| Some(format!("the {name} of {}{unit}", figure((*limit)?)))),
    );
    let standing = match (solved.stopped_by, solved.bound.zip(result.gap())) {
        (StoppedBy::Bound, _) => Some("proven optimal".to_owned()),
        (_, Some((bound, gap))) => Some(format!("{} from the bound of {}", percent(Some(gap)), shown(bound))),
        _ => None,
    };
    let value = match answer::leads_with(&objective, rents) {
        true => standing.map(|standing| format!("The {objective} is {standing}.")),
        false => solution.objective.map(|value| {
            let which = if solved.stopped_by == StoppedBy::Bound { "which is " } else { "" };
            let standing = standing.map(|standing| format!(", {which}{standing}")).unwrap_or_default();
            format!("The {objective}{meaning} is {}{standing}.", figure(value))
        }),
    };
    let (baseline, points) = (solved.baseline.as_ref().zip(result.gain()), count(solved.front.len(), "schedule"));
    let sentences = [
        (!solved.solution.is_feasible()).then(|| "No feasible schedule was found. This is the nearest one.".to_owned()),
        solved.impossible.as_ref().map(|proof| format!("No feasible schedule exists: {proof}.")),
        (!solved.front.is_empty())
            .then(|| format!("The front has {points}. The one with the best {objective} is shown.")),
        rents.then(|| format!("Rent {}.", answer::fleet(solution))),
        answer::cost(goal, solution).filter(|_| rents).map(|cost| format!("It costs {cost}.")),
        answer::finish(goal, solution).filter(|_| rents).map(|finish| format!("It finishes in {finish}.")),
        value,
        (!rents && solution.is_feasible() && !limits.is_empty()).then(|| format!("The schedule keeps {limits}.")),
        baseline.filter(|_| solved.front.is_empty()).map(|(best, gain)| {
            if gain == 0.0 {
                return format!("The best heuristic, {}, is as good.", best.solver);
            }
            let (theirs, gain) = (shown(best.objective), percent(Some(gain)));
            format!("The gain over the best heuristic, {} at {theirs}, is {gain}.", best.solver)
        }),
        (solved.stopped_by == StoppedBy::Unreachable).then(|| "The bound rules out the target.".to_owned()),
        (solved.stopped_by == StoppedBy::Interrupt).then(|| "The search was interrupted.".to_owned()),
    ];
    sentences.into_iter().flatten().collect()
}

fn violations(solution: &Solution) -> impl Iterator<Item = String> {
    let more = solution.violations.len().saturating_sub(VIOLATIONS);
    let listed = solution.violations.iter().take(VIOLATIONS).map(|violation| format!("Violation: {violation}"));
    listed.chain((more > 0).then(|| format!("And {more} more.")))
}

fn trade_offs(result: &RunResult) -> Vec<Block> {
    let Some(Objective::Pareto(metrics)) = &result.goal.objective else { return Vec::new() };
    if let Some(points) = answer::cost_against_time(metrics, &result.solved.front) {
        return fleet::front(&points, &result.solved.solution);
    }
    let point = |solution: &Solution| metrics.iter().map(|name| solution.metric(name).unwrap_or(f64::NAN)).collect();
    let all: Vec<Vec<f64>> = result.solved.front.iter().map(point).collect();
    let rows = all.iter().map(|point| point.iter().copied().map(figure));
    let mut table = Table::new("front", "In the order of the result's front.", 0, metrics).with(rows);
    let rent = |point: &Solution| if point.fleet.is_empty() { NO_FIGURE.to_owned() } else { answer::fleet(point) };
    table.add_column("Rent", "", result.solved.front.iter().map(rent));
    let shown = Series::new("the schedule shown", Style::nth(1), [point(&result.solved.solution)]);
    let fronts = [shown, Series::new("the front", Style::nth(0), all)];
    let fold = Block::Folded { title: "Its points".to_owned(), open: false, blocks: vec![Block::Table(table)] };
    vec![Block::Figures(front::figures("front", "The Pareto front.", metrics, &fronts)), fold]
}

fn metrics(solution: &Solution, run: &Run<'_>) -> Table {
    let known = solution.metrics.iter().filter_map(|(name, value)| Some((name, figure((*value)?))));
    let rows = known.map(|(name, value)| [name.clone(), meaning(name, run).unwrap_or(NO_FIGURE).to_owned(), value]);
    Table::new("metrics", "Times are in seconds.", 2, &["Metric", "Meaning", "Value"]).with(rows)
}

fn settings(result: &RunResult, run: &Run<'_>) -> Table {
    let files: Vec<_> = run.files().iter().map(|path| path.to_string_lossy()).collect();
    let settings = [
        ("Version", json!(concat!("metasched ", env!("CARGO_PKG_VERSION")))),
        ("Files", json!(files.join(", "))),
        ("Problem", json!(result.problem)),
        ("Problem's parameters", result.problem_parameters.clone()),
        ("Objective", json!(result.goal.objective)),
        ("Deadline (s)", json!(result.goal.deadline.map(figure))),
        ("Budget", json!(result.goal.budget.map(figure))),
        ("Solver", json!(result.solver)),
        ("Solver's parameters", json!(result.solved.parameters)),
        ("Seed", json!(result.seed)),
        ("Stop", json!(result.stop)),
        ("Stopped by", json!(result.solved.stopped_by)),
    ];
    let rows = settings.iter().map(|(name, value)| [(*name).to_owned(), plain(value)]);
    let rows = rows.filter(|[_, value]| !value.is_empty() && value != NO_FIGURE);
    Table::new("settings", "What is needed to repeat the run.", 2, &["Setting", "Value"]).with(rows)
}
