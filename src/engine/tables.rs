//! An instance laid out for the inner loops.

use std::ops::Range;
use std::sync::Arc;

use super::links::{can_contend, only_link, seconds, table_links};
use crate::engine::room::Occupancy;
use crate::model::{Amounts, Edge, Instance, Slot, Tier, VmId, later};

/// Which way time runs. Backward, a task waits for its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// An edge, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    task: u32,
    /// Whether `amount` is seconds between any two VMs, rather than MB.
    timed: bool,
    has_data: bool,
    amount: f64,
}

impl Neighbour {
    #[inline]
    pub fn task(&self) -> usize {
        self.task as usize
    }

    /// Whether it takes both VMs' links, and so their leases.
    #[inline]
    pub fn is_transfer(&self, from: usize, to: usize) -> bool {
        self.has_data & (from != to)
    }
}

/// The numbers of a task.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub length: f64,
    pub release: f64,
    pub deadline: f64,
    pub ram: f64,
    pub cores: u32,
}

/// The numbers of a VM.
#[derive(Clone, Copy, Debug)]
pub struct Supply {
    pub mips: f64,
    pub boot: f64,
    pub ram: f64,
    pub cores: u32,
}

/// What shared links need to know of a [`Neighbour`].
#[derive(Clone, Copy, Debug, Default)]
struct Crossing {
    /// The same edge, seen from its other end.
    twin: u32,
    /// The megabytes that take the links: none where a `delay` stands in for the network.
    load: f64,
}

#[derive(Clone, Debug)]
pub struct Tables {
    pub instance: Arc<Instance>,
    pub tasks: Vec<Demand>,
    pub vms: Vec<Supply>,
    pub boots: Vec<f64>,
    /// The named resources of each task and of each VM. Empty where the tasks use none.
    named: [Vec<Amounts>; 2],
    /// The least and the greatest of those.
    boot_range: [f64; 2],
    /// Whether some VM can run several tasks at once.
    pub shared: bool,
    /// Whether transfers can slow each other. The times that the tables give for them are then the least.
    pub contended: bool,
    proportional: bool,
    /// Whether every edge takes the same time between any two VMs.
    uniform: bool,
    /// Task by task, its parents and then its children.
    neighbours: Vec<Neighbour>,
    offsets: Vec<[u32; 3]>,
    /// One for each neighbour, where the links are contended.
    crossings: Arc<[Crossing]>,
    /// In each direction and task by task, the edges with a lag. Empty if there are none.
    lags: [Vec<Vec<(usize, f64)>>; 2],
    /// From each VM to each; empty if there are too many.
    links: Arc<[Tier]>,
    mean_link: Tier,
}

