//! Standard output and error, progress bars and signals. A closed pipe is an error here, never a panic.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::text::printable;
use crate::{Error, Result};

/// Writes to standard output.
pub fn write(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = fill(&mut out).and_then(|()| out.flush());
    written.map_err(|error| Error::caused_by(error).about("cannot write to standard output"))
}

/// Prints text for people.
pub fn print(text: &str) -> Result<()> {
    write(|out| out.write_all(inert(text).as_bytes()))
}

/// Prints a line on standard error. If that fails there is nowhere left to say so.
pub fn warn(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", inert(&message.to_string()));
}

/// Names from users' files must not steer the terminal.
fn inert(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Writes a value as one line of JSON.
pub fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // Through a buffer of its own, so that each small write is not a virtual call.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, value)?;
    writeln!(out).and_then(|()| out.flush())
}

/// A flag that Ctrl-C or SIGTERM sets. Another signal, a second or more later, ends the program.
pub fn cancel_on_signal() -> Result<Arc<AtomicBool>> {
    let cancel = Arc::new(AtomicBool::new(false));
    let (flag, mut first) = (cancel.clone(), None);
    let handler = move || {
        flag.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() >= Duration::from_secs(1) {
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(handler).map_err(Error::caused_by)?;
    Ok(cancel)
}

/// A progress bar on standard error. It shows only on a terminal, and goes when it is dropped.
pub fn bar(template: &str, length: u64) -> ProgressBar {
    let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
    ProgressStyle::with_template(template).into_iter().fold(bar, ProgressBar::with_style)
}
