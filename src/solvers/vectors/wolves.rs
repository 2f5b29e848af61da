//! The grey wolf optimizer (Mirjalili, Mirjalili and Lewis, 2014): x is the mean over the three best positions p of
//! p - A |C p - x|, where A is uniform from -a to a, C from 0 to 2, and a falls from 2 to 0.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Iterations, populate};
use crate::Result;
use crate::search::{Context, Operators, Problem, Score, Solver, Vectors};
use crate::solvers::parts::{MAX_POPULATION, ensure_within};

/// Alpha, beta and delta.
const LEADERS: usize = 3;

/// The textbook grey wolf optimizer. Its steps grow with the distance from 0, so it does best where the optimum lies
/// there.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GreyWolves {
    /// The wolves.
    pub population: usize,
}

impl Default for GreyWolves {
    fn default() -> Self {
        Self { population: 30 }
    }
}

impl Solver for GreyWolves {
    const NAME: &str = "gwo";
    const ABOUT: &str = "textbook grey wolf optimizer (Mirjalili, Mirjalili and Lewis)";
    const BLIND: bool = true;
    const VECTORS: bool = true;

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("population", self.population, 3..=MAX_POPULATION)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.run(&mut context.vectors());
    }
}

impl GreyWolves {
    fn run(&self, space: &mut Vectors<'_>) {
        let (mut wolves, mut scores) = populate(self.population, space);
        let (mut leaders, mut iterations) = (Vec::<(Score, Vec<f64>)>::new(), Iterations::default());
        let (mut draws, mut sum) = (vec![[0; 2]; space.dimension()], vec![0.0; space.dimension()]);
        while let Some(progress) = iterations.next(space) {
            for (&score, wolf) in scores.iter().zip(wolves.outer_iter()) {
                let rank = leaders.partition_point(|&(leader, _)| leader <= score);
                if rank < LEADERS {
                    leaders.truncate(LEADERS - 1);
                    leaders.insert(rank, (score, wolf.to_vec()));
                }
            }
            let a = 2.0 * (1.0 - progress);
            for mut wolf in wolves.outer_iter_mut() {
                let wolf = wolf.as_slice_mut().expect("a population is stored by rows");
                sum.fill(0.0);
                for (_, leader) in &leaders {
                    // Random numbers take most of the time, so one draw gives both A and C, and the rest vectorises.
                    draws.fill_with(|| halves(space.rng.bits()));
                    for (((sum, &x), &p), draw) in sum.iter_mut().zip(&*wolf).zip(leader).zip(&draws) {
                        let [first, second] = draw.map(|half| f64::from(half) / -f64::from(i32::MIN));
                        *sum += p - a * first * ((1.0 + second) * p - x).abs();
                    }
                }
                wolf.iter_mut().zip(&sum).for_each(|(x, sum)| *x = sum * (1.0 / LEADERS as f64));
            }
            space.clip(&mut wolves);
            scores = space.evaluate(wolves.view());
        }
    }
}

#[inline]
fn halves(bits: u64) -> [i32; 2] {
    [bits as i32, (bits >> 32) as i32]
}
