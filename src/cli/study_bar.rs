//! The progress of many runs: a bar on a terminal's standard error, and a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use super::terminal;
use crate::Result;
use crate::study::{Event, Options};
use crate::text::count;

const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Does `work` under `options`, with its progress shown and with signals cancelling it.
pub fn watched<T>(options: Options<'_>, work: impl FnOnce(&Options<'_>) -> Result<T>) -> Result<T> {
    let (bar, state) =
        (terminal::bar("{bar:30} {pos}/{len} runs  {elapsed}  {msg}", 0), Mutex::new((0, Instant::now())));
    let listener = |event| match event {
        Event::Waiting => terminal::warn("note: waiting for another process that is at work in this folder"),
        Event::Starting { runs, threads } => {
            if options.threads.is_some_and(|asked| asked.get() > threads) {
                terminal::warn(format_args!("note: {} at once, so that each has a core", count(threads, "run")));
            }
            bar.set_length(runs as u64);
            bar.reset();
            if !bar.is_hidden() {
                bar.enable_steady_tick(Duration::from_millis(250));
            }
        }
        Event::Ran { failed } => _ = state.lock().map(|mut state| advance(&bar, failed, &mut state)),
    };
    work(&Options { cancel: terminal::cancel_on_signal()?, listener: Some(&listener), ..options })
}

/// Counts a run. The state holds the runs that failed, and when a line was last logged.
fn advance(bar: &ProgressBar, failed: bool, (failures, logged): &mut (usize, Instant)) {
    *failures += usize::from(failed);
    bar.inc(1);
    let (done, all) = (bar.position(), bar.length().unwrap_or(0));
    // By the mean of all runs so far: solvers take turns, and the latest few may all be heuristics.
    let left = HumanDuration(bar.elapsed().mul_f64(all.saturating_sub(done) as f64 / done as f64));
    let failures = if *failures > 0 { format!(", {failures} failed") } else { String::new() };
    if !bar.is_hidden() {
        bar.set_message(format!("{left} left{failures}"));
    } else if logged.elapsed() >= LOG_INTERVAL {
        terminal::warn(format_args!("{done}/{all} runs, {left} left{failures}"));
        *logged = Instant::now();
    }
}
