//! Stop rules, islands, observers and starts.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use metasched::encodings::Assignment;
use metasched::search::*;
use metasched::solvers::{Genetic, Random};

use crate::problems::Dials;

const HOUR: Duration = Duration::from_secs(3600);

fn run(problem: &Dials, stop: Stop) -> Outcome<Vec<u16>> {
    Genetic::default().solve(problem, stop, Seed(1))
}

#[test]
fn every_evaluation_is_counted() {
    for islands in [1, 3] {
        let dials = Dials::new(10, 4);
        let settings = Settings { stop: Stop::evaluations(1000), islands: Some(islands), ..Settings::default() };
        assert_eq!(Search::with(&dials, settings).run(&Random::default()).unwrap().evaluations, 1000);
        // The answer is evaluated once more, as a check.
        assert_eq!(dials.evaluated.into_inner(), 1000 + 1);
    }
}

#[test]
fn a_target_stops_at_the_evaluation_that_reaches_it() {
    let outcome = run(&Dials::new(30, 6), Stop { target: Some(20.0), ..Stop::after(HOUR) });
    assert_eq!(outcome.stopped_by, StoppedBy::Target);
    assert!(outcome.score.value() <= 20.0);
    assert!(run(&Dials::new(30, 6), Stop::evaluations(outcome.evaluations - 1)).score.value() > 20.0);
}

#[test]
fn a_stall_counts_from_the_last_improvement() {
    let outcome = run(&Dials::new(10, 4), Stop { stall: Some(Stall::Evaluations(500)), ..Stop::default() });
    assert_eq!(outcome.stopped_by, StoppedBy::Stall);
    assert_eq!(outcome.evaluations, outcome.trace.last().unwrap().evaluations + 500);

    let outcome =
        run(&Dials::new(4, 2), Stop { stall: Some(Stall::Time(Duration::from_millis(20))), ..Stop::default() });
    assert_eq!(outcome.stopped_by, StoppedBy::Stall);
    assert!(outcome.seconds >= outcome.trace.last().unwrap().seconds + 0.02);
}

#[test]
fn the_clock_stops_a_search_and_no_time_still_gives_an_answer() {
    let outcome = run(&Dials::new(10, 4), Stop::after(Duration::from_millis(20)));
    assert!(outcome.stopped_by == StoppedBy::Time && outcome.seconds >= 0.02);
    let outcome = run(&Dials::new(10, 4), Stop::after(Duration::ZERO));
    assert_eq!((outcome.stopped_by, outcome.evaluations, outcome.best.len()), (StoppedBy::Time, 1, 10));
}

#[test]
fn the_bound_stops_every_island() {
    let mut dials = Dials::new(10, 4);
    dials.bound = Some(0.0);
    let outcome = Search::new(&dials, Stop::after(HOUR)).threads(2).run(&Genetic::default()).unwrap();
    assert_eq!((outcome.stopped_by, outcome.islands, outcome.best), (StoppedBy::Bound, 2, dials.optimum(10)));
}

#[test]
fn searches_that_could_not_end_or_start_are_refused() {
    let refusal = |stop, islands| {
        let settings = Settings { stop, islands, ..Settings::default() };
        Search::with(&Dials::new(3, 2), settings).run(&Random::default()).unwrap_err().to_string()
    };
    assert!(refusal(Stop::default(), None).contains("needs a stop rule"));
    assert!(refusal(Stop::evaluations(2), Some(3)).contains("at least one evaluation"));
    assert!(refusal(Stop::evaluations(9), Some(0)).contains("`islands`"));
}

#[test]
fn threads_do_not_change_a_budgeted_search() {
    let (dials, stop) = (Dials::new(30, 6), Stop { time: Some(HOUR), ..Stop::evaluations(400) });
    let outcome = Search::new(&dials, stop).seed(Seed(1)).threads(4).run(&Genetic::default()).unwrap();
    assert_eq!((outcome.islands, outcome.best), (1, run(&dials, Stop::evaluations(400)).best));
}

/// Records each improvement, and cancels the search at the fifth.
#[derive(Default)]
struct Impatient {
    scores: Mutex<Vec<Score>>,
    cancel: Arc<AtomicBool>,
}

