//! A run file at the paper's scale: 4 data centres, 22 servers, 132 VMs, and transactions of 28 and 14 jobs.
//!
//! The paper gives those counts and no speeds, lengths or graphs, so the rest is this generator's own.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::Result;
use crate::error::ensure;
use crate::scenario::Generate;
use crate::search::{Rng, Seed};

/// Each server has one VM for each type of flow.
const TYPES: [&str; 6] = ["order", "supplier", "review", "pricing", "contract", "payment"];

/// The data centres, each with the MIPS and cores of its VMs.
const SITES: [(&str, f64, u32); 4] =
    [("north", 3000.0, 1), ("east", 1500.0, 1), ("south", 1000.0, 2), ("west", 500.0, 1)];

struct Shape {
    name: &'static str,
    /// The jobs in each stage. A stage follows the one before it.
    stages: &'static [usize],
    seconds: Range<f64>,
    /// The paper's circular flows, as (job, probability).
    repeats: &'static [(usize, f64)],
    share: f64,
}

/// In the paper it is the small transaction that has more jobs.
const SHAPES: [Shape; 2] = [
    Shape {
        name: "small",
        stages: &[1, 1, 2, 3, 1, 1, 4, 2, 1, 1, 3, 2, 1, 2, 2, 1],
        seconds: 1.0..9.0,
        repeats: &[(7, 0.3), (15, 0.2)],
        share: 0.42,
    },
    Shape { name: "big", stages: &[1, 1, 2, 2, 1, 3, 2, 1, 1], seconds: 10.0..40.0, repeats: &[], share: 0.58 },
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    /// The share of its capacity that the busiest type of VM is asked for, on average.
    load: Option<f64>,
    /// Whether arrivals come four times as fast for two minutes in every ten.
    #[serde(default)]
    bursts: bool,
}

pub fn run_file(request: &Generate) -> Result<Value> {
    let Options { load, bursts } = request.options()?;
    let load = load.unwrap_or(0.7);
    ensure((0.001..=1000.0).contains(&load), "`load` must be from 0.001 to 1000")?;
    let (hardware, mut types) = platform(request.machines.unwrap_or(132));
    // The seed draws arrivals and repeats. The templates stay the same, as an application's would.
    let mut rng = Rng::new(Seed(0));
    let templates =
        Map::from_iter(SHAPES.iter().map(|shape| (shape.name.to_owned(), shape.template(&mut types, &mut rng))));
    let full_rate = types.iter().map(|kind| kind.capacity / kind.work).fold(f64::INFINITY, f64::min);
    let mut arrivals = json!({
        "count": request.size.unwrap_or(2000),
        "rate": format!("{:.3e}", load * full_rate).parse::<f64>().ok(),
        "mix": Map::from_iter(SHAPES.iter().map(|shape| (shape.name.to_owned(), json!(shape.share)))),
    });
    if bursts {
        arrivals["bursts"] = json!({"every": "10 min", "lasting": "2 min", "factor": 4});
    }
    let transactions = json!({"seed": request.seed.0, "arrivals": arrivals, "templates": templates});
    Ok(json!({"hardware": hardware, "workload": {"transactions": transactions}}))
}

/// The VMs that serve one type of flow.
#[derive(Clone, Default)]
struct FlowType {
    groups: Vec<String>,
    capacity: f64,
    /// What the mean transaction asks of them.
    work: f64,
}

/// How many of `count` things fall to one of `takers`, when they are dealt in turn.
fn dealt(count: usize, takers: usize, taker: usize) -> usize {
    (count + takers - 1 - taker) / takers
}

fn platform(machines: usize) -> (Value, Vec<FlowType>) {
    let mut types = vec![FlowType::default(); machines.min(TYPES.len())];
    let mut vms = Vec::new();
    for (index, kind) in types.iter_mut().enumerate() {
        let counts = (0..SITES.len()).map(|site| dealt(dealt(machines, TYPES.len(), index), SITES.len(), site));
        for ((site, mips, cores), count) in SITES.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
            let (name, speed) = (format!("{}-{site}", TYPES[index]), mips * f64::from(cores));
            vms.push(json!({
                "name": name, "count": count, "host": site, "mips": mips, "cores": cores,
                "ram": 4000, "bandwidth": 125, "price": speed / 25_000.0,
                "watts": {"idle": 10, "busy": 10.0 + speed / 100.0},
            }));
            kind.capacity += speed * count as f64;
            kind.groups.push(name);
        }
    }
    let servers = machines.div_ceil(TYPES.len());
    let hosts = SITES.into_iter().take(servers).enumerate().map(
        |(index, (site, ..))| json!({"name": site, "count": dealt(servers, SITES.len(), index), "datacenter": site}),
    );
    let network = json!({
        "same_datacenter": {"latency": "0.5 ms"},
        "remote": {"latency": "20 ms", "bandwidth": "400 Mb/s"},
    });
    (json!({"hosts": Value::from_iter(hosts), "vms": vms, "network": network}), types)
}

impl Shape {
    fn template(&self, types: &mut [FlowType], rng: &mut Rng) -> Value {
        let (mut tasks, mut edges, mut parents) = (Vec::new(), Vec::new(), Vec::<Value>::new());
        for &width in self.stages {
            let first = tasks.len();
            tasks.extend((first..first + width).map(|job| self.task(job, types, rng)));
            let stage: Vec<Value> = tasks[first..].iter().map(|task| task["name"].clone()).collect();
            for link in 0..if parents.is_empty() { 0 } else { width.max(parents.len()) } {
                edges.push(
                    json!({"from": parents[link % parents.len()], "to": stage[link % width], "size": 1 + rng.below(5)}),
                );
            }
            parents = stage;
        }
        json!({"tasks": tasks, "edges": edges})
    }

    /// A job of the type that has had the least work so far.
    fn task(&self, job: usize, types: &mut [FlowType], rng: &mut Rng) -> Value {
        let length = 100.0 * (10.0 * rng.between(self.seconds.start, self.seconds.end)).round();
        let repeat = self.repeats.iter().find(|&&(other, _)| other == job).map(|&(_, repeat)| repeat);
        let kind = (0..types.len()).min_by(|&a, &b| types[a].work.total_cmp(&types[b].work)).unwrap_or(0);
        types[kind].work += self.share * length / (1.0 - repeat.unwrap_or(0.0));
        let name = format!("{}{}", TYPES[kind], job + 1);
        let mut task =
            json!({"name": name, "length": length, "ram": 250 * (1 + rng.below(8)), "vms": types[kind].groups});
        if let Some(repeat) = repeat {
            task["repeat"] = json!(repeat);
        }
        task
    }
}
