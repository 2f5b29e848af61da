//! Every method on seeded random graphs and hardware.

use metasched::App;
use metasched::problems::workflow::Heuristic;
use metasched::run::RunFile;
use metasched::scenario::{Choice, Definition, Goal, Objective, verify};
use metasched::search::testkit::Checks;
use metasched::search::{Seed, Solver, Stop};
use metasched::solvers::Auto;

use crate::support::{goals, problem, random_instance};

#[test]
fn every_heuristic_gives_a_schedule_that_the_hardware_can_run() {
    for seed in 0..300 {
        let instance = random_instance(seed, 40, 6);
        for heuristic in Heuristic::ALL {
            let violations = verify(&instance, &heuristic.schedule(&instance).unwrap());
            assert!(violations.is_empty(), "{heuristic:?}, seed {seed}: {violations:?}");
        }
    }
}

#[test]
fn auto_passes_check_never_loses_to_a_heuristic_and_often_beats_them_all() {
    let (mut cases, mut wins) = (0, 0);
    for seed in 0..30 {
        let instance = random_instance(seed, 14, 4);
        for goal in goals(&instance) {
            let problem = problem(&instance, &goal);
            let outcome = Auto::default().solve(&problem, Stop::evaluations(300), Seed(seed));
            let context = format!("seed {seed}, {goal:?}");
            assert_eq!(verify(&instance, &problem.timeline(&outcome.best)), [""; 0], "{context}");
            let checked = problem.check(&problem.solution(&outcome.best).schedule.rows()).unwrap();
            assert_eq!(checked.is_feasible(), outcome.score.is_feasible(), "{context}");
            assert!((checked.score.value() - outcome.score.value()).abs() < 1e-6, "{context}");
            let mut beats_all = checked.is_feasible();
            for heuristic in Heuristic::ALL {
                let theirs = problem.heuristic(heuristic.name()).unwrap();
                let no_worse = checked.is_feasible() && checked.score.value() <= theirs.score.value() + 1e-6;
                assert!(no_worse || !theirs.is_feasible(), "{heuristic:?} wins: {context}");
                beats_all &= !theirs.is_feasible() || checked.score.value() < theirs.score.value() - 1e-6;
            }
            // One evaluation gives the best start, so the search itself must earn the win.
            let start = Auto::default().solve(&problem, Stop::evaluations(1), Seed(seed)).score;
            (cases, wins) = (cases + 1, wins + usize::from(beats_all && outcome.score.improves_on(&start)));
        }
    }
    assert!(10 * wins >= cases, "{wins} wins in {cases} cases");
}

#[test]
fn deltas_agree_with_full_evaluation() {
    for seed in 0..42 {
        let instance = random_instance(1000 + seed, 36, 4);
        let front =
            Goal { objective: Some(Objective::Pareto(vec!["makespan".into(), "cost".into()])), ..Goal::default() };
        for goal in goals(&instance).into_iter().chain([front]).skip(seed as usize % 7).step_by(7) {
            let checks = Checks { seed: Seed(seed), moves: 40, ..Checks::default() };
            checks.run(&problem(&instance, &goal)).unwrap_or_else(|error| panic!("seed {seed}, {goal:?}: {error}"));
        }
    }
}

#[test]
fn every_solver_improves_on_a_random_start_and_repeats() {
    let registry = App::new().registry();
    let file = RunFile::parse("problem: workflow\nworkload: {generate: {size: 20, machines: 4}}").unwrap();
    let run = registry.open(file).unwrap();
    for solver in registry.solvers().iter().filter(|solver| solver.name != "random") {
        let text = format!("solver: {{{}: {{init: random}}}}", solver.name);
        let choice: Choice = RunFile::parse(&text).unwrap().solver.unwrap();
        let solve = |evaluations| run.solve(&choice, run.job(Stop::evaluations(evaluations))).unwrap().solved.solution;
        let (first, found, again) = (solve(1), solve(2000), solve(2000));
        assert!(found.is_feasible(), "{}: {:?}", solver.name, found.violations);
        let share = if solver.blind { 1.0 } else { 0.6 };
        assert!(found.score.value() < share * first.score.value(), "{}: {:?}", solver.name, (first.score, found.score));
        assert_eq!(found.schedule.rows(), again.schedule.rows(), "{}", solver.name);
    }
}
