//! The progress bar of a search. It shows only on a terminal's standard error.

use std::sync::Mutex;

use indicatif::ProgressBar;

use super::terminal;
use crate::model::Sense;
use crate::search::{Observer, Progress, Score};
use crate::text::figure;

const STEPS: f64 = 1000.0;

pub struct SearchBar {
    bar: ProgressBar,
    sense: Sense,
    /// Over all islands.
    best: Mutex<Score>,
}

impl SearchBar {
    pub fn new(sense: Sense) -> Self {
        let bar = terminal::bar("{bar:30} {percent:>3}%  {elapsed}  {msg}", STEPS as u64);
        Self { bar, sense, best: Mutex::new(Score::WORST) }
    }
}

impl Observer for SearchBar {
    fn tick(&self, progress: &Progress) {
        let Ok(mut best) = self.best.lock() else { return };
        *best = std::cmp::min_by(*best, progress.best, Score::total_cmp);
        let state = if best.is_feasible() { "" } else { " (infeasible)" };
        self.bar.set_message(format!("best {}{state}", figure(self.sense.orient(best.value()))));
        self.bar.set_position(self.bar.position().max((progress.fraction.unwrap_or(0.0) * STEPS) as u64));
    }
}
