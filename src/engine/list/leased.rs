//! What the heuristics that rent have in common. They work on a catalogue, whose VMs stand for *types* here, those
//! that the user has included.

use crate::engine::tables::{Direction, Neighbour, Tables};
use crate::model::{Timeline, VmId, later};

/// A schedule on VMs that were opened for it.
#[derive(Clone, Debug)]
pub struct Leased {
    /// Each VM's index in the catalogue.
    pub vms: Vec<usize>,
    /// Its slots index `vms`.
    pub timeline: Timeline,
}

/// Says whether, beside VMs of these types, one more of this type may be rented.
pub type MayOpen<'a> = &'a dyn Fn(&[usize], usize) -> bool;

/// Where a task runs: on a type, and on a VM once that is known.
#[derive(Clone, Copy)]
pub struct Site {
    pub kind: usize,
    pub vm: Option<usize>,
}

impl Site {
    pub fn is_with(self, other: Self) -> bool {
        self.vm.is_some() && self.vm == other.vm
    }
}

/// The VMs that have been opened so far.
pub struct Opened<'a> {
    tables: &'a Tables,
    deadline: f64,
    may_open: MayOpen<'a>,
    pub kinds: Vec<usize>,
    /// The sets of allowed types of which no VM is open.
    unserved: Vec<&'a [VmId]>,
}

impl<'a> Opened<'a> {
    pub fn new(tables: &'a Tables, deadline: f64, may_open: MayOpen<'a>) -> Self {
        let unserved = tables.instance.vm_sets().0.iter().map(|set| &**set).collect();
        Self { tables, deadline, may_open, kinds: Vec::new(), unserved }
    }

    pub fn site(&self, vm: usize) -> Site {
        Site { kind: self.kinds[vm], vm: Some(vm) }
    }

    pub fn is_rented(&self, kind: usize) -> bool {
        self.tables.instance.vms()[kind].rented.is_some()
    }

    pub fn allows(&self, task: usize, kind: usize) -> bool {
        has(self.tables.instance.allowed(task), kind)
    }

    /// Whether the limits allow one more VM of a type, and then still one for any task that has none.
    pub fn can_open(&self, kind: usize) -> bool {
        self.can_add(&self.kinds, kind) && {
            let mut unserved = self.unserved.iter().filter(|set| !has(set, kind)).peekable();
            let kinds = if unserved.peek().is_some() { [&self.kinds[..], &[kind]].concat() } else { Vec::new() };
            unserved.all(|set| set.iter().any(|&other| self.can_add(&kinds, other.into())))
        }
    }

    /// Whether a VM may become one of another type, which runs whatever it could.
    pub fn can_change(&self, vm: usize, kind: usize) -> bool {
        let (old, sets) = (self.kinds[vm], self.tables.instance.vm_sets().0);
        self.is_rented(old)
            && sets.iter().all(|set| has(set, kind) || !has(set, old))
            && self.can_add(&[&self.kinds[..vm], &self.kinds[vm + 1..]].concat(), kind)
    }

    fn can_add(&self, kinds: &[usize], kind: usize) -> bool {
        if self.is_rented(kind) { (self.may_open)(kinds, kind) } else { !kinds.contains(&kind) }
    }

    pub fn open(&mut self, kind: usize) -> usize {
        self.unserved.retain(|set| !has(set, kind));
        self.kinds.push(kind);
        self.kinds.len() - 1
    }

    /// The seconds that are paid for a VM that is at work from `first` to `last`.
    pub fn billed(&self, kind: usize, [first, last]: [f64; 2]) -> f64 {
        let seconds = match self.tables.instance.is_fixed() {
            true if self.deadline.is_finite() => later(last, self.deadline),
            true => last,
            false => last - first + self.tables.boots[kind],
        };
        self.tables.instance.hardware().billed(seconds)
    }

    /// What it costs.
    pub fn cost(&self, kind: usize, span: [f64; 2]) -> f64 {
        self.tables.instance.vms()[kind].price.unwrap_or(0.0) * self.billed(kind, span) / 3600.0
    }

    pub fn transfer(&self, edge: &Neighbour, from: Site, to: Site) -> f64 {
        if from.is_with(to) { 0.0 } else { self.tables.crossing(edge, from.kind, to.kind) }
    }

    /// When a task could start at `site`, were that idle. `parent` gives each parent's site and finish.
    pub fn ready(&self, task: usize, site: Site, parent: impl Fn(usize) -> (Site, f64)) -> f64 {
        let up = self.tables.boots[site.kind];
        let lagged = self.tables.lags(task, Direction::Forward).iter().map(|&(other, lag)| parent(other).1 + lag);
        let floor = lagged.fold(later(self.tables.tasks[task].release, up), later);
        self.tables.parents(task).iter().fold(floor, |ready, edge| {
            let (from, finish) = parent(edge.task());
            later(ready, later(finish, up) + self.transfer(edge, from, site))
        })
    }
}

