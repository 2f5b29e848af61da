//! Readers: files as people save them, into the model.
//!
//! Start from [`Workload::read`](crate::model::Workload::read) and [`Hardware::read`](crate::model::Hardware::read).

mod builder;
mod dot;
mod files;
mod format;
mod hardware;
mod inline;
mod json;
mod lines;
mod names;
mod numbers;
mod omit;
mod pegasus;
mod price_list;
mod resources;
mod schedule;
mod stg;
mod swf;
pub(crate) mod table;
mod task_table;
mod wfformat;
mod workload;

pub(crate) use builder::MAX_TASKS;
pub use format::{Format, is_run_file};
pub(crate) use hardware::HardwareSpec;
pub use schedule::{ScheduleFile, parse_schedule, read_schedule};
pub use workload::ReadOptions;
pub(crate) use workload::{WorkloadSpec, skips_unfit, workload_file};
