//! Everything that a solver gets: the problem, the budget, starts, randomness, and a place for its best.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use super::meter::{Aside, Meter};
use super::{Cursor, Encoding, Genome, Guide, Init, Operators, Problem, Rng, Score, Scored, Seed, Vectors, Walk};

/// What the islands of one search are given.
pub(super) struct Common<'a, P: Problem> {
    pub problem: &'a P,
    pub starts: &'a [Scored<Genome<P>>],
    /// The one of them that counts whether or not the solver looks at it.
    pub warm_start: Option<&'a Scored<Genome<P>>>,
    pub init: Init,
    pub guide: Guide,
    pub operators: &'a Operators,
    /// The best of all islands. None unless they may cooperate, which makes a run unrepeatable.
    pub shared_best: Option<Mutex<Option<Scored<Genome<P>>>>>,
}

/// One island's view of a search.
///
/// A solver calls [`proceed`](Self::proceed) before each evaluation, returns when that says no, and
/// [`offer`](Self::offer)s what it finds. It is credited with those solutions alone, until it takes up the
/// heuristics' starts by calling [`best`](Self::best), [`walk`](Self::walk) or [`starts`](Self::starts).
pub struct Context<'a, P: Problem> {
    /// This island's random stream.
    pub rng: Rng,
    problem: &'a P,
    common: &'a Common<'a, P>,
    pub(super) meter: Meter<'a>,
    pub(super) best: Option<Scored<Genome<P>>>,
    /// The score of `best`, or the worst.
    pub(super) to_beat: Score,
    /// The score of `best` from a full evaluation, if a proof took one.
    pub(super) checked: Option<Score>,
    pub(super) front: Vec<Scored<Genome<P>>>,
    /// The score of the start that was taken up, or else of the first solution.
    pub(super) start: Option<Score>,
    pub(super) took_start: bool,
    pub(super) asked_guide: AtomicBool,
    /// A start was handed out through a shared reference, and is yet to be entered as the best.
    asked_start: AtomicBool,
    /// That start, if it had to be drawn at random, and the evaluations that it took.
    drawn: OnceLock<(Scored<Genome<P>>, u64)>,
    revision: u64,
}

impl<'a, P: Problem> Context<'a, P> {
    pub(super) fn new(common: &'a Common<'a, P>, meter: Meter<'a>, seed: Seed) -> Self {
        let mut context = Self {
            rng: Rng::new(seed),
            problem: common.problem,
            common,
            meter,
            best: None,
            to_beat: Score::WORST,
            checked: None,
            front: Vec::new(),
            start: None,
            took_start: false,
            asked_guide: AtomicBool::new(false),
            asked_start: AtomicBool::new(false),
            drawn: OnceLock::new(),
            revision: 0,
        };
        common.warm_start.into_iter().for_each(|start| context.begin_at(start));
        context
    }

    /// Takes up the best start, or else a random solution, and says whether the search may go on.
    pub(crate) fn take_start(&mut self) -> bool {
        self.enter_start();
        self.is_running()
    }

    #[cold]
    fn enter_start(&mut self) {
        *self.asked_start.get_mut() = false;
        if let Some(start) = self.common.starts.first() {
            if !std::mem::replace(&mut self.took_start, true) {
                self.begin_at(start);
            }
        } else if self.best.is_none() {
            let mut rng = self.rng.clone();
            let (start, evaluations) = self.drawn.take().unwrap_or_else(|| self.draw(&mut rng));
            self.rng = rng;
            self.meter.charge(evaluations);
            self.begin_at(&start);
        }
    }

    /// Enters a start that was handed out through a shared reference.
    #[inline]
    fn settle(&mut self) {
        if *self.asked_start.get_mut() {
            self.enter_start();
        }
    }

    /// A random solution, priced if the budget allows, and the evaluations that it took.
    fn draw(&self, rng: &mut Rng) -> (Scored<Genome<P>>, u64) {
        let (genome, is_priced) = (self.encoding().random(rng), self.meter.remaining() > 0);
        let score = if is_priced { self.problem.evaluate(&genome).comparable() } else { Score::WORST };
        (Scored { genome, score }, is_priced.into())
    }

