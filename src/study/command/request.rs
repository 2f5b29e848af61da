//! What a command reads: an instance with every unit, group and default worked out. A limit that does not apply,
//! and the time on a VM that cannot run the task, are null.

use serde_json::{Value, json};

use crate::error::ensure;
use crate::model::{Edge, Hardware, Host, Task, Tier, Vm, VmType};
use crate::run::Run;
use crate::study::case::Case;
use crate::{Error, Result};

/// The version of the JSON's layout.
const FORMAT: u32 = 1;
/// The most times and links in a request.
const MOST_FIGURES: usize = 20_000_000;

fn edges<'a>(run: &'a Run<'_>) -> &'a [Edge] {
    run.input().workload().map_or(&[], |workload| &workload.edges)
}

/// Refuses an instance that is too large to hand over.
pub fn accept(run: &Run<'_>) -> Result<()> {
    let Ok(instance) = run.input().instance() else { return Ok(()) };
    let rows = instance.tasks().len() + if edges(run).is_empty() { 0 } else { 2 * instance.vms().len() };
    let cause = format!("a command is given each task's time on each VM, and at most {MOST_FIGURES} figures");
    ensure(rows.saturating_mul(instance.vms().len()) <= MOST_FIGURES, cause)
}

pub fn json(run: &Run<'_>, case: &Case<'_>, seed: u64) -> Result<Vec<u8>> {
    let (input, none) = (run.input(), Hardware::default());
    let (hardware, tasks) = (input.hardware().unwrap_or(&none), input.workload().map_or(&[][..], |own| &own.tasks));
    let times = |task| {
        let instance = input.instance().ok()?;
        Some((0..instance.vms().len()).map(|vm| instance.duration(task, vm)).collect::<Vec<_>>())
    };
    let edge = |&Edge { from, to, size, delay, lag }: &Edge| json!({"from": tasks[from as usize].name, "to": tasks[to as usize].name, "size": size, "delay": delay, "lag": lag});
    let host = |Host { name, datacenter, cpus, cores_per_cpu }: &Host| json!({"name": name, "datacenter": datacenter, "cpus": cpus, "cores_per_cpu": cores_per_cpu});
    let mut request = json!({
        "format": FORMAT,
        "instance": case.source.short_name,
        "seed": seed,
        "stop": case.stop,
        "problem": case.info.name,
        "problem_parameters": case.parameters,
        "objective": case.objective,
        "sense": case.sense,
        "constraints": case.goal.constraints(run.rents()),
        "noise": case.goal.noise,
        "billing": hardware.billing,
        "minimum_billing": hardware.minimum_billing,
        "sharing": hardware.network.sharing,
        "dispatch": case.goal.dispatch,
        "workload": input.own_workload,
    });
    request["hosts"] = hardware.hosts.iter().map(host).collect();
    request["vms"] = hardware.vms.iter().filter(|own| own.rented.is_none()).map(|own| vm(own, hardware)).collect();
    request["rent"] = hardware.rent.iter().map(|offer| vm_type(offer, hardware)).collect();
    request["tasks"] = tasks.iter().enumerate().map(|(index, own)| task(own, times(index))).collect();
    request["edges"] = edges(run).iter().map(edge).collect();
    if !edges(run).is_empty() {
        request["latency"] = links(hardware, |link| link.latency);
        request["bandwidth"] = links(hardware, |link| link.bandwidth);
    }
    serde_json::to_vec(&request).map_err(Error::caused_by)
}

fn task(
    Task { name, length, cores, ram, resources, release, deadline, noise, extras, .. }: &Task,
    times: Option<Vec<f64>>,
) -> Value {
    let mut task = json!({
        "name": name, "length": length, "cores": cores, "ram": ram, "release": release, "deadline": deadline,
        "resources": resources, "noise": noise, "extras": extras,
    });
    task["times"] = times.into();
    task
}

fn vm(vm: &Vm, hardware: &Hardware) -> Value {
    let Vm { name, mips, cores, ram, resources, storage, bandwidth, price, boot, extras, .. } = vm;
    json!({
        "name": name, "host": vm.host.map(|host| &hardware.hosts[host].name), "mips": mips, "cores": cores, "ram": ram,
        "resources": resources, "storage": storage, "bandwidth": bandwidth, "price": price, "boot": boot,
        "watts": vm.watts.map(|watts| json!({"idle": watts.idle, "busy": watts.busy})), "extras": extras,
    })
}

fn vm_type(offer: &VmType, hardware: &Hardware) -> Value {
    let mut vm_type = vm(&offer.vm, hardware);
    (vm_type["max"], vm_type["architecture"]) = (json!(offer.max), json!(offer.architecture));
    vm_type
}

/// A figure from each VM to each VM. From a type to itself, it is that between two VMs of the type.
fn links(hardware: &Hardware, figure: fn(Tier) -> f64) -> Value {
    let link = |from: usize, to| {
        if from == to && hardware.vms[from].rented.is_none() { Tier::default() } else { hardware.link(from, to) }
    };
    let vms = || 0..hardware.vms.len();
    vms().map(|from| vms().map(|to| figure(link(from, to))).collect::<Value>()).collect()
}
