use metasched::problems::layered::{Layered, Location, Placement};
use metasched::scenario::Definition;
use metasched::search::testkit::Checks;
use metasched::search::{Encoding, Problem, Rng, Seed, Solver, Stop};
use metasched::solvers::Auto;
use serde_json::{Value, json};

use crate::common::{Ran, Scratch, assert_close};
use crate::support::*;

const WORKED: &str = "problem: layered
hardware:
  hosts: [{name: pm, count: 2, cores_per_cpu: 2}]
workload:
  tasks:
    - {name: a, runtime: 4}
    - {name: b, runtime: 6}
    - {name: c, runtime: 5}
    - {name: d, runtime: 3}
    - {name: e, runtime: 2}
  edges:
    - {from: a, to: b, size: 2}
    - {from: a, to: c, size: 1}
    - {from: a, to: d, size: 1}
    - {from: b, to: e, size: 1}
    - {from: c, to: e, size: 3}
    - {from: d, to: e, size: 1}
";
const PLAN: &str = "task,thread,vm,host\na,0,0,pm-0\nb,0,0,pm-0\nc,1,0,pm-0\nd,2,1,pm-1\ne,0,0,pm-0\n";

fn check(run: &str, plan: &str) -> Ran {
    Scratch::new().write("run.yaml", run).write("plan.csv", plan).run("check run.yaml plan.csv --json")
}

fn worked(problem: &str) -> String {
    WORKED.replace("layered", &format!("{{layered: {{{problem}}}}}"))
}

fn of_text(text: &str) -> Value {
    metasched::document::Node::parse(text, &Default::default()).unwrap().decode().unwrap()
}

fn placement(locations: &[[u32; 3]]) -> Placement {
    locations.iter().map(|&[thread, vm, host]| Location { thread, vm, host }).collect()
}

fn placed_by(problem: &Layered, heuristic: &str) -> Placement {
    problem.placement(&problem.encode(&problem.heuristic(heuristic).unwrap().schedule.rows()).unwrap())
}

#[test]
fn the_worked_example_holds_to_six_digits() {
    let result = check(WORKED, PLAN).exits(0).json();
    let times = [("sync_time", 25.0), ("com_time", 19.0), ("switch_time", 3.0), ("computation_time", 12.0)];
    for (metric, expected) in times.into_iter().chain([("time", 59.0), ("md", 0.203390), ("preference", 7.365476)]) {
        assert_six_digits(&result["metrics"][metric], expected);
    }
    for (layer, [parallelism, sync, com]) in
        [[1.0, 4.0, 9.0], [0.4, 7.0, 6.0], [0.15, 0.0, 2.0], [0.15, 14.0, 2.0]].iter().enumerate()
    {
        for (key, expected) in [("parallelism", parallelism), ("sync_time", sync), ("com_time", com)] {
            assert_six_digits(&result["layers"][layer][key], *expected);
        }
    }
    assert_eq!(check(WORKED, &PLAN.replace("pm-", "")).exits(0).json()["metrics"], result["metrics"]);
    let weighted = check(&worked("sync: [0, 2, 0, 1], com: 0.5, switch: [0, 0, 0, 4]"), PLAN).exits(0).json();
    assert_six_digits(&weighted["metrics"]["time"], 12.0 + 28.0 + 9.5 + 2.0);
}

#[test]
fn threads_save_less_than_their_parallelism_on_too_few_cores() {
    let crowded = placement(&[[0, 0, 0], [0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]]);
    let computation = |run: &str| load::<Layered>(&of_text(run)).terms(&crowded).computation_time;
    assert_close(computation(WORKED), 20.0 * (1.0 - 0.4 * 2.0 / 3.0), 1e-12);
    assert_eq!(computation(&WORKED.replace("cores_per_cpu: 2", "cores_per_cpu: 1")), 20.0);
}

#[test]
fn tevm_waits_for_inputs_threads_and_cores() {
    let starts = |run: &str, locations: &[[u32; 3]]| {
        let timeline = load::<Layered>(&of_text(run)).timeline(&placement(locations));
        timeline.slots.iter().map(|slot| slot.start).collect::<Vec<_>>()
    };
    let apart = [[0, 0, 0], [0, 0, 0], [1, 0, 0], [2, 1, 1], [0, 0, 0]];
    assert_eq!(starts(WORKED, &apart), [0.0, 4.0, 4.0, 4.0, 10.0]);
    assert_eq!(starts(WORKED, &apart.map(|[thread, vm, _]| [thread, vm, 0])), [0.0, 4.0, 4.0, 9.0, 12.0]);
    assert_eq!(starts(WORKED, &[[0, 0, 0], [0, 0, 0], [0, 0, 0], [1, 0, 0], [0, 0, 0]]), [0.0, 4.0, 10.0, 4.0, 15.0]);
    let slow = WORKED.replace("workload:", "  network: {same_datacenter: {latency: 1, bandwidth: 0.5}}\nworkload:");
    assert_eq!(starts(&slow, &apart), [0.0, 4.0, 4.0, 7.0, 13.0]);
}

