//! Search methods. None of them knows any problem.
//!
//! The defaults of `ga`, `aco`, `sa` and `tabu` were raced against other settings on generated instances of five
//! problems (`benches/solvers/tune.yaml`), and none did significantly better.

mod annealing;
mod ant_system;
mod ants;
mod auto;
mod fusion;
mod genetic;
mod immune;
mod memetic;
mod neighbourhoods;
mod nsga2;
pub mod operators;
mod parts;
mod random;
mod roulette;
mod simple_genetic;
mod swarm;
mod tabu;
mod vectors;

pub use annealing::Annealing;
pub use ant_system::AntSystem;
pub use ants::AntColony;
pub use auto::Auto;
pub use fusion::GeneticAnts;
pub use genetic::Genetic;
pub use immune::ClonalSelection;
pub use memetic::Memetic;
pub use neighbourhoods::VariableNeighbourhood;
pub use nsga2::Nsga2;
pub use random::Random;
pub use roulette::Roulette;
pub use simple_genetic::SimpleGenetic;
pub use swarm::ParticleSwarm;
pub use tabu::Tabu;
pub use vectors::{DifferentialEvolution, GreyWolves, LShade, VelocitySwarm, Whales};

/// The solvers that files can name, in the order that `metasched list` shows.
pub(crate) type BuiltIn = crate::types![
    Auto,
    Genetic,
    AntColony,
    Tabu,
    Annealing,
    Roulette,
    ParticleSwarm,
    VariableNeighbourhood,
    ClonalSelection,
    Memetic,
    GeneticAnts,
    Nsga2,
    LShade,
    SimpleGenetic,
    VelocitySwarm,
    AntSystem,
    DifferentialEvolution,
    GreyWolves,
    Whales,
    Random,
];
