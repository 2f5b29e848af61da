//! What comes of a plan when runtimes vary.

use indexmap::IndexMap;
use serde::Serialize;

use super::Criteria;
use crate::engine::noise::Sample;
use crate::model::Metrics;

/// A plan's figures over many draws of its runtimes. It serialises as the JSON of `simulate`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The number of draws.
    pub runs: usize,
    /// The share that keep the deadline and the tasks' own, if there are any.
    pub on_time: Option<f64>,
    /// The share that keep the budget, if there is one.
    pub within_budget: Option<f64>,
    /// The share that keep both.
    pub within_limits: Option<f64>,
    /// Each metric that the input has the figures for.
    pub metrics: IndexMap<&'static str, Spread>,
}

/// One metric over the draws.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The 5th percentile.
    pub p5: f64,
    /// The median.
    pub p50: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// Every value, from the least.
    #[serde(skip)]
    pub values: Vec<f64>,
}

impl Simulation {
    pub(crate) fn of(samples: &[Sample], criteria: &Criteria) -> Self {
        let overruns = Vec::from_iter(samples.iter().map(|sample| criteria.overruns(&sample.metrics, sample.lateness)));
        let share = |overrun: fn(&[f64; 2]) -> f64| {
            let kept = overruns.iter().filter(|overruns| overrun(overruns) <= 0.0).count();
            (overrun(&overruns[0]) > f64::NEG_INFINITY).then(|| kept as f64 / samples.len() as f64)
        };
        let spread = |index: usize| Spread::of(samples.iter().map(|sample| sample.metrics.values()[index]).collect());
        let spreads = Metrics::ALL.iter().enumerate().map(|(index, metric)| (metric.name, spread(index)));
        Self {
            runs: samples.len(),
            on_time: share(|[time, _]| *time),
            within_budget: share(|[_, cost]| *cost),
            within_limits: share(|[time, cost]| time.max(*cost)),
            metrics: spreads.filter(|(_, spread)| spread.mean.is_finite()).collect(),
        }
    }
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let percentile = |share: f64| {
            let place = share * (values.len() - 1) as f64;
            let [below, above] = [place.floor(), place.ceil()].map(|rank| values[rank as usize]);
            below + place.fract() * (above - below)
        };
        // Taken from the least, the mean of equal values is that value to the last bit.
        let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / values.len() as f64;
        Self { mean, p5: percentile(0.05), p50: percentile(0.5), p95: percentile(0.95), values }
    }
}
