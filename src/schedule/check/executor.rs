//! What an executor does, straight from `docs/dispatch.md`.

use std::collections::{BTreeMap, BTreeSet};

use super::sharing::Network;
use super::transfer::{flow, passage};
use crate::model::{Instance, MAX_RESOURCES, Resources, Slot};

/// Memory, cores, and the named resources in the order of the instance's names.
type Room = [f64; 2 + MAX_RESOURCES];

/// Times this near to `time` are the same moment.
fn moment(time: f64) -> f64 {
    (1e-10 * time).min(1e-6).max(16.0 * f64::EPSILON * time)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Up(usize),
    Ready(usize),
    End(usize),
}

pub(super) struct Execution<'a> {
    instance: &'a Instance,
    /// The starts that a schedule claims. Each stands in for one that differs from it only by rounding, which could
    /// otherwise add up.
    claimed: &'a [Option<f64>],
    /// None for a task that no VM can run, and for those that wait for it.
    pub slots: Vec<Option<Slot>>,
    /// When each task got its VM.
    pub taken: Vec<f64>,
    needs: Vec<Room>,
    /// Whether a task has no length on some VM.
    is_instant: Vec<bool>,
    /// What is free on each VM that is up.
    free: Vec<Option<Room>>,
    /// The ready tasks by their ranks, apart for those that differ in more than their memory.
    ready: BTreeMap<Vec<u64>, BTreeSet<(usize, usize)>>,
    /// By the bits of their times, none of which is negative.
    events: BTreeSet<(u64, Event)>,
    /// Each task's inputs among the workload's edges, and how many of them it still waits for.
    inputs: Vec<Vec<usize>>,
    waiting: Vec<usize>,
    network: Network,
}

impl<'a> Execution<'a> {
    /// Plays the tasks by their `ranks`, the least first, or else as they come.
    pub fn play(instance: &'a Instance, ranks: Option<&[u32]>, claimed: &'a [Option<f64>]) -> Self {
        let (tasks, edges) = (instance.tasks(), &instance.workload().edges);
        let mut inputs = vec![Vec::new(); tasks.len()];
        edges.iter().enumerate().for_each(|(index, edge)| inputs[edge.to as usize].push(index));
        let is_instant = |task: usize| match tasks[task].times {
            Some(_) => instance.allowed(task).iter().any(|&vm| instance.duration(task, vm.into()) == 0.0),
            None => tasks[task].length.is_none_or(|length| length == 0.0),
        };
        let mut execution = Self {
            instance,
            claimed,
            slots: vec![None; tasks.len()],
            taken: vec![0.0; tasks.len()],
            needs: tasks.iter().map(|task| room(instance, task.ram, task.cores, &task.resources)).collect(),
            is_instant: (0..tasks.len()).map(is_instant).collect(),
            free: vec![None; instance.vms().len()],
            ready: BTreeMap::new(),
            events: BTreeSet::new(),
            waiting: inputs.iter().map(Vec::len).collect(),
            inputs,
            network: Network::new(instance.vms()),
        };
        instance.vms().iter().enumerate().for_each(|(index, vm)| execution.expect(vm.boot, Event::Up(index)));
        (0..tasks.len()).for_each(|task| execution.release(task));
        execution.run(ranks);
        execution
    }

    fn run(&mut self, ranks: Option<&[u32]>) {
        let (mut now, mut moments, mut moment_end) = (0.0_f64, 0, f64::NEG_INFINITY);
        loop {
            let next = self.events.first().map(|&(bits, _)| f64::from_bits(bits));
            if let Some(arrival) = self.network.next_arrival_by(next.map_or(f64::MAX, |next| next + moment(next))) {
                let task = self.instance.workload().edges[arrival.edge].to as usize;
                self.waiting[task] -= 1;
                self.supply(task, arrival.time);
                continue;
            }
            let Some(next) = next else { return };
            if next > moment_end {
                (moments, moment_end) = (moments + 1, next + moment(next));
            }
            loop {
                while let Some(&(bits, event)) = self.events.first().filter(|due| f64::from_bits(due.0) <= moment_end) {
                    self.events.pop_first();
                    now = now.max(f64::from_bits(bits));
                    self.handle(event, |task| ranks.map_or(moments, |ranks| ranks[task] as usize));
                }
                let Some(first) = self.ready.values().filter_map(|queue| self.first_to_fit(queue)).min() else { break };
                self.take(first, now);
            }
        }
    }

    fn expect(&mut self, time: f64, event: Event) {
        self.events.insert((time.abs().to_bits(), event));
    }

    /// If a task's parents have all ended, it is ready after its release and its lags.
    fn release(&mut self, task: usize) {
        if self.waiting[task] == 0 {
            let inputs = self.instance.graph().inputs(task).iter();
            let lags = inputs.filter_map(|edge| Some(self.slots[edge.from as usize]?.finish + edge.lag));
            self.expect(lags.fold(self.instance.tasks()[task].release, f64::max), Event::Ready(task));
        }
    }

