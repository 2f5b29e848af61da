//! The island model: parallel searches, each with a random stream and a share of the budget.

use super::meter::Window;
use super::{Settings, Stop};
use crate::error::ensure;
use crate::{Error, Result};

const MAX_ISLANDS: usize = 1024;

/// How a budget is split over islands, and islands over threads.
pub(super) struct Islands {
    pub stop: Stop,
    pub count: usize,
    workers: usize,
}

impl Islands {
    pub fn new(settings: &Settings<'_>) -> Result<Self> {
        let (stop, threads) = (settings.stop, settings.threads.clamp(1, MAX_ISLANDS));
        let islands = settings.islands.unwrap_or(if stop.is_by_clock() { threads } else { 1 });
        ensure((1..=MAX_ISLANDS).contains(&islands), format_args!("`islands` must be from 1 to {MAX_ISLANDS}"))?;
        ensure(
            stop.evaluations.is_none_or(|budget| budget >= islands as u64),
            "the evaluation budget must give each island at least one evaluation",
        )?;
        ensure(stop != Stop::default() || settings.cancel.is_some(), "the search needs a stop rule")?;
        Ok(Self { stop, count: islands, workers: threads.min(islands) })
    }

    /// Islands that share a thread take turns, so under a clock each gets its turn's share of the time.
    /// Where one full `evaluation` takes a good part of that, time is kept back for the final one.
    pub fn window(&self, island: usize, from: f64, evaluation: f64) -> Window {
        let (islands, turn, turns) = (self.count as u64, island / self.workers, self.count.div_ceil(self.workers));
        let share = |budget: u64| (0, budget / islands + u64::from((island as u64) < budget % islands));
        let slice = |limit: f64| {
            let to =
                if evaluation > super::preparation::SLOW_EVALUATION * limit { limit - 1.5 * evaluation } else { limit };
            let at = |turn: usize| from + (to - from) * turn as f64 / turns as f64;
            if self.stop.is_by_clock() { (at(turn), at(turn + 1)) } else { (from, to) }
        };
        Window {
            evaluations: self.stop.evaluations.map(share),
            seconds: self.stop.time.map(|time| slice(time.as_secs_f64())),
        }
    }

    /// The result of `run` for each island, in order.
    pub fn map<T: Send>(&self, run: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        if self.workers == 1 {
            return Ok((0..self.count).map(run).collect());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.workers).build();
        let pool = pool.map_err(|cause| Error::new(format!("cannot start {} threads: {cause}", self.workers)))?;
        let turns = |first| (first..self.count).step_by(self.workers).map(|island| (island, run(island))).collect();
        let by_worker: Vec<Vec<(usize, T)>> = pool.broadcast(|worker| turns(worker.index()));
        let mut results: Vec<_> = by_worker.into_iter().flatten().collect();
        results.sort_by_key(|&(island, _)| island);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
