//! The policy in `examples/policy.rs`, registered as a user's crate would.

#[path = "../../examples/policy.rs"]
#[allow(dead_code, reason = "its `main` is not called here")]
mod policy;

use metasched::run::RunFile;
use metasched::search::Stop;
use metasched::study::{Options, Plan, StudyFile};
use metasched::{App, report};

use crate::choice;
use crate::common::{Scratch, checkout};

#[test]
fn it_runs_from_its_yaml_and_is_listed_checked_and_reported() {
    let registry = App::new().policy::<policy::Thrifty>().registry();
    let owners = registry.problems().filter(|info| info.has_heuristic("thrifty") && info.seeded.contains(&"thrifty"));
    assert_eq!(owners.map(|info| info.name).collect::<Vec<_>>(), ["smpia"]);
    assert!(registry.run_schema().to_string().contains("thrifty"));

    let file = RunFile::read(checkout("examples/policy.yaml"), None).unwrap();
    let thrifty = file.solver.clone().unwrap();
    let run = registry.open(file).unwrap();
    let [thrifty, hasty] =
        [thrifty, choice("thrifty")].map(|solver| run.solve(&solver, run.job(Stop::evaluations(1))).unwrap());
    let cost = |result: &metasched::run::RunResult| result.solved.solution.metric("cost").unwrap();
    assert!(cost(&thrifty) < 0.5 * cost(&hasty));
    assert_eq!(thrifty.solved.parameters["patience"], 200_000.0);
    assert!(run.check(&thrifty.solved.solution.schedule.rows()).unwrap().solved.solution.is_feasible());
    assert!(report::solve_page(&thrifty, &run).unwrap().contains("Solver thrifty"));
}

#[test]
fn it_enters_a_study_against_the_built_in_policies() {
    let (registry, scratch) = (App::new().policy::<policy::Thrifty>().registry(), Scratch::new());
    let plan = Plan::new(&registry, StudyFile::read(checkout("examples/policy-study.yaml")).unwrap()).unwrap();
    plan.compare(scratch.path("out"), &Options::default()).unwrap();
    let stats: serde_json::Value = serde_json::from_str(&scratch.read("out/stats.json")).unwrap();
    assert_eq!(stats["mean_ranks"]["thrifty"], 1.0);
    assert!(scratch.read("out/report.html").contains("thrifty"));
}
