//! The search core, the encodings and the generic solvers.

mod credit;
mod every_solver;
mod fronts;
mod genomes;
mod kit;
mod operators;
mod permutation;
mod problems;
mod progress;
mod proofs;
mod registered;
mod search;
mod textbook;
mod vectors;
