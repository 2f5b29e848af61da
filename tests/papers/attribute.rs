use metasched::model::Timeline;
use metasched::problems::attribute::{Attribute, Demand, Method, Point, Prefer};
use metasched::scenario::{Definition, Row};
use metasched::search::testkit::Checks;
use metasched::search::{Encoding, Problem, Seed, Solver, Stop};
use metasched::solvers::Auto;
use serde_json::json;

use crate::common::{Scratch, assert_close};
use crate::support::*;

const WORKED: &str = "problem: {attribute: {lambda: 1}}
hardware:
  vms:
    - {name: near, mips: 1000, scores: [80, 50, 20]}
    - {name: same, mips: 1000, scores: [60, 30, 30]}
    - {name: best, mips: 1000, scores: [100, 100, 100]}
workload:
  tasks:
    - {name: a, runtime: 5, demand: [60, 30, 30]}
";

fn point(figures: [f64; 3]) -> Point {
    Point::new(&figures).unwrap()
}

#[test]
fn the_worked_example_holds_to_six_digits() {
    let line = Demand::new(point([60.0, 30.0, 30.0])).standard(150.0);
    line.into_iter()
        .zip([70.833333, 39.583333, 39.583333])
        .for_each(|(y, wanted)| assert_six_digits(&json!(y), wanted));
    let scratch = Scratch::new();
    let cases = [("near", 0.492801, -0.051293, 10.0), ("same", 0.4, 0.0, 0.0), ("best", 1.0, -0.916291, 0.0)];
    for (vm, fit, satisfaction, shortfall) in cases {
        scratch.write("run.yaml", WORKED).write("plan.csv", format!("task,vm\na,{vm}\n"));
        let metrics = &scratch.run("check run.yaml plan.csv --json").exits(0).json()["metrics"];
        assert_six_digits(&metrics["fit"], fit);
        assert_six_digits(&metrics["satisfaction"], satisfaction);
        assert_six_digits(&metrics["shortfall"], shortfall);
    }
    let result = scratch.run("solve run.yaml --solver fcfs --json --report page.html").exits(0).json();
    let (row, overall) = (&result["schedule"][0], [3100.0_f64, 1800.0, 10_000.0].map(f64::sqrt));
    let class_mean = overall.iter().sum::<f64>() / 3.0;
    assert_six_digits(&row["fit"], 0.492801);
    assert_six_digits(&row["rgp"], overall[0]);
    assert_six_digits(&result["crgp"]["compute"], class_mean);
    assert_six_digits(&row["jrc"], class_mean - overall[1]);
    assert!(scratch.read("page.html").contains("Fit by class"));
}

#[test]
fn the_standard_line_follows_rated_samples_and_stays_in_range() {
    let samples = [(point([90.0, 30.0, 30.0]), 0.75), (point([30.0, 90.0, 30.0]), 0.25)];
    let line = Demand::rated(point([10.0; 3]), &samples).unwrap().standard(150.0);
    line.into_iter().zip([75.0, 45.0, 30.0]).for_each(|(y, mean)| assert_close(y, mean, 1e-12));
    assert_eq!(Demand::new(point([100.0; 3])).standard(150.0), [50.0; 3]);
    assert_eq!(Demand::new(point([100.0, 100.0, 70.0])).standard(150.0)[2], 0.0);
}

#[test]
fn a_vm_without_scores_is_scored_against_the_largest() {
    let vms = json!([
        {"name": "a", "mips": 2000, "bandwidth": 50, "storage": "1 GB"},
        {"name": "b", "mips": 500, "bandwidth": 100, "storage": "4 GB"},
        {"name": "c", "mips": 1000, "scores": [1, 2, 3]},
    ]);
    let problem: Attribute = load(&with(&generated::<Attribute>(2, 1, 1), json!({"hardware": {"vms": vms}})));
    assert_eq!(problem.scores(), [[100.0, 50.0, 25.0], [25.0, 100.0, 100.0], [1.0, 2.0, 3.0]].map(point));
}

