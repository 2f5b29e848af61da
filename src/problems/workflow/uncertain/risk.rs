//! The sample average approximation of a chance constraint (Luedtke and Ahmed): a plan must keep its limits in a share
//! of the search's draws that is a little above the confidence, since the search favours plans that those draws flatter.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use statrs::distribution::{ContinuousCDF, Normal};

use crate::engine::billing::Usage;
use crate::engine::noise::{Factors, LANES, Noises, Sample, Simulator};
use crate::engine::tables::Tables;
use crate::model::{Metrics, later};
use crate::problems::workflow::{Plan, Workflow};
use crate::schedule::{Criteria, Goal};
use crate::search::{Score, Seed};

/// The search's draws are the same in every run. Results are judged by those of the run's own seed.
const SEED: Seed = Seed(0x9e37_79b9_7f4a_7c15);
/// The standard errors by which a plan must pass the confidence.
const GUARD: f64 = 2.0;
/// There are draws enough for so many to miss the limits, or else so many for a mean.
const MISSES: f64 = 100.0;
const FOR_A_MEAN: usize = 512;
/// The most nanoseconds, by [`Simulator::effort`], for all draws and for a glance.
const EFFORT: [usize; 2] = [20_000_000, 200_000];
/// The most blocks of a glance.
const GLANCE_BLOCKS: usize = 8;

/// The draws by which plans are scored.
#[derive(Clone, Debug)]
pub struct Risk {
    noises: Arc<Noises>,
    /// Block by block, and in each task by task. The very first draw is the play without noise.
    factors: Arc<OnceLock<Vec<Factors>>>,
    all_blocks: usize,
    blocks: Range<usize>,
    confidence: f64,
    /// The normal quantile of the confidence.
    deviations: f64,
    /// Whether transfers are taken to last as long as they do without noise.
    estimates: bool,
    /// In a glance, what it must add to its overrun to agree with all draws.
    correction: Option<f64>,
}

/// What the draws say of a plan.
pub struct Assessed {
    pub means: Metrics,
    /// The share by which the limits are passed at the confidence; negative where there is room.
    pub overrun: f64,
    pub score: Score,
    /// The objective in each draw, unless they were only a glance.
    values: Vec<f64>,
}

impl Assessed {
    /// Whether its objective is below another's on the same draws by more than their luck could explain.
    pub fn surely_beats(&self, other: &Self) -> bool {
        let gains = Vec::from_iter(other.values.iter().zip(&self.values).map(|(theirs, own)| theirs - own));
        let (mean, deviation) = moments(&gains);
        mean >= GUARD * deviation / (gains.len() as f64).sqrt()
    }
}

/// The mean and the standard deviation.
fn moments(values: &[f64]) -> (f64, f64) {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    (mean, (values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0)).sqrt())
}

impl Risk {
    /// None where no runtime varies.
    pub fn new(goal: &Goal, tables: &Tables, criteria: &Criteria) -> Option<Self> {
        let confidence = goal.confidence_for(tables.instance.tasks())?;
        let has_limits = criteria.deadline().or(criteria.budget()).is_some() || criteria.has_task_deadlines();
        let wanted = if has_limits { (MISSES / (1.0 - confidence.max(0.9))).min(1e5) as usize } else { FOR_A_MEAN };
        let affordable = |is_exact| EFFORT[0] / Simulator::effort(tables, criteria.dispatch(), is_exact);
        let estimates = affordable(true) < 4 * LANES;
        let all_blocks = (wanted.min(affordable(!estimates)) / LANES).max(1);
        Some(Self {
            noises: Arc::new(Noises::new(tables.instance.tasks(), goal.noise)),
            factors: Arc::default(),
            all_blocks,
            blocks: 0..all_blocks,
            confidence,
            deviations: Normal::standard().inverse_cdf(confidence),
            estimates,
            correction: None,
        })
    }

    pub fn noises(&self) -> &Noises {
        &self.noises
    }

