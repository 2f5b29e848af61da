//! What searches steer by, as the makespan is flat under most moves:
//!
//! cost = sum over cores of multiplier x finish + weight x max(finish - target, 0), with adaptive weights.

use super::Guidance;
use crate::engine::independent::Cores;

/// Lateness never weighs more than this against work.
const MOST_WEIGHT: f64 = 1e4;
/// The most that the harmonic mean of the penalties may be.
const USUAL_PENALTY: f64 = 1.6;
/// Lateness on a core weighs at least this share of the mean multiplier.
const LEAST_WEIGHT: f64 = 0.5;
/// Sums drift, and a gain by rounding is none.
const ROUNDING: f64 = 1.0 - 1e-12;

/// One core.
#[derive(Clone, Copy, Debug)]
pub struct Bin {
    /// Its boot time plus the times of its tasks.
    pub finish: f64,
    pub multiplier: f64,
    /// It is late past this.
    limit: f64,
    /// The penalty for a second of lateness.
    pub weight: f64,
    usual_weight: f32,
    pub tasks: u32,
}

impl Bin {
    /// The cores under a schedule, with a good makespan for their target.
    pub fn all(cores: &Cores, guidance: &Guidance, genome: &[u16]) -> Vec<Self> {
        let bin = |(&boot, &multiplier): (&f64, &f64)| {
            let (limit, weight) =
                ((guidance.bound + guidance.gap).max(boot), multiplier.max(LEAST_WEIGHT / cores.count() as f64));
            Self {
                finish: boot,
                multiplier: guidance.trust * multiplier,
                limit,
                weight,
                usual_weight: weight as f32,
                tasks: 0,
            }
        };
        let mut bins = Vec::from_iter(cores.boots.iter().zip(&guidance.multipliers).map(bin));
        for (task, core) in genome.iter().map(|&core| usize::from(core)).enumerate() {
            bins[core].finish += cores.time(task, core);
            bins[core].tasks += 1;
        }
        bins
    }

    /// Its part in the makespan.
    #[inline]
    pub fn end(&self) -> f64 {
        if self.tasks > 0 { self.finish } else { 0.0 }
    }

    /// The same with `time` more to do, in so many more tasks.
    #[inline]
    pub fn end_after(&self, time: f64, tasks: i32) -> f64 {
        Self { finish: self.finish + time, tasks: self.tasks.wrapping_add_signed(tasks), ..*self }.end()
    }

    /// Whether it keeps the makespan from falling below `best`.
    #[inline]
    pub fn is_behind(&self, best: f64) -> bool {
        self.end() >= best * ROUNDING
    }

    /// Its lateness with `time` more to do.
    #[inline(always)]
    pub fn late(&self, time: f64) -> f64 {
        let late = self.finish - self.limit + time;
        if late > 0.0 { late } else { 0.0 }
    }

    /// The rise in its penalty with `time` more to do.
    #[inline(always)]
    pub fn penalty(&self, time: f64) -> f64 {
        self.weight * (self.late(time) - self.late(0.0))
    }

    /// The rise in its cost.
    #[inline(always)]
    pub fn rise(&self, time: f64) -> f64 {
        self.multiplier * time + self.penalty(time)
    }

    #[inline]
    pub fn cost(&self) -> f64 {
        self.multiplier * self.finish + self.weight * self.late(0.0)
    }
}

/// What one stage of a search aims for.
#[derive(Clone, Copy)]
pub struct Aim {
    /// The least makespan so far.
    pub best: f64,
    pub target: f64,
    /// What lateness weighs against work.
    pub slope: f64,
}

/// Core by core, the factor of its penalty weight. That grows while the core is behind and shrinks
/// otherwise, so that in the end even a core with one long task gives way.
#[derive(Clone, Debug)]
pub struct Penalties {
    factors: Vec<f64>,
    growth: f64,
    relief: f64,
}

impl Penalties {
    /// With these shares gained and lost in a stage.
    pub fn new(cores: &Cores, growth: f64, relief: f64) -> Self {
        Self { factors: vec![1.0; cores.count()], growth, relief }
    }

    /// Sets the limits and penalties for the next stage.
    pub fn apply(&mut self, aim: Aim, cores: &Cores, bins: &mut [Bin]) {
        // A penalty on all cores at once would only freeze the search.
        let usual = self.factors.len() as f64 / self.factors.iter().map(|factor| 1.0 / factor).sum::<f64>();
        let release = (USUAL_PENALTY / usual).min(1.0);
        for ((bin, factor), &boot) in bins.iter_mut().zip(&mut self.factors).zip(&cores.boots) {
            let change = if bin.is_behind(aim.best) { self.growth } else { -self.relief };
            *factor = (*factor * release * (1.0 + change)).clamp(1.0, MOST_WEIGHT);
            bin.limit = aim.target.max(boot);
            bin.weight = f64::from(bin.usual_weight) * if boot < aim.best { aim.slope * *factor } else { MOST_WEIGHT };
        }
    }
}
