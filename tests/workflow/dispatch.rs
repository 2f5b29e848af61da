//! Executors: cases worked by hand, the engine against the checker, and the search over priorities and fleets.

use std::sync::Arc;

use metasched::model::{Instance, Resources};
use metasched::prelude::*;
use metasched::problems::workflow::Rental;
use metasched::schedule::{Dispatch, Rule};

use crate::common::{Scratch, assert_close};
use crate::rental::case;
use crate::support::{auto, goals, parse, problem, random_instance};

fn under(dispatch: Dispatch) -> Goal {
    Goal { dispatch, ..Goal::default() }
}

/// Asserts `task vm start finish` for each task under `first-come`, by the engine and by the checker.
#[track_caller]
fn assert_runs(vms: &str, tasks: &str, edges: &str, expected: &str) {
    let text = format!("hardware: {{vms: [{vms}]}}\nworkload: {{tasks: [{tasks}], edges: [{edges}]}}");
    let problem = problem(&parse(&text), &under(Dispatch::FirstCome));
    let solved = problem.heuristic("fcfs").unwrap();
    for solution in [problem.check(&solved.schedule.rows()).unwrap(), solved] {
        let text = |row: &Row| format!("{} {} {} {}", row.task, row.vm, row.start.unwrap(), row.finish.unwrap());
        let mut rows = Vec::from_iter(solution.schedule.rows().iter().map(text));
        rows.sort();
        assert_eq!((&*rows.join(", "), &solution.violations[..]), (expected, &[][..]));
    }
}

const ONE: &str = "{name: x, mips: 1000}";

#[test]
fn a_task_goes_to_the_fastest_vm_with_room_and_the_first_on_a_tie() {
    let vms = "{name: x, mips: 1000}, {name: y, mips: 2000}, {name: z, mips: 2000}";
    let tasks = "{name: a, runtime: 4}, {name: b, runtime: 6}, {name: c, runtime: 8}, {name: d, runtime: 2}";
    assert_runs(vms, tasks, "", "a y 0 2, b z 0 3, c x 0 8, d y 2 3");
    assert_runs(
        vms,
        "{name: a, times: {x: 1, y: 5, z: 1}}, {name: b, times: {x: 1, y: 5, z: 3}}",
        "",
        "a x 0 1, b z 0 3",
    );
}

#[test]
fn a_task_that_fits_nowhere_is_passed_over() {
    let vm = "{name: x, mips: 1000, cores: 3, ram: 10, resources: {gpu: 1}}";
    for need in ["cores: 2", "ram: 6", "resources: {gpu: 1}"] {
        let tasks =
            format!("{{name: a, runtime: 2, {need}}}, {{name: b, runtime: 1, {need}}}, {{name: c, runtime: 5}}");
        assert_runs(vm, &tasks, "", "a x 0 2, b x 2 3, c x 0 5");
    }
}

#[test]
fn tasks_go_as_they_became_ready_and_then_as_the_workload_lists_them() {
    let tasks = "{name: a, runtime: 1, after: [d]}, {name: b, runtime: 1, release: 3}, \
                 {name: c, runtime: 1, release: 1}, {name: d, runtime: 3}";
    assert_runs(ONE, tasks, "", "a x 4 5, b x 5 6, c x 3 4, d x 0 3");
}

#[test]
fn a_lag_holds_no_room_and_a_task_of_no_length_needs_none() {
    let tasks = "{name: a, runtime: 1}, {name: b, runtime: 1}, {name: c, runtime: 2, release: 2}, \
                 {name: d, runtime: 0, release: 3}";
    assert_runs(ONE, tasks, "{from: a, to: b, lag: 2}", "a x 0 1, b x 4 5, c x 2 4, d x 3 3");
}

#[test]
fn a_vm_has_no_room_until_it_is_up() {
    let vms = "{name: x, mips: 4000, boot: 1}, {name: y, mips: 1000}";
    assert_runs(vms, "{name: a, runtime: 8}, {name: b, runtime: 8}", "", "a y 0 8, b x 1 3");
}

