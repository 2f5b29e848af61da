//! The least total tardiness on one core: Lawler's decomposition (1977), with the elimination rules of Potts and
//! Van Wassenhove (1982) and Szwarc (1993).
//!
//! List the jobs by due date. Some best order runs the longest job straight after all the others up to some place at
//! or past its own, and before the rest. That leaves two smaller problems of the same kind.

use std::collections::HashMap;

use crate::engine::independent::{Job, Waits, rank};

/// The fewest and the most jobs that are ordered at once.
const WINDOWS: (usize, usize) = (16, 512);
/// The most subproblems that are remembered.
const MOST_KNOWN: usize = 1 << 20;

/// Gives ever longer stretches of a queue their best order. `proceed` gets the size of each step, and may end the
/// work. Says whether the whole queue has its best order.
pub(super) fn improve(jobs: &mut [Job], boot: f64, proceed: &mut dyn FnMut(usize) -> bool) -> bool {
    let mut window = WINDOWS.0;
    while window <= WINDOWS.1 {
        let mut start = boot;
        // Each stretch overlaps half of the last.
        for first in (0..jobs.len().saturating_sub(window / 2).max(1)).step_by(window / 2) {
            let last = jobs.len().min(first + window);
            let stretch = &mut jobs[first..last];
            if (Decomposition { known: HashMap::new(), proceed }).order(stretch, start).is_none() {
                return false;
            }
            start = stretch.iter().take(window / 2).fold(start, |end, job| end + job.time);
        }
        if window >= jobs.len() {
            return true;
        }
        window *= 2;
    }
    false
}

struct Decomposition<'a> {
    /// A subproblem's first, last and longest task tell its jobs. With its start they give its least tardiness,
    /// and the longest job's place.
    known: HashMap<([u32; 3], u64), (f64, usize)>,
    proceed: &'a mut dyn FnMut(usize) -> bool,
}

/// The jobs before the `longest`, that job, and those after it, when it goes to `place`.
fn split(jobs: &[Job], longest: usize, place: usize) -> (Vec<Job>, Job, &[Job]) {
    ([&jobs[..longest], &jobs[longest + 1..=place]].concat(), jobs[longest], &jobs[place + 1..])
}

fn end(jobs: &[Job], start: f64) -> f64 {
    jobs.iter().fold(start, |end, job| end + job.time)
}

impl Decomposition<'_> {
    fn order(&mut self, jobs: &mut [Job], start: f64) -> Option<()> {
        let (mut by_due, mut best) = (jobs.to_vec(), Vec::new());
        by_due.sort_unstable_by_key(|job| (rank(job.due), job.key()));
        if self.solve(&by_due, start)?.0 < Waits::of(jobs, start).tardiness {
            self.unfold(&by_due, start, &mut best)?;
            jobs.copy_from_slice(&best);
        }
        Some(())
    }

    fn unfold(&mut self, jobs: &[Job], start: f64, order: &mut Vec<Job>) -> Option<()> {
        if let Some(longest) = longest(jobs) {
            let (before, job, after) = split(jobs, longest, self.solve(jobs, start)?.1);
            self.unfold(&before, start, order)?;
            order.push(job);
            self.unfold(after, end(&jobs[..=before.len()], start), order)?;
        }
        Some(())
    }

    fn solve(&mut self, jobs: &[Job], start: f64) -> Option<(f64, usize)> {
        let Some(longest) = longest(jobs) else { return Some((0.0, 0)) };
        let key = ([0, jobs.len() - 1, longest].map(|place| jobs[place].task), start.to_bits());
        if Waits::of(jobs, start).tardiness == 0.0 {
            return Some((0.0, longest));
        } else if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        (self.known.len() < MOST_KNOWN && (self.proceed)(jobs.len())).then_some(())?;
        let (mut best, mut finish, mut soonest) = ((f64::INFINITY, longest), end(&jobs[..longest], start), 0.0_f64);
        for place in longest..jobs.len() {
            finish += jobs[place].time;
            if place > longest {
                soonest = soonest.max(jobs[place].due + jobs[place].time);
            }
            if finish >= soonest && jobs.get(place + 1).is_none_or(|next| finish < next.due) {
                let (before, job, after) = split(jobs, longest, place);
                let tardiness =
                    self.solve(&before, start)?.0 + (finish - job.due).max(0.0) + self.solve(after, finish)?.0;
                if tardiness < best.0 {
                    best = (tardiness, place);
                }
            }
        }
        self.known.insert(key, best);
        Some(best)
    }
}

/// Of several, the last.
fn longest(jobs: &[Job]) -> Option<usize> {
    (0..jobs.len()).max_by_key(|&place| rank(jobs[place].time))
}