impl Observer for Impatient {
    fn improved(&self, progress: &Progress) {
        let mut scores = self.scores.lock().unwrap();
        scores.push(progress.best);
        self.cancel.store(scores.len() >= 5, Ordering::Relaxed);
    }
}

#[test]
fn cancelling_keeps_the_best_that_the_observer_saw() {
    let observer = Impatient::default();
    let settings = Settings { observer: Some(&observer), cancel: Some(observer.cancel.clone()), ..Settings::default() };
    let outcome = Search::with(&Dials::new(50, 9), settings).run(&Genetic::default()).unwrap();
    let scores = observer.scores.lock().unwrap();
    assert!(scores.is_sorted_by(|earlier, later| later < earlier));
    assert_eq!((outcome.stopped_by, Some(&outcome.score)), (StoppedBy::Interrupt, scores.last()));
    assert_eq!(outcome.trace.last().unwrap().objective, outcome.score.value());
}

#[test]
fn heuristics_give_the_start_and_the_baseline_unless_init_is_random() {
    let mut dials = Dials::new(4, 4);
    dials.heuristics = vec![("low", vec![0; 4]), ("middle", vec![1; 4]), ("again", vec![1; 4])];
    let search = || Search::new(&dials, Stop::evaluations(1));
    let outcome = search().start(vec![1; 4]).run(&Genetic::default()).unwrap();
    assert_eq!((outcome.best, outcome.baseline), (vec![1; 4], Some(("middle", Score::new(4.0)))));
    assert_eq!(search().init(Init::Random).run(&Genetic::default()).unwrap().baseline, None);
    assert_eq!(search().run(&Random::default()).unwrap().baseline, None);
}

/// Wants the opposite of the problem that it wraps.
struct Contrary(Dials);

impl Problem for Contrary {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        self.0.encoding()
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        Score::new(-self.0.evaluate(genome).value())
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        preparation.inherit(&self.0);
    }
}

#[test]
fn inherited_starts_are_scored_anew_and_the_bound_is_not_inherited() {
    let mut dials = Dials::new(4, 4);
    (dials.heuristics, dials.bound) = (vec![("low", vec![0; 4]), ("middle", vec![1; 4])], Some(0.0));
    let outcome = Genetic::default().solve(&Contrary(dials), Stop::evaluations(1), Seed(1));
    assert_eq!((outcome.baseline, outcome.bound), (Some(("low", Score::new(-6.0))), None));
}

/// Each island publishes its random start, and then counts whether another's was better.
struct Trader {
    meeting: Barrier,
    adopted: AtomicUsize,
}

impl Solver for Trader {
    const NAME: &str = "trader";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let own = context.best().score;
        context.exchange();
        self.meeting.wait();
        context.exchange();
        self.adopted.fetch_add(usize::from(context.best().score < own), Ordering::Relaxed);
    }
}

#[test]
fn islands_trade_only_under_a_clock() {
    for (stop, adopted) in [(Stop::after(HOUR), 1), (Stop::evaluations(100), 0)] {
        let trader = Trader { meeting: Barrier::new(2), adopted: AtomicUsize::new(0) };
        let settings = Settings { stop, threads: 2, islands: Some(2), ..Settings::default() };
        Search::with(&Dials::new(50, 50), settings).run(&trader).unwrap();
        assert_eq!(trader.adopted.into_inner(), adopted);
    }
}

struct Portions;

impl Solver for Portions {
    const NAME: &str = "portions";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let spend = |context: &mut Context<'_, P>| while context.proceed() {};
        context.best();
        context.portion(0.25, 7, spend);
        assert_eq!(context.evaluations(), 1 + 25);
        context.portion(0.4, 7, |context| {
            assert_eq!((context.remaining(), context.progress()), (30, Some(0.0)));
            context.stage(context.problem(), context.best().genome.clone(), spend);
        });
        assert_eq!(context.evaluations(), 1 + 25 + 30);
    }
}

#[test]
fn portions_and_stages_share_out_what_is_left() {
    let outcome = Portions.solve(&Dials::new(5, 5), Stop::evaluations(101), Seed(1));
    assert_eq!((outcome.evaluations, outcome.stopped_by), (56, StoppedBy::Done));
}
