//! Ant System, ant-cycle model (Dorigo, Maniezzo and Colorni, 1996): P(option) is in proportion to its trail, and
//! trail = (1 - evaporation) x trail + the sum of Q / L over the ants that chose it, where L is an ant's objective.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{MAX_POPULATION, affordable, ensure_share, ensure_within};
use crate::Result;
use crate::error::ensure;
use crate::search::{Context, Encoding, Operators, Problem, Rng, Score, Solver, ensure_discrete, roulette};

/// The most trails, which take four bytes each.
const MOST_TRAILS: usize = 1 << 26;
/// Keeps trails clear of subnormal numbers, which are slow.
const FAINTEST: f32 = 1e-30;

/// The textbook ant colony. Every ant builds a whole solution, and deposits on all of its choices.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AntSystem {
    /// The ants in an iteration.
    pub ants: usize,
    /// The share of a trail that evaporates in an iteration.
    pub evaporation: f64,
}

impl Default for AntSystem {
    fn default() -> Self {
        Self { ants: 30, evaporation: 0.5 }
    }
}

impl Solver for AntSystem {
    const NAME: &str = "ant-system";
    const ABOUT: &str = "textbook Ant System (Dorigo, Maniezzo and Colorni)";
    const BLIND: bool = true;

    fn validate<P: Problem>(&self, problem: &P, _: &Operators) -> Result<()> {
        let encoding = problem.encoding();
        ensure_discrete(encoding)?;
        ensure_within("ants", self.ants, 1..=MAX_POPULATION)?;
        ensure_share("evaporation", self.evaporation)?;
        let trails: usize = (0..encoding.decisions()).map(|decision| encoding.options(decision).len()).sum();
        ensure(trails <= MOST_TRAILS, format_args!("it would keep {trails} trails, past {MOST_TRAILS}; use `aco`"))
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let (encoding, decisions) = (context.encoding(), context.encoding().decisions());
        let mut trails = Trails::new((0..decisions).map(|decision| encoding.options(decision)).collect());
        let (size, mut ants) = (affordable(self.ants, decisions), Vec::new());
        while context.is_running() {
            ants.push(encoding.build(|decision, open| trails.draw(decision, open, &mut context.rng)));
            if ants.len() == size {
                let deposits = trails.evaporate(self.evaporation, &context.evaluate_all(&ants));
                for (ant, amount) in ants.drain(..).zip(deposits) {
                    (0..decisions)
                        .for_each(|decision| trails.deposit(decision, encoding.choice(&ant, decision), amount));
                }
            }
        }
    }
}

struct Trails<'a> {
    options: Vec<&'a [u32]>,
    /// Where each decision's trails begin.
    rows: Vec<usize>,
    trails: Vec<f32>,
    /// Q, set so that the first trails of 1 are what the ants of the first iteration would lay at its best objective.
    quantity: Option<f64>,
}

impl<'a> Trails<'a> {
    fn new(options: Vec<&'a [u32]>) -> Self {
        let mut trails = Vec::new();
        let mut add_row = |options: &&[u32]| {
            trails.extend(options.iter().map(|_| 1.0));
            trails.len() - options.len()
        };
        Self { rows: options.iter().map(&mut add_row).collect(), options, trails, quantity: None }
    }

    #[inline]
    fn index(&self, decision: usize, option: u32) -> usize {
        let options = self.options[decision];
        let is_in_place = options.get(option as usize) == Some(&option);
        self.rows[decision] + if is_in_place { option as usize } else { options.partition_point(|&own| own < option) }
    }

    fn draw(&self, decision: usize, open: &[u32], rng: &mut Rng) -> u32 {
        open[roulette::spin(open.iter().map(|&option| self.trails[self.index(decision, option)].into()), rng)]
    }

    /// Evaporates, and returns what each ant deposits. Q / L has no meaning unless all are feasible with L above 0;
    /// otherwise the ant of rank r deposits in proportion to 1 / r.
    fn evaporate(&mut self, share: f64, scores: &[Score]) -> Vec<f32> {
        self.trails.iter_mut().for_each(|trail| *trail = (*trail * (1.0 - share) as f32).max(FAINTEST));
        let ants = scores.len() as f64;
        if scores.iter().all(|score| score.is_feasible() && score.value() > 0.0 && score.value().is_finite()) {
            let least = scores.iter().map(Score::value).fold(f64::INFINITY, f64::min);
            let quantity = *self.quantity.get_or_insert(least / ants);
            return scores.iter().map(|score| (quantity / score.value()).min(1e30) as f32).collect();
        }
        let rank = |score: &Score| 1 + scores.iter().filter(|&other| other < score).count();
        scores.iter().map(|score| (1.0 / ants / rank(score) as f64) as f32).collect()
    }

    fn deposit(&mut self, decision: usize, option: u32, amount: f32) {
        let index = self.index(decision, option);
        self.trails[index] += amount;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trails_evaporate_and_ants_deposit_by_their_objectives() {
        let mut trails = Trails::new(vec![&[0, 1], &[3, 7, 9]]);
        assert_eq!(trails.evaporate(0.5, &[10.0, 40.0].map(Score::new)), [0.5, 0.125]);
        trails.deposit(1, 7, 0.125);
        assert_eq!(trails.trails, [0.5, 0.5, 0.5, 0.625, 0.5]);
        assert_eq!(trails.evaporate(0.5, &[5.0, 10.0].map(Score::new)), [1.0, 0.5]);
        assert_eq!(trails.evaporate(0.5, &[0.0, -3.0].map(Score::new)), [0.25, 0.5]);
    }
}
