//! Tiny cases, against every schedule that there is.

use metasched::model::{Metrics, Slot};
use metasched::prelude::*;

use crate::samples::{auto, batch, front, goals, instance, mix};

/// The metrics of every way to put the tasks on cores, in every order.
fn every_schedule(instance: &Instance) -> Vec<Metrics> {
    let vms = instance.vms().iter().enumerate();
    let cores = Vec::from_iter(vms.flat_map(|(index, vm)| vec![index; vm.cores as usize]));
    let mut layouts = vec![vec![Vec::new(); cores.len()]];
    for task in 0..instance.tasks().len() {
        let mut longer = Vec::new();
        for layout in &layouts {
            for core in (0..cores.len()).filter(|&core| instance.duration(task, cores[core]).is_finite()) {
                for place in 0..=layout[core].len() {
                    let mut layout: Vec<Vec<usize>> = layout.clone();
                    layout[core].insert(place, task);
                    longer.push(layout);
                }
            }
        }
        layouts = longer;
    }
    let metrics = |layout: Vec<Vec<usize>>| {
        let mut slots = vec![Slot::default(); instance.tasks().len()];
        for (queue, &vm) in layout.iter().zip(&cores) {
            queue.iter().fold(instance.vms()[vm].boot, |start, &task| {
                slots[task] = Slot { vm, start, finish: start + instance.duration(task, vm) };
                slots[task].finish
            });
        }
        Timeline::of(slots).metrics(instance)
    };
    layouts.into_iter().map(metrics).collect()
}

fn compare(seeds: std::ops::Range<u64>, tasks: usize, evaluations: u64) {
    for seed in seeds {
        let instance = instance(tasks, 3, seed);
        let schedules = every_schedule(&instance);
        for goal in goals(&instance) {
            let problem = batch(&instance, &goal);
            let scores = schedules.iter().map(|metrics| problem.criteria().unwrap().score(metrics, &[]));
            let optimum = scores.min_by(Score::total_cmp).unwrap();
            let (outcome, rounding) = (auto(&problem, evaluations), 1e-9 * optimum.value().abs());
            let case = format!(
                "seed {seed}, {goal:?}: {:?} and bound {:?}, against {optimum:?}",
                outcome.score, outcome.bound
            );
            assert_eq!(outcome.score.is_feasible(), optimum.is_feasible(), "{case}");
            if optimum.is_feasible() {
                assert!(outcome.bound.unwrap() <= optimum.value() + rounding, "{case}");
                assert!((outcome.score.value() - optimum.value()).abs() <= rounding, "{case}");
                assert_eq!(problem.impossible(), None, "{case}");
            }
        }
    }
}

#[test]
fn auto_reaches_the_optimum_and_the_bound_is_not_above_it() {
    compare(0..32, 5, 3000);
}

#[test]
#[ignore = "slow"]
fn so_it_does_on_larger_cases() {
    compare(32..64, 7, 30_000);
}

/// The least weighted sum of tardiness and flowtime on so many equal cores, from the best order of each subset.
fn least_waits(tasks: &[(f64, f64)], cores: usize, flowtime: f64) -> f64 {
    let mut on_one = vec![0.0; 1 << tasks.len()];
    for subset in 1..on_one.len() {
        let members = || (0..tasks.len()).filter(move |task| subset >> task & 1 == 1);
        let end: f64 = members().map(|task| tasks[task].0).sum();
        let with_last = |task: usize| on_one[subset ^ 1 << task] + (end - tasks[task].1).max(0.0) + flowtime * end;
        on_one[subset] = members().map(with_last).fold(f64::MAX, f64::min);
    }
    let all = on_one.len() - 1;
    match cores {
        1 => on_one[all],
        _ => (0..=all).map(|subset| on_one[subset] + on_one[all ^ subset]).fold(f64::MAX, f64::min),
    }
}

/// Short whole times, so that many tie, and deadlines from loose to hopeless.
fn tardy(count: usize, cores: usize, seed: u64, goal: &Goal) -> (Vec<(f64, f64)>, Batch) {
    let mut rng = Rng::new(Seed(seed));
    let (longest, reach) = (rng.pick(&[4, 30]), rng.between(0.1, 0.5) / cores as f64);
    let latest = (reach * (longest * count) as f64) as usize + 1;
    let tasks = Vec::from_iter((0..count).map(|_| (rng.below(longest) as f64, rng.below(latest) as f64)));
    let task = |(&(time, deadline), name): (&(f64, f64), char)| Task { deadline, ..Task::timed(name, time) };
    let instance = Instance::new(Workload::of(tasks.iter().zip('a'..).map(task)), Hardware::uniform(cores));
    (tasks, batch(&instance.unwrap().into(), goal))
}

#[test]
fn decomposition_gives_one_core_its_least_tardiness() {
    for seed in 0..150 {
        let (tasks, problem) = tardy(11, 1, seed, &Goal::of("tardiness"));
        let (outcome, least) = (auto(&problem, 1), least_waits(&tasks, 1, 0.0));
        assert_eq!((outcome.score.value(), outcome.bound), (least, Some(least)), "seed {seed}");
    }
}

#[test]
fn long_queues_get_their_best_order_on_several_cores_and_in_mixes() {
    for seed in 0..6 {
        for (cores, flowtime) in [(1, 0.25), (2, 0.0), (2, 0.25)] {
            let (tasks, problem) = tardy(12, cores, seed, &mix(&[("tardiness", 1.0), ("flowtime", flowtime)]));
            let best = auto(&problem, 10_000);
            assert_eq!(best.score.value(), least_waits(&tasks, cores, flowtime), "seed {seed} on {cores}");
            let read_back = problem.encode(&problem.solution(&best.best).schedule.rows()).unwrap();
            assert_eq!(problem.evaluate(&read_back), best.score, "seed {seed} on {cores}");
        }
    }
}

#[test]
fn a_front_holds_the_least_flowtime_and_the_least_tardiness() {
    for seed in 0..4 {
        let (tasks, problem) = tardy(12, 1, seed, &front(&["flowtime", "tardiness"]));
        let points = auto(&problem, 500).front;
        let least = |index: usize| points.iter().map(|point| point.score.objectives[index]).fold(f64::MAX, f64::min);
        let never_late = Vec::from_iter(tasks.iter().map(|&(time, _)| (time, f64::MAX)));
        assert_eq!([least(0), least(1)], [least_waits(&never_late, 1, 1.0), least_waits(&tasks, 1, 0.0)]);
    }
}
