//! When VMs are up, and when an edge's data pass between them. Every transfer has its links to itself.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::model::{Edge, Hardware, Instance, Rules, Slot, Timeline, Vm};

/// The seconds from one VM to another: none to itself, else the edge's delay, else latency + size / bandwidth.
fn seconds(hardware: &Hardware, edge: &Edge, from: usize, to: usize) -> f64 {
    if from == to {
        return 0.0;
    }
    let (sender, receiver, network) = (&hardware.vms[from], &hardware.vms[to], &hardware.network);
    let [here, there] = [sender, receiver].map(|vm| vm.host.map_or("", |host| &hardware.hosts[host].datacenter));
    let tier = match sender.host {
        Some(host) if receiver.host == Some(host) => network.same_host,
        _ if here == there => network.same_datacenter,
        _ => network.remote,
    };
    edge.delay.unwrap_or(tier.latency + edge.size / tier.bandwidth.min(sender.bandwidth).min(receiver.bandwidth))
}

/// Whether an edge waits for its receiver to be up, and holds its sender's lease.
fn is_transfer(instance: &Instance, edge: &Edge, from: usize, to: usize) -> bool {
    from != to && edge.size > 0.0 && instance.rules() == Rules::Current
}

/// When an edge's input leaves its `parent`, and when it reaches the VM `to`, which is up from `up`.
pub(super) fn passage(instance: &Instance, edge: &Edge, parent: Slot, to: usize, up: f64) -> (f64, f64) {
    let start = if is_transfer(instance, edge, parent.vm, to) { parent.finish.max(up) } else { parent.finish };
    (start, start + seconds(instance.hardware(), edge, parent.vm, to))
}

/// When a VM is up, if its launch is settled: one that costs nothing, or is in a fixed fleet, is launched at 0.
pub(super) fn settled_up(instance: &Instance, vm: &Vm, launch: Option<f64>) -> Option<f64> {
    let launch = if instance.is_fixed() || vm.price.is_none() && vm.watts.is_none() { 0.0 } else { launch? };
    Some(launch.max(0.0) + vm.boot)
}

/// What a VM with no stated launch is up in time for, besides its first task.
#[derive(Clone, Copy)]
pub(super) enum UpBy {
    /// The latest start of a transfer that still reaches its task in time.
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
}

impl<'a> Placed<'a> {
    pub fn of(instance: &'a Instance, timeline: &Timeline) -> Self {
        let slots = timeline.slots.iter().copied().map(Some).collect();
        Self::new(instance, slots, |vm| timeline.launches.get(vm).copied(), UpBy::LatestTransfer)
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
            return Self { instance, slots, ups };
        }
        let settled = Vec::from_iter(vms.iter().enumerate().map(|(index, vm)| settled_up(instance, vm, launch(index))));
        let crossings = instance.workload().edges.iter().filter_map(|edge| crossing(instance, &slots, edge));
        for (edge, parent, child) in crossings.filter(|(.., child)| settled[child.vm].is_none()) {
            ups[child.vm] = ups[child.vm].min(match by {
                UpBy::LatestTransfer => child.start - seconds(instance.hardware(), edge, parent.vm, child.vm),
                UpBy::FirstSender => parent.finish,
            });
        }
        for ((up, settled), vm) in ups.iter_mut().zip(settled).zip(vms).filter(|((up, _), _)| up.is_finite()) {
            *up = settled.unwrap_or(up.max(vm.boot));
        }
        Self { instance, slots, ups }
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

    /// An edge's sending VM and its transfer, if it makes one.
    pub fn transfer(&self, edge: &Edge) -> Option<(usize, Transfer<'a>)> {
        let (_, parent, child) = crossing(self.instance, &self.slots, edge)?;
        let (start, finish) = passage(self.instance, edge, parent, child.vm, self.ups[child.vm]);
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
pub struct Transfers(Option<(Arc<Instance>, Arc<Timeline>)>);

impl Transfers {
    pub(crate) fn of(instance: &Arc<Instance>, timeline: &Timeline) -> Self {
        Self((!instance.workload().edges.is_empty()).then(|| (instance.clone(), Arc::new(timeline.clone()))))
    }

    /// In the order of the workload's edges.
    pub fn iter(&self) -> impl Iterator<Item = Transfer<'_>> {
        self.0.iter().flat_map(|(instance, timeline)| {
            let placed = Placed::of(instance, timeline);
            instance.workload().edges.iter().filter_map(move |edge| Some(placed.transfer(edge)?.1))
        })
    }

    /// Whether no data pass between VMs.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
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
