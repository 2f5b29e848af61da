//! Launch times as decisions, and the rules that come with them.

use metasched::scenario::{Definition, Goal, Row};
use metasched::search::{Seed, Solver, Stop};
use metasched::solvers::Annealing;
use serde_json::Value;

use crate::common::{Scratch, assert_close, checkout};
use crate::support::{auto, goals, parse, problem, random_instance};

fn run(command: &str) -> Value {
    let folder = checkout("tests/workflow/cases");
    let words = command.split(' ').map(|word| if word.contains('.') { folder.join(word) } else { word.into() });
    Scratch::new().run_with("", words.chain(["--json".into()])).exits(0).json()
}

fn objective(command: &str) -> f64 {
    run(command)["objective"].as_f64().unwrap()
}

#[test]
fn a_cheap_lease_ends_later_so_that_a_dear_one_can_begin_later() {
    for flags in ["--solver auto", "--solver sa", "--solver ga", "--start late-start.csv"] {
        assert_close(objective(&format!("solve late-start.yaml --evals 100 {flags}")), 0.201, 1e-9);
    }
}

#[test]
fn so_it_does_in_a_large_graph_under_any_solver() {
    let copy = |index| {
        let (gpu, cpu) = (format!("vms: [gpu-{index}], runtime: 100"), format!("vms: [cpu-{index}], runtime: 100"));
        format!(
            "{{name: a{index}, {gpu}}}, {{name: p{index}, {cpu}, after: [a{index}]}},
            {{name: b{index}, {gpu}, after: [a{index}], release: {} h}}",
            1 + index
        )
    };
    let run = format!(
        "hardware: {{vms: [{{name: gpu, count: 40, mips: 1000, price: 3.6}}, {{name: cpu, count: 40, mips: 1000, price: 0.036}}]}}
workload: {{tasks: [{}]}}",
        Vec::from_iter((0..40).map(copy)).join(", ")
    );
    let problem = problem(&parse(&run), &Goal::of("cost"));
    let annealed = problem.solution(&Annealing::default().solve(&problem, Stop::evaluations(10), Seed(1)).best);
    for solution in [auto(&problem, 10), annealed] {
        assert_close(solution.objective.unwrap(), 40.0 * 0.201, 1e-9);
    }
}

#[test]
fn the_search_finds_timelines_as_good_as_an_exact_solvers() {
    for case in ["retime-1", "retime-2", "retime-3"] {
        let known = objective(&format!("check {case}.yaml {case}.csv --sharing none"));
        let found = objective(&format!("solve {case}.yaml --evals 20000 --sharing none"));
        assert!(found <= known * (1.0 + 1e-9), "{case}: {found} is above {known}");
    }
}

#[test]
fn a_task_of_no_length_needs_no_room() {
    for solver in ["auto", "heft"] {
        assert_eq!(objective(&format!("solve milestone.yaml --evals 10 --solver {solver}")), 100.0);
    }
}

#[test]
fn a_late_clock_hides_no_second() {
    assert_eq!(objective("solve unix.csv --machines 2 --evals 5000"), 1_709_285_406.0);
    let run = "machines: 1\nworkload: {tasks: [{name: t, count: 2, runtime: 1, release: 1709285400}]}";
    let goal = |deadline| Goal { deadline: Some(deadline), ..Goal::default() };
    let is_kept = |deadline| auto(&problem(&parse(run), &goal(deadline)), 10).score.is_feasible();
    assert_eq!([1_709_285_401.9, 1_709_285_402.0].map(is_kept), [false, true]);
}

/// `a` ends at 10 on `x`, and sends 5 s of data to `y`, which boots for 30 s. A second costs 1 on each.
const SENDING: &str = "
hardware:
  vms: [{name: x, mips: 1000, price: 3600, bandwidth: 1}, {name: y, mips: 1000, price: 3600, bandwidth: 1, boot: 30}]
workload:
  tasks: [{name: a, runtime: 10, vms: [x]}, {name: b, runtime: 10, vms: [y]}]
  edges: [{from: a, to: b, size: 5}]";

#[test]
fn a_transfer_waits_for_its_receiver_and_holds_both_leases() {
    assert_eq!(auto(&problem(&parse(SENDING), &Goal::default()), 10).objective, Some(45.0));
    assert_eq!(auto(&problem(&parse(SENDING), &Goal::of("cost")), 10).objective, Some(15.0 + 45.0));
}

#[test]
fn an_edge_with_no_data_holds_no_lease() {
    let instance = parse(&SENDING.replace("size: 5", "delay: 5"));
    assert_eq!(auto(&problem(&instance, &Goal::default()), 10).objective, Some(40.0));
    assert_eq!(auto(&problem(&instance, &Goal::of("cost")), 10).objective, Some(10.0 + 40.0));
}

#[test]
fn the_cheapest_single_vm_is_tried_first() {
    let run = "hardware: {vms: [{name: dear, count: 30, mips: 2000, price: 9000, boot: 5, bandwidth: 1},
  {name: cheap, mips: 1000, price: 3600, boot: 5, bandwidth: 1}]}
workload: {tasks: [{name: a, runtime: 1}, {name: b, count: 200, runtime: 1}], edges: [{from: a, to: b, size: 1}]}";
    let problem = problem(&parse(run), &Goal::of("cost"));
    let outcome = Annealing::default().solve(&problem, Stop::after(std::time::Duration::ZERO), Seed(1));
    assert_eq!(outcome.score.value(), 206.0);
}

#[test]
fn a_schedule_comes_back_from_its_rows_no_worse() {
    for seed in 0..12 {
        let instance = random_instance(seed, 30, 4);
        for goal in goals(&instance) {
            let problem = problem(&instance, &goal);
            let solved = auto(&problem, 30);
            let again = problem.solution(&problem.encode(&solved.schedule.rows()).unwrap());
            let slack = 1e-9 * solved.score.value().abs();
            let is_kept = again.is_feasible() && again.score.value() <= solved.score.value() + slack;
            assert!(is_kept || !solved.is_feasible(), "seed {seed}, {goal:?}: {:?} {:?}", again.score, solved.score);
        }
    }
}

#[test]
fn the_rows_in_their_order_play_back_to_the_same_starts() {
    for seed in 0..150 {
        let problem = problem(&random_instance(seed, 16, 3), &Goal::of(["makespan", "cost"][seed as usize % 2]));
        for solution in [auto(&problem, 20), problem.heuristic("heft").unwrap(), problem.heuristic("dls").unwrap()] {
            let rows = solution.schedule.rows();
            let untimed = rows.iter().cloned().map(|row| Row { start: None, finish: None, ..row });
            let played = problem.check(&Vec::from_iter(untimed)).unwrap().schedule.rows();
            for row in &rows {
                let again = played.iter().find(|other| other.task == row.task).unwrap();
                assert!((again.start.unwrap() - row.start.unwrap()).abs() < 1e-6, "seed {seed}: {row:?} {again:?}");
            }
        }
    }
}