#[test]
fn a_task_holds_its_room_while_it_fetches_its_inputs_over_shared_links() {
    let vms = ["x", "y", "z"].map(|name| format!("{{name: {name}, mips: 1000, bandwidth: 10}}")).join(", ");
    let tasks = "{name: a, runtime: 1}, {name: b, runtime: 1, vms: [y]}, {name: c, runtime: 1, vms: [z]}, \
                 {name: d, runtime: 1, vms: [y], release: 2}";
    let edges = "{from: a, to: b, size: 10}, {from: a, to: c, size: 30}";
    assert_runs(&vms, tasks, edges, "a x 0 1, b y 3 4, c z 5 6, d y 4 5");
    // Behind `d`, `b` sends for its input at 4, when the link is free again.
    let behind = tasks.replace("runtime: 1, vms: [y], release: 2", "runtime: 4, vms: [y]");
    assert_runs(&vms, &behind, edges, "a x 0 1, b y 5 6, c z 4 5, d y 0 4");
}

#[test]
fn rounding_does_not_decide_which_task_is_first() {
    // In floats, 0.1 + 0.2 is later than 0.3.
    let text = "machines: 2\nworkload: {tasks: [{name: a, runtime: 0.1}, {name: b, runtime: 0.3}, \
                {name: c, runtime: 0.2, after: [a]}, {name: d, runtime: 1, after: [c]}, {name: e, runtime: 1, after: [b]}]}";
    let rows = problem(&parse(text), &Goal::default()).heuristic("fcfs").unwrap().schedule.rows();
    assert_eq!(rows.iter().find(|row| row.task == "d").unwrap().vm, "0");
}

fn with_gpus(instance: &Instance, rng: &mut Rng) -> Arc<Instance> {
    let (mut workload, mut hardware) = (instance.workload().clone(), instance.hardware().clone());
    hardware.vms.iter_mut().for_each(|vm| vm.resources = Resources::of([("gpu", rng.pick(&[1.0, 2.0]))]));
    workload.tasks.iter_mut().for_each(|task| task.resources = Resources::of([("gpu", rng.pick(&[0.0, 0.4, 1.0]))]));
    Arc::new(Instance::new(workload, hardware).unwrap())
}

#[test]
fn the_checker_plays_as_the_engine_does_and_notices_a_moved_task() {
    for seed in 0..300 {
        let (rng, mut instance) = (&mut Rng::new(Seed(seed)), random_instance(seed, 60, 3 + seed as usize % 14));
        if seed % 4 == 0 {
            instance = with_gpus(&instance, rng);
        }
        for dispatch in [Dispatch::Priority, Dispatch::FirstCome] {
            let goal =
                Goal { dispatch, ..Goal::of(rng.pick(&["makespan", "cost", "energy", "flowtime", "imbalance"])) };
            let problem = problem(&instance, &goal);
            let plan = problem.encoding().random(rng);
            let solved = problem.solution(&plan);
            let mut rows = solved.schedule.rows();
            let checked = problem.check(&rows).unwrap();
            let faults = Vec::from_iter(solved.violations.iter().chain(&checked.violations));
            assert!(faults.iter().all(|fault| fault.rule == Rule::TaskDeadline), "seed {seed}: {faults:?}");
            assert_close(1.0 + checked.score.value(), 1.0 + problem.evaluate(&plan).value(), 1e-9);
            assert_eq!(problem.timeline(&problem.encode(&rows).unwrap()), problem.timeline(&plan), "seed {seed}");

            let moved = rng.below(rows.len());
            rows[moved].start = rows[moved].start.map(|start| start + 0.01);
            let named = problem.check(&rows).unwrap().violations.into_iter().find(|fault| fault.rule == Rule::Dispatch);
            assert_eq!(named.unwrap().task.as_ref(), Some(&rows[moved].task), "seed {seed}");
        }
    }
}

