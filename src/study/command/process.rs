//! Runs a program within limits, and leaves none of its processes behind.
//!
//! Its streams are nameless files and not pipes, so neither side can block the other.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::text::figure;

pub struct Limits<'a> {
    pub time: Duration,
    /// For standard output and error together.
    pub bytes: u64,
    pub cancel: &'a AtomicBool,
}

/// The program's output and its seconds, or why it failed.
pub fn run(mut command: Command, input: &[u8], limits: &Limits<'_>) -> io::Result<Result<(String, f64), String>> {
    let [mut stdin, stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    stdin.write_all(input).and_then(|()| stdin.rewind())?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let start = Instant::now();
    let mut group = Group(command.spawn()?);
    let ended = loop {
        let status = group.0.try_wait()?;
        if stdout.metadata()?.len() + stderr.metadata()?.len() > limits.bytes {
            break Err(format!("it wrote more than {} MB", limits.bytes / 1_000_000));
        } else if let Some(status) = status {
            break Ok(status);
        } else if start.elapsed() > limits.time {
            break Err(format!("it was killed at its `timeout` of {} s", figure(limits.time.as_secs_f64())));
        } else if limits.cancel.load(Ordering::Relaxed) {
            break Err("it was interrupted".to_owned());
        }
        std::thread::sleep((start.elapsed() / 50).clamp(Duration::from_micros(100), Duration::from_millis(10)));
    };
    drop(group);
    let seconds = start.elapsed().as_secs_f64();
    let cause = match ended {
        Ok(status) if status.success() => return Ok(Ok((ending(&stdout, limits.bytes)?, seconds))),
        Ok(status) => {
            let code = status.code();
            // A signal to the whole job may reach the program first. That is no failure of its own.
            std::thread::sleep(Duration::from_millis(if matches!(code, None | Some(129..)) { 50 } else { 0 }));
            code.map_or_else(|| format!("it ended with {status}"), |code| format!("it exited with status {code}"))
        }
        Err(cause) => cause,
    };
    let errors = ending(&stderr, 250)?;
    let last_words = errors.lines().rfind(|line| !line.trim().is_empty());
    Ok(Err(last_words.into_iter().fold(cause, |cause, words| format!("{cause}: {}", words.trim()))))
}

/// At most the last so many bytes of a file.
fn ending(mut file: &File, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A process and those that it starts. Dropping this kills them all.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ =
            nix::sys::signal::killpg(nix::unistd::Pid::from_raw(self.0.id().cast_signed()), nix::sys::signal::SIGKILL);
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
