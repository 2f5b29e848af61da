//! Small random run files whose times are all whole numbers.

use metasched::prelude::{Rng, Seed};
use serde_json::{Value, json};

const OBJECTIVES: [&str; 12] = [
    "makespan",
    "makespan",
    "flowtime",
    "cost",
    "cost",
    "cost",
    "energy",
    "tardiness",
    "utilization",
    "imbalance",
    "mix",
    "mix",
];

/// Every speed and bandwidth divides this, and it divides every runtime and size.
const GRAIN: usize = 4;

pub struct Case {
    pub seed: u64,
    /// A metric, or `mix`.
    pub objective: &'static str,
    /// The run file: YAML that is also JSON.
    pub text: String,
    /// The problem that the file calls for.
    pub problem: &'static str,
}

struct Dice(Rng);

impl Dice {
    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.0.below(most - least + 1)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.0.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len())]
    }

    /// From `least` to `most` percent of `amount`.
    fn percent(&mut self, amount: usize, least: usize, most: usize) -> usize {
        amount * self.between(least, most) / 100
    }
}

struct Vm {
    speed: usize,
    cores: usize,
    ram: usize,
    bandwidth: usize,
    boot: usize,
    price_per_second: usize,
}

struct Task {
    /// Its seconds on each VM that can run it.
    times: Vec<Option<usize>>,
    release: usize,
    inputs: Vec<Edge>,
    keys: Value,
}

struct Edge {
    from: usize,
    size: usize,
    delay: Option<usize>,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        let dice = &mut Dice(Rng::new(Seed(seed)));
        let (objective, is_batch) = (dice.pick(&OBJECTIVES), dice.one_in(4));
        let (boots, has_cores) = (dice.one_in(2), dice.one_in(2));
        let vms = Vec::from_iter((0..dice.between(2, 5)).map(|_| Vm {
            speed: dice.pick(&[1, 2, GRAIN]),
            cores: if has_cores { dice.pick(&[1, 2, 4]) } else { 1 },
            ram: dice.between(4, 8),
            bandwidth: dice.pick(&[1, 2, GRAIN]),
            boot: if boots { dice.between(0, 10) } else { 0 },
            price_per_second: dice.between(1, 9),
        }));
        let count = dice.between(5, 12);
        let mut tasks = tasks(dice, count, &vms, is_batch);
        let (latency, billing) = (dice.pick(&[0, 0, 1, 3]), dice.pick(&[0, 0, 10, 30]));
        let goal = if objective == "mix" { mix(dice) } else { json!(objective) };

        // Limits follow from a schedule that keeps them all, so that every case is feasible.
        let (finishes, ends) = greedy(&tasks, &vms, latency);
        let is_soft = goal.to_string().contains("tardiness");
        let has_deadlines = dice.one_in(6);
        for (task, &finish) in tasks.iter_mut().zip(&finishes) {
            if is_soft {
                task.keys["deadline"] = dice.percent(finish, 30, 100).into();
            } else if has_deadlines && dice.one_in(3) {
                task.keys["deadline"] = dice.percent(finish, 100, 130).into();
            }
        }
        let mut constraints = json!({});
        if dice.one_in(if matches!(objective, "cost" | "energy") { 2 } else { 8 }) {
            constraints["deadline"] = dice.percent(finishes.into_iter().max().unwrap_or(0), 100, 150).into();
        }
        if objective != "cost" && dice.one_in(6) {
            let cost = |(vm, end): (&Vm, usize)| vm.price_per_second * end.next_multiple_of(billing.max(1));
            constraints["budget"] = vms.iter().zip(ends).map(cost).sum::<usize>().into();
        }

        let vms = Vec::from_iter(vms.iter().enumerate().map(|(index, vm)| {
            let idle = dice.between(1, 4);
            json!({"name": format!("v{index}"), "speed": vm.speed, "cores": vm.cores, "ram": vm.ram,
                "bandwidth": vm.bandwidth, "boot": vm.boot, "price": 3600 * vm.price_per_second,
                "watts": {"idle": idle, "busy": idle + dice.between(0, 6)}})
        }));
        let edges = Vec::from_iter(tasks.iter().enumerate().flat_map(|(to, task)| {
            task.inputs.iter().map(move |Edge { from, size, delay }| {
                json!({"from": format!("t{from}"), "to": format!("t{to}"), "size": size, "delay": delay})
            })
        }));
        let file = json!({
            "objective": goal,
            "constraints": constraints,
            "hardware": {"billing": billing, "network": {"same_datacenter": {"latency": latency}, "sharing": "none"}, "vms": vms},
            "workload": {"tasks": Vec::from_iter(tasks.into_iter().map(|task| task.keys)), "edges": edges},
        });
        let lines = ["{\"name\"", "{\"from\"", "\"hardware\"", "\"workload\""];
        let text = lines.iter().fold(format!("{file}\n"), |text, start| text.replace(start, &format!("\n {start}")));
        Self { seed, objective, text, problem: if is_batch { "batch" } else { "workflow" } }
    }
}

