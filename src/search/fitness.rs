//! A closure and an encoding as a problem.

use super::{Encoding, Problem, Score};

/// A problem that is a function to minimise, which returns an `f64` or a [`Score`].
///
/// ```
/// use metasched::prelude::*;
///
/// let sphere = Fitness::new(Reals::new(5, -10.0..=10.0), |x| x.iter().map(|x| (x - 3.0) * (x - 3.0)).sum::<f64>());
/// assert!(Auto::default().solve(&sphere, Stop::evaluations(10_000), Seed(1)).score.value() < 1e-9);
/// ```
#[derive(Clone, Debug)]
pub struct Fitness<E, F> {
    encoding: E,
    function: F,
    objectives: usize,
}

impl<E: Encoding, F: Fn(&E::Genome) -> S + Sync, S: Into<Score>> Fitness<E, F> {
    /// A problem with one objective.
    pub fn new(encoding: E, function: F) -> Self {
        Self { encoding, function, objectives: 1 }
    }

    /// The same, for a function that returns [several objectives](Score::of).
    #[must_use]
    pub fn with_objectives(self, objectives: usize) -> Self {
        Self { objectives, ..self }
    }
}

impl<E: Encoding, F: Fn(&E::Genome) -> S + Sync, S: Into<Score>> Problem for Fitness<E, F> {
    type Encoding = E;

    fn encoding(&self) -> &E {
        &self.encoding
    }

    #[inline]
    fn evaluate(&self, genome: &E::Genome) -> Score {
        (self.function)(genome).into().comparable()
    }

    fn objectives(&self) -> usize {
        self.objectives
    }
}