fn has(set: &[VmId], kind: usize) -> bool {
    set.binary_search(&(kind as VmId)).is_ok()
}

/// The first of the types on which a task is quickest.
pub fn fastest(tables: &Tables, task: usize) -> usize {
    let quicker = |best, next| if tables.duration(task, next) < tables.duration(task, best) { next } else { best };
    tables.allowed(task).reduce(quicker).unwrap_or(0)
}

/// Whether `time` is past `limit` by more than rounding.
pub fn is_past(time: f64, limit: f64) -> bool {
    time > limit + 1e-13 * limit.abs()
}

#[cfg(test)]
pub mod tests {
    use std::sync::Arc;

    use super::super::{ic_pcp, prolis};
    use super::*;
    use crate::model::{Edge, Hardware, Instance, Network, Resources, Sharing, Task, Vm, VmType, Workload};
    use crate::schedule::verify;

    fn unshared() -> Network {
        Network { sharing: Sharing::None, ..Network::default() }
    }

    /// A small graph on three types and perhaps a VM of the user's. The last type runs every task.
    pub fn random_catalogue(seed: u64, tasks: usize) -> Instance {
        let rng = &mut crate::search::Rng::new(crate::search::Seed(seed));
        let is_wide = rng.chance(0.5);
        let gpus = |count: f64| Resources::of([("gpu", count)]);
        let mut vm = |name: &str, is_large: bool| Vm {
            cores: if is_wide { rng.pick(if is_large { &[2, 4] } else { &[1, 2] }) } else { 1 },
            ram: if is_large { 8.0 } else { rng.pick(&[4.0, 8.0]) },
            resources: gpus(if is_large { 1.0 } else { 0.0 }),
            price: Some(rng.between(1.0, 4.0) * 3600.0),
            boot: rng.pick(&[0.0, 0.0, 1.0, 3.0]),
            bandwidth: rng.pick(&[1.0, 2.0]),
            ..Vm::new(name, rng.pick(&[500.0, 1000.0, 2000.0]))
        };
        let rent = [vm("a", false), vm("b", false), vm("c", true)].map(VmType::new).into();
        let own = vm("own", false);
        let hardware = Hardware {
            vms: Vec::from_iter(rng.chance(0.3).then(|| Vm { price: rng.pick(&[Some(0.0), own.price]), ..own })),
            rent,
            billing: rng.pick(&[None, Some(1.0), Some(7.0), Some(100.0)]),
            minimum_billing: rng.pick(&[0.0, 0.0, 10.0]),
            network: unshared(),
            ..Hardware::default()
        };
        let mut workload = Workload::of((0..tasks).map(|task| Task {
            cores: if is_wide { rng.pick(&[1, 1, 2]) } else { 1 },
            ram: rng.pick(&[0.0, 3.0, 6.0]),
            resources: gpus(rng.pick(&[0.0, 0.0, 0.0, 1.0])),
            release: rng.pick(&[0.0, 0.0, 0.0, 4.0]),
            ..Task::timed(format!("t{task}"), rng.below(9) as f64)
        }));
        for (from, to) in (0..tasks).flat_map(|to| (0..to).map(move |from| (from, to))) {
            if rng.chance(1.3 / tasks as f64) {
                let edge = Edge::new(from as _, to as _, rng.below(5) as f64);
                workload.edges.push(Edge { lag: rng.pick(&[0.0, 0.0, 0.0, 2.0]), ..edge });
            }
        }
        Instance::new(workload, hardware).unwrap()
    }

    fn both(catalogue: Instance, deadline: f64, may_open: MayOpen<'_>) -> [(Instance, Timeline); 2] {
        let tables = Tables::new(&Arc::new(catalogue));
        [ic_pcp, prolis].map(|heuristic| {
            let Leased { vms, timeline } = heuristic(&tables, deadline, may_open, &|| false).unwrap();
            (tables.instance.fleet(&vms), timeline)
        })
    }

    #[test]
    fn schedules_are_valid_and_keep_to_the_limits() {
        for seed in 0..300 {
            let (deadline, most) = ([5.0, 30.0, 80.0, f64::INFINITY][seed as usize % 4], [1, 2, 99][seed as usize % 3]);
            let catalogue = random_catalogue(seed, 14);
            let own = catalogue.vms().len() - 3;
            let may_open = |kinds: &[usize], _| kinds.iter().filter(|&&kind| kind >= own).count() < most;
            for (fleet, mut timeline) in both(catalogue, deadline, &may_open) {
                let rented = fleet.vms().iter().filter(|vm| vm.rented.is_some()).count();
                assert!(rented <= most && fleet.vms().len() <= rented + own, "seed {seed}");

                timeline.launches = vec![0.0; fleet.vms().len()];
                let faults = verify(&fleet, &timeline).iter().map(ToString::to_string).collect::<Vec<_>>();
                assert!(faults.is_empty(), "seed {seed}: {faults:?}");
            }
        }
    }

