//! Types of VM that can be rented in any number.

use serde::{Deserialize, Serialize};

use super::Vm;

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
}

impl VmType {
    /// Any number of VMs like this one.
    pub fn new(vm: Vm) -> Self {
        Self { vm, max: None, architecture: None }
    }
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
