//! Properties, on seeded random platforms, workloads and faults.

use metasched::scenario::{Row, Solution};
use metasched::search::{Rng, Seed};
use serde_json::{Value, json};

use crate::{POLICIES, assert_checks, solve};

/// Times are multiples of a half, so that many events coincide.
fn time(rng: &mut Rng, below: usize) -> f64 {
    rng.below(2 * below) as f64 / 2.0
}

fn tasks(rng: &mut Rng, count: usize, vms: usize, span: usize) -> Value {
    let (mut tasks, mut edges) = (Vec::new(), Vec::new());
    for index in 0..count {
        let mut task = json!({"name": format!("j{index}"), "runtime": time(rng, 4), "release": time(rng, span)});
        let (one, other) = (format!("v{}", rng.below(vms)), "v0");
        match rng.below(6) {
            0 => task["cores"] = json!(2),
            1 => task["ram"] = json!(300 + rng.below(700)),
            2 => task["vms"] = json!([one, other]),
            3 => task["times"] = json!({one: time(rng, 4), other: time(rng, 4)}),
            _ => {}
        }
        tasks.push(task);
        for _ in 0..rng.below(3).min(index) {
            edges.push(
                json!({"from": format!("j{}", rng.below(index)), "to": format!("j{index}"), "size": rng.below(20)}),
            );
        }
    }
    json!({"tasks": tasks, "edges": edges})
}

fn transactions(rng: &mut Rng, vms: usize) -> Value {
    let (mut small, big) = (tasks(rng, 3, vms, 1), tasks(rng, 5, vms, 2));
    small["tasks"][1]["repeat"] = json!(0.6);
    let arrivals = json!({"count": 1 + rng.below(15), "rate": 0.5});
    json!({"transactions": {"seed": rng.below(99), "arrivals": arrivals, "templates": {"small": small, "big": big}}})
}

fn case(seed: u64, in_transactions: bool) -> Value {
    let rng = &mut Rng::new(Seed(seed));
    let count = 1 + rng.below(5);
    let vm = |index| {
        let (mips, cores) = (rng.pick(&[500, 1000, 2000]), if index == 0 { 2 } else { 1 + rng.below(3) });
        json!({"name": format!("v{index}"), "mips": mips, "cores": cores, "ram": 1000, "bandwidth": 10, "boot": time(rng, 2), "price": 3600, "watts": {"idle": 1, "busy": 3}})
    };
    let vms: Vec<_> = (0..count).map(vm).collect();
    let outages = (0..rng.below(10)).map(|_| {
        let from = time(rng, 30);
        json!({"vm": format!("v{}", rng.below(count)), "from": from, "to": from + time(rng, 10)})
    });
    let outages: Vec<_> = outages.collect();
    let (queue, window) = (rng.pick(&[None, Some(0), Some(1), Some(3)]), rng.pick(&[0.0, 0.0, 0.7, 4.0]));
    json!({
        "problem": {"smpia": {"outages": outages, "queue": queue, "window": window}},
        "hardware": {"vms": vms, "billing": seed.is_multiple_of(3).then_some(2), "network": {"same_datacenter": {"latency": rng.pick(&[0.0, 0.5])}}},
        "workload": if in_transactions { transactions(rng, count) } else { tasks(rng, 40, count, 25) },
    })
}

#[test]
fn every_timeline_passes_check_with_the_same_metrics() {
    for seed in 0..40 {
        let file = case(seed, seed % 2 == 0).to_string();
        for policy in POLICIES.into_iter().chain(["{smpia: {base: mct}}", "{smpia: {base: sa, window_evaluations: 9}}"])
        {
            assert_checks(&file, &solve(&file, policy));
        }
    }
}

fn started_before(solution: &Solution, time: f64) -> Vec<Row> {
    let mut rows = solution.schedule.rows();
    rows.retain(|row| row.start.unwrap() < time);
    rows.sort_by(|a, b| a.task.cmp(&b.task));
    rows
}

#[test]
fn a_later_arrival_never_changes_what_started_before_it() {
    const CHANGE: f64 = 15.0;
    let (mut compared, mut differed) = (0, 0);
    for seed in 0..20 {
        let (file, rng) = (case(seed, false), &mut Rng::new(Seed(seed)));
        let mut changed = file.clone();
        let tasks = changed["workload"]["tasks"].as_array_mut().unwrap();
        for task in tasks.iter_mut().filter(|task| task["release"].as_f64().unwrap() >= CHANGE) {
            (task["release"], task["runtime"]) = (json!(CHANGE + time(rng, 10)), json!(time(rng, 9)));
        }
        tasks.insert(0, json!({"name": "new", "runtime": 50, "release": CHANGE}));
        for policy in POLICIES.into_iter().chain(["{sa: {window_evaluations: 9}}"]) {
            let [before, after] = [&file, &changed].map(|file| solve(&file.to_string(), policy));
            assert_eq!(started_before(&before, CHANGE), started_before(&after, CHANGE), "{policy} on case {seed}");
            compared += started_before(&before, CHANGE).len();
            differed += usize::from(before.metrics != after.metrics);
        }
    }
    assert!(compared > 500 && differed > 100, "{compared} rows were compared, and {differed} runs differed");
}

#[test]
fn auto_is_never_worse_than_a_named_policy() {
    for (seed, objective) in (0..).zip(["ms", "flowtime", "tet", "ru", "p95_wait", "cost", "utilization", "migrations"])
    {
        let mut file = case(seed, seed % 2 == 1);
        file["objective"] = json!(objective);
        let score = |policy| solve(&file.to_string(), policy).score;
        let auto = score("auto");
        for policy in POLICIES.into_iter().filter(|policy| !policy.contains("probes")) {
            assert!(auto <= score(policy), "{policy} wins on {objective}");
        }
    }
}
