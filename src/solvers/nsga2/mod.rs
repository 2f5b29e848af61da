//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002), with restricted mating and an archive.

mod archive;
mod ranking;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::archive::Archive;
use self::ranking::Ranking;
use super::operators::Variation;
use super::parts::{Evaluator, Flow, Member, Population, affordable, ensure_within};
use crate::Result;
use crate::search::{Context, Encoding, Genome, Operators, Problem, Rng, Solver};

/// Sorting into fronts is quadratic with three objectives.
const MAX_POINTS: usize = 2000;
/// The tournaments whose winners a parent picks its mate from.
const MATE_CANDIDATES: usize = 6;

/// The non-dominated sorting genetic algorithm (Deb et al., 2002). Parents and children are ranked by
/// violation, by front and by crowding distance, and the better half lives on. Parents mate with
/// those near them on the front. The result's
/// [`front`](crate::search::Outcome::front) is an archive of the best trade-offs that it met.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Nsga2 {
    /// The members of a generation, and the children that it has.
    pub population: usize,
    /// The most trade-offs that an island reports.
    pub archive: usize,
    /// `one-point`, `two-point`, `uniform`, or the name of a registered crossover.
    pub crossover: String,
    /// The share of children that have two parents.
    pub crossover_rate: f64,
    /// `guided`, `random`, or the name of a registered mutation.
    pub mutation: String,
    /// The share of crossed children that are also mutated. Unless it is 0, all the others are.
    pub mutation_rate: f64,
}

impl Default for Nsga2 {
    fn default() -> Self {
        Self {
            population: 100,
            archive: 100,
            crossover: "two-point".into(),
            crossover_rate: 0.7,
            mutation: "guided".into(),
            mutation_rate: 0.5,
        }
    }
}

impl Solver for Nsga2 {
    const NAME: &str = "nsga2";
    const ABOUT: &str = "NSGA-II: the trade-offs between two or three objectives";
    const PARETO: bool = true;

    fn validate<P: Problem>(&self, _: &P, operators: &Operators) -> Result<()> {
        ensure_within("population", self.population, 4..=MAX_POINTS)?;
        ensure_within("archive", self.archive, 3..=MAX_POINTS)?;
        self.variation::<P::Encoding>(operators).map(drop)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let mut archive =
            Archive::new(affordable(self.archive, context.encoding().decisions()), context.problem().objectives());
        context.take_start();
        for start in context.starts() {
            archive.offer(&start.genome, start.score);
        }
        archive.offer(&context.best().genome, context.best().score);
        if context.is_running() {
            _ = self.evolve(&mut archive, context);
        }
        if context.problem().objectives() > 1 {
            context.report_front(archive.points);
        }
    }
}

impl Nsga2 {
    fn variation<E: Encoding>(&self, operators: &Operators) -> Result<Variation<E>> {
        Variation::new((&self.crossover, self.crossover_rate), (&self.mutation, self.mutation_rate), operators)
    }

    fn evolve<P: Problem>(&self, archive: &mut Archive<Genome<P>>, context: &mut Context<'_, P>) -> Flow {
        let variation = self.variation(context.operators()).expect("`validate` accepts the parameters");
        let mut pool = Population::seed(self.population, f64::INFINITY, context)?.members;
        pool.iter().for_each(|member| archive.offer(&member.genome, member.score));
        let (size, objectives, mut ranking) = (pool.len(), context.problem().objectives(), Ranking::default());
        // Children and then parents, so that a child wins a tie and plateaus can be crossed.
        pool.extend_from_within(..);
        loop {
            let order = ranking.order(&Vec::from_iter(pool.iter().map(|member| member.score)), objectives);
            let mut unsorted: Vec<_> = pool.drain(..).map(Some).collect();
            // The worse half is memory for the next children.
            pool.extend(order[size..].iter().chain(&order[..size]).filter_map(|&index| unsorted[index].take()));
            let (children, parents) = pool.split_at_mut(size);
            let mut evaluator = Evaluator::new(&parents[context.rng.below(size)], context);
            for child in children {
                variation.breed(&mut child.genome, select_mates(parents, &mut context.rng), &mut evaluator, context);
                evaluator.assess(child, context)?;
                archive.offer(&child.genome, child.score);
            }
        }
    }
}

/// A tournament's winner, and of some other winners the nearest: far ends of a front make poor children.
fn select_mates<'m, G>(parents: &'m [Member<G>], rng: &mut Rng) -> [&'m G; 2] {
    // The parents are in order, so the earlier of two wins.
    let mut winner = || &parents[rng.below(parents.len()).min(rng.below(parents.len()))];
    let first = winner();
    let distance = |mate: &Member<G>| (mate.score.value() - first.score.value()).abs();
    let candidates = (0..MATE_CANDIDATES).map(|_| winner()).filter(|&mate| !std::ptr::eq(mate, first));
    let second = candidates.min_by(|one, other| distance(one).total_cmp(&distance(other)));
    [&first.genome, &second.unwrap_or(first).genome]
}
