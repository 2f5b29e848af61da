//! What a bound proves: optimality, and that a target is out of reach.

use metasched::App;
use metasched::encodings::Assignment;
use metasched::run::RunFile;
use metasched::scenario::Choice;
use metasched::search::{Context, Encoding, Preparation, Problem, Score, Search, Seed, Solver, Stop, StoppedBy};
use metasched::solvers::{Annealing, Auto, Nsga2};

use crate::problems::Dials;

const CLOCKS: [f64; 3] = [0.0, 1_709_285_400.0, 1_709_285_400_000.0];

/// Dials whose score is added to a clock. It starts 1 above its optimum. A second objective pulls the other way.
struct Late {
    dials: Dials,
    clock: f64,
    objectives: usize,
}

impl Problem for Late {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        self.dials.encoding()
    }

    fn objectives(&self) -> usize {
        self.objectives
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        let distance = self.dials.evaluate(genome).value();
        Score::of([self.clock + distance, self.clock - distance].into_iter().take(self.objectives))
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        preparation.start(|| Some(vec![1, 1, 0, 1]));
        preparation.bound(self.clock);
    }
}

#[test]
fn a_large_clock_hides_no_difference() {
    for clock in CLOCKS {
        let late = |objectives| Late { dials: Dials::new(4, 2), clock, objectives };
        let outcome = Annealing::default().solve(&late(1), Stop::evaluations(5000), Seed(1));
        assert_eq!((outcome.score.value(), outcome.stopped_by), (clock, StoppedBy::Bound));
        assert_eq!(Nsga2::default().solve(&late(2), Stop::evaluations(1000), Seed(1)).front.len(), 5);
        assert!(Score::new(clock).improves_on(&Score::new(clock + 0.1)));
    }
}

#[test]
fn a_bound_that_is_met_but_for_rounding_stops_the_search() {
    let mut dials = Dials::new(1000, 2);
    dials.heuristics = vec![("low", vec![0; 1000])];
    // 500, less the error of summing it in tenths.
    let sum: f64 = std::iter::repeat_n(0.1, 5000).sum();
    dials.bound = Some(500.0 - (sum - 500.0).abs());
    assert!(dials.bound < Some(500.0));
    let outcome = Auto::default().solve(&dials, Stop::evaluations(100), Seed(1));
    assert_eq!((outcome.stopped_by, outcome.evaluations), (StoppedBy::Bound, 0));
}

/// Offers its start with a score that is too good.
struct Boaster;

impl Solver for Boaster {
    const NAME: &str = "boaster";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        context.offer(&context.best().genome.clone(), Score::new(0.0));
    }
}

#[test]
fn a_proof_rests_on_a_full_evaluation() {
    let outcome =
        Boaster.solve(&Late { dials: Dials::new(4, 2), clock: 0.0, objectives: 1 }, Stop::evaluations(9), Seed(1));
    assert_eq!((outcome.score.value(), outcome.stopped_by), (1.0, StoppedBy::Done));
}

#[test]
fn unix_times_give_the_true_optimum() {
    let registry = App::new().registry();
    for clock in CLOCKS {
        let tasks = [3, 3, 2, 2, 2].iter().zip('a'..);
        let tasks = tasks.map(|(time, name)| format!(", {{name: {name}, runtime: {time}, release: {clock}}}"));
        let text = format!(
            "problem: workflow\nhardware: {{vms: [{{name: v, speed: 1, count: 2}}]}}\nworkload: {{tasks: [{{name: z, runtime: 0}}{}]}}",
            String::from_iter(tasks)
        );
        let run = registry.open(RunFile::parse(&text).unwrap()).unwrap();
        let solved = run.solve(&Choice::named("auto"), run.job(Stop::evaluations(3000))).unwrap().solved;
        assert_eq!(solved.solution.objective, Some(clock + 6.0));
    }
}

#[test]
fn a_target_below_the_bound_ends_a_search_that_has_no_other_rule() {
    let mut dials = Dials::new(10, 4);
    dials.bound = Some(-1.0);
    let outcome = Auto::default().solve(&dials, Stop { target: Some(-2.0), ..Stop::default() }, Seed(1));
    assert_eq!((outcome.stopped_by, outcome.best), (StoppedBy::Unreachable, dials.optimum(10)));

    let outcome = Auto::default().solve(&dials, Stop { target: Some(-2.0), ..Stop::evaluations(700) }, Seed(1));
    assert_eq!((outcome.stopped_by, outcome.evaluations), (StoppedBy::Evaluations, 700));
}

#[test]
fn an_only_genome_ends_the_search_and_is_optimal_if_no_order_is_left_open() {
    for (items, reason, bound) in [(1, StoppedBy::Bound, Some(0.0)), (5, StoppedBy::Done, None)] {
        let dials = Dials::new(items, 1);
        assert!(dials.encoding().is_singleton());
        let outcome = Search::new(&dials, Stop::evaluations(1000)).run(&Auto::default()).unwrap();
        assert_eq!((outcome.stopped_by, outcome.bound, outcome.evaluations), (reason, bound, 0));
    }
}

#[test]
fn one_task_on_one_priced_vm_is_optimal_at_once() {
    let registry = App::new().registry();
    for problem in ["batch", "workflow"] {
        let text = format!(
            "problem: {problem}\nobjective: cost\nworkload: {{tasks: [{{name: a, runtime: 420}}]}}\n\
             hardware: {{vms: [{{name: v, speed: 1, price: 1}}], billing: 3600}}"
        );
        let run = registry.open(RunFile::parse(&text).unwrap()).unwrap();
        let solved = run.solve(&Choice::named("auto"), run.job(Stop::evaluations(1000))).unwrap().solved;
        assert_eq!((solved.stopped_by, solved.evaluations), (StoppedBy::Bound, 0), "{problem}");
        assert_eq!(solved.bound, solved.solution.objective);
    }
}
