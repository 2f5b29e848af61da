//! Waits over time, for the report.

use crate::schedule::{View, ViewKind};

const BINS: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
struct Waits {
    count: u32,
    sum: f64,
    longest: f64,
}

impl Waits {
    #[inline]
    fn and(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum, longest: self.longest.max(other.longest) }
    }
}

/// The end of a run is not known in advance, so the bins double in width whenever time outruns them.
#[derive(Clone, Debug)]
pub struct Profile {
    width: f64,
    /// Small transactions, then big ones.
    bins: [[Waits; BINS]; 2],
}

impl Profile {
    pub fn new() -> Self {
        Self { width: 1.0 / 1024.0, bins: [[Waits::default(); BINS]; 2] }
    }

    #[inline]
    pub fn add(&mut self, start: f64, wait: f64, is_big: bool) {
        while start >= self.width * BINS as f64 {
            self.widen();
        }
        let bin = &mut self.bins[usize::from(is_big)][(start / self.width) as usize];
        *bin = bin.and(Waits { count: 1, sum: wait, longest: wait });
    }

    #[cold]
    fn widen(&mut self) {
        self.width *= 2.0;
        self.bins = self.bins.map(|bins| {
            std::array::from_fn(|bin| bins.get(2 * bin).map_or_else(Waits::default, |left| left.and(bins[2 * bin + 1])))
        });
    }

    pub fn view(&self) -> View {
        let used: Vec<usize> = (0..BINS).filter(|&bin| self.bins.iter().any(|bins| bins[bin].count > 0)).collect();
        let times = used.iter().map(|&bin| (bin as f64 + 0.5) * self.width).collect();
        let mut view = View::new("Waits over time", "start (s)", "wait (s)", ViewKind::Lines(times));
        for (size, bins) in ["small", "big"].into_iter().zip(&self.bins) {
            let waits = || used.iter().map(|&bin| bins[bin]);
            if waits().any(|waits| waits.count > 0) {
                let longest = waits().map(|waits| if waits.count > 0 { waits.longest } else { f64::NAN });
                view = view.with(&format!("{size}, mean"), waits().map(|waits| waits.sum / f64::from(waits.count)));
                view = view.with(&format!("{size}, longest"), longest);
            }
        }
        view
    }
}
