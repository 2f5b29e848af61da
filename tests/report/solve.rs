//! The report on one run.

use metasched::App;
use metasched::report::solve_page;
use metasched::run::{RunFile, RunResult};
use metasched::scenario::{Choice, Objective, Row, Schedule, View, ViewKind};
use metasched::search::Stop;

use crate::samples::{AWKWARD, numbered};
use crate::words;

const RUN: &str = "
    hardware: {vms: [{name: fast, mips: 2000, cores: 2}, {name: slow, count: 2, mips: 900}, {name: idle, mips: 1}]}
    workload: {tasks: [{name: long, count: 7, runtime: 19}, {name: short, count: 11, runtime: 7}]}
";

/// The page of a small real run, after `edit` has changed its result.
pub fn page(edit: impl FnOnce(&mut RunResult)) -> String {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(RUN).unwrap()).unwrap();
    let mut result = run.solve(&Choice::named("sa"), run.job(Stop::evaluations(2000))).unwrap();
    edit(&mut result);
    solve_page(&result, &run).unwrap()
}

pub fn charts(page: &str) -> Vec<&str> {
    page.match_indices("<svg")
        .zip(page.match_indices("</svg>"))
        .map(|((start, _), (end, tag))| &page[start..end + tag.len()])
        .collect()
}

fn row(task: &str, vm: &str, start: f64, finish: f64) -> Row {
    Row { start: Some(start), finish: Some(finish), ..Row::new(task, vm) }
}

/// Tasks of uneven length dealt over VMs, with gaps between them.
pub fn many_tasks(result: &mut RunResult, tasks: usize, vms: usize) {
    let names = numbered("vm", vms);
    result.solved.solution.schedule = Schedule::streamed(move |emit| {
        let mut free = vec![0.0; vms];
        for task in 0..tasks {
            let (vm, length) = (task % vms, (task * task % 101) as f64 * (1.0 + (task % vms) as f64 / vms as f64));
            emit(&mut row("task", &names[vm], free[vm], free[vm] + length));
            free[vm] += length + (task % 13 * 9) as f64;
        }
    });
}

/// Awkward names everywhere, a chart of each kind and a front of three metrics.
pub fn everything_awkward(result: &mut RunResult) {
    let names = || AWKWARD.map(str::to_owned).to_vec();
    let view = |kind| View::new(AWKWARD[0], AWKWARD[1], AWKWARD[2], kind);
    let filled = |view: View| view.with(AWKWARD[1], [1.0, -2.0, f64::NAN, 4.0, 3.0, 1.0]).with(AWKWARD[5], [2.0; 6]);
    let kinds = [ViewKind::Bars(names()), ViewKind::Stacked(names()), ViewKind::Lines((0..6).map(f64::from).collect())];
    let solution = &mut result.solved.solution;
    solution.views = kinds.map(view).map(filled).into();
    solution.schedule = AWKWARD.iter().map(|name| row(name, name, 0.0, 9.0)).collect();
    solution.violations = names().into_iter().map(Into::into).collect();
    let mut other = solution.clone();
    other.metrics.values_mut().flatten().for_each(|value| *value *= 1.5);
    result.solved.front = vec![solution.clone(), other];
    result.goal.objective = Some(Objective::Pareto(["makespan", "flowtime", "imbalance"].map(str::to_owned).into()));
}

#[test]
fn a_run_gets_its_gantt_chart_load_and_convergence() {
    let page = page(|_| {});
    let [gantt, load, convergence] = charts(&page)[..] else { panic!("{page}") };
    assert_eq!(gantt.matches("<title>").count(), 18);
    assert_eq!(words(load).into_iter().rev().take(4).collect::<Vec<_>>(), ["idle", "slow-1", "slow-0", "fast"]);
    assert!(words(convergence).contains(&"bound".to_owned()));
    assert!(page.contains("18 tasks on 4 VMs") && page.contains("evaluations: 2000"));
}

#[test]
fn tasks_that_overlap_on_a_vm_are_stacked() {
    let rows = [row("a", "fast", 0.0, 4.0), row("b", "fast", 1.0, 3.0), row("c", "fast", 3.0, 8.0)];
    let page = page(|result| result.solved.solution.schedule = rows.into_iter().collect());
    let gantt = roxmltree::Document::parse(charts(&page)[0]).unwrap();
    let top = |tip| gantt.descendants().find(|node| node.text() == Some(tip)).unwrap().parent().unwrap().attribute("y");
    assert_ne!(top("a: 0 to 4 s"), top("b: 1 to 3 s"));
    assert_eq!(top("b: 1 to 3 s"), top("c: 3 to 8 s"));
}

#[test]
fn a_dense_chart_shades_only_the_time_that_a_vm_is_busy() {
    let rows = (0..3000).map(|_| row("early", "fast", 0.0, 1.0)).chain([row("late", "idle", 3.0, 4.0)]);
    let page = page(|result| result.solved.solution.schedule = rows.collect());
    let gantt = roxmltree::Document::parse(charts(&page)[0]).unwrap();
    let darkest = gantt.descendants().find(|node| node.attribute("fill") == Some("#075a94")).unwrap();
    let numbers = darkest.attribute("d").unwrap().split(['M', ' ', 'h', 'v', 'z']).filter_map(|text| text.parse().ok());
    let [left, _, width, _, _, late_left, _, late_width, _, _] = numbers.collect::<Vec<f64>>()[..] else {
        panic!("{darkest:?}")
    };
    assert!((width - late_width).abs() <= 1.0 && (late_left - left - 3.0 * width).abs() <= 3.0);
}

#[test]
fn the_page_stays_small_at_any_size() {
    for (tasks, vms) in [(100_000, 1000), (20_000, 80), (2000, 16), (2000, 2000)] {
        let page = page(|result| {
            many_tasks(result, tasks, vms);
            let times = || (0..tasks).map(|time| time as f64);
            let waits = View::new("Waits", "Time", "Wait", ViewKind::Lines(times().collect()));
            result.solved.solution.views.push(waits.with("wait", times().map(f64::sin)));
        });
        assert!(page.len() < 450_000, "{} bytes for {tasks} tasks", page.len());
        assert!(charts(&page).iter().all(|chart| (5..100).contains(&words(chart).len())));
    }
}

#[test]
fn a_schedule_without_times_or_tasks_still_gets_a_page() {
    for (rows, expected) in [(vec![], 1), (vec![Row::new("a", "fast")], 2), (vec![row("a", "fast", 0.0, 0.0)], 2)] {
        let page = page(|result| result.solved.solution.schedule = rows.into_iter().collect());
        assert_eq!(charts(&page).iter().filter(|chart| !words(chart).is_empty()).count(), expected);
    }
}

#[test]
fn views_fronts_and_violations_are_shown_with_names_as_text() {
    let page = page(everything_awkward);
    assert_eq!(charts(&page).iter().filter(|chart| !words(chart).is_empty()).count(), 3 + 3 + 3);
    assert!(page.contains("No feasible schedule was found") && page.contains("The front has 2 schedules"));
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains('\u{1}'));
}

#[test]
fn a_dense_schedule_shows_its_last_tasks_one_by_one() {
    let steady = (0..3000).map(|task| row(&format!("t{task}"), "fast", f64::from(task), f64::from(task + 1)));
    let rows = steady.chain([row("straggler", "slow-1", 2990.0, 3005.0)]);
    let page = page(|result| result.solved.solution.schedule = rows.collect());
    let ending = charts(&page)[1];
    assert!(ending.contains("straggler: 2990 to 3005 s") && ending.contains("t2999:") && !ending.contains("t2000:"));
}
