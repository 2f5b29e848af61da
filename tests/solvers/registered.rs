//! The solvers as files name them, on the built-in problems.

use metasched::App;
use metasched::run::{Registry, Run, RunFile};
use metasched::scenario::{Choice, Solved};
use metasched::search::Stop;
use serde_json::Value;

fn generated<'r>(registry: &'r Registry, problem: &str, more: &str) -> Run<'r> {
    let text = format!("problem: {problem}\nworkload: {{generate: {{size: 24}}}}\n{more}");
    registry.open(RunFile::parse(&text).unwrap()).unwrap()
}

fn solve(run: &Run<'_>, solver: &Choice, evaluations: u64) -> Solved {
    let result = run.solve(solver, run.job(Stop::evaluations(evaluations)));
    result.unwrap_or_else(|error| panic!("{} on {}: {error}", solver.name, run.info().name)).solved
}

#[test]
fn every_solver_gives_a_valid_schedule_that_repeats_on_every_problem() {
    let registry = App::new().registry();
    for problem in registry.problems() {
        let run = generated(&registry, problem.name, "");
        for solver in registry.solvers().iter().filter(|solver| solver.name != "random") {
            let [first, again] = [(); 2].map(|()| solve(&run, &Choice::named(solver.name), 400).solution);
            let (rows, case) = (first.schedule.rows(), format!("{} on {}", solver.name, problem.name));
            let checked = run.check(&rows).unwrap().solved.solution;
            assert_eq!(checked.violations, first.violations, "{case}");
            // From a random start, so short a search may miss a deadline.
            assert!(checked.is_feasible() || solver.blind, "{case}");
            assert_eq!(rows, again.schedule.rows(), "{case}");
        }
    }
}

#[test]
fn every_solver_improves_on_the_strategies_of_berger() {
    let registry = App::new().registry();
    let run = generated(&registry, "berger", "");
    for solver in registry.solvers().iter().filter(|solver| !solver.blind) {
        let [start, end] = [1, 3000].map(|budget| solve(&run, &Choice::named(solver.name), budget).solution.score);
        assert!(end.improves_on(&start), "{}", solver.name);
    }
}

#[test]
fn fronts_keep_their_constraints_and_hold_no_dominated_point() {
    let registry = App::new().registry();
    for (problem, heuristic) in [("batch", "min-min"), ("workflow", "heft")] {
        for metrics in ["makespan, cost", "makespan, cost, flowtime"] {
            let goal =
                format!("objective: {{pareto: [{metrics}]}}\nconstraints: {{deadline: {{times: 2, of: {heuristic}}}}}");
            let run = generated(&registry, problem, &goal);
            let (front, deadline) = (solve(&run, &Choice::named("nsga2"), 3000).front, run.input().goal.deadline);
            assert!(front.len() >= 5, "{problem} has {} trade-offs of {metrics}", front.len());
            for point in &front {
                assert!(point.violations.is_empty() && point.metric("makespan") <= deadline);
                assert_eq!(front.iter().filter(|other| other.score.covers(&point.score)).count(), 1);
            }
        }
    }
}

#[test]
fn every_parameter_refuses_what_is_out_of_range() {
    let registry = App::new().registry();
    let run = generated(&registry, "batch", "");
    for solver in registry.solvers() {
        for parameter in solver.defaults.keys().map(String::as_str).chain(["init", "guide", "islands"]) {
            for value in ["-1", "1e300", "nonsense"] {
                let file = RunFile::parse(&format!("solver: {{{}: {{{parameter}: {value}}}}}", solver.name)).unwrap();
                let error =
                    run.accept(&file.solver.unwrap(), Stop::evaluations(u64::MAX)).expect_err(parameter).to_string();
                assert!(error.contains(parameter) || error.contains(value), "{parameter}: {error}");
                assert!(error.starts_with("line 1: ") && error.len() < 200, "{parameter}: {error}");
            }
        }
    }
}

#[test]
fn the_manual_gives_every_default() {
    let manual = include_str!("../../docs/solvers.md");
    for solver in App::new().registry().solvers() {
        let section = manual.split("\n## ").find(|section| section.lines().next() == Some(solver.name));
        for (parameter, default) in &solver.defaults {
            let row = match default {
                Value::Number(number) => format!("| `{parameter}` | {} |", number.as_f64().unwrap()),
                Value::String(name) => format!("| `{parameter}` | `{name}` |"),
                _ => format!("| `{parameter}` |"),
            };
            assert!(section.is_some_and(|section| section.contains(&row)), "`{}` lacks {row}", solver.name);
        }
    }
}
