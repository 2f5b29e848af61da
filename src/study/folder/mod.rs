//! A study's folder: whose it is, and what may be written there.

mod journal;
mod saved;
mod turns;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
pub(super) use saved::Manifest;
pub use saved::Saved;
use serde::{Deserialize, Serialize};

use crate::document::read_text;
use crate::output::{Destination, Staged, make_folder};
use crate::scenario::files::STUDY_MARKER as MARKER;
use crate::{Error, Place, Result};

/// The version of the folder's layout.
const FORMAT: u32 = 1;

const RECORDS: &str = "records";
const MANIFEST: &str = "records/gathered.json";
pub const RESULTS: &str = "results.csv";
pub const STATISTICS: &str = "stats.json";
pub const REPORT: &str = "report.html";
pub const FAILURES: &str = "failures.csv";
pub const FRONTS: &str = "fronts.csv";
pub const REFERENCES: &str = "reference-points.csv";
pub const SLURM: &str = "slurm";
const OUTPUTS: [&str; 6] = [RESULTS, STATISTICS, REPORT, FAILURES, FRONTS, REFERENCES];
const EXPORTS: [&str; 2] = ["figures", "tables"];

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
}

pub(super) struct Folder<'a> {
    path: &'a Path,
    /// The study's inputs that lie within it.
    inputs: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    /// Makes the folder a study's, unless that would put a file of the user's at risk.
    pub fn claim(path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        make_folder(path)?;
        let real = fs::canonicalize(path).map_err(|error| Error::io(path, "open this folder", error))?;
        let targets: Vec<_> = OUTPUTS.iter().filter_map(|name| fs::canonicalize(path.join(name)).ok()).collect();
        let inputs = inputs.iter().filter_map(|input| fs::canonicalize(input).ok());
        let inputs = inputs.filter(|input| input.starts_with(&real) || targets.contains(input)).collect();
        let folder = Self { path, inputs };

        // Before the marker is looked for: another process may claim the folder and fill it in between.
        let is_taken = |name: &&str| {
            let path = path.join(name);
            fs::read_dir(&path).map_or_else(|_| path.symlink_metadata().is_ok(), |mut within| within.next().is_some())
        };
        let taken = OUTPUTS.into_iter().chain(EXPORTS).chain([RECORDS, SLURM]).find(is_taken);
        if !folder.is_marked()? {
            if let Some(name) = taken {
                let cause =
                    format!("`{name}` here was not written by a study, which would replace it; choose another folder");
                return Err(Place::file(path).error(cause));
            }
            folder.destination(MARKER)?.write_all(format!("{}\n", serde_json::json!(Marker { format: FORMAT })))?;
        }
        make_folder(&path.join(RECORDS))?;
        OUTPUTS.iter().try_for_each(|name| folder.destination(name).map(drop))?;
        Ok(folder)
    }

    /// Whether a study has claimed it. A layout that this release does not know is an error.
    fn is_marked(&self) -> Result<bool> {
        let path = self.path.join(MARKER);
        if !path.exists() {
            return Ok(false);
        }
        let cause = match serde_json::from_str(&read_text(&path)?) {
            Ok(Marker { format: ..=FORMAT }) => return Ok(true),
            Ok(_) => format!("this study needs a newer metasched: this one reads format {FORMAT}"),
            Err(error) => format!("this is not the marker of a study's folder: {error}"),
        };
        Err(Place::file(&path).error(cause))
    }

    /// A file in the folder or, made if need be, in one below it.
    pub fn destination(&self, name: &str) -> Result<Destination> {
        let path = self.path.join(name);
        path.parent().map_or(Ok(()), make_folder)?;
        Destination::new(path, &self.inputs)
    }

    /// Replaces the outputs: none of them until all are ready. Those of an earlier, different study go.
    pub fn publish(&self, manifest: &Manifest, files: &[(String, Vec<u8>)]) -> Result<()> {
        let listed = (MANIFEST.to_owned(), serde_json::to_vec(manifest).map_err(Error::caused_by)?);
        let is_new =
            |(name, contents): &&(String, Vec<u8>)| !fs::read(self.path.join(name)).is_ok_and(|old| old == *contents);
        let stage = |(name, contents): &(String, Vec<u8>)| self.destination(name)?.stage(|out| out.write_all(contents));
        let staged: Vec<Staged> =
            [&listed].into_par_iter().chain(files).filter(is_new).map(stage).collect::<Result<_>>()?;

        let kept: HashSet<&String> = manifest.files.iter().collect();
        let earlier = self.manifest().map(|earlier| earlier.files).unwrap_or_default();
        for name in earlier.iter().filter(|name| !kept.contains(name) && is_output(name)) {
            // The destination refuses what has since become an input.
            _ = self.destination(name).map(|stale| fs::remove_file(stale.path()));
        }
        staged.into_iter().try_for_each(Staged::commit)
    }
}

/// Whether a study could have written a file of this name.
fn is_output(name: &str) -> bool {
    let is_export = |(folder, file): (&str, &str)| EXPORTS.contains(&folder) && !file.contains(std::path::is_separator);
    OUTPUTS.contains(&name) || name.split_once('/').is_some_and(is_export)
}