impl Tables {
    pub fn new(instance: &Arc<Instance>) -> Self {
        let (hardware, graph) = (instance.hardware(), instance.graph());
        let only_link = only_link(hardware);
        let neighbour = |task: u32, edge: &Edge| {
            let seconds = edge.delay.or(only_link.map(|link| seconds(link, edge.size)));
            Neighbour {
                task,
                timed: seconds.is_some(),
                has_data: edge.size > 0.0,
                amount: seconds.unwrap_or(edge.size),
            }
        };
        let mut neighbours = Vec::with_capacity(2 * instance.workload().edges.len());
        let offsets = (0..instance.tasks().len()).map(|task| {
            let first = neighbours.len();
            neighbours.extend(graph.inputs(task).iter().map(|edge| neighbour(edge.from, edge)));
            let middle = neighbours.len();
            neighbours.extend(graph.outputs(task).iter().map(|edge| neighbour(edge.to, edge)));
            [first, middle, neighbours.len()].map(|offset| offset as u32)
        });
        let offsets: Vec<[u32; 3]> = offsets.collect();
        let contended = can_contend(instance);
        let mut crossings = vec![Crossing::default(); if contended { neighbours.len() } else { 0 }];
        if contended {
            // The graph keeps each task's edges in the workload's order.
            let mut next = offsets.clone();
            for edge in &instance.workload().edges {
                let (input, output) = (next[edge.to as usize][0], next[edge.from as usize][1]);
                (next[edge.to as usize][0], next[edge.from as usize][1]) = (input + 1, output + 1);
                let load = if edge.delay.is_some() { 0.0 } else { edge.size };
                crossings[input as usize] = Crossing { twin: output, load };
                crossings[output as usize] = Crossing { twin: input, load };
            }
        }
        let mut lags: [Vec<Vec<_>>; 2] = Default::default();
        for edge in instance.workload().edges.iter().filter(|edge| edge.lag > 0.0) {
            for (lags, [task, other]) in lags.iter_mut().zip([[edge.to, edge.from], [edge.from, edge.to]]) {
                lags.resize(instance.tasks().len(), Vec::new());
                lags[task as usize].push((other as usize, edge.lag));
            }
        }
        let uniform = neighbours.iter().all(|neighbour| neighbour.timed);
        let (links, mean_link) = if uniform { Default::default() } else { table_links(hardware) };
        let tasks = instance.tasks().iter().map(|task| Demand {
            length: task.length.unwrap_or(0.0).abs(),
            release: task.release.abs(),
            deadline: task.deadline,
            ram: task.ram,
            cores: task.cores,
        });
        let vms = hardware.vms.iter();
        let boots: Vec<f64> = vms.clone().map(|vm| vm.boot.abs()).collect();
        Self {
            instance: instance.clone(),
            tasks: tasks.collect(),
            vms: vms.map(|vm| Supply { mips: vm.mips, boot: vm.boot.abs(), ram: vm.ram, cores: vm.cores }).collect(),
            boot_range: [f64::min, f64::max].map(|pick| boots.iter().copied().fold(boots[0], pick)),
            boots,
            named: match instance.resources() {
                [] => Default::default(),
                names => [
                    instance.tasks().iter().map(|task| task.resources.amounts(names)).collect(),
                    hardware.vms.iter().map(|vm| vm.resources.amounts(names)).collect(),
                ],
            },
            shared: hardware.vms.iter().any(|vm| vm.cores > 1),
            proportional: instance.is_proportional(),
            uniform,
            neighbours,
            offsets,
            contended,
            crossings: crossings.into(),
            lags,
            links: links.into(),
            mean_link,
        }
    }

    /// The same tables, in which transfers take their stated times whatever else runs.
    pub fn unshared(&self) -> Self {
        Self { contended: false, ..self.clone() }
    }

    /// Takes on the times of the edges in other tables of this instance.
    pub fn copy_times(&mut self, other: &Self) {
        self.neighbours.copy_from_slice(&other.neighbours);
    }

    /// The numbers of the edges that [`before`](Self::before) gives.
    #[inline]
    pub fn edges(&self, task: usize, direction: Direction) -> Range<usize> {
        let (offsets, side) = (&self.offsets[task], direction as usize);
        offsets[side] as usize..offsets[side + 1] as usize
    }

    /// On contended links, the task that has an edge of this number, and the one at its other end.
    #[inline]
    pub fn ends(&self, edge: usize) -> [usize; 2] {
        [self.crossings[edge].twin as usize, edge].map(|end| self.neighbours[end].task())
    }

    /// The megabytes that it puts on them.
    #[inline]
    pub fn load(&self, edge: usize) -> f64 {
        self.crossings[edge].load
    }

    /// Has it take so many seconds between any two VMs.
    #[inline]
    pub fn time(&mut self, edge: usize, seconds: f64) {
        for end in [self.crossings[edge].twin as usize, edge] {
            (self.neighbours[end].timed, self.neighbours[end].amount) = (true, seconds);
        }
    }

    /// What a task holds while it runs.
    #[inline]
    pub fn need(&self, task: usize) -> Occupancy {
        let Demand { cores, ram, .. } = self.tasks[task];
        Occupancy { cores: cores.into(), ram, named: self.named[0].get(task).copied().unwrap_or_default() }
    }

    /// What a VM has.
    #[inline]
    pub fn capacity(&self, vm: usize) -> Occupancy {
        let Supply { cores, ram, .. } = self.vms[vm];
        Occupancy { cores: cores.into(), ram, named: self.named[1].get(vm).copied().unwrap_or_default() }
    }

