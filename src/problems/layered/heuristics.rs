//! TPVM and its baselines, which run as in section 6.1 of Chen et al.: a VM for each CPU, a thread for each core.

use std::sync::Arc;

use super::tpvm::tpvm;
use super::{Layered, Location, Placement};
use crate::engine::list::{GiveUp, Heuristic};
use crate::engine::tables::Tables;
use crate::model::{Edge, Hardware, Host, Instance, MAX_VMS, Network, REFERENCE_MIPS, Task, Tier, Vm, Workload};
use crate::named::named_enum;

named_enum! {
    /// Those of the paper's comparison.
    pub enum Method as "heuristic" {
        Heft = "heft": "Heterogeneous Earliest Finish Time, with a VM for each CPU and a thread for each core",
        Dls = "dls": "Dynamic Level Scheduling, likewise",
        Cpop = "cpop": "Critical Path On a Processor, likewise",
        Lmt = "lmt": "Levelized Min Time, likewise",
        Tpvm = "tpvm": "gathers each layer by the data that its entities exchange",
    }
}

impl Method {
    /// `cores` is filled for the next call to use.
    pub(super) fn place(self, problem: &Layered, cores: &mut Option<Cores>, give_up: GiveUp<'_>) -> Option<Placement> {
        (!give_up()).then_some(())?;
        let Ok(heuristic) = Heuristic::named(self.name()) else { return tpvm(problem, give_up) };
        *cores = cores.take().or_else(|| Cores::new(problem));
        let Cores { tables, locations } = cores.as_ref()?;
        Some(heuristic.run(tables, give_up)?.slots.iter().map(|slot| locations[slot.vm]).collect())
    }
}

/// The hosts as a list scheduler sees them: each core is a machine, each CPU a host and each host a data
/// centre. The three tiers of links then take as long as `com` charges between threads, VMs and hosts.
pub(super) struct Cores {
    tables: Tables,
    locations: Vec<Location>,
}

impl Cores {
    fn new(problem: &Layered) -> Option<Self> {
        let (mut hardware, mut locations) = (Hardware::default(), Vec::new());
        let most = u32::try_from(problem.units()).unwrap_or(u32::MAX);
        let hosts = problem.instance.hardware().hosts.iter().zip(0..);
        let cpus = hosts
            .flat_map(|(host, index)| (0..host.cpus.min(most)).map(move |_| (index, host.cores_per_cpu.min(most))));
        for ((host, cores), vm) in cpus.zip(0..).take(MAX_VMS) {
            let (name, datacenter) = (format!("{vm}"), format!("{host}"));
            hardware.hosts.push(Host { name, datacenter, cpus: 1, cores_per_cpu: cores });
            for thread in (locations.len()..MAX_VMS).take(cores as usize) {
                hardware.vms.push(Vm { host: Some(vm as usize), ..Vm::new(thread.to_string(), REFERENCE_MIPS) });
                locations.push(Location { thread: thread as u32, vm, host });
            }
        }
        let tier = |layers: usize| Tier {
            latency: 0.0,
            bandwidth: problem.parameters.com.0[1..=layers].iter().sum::<f64>().abs().recip(),
        };
        hardware.network =
            Network { same_host: tier(1), same_datacenter: tier(2), remote: tier(3), ..hardware.network };
        let tasks = problem.instance.tasks().iter().map(|task| Task::new(&task.name, task.length.unwrap_or(0.0)));
        let edges = problem.flows().iter().map(|flow| Edge { delay: None, ..*flow }).collect();
        let instance = Instance::new(Workload { edges, ..Workload::of(tasks) }, hardware).ok()?;
        Some(Self { tables: Tables::new(&Arc::new(instance)), locations })
    }
}
