//! Seeded instances with every feature of the model, and goals for them.

use std::sync::Arc;

use metasched::model::{Edge, Hardware, Host, Instance, Metrics, Sharing, Task, Tier, Vm, Watts, Workload};
use metasched::problems::workflow::{Heuristic, Workflow};
use metasched::run::RunFile;
use metasched::scenario::{Definition, Goal, Objective, Solution};
use metasched::search::{Rng, Seed, Solver, Stop};
use metasched::solvers::Auto;

/// Up to so many tasks and VMs. Each feature is in some instances and not in others.
pub fn random_instance(seed: u64, most_tasks: usize, most_vms: usize) -> Arc<Instance> {
    let rng = &mut Rng::new(Seed(seed));
    let mut hardware = random_hardware(1 + rng.below(most_vms), rng);
    hardware.network.sharing = if seed.is_multiple_of(3) { Sharing::None } else { Sharing::Fair };
    let workload = random_workload(1 + most_tasks / 2 + rng.below(most_tasks.div_ceil(2)), &hardware, rng);
    Arc::new(Instance::new(workload, hardware).unwrap())
}

fn random_hardware(vms: usize, rng: &mut Rng) -> Hardware {
    let [shared, booting, alike, tiered] = [0.4, 0.3, 0.25, 0.4].map(|share| rng.chance(share));
    let mut hardware = Hardware::of((0..vms).map(|index| Vm {
        cores: if shared { rng.pick(&[1, 2, 4]) } else { 1 },
        ram: if shared { rng.pick(&[4.0, 8.0]) } else { f64::INFINITY },
        boot: if booting { rng.below(6) as f64 } else { 0.0 },
        bandwidth: if tiered { rng.pick(&[5.0, 20.0]) } else { 10.0 },
        host: tiered.then(|| rng.below(3)),
        price: Some(if alike { 360.0 } else { rng.pick(&[0.0, 100.0, 360.0, 900.0, 2000.0]) }),
        watts: Some(Watts { idle: rng.below(10) as f64, busy: rng.between(10.0, 40.0) }),
        ..Vm::new(format!("v{index}"), if alike { 1000.0 } else { rng.pick(&[500.0, 1000.0, 3000.0]) })
    }));
    let host = |(name, datacenter): (&str, &str)| Host {
        name: name.into(),
        datacenter: datacenter.into(),
        cpus: 8,
        cores_per_cpu: 8,
    };
    hardware.hosts = [("a", "east"), ("b", "east"), ("c", "west")].map(host).into();
    if tiered {
        hardware.network.same_datacenter.latency = 0.25;
        hardware.network.remote = Tier { latency: 1.5, bandwidth: 4.0 };
    }
    hardware.billing = rng.chance(0.4).then(|| rng.pick(&[1.0, 7.0, 60.0]));
    hardware
}

fn random_workload(tasks: usize, hardware: &Hardware, rng: &mut Rng) -> Workload {
    let [timed, released, due, whole, pinned] = [0.25, 0.3, 0.3, 0.4, 0.25].map(|share| rng.chance(share));
    let seconds = |rng: &mut Rng| match rng.below(5) {
        0 => 0.0,
        _ if whole => rng.below(12) as f64,
        _ => rng.between(0.0, 12.0),
    };
    let mut workload = Workload::of((0..tasks).map(|index| {
        let (name, home) = (format!("t{index}"), &hardware.vms[rng.below(hardware.vms.len())]);
        let task = match timed {
            true => Task::with_times(name, hardware.vms.iter().map(|_| seconds(rng)).collect::<Vec<_>>()),
            false => Task::timed(name, seconds(rng)),
        };
        Task {
            cores: 1 + rng.below(home.cores as usize) as u32,
            ram: rng.below(5) as f64,
            release: if released { 2.0 * seconds(rng) } else { 0.0 },
            deadline: if due && rng.chance(0.5) { rng.between(5.0, 8.0 * tasks as f64) } else { f64::INFINITY },
            vms: (pinned && rng.chance(0.3)).then(|| [home.name.clone()].into()),
            ..task
        }
    }));
    let density = rng.between(0.0, 4.0) / tasks as f64;
    // Listed backwards, so that the file's order is not one in which tasks can run.
    for (from, to) in (0..tasks as u32).flat_map(|from| (0..from).map(move |to| (from, to))) {
        if rng.chance(density) {
            let delay = rng.chance(0.2).then(|| seconds(rng));
            workload.edges.push(Edge { delay, ..Edge::new(from, to, 10.0 * seconds(rng)) });
        }
    }
    if rng.chance(0.3) {
        workload.edges.iter_mut().for_each(|edge| edge.lag = if rng.chance(0.5) { seconds(rng) } else { 0.0 });
    }
    workload
}

pub fn heft(instance: &Arc<Instance>) -> Metrics {
    Heuristic::Heft.schedule(instance).unwrap().metrics(instance)
}

pub fn weighted(weights: &[(&str, f64)]) -> Goal {
    let weights = weights.iter().map(|&(metric, weight)| (metric.to_owned(), weight)).collect();
    Goal { objective: Some(Objective::Weights(weights)), ..Goal::default() }
}

/// Every metric alone, mixes, and limits on either side of what HEFT reaches.
pub fn goals(instance: &Arc<Instance>) -> Vec<Goal> {
    let Metrics { makespan, cost, .. } = heft(instance);
    let mut goals: Vec<Goal> = Metrics::ALL.iter().map(|metric| Goal::of(metric.name)).collect();
    goals.extend([
        weighted(&[("makespan", 1.0), ("cost", 3.0)]),
        weighted(&[("flowtime", 0.2), ("energy", 0.1), ("tardiness", 2.0)]),
        weighted(&[("makespan", 0.1), ("utilization", 20.0)]),
        Goal { deadline: Some(1.5 * makespan), ..Goal::of("cost") },
        Goal { deadline: Some(0.9 * makespan), ..Goal::of("flowtime") },
        Goal { budget: Some(0.8 * cost), ..Goal::of("makespan") },
        Goal { deadline: Some(1.2 * makespan), budget: Some(0.7 * cost), ..Goal::of("energy") },
    ]);
    goals
}

pub fn problem(instance: &Arc<Instance>, goal: &Goal) -> Workflow {
    Workflow::with_goal(instance.clone(), goal).unwrap()
}

pub fn auto(problem: &Workflow, evaluations: u64) -> Solution {
    problem.solution(&Auto::default().solve(problem, Stop::evaluations(evaluations), Seed(1)).best)
}

/// The instance of a run file's text.
pub fn parse(text: &str) -> Arc<Instance> {
    let registry = metasched::App::new().registry();
    let run = registry.open(RunFile::parse(&format!("problem: workflow\n{text}")).unwrap()).unwrap();
    run.input().instance().unwrap().clone()
}
