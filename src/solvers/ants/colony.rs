//! A colony's iterations: construction, local search and the pheromone update.

use super::pheromone::Pheromone;
use super::{AntColony, MAX_REBUILT};
use crate::search::{Context, Encoding, Genome, Guide, Problem, Rng};
use crate::solvers::parts::{Choices, Flow, Member, Population, unless_stopped};

const DEFAULT_REBUILT: usize = 4;
const DEFAULT_LOCAL_SEARCH: u32 = 16;
/// Local search is saved up until it is worth opening a cursor for.
const SHORTEST_DESCENT: u64 = 1024;

pub struct Colony<'a, 'f, P: Problem> {
    seeds: &'f [Member<Genome<P>>],
    /// The best solution since the last restart.
    incumbent: Population<'a, P>,
    pheromone: Pheromone<'a, P>,
    rebuilt: usize,
    /// The decisions that this iteration's ants have made. Only their trails are updated.
    visited: Vec<usize>,
}

impl<'a, 'f, P: Problem> Colony<'a, 'f, P> {
    /// Searches, with the first pheromone laid by `seeds` if there are any.
    pub fn run(parameters: &AntColony, seeds: &'f [Member<Genome<P>>], context: &mut Context<'a, P>) -> Flow {
        let (rebuilt, local_search) = match context.guide() {
            Guide::Problem => (DEFAULT_REBUILT, DEFAULT_LOCAL_SEARCH),
            Guide::None => (MAX_REBUILT, 0),
        };
        let rebuilt = parameters.rebuild.unwrap_or(rebuilt).min(context.encoding().decisions());
        let local_search = parameters.local_search.unwrap_or(local_search);
        let incumbent = Population::seed(1, parameters.patience, context)?;
        let trails = Choices::new(context, parameters.beta);
        let pheromone = Pheromone::new(trails, parameters.evaporation, parameters.p_best, rebuilt);
        let (mut ant, mut best_ant) = (incumbent.members[0].clone(), incumbent.members[0].clone());
        let mut colony = Self { seeds, incumbent, pheromone, rebuilt, visited: Vec::new() };
        let mut saved_moves = 0;
        loop {
            for index in 0..parameters.ants {
                colony.construct(&mut ant.genome, context.encoding(), &mut context.rng);
                colony.incumbent.evaluator.assess(&mut ant, context)?;
                if index == 0 || ant.cost < best_ant.cost {
                    std::mem::swap(&mut best_ant, &mut ant);
                }
            }
            saved_moves += parameters.ants as u64 * u64::from(local_search);
            if saved_moves >= SHORTEST_DESCENT {
                let moves = std::mem::take(&mut saved_moves);
                colony.incumbent.evaluator.descend(&mut best_ant, f64::INFINITY, moves, context)?;
            }
            colony.incumbent.accept(&mut best_ant, context)?;
            colony.reinforce(context)?;
        }
    }

    fn builds_whole(&self, encoding: &P::Encoding) -> bool {
        self.rebuilt == encoding.decisions()
    }

    fn construct(&mut self, ant: &mut Genome<P>, encoding: &P::Encoding, rng: &mut Rng) {
        if self.builds_whole(encoding) {
            *ant = encoding.build(|decision, open| {
                self.lay_first(decision, encoding);
                self.pheromone.draw_among(decision, open, rng)
            });
            return;
        }
        ant.clone_from(&self.incumbent.members[0].genome);
        for _ in 0..self.rebuilt {
            let decision = rng.below(encoding.decisions());
            self.lay_first(decision, encoding);
            encoding.choose(ant, decision, self.pheromone.trails.draw(decision, None, rng));
            self.visited.push(decision);
        }
    }

    /// A decision's trails are laid when an ant first meets it, so that size costs nothing up front.
    #[inline]
    fn lay_first(&mut self, decision: usize, encoding: &P::Encoding) {
        if self.pheromone.trails.has_row(decision) {
            return;
        }
        let layers = match self.seeds {
            [] if self.builds_whole(encoding) => return,
            [] => &self.incumbent.members,
            seeds => seeds,
        };
        self.pheromone.lay(decision, layers.iter().map(|member| encoding.choice(&member.genome, decision)));
    }

    fn reinforce(&mut self, context: &mut Context<'a, P>) -> Flow {
        let (encoding, best) = (context.encoding(), &self.incumbent.members[0].genome);
        if self.builds_whole(encoding) {
            self.visited.extend(0..encoding.decisions());
        }
        for (count, decision) in self.visited.drain(..).enumerate() {
            self.pheromone.update(decision, encoding.choice(best, decision));
            unless_stopped((count + 1) % MAX_REBUILT > 0 || context.is_running())?;
        }
        Ok(())
    }
}
