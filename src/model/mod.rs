//! What every problem is scored against: hardware, a workload, a timeline and its metrics.

mod binder;
mod extras;
mod frontier;
mod graph;
mod hardware;
mod instance;
mod metrics;
mod noise;
mod rent;
mod resources;
mod timeline;
pub mod units;
mod validate;
mod workload;

pub use extras::Extras;
pub(crate) use frontier::Frontier;
pub use graph::Graph;
pub use hardware::{Hardware, Host, MAX_VMS, Network, REFERENCE_MIPS, Sharing, Tier, Vm, VmId, Watts};
pub use instance::Instance;
pub(crate) use instance::Rules;
pub use metrics::{Lease, Metric, Metrics, Sense};
pub use noise::Noise;
pub(crate) use noise::share;
pub use rent::{Fleet, Rented, VmType};
pub(crate) use resources::Amounts;
pub use resources::{MAX_RESOURCES, Resources};
pub use timeline::{Slot, Timeline};
pub(crate) use timeline::{earlier, later};
pub use workload::{Edge, Task, Times, Workload};
