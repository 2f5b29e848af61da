//! When VMs are up, and when an edge's data pass between them.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};

use super::sharing::{Arrival, Flow, Network};
use crate::model::{Edge, Hardware, Instance, Rules, Sharing, Slot, Timeline, Vm};

/// The latency and the bandwidth between two different VMs, for a transfer that has the links to itself.
fn path(hardware: &Hardware, from: usize, to: usize) -> (f64, f64) {
    let (sender, receiver, network) = (&hardware.vms[from], &hardware.vms[to], &hardware.network);
    let [here, there] = [sender, receiver].map(|vm| vm.host.map_or("", |host| &hardware.hosts[host].datacenter));
    let tier = match sender.host {
        Some(host) if receiver.host == Some(host) => network.same_host,
        _ if here == there => network.same_datacenter,
        _ => network.remote,
    };
    (tier.latency, tier.bandwidth.min(sender.bandwidth).min(receiver.bandwidth))
}

/// Its seconds from one VM to another: none to itself, else the edge's delay, else latency + size / bandwidth.
fn seconds(hardware: &Hardware, edge: &Edge, from: usize, to: usize) -> f64 {
    let (latency, bandwidth) = path(hardware, from, to);
    if from == to { 0.0 } else { edge.delay.unwrap_or(latency + edge.size / bandwidth) }
}

fn shares_links(instance: &Instance) -> bool {
    instance.hardware().network.sharing == Sharing::Fair && instance.rules() == Rules::Current
}

/// Whether an edge waits for its receiver to be up, and holds its sender's lease.
fn is_transfer(instance: &Instance, edge: &Edge, from: usize, to: usize) -> bool {
    from != to && edge.size > 0.0 && instance.rules() == Rules::Current
}

/// When an edge's input leaves its `parent`, and when it would reach the VM `to`, which is up from `up`, on its own.
pub(super) fn passage(instance: &Instance, edge: &Edge, parent: Slot, to: usize, up: f64) -> (f64, f64) {
    let start = if is_transfer(instance, edge, parent.vm, to) { parent.finish.max(up) } else { parent.finish };
    (start, start + seconds(instance.hardware(), edge, parent.vm, to))
}

/// Where the workload's edge of this index may be slowed by others: when it takes the links, and its flow.
pub(super) fn flow(instance: &Instance, index: usize, parent: Slot, to: usize, up: f64) -> Option<(f64, Flow)> {
    let (edge, (latency, cap)) = (&instance.workload().edges[index], path(instance.hardware(), parent.vm, to));
    let takes_links = is_transfer(instance, edge, parent.vm, to) && edge.delay.is_none() && cap.is_finite();
    let flow = Flow { edge: index, vms: [parent.vm, to], megabytes: edge.size, cap };
    (takes_links && shares_links(instance)).then_some((parent.finish.max(up) + latency, flow))
}

/// The arrivals of flows. Edges that have the same ends and size arrive together, and count as one.
#[derive(Debug, Default)]
pub(super) struct Arrivals(HashMap<(u32, u32, u64), Arrival>);

impl Arrivals {
    pub fn note(&mut self, instance: &Instance, arrival: Arrival) {
        let edge = &instance.workload().edges[arrival.edge];
        self.0.insert((edge.from, edge.to, edge.size.to_bits()), arrival);
    }

    pub fn of(&self, edge: &Edge) -> Option<&Arrival> {
        self.0.get(&(edge.from, edge.to, edge.size.to_bits())).filter(|_| edge.delay.is_none())
    }
}

/// Those of one schedule, once they are needed. They take long to work out, so all who look at it share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Derived(Arc<OnceLock<Arrivals>>);

/// When a VM is up, if its launch is settled: one that costs nothing, or is in a fixed fleet, is launched at 0.
pub(super) fn settled_up(instance: &Instance, vm: &Vm, launch: Option<f64>) -> Option<f64> {
    let launch = if instance.is_fixed() || vm.price.is_none() && vm.watts.is_none() { 0.0 } else { launch? };
    Some(launch.max(0.0) + vm.boot)
}

