//! A solver is credited with what it found, and with a start only once it takes that up.

use metasched::App;
use metasched::run::RunFile;
use metasched::scenario::Choice;
use metasched::search::*;
use metasched::solvers::{Annealing, Genetic};

use crate::problems::Dials;

/// Guesses at random, after a look at the starts of its own kind.
#[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
struct Guesser {
    looks: String,
}

impl Solver for Guesser {
    const NAME: &str = "guesser";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        match &*self.looks {
            "best" => _ = context.best(),
            "starts" => _ = context.starts(),
            "walk" => _ = context.walk(),
            _ => {}
        }
        while context.proceed() {
            let genome = context.encoding().random(&mut context.rng);
            context.offer(&genome, context.problem().evaluate(&genome));
        }
        if self.looks == "late" {
            context.best();
        }
    }
}

fn with_heuristic() -> Dials {
    let mut dials = Dials::new(40, 9);
    dials.heuristics = vec![("exact", dials.optimum(40))];
    dials
}

#[test]
fn heuristics_make_no_difference_to_a_solver_that_ignores_them() {
    let mut dials = with_heuristic();
    dials.bound = Some(0.0);
    let run = |init| Search::new(&dials, Stop::evaluations(50)).init(init).run(&Guesser::default()).unwrap();
    let (offered, unaided) = (run(Init::Heuristic), run(Init::Random));
    assert_eq!((&offered.best, offered.start, offered.evaluations), (&unaided.best, unaided.start, 50));
    assert_eq!((offered.baseline, offered.init, offered.guide), (None, Init::Random, Guide::None));
    assert!(offered.score.value() > 0.0 && offered.trace[0].objective == offered.start.value());
}

#[test]
fn each_way_to_take_up_a_start_gives_its_credit_and_shows() {
    for looks in ["best", "starts", "walk", "late"] {
        let outcome = Guesser { looks: looks.into() }.solve(&with_heuristic(), Stop::evaluations(50), Seed(1));
        let exact = Score::new(0.0);
        assert_eq!((outcome.score, outcome.start, outcome.init), (exact, exact, Init::Heuristic), "{looks}");
        assert_eq!((outcome.baseline, outcome.trace.last().unwrap().objective), (Some(("exact", exact)), 0.0));
    }
}

#[test]
fn a_random_start_counts_once_however_it_is_asked_for() {
    for looks in ["", "best", "starts", "walk", "late"] {
        let dials = Dials::new(40, 9);
        let outcome = Guesser { looks: looks.into() }.solve(&dials, Stop::evaluations(50), Seed(1));
        assert_eq!(
            (outcome.evaluations, outcome.init, dials.evaluated.into_inner()),
            (50, Init::Random, 51),
            "{looks}"
        );
    }
}

#[test]
fn a_warm_start_counts_unasked_and_brings_no_heuristic_with_it() {
    let dials = with_heuristic();
    let mut warm = dials.optimum(40);
    warm[0] = 1;
    let outcome = Search::new(&dials, Stop::evaluations(50)).start(warm.clone()).run(&Guesser::default()).unwrap();
    assert_eq!((outcome.best, outcome.start, outcome.baseline), (warm, Score::new(1.0), None));
}

#[test]
fn a_start_is_taken_up_even_with_no_time_left() {
    let stop = Stop::after(std::time::Duration::ZERO);
    assert_eq!(Annealing::default().solve(&with_heuristic(), stop, Seed(1)).score.value(), 0.0);
    assert_eq!(Genetic::default().solve(&with_heuristic(), stop, Seed(1)).score.value(), 0.0);
}

#[test]
fn results_show_the_help_that_was_used() {
    assert_eq!(Annealing::default().solve(&Dials::new(5, 5), Stop::evaluations(50), Seed(1)).guide, Guide::None);
    let registry = App::new().solver::<Guesser>().registry();
    for problem in ["batch", "workflow", "smpia"] {
        let file = RunFile::parse(&format!("problem: {problem}\nworkload: {{generate: {{size: 40}}}}")).unwrap();
        let run = registry.open(file).unwrap();
        let solve = |name| run.solve(&Choice::named(name), run.job(Stop::evaluations(100))).unwrap().solved;
        let (guesser, sa) = (solve("guesser"), solve("sa"));
        assert_eq!((guesser.init, guesser.guide, guesser.baseline), (Some(Init::Random), Some(Guide::None), None));
        assert_eq!((sa.init, sa.guide), (Some(Init::Heuristic), Some(Guide::Problem)), "{problem}");
        assert!(problem == "smpia" || guesser.solution.objective > sa.start && sa.start >= sa.solution.objective);
    }
}
