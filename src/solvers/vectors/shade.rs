//! L-SHADE (Tanabe and Fukunaga, 2014): differential evolution by current-to-pbest/1/bin with an archive. F and CR are
//! drawn round the means of those that lately succeeded, and the population shrinks in a line to four.

use std::f64::consts::TAU;

use ndarray::{Array1, Array2, Axis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Iterations, another, populate, select};
use crate::Result;
use crate::search::{Context, Operators, Problem, Rng, Score, Solver, Vectors};
use crate::solvers::parts::{MAX_POPULATION, affordable, ensure_within};

const MEMBERS_PER_NUMBER: usize = 18;
/// The share of the budget that the first population may take, and its size however short the budget is.
const FIRST_SHARE: f64 = 0.0015;
const LEAST_AT_FIRST: usize = 20;
/// The members at the end.
const FEWEST: usize = 4;
/// The share of the population that trials are drawn towards, p.
const GOOD: f64 = 0.11;
/// The size of the archive, in populations.
const ARCHIVE: f64 = 2.6;

/// Adaptive differential evolution, which `auto` runs on reals.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LShade {
    /// The members at first. By default 18 for each number, or fewer if the budget is too short for so many.
    pub population: Option<usize>,
}

impl Solver for LShade {
    const NAME: &str = "l-shade";
    const ABOUT: &str = "adaptive differential evolution, for reals";
    const BLIND: bool = true;
    const VECTORS: bool = true;

    fn validate<P: Problem>(&self, _: &P, _: &Operators) -> Result<()> {
        ensure_within("population", self.population.unwrap_or(FEWEST), FEWEST..=MAX_POPULATION)
    }

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        self.run(&mut context.vectors());
    }
}

impl LShade {
    fn run(&self, space: &mut Vectors<'_>) {
        let (mut members, mut scores) = self.first_population(space);
        let (first_size, mut history, mut iterations) = (scores.len(), History::default(), Iterations::default());
        let mut archive: Vec<Array1<f64>> = Vec::new();
        while let Some(progress) = iterations.next(space) {
            let size = first_size - ((first_size - FEWEST) as f64 * progress).round() as usize;
            let mut order = Vec::from_iter(0..scores.len());
            order.sort_by(|&one, &other| scores[one].total_cmp(&scores[other]));
            order.truncate(size);
            (members, scores) = (members.select(Axis(0), &order), order.iter().map(|&row| scores[row]).collect());
            // Equal scores point nowhere: it has converged, or has yet to find where the function is defined.
            if scores[0] == scores[size - 1] {
                (members, scores) = populate(size, space);
                archive.clear();
                continue;
            }
            while archive.len() as f64 > ARCHIVE * size as f64 {
                archive.swap_remove(space.rng.below(archive.len()));
            }
            let settings = Vec::from_iter(scores.iter().map(|_| history.draw(&mut space.rng)));
            let trials = trials(&members, &archive, &settings, space);
            let (trial_scores, mut successes) = (space.evaluate(trials.view()), Vec::new());
            for (row, (old, new)) in scores.iter().zip(&trial_scores).enumerate().filter(|(_, (old, new))| new < old) {
                let gain = if new.violation < old.violation {
                    old.violation - new.violation
                } else {
                    old.value() - new.value()
                };
                successes.push((settings[row], gain.min(1e100)));
                archive.push(members.row(row).to_owned());
            }
            history.learn(&successes);
            select(&mut members, &mut scores, &trials, &trial_scores);
        }
    }

    /// Under a clock, the first members tell how many evaluations there will be.
    fn first_population(&self, space: &mut Vectors<'_>) -> (Array2<f64>, Vec<Score>) {
        let (mut members, mut scores) = populate(self.population.unwrap_or(LEAST_AT_FIRST), space);
        let wanted = affordable(MEMBERS_PER_NUMBER * space.dimension(), space.dimension()).min(MAX_POPULATION);
        while self.population.is_none()
            && scores.len() < wanted
            && space.progress().is_some_and(|spent| spent < FIRST_SHARE)
            && space.is_running()
        {
            let (more, their_scores) = populate(FEWEST, space);
            members.append(Axis(0), more.view()).expect("the rows are of one length");
            scores.extend(their_scores);
        }
        (members, scores)
    }
}

/// A trial for each member of a population that is sorted by score.
fn trials(
    members: &Array2<f64>,
    archive: &[Array1<f64>],
    settings: &[Setting],
    space: &mut Vectors<'_>,
) -> Array2<f64> {
    let (mut trials, size) = (members.clone(), members.nrows());
    for (own, (mut trial, &Setting { weight, rate })) in trials.outer_iter_mut().zip(settings).enumerate() {
        let good = members.row(space.rng.below(((GOOD * size as f64).round() as usize).max(2)));
        let a = another(size, &[own], &mut space.rng);
        let b = another(size + archive.len(), &[own, a], &mut space.rng);
        let (a, b) = (members.row(a), if b < size { members.row(b) } else { archive[b - size].view() });
        let sure = space.rng.below(trial.len());
        for (index, x) in trial.iter_mut().enumerate() {
            if space.rng.chance(rate) || index == sure {
                let mutant = *x + weight * (good[index] - *x + a[index] - b[index]);
                let clipped = mutant.clamp(space.low()[index], space.high()[index]);
                *x = if clipped == mutant { mutant } else { clipped.midpoint(*x) };
            }
        }
    }
    trials
}

/// F and CR.
#[derive(Clone, Copy)]
struct Setting {
    weight: f64,
    rate: f64,
}

/// The mean settings that succeeded in the last generations, the latest first.
struct History([Setting; 6]);

impl Default for History {
    fn default() -> Self {
        Self([Setting { weight: 0.5, rate: 0.5 }; 6])
    }
}

impl History {
    fn draw(&self, rng: &mut Rng) -> Setting {
        let mean = rng.pick(&self.0);
        let normal = libm::sqrt(2.0 * rng.exponential()) * libm::cos(TAU * rng.unit());
        loop {
            let weight = mean.weight + 0.1 * libm::tan(TAU * rng.unit());
            if weight > 0.0 {
                return Setting { weight: weight.min(1.0), rate: (mean.rate + 0.1 * normal).clamp(0.0, 1.0) };
            }
        }
    }

    /// Keeps the Lehmer means of the settings, weighted by their gains.
    fn learn(&mut self, successes: &[(Setting, f64)]) {
        let mean = |of: fn(&Setting) -> f64| {
            let sum = |power| successes.iter().map(|(setting, gain)| gain * of(setting).powi(power)).sum::<f64>();
            if sum(1) > 0.0 { sum(2) / sum(1) } else { 0.0 }
        };
        if !successes.is_empty() {
            self.0.rotate_right(1);
            self.0[0] = Setting { weight: mean(|setting| setting.weight), rate: mean(|setting| setting.rate) };
        }
    }
}
