//! Records on disk. Each process appends lines to a file of its own, so none can spoil another's, and a kill
//! can tear only a file's last line.

use std::collections::{HashMap, HashSet};
use std::fs::{self, DirEntry, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Folder, RECORDS};
use crate::study::fingerprint::Fingerprint;
use crate::study::record::Record;
use crate::{Error, Result};

const ENDING: &str = ".jsonl";
/// About the most work that a power cut can lose, besides the runs in progress.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

pub struct Journal {
    folder: PathBuf,
    /// The file, which the first record makes, and when it was last synced.
    open: Mutex<Option<(File, Instant)>>,
}

impl Folder<'_> {
    pub fn journal(&self) -> Journal {
        Journal { folder: self.path.join(RECORDS), open: Mutex::default() }
    }

    /// The whole records among those `wanted`. Of several with one key, the first that is no failure stands.
    pub fn records(&self, wanted: &HashSet<Fingerprint>) -> Result<HashMap<Fingerprint, Record>> {
        let folder = self.path.join(RECORDS);
        let unreadable = |error| Error::io(&folder, "read the runs", error);
        let entries: Vec<_> = fs::read_dir(&folder).and_then(Iterator::collect).map_err(unreadable)?;
        let paths = entries.iter().map(DirEntry::path).filter(|path| path.to_string_lossy().ends_with(ENDING));

        let mut records: HashMap<Fingerprint, Record> = HashMap::with_capacity(wanted.len());
        let mut block = Vec::new();
        for path in paths.sorted_unstable() {
            let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
            while next_lines(&mut file, &mut block).map_err(unreadable)? {
                let lines = block.par_split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
                let found = lines.filter(|record: &Record| wanted.contains(&record.key)).collect_vec_list();
                for record in found.into_iter().flatten() {
                    if records.get(&record.key).is_none_or(|known| known.failure.is_some()) {
                        records.insert(record.key, record);
                    }
                }
            }
        }
        Ok(records)
    }
}

/// Fills `block` with a few megabytes of whole lines, and says whether there were any.
fn next_lines(file: &mut impl BufRead, block: &mut Vec<u8>) -> io::Result<bool> {
    block.clear();
    file.take(2 << 20).read_to_end(block)?;
    file.read_until(b'\n', block).map(|_| !block.is_empty())
}

impl Journal {
    pub fn append(&self, record: &Record) -> Result<()> {
        let mut line = serde_json::to_vec(record).map_err(Error::caused_by)?;
        line.push(b'\n');
        self.write(&line).map_err(|error| self.error(error))
    }

    /// Makes sure that every record is on the disk.
    pub fn close(&self) -> Result<()> {
        let open = self.open.lock().unwrap_or_else(PoisonError::into_inner).take();
        open.map_or(Ok(()), |(file, _)| file.sync_data()).map_err(|error| self.error(error))
    }

    fn write(&self, line: &[u8]) -> io::Result<()> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        // It is put back only after a whole write, so that no line follows a torn one.
        let (mut file, mut synced) = open.take().map_or_else(|| self.create(), Ok)?;
        file.write_all(line)?;
        if synced.elapsed() > SYNC_INTERVAL {
            file.sync_data()?;
            synced = Instant::now();
        }
        *open = Some((file, synced));
        Ok(())
    }

    /// Names sort by age.
    fn create(&self) -> io::Result<(File, Instant)> {
        let prefix = format!("{:014}-", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(&prefix).suffix(ENDING).make_in(&self.folder, |path| File::create_new(path))?;
        Ok((made.keep()?.0, Instant::now()))
    }

    fn error(&self, cause: io::Error) -> Error {
        Error::io(&self.folder, "record a run (earlier runs are kept)", cause)
    }
}
