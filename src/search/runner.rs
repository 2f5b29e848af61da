//! Runs a solver on a problem: preparation, islands, and the final answer.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::context::Common;
use super::islands::Islands;
use super::meter::{Meter, Rules};
use super::pareto::non_dominated;
use super::{
    Clock, Context, Encoding, Genome, Guide, Init, Observer, Operators, Outcome, Preparation, Problem, Score, Scored,
    Seed, Solver, Stop, StoppedBy, all_bounds, can_guide,
};
use crate::error::ensure;
use crate::{Error, Result};

/// The budget of a search whose only stop rule is a target that the bound rules out.
const UNREACHABLE_EVALUATIONS: u64 = 200_000;
const UNREACHABLE_TIME: Duration = Duration::from_secs(2);

/// How a search is run, whatever its problem and solver.
#[derive(Clone, Default)]
pub struct Settings<'a> {
    /// When it ends.
    pub stop: Stop,
    /// Its seed.
    pub seed: Seed,
    /// Where it starts.
    pub init: Init,
    /// Whether the problem steers.
    pub guide: Guide,
    /// The most threads to use; 0 counts as 1.
    pub threads: usize,
    /// The number of parallel searches. By default it is `threads` under a clock alone and otherwise
    /// 1, so that the thread count never changes a result that can repeat.
    pub islands: Option<usize>,
    /// Told of progress.
    pub observer: Option<&'a dyn Observer>,
    /// Setting this flag ends the search with its best solution so far.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Operators that solvers can look up by name.
    pub operators: Operators,
    /// Whether the answer will be read in full. It always can be; a problem may then spend memory to give it sooner.
    pub read_in_full: bool,
}

