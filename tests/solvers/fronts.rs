//! Several objectives.

use metasched::search::{Score, Search, Seed, Settings, Solver, Stop};
use metasched::solvers::{Auto, Genetic, Nsga2};

use crate::problems::Shares;

fn front(problem: &Shares, solver: &impl Solver, islands: usize) -> Vec<[f64; 3]> {
    let settings = Settings { stop: Stop::evaluations(8000), islands: Some(islands), ..Settings::default() };
    let outcome = Search::with(problem, settings).run(solver).unwrap();
    assert!(outcome.front.iter().all(|point| point.score.is_feasible()));
    outcome.front.iter().map(|point| point.score.objectives).collect()
}

#[test]
fn the_whole_feasible_front_is_found_once() {
    let expected: Vec<_> = (3..=12).map(f64::from).map(|first| [first, 12.0 - first, 0.0]).collect();
    assert_eq!(front(&Shares::new(12, 2, 9), &Nsga2::default(), 1), expected);
    assert_eq!(front(&Shares::new(12, 2, 9), &Auto::default(), 2), expected);
}

#[test]
fn three_objectives_give_every_trade_off() {
    let points = front(&Shares::new(6, 3, 6), &Nsga2::default(), 1);
    assert_eq!(points.len(), 28);
    assert!(points.iter().all(|point| point.iter().sum::<f64>() == 12.0));
}

#[test]
fn a_full_archive_keeps_its_extremes() {
    let points = front(&Shares::new(12, 2, 12), &Nsga2 { archive: 4, ..Nsga2::default() }, 1);
    assert_eq!((points.len(), points[0], points[3]), (4, [0.0, 12.0, 0.0], [12.0, 0.0, 0.0]));
    let points = front(&Shares::new(6, 3, 6), &Nsga2 { archive: 3, ..Nsga2::default() }, 1);
    assert_eq!(points, [[0.0, 6.0, 6.0], [6.0, 0.0, 6.0], [6.0, 6.0, 0.0]]);
}

#[test]
fn one_evaluation_still_gives_a_front() {
    assert_eq!(Nsga2::default().solve(&Shares::new(5, 2, 5), Stop::evaluations(1), Seed(1)).front.len(), 1);
}

#[test]
fn a_solver_for_one_objective_refuses_two() {
    let error = Search::new(&Shares::new(5, 2, 5), Stop::evaluations(9)).run(&Genetic::default()).unwrap_err();
    assert!(error.to_string().contains("a front needs `nsga2`"), "{error}");
}

#[test]
fn a_search_refuses_a_fourth_objective() {
    let refusal = Search::new(&Shares::new(5, 4, 5), Stop::evaluations(10)).run(&Nsga2::default()).unwrap_err();
    assert!(refusal.to_string().contains("1 to 3 objectives, not 4"), "{refusal}");
}

#[test]
#[should_panic(expected = "at most 3 objectives")]
fn a_score_refuses_a_fourth_objective() {
    Score::of([1.0; 4]);
}
