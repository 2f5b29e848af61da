//! How an edge's data pass between VMs.

use crate::model::{Edge, Hardware};

/// The seconds from one VM to another: none to itself, else the edge's delay, else latency + size / bandwidth.
pub(super) fn seconds(hardware: &Hardware, edge: &Edge, from: usize, to: usize) -> f64 {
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
