//! The built-in selections.

use std::sync::Arc;

use super::{Selection, find, selection};
use crate::Result;
use crate::search::{Operators, Rng, Score};

pub fn find_selection(name: &str, tournament: usize, operators: &Operators) -> Result<Arc<dyn Selection>> {
    // The best of so many members, drawn at random.
    let by_tournament = selection(move |costs: &[Score], parents: &mut [usize], rng: &mut Rng| {
        parents.fill_with(|| (0..tournament).map(|_| rng.below(costs.len())).min().unwrap_or(0));
    });
    let built_in = [("tournament", by_tournament), ("roulette", selection(by_fitness)), ("rank", selection(by_rank))];
    find("selection", name, &built_in, operators)
}

/// In proportion to how far a member is below the worst, so that the objective's offset and sign do
/// not matter. While any member is infeasible, that is measured in violation.
pub fn by_fitness(costs: &[Score], parents: &mut [usize], rng: &mut Rng) {
    let all_feasible = costs.iter().all(Score::is_feasible);
    let levels = costs.iter().map(|cost| if all_feasible { cost.value() } else { cost.violation });
    let worst = levels.clone().rfind(|level| level.is_finite()).unwrap_or(0.0);
    spin(levels.map(|level| worst - level), parents, rng);
}

/// In proportion to rank: n for the best of n, and 1 for the worst.
fn by_rank(costs: &[Score], parents: &mut [usize], rng: &mut Rng) {
    spin((1..=costs.len()).rev().map(|rank| rank as f64), parents, rng);
}

/// Roulette by binary search, for many draws from the same weights. Uniform if none is positive.
fn spin(weights: impl Iterator<Item = f64>, parents: &mut [usize], rng: &mut Rng) {
    let (mut running_totals, mut total) = (Vec::new(), 0.0);
    for weight in weights {
        total += weight.max(0.0);
        running_totals.push(total);
    }
    parents.fill_with(|| {
        let mark = total.is_normal().then(|| rng.unit() * total);
        mark.map_or_else(|| rng.below(running_totals.len()), |mark| running_totals.partition_point(|&at| at <= mark))
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Seed;

    fn assert_shares(name: &str, costs: [Score; 3], expected: [f64; 3]) {
        let mut parents = vec![0; 20_000];
        find_selection(name, 2, &Operators::default()).unwrap().select(&costs, &mut parents, &mut Rng::new(Seed(1)));
        for (member, expected) in expected.into_iter().enumerate() {
            let share = parents.iter().filter(|&&parent| parent == member).count() as f64 / parents.len() as f64;
            assert!((share - expected).abs() < 0.01, "{name} chose member {member} with share {share}");
        }
    }

    #[test]
    fn each_selection_has_its_textbook_odds() {
        let costs = [-5.0, -3.0, -2.0].map(Score::new);
        assert_shares("tournament", costs, [5.0 / 9.0, 3.0 / 9.0, 1.0 / 9.0]);
        assert_shares("rank", costs, [3.0 / 6.0, 2.0 / 6.0, 1.0 / 6.0]);
        assert_shares("roulette", costs, [0.75, 0.25, 0.0]);
    }

    #[test]
    fn roulette_copes_with_ties_and_violations() {
        assert_shares("roulette", [Score::new(4.0); 3], [1.0 / 3.0; 3]);
        let costs = [Score::new(9.0), Score::new(1.0).violating(1.0), Score::new(0.0).violating(2.0)];
        assert_shares("roulette", costs, [2.0 / 3.0, 1.0 / 3.0, 0.0]);
    }
}
