//! The simple genetic algorithm (Goldberg, 1989), with an elite (De Jong, 1975).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::operators::by_fitness;
use super::parts::{MAX_POPULATION, affordable, ensure_share, ensure_within};
use crate::Result;
use crate::search::{Context, Cut, Encoding, Operators, Problem, Rng, Solver};

/// The textbook GA. Each generation replaces the last, but for the elite: parents are drawn by roulette, cut at one
/// point to give two children, and each gene of those may be drawn anew.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SimpleGenetic {
    /// The members of a generation.
    pub population: usize,
    /// The share of pairs that are crossed.
    pub crossover_rate: f64,
    /// The chance that a gene mutates. By default it is 1/n for n genes.
    pub mutation_rate: Option<f64>,
    /// How many of the best members live on.
    pub elite: usize,
}

impl Default for SimpleGenetic {
    fn default() -> Self {
        Self { population: 30, crossover_rate: 0.6, mutation_rate: None, elite: 1 }
    }
}

impl Solver for SimpleGenetic {
    const NAME: &str = "simple-ga";
    const ABOUT: &str = "textbook generational genetic algorithm (Goldberg)";
    const BLIND: bool = true;

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("population", self.population, 2..=MAX_POPULATION)?;
        ensure_share("crossover_rate", self.crossover_rate)?;
        ensure_share("mutation_rate", self.mutation_rate.unwrap_or(0.0))?;
        ensure_within("elite", self.elite, 0..=self.population - 1)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let encoding = context.encoding();
        let size = affordable(self.population, encoding.decisions());
        let (elite, rate) = (self.elite.min(size - 1), self.mutation_rate.unwrap_or(1.0 / encoding.decisions() as f64));
        let mut children = Vec::from_iter((0..size).map(|_| encoding.random(&mut context.rng)));
        let (mut members, mut parents) = (Vec::new(), vec![0; (size - elite).next_multiple_of(2)]);
        while context.is_running() {
            members.truncate(elite);
            members.extend(context.evaluate_all(&children).into_iter().zip(children.drain(..)));
            members.sort_by(|(one, _), (other, _)| one.total_cmp(other));
            let rng = &mut context.rng;
            by_fitness(&Vec::from_iter(members.iter().map(|&(score, _)| score)), &mut parents, rng);
            for pair in parents.as_chunks::<2>().0 {
                let [first, second] = pair.map(|parent| &members[parent].1);
                let mut twins = [first.clone(), second.clone()];
                if rng.chance(self.crossover_rate) {
                    // The same draws give both children the same cut.
                    encoding.cross(Cut::OnePoint, &mut twins[0], second, &mut rng.clone());
                    encoding.cross(Cut::OnePoint, &mut twins[1], first, rng);
                }
                children.extend(twins);
            }
            children.truncate(size - elite);
            children.iter_mut().for_each(|child| mutate(encoding, child, rate.min(1.0), rng));
        }
    }
}

/// Mutates each gene with probability `rate`, by drawing the gaps between those that mutate.
fn mutate<E: Encoding>(encoding: &E, genome: &mut E::Genome, rate: f64, rng: &mut Rng) {
    let (hazard, mut gene) = (-libm::log1p(-rate), 0_usize);
    if rate == 0.0 {
        return;
    }
    loop {
        gene = gene.saturating_add((rng.exponential() / hazard) as usize);
        if gene >= encoding.decisions() {
            return;
        }
        encoding.mutate_gene(genome, gene, rng);
        gene += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encodings::Bits;
    use crate::search::Seed;

    #[test]
    fn each_gene_mutates_at_the_rate() {
        let mut rng = Rng::new(Seed(1));
        for rate in [0.0, 0.25, 1.0] {
            let mut flips = [0.0; 4];
            for _ in 0..10_000 {
                let mut bits = vec![false; 4];
                mutate(&Bits::new(4), &mut bits, rate, &mut rng);
                flips.iter_mut().zip(bits).for_each(|(flips, bit)| *flips += f64::from(bit) / 1e4);
            }
            assert!(flips.iter().all(|share| (share - rate).abs() < 0.015), "{flips:?}");
        }
    }
}
