//! The genetic algorithm (Holland, 1975), by default with (mu + lambda) survival.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::operators::{Selection, Variation, find_selection};
use super::parts::{Evaluator, Flow, MAX_POPULATION, Member, Population, ensure_patience, ensure_within};
use crate::Result;
use crate::search::{Context, Encoding, Genome, Operators, Problem, Solver};

/// Breeds a population by selection, crossover and mutation, and keeps its elite.
///
/// ```
/// let solver = metasched::solvers::Genetic { population: 200, selection: "roulette".into(), ..Default::default() };
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Genetic {
    /// The members of a generation, and the children that it has.
    pub population: usize,
    /// How many of the best members compete with the children for a place. By default all do.
    pub elite: Option<usize>,
    /// `tournament`, `roulette`, `rank`, or the name of a registered selection.
    pub selection: String,
    /// The members in a tournament.
    pub tournament: usize,
    /// `one-point`, `two-point`, `uniform`, or the name of a registered crossover.
    pub crossover: String,
    /// The share of children that have two parents.
    pub crossover_rate: f64,
    /// `guided`, `random`, or the name of a registered mutation.
    pub mutation: String,
    /// The share of crossed children that are also mutated. Unless it is 0, all the others are.
    pub mutation_rate: f64,
    /// The evaluations per decision without progress, after which it restarts near the best solution.
    pub patience: f64,
}

impl Default for Genetic {
    fn default() -> Self {
        Self {
            population: 16,
            elite: None,
            selection: "tournament".into(),
            tournament: 3,
            crossover: "two-point".into(),
            crossover_rate: 0.7,
            mutation: "guided".into(),
            mutation_rate: 0.8,
            patience: 20.0,
        }
    }
}

impl Solver for Genetic {
    const NAME: &str = "ga";
    const ABOUT: &str = "genetic algorithm";

    fn validate<P: Problem>(&self, _: &P, operators: &Operators) -> Result<()> {
        ensure_within("population", self.population, 2..=MAX_POPULATION)?;
        ensure_within("elite", self.elite.unwrap_or(0), 0..=self.population)?;
        ensure_within("tournament", self.tournament, 1..=100)?;
        ensure_patience("patience", self.patience)?;
        self.operators::<P::Encoding>(operators).map(drop)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.evolve(context, &mut Evaluator::assess);
    }
}

/// Gives a child its cost, and may improve it first.
pub(super) type Refinement<'r, 'a, P> =
    dyn FnMut(&mut Evaluator<'a, P>, &mut Member<Genome<P>>, &mut Context<'a, P>) -> Flow + 'r;

impl Genetic {
    fn operators<E: Encoding>(&self, named: &Operators) -> Result<(Arc<dyn Selection>, Variation<E>)> {
        let (crossover, mutation) = ((&*self.crossover, self.crossover_rate), (&*self.mutation, self.mutation_rate));
        Ok((find_selection(&self.selection, self.tournament, named)?, Variation::new(crossover, mutation, named)?))
    }

    /// Runs until the context says stop, and returns the last population if there was a first.
    pub(super) fn evolve<'a, P: Problem>(
        &self,
        context: &mut Context<'a, P>,
        refine: &mut Refinement<'_, 'a, P>,
    ) -> Option<Population<'a, P>> {
        let (selection, variation) = self.operators(context.operators()).expect("`validate` accepts the parameters");
        let mut population = Population::seed(self.population, self.patience, context).ok()?;
        let mut children = population.members.clone();
        let (mut costs, mut parents) = (Vec::new(), vec![0; 2 * children.len()]);
        let mut generation = || -> Flow<bool> {
            let Population { members, evaluator, .. } = &mut population;
            costs.clear();
            costs.extend(members.iter().map(|member| member.cost));
            selection.select(&costs, &mut parents, &mut context.rng);
            for (child, pair) in children.iter_mut().zip(parents.as_chunks().0) {
                variation.breed(&mut child.genome, pair.map(|parent| &members[parent].genome), evaluator, context);
                refine(evaluator, child, context)?;
            }
            population.survive(self.elite.unwrap_or(self.population), &mut children);
            population.review(context)
        };
        while generation().is_ok() {}
        Some(population)
    }
}