#[test]
fn check_names_what_a_schedule_breaks() {
    let timed = "task,thread,vm,host,start\na,0,0,pm-0,0\nb,0,0,pm-0,4\nc,1,0,pm-0,4\nd,2,1,pm-1,4\ne,0,0,pm-0,11\n";
    assert_eq!(check(WORKED, timed).exits(0).json()["metrics"]["makespan"], 13.0);
    let cases = [
        ("d,2,1,pm-1", "d,2,1,pm-7", "unknown host `pm-7`"),
        ("d,2,1,pm-1", "d,1,1,pm-1", "thread `1` in VM `1`"),
        ("d,2,1,pm-1", "d,2,0,pm-1", "VM `0` on host `pm-1`"),
        ("d,2,1,pm-1", "d,2,1,pm-0", "host `pm-0` has too few cores"),
        ("c,1,", "c,0,", "they share a thread"),
        ("pm-0,11", "pm-0,9.5", "input from `b`"),
        ("pm-0,0", "pm-0,-1", "starts at -1, before its release at 0"),
        ("e,0,0,pm-0,11\n", "", "task `e` is missing"),
    ];
    for (from, to, fault) in cases {
        let violations = check(WORKED, &timed.replace(from, to)).exits(1).json()["violations"].to_string();
        assert!(violations.contains(fault), "{violations}");
    }
    check(WORKED, &PLAN.replace("thread", "lane")).refuses(&["plan.csv:2", "task `a`", "`thread`"]);
}

/// A plan like [`PLAN`], with these starts counted from `clock`.
fn timed(plan: &str, clock: f64, starts: [f64; 5]) -> String {
    let rows = plan.lines().skip(1).zip(starts).map(|(row, start)| format!("{row},{}\n", clock + start));
    format!("task,thread,vm,host,start\n{}", rows.collect::<String>())
}

#[test]
fn no_fault_hides_behind_a_large_clock() {
    let run = WORKED.replace("workload:", "  network: {same_host: {latency: 1}}\nworkload:");
    let (one_thread, one_host) = (PLAN.replace("c,1,", "c,0,"), PLAN.replace("pm-1", "pm-0"));
    let cases = [
        (&*one_thread, [0.0, 4.0, 10.0, 4.0, 15.0], 2, "they share a thread"),
        (&one_host, [0.0, 4.0, 4.0, 9.0, 13.0], 3, "host `pm-0` has too few cores"),
        (&one_host, [0.0, 4.0, 4.0, 9.0, 13.0], 4, "input from `d`"),
        (PLAN, [0.0, 4.0, 4.0, 4.0, 10.0], 3, "input from `a`"),
    ];
    for (plan, mut starts, unit, fault) in cases {
        check(&run, &timed(plan, 1.7e12, starts)).exits(0);
        starts[unit] -= 0.1;
        let violations = check(&run, &timed(plan, 1.7e12, starts)).exits(1).json()["violations"].to_string();
        assert!(violations.contains(fault), "{violations}");
    }
}

#[test]
fn the_boots_and_prices_of_listed_vms_change_nothing() {
    let network = "  network: {same_datacenter: {latency: 1, bandwidth: 0.5}}\n";
    let vms = "  billing: 1 h\n  vms: [{name: vm, count: 2, host: pm, mips: 1000, boot: 60, price: 5}]\n";
    let run = WORKED.replace("workload:", &format!("{network}{vms}workload:"));
    let checked = check(&run, PLAN).exits(0).json();
    assert_eq!((&checked["metrics"]["makespan"], &checked["metrics"]["cost"]), (&json!(15.0), &Value::Null));
    let scratch = Scratch::new();
    scratch.write("run.yaml", &run).write("plain.yaml", run.replace(vms, ""));
    let [solved, plain] = ["run", "plain"].map(|name| {
        scratch
            .run(&format!("solve {name}.yaml --objective makespan --evals 300 --json --out {name}.csv"))
            .exits(0)
            .json()
    });
    assert_eq!((&solved["schedule"], &solved["metrics"]), (&plain["schedule"], &plain["metrics"]));
    assert_eq!(scratch.run("check run.yaml run.csv --json").exits(0).json()["metrics"], solved["metrics"]);
}