#[test]
fn the_methods_follow_their_rules() {
    let vm = |name, mips, scores| json!({"name": name, "mips": mips, "scores": scores});
    let vms = [
        vm("c1", 1000, [90, 40, 40]),
        vm("c2", 2000, [80, 40, 40]),
        vm("c3", 8000, [41, 5, 40]),
        vm("s", 500, [10, 10, 60]),
    ];
    let task = |(index, length): (usize, u32)| json!({"name": index, "length": length, "demand": [50, 25, 25]});
    let tasks: Vec<_> = [2000, 1000, 16_000, 4000, 8000].into_iter().enumerate().map(task).collect();
    let problem: Attribute =
        load(&json!({"problem": "attribute", "hardware": {"vms": vms}, "workload": {"tasks": tasks}}));
    let vms = |method: Method| method.schedule(&problem).slots.iter().map(|slot| slot.vm).collect::<Vec<_>>();
    // The quickest VM is in the worse half of its class, and by eq. 4 the tasks are nearer to `s` than to any.
    assert_eq!(vms(Method::Ata(Prefer::Demand)), [1, 0, 1, 0, 0]);
    assert_eq!(vms(Method::Ata(Prefer::Distance)), [3; 5]);
    assert_eq!(vms(Method::Fcfs), [0, 1, 2, 3, 1]);
    assert_eq!(vms(Method::Lbga), [0, 3, 2, 1, 2]);
    assert_close(problem.deadline(), 1.25 * Method::MinMin.schedule(&problem).makespan(), 1e-12);
}

#[test]
fn the_makespan_is_held_to_stretch_or_to_the_runs_own_deadline() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", WORKED.replace("name: a,", "name: a, count: 6,"));
    let solve =
        |flags: &str, status| scratch.run(&format!("solve run.yaml --evals 2000 --json {flags}")).exits(status).json();
    let held = solve("", 0);
    assert_eq!((&held["deadline"], &held["metrics"]["makespan"]), (&json!(12.5), &json!(10.0)));
    assert_eq!(solve("--deadline 30", 0)["metrics"]["fit"], 1.0);
    assert!(solve("--deadline 9", 1)["impossible"].is_string());
    assert_eq!(solve("--solver ata --set prefer=distance", 1)["metrics"]["makespan"], 15.0);
    scratch.run("solve run.yaml --solver ata --set prefer=nearest").refuses(&["nearest", "distance"]);
}

/// The highest `fit` over every assignment to one-core VMs that keeps the deadline.
fn brute_force(problem: &Attribute) -> f64 {
    let (tasks, vms) = (problem.demands().len(), problem.scores().len());
    let fit = |code: usize| {
        let (mut loads, mut sum) = (vec![0.0; vms], 0.0);
        for (task, vm) in (0..tasks).map(|task| (task, code / vms.pow(task as u32) % vms)) {
            loads[vm] += problem.instance().duration(task, vm);
            sum += problem.fit(task, vm);
        }
        loads.iter().all(|&load| load <= problem.deadline()).then_some(sum / tasks as f64)
    };
    (0..vms.pow(tasks as u32)).filter_map(fit).fold(0.0, f64::max)
}

#[test]
fn auto_reaches_the_optimum_of_tiny_cases_and_the_bound_holds() {
    for seed in 0..6 {
        let problem: Attribute = load(&generated::<Attribute>(7, 2 + seed as usize % 3, seed));
        let (outcome, optimum) =
            (Auto::default().solve(&problem, Stop::evaluations(10_000), Seed(1)), brute_force(&problem));
        assert_close(-outcome.score.value(), optimum, 1e-9);
        assert!((optimum - 1e-12..1.1 * optimum).contains(&-outcome.bound.unwrap()));
    }
}

