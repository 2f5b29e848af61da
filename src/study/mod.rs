//! Studies: solvers over instances and seeds, from a file to statistics and a report.
//!
//! ```
//! use metasched::App;
//! use metasched::study::{Options, Plan, StudyFile};
//!
//! let file = StudyFile::parse("
//!     instances: [{name: small, workload: {generate: {size: 40, machines: 4}}}]
//!     solvers: [sa, random, min-min]
//!     runs: 10
//!     stop: {evaluations: 2000}
//! ")?;
//! let (registry, folder) = (App::new().registry(), tempfile::tempdir()?);
//! let compared = Plan::new(&registry, file)?.compare(folder.path(), &Options::default())?;
//! assert_eq!(compared.ran, 21);
//! println!("{}", compared.findings.unwrap().analysis);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod command;
mod compare;
mod entrant;
mod file;
mod fingerprint;
mod folder;
mod fronts;
mod gather;
mod plan;
mod record;
mod schema;
mod settings;
mod shard;
mod slurm;
mod sources;
mod sweep;
mod tables;
mod tune;
mod workers;

use command::Command;
pub use compare::Compared;
use entrant::{Entrant, Method};
pub use file::StudyFile;
pub use folder::Saved;
pub use gather::Findings;
pub use plan::{MAX_RUNS, Plan};
pub use shard::Shard;
pub use slurm::{Slurm, Submitted};
pub use tune::{DEFAULT_TUNING_RUNS, Gain, Tuned};
#[cfg(feature = "cli")]
pub(crate) use workers::cores;
pub use workers::{Event, Options};