#[test]
fn auto_never_loses_to_either_executor_and_often_beats_both() {
    let mut wins = 0;
    for seed in 0..26 {
        let instance = random_instance(500 + seed, 24, 3);
        let goal =
            Goal { dispatch: Dispatch::Priority, ..goals(&instance).into_iter().cycle().nth(seed as usize).unwrap() };
        let problem = problem(&instance, &goal);
        let (found, own) =
            (auto(&problem, 200), ["fcfs", "critical-path"].map(|name| problem.heuristic(name).unwrap()));
        assert!(own.iter().all(|own| !own.score.improves_on(&found.score)), "seed {seed}");
        wins += usize::from(own.iter().all(|own| found.score.improves_on(&own.score)));
        testkit::Checks { seed: Seed(seed), moves: 20, ..Default::default() }.run(&problem).unwrap();
    }
    assert!(wins >= 13, "{wins}");
}

#[test]
fn rented_fleets_pass_check_and_never_lose_to_one_type() {
    for seed in 0..30 {
        let (workload, hardware, goal) = case(seed, 16);
        let dispatch = if seed % 2 == 0 { Dispatch::Priority } else { Dispatch::FirstCome };
        let problem = Rental::new(&workload, &hardware, &Goal { dispatch, ..goal }).unwrap();
        let outcome = Auto::default().solve(&problem, Stop::evaluations(100), Seed(1));
        let solved = problem.solution(&outcome.best);
        let checked = problem.check(&solved.schedule.rows()).unwrap();
        assert_eq!(checked.violations, solved.violations, "seed {seed}");
        assert!(solved.violations.iter().all(|fault| fault.rule != Rule::Dispatch), "seed {seed}");
        assert_close(1.0 + checked.score.value(), 1.0 + outcome.score.value(), 1e-9);
        assert!(solved.leases.iter().all(|lease| lease.start == 0.0));
        let own = problem.heuristic(if seed % 4 == 0 { "critical-path" } else { "fcfs" }).unwrap();
        assert!(!own.is_feasible() || !own.score.improves_on(&solved.score), "seed {seed}");
        if seed < 4 {
            testkit::Checks { moves: 30, ..Default::default() }.run(&problem).unwrap();
        }
    }
}

#[test]
fn a_heuristic_gets_the_best_count_of_the_best_type() {
    for seed in 0..20 {
        let (mut workload, hardware, goal) = case(seed, 16);
        workload.tasks.iter_mut().for_each(|task| task.resources = Resources::default());
        let hardware = Hardware { vms: Vec::new(), ..hardware };
        let goal = Goal { deadline: goal.deadline, ..Goal::of("cost") };
        let fleets =
            hardware.rent.iter().flat_map(|offer| (1..=offer.max.unwrap_or(16)).map(move |count| (offer, count)));
        let costs = fleets.filter_map(|(offer, count)| {
            let vms = (0..count).map(|index| Vm { name: index.to_string(), ..offer.vm.clone() }).collect();
            let own = Instance::new(workload.clone(), Hardware { vms, rent: [].into(), ..hardware.clone() }).unwrap();
            let solution = problem(&Arc::new(own), &goal).heuristic("fcfs").unwrap();
            solution.objective.filter(|_| solution.is_feasible())
        });
        let found = Rental::new(&workload, &hardware, &goal).unwrap().heuristic("fcfs").unwrap();
        match costs.reduce(f64::min) {
            Some(least) => assert_close(found.objective.filter(|_| found.is_feasible()).unwrap(), least, 1e-9),
            None => assert!(!found.is_feasible(), "seed {seed}"),
        }
    }
}

/// The example of `docs/dispatch.md`.
const FIVE: &str = "
machines: 2
workload:
  tasks: [{name: a, runtime: 3}, {name: b, runtime: 3}, {name: c, runtime: 3}, {name: d, runtime: 4}, {name: e, runtime: 5}]";

/// Twelve hours of work in an hour: a large VM and four small ones cost 10, and either type alone 12.
const RENTED: &str = "
hardware: {rent: [{name: small, price: 1}, {name: large, cores: 8, price: 6}], billing: 1 h}
workload: {tasks: [{name: t, count: 12, runtime: 1 h}]}
constraints: {deadline: 1 h}";

