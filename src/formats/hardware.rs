//! The `hardware` of a run file, or a file of its own.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builder::member_names;
use super::names::Name;
use super::price_list::{self, PriceListSpec, is_price_list};
use super::resources::ResourcesSpec;
use crate::document::{Node, Value};
use crate::error::ensure;
use crate::model::units::{Count, Megabytes, Mips, Power, Price, Rate, Seconds};
use crate::model::{Hardware, Host, MAX_VMS, Network, REFERENCE_MIPS, Sharing, Tier, Vm, VmType, Watts};
use crate::text::count;
use crate::{Error, Result};

/// Hosts, VMs and the network.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HardwareSpec {
    /// The physical machines.
    #[serde(default, rename = "hosts")]
    #[schemars(with = "Option<Vec<HostSpec>>", !default)]
    _hosts: Vec<IgnoredAny>,
    /// The virtual machines.
    #[serde(default, rename = "vms")]
    #[schemars(with = "Option<Vec<VmSpec>>", !default)]
    _vms: Vec<IgnoredAny>,
    /// The types of VM that can be rented in any number: written out, or from a price list.
    #[serde(default, rename = "rent")]
    #[schemars(with = "Option<RentForms>", !default)]
    _rent: IgnoredAny,
    /// The links between VMs, by how far apart they are.
    network: Option<NetworkSpec>,
    /// The interval that a lease is rounded up to, alone or with a minimum.
    #[serde(default, rename = "billing")]
    #[schemars(with = "Option<BillingForms>", !default)]
    _billing: IgnoredAny,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "it only describes a schema")]
enum RentForms {
    Types(Vec<VmSpec>),
    Path(String),
    List(Box<PriceListSpec>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "it only describes a schema")]
enum BillingForms {
    Interval(Seconds),
    Both(BillingSpec),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BillingSpec {
    /// The interval that a lease is rounded up to.
    interval: Option<Seconds>,
    /// The time that is paid for however short a lease is.
    minimum: Option<Seconds>,
}

/// A physical machine, or a group of equal ones.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct HostSpec {
    /// Its name.
    #[schemars(with = "Name")]
    name: String,
    /// Makes this many, named `name-0`, `name-1` and so on.
    count: Option<Count>,
    /// Its data centre.
    #[schemars(with = "Option<Name>")]
    datacenter: Option<String>,
    /// Its sockets; 1 by default.
    cpus: Option<u32>,
    /// The cores in each socket; by default enough for its VMs.
    cores_per_cpu: Option<u32>,
}

