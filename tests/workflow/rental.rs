//! Renting: the search over fleets, under every solver.

use std::sync::Arc;

use metasched::model::{Edge, Fleet, Instance, Resources, VmType, Watts};
use metasched::prelude::*;
use metasched::problems::workflow::Rental;
use metasched::schedule::Objective;

use crate::common::{Scratch, assert_close, data};
use crate::support::weighted;

/// A graph of so many tasks, and up to three types. Each feature is in some cases and not in others.
pub fn case(seed: u64, tasks: usize) -> (Workload, Hardware, Goal) {
    let rng = &mut Rng::new(Seed(seed));
    let [shared, booting, has_gpus] = [0.4, 0.5, 0.25].map(|share| rng.chance(share));
    let types = Vec::from_iter((0..2 + rng.below(2)).map(|index| {
        let vm = Vm {
            cores: if shared { rng.pick(&[1, 2, 4]) } else { 1 },
            boot: if booting { rng.below(8) as f64 } else { 0.0 },
            bandwidth: 10.0,
            price: Some(3600.0 * (1 + rng.below(9)) as f64),
            watts: Some(Watts { idle: 2.0, busy: rng.between(3.0, 9.0) }),
            resources: Resources::of([("gpu", f64::from(index == 0))]),
            ..Vm::new(format!("k{index}"), rng.pick(&[1000.0, 2000.0, 4000.0]))
        };
        VmType { max: rng.chance(0.15).then_some(2), ..VmType::new(vm) }
    }));
    let mut workload = Workload::of((0..tasks).map(|index| Task {
        resources: Resources::of([("gpu", f64::from(has_gpus && rng.chance(0.3)))]),
        ..Task::timed(format!("t{index}"), (4 + rng.below(40)) as f64)
    }));
    for (from, to) in (0..tasks as u32).flat_map(|to| (0..to).map(move |from| (from, to))) {
        if rng.chance(1.2 / tasks as f64) {
            workload.edges.push(Edge::new(from, to, 10.0 * rng.below(4) as f64));
        }
    }
    let mut hardware = Hardware { rent: types.into(), billing: rng.chance(0.5).then_some(20.0), ..Hardware::default() };
    hardware.minimum_billing = rng.pick(&[0.0, 0.0, 30.0]);
    hardware.vms.extend(rng.chance(0.2).then(|| Vm {
        price: Some(0.0),
        watts: Some(Watts { idle: 1.0, busy: 2.0 }),
        ..Vm::new("own", 500.0)
    }));
    let goal = Goal {
        deadline: Some(rng.between(30.0, 40.0 + 8.0 * tasks as f64)),
        fleet: if rng.chance(0.25) { Fleet::Fixed } else { Fleet::Elastic },
        max_types: rng.chance(0.2).then_some(1),
        max_vms: rng.chance(0.2).then_some(3),
        ..Goal::of("cost")
    };
    (workload, hardware, goal)
}

/// The best of every plan on a pool with a VM of each type for each task.
fn brute_force(problem: &Rental, tasks: usize) -> Score {
    let (encoding, mut best) = (problem.encoding(), Score::WORST);
    let mut picks = vec![0; 2 * tasks];
    loop {
        let mut counts = vec![1; 2 * tasks];
        let plan = encoding.build(|decision, open| {
            counts[decision] = open.len();
            open[picks[decision]]
        });
        best = std::cmp::min_by(best, problem.evaluate(&plan), Score::total_cmp);
        let Some(turning) = (0..2 * tasks).rfind(|&decision| picks[decision] + 1 < counts[decision]) else {
            return best;
        };
        picks[turning] += 1;
        picks[turning + 1..].fill(0);
    }
}

#[test]
fn tiny_cases_reach_the_optimum_and_no_bound_passes_it() {
    let mut feasible = 0;
    for seed in 0..24 {
        let (workload, hardware, goal) = case(seed, 3);
        let problem = Rental::new(&workload, &hardware, &goal).unwrap();
        let (best, outcome) =
            (brute_force(&problem, 3), Auto::default().solve(&problem, Stop::evaluations(4000), Seed(1)));
        assert_eq!(outcome.score.is_feasible(), best.is_feasible(), "seed {seed}");
        if best.is_feasible() {
            assert_close(outcome.score.value(), best.value(), 1e-9);
            assert!(outcome.bound.unwrap() <= best.value() * (1.0 + 1e-9), "seed {seed}");
            assert_eq!(problem.impossible(), None, "seed {seed}");
            feasible += 1;
        }
    }
    assert!(feasible >= 16);
}

