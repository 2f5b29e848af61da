//! Data centres, hosts, VMs and the links between them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Edge, Extras, Resources, VmType};
use crate::Place;

/// The index of a VM in [`Hardware::vms`]. Narrow, because genomes are copied and compared in bulk.
pub type VmId = u16;

/// The most VMs that a platform may have.
pub const MAX_VMS: usize = VmId::MAX as usize;

/// The speed of the core on which a `runtime` counts.
pub const REFERENCE_MIPS: f64 = 1000.0;

/// A platform.
///
/// ```
/// use metasched::model::{Hardware, Vm};
///
/// let hardware = Hardware::of([Vm::new("small", 1000.0), Vm { cores: 4, ..Vm::new("large", 2500.0) }]);
/// assert_eq!(hardware.cores(), 5);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hardware {
    /// The physical machines.
    pub hosts: Vec<Host>,
    /// The virtual machines.
    pub vms: Vec<Vm>,
    /// The types of VM that can be rented besides those.
    pub rent: Arc<[VmType]>,
    /// The links.
    pub network: Network,
    /// The seconds that a lease is rounded up to.
    pub billing: Option<f64>,
    /// The seconds that are paid for however short a lease is.
    pub minimum_billing: f64,
    /// What a user should know of how it was read, such as types left out.
    pub notes: Vec<String>,
}

/// A physical machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    /// Its own name.
    pub name: String,
    /// Its data centre; empty for the default one.
    pub datacenter: String,
    /// Its sockets.
    pub cpus: u32,
    /// The cores in each.
    pub cores_per_cpu: u32,
}

/// A virtual machine. A limit that does not apply is infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct Vm {
    /// Its own name.
    pub name: String,
    /// The name that it shares with the other VMs of one `count`.
    pub group: Option<String>,
    /// An index into [`Hardware::hosts`]. With none it has a host of its own in the default data centre.
    pub host: Option<usize>,
    /// Million instructions a second, on each core.
    pub mips: f64,
    /// Its cores.
    pub cores: u32,
    /// Memory, in MB.
    pub ram: f64,
    /// Its GPUs, licences and the like.
    pub resources: Resources,
    /// Disk, in MB.
    pub storage: f64,
    /// Its link, in MB/s.
    pub bandwidth: f64,
    /// The price of an hour.
    pub price: Option<f64>,
    /// Seconds before it can start a task.
    pub boot: f64,
    /// Its power draw.
    pub watts: Option<Watts>,
    /// Its type, as an index into [`Hardware::rent`], if it is rented.
    pub rented: Option<usize>,
    /// The keys that a problem declares for VMs.
    pub extras: Extras,
    /// Where it was defined.
    pub place: Place,
}

/// A VM's power draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Watts {
    /// With every core idle.
    pub idle: f64,
    /// With every core busy.
    pub busy: f64,
}

/// The links between two different VMs, by how far apart they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Network {
    /// On one host.
    pub same_host: Tier,
    /// On different hosts of one data centre.
    pub same_datacenter: Tier,
    /// In different data centres.
    pub remote: Tier,
    /// Whether transfers slow each other.
    pub sharing: Sharing,
}

/// How transfers that run at once share the VMs' links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sharing {
    /// Each VM has an uplink and a downlink of its `bandwidth`, and rates are max-min fair.
    #[default]
    Fair,
    /// The textbook model: every transfer has the links to itself.
    None,
}

/// A link. The default has no latency and no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tier {
    /// Seconds.
    pub latency: f64,
    /// MB/s.
    pub bandwidth: f64,
}

impl Default for Tier {
    fn default() -> Self {
        Self { latency: 0.0, bandwidth: f64::INFINITY }
    }
}

impl Host {
    /// All of its cores.
    pub fn cores(&self) -> u64 {
        u64::from(self.cpus) * u64::from(self.cores_per_cpu)
    }
}

impl Vm {
    /// One core, no limits, no price.
    pub fn new(name: impl Into<String>, mips: f64) -> Self {
        Self {
            name: name.into(),
            group: None,
            host: None,
            mips,
            cores: 1,
            ram: f64::INFINITY,
            resources: Resources::default(),
            storage: f64::INFINITY,
            bandwidth: f64::INFINITY,
            price: None,
            boot: 0.0,
            watts: None,
            rented: None,
            extras: Extras::default(),
            place: Place::default(),
        }
    }

    /// What messages call it in a catalogue.
    pub(crate) fn kind(&self) -> &'static str {
        if self.rented.is_some() { "type" } else { "VM" }
    }

    /// What a second of one core's time costs, when all cores are busy; 0 without a price.
    pub fn price_rate(&self) -> f64 {
        self.price.unwrap_or(0.0) / 3600.0 / f64::from(self.cores)
    }

    /// The same in joules.
    pub fn power_rate(&self) -> f64 {
        self.watts.map_or(0.0, |watts| watts.busy) / f64::from(self.cores)
    }
}

impl Hardware {
    /// These VMs, each on a host of its own.
    pub fn of(vms: impl IntoIterator<Item = Vm>) -> Self {
        Self { vms: vms.into_iter().collect(), ..Self::default() }
    }

    /// One-core VMs of 1000 MIPS and 125 MB/s, named from `0`: what `--machines` gives.
    pub fn uniform(machines: usize) -> Self {
        Self::of((0..machines).map(|index| Vm { bandwidth: 125.0, ..Vm::new(index.to_string(), REFERENCE_MIPS) }))
    }

    /// The cores of all VMs.
    pub fn cores(&self) -> u64 {
        self.vms.iter().map(|vm| u64::from(vm.cores)).sum()
    }

    /// The link between two different VMs: their tier, narrowed by their own bandwidths.
    #[inline]
    pub fn link(&self, from: usize, to: usize) -> Tier {
        let (from, to) = (&self.vms[from], &self.vms[to]);
        let datacenter = |vm: &Vm| vm.host.map_or("", |host| &self.hosts[host].datacenter);
        let tier = if from.host.is_some() && from.host == to.host {
            self.network.same_host
        } else if datacenter(from) == datacenter(to) {
            self.network.same_datacenter
        } else {
            self.network.remote
        };
        Tier { bandwidth: tier.bandwidth.min(from.bandwidth).min(to.bandwidth), ..tier }
    }

    /// The seconds that an edge's data take from one VM to another, or to itself.
    #[inline]
    pub fn transfer(&self, edge: &Edge, from: usize, to: usize) -> f64 {
        if from == to { 0.0 } else { self.crossing(edge, from, to) }
    }

    /// The seconds that they take over the [link](Self::link) between two VMs.
    #[inline]
    pub(crate) fn crossing(&self, edge: &Edge, from: usize, to: usize) -> f64 {
        edge.delay.unwrap_or_else(|| {
            let link = self.link(from, to);
            link.latency + edge.size / link.bandwidth
        })
    }

    /// The seconds that are paid for a lease of `seconds`.
    #[inline]
    pub fn billed(&self, seconds: f64) -> f64 {
        // A sum that overshoots a whole interval by rounding alone must not buy another.
        const ROUNDING: f64 = 1.0 - 1e-11;
        let seconds = super::later(seconds, self.minimum_billing);
        self.billing.map_or(seconds, |interval| (seconds / interval * ROUNDING).ceil() * interval)
    }
}
