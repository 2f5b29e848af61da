//! Tiny cases, against every schedule that there is.

use metasched::model::{Metrics, Slot};
use metasched::prelude::*;

use crate::samples::{auto, batch, goals, instance};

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