    fn handle(&mut self, event: Event, rank: impl Fn(usize) -> usize) {
        let instance = self.instance;
        match event {
            Event::Up(index) => {
                let vm = &instance.vms()[index];
                // Three tasks of a third each must fit, however their sum rounds.
                self.free[index] = Some(room(instance, vm.ram * (1.0 + 1e-12), vm.cores, &vm.resources));
            }
            Event::Ready(task) => _ = self.ready.entry(self.queue_of(task)).or_default().insert((rank(task), task)),
            Event::End(task) => {
                self.hold(task, -1.0);
                for edge in instance.graph().outputs(task) {
                    self.waiting[edge.to as usize] -= 1;
                    self.release(edge.to as usize);
                }
            }
        }
    }

    fn queue_of(&self, task: usize) -> Vec<u64> {
        let is_timed = self.instance.tasks()[task].times.is_some();
        let instant = if self.is_instant[task] && is_timed { 2 + task } else { self.is_instant[task].into() };
        let needs = self.needs[task][1..].iter().map(|need| need.to_bits());
        needs.chain([self.instance.vm_sets().1[task].into(), instant as u64]).collect()
    }

    /// A task of no length needs no room.
    fn needs_room(&self, task: usize, vm: usize) -> bool {
        !self.is_instant[task] || self.instance.duration(task, vm) > 0.0
    }

    /// The VMs that have all else that a task needs, each with the memory that it could have there.
    fn offers(&self, task: usize) -> impl Iterator<Item = (usize, f64)> {
        self.instance.allowed(task).iter().map(|&vm| usize::from(vm)).filter_map(move |vm| {
            let free = self.free[vm].as_ref()?;
            let suffices = || free[1..].iter().zip(&self.needs[task][1..]).all(|(free, need)| need <= free);
            if self.needs_room(task, vm) { suffices().then_some((vm, free[0])) } else { Some((vm, f64::INFINITY)) }
        })
    }

    fn first_to_fit(&self, queue: &BTreeSet<(usize, usize)>) -> Option<(usize, usize)> {
        let most = self.offers(queue.first()?.1).map(|(_, ram)| ram.max(0.0)).reduce(f64::max)?;
        queue.iter().copied().find(|&(_, task)| self.needs[task][0] <= most)
    }

    /// Gives a task the fastest VM with room, and sends for its inputs.
    fn take(&mut self, (rank, task): (usize, usize), now: f64) {
        let (instance, key) = (self.instance, self.queue_of(task));
        if self.ready.get_mut(&key).is_some_and(|queue| queue.remove(&(rank, task)) && queue.is_empty()) {
            self.ready.remove(&key);
        }
        let is_timed = instance.tasks()[task].times.is_some();
        let slowness = |vm: usize| if is_timed { instance.duration(task, vm) } else { -instance.vms()[vm].mips };
        let open = self.offers(task).filter(|&(_, ram)| self.needs[task][0] <= ram.max(0.0)).map(|(vm, _)| vm);
        let Some(vm) = open.reduce(|best, vm| if slowness(vm) < slowness(best) { vm } else { best }) else { return };
        (self.taken[task], self.slots[task]) = (now, Some(Slot { vm, start: now, finish: now }));
        self.hold(task, 1.0);
        let mut there = now;
        for &index in &self.inputs[task] {
            let edge = &instance.workload().edges[index];
            let Some(parent) = self.slots[edge.from as usize] else { continue };
            if let Some((start, flow)) = flow(instance, index, parent, vm, now) {
                self.network.add(start, flow);
                self.waiting[task] += 1;
            } else {
                there = there.max(passage(instance, edge, parent, vm, now).1);
            }
        }
        self.supply(task, there);
    }

    /// Notes that inputs are there at a time, and runs the task if they are its last.
    fn supply(&mut self, task: usize, time: f64) {
        let Some(slot) = &mut self.slots[task] else { return };
        slot.start = slot.start.max(time);
        if self.waiting[task] == 0 {
            let claimed = self.claimed[task].filter(|claimed| (claimed - slot.start).abs() < moment(slot.start) / 8.0);
            slot.start = claimed.unwrap_or(slot.start);
            slot.finish = slot.start + self.instance.duration(task, slot.vm);
            let finish = slot.finish;
            self.expect(finish, Event::End(task));
        }
    }

    fn hold(&mut self, task: usize, sign: f64) {
        let Some(Slot { vm, .. }) = self.slots[task].filter(|slot| self.needs_room(task, slot.vm)) else { return };
        self.free[vm].iter_mut().flatten().zip(self.needs[task]).for_each(|(free, need)| *free -= sign * need);
    }
}

/// Named resources count in whole thousandths, so that their sums are exact.
fn room(instance: &Instance, ram: f64, cores: u32, resources: &Resources) -> Room {
    let named = instance.resources().iter().map(|name| (1e3 * resources.get(name)).round());
    let mut amounts = [ram, cores.into()].into_iter().chain(named);
    std::array::from_fn(|_| amounts.next().unwrap_or(0.0))
}