#[test]
fn every_plan_passes_check_with_the_score_that_the_search_gave_it() {
    for seed in 0..42 {
        let (workload, hardware, limits) = case(seed, 20);
        let objectives = [
            Goal::of("cost"),
            Goal::of("makespan"),
            Goal::of("energy"),
            Goal::of("utilization"),
            Goal::of("imbalance"),
            weighted(&[("flowtime", 1.0), ("cost", 1.0)]),
        ];
        let goal = Goal { objective: objectives[seed as usize % 6].objective.clone(), ..limits };
        let problem = Rental::new(&workload, &hardware, &goal).unwrap();
        let outcome = Auto::default().solve(&problem, Stop::evaluations(150), Seed(1));
        let solved = problem.solution(&outcome.best);
        let rows = solved.schedule.rows();
        let checked = problem.check(&rows).unwrap();
        assert_eq!(checked.violations, solved.violations, "seed {seed}");
        assert_close(1.0 + checked.score.value().abs(), 1.0 + solved.score.value().abs(), 1e-9);
        if outcome.score.is_feasible() {
            let slack = 1e-9 * (1.0 + outcome.score.value().abs());
            assert!(
                solved.is_feasible() && solved.score.value() <= outcome.score.value() + slack,
                "seed {seed}: {:?}",
                solved.violations
            );
            assert!(
                problem.evaluate(&problem.encode(&rows).unwrap()).value() <= solved.score.value() + slack,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_cursor_agrees_with_full_evaluation() {
    for seed in 0..3 {
        let (workload, hardware, goal) = case(seed, 18);
        testkit::Checks { moves: 40, ..Default::default() }
            .run(&Rental::new(&workload, &hardware, &goal).unwrap())
            .unwrap();
    }
}

/// Twelve hours of work. The large type does a core's work for less, but must be paid for whole.
const RUN: &str = "
hardware:
  rent: [{name: small, price: 1}, {name: large, cores: 8, price: 6}, {name: poor, price: 2}]
  billing: 1 h
workload: {tasks: [{name: t, count: 12, runtime: 1 h}]}
constraints: {deadline: 1 h}";

#[test]
fn every_solver_and_heuristic_rents_for_both_problems() {
    let registry = App::new().registry();
    for info in registry.problems().filter(|info| info.rents) {
        let run = registry.open(RunFile::parse(&format!("problem: {}{RUN}", info.name)).unwrap()).unwrap();
        let searches = registry.solvers().iter().map(|solver| solver.name);
        for name in searches.chain(info.heuristics.iter().map(|&(name, _)| name)) {
            let solution = run.solve(&Choice::named(name), run.job(Stop::evaluations(300))).unwrap().solved.solution;
            let checked = run.check(&solution.schedule.rows()).unwrap().solved.solution;
            assert_eq!((checked.objective, &checked.violations), (solution.objective, &solution.violations), "{name}");
            assert!(solution.objective.unwrap() >= 10.0 || !solution.is_feasible(), "{name}");
            assert!(name != "auto" || solution.objective == Some(10.0));
        }
    }
}

#[test]
fn the_limits_shape_the_fleet() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", RUN);
    let fleet = |flags: &str| {
        let result = scratch.run(&format!("solve run.yaml --evals 1500 --json {flags}")).exits(0).json();
        let mut types = Vec::from_iter(
            result["fleet"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| format!("{} x {}", row["count"], row["type"].as_str().unwrap())),
        );
        types.sort();
        types.join(", ")
    };
    assert_eq!(fleet(""), "1 x large, 4 x small");
    assert_eq!(fleet("--max-vms 4"), "2 x large");
    assert!(["12 x small", "2 x large"].contains(&&*fleet("--max-types 1")));
    // One for two hours costs the same, and ends later.
    assert_eq!(fleet("--deadline 2h --fleet fixed --max-types 1 --max-vms 5"), "2 x large");
    assert_eq!(fleet("--deadline 2h --fleet fixed --max-vms 1"), "1 x large");
}

#[test]
fn a_launch_waits_for_a_release_under_a_quota() {
    let scratch = Scratch::new();
    scratch.write(
        "run.yaml",
        "
hardware: {rent: [{name: c, price: 1, boot: 60}, {name: g, price: 3, boot: 60, resources: {gpu: 1}}]}
workload:
  tasks:
    - {name: a, count: 4, runtime: 540, vms: [c]}
    - {name: b, count: 4, runtime: 540, resources: {gpu: 1}, after: [a]}
constraints: {max_vms: 4, deadline: 1200}",
    );
    for objective in ["cost", "makespan"] {
        let result = scratch
            .run(&format!("solve run.yaml --evals 3000 --objective {objective} --json --out plan.csv"))
            .exits(0)
            .json();
        assert_eq!(result["metrics"]["makespan"], 1200.0);
        scratch.run("check run.yaml plan.csv").exits(0);
    }
}

#[test]
fn no_heuristic_copies_a_vm_that_the_user_has() {
    let run = "hardware: {vms: [{name: own, mips: 1000, cores: 4}], rent: [{name: small, price: 1}]}
workload: {tasks: [{name: t, count: 3, runtime: 60, cores: 4}]}
constraints: {max_vms: 2}";
    let result = Scratch::new()
        .write("run.yaml", run)
        .run("solve run.yaml --solver heft --objective makespan --json")
        .exits(0)
        .json();
    assert_eq!(result["objective"], 180.0);
}

#[test]
fn more_types_never_give_a_dearer_answer() {
    let (workload, mut hardware, _) = case(1, 30);
    let goal = Goal { deadline: Some(400.0), ..Goal::of("cost") };
    let cost = |hardware: &Hardware| {
        Auto::default().solve(&Rental::new(&workload, hardware, &goal).unwrap(), Stop::evaluations(200), Seed(1)).score
    };
    hardware.rent = hardware.rent.iter().map(|offer| VmType::new(offer.vm.clone())).collect();
    let (few, first) = (cost(&hardware), hardware.rent[0].vm.clone());
    let dearer = (1..500).map(|step| Vm {
        name: format!("x{step}"),
        price: first.price.map(|price| price + f64::from(step)),
        ..first.clone()
    });
    hardware.rent = dearer.map(VmType::new).chain(hardware.rent.iter().cloned()).collect();
    assert_eq!(cost(&hardware), few);
}

#[test]
fn a_front_runs_from_the_fastest_fleet_to_the_cheapest() {
    let workload = Workload::of((0..8).map(|index| Task::timed(format!("t{index}"), 10.0)));
    let small = VmType::new(Vm { price: Some(3600.0), boot: 10.0, ..Vm::new("small", 1000.0) });
    let hardware = Hardware { rent: [small].into(), ..Hardware::default() };
    let problem = Rental::with_goal(Arc::new(Instance::new(workload, hardware).unwrap()), &Goal::default()).unwrap();
    assert!(matches!(problem.criteria().unwrap().objective(), Objective::Pareto(_)));
    let front = Auto::default().solve(&problem, Stop::evaluations(4000), Seed(1)).front;
    let points =
        Vec::from_iter(front.iter().map(|point| (point.score.objectives[0], point.score.objectives[1].round())));
    assert_eq!(points, [(20.0, 160.0), (30.0, 120.0), (40.0, 110.0), (50.0, 100.0), (90.0, 90.0)]);
}

#[test]
fn a_deadline_that_no_fleet_can_keep_is_said_plainly() {
    let scratch = Scratch::new();
    let summary = scratch.write("run.yaml", RUN).run("solve run.yaml --evals 100 --deadline 30min").exits(1).stdout;
    assert!(summary.contains("no feasible schedule exists"), "{summary}");
}

#[test]
#[ignore = "needs the reference data"]
fn a_short_search_beats_the_published_methods_on_a_small_graph() {
    let files = [data("workflows/dax/Montage_25.xml"), "--hardware".into(), data("cloud/nine-types.yaml")];
    let result = Scratch::new().run_with("solve --deadline 21.0265 --evals 3000 --json", files).exits(0).json();
    assert!(result["objective"].as_f64().unwrap() < 2.995);
}
