//! Digests of everything that a run's result depends on.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::run::Registry;
use crate::{Error, Place, Result};

/// The first 128 bits of a SHA-256 digest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(pub u128);

impl Fingerprint {
    /// Of a value's JSON.
    pub fn of(value: &impl Serialize) -> Self {
        // Only a map with keys that are not text has no JSON, and none is hashed.
        Self::of_bytes(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::finish(Sha256::new_with_prefix(bytes))
    }

    /// Of a file's contents.
    pub fn of_file(path: &Path) -> Result<Self> {
        let read = || -> io::Result<Self> {
            let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
            while let block @ [_, ..] = file.fill_buf()? {
                let length = block.len();
                hasher.update(block);
                file.consume(length);
            }
            Ok(Self::finish(hasher))
        };
        read().map_err(|error| Error::io(path, "read the file", error))
    }

    /// Of the code of every registered problem and solver: what the registry states, or else the running executable.
    pub fn of_program(registry: &Registry) -> Result<Self> {
        static PROGRAM: OnceLock<Result<Fingerprint>> = OnceLock::new();
        // On Linux this is the image that runs, even if a build has since replaced its file.
        let running = || Self::of_file(Path::new("/proc/self/exe"));
        let installed = |_| Self::of_file(&std::env::current_exe().map_err(Error::caused_by)?);
        match &registry.fingerprint {
            Some(stated) => Ok(Self::of(&(env!("CARGO_PKG_VERSION"), stated))),
            None => PROGRAM.get_or_init(|| running().or_else(installed)).clone(),
        }
    }

    fn finish(hasher: Sha256) -> Self {
        Self(hasher.finalize().iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }
}

/// Files that runs read for themselves, so that a change would put a run under the wrong fingerprint.
pub(super) struct Watched(Vec<(PathBuf, Option<(u64, SystemTime)>)>);

impl Watched {
    pub fn new(files: &[PathBuf]) -> Self {
        Self(files.iter().map(|path| (path.clone(), stamp(path))).collect())
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        let changed = self.0.iter().find(|(path, first)| stamp(path) != *first);
        changed
            .map_or(Ok(()), |(path, _)| Err(Place::file(path).error("it changed while the study ran; start it again")))
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let found = path.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u128::from_str_radix(<&str>::deserialize(deserializer)?, 16).map(Self).map_err(serde::de::Error::custom)
    }
}
