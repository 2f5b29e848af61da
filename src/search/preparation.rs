//! What a problem works out before the search: starting solutions and a bound.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Encoding, Genome, Guide, Init, Problem, Rng, Score, Scored, Seed, Settings};

/// An evaluation that takes more than this share of a time limit must be allowed for.
pub(super) const SLOW_EVALUATION: f64 = 0.04;

/// A search's time limit and cancel flag.
#[derive(Clone, Debug)]
pub struct Clock {
    pub(super) start: Instant,
    pub(super) limit: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
}

impl Clock {
    /// A clock that starts now.
    pub fn start(settings: &Settings<'_>) -> Self {
        Self { start: Instant::now(), limit: settings.stop.time, cancel: settings.cancel.clone() }
    }

    /// The time since it started.
    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Whether the search was cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Whether more than `share` of the time is gone, or the search was cancelled.
    pub fn is_past(&self, share: f64) -> bool {
        self.is_cancelled() || self.limit.is_some_and(|limit| self.seconds() > share * limit.as_secs_f64())
    }
}

/// Collects what [`Problem::prepare`] offers.
pub struct Preparation<'a, P: Problem> {
    problem: &'a P,
    clock: &'a Clock,
    init: Init,
    guide: Guide,
    pub(super) starts: Vec<Scored<Genome<P>>>,
    /// The heuristic that made each start, if it has a name.
    names: Vec<Option<&'static str>>,
    pub(super) bound: Option<f64>,
    /// How long the last start took to evaluate.
    pub(super) evaluation_seconds: f64,
}

impl<'a, P: Problem> Preparation<'a, P> {
    pub(super) fn new(problem: &'a P, clock: &'a Clock, init: Init, guide: Guide) -> Self {
        Self {
            problem,
            clock,
            init,
            guide,
            starts: Vec::new(),
            names: Vec::new(),
            bound: None,
            evaluation_seconds: 0.0,
        }
    }

    /// The search's clock. Long work should watch it, and give up once a first solution exists.
    pub fn clock(&self) -> &'a Clock {
        self.clock
    }

    /// Whether the problem may steer this search.
    pub fn guide(&self) -> Guide {
        self.guide
    }

    /// Whether another start is worth building: none is under `init: random`, and only a first one
    /// when the time is up.
    pub fn wants_start(&self) -> bool {
        self.init == Init::Heuristic && (self.starts.is_empty() || !self.clock.is_past(1.0) && self.can_evaluate())
    }

    /// False where evaluations take much of the time limit, and another would pass it.
    fn can_evaluate(&self) -> bool {
        let share = self.clock.limit.map_or(0.0, |limit| self.evaluation_seconds / limit.as_secs_f64());
        !(share > SLOW_EVALUATION && self.clock.is_past(1.0 - share))
    }

    /// The best start so far.
    pub fn best(&self) -> Option<&Scored<Genome<P>>> {
        self.starts.first()
    }

    /// The starts so far, best first.
    pub fn starts(&self) -> &[Scored<Genome<P>>] {
        &self.starts
    }

    /// Offers a start. `build` runs only if one is wanted, and may give up. Returns its score.
    pub fn start(&mut self, build: impl FnOnce() -> Option<Genome<P>>) -> Option<Score> {
        let genome = self.wants_start().then(build).flatten().filter(|_| self.can_evaluate())?;
        Some(self.keep(genome, None))
    }

    /// Offers a start from a named heuristic. The result's gain is measured against the best of these.
    pub fn heuristic(&mut self, name: &'static str, build: impl FnOnce() -> Option<Genome<P>>) {
        if let Some(genome) = self.wants_start().then(build).flatten() {
            self.keep(genome, Some(name));
        }
    }

    /// States that no feasible solution has a lower objective. With several objectives it is not used.
    pub fn bound(&mut self, bound: f64) {
        self.bound =
            Some(self.bound.map_or(bound, |known| known.max(bound))).filter(|_| self.problem.objectives() == 1);
    }

    /// Offers the starts of another problem on the same encoding, such as one that this one wraps.
    /// They are scored anew, and the other's bound is left out.
    pub fn inherit<Q: Problem<Encoding = P::Encoding>>(&mut self, other: &Q) {
        for (start, name) in self.starts_of(other) {
            self.keep(start.genome, name);
        }
    }

    /// Another problem's starts, best first, each with the name of its heuristic if it has one.
    pub(crate) fn starts_of<Q: Problem>(&self, other: &Q) -> Vec<(Scored<Genome<Q>>, Option<&'static str>)> {
        let mut theirs = Preparation::new(other, self.clock, self.init, self.guide);
        other.prepare(&mut theirs);
        theirs.starts.into_iter().zip(theirs.names).collect()
    }

    /// Takes what the problem offers. An only solution is its own bound.
    pub(super) fn complete(&mut self) {
        let problem = self.problem;
        problem.prepare(self);
        if problem.encoding().is_singleton() {
            let score = self.keep(problem.encoding().random(&mut Rng::new(Seed::default())), None);
            if score.is_feasible() && problem.singleton_is_optimal() {
                self.bound(score.value());
            }
        }
    }

    /// The best of the named heuristics.
    pub(super) fn baseline(&self) -> Option<(&'static str, Score)> {
        self.names.iter().zip(&self.starts).find_map(|(name, start)| Some(((*name)?, start.score)))
    }

    pub(super) fn keep(&mut self, genome: Genome<P>, name: Option<&'static str>) -> Score {
        let began = self.clock.seconds();
        let score = self.problem.evaluate(&genome);
        self.evaluation_seconds = self.clock.seconds() - began;
        match self.starts.iter().position(|start| start.score == score && start.genome == genome) {
            Some(known) => self.names[known] = self.names[known].or(name),
            None => {
                let position = self.starts.partition_point(|start| start.score <= score);
                self.starts.insert(position, Scored { genome, score });
                self.names.insert(position, name);
            }
        }
        score
    }
}
