//! The trade-offs found so far.

use super::ranking::Ranking;
use crate::search::pareto::make_room;
use crate::search::{Score, Scored};

/// Solutions that no other in it equals or dominates. Past its capacity the most crowded go, and so
/// never the best in any objective.
pub struct Archive<G> {
    pub points: Vec<Scored<G>>,
    capacity: usize,
    objectives: usize,
    ranking: Ranking,
}

impl<G: Clone> Archive<G> {
    pub fn new(capacity: usize, objectives: usize) -> Self {
        Self { points: Vec::new(), capacity, objectives, ranking: Ranking::default() }
    }

    pub fn offer(&mut self, genome: &G, score: Score) {
        if !make_room(&mut self.points, score, |point| point.score) {
            return;
        }
        self.points.push(Scored { genome: genome.clone(), score });
        if self.points.len() > self.capacity {
            let scores: Vec<Score> = self.points.iter().map(|point| point.score).collect();
            self.points.swap_remove(self.ranking.order(&scores, self.objectives)[self.capacity]);
        }
    }
}
