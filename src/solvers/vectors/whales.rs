//! The whale optimization algorithm (Mirjalili and Lewis, 2016), as in the authors' code. Half of the whales spiral
//! round the best position p: x = |p - x| exp(b l) cos(2 pi l) + p. The others take x = p - A |C p - x|, with a random
//! whale for p while |A| >= 1. A is uniform from -a to a, C from 0 to 2, and a falls from 2 to 0.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Iterations, leader, populate};
use crate::Result;
use crate::search::{Context, Operators, Problem, Solver, Vectors};
use crate::solvers::parts::{MAX_POPULATION, ensure_within};

/// The textbook whale optimization algorithm.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Whales {
    /// The whales.
    pub population: usize,
    /// The shape of the spiral, b.
    pub spiral: f64,
}

impl Default for Whales {
    fn default() -> Self {
        Self { population: 30, spiral: 1.0 }
    }
}

impl Solver for Whales {
    const NAME: &str = "woa";
    const ABOUT: &str = "textbook whale optimization algorithm (Mirjalili and Lewis)";
    const BLIND: bool = true;
    const VECTORS: bool = true;

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("population", self.population, 1..=MAX_POPULATION)?;
        ensure_within("spiral", self.spiral, 0.0..=10.0)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.run(&mut context.vectors());
    }
}

impl Whales {
    fn run(&self, space: &mut Vectors<'_>) {
        let (mut whales, mut scores) = populate(self.population, space);
        let (mut best_score, mut best, mut iterations) = (scores[0], whales.row(0).to_vec(), Iterations::default());
        while let Some(progress) = iterations.next(space) {
            let leader = leader(&scores);
            if scores[leader] < best_score {
                (best_score, best) = (scores[leader], whales.row(leader).to_vec());
            }
            let rng = &mut space.rng;
            for own in 0..scores.len() {
                let (a, c) = (2.0 * (1.0 - progress) * rng.between(-1.0, 1.0), rng.between(0.0, 2.0));
                let (l, spirals) = (rng.between(-1.0 - progress, 1.0), rng.chance(0.5));
                let turn = libm::exp(self.spiral * l) * libm::cos(std::f64::consts::TAU * l);
                for (index, &best) in best.iter().enumerate() {
                    let x = whales[(own, index)];
                    whales[(own, index)] = if spirals {
                        (best - x).abs() * turn + best
                    } else {
                        let p = if a.abs() < 1.0 { best } else { whales[(rng.below(scores.len()), index)] };
                        p - a * (c * p - x).abs()
                    };
                }
            }
            space.clip(&mut whales);
            scores = space.evaluate(whales.view());
        }
    }
}
