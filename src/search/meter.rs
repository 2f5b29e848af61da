//! One island's budget: counts evaluations, watches the clock, keeps the trace.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Clock, Observer, Progress, Score, Stall, Stop, StoppedBy, TracePoint, rounding};

/// The clock is read about this often, in seconds: seldom enough to cost nothing.
const POLL: f64 = 1e-4;
const TICK: f64 = 0.05;
/// The additions over which a cursor's score may have drifted from a full evaluation.
const DRIFT: usize = 1 << 20;
/// Trace points lie at least this factor apart in evaluations, which keeps a trace to a few hundred.
const TRACE_SPACING: f64 = 1.05;

/// A stretch of the budget, as (from, to).
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub evaluations: Option<(u64, u64)>,
    pub seconds: Option<(f64, f64)>,
}

/// What the islands of one search have in common.
pub(super) struct Rules<'a> {
    pub stop: Stop,
    pub bound: Option<f64>,
    /// The size of a solution, which sets how much rounding its score holds.
    pub decisions: usize,
    pub clock: &'a Clock,
    pub observer: Option<&'a dyn Observer>,
    /// Set when one island has finished the job for all. None in a run that must repeat.
    pub finished: Option<AtomicBool>,
}

#[derive(Clone)]
pub(super) struct Meter<'a> {
    /// Evaluations that may still be made without a look at the rules.
    credit: u64,
    granted: u64,
    stride: u64,
    began: f64,
    polled_at: f64,
    ticked_at: f64,
    pub rules: &'a Rules<'a>,
    island: usize,
    whole: Window,
    /// The part of `whole` that the current portion may use.
    pub window: Window,
    pub stopped_by: Option<StoppedBy>,
    pub trace: Vec<TracePoint>,
    best: Score,
    pub aside: Option<Aside>,
}

/// A part of a search whose scores are not the problem's, and so are not recorded.
#[derive(Clone, Copy)]
pub(super) struct Aside {
    pub target: Option<f64>,
    pub is_reached: bool,
}

impl<'a> Meter<'a> {
    pub fn new(rules: &'a Rules<'a>, island: usize, whole: Window) -> Self {
        let (now, window, stopped_by, trace, best) = (rules.clock.seconds(), whole, None, Vec::new(), Score::WORST);
        let (credit, granted, stride, polled_at, ticked_at) = (0, 0, 1, now, now);
        Self {
            credit,
            granted,
            stride,
            began: now,
            polled_at,
            ticked_at,
            rules,
            island,
            whole,
            window,
            stopped_by,
            trace,
            best,
            aside: None,
        }
    }

    #[inline]
    pub fn evaluations(&self) -> u64 {
        self.granted - self.credit
    }

    #[inline]
    pub fn remaining(&self) -> u64 {
        self.window.evaluations.map_or(u64::MAX, |(_, to)| to.saturating_sub(self.evaluations()))
    }

    #[inline]
    pub fn goes_on(&mut self) -> bool {
        self.credit > 0 || self.poll()
    }

    #[inline]
    pub fn proceed(&mut self) -> bool {
        if !self.goes_on() {
            return false;
        }
        self.credit -= 1;
        true
    }

    #[inline]
    pub fn charge(&mut self, evaluations: u64) {
        let covered = evaluations.min(self.credit);
        self.credit -= covered;
        self.granted += evaluations - covered;
    }

    /// Makes the next evaluation look at the rules.
    fn revoke(&mut self) {
        self.granted -= std::mem::take(&mut self.credit);
    }

    /// Applies the stop rules and, if the search goes on, grants the next stride of evaluations.
    #[cold]
    pub fn poll(&mut self) -> bool {
        self.revoke();
        let now = self.rules.clock.seconds();
        self.stopped_by = self.stopped_by.or_else(|| self.reason_to_stop(now));
        let is_reached = self.aside.is_some_and(|aside| aside.is_reached);
        if is_reached || self.stopped_by.is_some() || self.window.exhausted(self.granted, now).is_some() {
            return false;
        }
        let scale = (POLL / (now - self.polled_at)).min(2.0);
        // Bounds the wait for the clock when evaluations suddenly get dearer.
        let longest = ((1 << 22) / self.rules.decisions.max(1) as u64).clamp(1, 1 << 13);
        self.stride = ((self.stride as f64 * scale).ceil() as u64).clamp(1, longest);
        self.polled_at = now;
        self.credit = self.stride.min(self.remaining()).min(self.until_stall(now));
        self.granted += self.credit;
        if let Some(observer) = self.rules.observer.filter(|_| now >= self.ticked_at + TICK) {
            self.ticked_at = now;
            observer.tick(&self.progress(now));
        }
        true
    }

