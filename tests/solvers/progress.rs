//! Each solver's search does something, on each built-in problem.

use metasched::App;
use metasched::run::{Registry, Run, RunFile};
use metasched::search::{Context, Problem, Score, Solver, Stop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const BUDGET: u64 = 1500;

fn run_file(problem: &str) -> String {
    if problem != "smpia" {
        return format!("problem: {problem}\nworkload: {{generate: {{size: 24}}}}");
    }
    // The flows arrive together, so that a better binding of one window is a better schedule.
    let tasks = String::from_iter((20..39).map(|time| format!("{{name: t{time}, runtime: {time}}}, ")));
    format!("problem: smpia\nhardware: {{vms: [{{name: vm, count: 6, mips: 1000}}]}}\nworkload: {{tasks: [{tasks}]}}")
}

fn score(run: &Run<'_>, solver: &str, evaluations: u64) -> Score {
    // A simulation has a budget for each window, and takes no stop rule.
    let window = if run.info().name == "smpia" { format!("window_evaluations: {evaluations}") } else { String::new() };
    let choice = RunFile::parse(&format!("solver: {{{solver}: {{init: random, {window}}}}}")).unwrap().solver.unwrap();
    let result = run.solve(&choice, run.job(Stop::evaluations(evaluations)));
    result.unwrap_or_else(|error| panic!("{solver} on {}: {error}", run.info().name)).solved.solution.score
}

/// The problems on which a solver fails to beat its random start, or to beat random search with the same budget.
/// Filling a population is enough for the first, but not for the second.
fn failures(registry: &Registry, solver: &str) -> Vec<&'static str> {
    let fails = |problem: &&str| {
        let run = registry.open(RunFile::parse(&run_file(problem)).unwrap()).unwrap();
        let end = score(&run, solver, BUDGET);
        // A textbook method need not beat it here; `textbook.rs` holds each to what it can do.
        let is_blind = registry.solvers().iter().any(|own| own.name == solver && own.blind);
        let beats_random = is_blind || end.improves_on(&score(&run, "random", BUDGET));
        !(beats_random && end.improves_on(&score(&run, solver, 1)))
    };
    registry.problems().map(|problem| problem.name).filter(fails).collect()
}

#[test]
fn every_solver_makes_progress_on_every_problem() {
    let registry = App::new().registry();
    let mut idle =
        Vec::from_iter(registry.solvers().iter().map(|solver| (solver.name, failures(&registry, solver.name))));
    idle.retain(|(_, problems)| !problems.is_empty());
    assert_eq!(idle, []);
}

macro_rules! planted {
    ($solver:ident, $name:literal, |$context:ident| $search:expr) => {
        #[derive(Default, Serialize, Deserialize, JsonSchema)]
        struct $solver {}

        impl Solver for $solver {
            const NAME: &str = $name;

            fn search<P: Problem>(&self, $context: &mut Context<'_, P>) {
                $search
            }
        }
    };
}

planted!(Empty, "empty", |_context| ());
planted!(Burner, "burner", |context| while context.proceed() {});
planted!(EmptyRandom, "random", |_context| ());

#[test]
fn a_search_that_is_empty_or_only_burns_its_budget_fails_on_every_problem() {
    let registry = App::new().solver::<Empty>().solver::<Burner>().registry();
    let all = Vec::from_iter(registry.problems().map(|problem| problem.name));
    assert_eq!(failures(&registry, "empty"), all);
    assert_eq!(failures(&registry, "burner"), all);
    assert_eq!(failures(&App::new().solver::<EmptyRandom>().registry(), "random"), all);
}
