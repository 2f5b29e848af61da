//! Particle swarm optimization with an inertia weight (Shi and Eberhart, 1998 and 1999):
//! v = w v + c1 r1 (own best - x) + c2 r2 (swarm's best - x), and x = x + v.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Iterations, leader, populate, select};
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver, Vectors};
use crate::solvers::parts::{MAX_POPULATION, ensure_share, ensure_within};

/// The textbook swarm. A particle that meets a bound stops there.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct VelocitySwarm {
    /// The size of the swarm.
    pub particles: usize,
    /// The inertia weight w at first.
    pub inertia: f64,
    /// The weight at the end of the budget, to which it goes in a line.
    pub final_inertia: f64,
    /// The pull towards a particle's own best position, c1.
    pub cognitive: f64,
    /// The pull towards the swarm's, c2.
    pub social: f64,
    /// The greatest speed, as a share of a number's range.
    pub max_velocity: f64,
}

impl Default for VelocitySwarm {
    fn default() -> Self {
        Self { particles: 20, inertia: 0.9, final_inertia: 0.4, cognitive: 2.0, social: 2.0, max_velocity: 0.5 }
    }
}

impl Solver for VelocitySwarm {
    const NAME: &str = "velocity-pso";
    const ABOUT: &str = "textbook particle swarm with velocities (Shi and Eberhart)";
    const BLIND: bool = true;
    const VECTORS: bool = true;

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("particles", self.particles, 1..=MAX_POPULATION)?;
        ensure_within("inertia", self.inertia, 0.0..=2.0)?;
        ensure_within("final_inertia", self.final_inertia, 0.0..=2.0)?;
        ensure_within("cognitive", self.cognitive, 0.0..=4.0)?;
        ensure_within("social", self.social, 0.0..=4.0)?;
        ensure_share("max_velocity", self.max_velocity)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.run(&mut context.vectors());
    }
}

impl VelocitySwarm {
    fn run(&self, space: &mut Vectors<'_>) {
        let (mut bests, mut scores) = populate(self.particles, space);
        let ranges = space.low().iter().zip(space.high());
        let limits = Vec::from_iter(ranges.map(|(low, high)| self.max_velocity * (high - low)));
        let mut velocities =
            ndarray::Array2::from_shape_fn(bests.dim(), |(_, index)| limits[index] * space.rng.between(-1.0, 1.0));
        let (mut positions, mut iterations) = (bests.clone(), Iterations::default());
        while let Some(progress) = iterations.next(space) {
            let inertia = self.inertia + (self.final_inertia - self.inertia) * progress;
            let swarm_best = bests.row(leader(&scores));
            for (((own, index), x), v) in positions.indexed_iter_mut().zip(&mut velocities) {
                let cognitive = self.cognitive * space.rng.unit() * (bests[(own, index)] - *x);
                let social = self.social * space.rng.unit() * (swarm_best[index] - *x);
                *v = (inertia * *v + cognitive + social).clamp(-limits[index], limits[index]);
                let free = *x + *v;
                *x = free.clamp(space.low()[index], space.high()[index]);
                *v = if *x == free { *v } else { 0.0 };
            }
            select(&mut bests, &mut scores, &positions, &space.evaluate(positions.view()));
        }
    }
}