fn mix(dice: &mut Dice) -> Value {
    let mut weights = json!({});
    weights[dice.pick(&["makespan", "flowtime", "tardiness"])] = dice.between(1, 10).into();
    weights[dice.pick(&["cost", "cost", "energy"])] = dice.between(1, 3).into();
    json!({"weights": weights})
}

fn tasks(dice: &mut Dice, count: usize, vms: &[Vm], is_batch: bool) -> Vec<Task> {
    let [has_edges, has_releases, contends] = [4, 2, 2].map(|odds| !is_batch && !dice.one_in(odds));
    let has_releases = has_releases || !(is_batch || has_edges);
    let (has_delays, has_lists, has_times) = (dice.one_in(4), dice.one_in(2), dice.one_in(4));
    let task = |index: usize| {
        // Each task is cut to fit one VM, and may fit others.
        let home = dice.between(0, vms.len() - 1);
        let cores = if contends && dice.one_in(3) { dice.between(1, vms[home].cores) } else { 1 };
        let ram = if contends { dice.between(0, vms[home].ram) } else { 0 };
        let runtime = if dice.one_in(20) { 0 } else { GRAIN * dice.between(1, 10) };
        let release = if has_releases { dice.between(0, 40) } else { 0 };
        let mut keys = json!({"name": format!("t{index}"), "cores": cores, "ram": ram, "release": release});
        let (is_listed, is_timed) = (has_lists && dice.one_in(2), has_times && dice.one_in(2));
        let mut times = vec![None; vms.len()];
        let mut named = serde_json::Map::new();
        for (index, vm) in vms.iter().enumerate() {
            if index == home || !is_listed || dice.one_in(2) {
                let time = if is_timed { dice.between(1, 30) } else { runtime / vm.speed };
                named.insert(format!("v{index}"), time.into());
                times[index] = (cores <= vm.cores && ram <= vm.ram).then_some(time);
            }
        }
        if is_timed {
            keys["times"] = named.into();
        } else {
            keys["runtime"] = runtime.into();
            if is_listed {
                keys["vms"] = named.keys().map(String::as_str).collect();
            }
        }
        let input = |from| {
            (has_edges && dice.one_in(count / 2)).then(|| Edge {
                from,
                size: GRAIN * dice.between(0, 3),
                delay: (has_delays && dice.one_in(2)).then(|| dice.between(0, 10)),
            })
        };
        Task { times, release, inputs: (0..index).filter_map(input).collect(), keys }
    };
    (0..count).map(task).collect()
}

/// Launches every VM at 0, and gives each task in turn the whole VM on which it ends first. Returns the tasks'
/// finishes and the ends of the VMs' leases.
fn greedy(tasks: &[Task], vms: &[Vm], latency: usize) -> (Vec<usize>, Vec<usize>) {
    let (mut placed, mut ends) = (Vec::<(usize, usize)>::new(), vec![0; vms.len()]);
    for task in tasks {
        let arrival = |edge: &Edge, vm: usize| match placed[edge.from] {
            (finish, sender) if sender == vm => finish,
            (finish, sender) => {
                let bandwidth = vms[sender].bandwidth.min(vms[vm].bandwidth);
                finish.max(vms[vm].boot) + edge.delay.unwrap_or(latency + edge.size / bandwidth)
            }
        };
        let finish_on = |vm: usize| {
            let free = task.release.max(ends[vm]).max(vms[vm].boot);
            Some((task.inputs.iter().map(|edge| arrival(edge, vm)).fold(free, usize::max) + task.times[vm]?, vm))
        };
        let (finish, vm) = (0..vms.len()).filter_map(finish_on).min().expect("a task fits its home");
        for edge in &task.inputs {
            let sender = placed[edge.from].1;
            ends[sender] = ends[sender].max(arrival(edge, vm));
        }
        ends[vm] = finish;
        placed.push((finish, vm));
    }
    (placed.into_iter().map(|(finish, _)| finish).collect(), ends)
}
