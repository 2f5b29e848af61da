//! Standard test functions with their least value, 0, moved off the centre; and matrices of times.

use std::f64::consts::{E, PI, TAU};

use metasched::prelude::*;
use serde_json::{Value, json};

const DIMENSION: usize = 30;
const SEED: Seed = Seed(314_159);

pub struct Function {
    pub name: &'static str,
    /// Each number lies from minus this to this.
    limit: f64,
    shift: Vec<f64>,
    formula: fn(&[f64]) -> f64,
}

fn sum(z: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    z.iter().zip(1..).map(|(&z, index)| term(z, f64::from(index))).sum()
}

fn squares(z: &[f64]) -> f64 {
    sum(z, |z, _| z * z)
}

impl Function {
    pub fn all() -> [Self; 10] {
        let mut rng = Rng::new(SEED);
        let mut new = |name, limit: f64, formula| {
            let shift = (0..DIMENSION).map(|_| 0.8 * rng.between(-limit, limit)).collect();
            Self { name, limit, shift, formula }
        };
        const N: f64 = DIMENSION as f64;
        [
            new("sphere", 100.0, squares),
            new("elliptic", 100.0, |z| sum(z, |z, i| 1e6_f64.powf((i - 1.0) / (N - 1.0)) * z * z)),
            new("schwefel 1.2", 100.0, |z| (1..=z.len()).map(|end| z[..end].iter().sum::<f64>().powi(2)).sum()),
            new("schwefel 2.21", 100.0, |z| z.iter().fold(0.0, |most, z| z.abs().max(most))),
            new("zakharov", 10.0, |z| {
                let weighted = sum(z, |z, i| 0.5 * i * z);
                squares(z) + weighted.powi(2) + weighted.powi(4)
            }),
            new("rosenbrock", 30.0, |z| {
                z.windows(2).map(|z| 100.0 * (z[1] + 1.0 - (z[0] + 1.0).powi(2)).powi(2) + z[0] * z[0]).sum()
            }),
            new("rastrigin", 5.12, |z| sum(z, |z, _| z * z - 10.0 * (TAU * z).cos() + 10.0)),
            new("ackley", 32.0, |z| {
                20.0 + E - 20.0 * (-0.2 * (squares(z) / N).sqrt()).exp() - (sum(z, |z, _| (TAU * z).cos()) / N).exp()
            }),
            new("griewank", 600.0, |z| {
                1.0 + squares(z) / 4000.0
                    - z.iter().zip(1..).map(|(z, i)| (z / f64::from(i).sqrt()).cos()).product::<f64>()
            }),
            new("levy", 10.0, |z| {
                let term = |z: f64, weight: f64, angle: f64| (z / 4.0).powi(2) * (1.0 + weight * angle.sin().powi(2));
                let (rest, last) = (&z[..DIMENSION - 1], z[DIMENSION - 1]);
                (PI * z[0] / 4.0).sin().powi(2)
                    + sum(rest, |z, _| term(z, 10.0, PI * z / 4.0 + 1.0))
                    + term(last, 1.0, TAU * last / 4.0)
            }),
        ]
    }

    pub fn problem(&self) -> impl Problem<Encoding = Reals> {
        Fitness::new(Reals::new(DIMENSION, -self.limit..=self.limit), |x| {
            (self.formula)(&std::array::from_fn::<_, DIMENSION, _>(|index| x[index] - self.shift[index]))
        })
    }

    /// The value at the origin lets the peer check that it has the same function.
    pub fn for_peer(&self) -> Value {
        let at_origin = self.problem().evaluate(&vec![0.0; DIMENSION]).value();
        json!({"name": self.name, "limit": self.limit, "shift": self.shift, "at_origin": at_origin as f32})
    }
}

/// A batch with an inconsistent matrix of times, and the same for the peer.
pub fn matrix(tasks: usize, machines: usize) -> (Batch, Value) {
    let mut rng = Rng::new(SEED);
    let row = |_| {
        let size = rng.between(1.0, 100.0);
        Vec::from_iter((0..machines).map(|_| size * rng.between(1.0, 10.0)))
    };
    let rows = Vec::from_iter((0..tasks).map(row));
    let workload =
        Workload::of(rows.iter().enumerate().map(|(task, row)| Task::with_times(task.to_string(), &row[..])));
    (Batch::new(&workload, &Hardware::uniform(machines)).expect("the matrix is valid"), json!({"times": rows}))
}