    /// The tasks that a task waits for.
    #[inline]
    pub fn before(&self, task: usize, direction: Direction) -> &[Neighbour] {
        &self.neighbours[self.edges(task, direction)]
    }

    /// Those of them after whose end it waits for a lag, with its seconds.
    #[inline]
    pub fn lags(&self, task: usize, direction: Direction) -> &[(usize, f64)] {
        self.lags[direction as usize].get(task).map_or(&[], |lags| lags)
    }

    /// When its lags have passed, which is the same on every VM, and no earlier than `floor`.
    #[inline]
    pub fn after_lags(&self, task: usize, direction: Direction, slots: &[Slot], floor: f64) -> f64 {
        self.lags(task, direction).iter().fold(floor, |ready, &(other, lag)| later(ready, slots[other].finish + lag))
    }

    #[inline]
    pub fn parents(&self, task: usize) -> &[Neighbour] {
        self.before(task, Direction::Forward)
    }

    #[inline]
    pub fn children(&self, task: usize) -> &[Neighbour] {
        self.before(task, Direction::Backward)
    }

    /// The task at `step` of an order in which each follows those that it waits for.
    #[inline]
    pub fn sorted(&self, step: usize, direction: Direction) -> usize {
        let order = self.instance.graph().order();
        order[if direction == Direction::Forward { step } else { order.len() - 1 - step }] as usize
    }

    #[inline]
    pub fn allowed(&self, task: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.instance.allowed(task).iter().map(|&vm: &VmId| usize::from(vm))
    }

    /// Tasks x VMs: what one pass of a list scheduler costs.
    pub fn pairs(&self) -> usize {
        self.tasks.len() * self.vms.len()
    }

    /// A task's seconds on a VM that may run it.
    #[inline]
    pub fn duration(&self, task: usize, vm: usize) -> f64 {
        if self.proportional { self.tasks[task].length / self.vms[vm].mips } else { self.instance.duration(task, vm) }
    }

    #[inline]
    pub fn transfer(&self, edge: &Neighbour, from: usize, to: usize) -> f64 {
        std::hint::select_unpredictable(from == to, 0.0, self.crossing(edge, from, to))
    }

    /// An edge's seconds between two different VMs that are like these, as two of one type are.
    #[inline]
    pub fn crossing(&self, edge: &Neighbour, from: usize, to: usize) -> f64 {
        if edge.timed { edge.amount } else { seconds(self.link(from, to), edge.amount) }
    }

    /// The mean over pairs of different VMs.
    #[inline]
    pub fn mean_transfer(&self, edge: &Neighbour) -> f64 {
        match (self.vms.len(), edge.timed) {
            (1, _) => 0.0,
            (_, true) => edge.amount,
            _ => seconds(self.mean_link, edge.amount),
        }
    }

    /// Whether every duration, transfer, lag, release and boot is a whole number of seconds.
    pub fn is_integral(&self) -> bool {
        let whole = |seconds: f64| seconds.fract() == 0.0;
        let mut speeds: Vec<f64> = self.vms.iter().map(|vm| vm.mips).collect();
        speeds.dedup();
        let runs_whole = |task: usize| match self.proportional {
            true => speeds.iter().all(|mips| whole(self.tasks[task].length / mips)),
            false => self.allowed(task).all(|vm| whole(self.duration(task, vm))),
        };
        self.uniform
            && !self.contended
            && self.neighbours.iter().all(|edge| whole(edge.amount))
            && self.lags[0].iter().flatten().all(|&(_, lag)| whole(lag))
            && self.vms.iter().all(|vm| whole(vm.boot))
            && (0..self.tasks.len()).all(|task| whole(self.tasks[task].release) && runs_whole(task))
    }

