//! From a run file to a result: the registry of problems and solvers, and one run on them.
//!
//! ```
//! use metasched::App;
//! use metasched::run::RunFile;
//! use metasched::scenario::Choice;
//! use metasched::search::Stop;
//!
//! let file = RunFile::parse("
//!     hardware: {vms: [{name: vm, count: 2, mips: 1000}]}
//!     workload: {tasks: [{name: job, count: 4, runtime: 5}]}
//! ")?;
//! let registry = App::new().registry();
//! let run = registry.open(file)?;
//! let result = run.solve(&Choice::named("sa"), run.job(Stop::evaluations(1000)))?;
//! assert_eq!(result.solved.solution.objective, Some(10.0));
//! # Ok::<(), metasched::Error>(())
//! ```

mod file;
mod limits;
mod open;
mod registry;
mod result;
mod runner;
mod schema;
mod simulate;
mod start;

pub use file::RunFile;
pub use limits::Constraints;
pub use registry::Registry;
pub use result::RunResult;
pub use runner::Run;
pub(crate) use schema::closed;
pub use simulate::Simulated;
