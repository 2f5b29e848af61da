//! Crossover and mutation, found by name and applied at their rates.

use std::sync::Arc;

use super::{Crossover, Mutation, crossover, find, mutation};
use crate::Result;
use crate::search::{Context, Cut, Encoding, Genome, Operators, Problem, Rng};
use crate::solvers::parts::{Evaluator, ensure_share, shake};

impl<E: Encoding> Crossover<E> for Cut {
    fn cross(&self, encoding: &E, child: &mut E::Genome, other: &E::Genome, rng: &mut Rng) {
        encoding.cross(*self, child, other, rng);
    }
}

pub struct Variation<E: Encoding> {
    crossover: Arc<dyn Crossover<E>>,
    crossover_rate: f64,
    /// None for the evaluator's guided moves.
    mutation: Option<Arc<dyn Mutation<E>>>,
    mutation_rate: f64,
}

impl<E: Encoding> Variation<E> {
    /// Each operator is given by its name and its rate.
    pub fn new(crossing: (&str, f64), mutating: (&str, f64), operators: &Operators) -> Result<Self> {
        let ((crossover_name, crossover_rate), (mutation_name, mutation_rate)) = (crossing, mutating);
        ensure_share("crossover_rate", crossover_rate)?;
        ensure_share("mutation_rate", mutation_rate)?;
        let cuts = [("one-point", Cut::OnePoint), ("two-point", Cut::TwoPoint), ("uniform", Cut::Uniform)];
        let crossover = find("crossover", crossover_name, &cuts.map(|(name, cut)| (name, crossover(cut))), operators)?;
        let random = mutation(|encoding: &E, genome: &mut E::Genome, rng: &mut Rng| shake(encoding, genome, rng));
        let mutation = find("mutation", mutation_name, &[("guided", random.clone()), ("random", random)], operators)?;
        let mutation = (mutation_name != "guided" || operators.contains("guided")).then_some(mutation);
        Ok(Self { crossover, crossover_rate, mutation, mutation_rate })
    }

    /// Makes `child` from two parents. One that was not crossed is always mutated, or it would be a mere copy.
    #[inline]
    pub fn breed<P: Problem<Encoding = E>>(
        &self,
        child: &mut Genome<P>,
        [first, second]: [&Genome<P>; 2],
        evaluator: &mut Evaluator<'_, P>,
        context: &mut Context<'_, P>,
    ) {
        let (encoding, rng) = (context.encoding(), &mut context.rng);
        child.clone_from(first);
        let crosses = !std::ptr::eq(first, second) && rng.chance(self.crossover_rate);
        if crosses {
            self.crossover.cross(encoding, child, second, rng);
        }
        if rng.chance(self.mutation_rate) || (!crosses && self.mutation_rate > 0.0) {
            match &self.mutation {
                Some(mutation) => mutation.mutate(encoding, child, rng),
                None => evaluator.mutate(child, rng),
            }
        }
    }
}
