//! Studies, through the program and the library.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod folder;
mod help;
mod library;
mod mistakes;
mod own_problem;
mod resume;
mod slurm;
mod support;
mod sweeps;
mod tune;
