//! The trails of a MAX-MIN ant system.

use crate::search::{Problem, Rng};
use crate::solvers::parts::Choices;

/// Trails lie between a floor and 1, which is where constant deposits and evaporation balance.
pub struct Pheromone<'a, P> {
    /// Until a decision has a row, every option counts as having the most.
    pub trails: Choices<'a, P>,
    evaporation: f32,
    /// The odds that a decision leaves the best solution's choice once the trails have converged.
    odds: f32,
}

impl<'a, P: Problem> Pheromone<'a, P> {
    /// The floor is such that a converged ant repeats all its `choices` with probability `p_best`.
    pub fn new(trails: Choices<'a, P>, evaporation: f64, p_best: f64, choices: usize) -> Self {
        let keeps = libm::pow(p_best, 1.0 / choices.max(1) as f64);
        Self { trails, evaporation: evaporation as f32, odds: ((1.0 - keeps) / keeps) as f32 }
    }

    fn floor(&mut self, decision: usize) -> f32 {
        (self.odds / (self.trails.breadth(decision) - 1.0).max(1.0)).min(1.0)
    }

    /// Sets a decision's trails to the share of some solutions that chose each option.
    pub fn lay(&mut self, decision: usize, options: impl ExactSizeIterator<Item = u32>) {
        let (floor, share) = (self.floor(decision), 1.0 / options.len() as f32);
        self.trails.row(decision).iter_mut().for_each(|slot| slot.weight = floor);
        options.for_each(|option| self.deposit(decision, option, share));
    }

    /// Evaporates a decision's trails, and reinforces one option.
    pub fn update(&mut self, decision: usize, option: u32) {
        let (floor, left) = (self.floor(decision), 1.0 - self.evaporation);
        self.trails.row(decision).iter_mut().for_each(|slot| slot.weight = (slot.weight * left).max(floor));
        self.deposit(decision, option, self.evaporation);
    }

    fn deposit(&mut self, decision: usize, option: u32, amount: f32) {
        let trail = self.trails.admit(decision, option);
        *trail = (*trail + amount).min(1.0);
    }

    /// One of the `open` options, by roulette over trail x desirability.
    pub fn draw_among(&mut self, decision: usize, open: &[u32], rng: &mut Rng) -> u32 {
        // When this many draws all find closed options, the open ones have next to no pheromone.
        const DRAWS: usize = 8;
        let drawn = (0..DRAWS).map(|_| self.trails.draw(decision, None, rng)).find(|option| open.contains(option));
        drawn.unwrap_or_else(|| rng.pick(open))
    }
}
