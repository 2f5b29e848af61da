//! What another crate can add through the public API, and the examples that show it.

mod common;
#[path = "../examples/placement/placement.rs"]
mod placement;

use std::process::Command;

use common::{Scratch, checkout};
use metasched::ErrorKind;
use metasched::prelude::*;
use metasched::scenario::NamedProblem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Ring {
    cities: u8,
}

/// Cities on a ring road, one unit apart, so that the shortest tour is as long as there are cities.
struct Tour(Permutation);

impl Problem for Tour {
    type Encoding = Permutation;

    fn encoding(&self) -> &Permutation {
        &self.0
    }

    fn evaluate(&self, order: &Genome<Self>) -> Score {
        let legs = order.iter().zip(order.iter().cycle().skip(1)).map(|(&from, &to)| f64::from(from.abs_diff(to)));
        Score::new(legs.map(|leg| leg.min(order.len() as f64 - leg)).sum())
    }
}

impl Definition for Tour {
    const INFO: Info = Info::new("tour", "a round trip");
    type Parameters = Ring;

    fn load(ring: &Ring, _: &Input) -> Result<Self> {
        Ok(Self(Permutation::new(ring.cities.into())))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Descent {
    #[serde(default)]
    patience: u64,
}

impl Solver for Descent {
    const NAME: &str = "descent";

    fn search<P: Problem>(&self, context: &mut Context<'_, P>) {
        let mut walk = context.walk();
        while context.evaluations() < self.patience && context.proceed() {
            let (step, now) = (walk.cursor.propose(context.problem(), &mut context.rng), walk.cursor.cost());
            if walk.cursor.peek(step, now) <= now {
                walk.commit(step, context);
            }
        }
    }
}

fn solve(yaml: &str) -> Result<Value> {
    let registry = App::new().solver::<Descent>().problem::<Tour>().registry();
    let file = RunFile::parse(yaml)?;
    let solver = file.solver.clone().unwrap();
    let run = registry.open(file)?;
    Ok(serde_json::to_value(run.solve(&solver, run.job(Stop::evaluations(8000)))?).unwrap())
}

#[test]
fn an_own_problem_runs_from_yaml_under_built_in_and_own_solvers() {
    for solver in ["ga", "aco", "tabu", "sa", "roulette", "{descent: {patience: 5000}}"] {
        let result = solve(&format!("problem: {{tour: {{cities: 9}}}}\nsolver: {solver}")).unwrap();
        assert_eq!(result["objective"], 9.0, "{solver}");
        assert_eq!(result["solution"].as_array().unwrap().len(), 9);
    }
}

#[test]
fn an_own_solver_runs_on_a_built_in_problem_with_its_parameters_checked() {
    let file = "workload: {generate: {size: 40}}\nsolver: {descent: {patience: 77, init: random}}";
    let result = solve(file).unwrap();
    assert_eq!((&result["evaluations"], &result["parameters"]["patience"]), (&77.into(), &77.into()));
    let error = solve(&file.replace("patience", "patients")).unwrap_err().to_string();
    assert_eq!(error, "line 2: unknown key `patients`; did you mean `patience`?");
}

#[test]
fn a_goal_that_an_own_problem_would_ignore_is_refused() {
    let error = solve("problem: {tour: {cities: 4}}\nsolver: sa\nobjective: cost").unwrap_err();
    assert_eq!(error.to_string(), "line 3: problem `tour` takes no objective or constraints");
}

/// A tour whose name and length are known only at run time.
fn ring_road(cities: u8) -> NamedProblem {
    let info = Info::new(format!("ring-{cities}").leak(), format!("a tour of {cities} cities").leak());
    NamedProblem::new(info, move |_: &NoParameters, _: &Input| Ok(Tour(Permutation::new(cities.into()))))
}

#[test]
fn problems_that_are_made_at_run_time_run_under_built_in_and_own_solvers() {
    let mut registry = App::new().solvers_for::<Tour>().solver::<Descent>().registry();
    (5..8).for_each(|cities| registry.add_problem(ring_road(cities)));
    assert!(registry.run_schema().to_string().contains("ring-6"));
    for cities in 5..8 {
        let run = registry.open(RunFile::parse(&format!("problem: ring-{cities}")).unwrap()).unwrap();
        for solver in [Choice::named("sa"), Choice::named("descent").with("patience", 2000)] {
            let result = run.solve(&solver, run.job(Stop::evaluations(2000))).unwrap();
            assert_eq!(
                (result.problem, result.solved.solution.objective),
                (format!("ring-{cities}"), Some(cities.into()))
            );
        }
    }
}

#[test]
fn a_type_that_no_solver_was_compiled_for_is_named() {
    let registry = App::new().named_problem(ring_road(5)).registry();
    let run = registry.open(RunFile::parse("problem: ring-5").unwrap()).unwrap();
    let error = run.accept(&Choice::named("sa"), Stop::evaluations(10)).unwrap_err();
    assert!(error.message().contains("solvers_for::<extension::Tour>"), "{error}");
}

#[test]
fn a_problems_details_hide_none_of_a_results_keys() {
    let registry = App::new().problem::<Tour>().registry();
    let run = registry.open(RunFile::parse("problem: {tour: {cities: 5}}").unwrap()).unwrap();
    let mut result = run.solve(&Choice::named("sa"), run.job(Stop::evaluations(500))).unwrap();
    let plain = serde_json::to_value(&result).unwrap();
    let keys = || plain.as_object().unwrap().keys().filter(|key| *key != "solution");
    result.solved.solution.details.extend(keys().map(|key| (key.clone(), "mine".into())));
    let mut detailed = serde_json::to_value(&result).unwrap();
    let details = detailed.as_object_mut().unwrap().remove("details").unwrap();
    assert!(detailed == plain && keys().all(|key| details[key] == "mine"), "{detailed}");
}

#[test]
fn errors_have_a_kind_and_a_source() {
    let unknown = solve("problem: {tour: {cities: 4}}\nsolver: saa").unwrap_err();
    assert_eq!(unknown.kind(), &ErrorKind::Unknown { what: "solver".into(), name: "saa".into() });
    assert_eq!(RunFile::parse("seed: many").unwrap_err().kind(), &ErrorKind::Invalid);
    let missing = RunFile::read(Scratch::new().path("absent.yaml"), None).unwrap_err();
    assert_eq!(missing.kind(), &ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert!(std::error::Error::source(&missing).unwrap().is::<std::io::Error>());
}

#[test]
fn code_and_files_have_one_default_seed() {
    let (tour, stop) = (Tour(Permutation::new(30)), Stop::evaluations(8000));
    let in_code = Search::new(&tour, stop).run(&Annealing::default()).unwrap().best;
    let from_file = solve("problem: {tour: {cities: 30}}\nsolver: sa").unwrap();
    assert_eq!((&from_file["seed"], &from_file["solution"]), (&1.into(), &serde_json::json!(in_code)));
}

#[test]
fn the_placement_example_has_exact_deltas() {
    let rack = placement::Rack { hosts: 4, cores: 10, vms: vec![7, 5, 4, 4, 3, 2, 1] };
    testkit::check(&placement::Placement::new(rack).unwrap()).unwrap();
}

/// Runs an example from the checkout, as its first lines say to, and gives its output.
fn example(name: &str, arguments: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(checkout("")).args(["run", "--quiet", "--example", name]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    let output = cargo.arg("--").args(arguments).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn objective(name: &str, file: &str, evaluations: &str) -> f64 {
    let result = example(name, &["solve", file, "--json", "--evals", evaluations]);
    serde_json::from_str::<Value>(&result).unwrap()["objective"].as_f64().unwrap()
}

#[test]
fn the_examples_do_what_they_say() {
    let replanned = example("replan", &[]);
    assert!(replanned.contains("on 3 VMs") && !replanned.contains("spot"), "{replanned}");

    common::assert_close(objective("placement", "examples/placement/rack.yaml", "50000"), 1200.0, 1e-9);
    assert!(objective("carbon", "examples/carbon.yaml", "5000") < objective("carbon", "examples/carbon.yaml", "1"));

    let crossed = |evaluations| objective("operator", "examples/operator.yaml", evaluations);
    assert!(crossed("20000") < crossed("1"));

    let scratch = Scratch::new();
    example(
        "late_acceptance",
        &["compare", "examples/late_acceptance.yaml", "--out", scratch.path("late").to_str().unwrap()],
    );
    assert_eq!(scratch.read("late/results.csv").matches(",late-short,").count(), 16);
}
