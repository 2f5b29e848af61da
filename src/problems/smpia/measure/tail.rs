//! An exact 95th percentile that keeps only the longest waits.

#[derive(Clone, Debug)]
pub struct Tail {
    pub count: usize,
    /// NaN while there are no waits.
    pub longest: f64,
    /// Every wait above `floor` is kept. The `needed` longest are among these, or equal to `floor`.
    kept: Vec<f64>,
    floor: f64,
    needed: usize,
}

/// The place of the 95th percentile of `count` values (the nearest rank), counting from 0 at the top.
fn depth(count: usize) -> usize {
    count / 20
}

/// Moves the value at a depth into its place, with the larger ones before it.
fn select(values: &mut [f64], depth: usize) -> f64 {
    *values.select_nth_unstable_by(depth, |a, b| b.total_cmp(a)).1
}

impl Tail {
    /// A tail that serves for up to `most` waits, its own and those that it is merged with.
    pub fn new(most: usize) -> Self {
        Self { count: 0, longest: f64::NAN, kept: Vec::new(), floor: 0.0, needed: depth(most) + 1 }
    }

    #[inline]
    pub fn add(&mut self, wait: f64) {
        self.count += 1;
        self.longest = self.longest.max(wait);
        if wait > self.floor {
            self.kept.push(wait);
            if self.kept.len() >= 2 * self.needed {
                self.floor = select(&mut self.kept, self.needed - 1);
                self.kept.truncate(self.needed);
            }
        }
    }

    /// The percentile of several tails together; NaN if there are no waits.
    pub fn p95(tails: &[&Self]) -> f64 {
        let mut kept: Vec<f64> = tails.iter().flat_map(|tail| &tail.kept).copied().collect();
        match tails.iter().map(|tail| tail.count).sum() {
            0 => f64::NAN,
            count if depth(count) < kept.len() => select(&mut kept, depth(count)),
            _ => 0.0,
        }
    }
}
