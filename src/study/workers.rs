//! Makes runs in parallel, each on one thread.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use super::case::Case;
use super::plan::Trial;
use super::record::Record;
use super::{Method, Plan, Shard};
use crate::run::Run;
use crate::search::{Seed, Settings};
use crate::{Error, Result};

/// As much as a main thread has, so that a solver that works in `solve` works here.
const STACK: usize = 8 << 20;

/// How runs are made. None of it changes a result that an evaluation budget ends.
#[derive(Clone, Default)]
pub struct Options<'a> {
    /// The most runs at once; by default one for each core. Under a clock it is never more than that.
    pub threads: Option<NonZero<usize>>,
    /// Makes only this share of a comparison's runs, and gathers nothing.
    pub shard: Option<Shard>,
    /// Makes again the runs that a folder records as failed.
    pub retry_failed: bool,
    /// Setting this flag drops the runs in progress, and starts no more.
    pub cancel: Arc<AtomicBool>,
    /// Told of progress, from any thread.
    pub listener: Option<&'a (dyn Fn(Event) + Sync)>,
}

/// A step in a study's progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Another process is at work in the folder, or has this machine's cores, and this one waits for it.
    Waiting,
    /// Runs are about to start.
    Starting {
        /// At most so many.
        runs: usize,
        /// So many at once.
        threads: usize,
    },
    /// A run has ended.
    Ran {
        /// Whether it failed, as opposed to giving a schedule.
        failed: bool,
    },
}

impl Options<'_> {
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub(super) fn tell(&self, event: Event) {
        self.listener.inspect(|listener| listener(event));
    }
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

impl<'r> Plan<'r> {
    pub(super) fn has_clock(&self) -> bool {
        self.cases.iter().any(Case::has_clock)
    }

    pub(super) fn threads(&self, options: &Options<'_>) -> usize {
        const MOST: usize = 1024;
        options.threads.map_or_else(cores, NonZero::get).min(if self.has_clock() { cores() } else { MOST })
    }

    /// Makes the runs in order, and gives their records in that order: all of them, unless it is cancelled.
    /// `keep` sees each record at once.
    pub(super) fn make(
        &self,
        trials: &[Trial<'_>],
        options: &Options<'_>,
        keep: impl Fn(&Record) -> Result<()> + Sync,
    ) -> Result<Vec<Record>> {
        let (next, made) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
        let work = || {
            // Held until the next instance is loaded, so that it is not read again for each run.
            let mut _held = None;
            while !options.is_cancelled() {
                let position = next.fetch_add(1, Ordering::Relaxed);
                let Some(trial) = trials.get(position) else { break };
                let run = self.cases[trial.case].load(self.registry, &self.study)?;
                _held = Some(run.clone());
                let record = Record { key: trial.key, ..self.attempt(trial, &run, options)? };
                self.cases[trial.case].watched.ensure_unchanged().and(self.watched.ensure_unchanged())?;
                // A run that was cut short is not the run that the study asks for.
                if !options.is_cancelled() {
                    keep(&record)?;
                    options.tell(Event::Ran { failed: record.failure.is_some() });
                    made.lock().unwrap_or_else(PoisonError::into_inner).insert(position, record);
                }
            }
            Ok(())
        };
        let stopping = |_: &Error| next.store(trials.len(), Ordering::Relaxed);
        let workers = self.threads(options).min(trials.len()).max(1);
        // Not rayon's threads: a solver's own parallel loop would find all of those taken, or start a second run.
        thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || work().inspect_err(stopping));
            let threads: Vec<_> = (0..workers).map(spawn).collect();
            let join = |thread: ScopedJoinHandle<'_, _>| thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            threads.into_iter().try_for_each(|thread| thread.map_err(Error::caused_by).and_then(join))
        })?;
        Ok(made.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect())
    }

    /// An error is this machine's fault; a solver's fault is a record of a failed run.
    fn attempt(&self, trial: &Trial<'_>, run: &Run<'r>, options: &Options<'_>) -> Result<Record> {
        let case = &self.cases[trial.case];
        let mut record = Record::catching(|| match &trial.entrant.method {
            Method::Command(command) => command.run(run, case, trial.seed, &options.cancel),
            Method::Named(choice) => {
                let job =
                    Settings { seed: Seed(trial.seed), cancel: Some(options.cancel.clone()), ..run.job(case.stop) };
                let result = run.solve(choice, job).map_err(|error| error.message().to_owned());
                Ok(result.map(|result| Record::of(result.solved, &case.front_metrics())))
            }
        })?;
        if trial.number > 0 {
            record.parameters = serde_json::Map::new();
        }
        Ok(record)
    }
}
