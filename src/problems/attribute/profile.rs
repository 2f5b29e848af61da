//! Demands and scores, and the paper's measures on them.

use serde::Deserialize;

use crate::error::ensure;
use crate::model::{Task, Vm};
use crate::problems::queues::task_keys;
use crate::{Error, Result};

/// The names of the three attributes, which are also those of the classes.
pub(super) const ATTRIBUTES: [&str; 3] = ["compute", "bandwidth", "storage"];
/// The highest score.
const TOP: f64 = 100.0;
/// The lowest: scores are divided by.
const BOTTOM: f64 = 1e-30;

/// Compute, bandwidth and storage, each above 0 and at most 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point([f64; 3]);

impl Point {
    /// Refuses anything but three figures in range.
    pub fn new(figures: &[f64]) -> Result<Self> {
        let three = <[f64; 3]>::try_from(figures);
        let three = three.map_err(|_| Error::new("expected three figures: [compute, bandwidth, storage]"))?;
        for (name, figure) in ATTRIBUTES.iter().zip(three) {
            let fault = format_args!("{name} is {figure}, but must be above 0 and at most 100");
            ensure((BOTTOM..=TOP).contains(&figure), fault)?;
        }
        Ok(Self(three))
    }

    /// Each VM's `scores`. One without them is scored against the largest MIPS, bandwidth and storage.
    pub fn of_vms(vms: &[Vm]) -> Result<Vec<Self>> {
        let values = |vm: &Vm| [vm.mips, vm.bandwidth, vm.storage];
        let finite = |axis: usize| vms.iter().map(move |vm| values(vm)[axis]).filter(|value| value.is_finite());
        let largest = [0, 1, 2].map(|axis| finite(axis).fold(f64::MIN_POSITIVE, f64::max));
        let score = |vm: &Vm| match vm.extras.get::<Vec<f64>>("scores")? {
            Some(scores) => Self::new(&scores),
            None => match values(vm).iter().position(|value| value.is_infinite()) {
                Some(axis) => Err(Error::new(format!("give them, or a `{}` to derive them from", ATTRIBUTES[axis]))),
                None => Self::new(&[0, 1, 2].map(|axis| values(vm)[axis] / largest[axis] * TOP)),
            },
        };
        let named = |vm: &Vm, error: Error| error.about(format_args!("`scores` of VM `{}`", vm.name)).at(&vm.place);
        vms.iter().map(|vm| score(vm).map_err(|error| named(vm, error))).collect()
    }

    /// The three figures.
    pub fn figures(self) -> [f64; 3] {
        self.0
    }

    #[inline]
    fn sum(self) -> f64 {
        self.0[0] + self.0[1] + self.0[2]
    }

    /// The largest attribute, or the first of several.
    pub(super) fn class(self) -> usize {
        (0..3).fold(0, |best, axis| if self.0[axis] > self.0[best] { axis } else { best })
    }

    /// rGP or jGR (eq. 1 and 3): the weighted root mean square.
    pub(super) fn overall(self, weights: [f64; 3]) -> f64 {
        weighted_mean(self.0.map(|figure| figure * figure), weights).sqrt()
    }

    /// The factor that turns Csp into Ctp (eq. 11).
    pub(super) fn size(self, lambda: f64) -> f64 {
        libm::pow(self.sum() / (3.0 * TOP), lambda)
    }
}

#[inline]
fn weighted_mean(values: [f64; 3], weights: [f64; 3]) -> f64 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f64>() / weights.iter().sum::<f64>()
}

/// What a task wants: a point, and its standard line, which gives its ideal VM of each size.
///
/// ```
/// use metasched::problems::attribute::{Demand, Point};
///
/// let point = Point::new(&[60.0, 30.0, 30.0])?;
/// assert_eq!(Demand::new(point).closeness(point), 1.0);
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demand {
    point: Point,
    /// The line is t / 3 + bend x [`arch`]`(t)`.
    bends: [f64; 3],
}