    /// A few of the draws, other ones at each `turn`. They score a plan as all do, where that gave the `full` figures.
    pub fn glance(&self, turn: usize, fleet: &Workflow, plan: &Plan, full: &Assessed) -> Self {
        let size = self.glance_blocks(fleet);
        let first = turn % (self.all_blocks / size) * size;
        let glance = Self { blocks: first..first + size, estimates: true, correction: Some(0.0), ..self.clone() };
        let correction = full.overrun - glance.assess(fleet, &fleet.settled(plan), |_| 0.0).overrun;
        Self { correction: Some(correction).filter(|correction| correction.is_finite()).or(Some(0.0)), ..glance }
    }

    /// About how many glances take as long as all draws.
    pub fn glances(&self, fleet: &Workflow) -> usize {
        let effort = |is_exact| Simulator::effort(&fleet.tables, fleet.criteria.dispatch(), is_exact);
        self.all_blocks * effort(!self.estimates) / (self.glance_blocks(fleet) * effort(false))
    }

    fn glance_blocks(&self, fleet: &Workflow) -> usize {
        let effort = LANES * Simulator::effort(&fleet.tables, fleet.criteria.dispatch(), false);
        (EFFORT[1] / effort).clamp(2, GLANCE_BLOCKS).min(self.all_blocks)
    }

    /// Plays a plan with its launches as they stand. `excess` is a violation by each VM's longest lease.
    pub fn assess(&self, fleet: &Workflow, plan: &Plan, excess: impl FnOnce(&[Usage]) -> f64) -> Assessed {
        let (criteria, tasks) = (&fleet.criteria, plan.vms.len());
        let estimates = self.estimates && fleet.tables.contended && !fleet.has_executor();
        let estimate = estimates.then(|| fleet.tables.as_played(plan));
        let mut simulator = Simulator::new(estimate.as_ref().unwrap_or(&fleet.tables), plan, criteria.dispatch());
        let blocks = self.factors().chunks(tasks).take(self.blocks.end).skip(self.blocks.start);
        blocks.for_each(|factors| simulator.play(factors, LANES));

        let overrun = |sample: &Sample| {
            let [time, cost] = criteria.overruns(&sample.metrics, sample.lateness);
            later(time, cost)
        };
        let (planned, samples) = simulator.samples.split_at(usize::from(self.blocks.start == 0));
        let overrun = planned.iter().map(overrun).fold(self.quantile(samples.iter().map(overrun).collect()), later);
        let means = Metrics::mean(samples.iter().map(|sample| &sample.metrics));
        let score = fleet.score(&means).violating(later(overrun, 0.0) + excess(&simulator.longest));
        let counted = samples.iter().filter(|_| self.correction.is_none());
        Assessed { means, overrun, score, values: counted.map(|sample| fleet.score(&sample.metrics).value()).collect() }
    }

    fn factors(&self) -> &[Factors] {
        self.factors.get_or_init(|| {
            let mut factors = Vec::from_iter((0..self.all_blocks).flat_map(|block| self.noises.draw(SEED, block)));
            let tasks = factors.len() / self.all_blocks;
            factors[..tasks].iter_mut().for_each(|factors| factors[0] = 1.0);
            factors
        })
    }

    /// A value that the confidence's share of all draws, these or others, are very likely to be below. Where there are
    /// too few to count, they are taken to be normal.
    fn quantile(&self, mut values: Vec<f64>) -> f64 {
        let (count, share, deviations) = (values.len() as f64, self.confidence, self.deviations);
        let rank = (count * share + GUARD * (count * share * (1.0 - share)).sqrt()) as usize;
        if values[0] == f64::NEG_INFINITY {
            return values[0];
        }
        if self.correction.is_none() && rank < values.len() {
            return *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        }
        let (mean, deviation) = moments(&values);
        let error = ((1.0 + deviations * deviations / 2.0) / count).sqrt();
        match self.correction {
            Some(correction) => mean + deviations * deviation + correction,
            None => values.into_iter().fold(mean + (deviations + GUARD * error) * deviation, later),
        }
    }
}