#[test]
fn a_schedule_encodes_to_its_own_placement_in_any_order_of_rows() {
    let (problem, mut rng): (Layered, _) = (load(&uneven(3)), Rng::new(Seed(1)));
    for _ in 0..50 {
        let genome = problem.encoding().random(&mut rng);
        let mut rows = problem.solution(&genome).schedule.rows();
        rows.sort_by_cached_key(|_| rng.bits());
        assert_eq!(problem.placement(&problem.encode(&rows).unwrap()), problem.placement(&genome));
    }
}

/// On one core TEVM always starts with `long`, whatever the placement.
#[test]
fn a_warm_start_keeps_an_order_that_tevm_would_not_choose() {
    let run = "{problem: layered, objective: flowtime, hardware: {hosts: [{name: pm}]},
        workload: {tasks: [{name: long, runtime: 100}, {name: short, runtime: 1}]}}";
    let scratch = Scratch::new();
    scratch.write("run.yaml", run).write("plan.csv", "task,thread,vm,host,start\nshort,0,0,pm,0\nlong,0,0,pm,1\n");
    assert_eq!(scratch.run("solve run.yaml --evals 50 --json").exits(0).json()["objective"], 201.0);
    assert_eq!(scratch.run("solve run.yaml --evals 50 --json --start plan.csv").exits(0).json()["objective"], 102.0);
}

/// The least feasible Time, over every way to gather the units onto two equal hosts.
fn brute_force(problem: &Layered, units: usize, f0: f64) -> f64 {
    let mut placements = vec![Vec::<Location>::new()];
    for unit in 0..units as u32 {
        let extend = |locations: &Vec<Location>| {
            let threads = locations.iter().map(|&location| Location { thread: unit, ..location });
            let vms = (0..2.min(unit + 1)).map(|host| Location { thread: unit, vm: unit, host });
            let mut next: Vec<Location> = locations.iter().copied().chain(threads).chain(vms).collect();
            next.sort_by_key(|location| (location.thread, location.vm, location.host));
            next.dedup();
            next.into_iter().map(|location| [&locations[..], &[location]].concat()).collect::<Vec<_>>()
        };
        placements = placements.iter().flat_map(extend).collect();
    }
    let terms = placements.into_iter().map(|locations| problem.terms(&locations));
    terms.filter(|terms| terms.preference >= f0).map(|terms| terms.time()).fold(f64::MAX, f64::min)
}

#[test]
fn auto_reaches_the_optimum_of_tiny_cases() {
    let coefficients = [json!({}), json!({"sync": [0.1, 2, 0, 0.2], "com": 0.3}), json!({"sync": 0.05, "switch": 0})];
    for (seed, parameters) in (0..6).zip(coefficients.iter().cycle()) {
        let problem: Layered =
            load(&with(&generated::<Layered>(6, 2, seed), json!({"problem": {"layered": parameters}})));
        let outcome = Auto::default().solve(&problem, Stop::evaluations(20_000), Seed(1));
        assert_close(outcome.score.value(), brute_force(&problem, 6, 0.0), 1e-9);
    }
}

#[test]
fn a_preference_can_bind() {
    let solve = |f0: f64| {
        let parameters = json!({"problem": {"layered": {"k1": 2, "k2": 1, "sync": 0.1, "f0": f0}}});
        let problem: Layered = load(&with(&generated::<Layered>(6, 2, 1), parameters));
        let terms = problem
            .terms(&problem.placement(&Auto::default().solve(&problem, Stop::evaluations(20_000), Seed(1)).best));
        assert_close(terms.time(), brute_force(&problem, 6, f0), 1e-9);
        terms
    };
    let free = solve(0.4);
    let bound = solve(free.preference + 0.05);
    assert!(bound.time() > free.time() && bound.preference >= free.preference + 0.05);
    assert!(check(&worked("f0: 7.4"), PLAN).exits(1).stdout.contains("is below the `f0` of 7.4"));
    let hopeless = Scratch::new().write("run.yaml", worked("f0: 7.7")).run("solve run.yaml --evals 100").exits(1);
    assert!(hopeless.stdout.contains("no feasible schedule exists"));
}

