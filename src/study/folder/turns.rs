//! Processes on one folder take turns, so that none repeats another's runs or takes its cores. Records are safe
//! without this, as they must be on a file system that has no locks.

use std::fs::{self, File, TryLockError};
use std::time::Duration;

use super::{Folder, RECORDS};
use crate::study::fingerprint::Fingerprint;
use crate::study::workers::cores;
use crate::study::{Event, Options};
use crate::{Error, Result};

/// Leave to work in a folder. It lasts until it is dropped, or the process dies.
pub struct Turn {
    /// The runs that may go at once.
    pub threads: usize,
    _locks: Vec<File>,
}

impl Folder<'_> {
    /// Waits until only different shards are at work and, under a clock, they leave a core of this machine free.
    /// There is no turn if the wait is cancelled.
    pub fn take_turn(&self, options: &Options<'_>, threads: usize, has_clock: bool) -> Result<Option<Turn>> {
        let mut has_waited = false;
        while !options.is_cancelled() {
            if let Some(turn) = self.try_turn(options, threads, has_clock)? {
                return Ok(Some(turn));
            } else if !std::mem::replace(&mut has_waited, true) {
                options.tell(Event::Waiting);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(None)
    }

    fn try_turn(&self, options: &Options<'_>, mut threads: usize, has_clock: bool) -> Result<Option<Turn>> {
        let whole = self.lock("study", options.shard.is_none())?;
        let Some(shard) = options.shard else { return Ok(whole.map(|lock| Turn { threads, _locks: vec![lock] })) };
        let own = self.lock(&format!("shard-{}-of-{}", shard.index, shard.count), true)?;
        let Some(mut locks) = whole.zip(own).map(|(whole, own)| vec![whole, own]) else { return Ok(None) };
        if let Some(machine) = machine().filter(|_| has_clock) {
            let free = (0..cores()).filter_map(|core| self.lock(&format!("core-{core}-{machine}"), true).transpose());
            let taken = free.take(threads).collect::<Result<Vec<_>>>()?;
            threads = taken.len();
            locks.extend(taken);
        }
        Ok((threads > 0).then_some(Turn { threads, _locks: locks }))
    }

    /// The lock of this name, unless another process holds it.
    fn lock(&self, name: &str, alone: bool) -> Result<Option<File>> {
        let path = self.path.join(RECORDS).join(format!("{name}.lock"));
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.map_err(|error| Error::io(&path, "write this file", error))?;
        let locked = if alone { file.try_lock() } else { file.try_lock_shared() };
        Ok((!matches!(locked, Err(TryLockError::WouldBlock))).then_some(file))
    }
}

/// On Linux, what processes have in common if they run on the same cores. Jobs that are bound to cores of their
/// own, and containers, differ in it.
fn machine() -> Option<Fingerprint> {
    let read = |name: &str| fs::read_to_string(format!("/proc/{name}")).ok();
    let status = read("self/status")?;
    let allowed = status.lines().find(|line| line.starts_with("Cpus_allowed:"));
    Some(Fingerprint::of(&(read("sys/kernel/random/boot_id")?, read("sys/kernel/hostname"), allowed)))
}