#[test]
fn every_solver_and_heuristic_follows_the_dispatch_for_both_problems() {
    let registry = App::new().registry();
    let cases =
        [("priority", FIVE, 9.0), ("first-come", FIVE, 11.0), ("priority", RENTED, 10.0), ("first-come", RENTED, 10.0)];
    for info in registry.problems().filter(|info| info.dispatches) {
        for (dispatch, text, least) in cases {
            let file = RunFile::parse(&format!("problem: {}\ndispatch: {dispatch}{text}", info.name)).unwrap();
            let run = registry.open(file).unwrap();
            let searches = registry.solvers().iter().map(|solver| solver.name);
            for name in searches.chain(info.heuristics.iter().map(|&(name, _)| name)) {
                let solved = run.solve(&Choice::named(name), run.job(Stop::evaluations(300))).unwrap().solved.solution;
                assert!(name != "auto" || solved.objective == Some(least), "{dispatch}: {:?}", solved.objective);
                if solved.dispatch != run.input().goal.dispatch {
                    assert!(["fcfs", "critical-path"].contains(&name));
                    continue;
                }
                let checked = run.check(&solved.schedule.rows()).unwrap().solved.solution;
                assert_eq!((checked.objective, &checked.violations), (solved.objective, &solved.violations), "{name}");
                assert!(solved.objective.unwrap() >= least || !solved.is_feasible(), "{name}");
            }
        }
    }
}

#[test]
fn a_result_records_its_dispatch_and_is_checked_by_it() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", FIVE).write("rent.yaml", RENTED);
    for (flags, dispatch, objective) in [
        ("run.yaml --problem workflow --solver fcfs", "first-come", 11.0),
        ("rent.yaml --solver critical-path", "priority", 12.0),
        ("rent.yaml --dispatch first-come", "first-come", 10.0),
        ("run.yaml --solver critical-path", "priority", 10.0),
        ("run.yaml --dispatch priority", "priority", 9.0),
    ] {
        let result = scratch.run(&format!("solve {flags} --evals 300 --json")).exits(0).json();
        assert_eq!((result["dispatch"].as_str(), result["objective"].as_f64()), (Some(dispatch), Some(objective)));
        assert_eq!(result["schedule"][0]["priority"].is_number(), dispatch == "priority");
        scratch.write("result.json", result.to_string());
        let file = flags.split(' ').next().unwrap();
        assert_eq!(scratch.run(&format!("check {file} result.json --json")).exits(0).json()["objective"], objective);
    }
    let other = scratch.run("check run.yaml result.json --dispatch first-come --json").exits(1).json();
    assert!(other["violations"][0].as_str().unwrap().contains("but `dispatch: first-come` runs it on VM"));

    scratch.write("given.csv", "task,vm,priority\na,1,9\nb,1,2.5\nc,1,-1\nd,0,10\ne,0,2\n");
    let given = scratch.run("check run.yaml given.csv --dispatch priority --json").exits(0).json();
    assert_eq!(given["objective"], 9.0);
    scratch.write("given.csv", "task,vm,priority\na,1,9\nb,1,high\n");
    scratch.run("check run.yaml given.csv --dispatch priority").refuses(&["given.csv", "task `b` has no number"]);
}

#[test]
fn the_summary_says_what_is_gained_over_fcfs() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", FIVE).write("rent.yaml", RENTED);
    let summary = |file: &str| scratch.run(&format!("solve {file} --evals 300")).exits(0).stdout;
    assert!(summary("run.yaml").contains("fcfs        11; a gain of 18.18% over it"));
    assert!(summary("rent.yaml").lines().any(|line| line.starts_with("fcfs") && line.contains("a gain of 16.67%")));
}

#[test]
fn other_problems_refuse_an_executor() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", FIVE);
    let refused = scratch.run("solve run.yaml --problem layered --dispatch priority");
    refused.refuses(&["problem `layered` cannot follow `dispatch: priority`"]);
    scratch.run("solve run.yaml --dispatch greedy").refuses(&["greedy", "first-come"]);
}
