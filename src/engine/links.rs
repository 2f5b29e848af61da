//! The links between VMs, reduced to as few as the hardware allows.

use crate::model::{Hardware, Instance, Sharing, Tier};

/// The most VMs whose links are tabled. Mean transfer times come from a sample of this many.
const TABLED_VMS: usize = 512;

#[inline]
pub fn seconds(link: Tier, megabytes: f64) -> f64 {
    link.latency + megabytes / link.bandwidth
}

/// Whether one transfer could slow another.
pub fn can_contend(instance: &Instance) -> bool {
    let mut loads = instance.workload().edges.iter().filter(|edge| edge.size > 0.0 && edge.delay.is_none());
    instance.hardware().network.sharing == Sharing::Fair
        && (instance.vms().len() > 1 || instance.rents())
        && instance.vms().iter().any(|vm| vm.bandwidth.is_finite())
        && loads.nth(1).is_some()
}

/// The link between any two VMs, where it is plain that there is only one kind.
pub fn only_link(hardware: &Hardware) -> Option<Tier> {
    let (vms, network) = (&hardware.vms, &hardware.network);
    let one_tier = vms.iter().all(|vm| vm.host.is_none())
        || (network.same_host == network.same_datacenter && network.same_host == network.remote);
    let alike = one_tier && vms.iter().all(|vm| vm.bandwidth == vms[0].bandwidth);
    (alike || vms.len() == 1).then(|| hardware.link(0, vms.len() - 1))
}

/// The link from each VM to each, or none if there are too many; and the mean link.
pub fn table_links(hardware: &Hardware) -> (Vec<Tier>, Tier) {
    let stride = hardware.vms.len().div_ceil(TABLED_VMS);
    let sample = || (0..hardware.vms.len()).step_by(stride);
    let pairs = || sample().flat_map(|from| sample().map(move |to| (from, to)));
    let links: Vec<Tier> = pairs().map(|(from, to)| hardware.link(from, to)).collect();
    let apart = || pairs().zip(&links).filter(|((from, to), _)| from != to).map(|(_, link)| link);
    let count = apart().count() as f64;
    let mean = Tier {
        latency: apart().map(|link| link.latency).sum::<f64>() / count,
        bandwidth: count / apart().map(|link| link.bandwidth.recip()).sum::<f64>(),
    };
    (if stride == 1 { links } else { Vec::new() }, mean)
}
