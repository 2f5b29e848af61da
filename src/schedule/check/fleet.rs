//! What a timeline rents, and the limits on that.

use super::Allowance;
use crate::model::{Instance, Rented};
use crate::schedule::{Rule, Violation};
use crate::text::{count, figure};

/// One rented VM.
#[derive(Clone, Copy)]
pub struct Hire {
    /// An index into the hardware's `rent`.
    pub vm_type: usize,
    pub launch: f64,
    pub release: f64,
    /// The seconds that are billed.
    pub paid: f64,
    pub cost: f64,
}

/// The totals for each type in use, in the hardware's order.
pub fn totals(instance: &Instance, hires: &[Hire]) -> Vec<Rented> {
    let total = |hires: &[Hire]| {
        let offer = &instance.hardware().rent[hires[0].vm_type];
        Rented {
            vm_type: offer.vm.name.clone(),
            count: hires.len(),
            hours: hires.iter().map(|hire| hire.paid).sum::<f64>() / 3600.0,
            cost: hires.iter().map(|hire| hire.cost).sum(),
            architecture: offer.architecture.clone(),
        }
    };
    by_type(hires).iter().map(|hires| total(hires)).collect()
}

/// The ways in which they pass a type's `max`, `max_types` or `max_vms`.
pub fn excesses(
    instance: &Instance,
    hires: &[Hire],
    max_types: Option<u32>,
    max_vms: Option<u32>,
    allowance: Allowance,
) -> Vec<Violation> {
    let crowd = |hires: &[Hire], limit: Option<u32>, rule: Rule, which: &str, key: &str| {
        let (limit, (most, time)) = (limit?, peak(hires, allowance));
        let fault = format!("{most} {which} are up at once at {}, but {key} is {limit}", figure(time));
        (most > limit as usize).then(|| rule.broken(fault))
    };
    let types = by_type(hires);
    let mut violations = Vec::from_iter(types.iter().filter_map(|hires| {
        let offer = &instance.hardware().rent[hires[0].vm_type];
        crowd(hires, offer.max, Rule::TypeMax, &format!("VMs of type `{}`", offer.vm.name), "its `max`")
    }));
    violations.extend(crowd(hires, max_vms, Rule::MaxVms, "rented VMs", "`max_vms`"));
    violations.extend(max_types.filter(|&limit| types.len() > limit as usize).map(|limit| {
        Rule::MaxTypes.broken(format!("{} are rented, but `max_types` is {limit}", count(types.len(), "type")))
    }));
    violations
}

fn by_type(hires: &[Hire]) -> Vec<Vec<Hire>> {
    let mut hires = hires.to_vec();
    hires.sort_by_key(|hire| hire.vm_type);
    hires.chunk_by(|one, other| one.vm_type == other.vm_type).map(<[_]>::to_vec).collect()
}

/// The most VMs that are between launch and release at one time, and the first such time.
fn peak(hires: &[Hire], allowance: Allowance) -> (usize, f64) {
    let sorted = |time: fn(&Hire) -> f64| {
        let mut times = Vec::from_iter(hires.iter().map(time));
        times.sort_by(f64::total_cmp);
        times
    };
    let releases = sorted(|hire| hire.release);
    let counts = sorted(|hire| hire.launch).into_iter().enumerate().map(|(earlier, launch)| {
        let released = releases.partition_point(|&release| !allowance.before(launch, release));
        ((earlier + 1).saturating_sub(released), launch)
    });
    counts.fold((0, 0.0), |most, now| if now.0 > most.0 { now } else { most })
}
