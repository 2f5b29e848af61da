//! Non-dominated sorting by binary search (Zhang et al., 2015), and crowding distance (Deb et al., 2002).

use crate::search::Score;

/// Orders scores by front, and within a front from the least crowded. Its memory is reused.
#[derive(Default)]
pub struct Ranking {
    order: Vec<usize>,
    fronts: Vec<Vec<usize>>,
    distances: Vec<f64>,
}

impl Ranking {
    /// The positions of all `scores`, best first. A repeat counts as dominated by the earlier one.
    pub fn order(&mut self, scores: &[Score], objectives: usize) -> &[usize] {
        self.sort_into_fronts(scores, objectives);
        self.order.clear();
        self.distances.resize(scores.len(), 0.0);
        for front in self.fronts.iter_mut().take_while(|front| !front.is_empty()) {
            measure_crowding(front, scores, objectives, &mut self.distances);
            front.sort_unstable_by(|&one, &other| {
                self.distances[other].total_cmp(&self.distances[one]).then(one.cmp(&other))
            });
            self.order.append(front);
        }
        &self.order
    }

    /// In lexicographic order a score can be dominated only by those before it, and its front can be
    /// found by bisection.
    fn sort_into_fronts(&mut self, scores: &[Score], objectives: usize) {
        self.order.clear();
        self.order.extend(0..scores.len());
        self.order.sort_unstable_by(|&one, &other| scores[one].total_cmp(&scores[other]).then(one.cmp(&other)));
        self.fronts.resize_with(scores.len().max(self.fronts.len()), Vec::new);
        // With two objectives, whatever a front dominates its last member does.
        let rivals = if objectives <= 2 { 1 } else { usize::MAX };
        for &index in &self.order {
            let is_beaten_by =
                |front: &Vec<usize>| front.iter().rev().take(rivals).any(|&rival| scores[rival].covers(&scores[index]));
            let rank = self.fronts.partition_point(is_beaten_by);
            self.fronts[rank].push(index);
        }
    }
}

/// Gives each member the size of the gap that it fills, which is infinite at the extremes.
fn measure_crowding(front: &mut [usize], scores: &[Score], objectives: usize, distances: &mut [f64]) {
    front.iter().for_each(|&member| distances[member] = 0.0);
    for objective in 0..objectives {
        let value = |member: usize| scores[member].objectives[objective];
        front.sort_unstable_by(|&one, &other| value(one).total_cmp(&value(other)).then(one.cmp(&other)));
        let (least, most) = (front[0], front[front.len() - 1]);
        let span = value(most) - value(least);
        for &[before, member, after] in front.array_windows().filter(|_| span.is_normal()) {
            distances[member] += (value(after) - value(before)) / span;
        }
        // The best in an objective comes before the worst, should there be room for only some extremes.
        distances[most] = distances[most].max(f64::MAX);
        distances[least] = f64::INFINITY;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Rng, Seed};

    #[test]
    fn extremes_lead_and_the_crowded_trail() {
        let points = [[4.0, 6.0], [9.0, 9.0], [0.0, 10.0], [5.0, 5.0], [10.0, 0.0], [4.5, 5.5], [5.0, 5.0]];
        let mut scores = points.map(Score::of).to_vec();
        scores.push(Score::of([0.0, 0.0]).violating(1.0));
        assert_eq!(Ranking::default().order(&scores, 2), [2, 4, 3, 0, 5, 6, 1, 7]);
    }

    #[test]
    fn no_score_comes_before_one_that_dominates_it() {
        let (mut rng, mut ranking) = (Rng::new(Seed(1)), Ranking::default());
        for objectives in 1..=3 {
            let mut draw =
                || Score::of((0..objectives).map(|_| rng.below(6) as f64)).violating(rng.pick(&[0., 0., 1.]));
            let scores: Vec<Score> = (0..80).map(|_| draw()).collect();
            let order = ranking.order(&scores, objectives);
            assert_eq!(order.len(), scores.len());
            for (place, &early) in order.iter().enumerate() {
                assert!(order[place..].iter().all(|&late| !scores[late].dominates(&scores[early])));
            }
        }
    }
}