#[test]
fn deltas_equal_full_evaluation_under_every_goal() {
    let checks = Checks { moves: 200, ..Checks::default() };
    let particular = with_particulars(generated::<Attribute>(20, 5, 1));
    let mut plain = particular.clone();
    plain["workload"]["tasks"][2].as_object_mut().unwrap().remove("deadline");
    plain["hardware"]["vms"][1]["cores"] = json!(2);
    for objective in [json!("fit"), json!({"weights": {"closeness": 50, "shortfall": 1, "satisfaction": 3}})] {
        checks.run(&load::<Attribute>(&with(&plain, json!({"objective": objective})))).unwrap();
    }
    for file in [with_contention(particular.clone()), particular] {
        for goal in goals("shortfall") {
            checks.run(&load::<Attribute>(&with(&file, goal))).unwrap();
        }
    }
}

#[test]
fn every_solver_passes_check() {
    assert_every_solver_passes_check(&generated::<Attribute>(1, 1, 1));
    let file = generated::<Attribute>(20, 6, 2);
    assert_every_solver_passes_check(&file);
    assert_every_solver_passes_check(&with_contention(with_particulars(file)));
}

#[test]
fn a_warm_start_keeps_the_schedule_and_survives_a_lost_vm() {
    let problem: Attribute = load(&generated::<Attribute>(30, 6, 3));
    let genome = problem.encoding().build(|task, vms| vms[task * task % vms.len()]);
    let mut rows = problem.solution(&genome).schedule.rows();
    assert_eq!(problem.encode(&rows).unwrap(), genome);
    rows[0] = Row { vm: "gone".into(), ..rows[0].clone() };
    let Timeline { slots, .. } = problem.timeline(&problem.encode(&rows[..25]).unwrap());
    assert!(slots.len() == 30 && (1..25).all(|task| slots[task].vm == usize::from(genome[task])));
}

#[test]
fn faults_are_refused_by_name_and_line() {
    let demand = "demand: [60, 30, 30]";
    let cases: [(&str, &str, &[&str]); 11] = [
        ("[80, 50, 20]", "[80, 0, 20]", &["run.yaml:4", "VM `near`", "bandwidth is 0"]),
        ("[100, 100, 100]", "[100, 100, 120]", &["run.yaml:6", "VM `best`", "storage is 120"]),
        ("[80, 50, 20]", "[80, 50]", &["run.yaml:4", "VM `near`", "three"]),
        (", scores: [80, 50, 20]", ", bandwidth: 5", &["run.yaml:4", "VM `near`", "`storage`"]),
        (demand, "demand: [120, 30, 30]", &["run.yaml:9", "task `a`", "compute is 120"]),
        (demand, "demand: [6, high, 3]", &["run.yaml:9", "task `a`"]),
        (demand, "cores: 1", &["run.yaml:9", "task `a`", "demand"]),
        (demand, "demand: [1, 1, 1], samples: [{scores: [1, 2, 3], rating: 2}]", &["task `a`", "`rating`"]),
        ("runtime: 5", "runtime: 5, release: 3", &["task `a`", "ignore"]),
        ("lambda: 1", "lambda: -1", &["run.yaml:1", "`lambda`"]),
        ("lambda: 1", "vm_weights: [0, 0, 0]", &["run.yaml:1", "`vm_weights`"]),
    ];
    for (from, to, parts) in cases {
        Scratch::new().write("run.yaml", WORKED.replace(from, to)).run("solve run.yaml").refuses(parts);
    }
}

#[test]
fn a_hurried_search_does_not_spoil_the_next() {
    let file = generated::<Attribute>(60, 12, 1);
    let [fresh, used] = [(); 2].map(|()| load::<Attribute>(&file));
    let solve = |problem: &Attribute, stop| Auto::default().solve(problem, stop, Seed(1));
    solve(&used, Stop::after(std::time::Duration::ZERO));
    let [expected, found] = [&fresh, &used].map(|problem| solve(problem, Stop::evaluations(200)));
    assert!(expected.bound.is_some());
    assert_eq!((found.bound, found.best), (expected.bound, expected.best));
}
