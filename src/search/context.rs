//! Everything that a solver gets: the problem, the budget, starts, randomness, and a place for its best.

use std::sync::Mutex;

use super::meter::Meter;
use super::{Cursor, Encoding, Genome, Guide, Init, Operators, Problem, Rng, Score, Scored, Seed, Walk};

/// What the islands of one search are given.
pub(super) struct Common<'a, P: Problem> {
    pub problem: &'a P,
    pub starts: &'a [Scored<Genome<P>>],
    pub init: Init,
    pub guide: Guide,
    pub operators: &'a Operators,
    /// The best of all islands. None unless they may cooperate, which makes a run unrepeatable.
    pub shared_best: Option<Mutex<Option<Scored<Genome<P>>>>>,
}

/// One island's view of a search.
///
/// A solver calls [`proceed`](Self::proceed) before each evaluation, returns when that says no, and
/// [`offer`](Self::offer)s what it finds.
pub struct Context<'a, P: Problem> {
    /// This island's random stream.
    pub rng: Rng,
    problem: &'a P,
    common: &'a Common<'a, P>,
    pub(super) meter: Meter<'a>,
    pub(super) best: Scored<Genome<P>>,
    pub(super) front: Vec<Scored<Genome<P>>>,
    revision: u64,
}

impl<'a, P: Problem> Context<'a, P> {
    pub(super) fn new(common: &'a Common<'a, P>, mut meter: Meter<'a>, seed: Seed) -> Self {
        let (problem, mut rng) = (common.problem, Rng::new(seed));
        let best = common.starts.first().cloned().unwrap_or_else(|| {
            meter.charge(1);
            let genome = problem.encoding().random(&mut rng);
            Scored { score: problem.evaluate(&genome), genome }
        });
        meter.record(best.score, || best.score);
        Self { rng, problem, common, meter, best, front: Vec::new(), revision: 0 }
    }

    /// The problem.
    #[inline]
    pub fn problem(&self) -> &'a P {
        self.problem
    }

    /// Its encoding.
    #[inline]
    pub fn encoding(&self) -> &'a P::Encoding {
        self.problem.encoding()
    }

    /// Whether the search starts from heuristics.
    pub fn init(&self) -> Init {
        self.common.init
    }

    /// Whether the problem may steer.
    pub fn guide(&self) -> Guide {
        self.common.guide
    }

    /// The operators registered by name.
    pub fn operators(&self) -> &'a Operators {
        self.common.operators
    }

    /// The warm start and the heuristics' solutions, best first. There may be none.
    pub fn starts(&self) -> &'a [Scored<Genome<P>>] {
        self.common.starts
    }

    /// The problem's lower bound.
    pub fn bound(&self) -> Option<f64> {
        self.meter.rules.bound
    }

    /// The best solution so far. At first it is the best start, or else a random solution.
    #[inline]
    pub fn best(&self) -> &Scored<Genome<P>> {
        &self.best
    }

    /// The problem's cursor at `start`.
    pub fn cursor(&self, start: Genome<P>) -> impl Cursor<P> + use<'a, P> {
        self.problem.cursor(start, self.guide())
    }

    /// A walk from the best solution.
    pub fn walk(&mut self) -> Walk<P, impl Cursor<P> + use<'a, P>> {
        Walk::new(self.cursor(self.best.genome.clone()), self)
    }

    /// Counts one evaluation, or says that the search is over.
    #[inline]
    pub fn proceed(&mut self) -> bool {
        self.meter.proceed()
    }

    /// Whether the search may go on. It reads the clock and counts nothing: for work between
    /// evaluations, and before evaluations that are much slower than the last ones.
    pub fn is_running(&mut self) -> bool {
        self.meter.enter(self.meter.window);
        self.meter.poll()
    }

    /// Counts evaluations made in bulk. Keep them within [`remaining`](Self::remaining).
    #[inline]
    pub fn charge(&mut self, evaluations: u64) {
        self.meter.charge(evaluations);
    }

    /// The evaluations so far.
    #[inline]
    pub fn evaluations(&self) -> u64 {
        self.meter.evaluations()
    }

    /// The evaluations left; `u64::MAX` without an evaluation budget.
    #[inline]
    pub fn remaining(&self) -> u64 {
        self.meter.remaining()
    }

    /// The share of the budget that is spent: by evaluations, else by the clock, else unknown.
    pub fn progress(&self) -> Option<f64> {
        self.meter.fraction()
    }

    /// Keeps a solution if it is the best so far, and says whether it is.
    #[inline]
    pub fn offer(&mut self, genome: &Genome<P>, score: Score) -> bool {
        let improved = score < self.best.score;
        if improved {
            self.improve(score, |best| best.clone_from(genome));
        }
        improved
    }

    #[cold]
    pub(super) fn improve(&mut self, score: Score, update: impl FnOnce(&mut Genome<P>)) {
        update(&mut self.best.genome);
        self.best.score = score;
        self.revision += 1;
        self.meter.record(score, || self.problem.evaluate(&self.best.genome));
    }

    /// Changes whenever the best genome does.
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// Reports the trade-offs found for several objectives.
    pub fn report_front(&mut self, front: Vec<Scored<Genome<P>>>) {
        self.front = front;
    }

    /// Under a clock, trades best solutions with the other islands. Says whether theirs was better.
    pub fn exchange(&mut self) -> bool {
        let Some(Ok(mut shared)) = self.common.shared_best.as_ref().map(Mutex::lock) else { return false };
        match &*shared {
            Some(theirs) if theirs.score <= self.best.score => self.offer(&theirs.genome, theirs.score),
            _ => {
                *shared = Some(self.best.clone());
                false
            }
        }
    }

    /// Runs `work` on a `share` of the budget that is left, or on `unbudgeted` evaluations where no
    /// clock or count limits the search. Inside, the portion looks like the whole budget.
    pub fn portion<T>(&mut self, share: f64, unbudgeted: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let window = self.meter.window;
        self.meter.narrow(share, unbudgeted);
        let result = work(self);
        self.meter.enter(window);
        result
    }

    /// Searches another encoding of the same problem from `start`, on this budget, and returns its
    /// best genome. The two must score alike; offer the result back once it is converted.
    pub fn stage<Q: Problem>(
        &mut self,
        other: &Q,
        start: Genome<Q>,
        work: impl FnOnce(&mut Context<'_, Q>),
    ) -> Genome<Q> {
        let starts = [Scored { score: other.evaluate(&start), genome: start }];
        let Common { init, guide, operators, .. } = *self.common;
        let common = Common { problem: other, starts: &starts, init, guide, operators, shared_best: None };
        let mut inner = Context::new(&common, self.meter.clone(), Seed(self.rng.bits()));
        work(&mut inner);
        self.meter.resume(inner.meter);
        inner.best.genome
    }
}