    fn reason_to_stop(&self, now: f64) -> Option<StoppedBy> {
        if self.rules.clock.is_cancelled() {
            Some(StoppedBy::Interrupt)
        } else if self.rules.finished.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Some(StoppedBy::Done)
        } else {
            self.whole.exhausted(self.granted, now).or((self.until_stall(now) == 0).then_some(StoppedBy::Stall))
        }
    }

    fn until_stall(&self, now: f64) -> u64 {
        let (evaluations, seconds) = self.trace.last().map_or((0, self.began), |last| (last.evaluations, last.seconds));
        match self.rules.stop.stall {
            Some(Stall::Evaluations(most)) => most.saturating_sub(self.granted - evaluations),
            Some(Stall::Time(most)) if now - seconds >= most.as_secs_f64() => 0,
            _ => u64::MAX,
        }
    }

    pub fn fraction(&self) -> Option<f64> {
        self.window.fraction(self.evaluations(), || self.rules.clock.seconds())
    }

    /// Narrows the window to a share of what is left of it.
    pub fn narrow(&mut self, share: f64, unbudgeted: u64) {
        let (used, now, share) = (self.evaluations(), self.rules.clock.seconds(), share.clamp(0.0, 1.0));
        let part = |left: u64| (used, used + ((left as f64 * share).ceil() as u64).min(left));
        self.enter(match self.window {
            // The clock must not shape a run that an evaluation budget fixes.
            Window { evaluations: Some(_), seconds } => Window { evaluations: Some(part(self.remaining())), seconds },
            Window { seconds: Some((_, to)), .. } => {
                Window { evaluations: None, seconds: Some((now, now + (to - now) * share)) }
            }
            _ => Window { evaluations: Some((used, used.saturating_add(unbudgeted))), seconds: None },
        });
    }

    pub fn enter(&mut self, window: Window) {
        self.revoke();
        (self.window, self.stride) = (window, 1);
    }

    /// Carries on from where a copy of this meter has got to.
    pub fn resume(&mut self, copy: Meter<'_>) {
        (self.granted, self.credit, self.stride) = (copy.evaluations(), 0, 1);
        (self.stopped_by, self.trace, self.best, self.aside) = (copy.stopped_by, copy.trace, copy.best, copy.aside);
    }

    /// Records a score if it is the best so far. `evaluate` gives it in full, should that be needed for a proof.
    pub fn record(&mut self, score: Score, evaluate: impl FnOnce() -> Score) {
        if let Some(aside) = &mut self.aside {
            aside.is_reached |= score.is_feasible() && aside.target.is_some_and(|target| score.value() <= target);
            return self.revoke();
        }
        if self.best <= score && !self.trace.is_empty() {
            return;
        }
        self.best = score;
        let point = TracePoint::new(self.evaluations(), self.rules.clock.seconds(), score);
        match &mut self.trace[..] {
            [.., before, last] if last.evaluations as f64 <= before.evaluations as f64 * TRACE_SPACING => *last = point,
            _ => self.trace.push(point),
        }
        if let Some(observer) = self.rules.observer {
            observer.improved(&self.progress(point.seconds));
        }
        if let Some(reason) = self.rules.satisfied_by(score, evaluate) {
            self.revoke();
            self.stopped_by = Some(reason);
            self.rules.finished.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
        }
    }

    fn progress(&self, seconds: f64) -> Progress {
        let evaluations = self.evaluations();
        Progress {
            island: self.island,
            evaluations,
            seconds,
            fraction: self.whole.fraction(evaluations, || seconds),
            best: self.best,
        }
    }
}

impl Rules<'_> {
    fn satisfied_by(&self, score: Score, evaluate: impl FnOnce() -> Score) -> Option<StoppedBy> {
        let reaches = |score: Score, level: f64| score.is_feasible() && score.value() <= level;
        if self.stop.target.is_some_and(|target| reaches(score, target)) {
            return Some(StoppedBy::Target);
        }
        let bound = self.bound?;
        let is_near = reaches(score, bound + rounding(bound, DRIFT.max(self.decisions)));
        (is_near && reaches(evaluate(), bound + rounding(bound, self.decisions))).then_some(StoppedBy::Bound)
    }
}

impl Window {
    fn exhausted(&self, evaluations: u64, now: f64) -> Option<StoppedBy> {
        if self.evaluations.is_some_and(|(_, to)| evaluations >= to) {
            Some(StoppedBy::Evaluations)
        } else {
            self.seconds.is_some_and(|(_, to)| now >= to).then_some(StoppedBy::Time)
        }
    }

    fn fraction(&self, evaluations: u64, now: impl FnOnce() -> f64) -> Option<f64> {
        let (spent, length) = match (self.evaluations, self.seconds) {
            (Some((from, to)), _) => ((evaluations - from) as f64, (to - from) as f64),
            (None, Some((from, to))) => (now() - from, to - from),
            (None, None) => return None,
        };
        Some(if spent < length { (spent / length).max(0.0) } else { 1.0 })
    }
}