#[test]
fn tpvm_gathers_by_data_and_the_list_heuristics_plan_with_com() {
    let tasks = ["a", "x", "b", "y"].map(|name| json!({"name": name, "runtime": 10}));
    let edges = [("a", "b", 5.0), ("x", "y", 5.0), ("a", "y", 0.1)]
        .map(|(from, to, size)| json!({"from": from, "to": to, "size": size}));
    let pipelines: Layered = load(&with(&of_text(WORKED), json!({"workload": {"tasks": tasks, "edges": edges}})));
    let threads: Vec<u32> = placed_by(&pipelines, "tpvm").iter().map(|location| location.thread).collect();
    assert_eq!(threads, [0, 1, 0, 1]);

    for heuristic in ["dls", "heft", "cpop"] {
        let counts = |com: &str| {
            let problem: Layered = load(&of_text(&worked(com)));
            problem.terms(&placed_by(&problem, heuristic)).layers.map(|layer| layer.entities)
        };
        assert_eq!(
            [counts("com: 0"), counts("com: [0, 0, 0, 100]"), counts("com: 100")],
            [[5, 3, 2, 2], [5, 2, 1, 1], [5, 1, 1, 1]]
        );
    }
}

/// Hosts of different sizes, a slow network, and a unit that takes no time.
fn uneven(seed: u64) -> Value {
    let hosts =
        json!([{"name": "one"}, {"name": "dual", "cpus": 2, "cores_per_cpu": 2}, {"name": "pair", "cores_per_cpu": 2}]);
    let network = json!({"same_host": {"latency": 0.5}, "same_datacenter": {"bandwidth": 0.1}});
    let mut file = with(&generated::<Layered>(18, 1, seed), json!({"hardware": {"hosts": hosts, "network": network}}));
    file["workload"]["tasks"][4]["runtime"] = json!(0);
    file
}

#[test]
fn deltas_equal_full_evaluation_under_every_goal() {
    let goals = [
        json!({}),
        json!({"problem": {"layered": {"sync": [1, 2, 3, 4], "com": [4, 3, 2, 1], "switch": [2, 1, 4, 3], "f0": 7.2}}}),
        json!({"objective": "md"}),
        json!({"objective": {"weights": {"preference": 50, "sync_time": 1, "com_time": 2, "switch_time": 3}}}),
        json!({"objective": {"pareto": ["computation_time", "makespan"]}, "constraints": {"deadline": 200}}),
    ];
    for goal in goals {
        Checks { moves: 400, ..Checks::default() }.run(&load::<Layered>(&with(&uneven(1), goal))).unwrap();
    }
}

#[test]
fn every_solver_passes_check() {
    assert_every_solver_passes_check(&generated::<Layered>(1, 1, 1));
    assert_every_solver_passes_check(&uneven(2));
}

#[test]
fn a_result_explains_itself_and_starts_another_search() {
    let scratch = Scratch::new();
    scratch.write("run.yaml", WORKED).write("plan.csv", PLAN);
    let flags = "--start plan.csv --solver random --evals 1 --json --out again.csv --report page.html";
    let result = scratch.run(&format!("solve run.yaml {flags}")).exits(0).json();
    assert!(result["objective"].as_f64().unwrap() <= 59.0 && scratch.read("page.html").contains("Time by layer"));
    assert_eq!(scratch.run("check run.yaml again.csv --json").exits(0).json()["metrics"], result["metrics"]);

    let problem: Layered = load(&of_text(WORKED));
    let rows = problem.describe(&placement(&[[0, 0, 0], [0, 0, 0], [1, 0, 0], [2, 1, 1], [0, 0, 0]])).schedule.rows();
    let figures =
        ["thread", "host", "level", "mb_in_thread", "mb_between_threads", "mb_between_vms", "mb_between_hosts"];
    assert_eq!(figures.map(|key| rows[4].extra(key).unwrap()), ["thread-0", "pm-0", "2.0", "1.0", "3.0", "0.0", "1.0"]);
    assert_close(problem.evaluate(&problem.encode(&rows).unwrap()).value(), 59.0, 1e-12);
    assert_eq!(problem.placement(&problem.encode(&rows[..3]).unwrap())[3], Location::default());
}

#[test]
fn faults_are_refused_by_name_and_line() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("runtime: 6", "runtime: 6, cores: 2", &["run.yaml:7", "task `b`", "several cores"]),
        ("runtime: 6", "runtime: 6, release: 2", &["run.yaml:7", "task `b`", "release"]),
        ("runtime: 6", "times: {pm: 2}", &["run.yaml:7", "task `b`", "`times`"]),
        ("from: d, to: e", "from: d, to: a", &["cycle"]),
        ("layered", "{layered: {sync: [1, 2]}}", &["run.yaml:1", "four"]),
        ("layered", "{layered: {com: -1}}", &["run.yaml:1", "`com`"]),
        ("layered", "layered\nobjective: cost", &["run.yaml", "price"]),
    ];
    for (from, to, parts) in cases {
        Scratch::new().write("run.yaml", WORKED.replace(from, to)).run("solve run.yaml").refuses(parts);
    }
}
