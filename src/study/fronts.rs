//! The values that runs on one instance are compared by: their objectives, or their fronts' hypervolumes.

use itertools::Itertools;

use super::record::Record;
use crate::model::Metric;
use crate::stats::hypervolume;

/// The reference point lies past the worst value by this share of the range, so that a front's ends count.
const MARGIN: f64 = 0.1;

/// The box in which all fronts on an instance are measured.
pub(super) struct Frame {
    pub metrics: Vec<Metric>,
    /// For each metric as minimised: the best value of any run, and the reference point's.
    sides: Vec<[f64; 2]>,
}

impl Frame {
    /// The box around these runs' fronts. With no metrics, runs are compared by their objectives.
    pub fn around<'a>(records: impl Iterator<Item = &'a Record> + Clone, metrics: Vec<Metric>) -> Self {
        let side = |(axis, metric): (usize, &Metric)| {
            let points = records.clone().flat_map(|record| &record.front);
            let values = points.filter_map(|point| point.get(axis)).map(|&value| metric.sense.orient(value));
            let (best, worst) = values.minmax().into_option().unwrap_or((f64::NAN, f64::NAN));
            // Rounding is no trade-off, and must not be stretched into one.
            let range = if worst - best > 1e-9 * worst.abs() { worst - best } else { worst.abs().max(1.0) };
            [best, worst + MARGIN * range]
        };
        Self { sides: metrics.iter().enumerate().map(side).collect(), metrics }
    }

    /// The objective, or the share of the box that the front dominates. An infeasible run may have one too.
    pub fn value(&self, record: &Record) -> Option<f64> {
        if self.metrics.is_empty() {
            return record.objective;
        }
        let scaled = |point: &Vec<f64>| -> Vec<f64> {
            let axes = point.iter().zip(&self.metrics).zip(&self.sides);
            axes.map(|((&value, metric), [best, far])| (metric.sense.orient(value) - best) / (far - best)).collect()
        };
        let points: Vec<Vec<f64>> = record.front.iter().map(scaled).collect();
        hypervolume(&points, &vec![1.0; self.metrics.len()]).ok().filter(|_| !points.is_empty())
    }

    /// Each metric's name, best value and reference value, in its own sign. None if no run has a front.
    pub fn corners(&self) -> impl Iterator<Item = (&'static str, [f64; 2])> {
        let sides = self.metrics.iter().zip(&self.sides).filter(|(_, [best, _])| !best.is_nan());
        sides.map(|(metric, side)| (metric.name, side.map(|value| metric.sense.orient(value))))
    }
}
