//! Solvers of real vectors. They search through [`Vectors`], so each is compiled once for all problems.

mod differential;
mod shade;
mod velocity;
mod whales;
mod wolves;

pub use differential::DifferentialEvolution;
use ndarray::Array2;
pub use shade::LShade;
pub use velocity::VelocitySwarm;
pub use whales::Whales;
pub use wolves::GreyWolves;

use super::parts::affordable;
use crate::search::{Rng, Score, Vectors};

/// The iterations over which a schedule runs where no count or clock limits the search.
const UNBUDGETED: f64 = 500.0;

/// A random population and its scores.
fn populate(size: usize, space: &mut Vectors<'_>) -> (Array2<f64>, Vec<Score>) {
    let population = space.random(affordable(size, space.dimension()));
    let scores = space.evaluate(population.view());
    (population, scores)
}

/// The papers' t / T before each iteration, until the search is over.
#[derive(Default)]
struct Iterations(f64);

impl Iterations {
    fn next(&mut self, space: &mut Vectors<'_>) -> Option<f64> {
        self.0 += 1.0;
        space.is_running().then(|| space.progress().unwrap_or((self.0 / UNBUDGETED).min(1.0)))
    }
}

/// The position of the best score.
fn leader(scores: &[Score]) -> usize {
    (0..scores.len()).min_by(|&one, &other| scores[one].total_cmp(&scores[other])).unwrap_or(0)
}

/// Replaces each member by its trial, unless that is worse.
fn select(members: &mut Array2<f64>, scores: &mut [Score], trials: &Array2<f64>, trial_scores: &[Score]) {
    for (row, (score, &trial)) in scores.iter_mut().zip(trial_scores).enumerate() {
        if trial <= *score {
            *score = trial;
            members.row_mut(row).assign(&trials.row(row));
        }
    }
}

/// An index below `count` that is none of those `taken`.
fn another(count: usize, taken: &[usize], rng: &mut Rng) -> usize {
    loop {
        let index = rng.below(count);
        if !taken.contains(&index) {
            return index;
        }
    }
}