/// What a VM with no stated launch is up in time for, besides its first task.
#[derive(Clone, Copy)]
pub(super) enum UpBy {
    /// The latest start of a transfer that still reaches its task in time. Shared links have no such rule, and take
    /// the next.
    LatestTransfer,
    /// The end of the first task that sends it data.
    FirstSender,
}

/// The slots that a schedule has, and when each VM is up.
pub(super) struct Placed<'a> {
    pub instance: &'a Instance,
    pub slots: Vec<Option<Slot>>,
    /// Infinite for a VM with no task.
    pub ups: Vec<f64>,
    /// When an executor gave each task its VM. Empty for a plan.
    taken: &'a [f64],
    pub derived: Derived,
}

impl<'a> Placed<'a> {
    pub fn of(instance: &'a Instance, timeline: &Timeline) -> Self {
        let slots = timeline.slots.iter().copied().map(Some).collect();
        Self::new(instance, slots, |vm| timeline.launches.get(vm).copied(), UpBy::LatestTransfer)
    }

    /// The same, with what is already known of this schedule.
    pub fn with(self, derived: &Derived) -> Self {
        Self { derived: derived.clone(), ..self }
    }

    pub fn new(
        instance: &'a Instance,
        slots: Vec<Option<Slot>>,
        launch: impl Fn(usize) -> Option<f64>,
        by: UpBy,
    ) -> Self {
        let vms = instance.vms();
        let mut ups = vec![f64::INFINITY; vms.len()];
        slots.iter().flatten().for_each(|slot| ups[slot.vm] = slot.start.min(ups[slot.vm]));
        if instance.rules() == Rules::Format1 {
            ups.iter_mut().zip(vms).for_each(|(up, vm)| *up = up.max(vm.boot));
            return Self { instance, slots, ups, taken: &[], derived: Derived::default() };
        }
        let settled = Vec::from_iter(vms.iter().enumerate().map(|(index, vm)| settled_up(instance, vm, launch(index))));
        let crossings = instance.workload().edges.iter().filter_map(|edge| crossing(instance, &slots, edge));
        for (edge, parent, child) in crossings.filter(|(.., child)| settled[child.vm].is_none()) {
            ups[child.vm] = ups[child.vm].min(match by {
                UpBy::LatestTransfer if !shares_links(instance) => {
                    child.start - seconds(instance.hardware(), edge, parent.vm, child.vm)
                }
                _ => parent.finish,
            });
        }
        for ((up, settled), vm) in ups.iter_mut().zip(settled).zip(vms).filter(|((up, _), _)| up.is_finite()) {
            *up = settled.unwrap_or(up.max(vm.boot));
        }
        Self { instance, slots, ups, taken: &[], derived: Derived::default() }
    }

    /// The same, where each task sends for its inputs when an executor has `taken` it.
    pub fn fetching(self, taken: &'a [f64]) -> Self {
        Self { taken, ..self }
    }

    /// From when the VM of an edge's child takes its data.
    pub fn wanted(&self, edge: &Edge, vm: usize) -> f64 {
        self.taken.get(edge.to as usize).copied().unwrap_or(self.ups[vm])
    }

    /// The tasks that have a slot.
    pub fn tasks(&self) -> impl Iterator<Item = (usize, Slot)> {
        self.slots.iter().enumerate().filter_map(|(task, slot)| Some((task, (*slot)?)))
    }

    /// VM by VM; 0 for one with no task.
    pub fn launches(&self) -> Vec<f64> {
        self.ups
            .iter()
            .zip(self.instance.vms())
            .map(|(up, vm)| if up.is_finite() { up - vm.boot } else { 0.0 })
            .collect()
    }

