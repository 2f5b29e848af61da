//! Named resources, such as GPUs and licences. Tasks hold them, and VMs limit them, as they do cores.

use std::sync::Arc;

use serde::{Serialize, Serializer};

/// The most named resources that one workload may use.
pub const MAX_RESOURCES: usize = 8;

/// Amounts by name. They count to a thousandth, up to two million.
///
/// ```
/// use metasched::model::{Resources, Task};
///
/// let task = Task { resources: Resources::of([("gpu", 2.0)]), ..Task::timed("train", 600.0) };
/// assert_eq!((task.resources.get("gpu"), task.resources.get("licence")), (2.0, 0.0));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources(Option<Arc<Vec<(String, u32)>>>);

/// Thousandths of each resource that a workload uses.
pub(crate) type Amounts = [u32; MAX_RESOURCES];

impl Resources {
    /// The greatest amount.
    pub const MOST: f64 = 2e6;

    /// These amounts. Those of 0 are left out, and those past [`MOST`](Self::MOST) count as that.
    pub fn of(amounts: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let thousandths = |(name, amount): (_, f64)| (Into::into(name), (amount.min(Self::MOST) * 1e3).round() as u32);
        let amounts = Vec::from_iter(amounts.into_iter().map(thousandths).filter(|&(_, amount)| amount > 0));
        Self((!amounts.is_empty()).then(|| amounts.into()))
    }

    /// The amount of one, which may be 0.
    pub fn get(&self, name: &str) -> f64 {
        self.iter().find(|&(own, _)| own == name).map_or(0.0, |(_, amount)| amount)
    }

    /// The names and amounts.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().flat_map(|amounts| &amounts[..]).map(|(name, amount)| (&**name, f64::from(*amount) / 1e3))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The amounts of these `names`, in their order.
    pub(crate) fn amounts(&self, names: &[String]) -> Amounts {
        std::array::from_fn(|index| names.get(index).map_or(0, |name| (self.get(name) * 1e3).round() as u32))
    }
}

impl Serialize for Resources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