/// The quadratic that is 0 at both ends of the standard line.
#[inline]
fn arch(sum: f64) -> f64 {
    sum * (3.0 * TOP - sum)
}

#[derive(Deserialize)]
struct Keys {
    demand: Option<Vec<f64>>,
    samples: Option<Vec<Sample>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    scores: Vec<f64>,
    rating: f64,
}

impl Demand {
    /// A demand whose line passes through it.
    pub fn new(point: Point) -> Self {
        Self::fitted(point, &[(point, 1.0)])
    }

    /// A demand whose line is fitted by least squares to `samples`, each weighted by its rating from 0 to 1.
    pub fn rated(point: Point, samples: &[(Point, f64)]) -> Result<Self> {
        ensure(samples.iter().all(|(_, rating)| (0.0..=1.0).contains(rating)), "a `rating` must be from 0 to 1")?;
        ensure(samples.iter().any(|&(_, rating)| rating > 0.0), "at least one `rating` must be above 0")?;
        Ok(Self::fitted(point, samples))
    }

    fn fitted(point: Point, samples: &[(Point, f64)]) -> Self {
        let weight: f64 = samples.iter().map(|(sample, rating)| rating * arch(sample.sum()) * arch(sample.sum())).sum();
        let pull = |axis: usize, (sample, rating): &(Point, f64)| {
            rating * arch(sample.sum()) * (sample.0[axis] - sample.sum() / 3.0)
        };
        let bend = |axis| samples.iter().map(|sample| pull(axis, sample)).sum::<f64>() / weight;
        Self { point, bends: if weight > 0.0 { [0, 1, 2].map(bend) } else { [0.0; 3] } }
    }

    /// Reads a task's `demand` and `samples`.
    pub fn of(task: &Task) -> Result<Self> {
        let Keys { demand, samples } = task_keys(task)?;
        let named =
            |key: &str, error: Error| error.about(format_args!("`{key}` of task `{}`", task.name)).at(&task.place);
        let demand = demand.ok_or_else(|| task.error("needs a `demand`: [compute, bandwidth, storage]"))?;
        let point = Point::new(&demand).map_err(|error| named("demand", error))?;
        let Some(samples) = samples else { return Ok(Self::new(point)) };
        let samples: Result<Vec<_>> =
            samples.iter().map(|sample| Ok((Point::new(&sample.scores)?, sample.rating))).collect();
        samples.and_then(|samples| Self::rated(point, &samples)).map_err(|error| named("samples", error))
    }

    /// The demand itself.
    pub fn point(&self) -> Point {
        self.point
    }

    /// The ideal VM among those whose scores add up to `sum`.
    #[inline]
    pub fn standard(&self, sum: f64) -> [f64; 3] {
        self.bends.map(|bend| (sum / 3.0 + bend * arch(sum)).clamp(0.0, TOP))
    }

    /// Csp (eq. 9): 1 for a VM on the standard line, and falling towards 1/2 away from it.
    #[inline]
    pub fn closeness(&self, scores: Point) -> f64 {
        let gaps = self.standard(scores.sum()).into_iter().zip(scores.0).map(|(ideal, score)| ideal - score);
        let distance = gaps.map(|gap| gap * gap).sum::<f64>() / (TOP * TOP);
        1.5 - 1.0 / (1.0 + libm::exp(-distance))
    }

    /// Jvalue (eq. 12): above 0 where the VM gives too little.
    #[inline]
    pub fn satisfaction(&self, scores: Point, weights: [f64; 3]) -> f64 {
        libm::log(weighted_mean([0, 1, 2].map(|axis| self.point.0[axis] / scores.0[axis]), weights))
    }

    /// The demand that a VM leaves unmet, summed over the attributes.
    #[inline]
    pub fn shortfall(&self, scores: Point) -> f64 {
        self.point.0.iter().zip(scores.0).map(|(demand, score)| (demand - score).max(0.0)).sum()
    }
}