    /// The example of Abrishami et al., whose answer costs 14.
    #[test]
    fn ic_pcp_solves_its_papers_example() {
        let times =
            [[2, 5, 8], [5, 12, 16], [3, 5, 9], [4, 6, 10], [3, 8, 11], [4, 8, 11], [5, 8, 11], [3, 6, 8], [5, 8, 14]];
        let tasks = times
            .iter()
            .enumerate()
            .map(|(task, [a, b, c])| format!("{{name: t{}, times: {{s1: {a}, s2: {b}, s3: {c}}}}}", task + 1));
        let edges = [(1, 4, 1), (2, 5, 2), (2, 6, 2), (3, 6, 2), (4, 7, 1), (4, 8, 1), (5, 8, 4), (6, 9, 3)];
        let edges = edges.map(|(from, to, delay)| format!("{{from: t{from}, to: t{to}, delay: {delay}}}"));
        let text = format!("{{tasks: [{}], edges: [{}]}}", tasks.collect::<Vec<_>>().join(", "), edges.join(", "));
        let file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
        std::fs::write(&file, text).unwrap();
        let offer =
            |(name, price): (&str, f64)| VmType::new(Vm { price: Some(price * 360.0), ..Vm::new(name, 1000.0) });
        let rent = [("s1", 5.0), ("s2", 2.0), ("s3", 1.0)].map(offer).into();
        let hardware = Hardware { rent, billing: Some(10.0), ..Hardware::default() };
        let catalogue = Instance::new(Workload::read(&file).unwrap(), hardware).unwrap();
        let [(fleet, timeline), _] = both(catalogue, 30.0, &|_, _| true);
        assert!(timeline.makespan() <= 30.0);
        assert_eq!(timeline.metrics_of_tasks(&fleet).cost, 14.0, "{timeline:?}");
    }

    /// Each row of `rental.csv`: the catalogue, the deadline, and the costs from `ic-pcp` to `released`.
    pub fn published() -> Vec<(Instance, f64, Vec<Option<f64>>)> {
        let data = std::path::PathBuf::from(std::env::var("METASCHED_DATA").unwrap());
        let offer = |(index, price): (usize, f64)| {
            let vm = Vm::new(format!("t{index}"), 1000.0 + 500.0 * index as f64);
            VmType::new(Vm { price: Some(price), bandwidth: 20.0 * 1.048576, ..vm })
        };
        let rent =
            [0.12, 0.195, 0.28, 0.375, 0.48, 0.595, 0.72, 0.855, 1.0].into_iter().enumerate().map(offer).collect();
        let hardware = Hardware { rent, billing: Some(3600.0), network: unshared(), ..Hardware::default() };
        let row = |line: &str| {
            let cells: Vec<&str> = line.split(',').collect();
            let workload = Workload::read(data.join(format!("workflows/dax/{}.xml", cells[0]))).unwrap();
            let costs = cells[3..].iter().map(|cell| cell.parse().ok()).collect();
            (Instance::new(workload, hardware.clone()).unwrap(), cells[2].parse().unwrap(), costs)
        };
        std::fs::read_to_string(data.join("cloud/rental.csv")).unwrap().lines().skip(1).map(row).collect()
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn costs_are_about_those_of_the_authors_code() {
        let mut logs = [Vec::new(), Vec::new()];
        for (catalogue, deadline, costs) in published() {
            for (method, (fleet, timeline)) in both(catalogue, deadline, &|_, _| true).into_iter().enumerate() {
                let cost = (timeline.makespan() <= deadline).then(|| timeline.metrics(&fleet).cost);
                println!("{} {deadline}: {cost:.3?} against {:?}", ["ic-pcp", "prolis"][method], costs[2 * method]);
                logs[method].extend(costs[2 * method].map(|theirs| cost.map(|ours| (ours / theirs).ln())));
            }
        }
        for logs in logs {
            let kept: Vec<f64> = logs.iter().copied().flatten().collect();
            let ratio = (kept.iter().sum::<f64>() / kept.len() as f64).exp();
            println!("{ratio} on {} of {}", kept.len(), logs.len());
            assert!(kept.len() + 2 >= logs.len() && ratio < 1.05);
        }
    }
}
