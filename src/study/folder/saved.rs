//! A finished study, read back from its folder alone.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Folder, MANIFEST, MARKER, RESULTS, STATISTICS};
use crate::document::read_text;
use crate::stats::{Observation, Study};
use crate::study::fingerprint::Fingerprint;
use crate::{Place, Result};

/// What was last gathered in a folder.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// Without its runs.
    pub study: Study,
    /// Of `results.csv` as it was written.
    pub results: Fingerprint,
    /// The record behind each of its rows.
    pub keys: Vec<Fingerprint>,
    /// The outputs.
    pub files: Vec<String>,
}

impl Folder<'_> {
    pub(super) fn manifest(&self) -> Option<Manifest> {
        serde_json::from_slice(&fs::read(self.path.join(MANIFEST)).ok()?).ok()
    }
}

/// The folder of a finished study. Reading it needs neither the study's inputs nor the program that ran it.
pub struct Saved<'a> {
    folder: Folder<'a>,
    manifest: Option<Manifest>,
}

impl<'a> Saved<'a> {
    /// Opens any folder that holds a `results.csv`.
    ///
    /// # Errors
    /// If it holds none, or a later release wrote it in another format.
    pub fn open(path: &'a Path) -> Result<Self> {
        let folder = Folder { path, inputs: Vec::new() };
        let advice = if folder.is_marked()? { "; `compare` without --shard finishes the study" } else { "" };
        if !path.join(RESULTS).exists() {
            return Err(Place::file(path).error(format!("this folder has no {RESULTS}{advice}")));
        }
        Ok(Self { manifest: folder.manifest(), folder })
    }

    /// The table of results, and then the other files that no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        [RESULTS, STATISTICS, MARKER, MANIFEST].map(|name| self.folder.path.join(name)).into()
    }

    /// The study's settings around these `runs`, which were read from its table of results.
    pub fn study(&self, runs: Vec<Observation>) -> Result<Study> {
        #[derive(Deserialize)]
        struct Statistics {
            control: Option<String>,
        }
        let name = self.folder.path.file_name().unwrap_or(self.folder.path.as_os_str());
        let (bare, statistics) = (Study::new(name.to_string_lossy(), runs), self.folder.path.join(STATISTICS));
        match &self.manifest {
            Some(manifest) => Ok(Study { runs: bare.runs, ..manifest.study.clone() }),
            None if statistics.exists() => match serde_json::from_str(&read_text(&statistics)?) {
                Ok(Statistics { control }) => Ok(Study { control, ..bare }),
                Err(error) => Err(Place::file(statistics).error(error)),
            },
            None => Ok(bare),
        }
    }

    /// Gives the runs their traces, fronts and causes of failure, unless the table has been edited since.
    pub fn add_details(&self, study: &mut Study) -> Result<()> {
        let results = Fingerprint::of_file(&self.folder.path.join(RESULTS))?;
        let Some(manifest) = self.manifest.as_ref().filter(|manifest| manifest.results == results) else {
            return Ok(());
        };
        let records = self.folder.records(&manifest.keys.iter().copied().collect())?;
        let has_sweeps = study.has_sweeps();
        for (run, key) in study.runs.iter_mut().zip(&manifest.keys) {
            if let Some(record) = records.get(key) {
                *run = record.with_outcome(std::mem::take(&mut run.outcome), has_sweeps);
            }
        }
        Ok(())
    }
}
