//! Draws of runtimes on seeded random graphs and hardware.

use std::sync::Arc;

use metasched::App;
use metasched::model::{Instance, Metrics, Noise, Resources, Times};
use metasched::problems::workflow::Workflow;
use metasched::run::RunFile;
use metasched::scenario::{Definition, Goal, Info, Input, NamedProblem, NoParameters, Row};
use metasched::search::testkit::Checks;
use metasched::search::{Encoding, Problem, Rng, Seed};

use crate::support::{auto, problem, random_instance};

/// The metrics of one draw of a plan. Its tasks have 50% noise if it `varies`.
fn draw(instance: &Arc<Instance>, rows: &[Row], varies: bool) -> Vec<f64> {
    let (mut registry, own) = (App::new().registry(), instance.clone());
    let load = move |_: &NoParameters, _: &Input| Workflow::with_goal(own.clone(), &Goal::of("tardiness"));
    registry.add_problem(NamedProblem::new(Info { name: "given", ..Workflow::INFO }, load));
    let file = RunFile { noise: varies.then_some(Noise::Uniform(0.5)), ..RunFile::parse("problem: given").unwrap() };
    let runs = registry.open(file).unwrap().simulate(rows, 1, Seed(1)).unwrap().simulation;
    Metrics::ALL.iter().map(|metric| runs.metrics[metric.name].mean).collect()
}

#[track_caller]
fn assert_alike(actual: &[f64], expected: &[f64], seed: u64) {
    let is_near = |(own, other): (&f64, &f64)| (own - other).abs() <= 1e-6 * (1.0 + other.abs());
    assert!(actual.iter().zip(expected).all(is_near), "seed {seed}: {actual:?} is not {expected:?}");
}

/// A task's factor, as the makespan of a workload in which only that task takes time.
fn factor(task: usize) -> f64 {
    let tasks = Vec::from_iter((0..=task).map(|own| format!("{{name: t{own}, runtime: {}}}", u8::from(own == task))));
    let file = RunFile::parse(&format!("{{machines: 1, noise: 0.5, workload: {{tasks: [{}]}}}}", tasks.join(", ")));
    let (registry, rows) =
        (App::new().registry(), Vec::from_iter((0..=task).map(|own| Row::new(format!("t{own}"), "0"))));
    registry.open(file.unwrap()).unwrap().simulate(&rows, 1, Seed(1)).unwrap().simulation.metrics["makespan"].mean
}

#[test]
fn a_draw_is_what_the_checker_makes_of_those_runtimes() {
    let factors = Vec::from_iter((0..30).map(factor));
    for seed in 0..150 {
        let (given, rng) = (random_instance(seed, 30, 3), &mut Rng::new(Seed(seed)));
        let (mut workload, mut hardware) = (given.workload().clone(), given.hardware().clone());
        hardware
            .vms
            .iter_mut()
            .for_each(|vm| (vm.cores, vm.resources) = (2 * vm.cores - 1, Resources::of([("gpu", 3.0)])));
        // The checker has a task of no length wait for its turn, where it is given no starts.
        let stretch = |workload: &mut metasched::model::Workload, change: &dyn Fn(usize, f64) -> f64| {
            for (index, task) in workload.tasks.iter_mut().enumerate() {
                task.length = task.length.map(|length| change(index, length));
                if let Some(Times::Row(times)) = &mut task.times {
                    *times = times.iter().map(|&time| change(index, time)).collect();
                }
            }
        };
        stretch(&mut workload, &|_, amount| amount + 1.0);
        workload.tasks.iter_mut().for_each(|task| task.resources = Resources::of([("gpu", rng.below(3) as f64)]));
        let instance = Arc::new(Instance::new(workload.clone(), hardware.clone()).unwrap());
        let plan = problem(&instance, &Goal::default()).encoding().random(rng);
        let launches = Vec::from_iter(instance.vms().iter().map(|_| rng.between(0.0, 15.0)));
        let rows = Vec::from_iter(plan.order().iter().map(|&task| {
            let vm = usize::from(plan.vms()[task as usize]);
            Row {
                launch: Some(launches[vm]),
                ..Row::new(&instance.tasks()[task as usize].name, &instance.vms()[vm].name)
            }
        }));
        stretch(&mut workload, &|task, amount| amount * factors[task]);
        let drawn = Arc::new(Instance::new(workload, hardware).unwrap());
        let checked = problem(&drawn, &Goal::default()).check(&rows).unwrap();
        assert_alike(&draw(&instance, &rows, true), &Metrics::ALL.map(|own| checked.metric(own.name).unwrap()), seed);
    }
}

#[test]
fn without_noise_a_plan_has_its_own_figures() {
    for seed in 0..120 {
        let instance = random_instance(seed, 20, 4);
        let goal = Goal::of(["makespan", "cost"][seed as usize % 2]);
        let problem = problem(&instance, &goal);
        for solution in [auto(&problem, 50), problem.heuristic("heft").unwrap()] {
            let own = Metrics::ALL.map(|metric| solution.metric(metric.name).unwrap());
            assert_alike(&draw(&instance, &solution.schedule.rows(), false), &own, seed);
        }
    }
}

#[test]
fn scores_under_noise_agree_with_full_evaluation_and_solutions_can_be_run() {
    for seed in 0..6 {
        let goal = Goal { noise: Some(Noise::Lognormal(0.3)), ..Goal::of(["tardiness", "cost"][seed as usize % 2]) };
        let problem = problem(&random_instance(seed, 6, 3), &goal);
        Checks { seed: Seed(seed), moves: 3, ..Checks::default() }.run(&problem).unwrap();
        let solution = auto(&problem, 40);
        assert!(solution.violations.iter().all(|fault| fault.contains("deadline")), "{:?}", solution.violations);
    }
}