/// A search, ready to run.
///
/// ```
/// use metasched::encodings::Assignment;
/// use metasched::search::{Problem, Score, Search, Seed, Stop};
/// use metasched::solvers::Annealing;
///
/// struct Zeros(Assignment);
///
/// impl Problem for Zeros {
///     type Encoding = Assignment;
///
///     fn encoding(&self) -> &Assignment {
///         &self.0
///     }
///
///     fn evaluate(&self, genome: &Vec<u16>) -> Score {
///         Score::new(genome.iter().map(|&gene| f64::from(gene)).sum())
///     }
/// }
///
/// let problem = Zeros(Assignment::new(8, 3));
/// let outcome = Search::new(&problem, Stop::evaluations(5000)).seed(Seed(7)).run(&Annealing::default())?;
/// assert_eq!(outcome.best, [0; 8]);
/// # Ok::<(), metasched::Error>(())
/// ```
pub struct Search<'a, P: Problem> {
    problem: &'a P,
    settings: Settings<'a>,
    warm_starts: Vec<Genome<P>>,
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search on one thread, from the problem's heuristics and with its guidance.
    pub fn new(problem: &'a P, stop: Stop) -> Self {
        Self::with(problem, Settings { stop, ..Settings::default() })
    }

    /// A search with any settings.
    pub fn with(problem: &'a P, settings: Settings<'a>) -> Self {
        Self { problem, settings, warm_starts: Vec::new() }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(mut self, seed: Seed) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets the most threads to use.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Sets where the search starts.
    #[must_use]
    pub fn init(mut self, init: Init) -> Self {
        self.settings.init = init;
        self
    }

    /// Sets whether the problem steers.
    #[must_use]
    pub fn guide(mut self, guide: Guide) -> Self {
        self.settings.guide = guide;
        self
    }

    /// Registers an operator, for a solver's parameters to name. See [`operators`](crate::solvers::operators).
    #[must_use]
    pub fn operator<T: Any + Send + Sync>(mut self, name: &str, operator: T) -> Self {
        self.settings.operators.insert(name, operator);
        self
    }

    /// Adds a warm start. The result is never worse than it.
    #[must_use]
    pub fn start(mut self, genome: Genome<P>) -> Self {
        self.warm_starts.push(genome);
        self
    }

    /// The problem's bound alone, with no search.
    pub fn bound(self) -> Option<f64> {
        let clock = Clock::start(&self.settings);
        let mut preparation = Preparation::new(self.problem, &clock, Init::Random, Guide::None);
        preparation.complete();
        preparation.bound
    }

    /// Refuses what [`run`](Self::run) would refuse, without searching.
    pub fn accept<S: Solver>(&self, solver: &S) -> Result<()> {
        let (objectives, most) = (self.problem.objectives(), Score::MAX_OBJECTIVES);
        ensure(
            (1..=most).contains(&objectives),
            format_args!("a problem has 1 to {most} objectives, not {objectives}"),
        )?;
        ensure(
            S::PARETO || objectives == 1,
            format_args!("solver `{}` takes one objective; a front needs `nsga2` or `auto`", S::NAME),
        )?;
        let suits = if S::VECTORS { all_bounds(self.problem.encoding()).map(drop) } else { Ok(()) };
        let valid = suits.and_then(|()| solver.validate(self.problem, &self.settings.operators));
        valid.map_err(|error| error.about(format_args!("solver `{}`", S::NAME)))?;
        Islands::new(&self.settings).map(drop)
    }

    /// Runs `solver`.
    pub fn run<S: Solver>(mut self, solver: &S) -> Result<Outcome<Genome<P>>> {
        self.accept(solver)?;
        if S::BLIND {
            (self.settings.init, self.settings.guide) = (Init::Random, Guide::None);
        }
        self.run_islands(&|context| solver.search(context))
    }

    /// Takes the solver as `dyn`, so that this is compiled once for each problem.
    fn run_islands(self, search: &(dyn Fn(&mut Context<'_, P>) + Sync)) -> Result<Outcome<Genome<P>>> {
        let Self { problem, settings, warm_starts } = self;
        let Settings { seed, init, guide, observer, ref operators, .. } = settings;
        let (clock, mut split) = (Clock::start(&settings), Islands::new(&settings)?);

        let mut preparation = Preparation::new(problem, &clock, init, guide);
        warm_starts.into_iter().for_each(|genome| _ = preparation.keep(genome, None));
        let (warm_start, warm_starts) = (preparation.best().cloned(), preparation.starts.len());
        preparation.complete();
        let baseline = preparation.baseline();
        let has_heuristics = init == Init::Heuristic && (baseline.is_some() || preparation.starts.len() > warm_starts);
        let Preparation { starts, bound, evaluation_seconds, .. } = preparation;

        let (decisions, prepared_at) = (problem.encoding().decisions(), clock.seconds());
        let is_unreachable = bound.is_some_and(|bound| split.stop.never_holds(bound, decisions));
        if is_unreachable {
            let time = Some(clock.start.elapsed() + UNREACHABLE_TIME);
            split.stop = Stop { time, ..Stop::evaluations(UNREACHABLE_EVALUATIONS) };
        }
        let (cooperate, is_singleton) =
            (split.stop.is_by_clock() && split.count > 1, problem.encoding().is_singleton());
        let finished = (cooperate || is_singleton).then(|| AtomicBool::new(is_singleton));
        let rules = Rules { stop: split.stop.ending(), bound, decisions, clock: &clock, observer, finished };
        let shared_best = cooperate.then(Mutex::default);
        let common =
            Common { problem, starts: &starts, warm_start: warm_start.as_ref(), init, guide, operators, shared_best };
        let mut islands = split.map(|island| {
            let meter = Meter::new(&rules, island, split.window(island, prepared_at, evaluation_seconds));
            let mut context = Context::new(&common, meter, seed.stream(island as u64));
            if is_singleton {
                context.take_start();
            }
            if !is_singleton || problem.objectives() > 1 {
                search(&mut context);
            }
            context.is_running();
            context
        })?;

        let evaluations: u64 = islands.iter().map(Context::evaluations).sum();
        let reasons = || islands.iter().filter_map(|island| island.meter.stopped_by);
        let stopped_by = match reasons().find(|&reason| reason != StoppedBy::Done) {
            reason if is_unreachable && reason != Some(StoppedBy::Interrupt) => StoppedBy::Unreachable,
            reason => reason.unwrap_or(StoppedBy::Done),
        };
        let took_start = islands.iter().any(|island| island.took_start);
        let asked_guide = islands.iter().any(|island| island.asked_guide.load(Ordering::Relaxed));
        let start = islands.iter().filter_map(|island| island.start).min_by(Score::total_cmp);
        // Deltas can drift or be wrong, so the answer comes from a full evaluation.
        let check = |genome: Genome<P>, checked: Option<Score>| {
            let known = checked.or_else(|| starts.iter().find(|start| start.genome == genome).map(|start| start.score));
            Scored { score: known.unwrap_or_else(|| problem.evaluate(&genome)), genome }
        };
        let points = islands.iter_mut().flat_map(|island| std::mem::take(&mut island.front));
        let front = non_dominated(points.map(|point| check(point.genome, None)).collect(), |point| point.score);
        let winner = islands.into_iter().min_by(|a, b| a.to_beat.total_cmp(&b.to_beat));
        let Context { best, checked, meter, mut rng, .. } = winner.ok_or_else(|| Error::new("no island ran"))?;
        let best = check(best.map_or_else(|| problem.encoding().random(&mut rng), |best| best.genome), checked);
        let credited = if took_start { starts.first() } else { warm_start.as_ref() };
        let best = credited.filter(|start| start.score < best.score).cloned().unwrap_or(best);
        let mut trace = meter.trace;
        trace.iter_mut().for_each(|point| point.evaluations = evaluations.min(point.evaluations * split.count as u64));
        Ok(Outcome {
            best: best.genome,
            score: best.score,
            front,
            bound,
            baseline: baseline.filter(|_| took_start),
            start: start.unwrap_or(best.score),
            init: if took_start && has_heuristics { Init::Heuristic } else { Init::Random },
            guide: if asked_guide && can_guide(problem) { guide } else { Guide::None },
            evaluations,
            seconds: clock.seconds(),
            stopped_by,
            islands: split.count,
            trace,
        })
    }
}
