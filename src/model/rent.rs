//! Types of VM that can be rented in any number.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Hardware, Vm, Workload};
use crate::text::count;

/// Gb/s that a cloud's smallest types sustain, whatever they may reach in a burst.
const CAUTIOUS_GIGABITS: f64 = 0.5;

/// A type of VM for rent. A plan chooses how many of it there are, and when.
///
/// ```
/// use metasched::model::{Hardware, Vm, VmType};
///
/// let small = Vm { cores: 2, price: Some(0.085), boot: 60.0, ..Vm::new("small", 1000.0) };
/// let hardware = Hardware { rent: [VmType { max: Some(4), ..VmType::new(small) }].into(), ..Hardware::default() };
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct VmType {
    /// What each VM of the type is like. Its name is the type's.
    pub vm: Vm,
    /// The most that may be up at once.
    pub max: Option<u32>,
    /// Its processors' architecture, where a price list gives it.
    pub architecture: Option<String>,
    /// Whether a price list gives it no bandwidth that it can sustain. Transfers then get a cautious one.
    pub unknown_bandwidth: bool,
}

impl VmType {
    /// Any number of VMs like this one.
    pub fn new(vm: Vm) -> Self {
        Self { vm, max: None, architecture: None, unknown_bandwidth: false }
    }
}

impl Hardware {
    /// Adds a VM to stand for each type. The VMs that the user has cost nothing, unless they have a price.
    pub(super) fn list_types(&mut self, workload: &Workload) {
        let unknown = self.rent.iter().filter(|offer| offer.unknown_bandwidth).count();
        if unknown > 0 && workload.edges.iter().any(|edge| edge.size > 0.0 && edge.delay.is_none()) {
            for offer in Arc::make_mut(&mut self.rent).iter_mut().filter(|offer| offer.unknown_bandwidth) {
                (offer.vm.bandwidth, offer.unknown_bandwidth) = (CAUTIOUS_GIGABITS * 125.0, false);
            }
            self.notes.push(format!(
                "the price list gives no sustained bandwidth for {}: {CAUTIOUS_GIGABITS} Gb/s is assumed, unless `rent` \
                 states a `bandwidth`",
                count(unknown, "type")
            ));
        }
        self.vms.retain(|vm| vm.rented.is_none());
        if !self.rent.is_empty() {
            self.vms.iter_mut().for_each(|vm| vm.price = vm.price.or(Some(0.0)));
        }
        let types = self.rent.iter().enumerate();
        self.vms.extend(types.map(|(index, offer)| Vm { rented: Some(index), ..offer.vm.clone() }));
    }
}

/// The type that a rented VM's name has before its number: `small` for `small-17`.
pub(super) fn type_in(name: &str) -> Option<&str> {
    let (vm_type, number) = name.rsplit_once('-')?;
    (!number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit())).then_some(vm_type)
}

/// All that a schedule rents of one type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rented {
    /// The type's name.
    #[serde(rename = "type")]
    pub vm_type: String,
    /// The VMs launched.
    pub count: usize,
    /// The hours that are billed for them all.
    pub hours: f64,
    /// The price of those.
    pub cost: f64,
    /// Its processors' architecture, where a price list gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub architecture: Option<String>,
}

/// When VMs are launched and released.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fleet {
    /// Each when the plan needs it.
    #[default]
    Elastic,
    /// All at 0, and all at the end.
    Fixed,
}