/// A virtual machine, a group of equal ones, or a type for rent.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VmSpec {
    /// Its name.
    #[schemars(with = "Name")]
    name: String,
    /// Makes this many, named `name-0`, `name-1` and so on.
    count: Option<Count>,
    /// For a type: the most that may be up at once.
    max: Option<u32>,
    /// A host, or a group of hosts over which VMs are dealt in turn.
    #[schemars(with = "Option<Name>")]
    host: Option<String>,
    /// The speed of each core.
    mips: Option<Mips>,
    /// In place of `mips`: 1 is the machine on which the runtimes were measured.
    speed: Option<f64>,
    /// Its cores; 1 by default.
    cores: Option<u32>,
    /// Its memory.
    ram: Option<Megabytes>,
    /// Its GPUs, licences and the like.
    resources: Option<ResourcesSpec>,
    /// Its disk.
    storage: Option<Megabytes>,
    /// Its link.
    bandwidth: Option<Rate>,
    /// The price of an hour.
    price: Option<Price>,
    /// The time before it can start a task.
    boot: Option<Seconds>,
    /// Its power draw.
    watts: Option<WattsSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WattsSpec {
    /// With every core idle.
    idle: Power,
    /// With every core busy.
    busy: Power,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NetworkSpec {
    /// Between VMs on one host.
    same_host: Option<TierSpec>,
    /// Between hosts of one data centre.
    same_datacenter: Option<TierSpec>,
    /// Between data centres.
    remote: Option<TierSpec>,
    /// Whether transfers slow each other; `fair` by default.
    sharing: Option<Sharing>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TierSpec {
    /// None by default.
    latency: Option<Seconds>,
    /// Unlimited by default.
    bandwidth: Option<Rate>,
}

impl Hardware {
    /// Reads a hardware file, or a price list: a file whose name ends in `.csv` or `.tsv`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        from_file(path.as_ref(), &[])
    }

    /// Reads a run file's `hardware`: the map itself, or a path relative to that file. A VM may also have
    /// the `vm_keys`, which are kept in its `extras`.
    pub fn from_node(node: &Node, vm_keys: &[&str]) -> Result<Self> {
        match node.text() {
            Some(path) => from_file(&node.place.resolve(path), vm_keys),
            None => from_map(node, vm_keys),
        }
    }
}

fn from_file(path: &Path, vm_keys: &[&str]) -> Result<Hardware> {
    if is_price_list(path) { price_list::read(path) } else { from_map(&Node::read(path)?, vm_keys) }
}

fn from_map(node: &Node, vm_keys: &[&str]) -> Result<Hardware> {
    let spec: HardwareSpec = node.decode()?;
    let network = network(spec.network.unwrap_or_default()).map_err(|error| error.at(node.place_of("network")))?;
    let rented = match node.get("rent") {
        Some(list) if !matches!(list.value, Value::List(_) | Value::Null) => price_list::from_node(list)?,
        _ => types(node.list("rent")?, vm_keys)?,
    };
    let mut platform = Platform { hardware: Hardware { network, ..rented }, ..Platform::default() };
    for host in node.list("hosts")? {
        platform.add_hosts(host.decode()?).map_err(|error| error.at(&host.place))?;
    }
    for vm in node.list("vms")? {
        platform.add_vms(vm, vm_keys).map_err(|error| error.at(&vm.place))?;
    }
    let mut hardware = platform.finish();
    if hardware.vms.is_empty() && hardware.hosts.is_empty() && hardware.rent.is_empty() {
        return Err(node.place_of("vms").error("the hardware has no `vms`, and no types to `rent`"));
    }
    if let Some(billing) = node.get("billing").filter(|billing| billing.value != Value::Null) {
        let BillingSpec { interval, minimum } = match billing.value {
            Value::Map(_) => billing.decode()?,
            _ => BillingSpec { interval: Some(billing.decode()?), minimum: None },
        };
        hardware.billing = interval.map(|interval| interval.0).filter(|&interval| interval > 0.0);
        hardware.minimum_billing = minimum.unwrap_or_default().0;
    }
    Ok(hardware)
}

fn network(spec: NetworkSpec) -> Result<Network> {
    let tier = |spec: Option<TierSpec>| {
        let TierSpec { latency, bandwidth } = spec.unwrap_or_default();
        let tier =
            Tier { latency: latency.unwrap_or_default().0, bandwidth: bandwidth.map_or(f64::INFINITY, |rate| rate.0) };
        let sound = tier.latency <= 1e30 && tier.bandwidth >= 1e-30;
        ensure(sound, "a network tier needs a `bandwidth` above 0 and a `latency` of at most 1e30").map(|()| tier)
    };
    Ok(Network {
        same_host: tier(spec.same_host)?,
        same_datacenter: tier(spec.same_datacenter)?,
        remote: tier(spec.remote)?,
        sharing: spec.sharing.unwrap_or_default(),
    })
}

/// Hardware that rents these types.
fn types(nodes: &[Node], vm_keys: &[&str]) -> Result<Hardware> {
    let mut unrated = 0;
    let mut vm_type = |node: &Node| {
        let (mut spec, extras) = node.decode_with_extras::<VmSpec>(vm_keys)?;
        let name = &spec.name;
        ensure(spec.count.is_none(), format_args!("type `{name}` takes no `count`: `max` limits its number"))?;
        ensure(spec.host.is_none(), format_args!("type `{name}` takes no `host`: a rented VM has its own"))?;
        if spec.mips.is_none() && spec.speed.is_none() {
            (spec.speed, unrated) = (Some(1.0), unrated + 1);
        }
        Ok(VmType { max: spec.max, ..VmType::new(Vm { extras, place: node.place.clone(), ..spec.vm()? }) })
    };
    let types = nodes.iter().map(|node| vm_type(node).map_err(|error: Error| error.at(&node.place)));
    let rent = types.collect::<Result<_>>()?;
    Ok(Hardware { rent, notes: Vec::from_iter(speed_note(unrated)), ..Hardware::default() })
}

/// What a user should know if so many types have no speed.
pub(super) fn speed_note(unrated: usize) -> Option<String> {
    let assumed = "each core is taken to have speed 1, that of the machine on which the runtimes were measured";
    (unrated > 0).then(|| format!("no `speed` is given for {}: {assumed}", count(unrated, "type")))
}

#[derive(Default)]
struct Platform {
    hardware: Hardware,
    /// For each host and each group, its hosts and the VMs dealt to them so far.
    host_groups: HashMap<String, (Range<usize>, usize)>,
    unsized_hosts: Vec<usize>,
}

impl Platform {
    fn add_hosts(&mut self, spec: HostSpec) -> Result<()> {
        let (cpus, cores_per_cpu) = (spec.cpus.unwrap_or(1), spec.cores_per_cpu.unwrap_or(1));
        ensure(
            cpus > 0 && cores_per_cpu > 0,
            format_args!("host `{}` needs at least one CPU and one core", spec.name),
        )?;
        let first = self.hardware.hosts.len();
        for name in member_names(&spec.name, spec.count, first, MAX_VMS, "hosts")? {
            let index = self.hardware.hosts.len();
            self.name_hosts(&name, index..index + 1)?;
            let datacenter = spec.datacenter.clone().unwrap_or_default();
            self.hardware.hosts.push(Host { name, datacenter, cpus, cores_per_cpu });
            self.unsized_hosts.extend(spec.cores_per_cpu.is_none().then_some(index));
        }
        if spec.count.is_some() { self.name_hosts(&spec.name, first..self.hardware.hosts.len()) } else { Ok(()) }
    }

    fn name_hosts(&mut self, name: &str, hosts: Range<usize>) -> Result<()> {
        let is_new = self.host_groups.insert(name.to_owned(), (hosts, 0)).is_none();
        ensure(is_new, format_args!("host `{name}` is defined twice"))
    }

    fn next_host(&mut self, group: &str) -> Result<usize> {
        let Some((hosts, dealt)) = self.host_groups.get_mut(group) else {
            return Err(Error::unknown("host", group, self.host_groups.keys().sorted()));
        };
        *dealt += 1;
        Ok(hosts.start + (*dealt - 1) % hosts.len())
    }

    fn add_vms(&mut self, node: &Node, vm_keys: &[&str]) -> Result<()> {
        let (spec, extras) = node.decode_with_extras::<VmSpec>(vm_keys)?;
        ensure(spec.max.is_none(), format_args!("VM `{}` has a `max`, which is for types under `rent`", spec.name))?;
        let model = Vm { extras, place: node.place.clone(), ..spec.vm()? };
        let names = member_names(&spec.name, spec.count, self.hardware.vms.len(), MAX_VMS, "VMs")?;
        for name in names {
            let host = spec.host.as_deref().map(|group| self.next_host(group)).transpose()?;
            self.hardware.vms.push(Vm { name, host, ..model.clone() });
        }
        Ok(())
    }

    fn finish(mut self) -> Hardware {
        let mut cores = vec![0_u32; self.hardware.hosts.len()];
        for (host, vm) in self.hardware.vms.iter().filter_map(|vm| Some((vm.host?, vm))) {
            cores[host] = cores[host].saturating_add(vm.cores);
        }
        for index in self.unsized_hosts {
            let host = &mut self.hardware.hosts[index];
            host.cores_per_cpu = cores[index].div_ceil(host.cpus).max(1);
        }
        self.hardware
    }
}

impl VmSpec {
    fn vm(&self) -> Result<Vm> {
        let mips = match (self.mips, self.speed) {
            (Some(mips), None) => mips.0,
            (None, Some(speed)) => speed * REFERENCE_MIPS,
            (None, None) => return Err(Error::new(format!("VM `{}` needs `mips` or `speed`", self.name))),
            _ => return Err(Error::new(format!("VM `{}` has both `mips` and `speed`; give one", self.name))),
        };
        let plain = Vm::new(&self.name, mips);
        Ok(Vm {
            group: self.count.map(|_| self.name.clone()),
            cores: self.cores.unwrap_or(plain.cores),
            ram: self.ram.map_or(plain.ram, |size| size.0),
            resources: self.resources.clone().unwrap_or_default().0,
            storage: self.storage.map_or(plain.storage, |size| size.0),
            bandwidth: self.bandwidth.map_or(plain.bandwidth, |rate| rate.0),
            price: self.price.map(|price| price.0),
            boot: self.boot.unwrap_or_default().0,
            watts: self.watts.as_ref().map(|watts| Watts { idle: watts.idle.0, busy: watts.busy.0 }),
            ..plain
        })
    }
}