    fn begin_at(&mut self, start: &Scored<Genome<P>>) {
        self.start = Some(start.score);
        if start.score < self.to_beat || self.best.is_none() {
            (self.best, self.to_beat, self.checked) = (Some(start.clone()), start.score, None);
            self.revision += 1;
            self.meter.record(start.score, || start.score);
        }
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
        self.asked_guide.store(true, Ordering::Relaxed);
        self.common.guide
    }

    /// The operators registered by name.
    pub fn operators(&self) -> &'a Operators {
        self.common.operators
    }

    /// The warm start and the heuristics' solutions, best first. There may be none. This takes them up.
    pub fn starts(&self) -> &'a [Scored<Genome<P>>] {
        self.asked_start.fetch_or(!self.took_start && !self.common.starts.is_empty(), Ordering::Relaxed);
        self.common.starts
    }

    /// The problem's lower bound.
    pub fn bound(&self) -> Option<f64> {
        self.meter.rules.bound
    }

    /// The best solution so far. This takes up the starts; with none, it is at first a random solution.
    pub fn best(&self) -> &Scored<Genome<P>> {
        match (&self.best, self.starts().first()) {
            (Some(best), Some(start)) if start.score < best.score => start,
            (Some(best), _) | (None, Some(best)) => best,
            (None, None) => {
                self.asked_start.store(true, Ordering::Relaxed);
                // From a stream of its own, as this island's cannot move on here.
                &self.drawn.get_or_init(|| self.draw(&mut Rng::new(Seed(self.rng.clone().bits())))).0
            }
        }
    }

    /// The problem's cursor at `start`. Anywhere but at the best solution that is an evaluation, so call
    /// [`proceed`](Self::proceed) first.
    pub fn cursor(&self, start: Genome<P>) -> impl Cursor<P> + use<'a, P> {
        let solutions = self.best.iter().chain(self.drawn.get().map(|(drawn, _)| drawn)).chain(self.common.starts);
        let known = { solutions }.find(|known| known.genome == start).map(|known| known.score);
        let mut cursor = self.problem.cursor(start, self.guide());
        known.into_iter().for_each(|score| cursor.assume(score));
        cursor
    }

    /// A walk from the [best](Self::best) solution.
    pub fn walk(&mut self) -> Walk<P, impl Cursor<P> + use<'a, P>> {
        self.enter_start();
        Walk::new(self.cursor(self.best().genome.clone()), self)
    }

    /// The problem as a box of real vectors, which is the same type for every problem.
    ///
    /// # Panics
    ///
    /// If the encoding has no [bounds](Encoding::bounds). Set [`Solver::VECTORS`](super::Solver::VECTORS) to have
    /// such a problem refused before the search.
    pub fn vectors(&mut self) -> Vectors<'_> {
        Vectors::new(self)
    }

    /// Counts, prices and offers a whole population, in [one call](Problem::evaluate_batch) if the problem can.
    /// Those past the end of the search are not priced, and get [`Score::WORST`].
    pub fn evaluate_all(&mut self, genomes: &[Genome<P>]) -> Vec<Score> {
        let most = usize::try_from(self.remaining()).unwrap_or(usize::MAX);
        let within = &genomes[..if self.goes_on() { genomes.len().min(most) } else { 0 }];
        let batch = if within.is_empty() { None } else { self.problem.evaluate_batch(within) };
        assert!(
            batch.as_ref().is_none_or(|batch| batch.len() == within.len()),
            "a batch needs a score for each genome"
        );
        let mut scores = vec![Score::WORST; genomes.len()];
        for (index, genome) in within.iter().enumerate() {
            let score = match &batch {
                Some(batch) => {
                    self.charge(1);
                    batch[index]
                }
                None if self.proceed() => self.problem.evaluate(genome),
                None => break,
            };
            scores[index] = score.comparable();
            self.offer(genome, scores[index]);
        }
        scores
    }

    /// Counts one evaluation, or says that the search is over.
    #[inline]
    pub fn proceed(&mut self) -> bool {
        self.settle();
        self.meter.proceed()
    }

    /// Whether the search may go on. It reads the clock and counts nothing: for work between
    /// evaluations, and before evaluations that are much slower than the last ones.
    pub fn is_running(&mut self) -> bool {
        self.settle();
        self.meter.enter(self.meter.window);
        self.meter.poll()
    }

    /// Whether [`proceed`](Self::proceed) would say yes. It seldom reads the clock.
    pub(super) fn goes_on(&mut self) -> bool {
        self.settle();
        self.meter.goes_on()
    }

    /// Counts evaluations made in bulk. Keep them within [`remaining`](Self::remaining).
    #[inline]
    pub fn charge(&mut self, evaluations: u64) {
        self.meter.charge(evaluations);
    }

    /// The evaluations so far.
    #[inline]
    pub fn evaluations(&self) -> u64 {
        self.meter.evaluations() + self.unsettled()
    }

    /// The evaluations left; `u64::MAX` without an evaluation budget.
    #[inline]
    pub fn remaining(&self) -> u64 {
        self.meter.remaining().saturating_sub(self.unsettled())
    }

    #[inline]
    fn unsettled(&self) -> u64 {
        self.drawn.get().map_or(0, |&(_, evaluations)| evaluations)
    }

    /// The share of the budget that is spent: by evaluations, else by the clock, else unknown.
    pub fn progress(&self) -> Option<f64> {
        self.meter.fraction()
    }

    /// Keeps a solution if it is the best so far, and says whether it is.
    #[inline]
    pub fn offer(&mut self, genome: &Genome<P>, score: Score) -> bool {
        score < self.to_beat && self.improve(genome, score, |best, _| best.clone_from(genome))
    }

    /// `update` turns the best genome, whose [revision](Self::revision) it is given, into `genome`.
    #[cold]
    pub(super) fn improve(
        &mut self,
        genome: &Genome<P>,
        score: Score,
        update: impl FnOnce(&mut Genome<P>, u64),
    ) -> bool {
        self.settle();
        let score = score.comparable();
        let improved = score < self.to_beat;
        if improved {
            match &mut self.best {
                Some(best) => {
                    update(&mut best.genome, self.revision);
                    best.score = score;
                }
                None => (self.best, self.start) = (Some(Scored { genome: genome.clone(), score }), Some(score)),
            }
            (self.to_beat, self.checked) = (score, None);
            self.revision += 1;
            self.meter.record(score, || *self.checked.insert(self.problem.evaluate(genome)));
        }
        improved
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
        self.settle();
        let Some(Ok(mut shared)) = self.common.shared_best.as_ref().map(Mutex::lock) else { return false };
        match &*shared {
            Some(theirs) if theirs.score <= self.to_beat => self.offer(&theirs.genome, theirs.score),
            _ => {
                shared.clone_from(&self.best);
                false
            }
        }
    }

    /// Runs `work` on a `share` of the budget that is left, or on `unbudgeted` evaluations where no
    /// clock or count limits the search. Inside, the portion looks like the whole budget.
    pub fn portion<T>(&mut self, share: f64, unbudgeted: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.settle();
        let window = self.meter.window;
        self.meter.narrow(share, unbudgeted);
        let result = work(self);
        self.settle();
        self.meter.enter(window);
        result
    }

    /// Searches another encoding of the same problem from `start`, on this budget, and returns its
    /// best genome. The two must score alike; offer the result back once it is converted. Pricing `start`
    /// is an evaluation.
    pub fn stage<Q: Problem>(
        &mut self,
        other: &Q,
        start: Genome<Q>,
        work: impl FnOnce(&mut Context<'_, Q>),
    ) -> Genome<Q> {
        if !self.proceed() {
            return start;
        }
        let starts = [Scored { score: other.evaluate(&start), genome: start }];
        let (Common { init, guide, operators, .. }, warm_start) = (self.common, starts.first());
        let (init, guide) = (*init, *guide);
        let common = Common { problem: other, starts: &starts, warm_start, init, guide, operators, shared_best: None };
        let mut inner = Context::new(&common, self.meter.clone(), Seed(self.rng.bits()));
        work(&mut inner);
        let best = inner.best().genome.clone();
        *self.asked_guide.get_mut() |= inner.asked_guide.into_inner();
        self.meter.resume(inner.meter);
        best
    }

    /// The same for a problem that scores in its own way. It ends early at a feasible `target`.
    pub(crate) fn aside<Q: Problem>(
        &mut self,
        other: &Q,
        start: Genome<Q>,
        target: Option<f64>,
        work: impl FnOnce(&mut Context<'_, Q>),
    ) -> Genome<Q> {
        self.settle();
        let outer = self.meter.aside.replace(Aside { target, is_reached: false });
        let best = self.stage(other, start, work);
        self.meter.aside = outer;
        best
    }
}
