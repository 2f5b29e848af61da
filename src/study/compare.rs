//! Makes the runs that a folder lacks, and gathers them.

use std::num::NonZero;
use std::path::Path;

use itertools::Itertools;

use super::folder::Folder;
use super::plan::Trial;
use super::{Event, Findings, Options, Plan};
use crate::Result;

/// What one call of [`Plan::compare`] did. The counts cover its shard, if it had one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compared {
    /// The runs that it made.
    pub ran: usize,
    /// Those that the folder already held.
    pub reused: usize,
    /// Those still to be made, because it was cancelled.
    pub missing: usize,
    /// The results, if the whole study is done.
    pub findings: Option<Findings>,
}

impl Plan<'_> {
    /// Makes the runs that the folder `out` lacks, then writes the results, statistics and report there.
    ///
    /// # Errors
    /// If the folder cannot be written, or holds files of those names that no study wrote. Runs that were made are
    /// kept. A run that fails is no error.
    pub fn compare(&self, out: impl AsRef<Path>, options: &Options<'_>) -> Result<Compared> {
        let all = self.trials()?;
        let is_own = |&(position, _): &(usize, &Trial)| options.shard.is_none_or(|shard| shard.holds(position));
        let own: Vec<Trial> = all.iter().enumerate().filter(is_own).map(|(_, trial)| *trial).collect();
        let folder = Folder::claim(out.as_ref(), self.inputs())?;
        let Some(turn) = folder.take_turn(options, self.threads(options), self.has_clock())? else {
            return Ok(Compared { missing: own.len(), ..Compared::default() });
        };

        let mut records = folder.records(&own.iter().map(|trial| trial.key).collect())?;
        records.retain(|_, record| !(options.retry_failed && record.failure.is_some()));
        let lacking = own.iter().copied().filter(|trial| !records.contains_key(&trial.key));
        let mut due = lacking.unique_by(|trial| trial.key).collect_vec();
        // Solvers take turns, so that a machine whose speed drifts favours none of them.
        due.sort_by_key(|trial| (trial.case, trial.number));

        let options = &Options { threads: NonZero::new(turn.threads), ..options.clone() };
        options.tell(Event::Starting { runs: due.len(), threads: turn.threads });
        let journal = folder.journal();
        let made = self.make(&due, options, |record| journal.append(record))?;
        journal.close()?;

        let (ran, reused, missing) = (made.len(), own.len() - due.len(), due.len() - made.len());
        records.extend(made.into_iter().map(|record| (record.key, record)));
        let is_whole = missing == 0 && options.shard.is_none();
        let findings = is_whole.then(|| self.gather(&all, &records, &folder)).transpose()?;
        Ok(Compared { ran, reused, missing, findings })
    }
}
