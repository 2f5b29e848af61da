//! What every problem's evaluator is made of: playing a plan, room on a VM, billing, list scheduling,
//! levels and bounds. The [checker](crate::schedule) uses none of it.

pub mod arrival;
pub mod billing;
pub mod bounds;
pub mod events;
pub mod executor;
pub mod expense;
pub mod independent;
pub mod launches;
pub mod line;
mod links;
pub mod list;
pub mod noise;
pub mod player;
pub mod queues;
pub mod ranks;
pub mod room;
pub mod sharing;
pub mod tables;
