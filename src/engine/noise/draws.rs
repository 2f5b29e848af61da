//! Factors on runtimes. Each block of draws has a random stream of its own, so a seed names the same draws for every
//! plan, however many are taken.

use rand_distr::{Distribution, StandardNormal};

use crate::model::{Noise, Task};
use crate::search::{Rng, Seed};

/// The draws that are played at once.
pub const LANES: usize = 8;

/// One task's factor in each draw of a block.
pub type Factors = [f32; LANES];

/// Each task's noise.
#[derive(Clone, Debug)]
pub struct Noises(Vec<Noise>);

impl Noises {
    /// Each task's own, or else the `usual`.
    pub fn new(tasks: &[Task], usual: Option<Noise>) -> Self {
        Self(tasks.iter().map(|task| task.noise.or(usual).unwrap_or(Noise::NONE)).collect())
    }

    /// None for any of so many tasks.
    pub fn none(tasks: usize) -> Self {
        Self(vec![Noise::NONE; tasks])
    }

    pub fn deviation(&self, task: usize) -> f64 {
        self.0[task].deviation()
    }

    pub fn mean_deviation(&self) -> f64 {
        self.0.iter().map(|noise| noise.deviation()).sum::<f64>() / self.0.len() as f64
    }

    /// The block of this number, task by task.
    pub fn draw(&self, seed: Seed, block: usize) -> impl Iterator<Item = Factors> {
        let mut rng = Rng::new(seed.stream(block as u64));
        self.0.iter().map(move |noise| match *noise {
            Noise::Uniform(width) => std::array::from_fn(|_| rng.between(1.0 - width, 1.0 + width) as f32),
            Noise::Lognormal(deviation) => {
                let variance = libm::log1pf((deviation * deviation) as f32);
                let normals: Factors = std::array::from_fn(|_| StandardNormal.sample(&mut rng));
                normals.map(|normal| exp(variance.sqrt() * normal - variance / 2.0))
            }
        })
    }
}

/// The 16th power of a Taylor series, within 1e-5 for any likely draw. A call for each draw would take longer than the
/// play, and this runs in vector lanes.
#[inline]
fn exp(power: f32) -> f32 {
    let part = power / 16.0;
    let root = (1..=8).rev().fold(1.0, |sum: f32, term| 1.0 + sum * part * (1.0 / term as f32));
    (0..4).fold(root, |value, _| value * value)
}
