//! From the records of all runs to results, statistics and a report.

use std::collections::HashMap;

use rayon::prelude::*;

use super::fingerprint::Fingerprint;
use super::folder::{self, Folder, Manifest};
use super::fronts::Frame;
use super::plan::Trial;
use super::record::Record;
use super::{Plan, tables};
use crate::stats::{Analysis, Observation, Study};
use crate::{Error, Result};

/// A finished study.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// Its runs and settings.
    pub study: Study,
    /// Its statistics. They display as a table and a verdict.
    pub analysis: Analysis,
}

/// A run with its record.
pub(super) struct Finished<'a> {
    pub trial: &'a Trial<'a>,
    pub record: &'a Record,
    /// Its value, even if it is infeasible.
    pub value: Option<f64>,
    pub outcome: Observation,
}

impl Plan<'_> {
    /// Writes the study's outputs, given a record for each of its `trials`.
    pub(super) fn gather(
        &self,
        trials: &[Trial<'_>],
        records: &HashMap<Fingerprint, Record>,
        folder: &Folder<'_>,
    ) -> Result<Findings> {
        let (mut runs, mut frames) = (Vec::with_capacity(trials.len()), Vec::new());
        for (case, trials) in self.cases.iter().zip(trials.chunk_by(|one, other| one.case == other.case)) {
            let frame = Frame::around(trials.iter().map(|trial| &records[&trial.key]), case.front_metrics());
            for trial in trials {
                let (record, label) = (&records[&trial.key], &trial.entrant.label);
                let outcome = case.observe(label, record, &frame);
                runs.push(Finished { trial, record, value: frame.value(record), outcome });
            }
            frames.push(frame);
        }

        let described = self.describe(&runs, &frames)?;
        let analyse = || -> Result<_> {
            let runs = runs
                .par_iter()
                .map(|run| run.record.with_outcome(run.outcome.clone(), described.has_sweeps()))
                .collect();
            let study = Study { runs, ..described.clone() };
            let analysis = study.analyse()?;
            Ok((study.report(&analysis)?, Findings { study, analysis }))
        };
        let tabulate = || tables::results(&runs, &self.cases).map(|results| (Fingerprint::of_bytes(&results), results));
        let (analysed, tabulated) = rayon::join(analyse, tabulate);
        let ((report, findings), (digest, results)) = (analysed?, tabulated?);

        let statistics = serde_json::to_string(&findings.analysis).map_err(Error::caused_by)? + "\n";
        let mut files = vec![(folder::RESULTS, results), (folder::STATISTICS, statistics.into())];
        files.push((folder::REPORT, report.html.into()));
        if runs.iter().any(|run| run.record.failure.is_some()) {
            files.push((folder::FAILURES, tables::failures(&runs)?));
        }
        if frames.iter().any(|frame| !frame.metrics.is_empty()) {
            let names = self.cases.iter().map(|case| &*case.source.name);
            files.push((folder::FRONTS, tables::fronts(&runs, &frames)?));
            files.push((folder::REFERENCES, tables::references(names.zip(&frames))?));
        }
        let own = files.into_iter().map(|(name, contents)| (name.to_owned(), contents));
        let files: Vec<_> = own.chain(report.files.into_iter().map(|(name, text)| (name, text.into()))).collect();
        let manifest = Manifest {
            study: described,
            results: digest,
            keys: trials.iter().map(|trial| trial.key).collect(),
            files: files.iter().map(|(name, _)| name.clone()).collect(),
        };
        folder.publish(&manifest, &files).map(|()| findings)
    }
}