    /// How fast one core of each VM works. Only the ratios mean anything.
    pub fn speeds(&self) -> Vec<f64> {
        if self.proportional {
            return self.vms.iter().map(|vm| vm.mips).collect();
        }
        let mut sums = vec![(0.0, 0.0); self.vms.len()];
        for task in 0..self.tasks.len() {
            let mean =
                self.allowed(task).map(|vm| self.duration(task, vm)).sum::<f64>() / self.allowed(task).len() as f64;
            self.allowed(task).for_each(|vm| sums[vm] = (sums[vm].0 + mean, sums[vm].1 + self.duration(task, vm)));
        }
        sums.into_iter()
            .map(|(usual, own)| Some(usual / own).filter(|speed| speed.is_normal()).unwrap_or(1.0))
            .collect()
    }

    #[inline]
    pub fn link(&self, from: usize, to: usize) -> Tier {
        let tabled = self.links.get(from * self.vms.len() + to).copied();
        tabled.unwrap_or_else(|| self.instance.hardware().link(from, to))
    }

    /// When the last of `inputs` reaches a VM, and no earlier than `floor`.
    #[inline]
    pub fn arrival(&self, inputs: &[Neighbour], slots: &[Slot], vm: usize, floor: f64) -> f64 {
        inputs.iter().fold(floor, |ready, edge| {
            let source = &slots[edge.task()];
            later(ready, source.finish + self.transfer(edge, source.vm, vm))
        })
    }

    /// When a task could start on a VM that is up at `up`, were that idle. A transfer waits for its receiver.
    #[inline]
    pub fn ready(&self, task: usize, slots: &[Slot], vm: usize, up: f64) -> f64 {
        let floor = self.after_lags(task, Direction::Forward, slots, later(self.tasks[task].release, up));
        let ready = self.arrival(self.parents(task), slots, vm, floor);
        // No parent ends before the first VM is up.
        if up > self.boot_range[0] { later(ready, up + self.longest_transfer(task, slots, vm)) } else { ready }
    }

    fn longest_transfer(&self, task: usize, slots: &[Slot], vm: usize) -> f64 {
        let inputs = self.parents(task).iter().filter(|edge| edge.has_data);
        inputs.map(|edge| self.transfer(edge, slots[edge.task()].vm, vm)).fold(0.0, later)
    }

    /// The same for every VM, where all are launched at 0. It leaves out the boot itself.
    #[inline]
    pub fn ready_on_each(&self, task: usize, direction: Direction, slots: &[Slot], ready: &mut [f64]) {
        let (inputs, is_forward) = (self.before(task, direction), direction == Direction::Forward);
        let release = if is_forward { self.tasks[task].release } else { 0.0 };
        self.arrivals(inputs, slots, self.after_lags(task, direction, slots, release), ready);
        let [first, last] = self.boot_range;
        if is_forward && first < last && inputs.iter().any(|edge| slots[edge.task()].finish < last) {
            for (vm, (ready, boot)) in ready.iter_mut().zip(&self.boots).enumerate() {
                *ready = later(*ready, boot + self.longest_transfer(task, slots, vm));
            }
        }
    }

    /// Visits the parent's slot, the child's and the seconds of each transfer.
    #[inline]
    pub fn transfers(&self, slots: &[Slot], mut visit: impl FnMut(&Slot, &Slot, f64)) {
        for (task, child) in slots.iter().enumerate() {
            for edge in self.parents(task) {
                let parent = &slots[edge.task()];
                if edge.is_transfer(parent.vm, child.vm) {
                    visit(parent, child, self.transfer(edge, parent.vm, child.vm));
                }
            }
        }
    }

    #[inline]
    fn arrivals(&self, inputs: &[Neighbour], slots: &[Slot], floor: f64, ready: &mut [f64]) {
        if !self.uniform {
            return ready
                .iter_mut()
                .enumerate()
                .for_each(|(vm, ready)| *ready = self.arrival(inputs, slots, vm, floor));
        }
        // The slowest input decides everywhere but on its own VM.
        let (mut latest, mut home) = (floor, 0);
        for edge in inputs {
            let source = &slots[edge.task()];
            let arrival = source.finish + edge.amount;
            home = std::hint::select_unpredictable(arrival > latest, source.vm, home);
            latest = later(latest, arrival);
        }
        ready.fill(latest);
        ready[home] = self.arrival(inputs, slots, home, floor);
    }
}
