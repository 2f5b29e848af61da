//! Discrete particle swarm optimization (Pan, Tasgetiren and Liang, 2008).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Flow, MAX_POPULATION, Population, ensure_patience, ensure_share, ensure_within};
use crate::Result;
use crate::search::{Context, Cut, Encoding, Operators, Problem, Solver};

/// Particles that each remember their best position. At each step a particle flies part of the way
/// to that, part of the way to the swarm's best, and on by a move of its own. This is the discrete
/// swarm of Pan, Tasgetiren and Liang (2008), in which a pull takes over a stretch of the choices.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ParticleSwarm {
    /// The size of the swarm.
    pub particles: usize,
    /// The chance that a particle makes a move of its own. One that is not pulled always does.
    pub inertia: f64,
    /// The chance that it is pulled towards its own best position.
    pub cognitive: f64,
    /// The chance that it is pulled towards the swarm's.
    pub social: f64,
    /// The evaluations per decision without progress, after which it restarts near the best solution.
    pub patience: f64,
}

impl Default for ParticleSwarm {
    fn default() -> Self {
        Self { particles: 8, inertia: 0.8, cognitive: 0.9, social: 0.9, patience: 100.0 }
    }
}

impl Solver for ParticleSwarm {
    const NAME: &str = "pso";
    const ABOUT: &str = "discrete particle swarm";

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("particles", self.particles, 1..=MAX_POPULATION)?;
        ensure_share("inertia", self.inertia)?;
        ensure_share("cognitive", self.cognitive)?;
        ensure_share("social", self.social)?;
        ensure_patience("patience", self.patience)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        _ = self.fly(context);
    }
}

impl ParticleSwarm {
    fn fly<P: Problem>(&self, context: &mut Context<'_, P>) -> Flow {
        let mut memory = Population::seed(self.particles, self.patience, context)?;
        let (encoding, mut particles, mut leader) = (context.encoding(), memory.members.clone(), 0);
        let mut landing = particles[0].genome.clone();
        loop {
            let Population { members: bests, evaluator, .. } = &mut memory;
            for (own, particle) in particles.iter_mut().enumerate() {
                let (rng, mut pulled) = (&mut context.rng, false);
                for (attractor, pull) in [(own, self.cognitive), (leader, self.social)] {
                    if rng.chance(pull) && particle.genome != bests[attractor].genome {
                        landing.clone_from(&bests[attractor].genome);
                        encoding.cross(Cut::TwoPoint, &mut landing, &particle.genome, rng);
                        std::mem::swap(&mut particle.genome, &mut landing);
                        pulled = true;
                    }
                }
                if !pulled || rng.chance(self.inertia) {
                    evaluator.mutate(&mut particle.genome, rng);
                }
                evaluator.assess(particle, context)?;
                if particle.cost <= bests[own].cost {
                    bests[own].copy(particle);
                    leader = if particle.cost <= bests[leader].cost { own } else { leader };
                }
            }
            if memory.review(context)? {
                particles.iter_mut().zip(&memory.members).for_each(|(particle, best)| particle.copy(best));
                leader = 0;
            }
        }
    }
}
