//! Watching a search as it runs.

use super::Score;

/// Where one island stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Which island.
    pub island: usize,
    /// Its evaluations so far.
    pub evaluations: u64,
    /// The time since the search began.
    pub seconds: f64,
    /// The share of its budget that is spent, if it has one.
    pub fraction: Option<f64>,
    /// Its best score.
    pub best: Score,
}

/// Told of a search's progress, from the searching threads.
pub trait Observer: Sync {
    /// An island has a new best solution. This can be millions of times a second.
    fn improved(&self, _progress: &Progress) {}

    /// About twenty times a second, for each island.
    fn tick(&self, _progress: &Progress) {}
}