    /// How an edge's flow ends, if it has one. They all follow from the parents' finishes.
    pub fn arrival(&self, edge: &Edge) -> Option<&Arrival> {
        let derive = || {
            let (instance, mut network, mut arrivals) =
                (self.instance, Network::new(self.instance.vms()), Arrivals::default());
            let flows = instance.workload().edges.iter().enumerate().filter_map(|(index, edge)| {
                let (_, parent, child) = crossing(instance, &self.slots, edge)?;
                flow(instance, index, parent, child.vm, self.wanted(edge, child.vm))
            });
            flows.for_each(|(start, flow)| network.add(start, flow));
            std::iter::from_fn(|| network.next_arrival()).for_each(|arrival| arrivals.note(instance, arrival));
            arrivals
        };
        self.derived.0.get_or_init(derive).of(edge)
    }

    /// An edge's sending VM and its transfer, if it makes one.
    pub fn transfer(&self, edge: &Edge) -> Option<(usize, Transfer<'a>)> {
        let (_, parent, child) = crossing(self.instance, &self.slots, edge)?;
        let (start, alone) = passage(self.instance, edge, parent, child.vm, self.wanted(edge, child.vm));
        let finish = self.arrival(edge).map_or(alone, |arrival| arrival.time);
        let [from, to] = [edge.from, edge.to].map(|task| &*self.instance.tasks()[task as usize].name);
        Some((parent.vm, Transfer { from, to, start, finish }))
    }
}

/// An edge that is a transfer, with the slots of its parent and its child.
fn crossing<'e>(instance: &Instance, slots: &[Option<Slot>], edge: &'e Edge) -> Option<(&'e Edge, Slot, Slot)> {
    let (parent, child) = (slots[edge.from as usize]?, slots[edge.to as usize]?);
    is_transfer(instance, edge, parent.vm, child.vm).then_some((edge, parent, child))
}

impl Timeline {
    /// The same with its launches stated. Those that it lacks are as late as its starts allow.
    #[must_use]
    pub fn launched(self, instance: &Instance) -> Self {
        Self { launches: Placed::of(instance, &self).launches(), ..self }
    }
}

/// An edge's data, on their way from one VM to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Transfer<'a> {
    /// The task that sends them.
    pub from: &'a str,
    /// The task that waits for them.
    pub to: &'a str,
    /// Seconds.
    pub start: f64,
    /// Seconds.
    pub finish: f64,
}

/// A solution's transfers. They are worked out only when someone reads them.
#[derive(Clone, Default)]
pub struct Transfers(Option<(Arc<Instance>, Arc<Timeline>)>, Arc<[f64]>, Derived);

impl Transfers {
    pub(crate) fn of(instance: &Arc<Instance>, timeline: &Timeline, derived: Derived) -> Self {
        let has_edges = !instance.workload().edges.is_empty();
        Self(has_edges.then(|| (instance.clone(), Arc::new(timeline.clone()))), Arc::default(), derived)
    }

    /// The same, where each task sends for its inputs when an executor has `taken` it.
    pub(super) fn fetching(self, taken: &[f64]) -> Self {
        Self(self.0, taken.into(), Derived::default())
    }

    /// In the order of the workload's edges.
    pub fn iter(&self) -> impl Iterator<Item = Transfer<'_>> {
        self.0.iter().flat_map(|(instance, timeline)| {
            let placed = Placed::of(instance, timeline).fetching(&self.1).with(&self.2);
            instance.workload().edges.iter().filter_map(move |edge| Some(placed.transfer(edge)?.1))
        })
    }

    /// Whether no data pass between VMs.
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|(instance, timeline)| {
            let vm = |task: u32| timeline.slots[task as usize].vm;
            !instance.workload().edges.iter().any(|edge| is_transfer(instance, edge, vm(edge.from), vm(edge.to)))
        })
    }
}

impl fmt::Debug for Transfers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Transfers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
