//! Search solvers and users' policies as bases, and interruption.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use metasched::App;
use metasched::problems::smpia::{Cloud, Flow, NamedPolicy, Policy};
use metasched::run::RunFile;
use metasched::search::{Rng, Seed, Stop, StoppedBy};
use serde::{Deserialize, Serialize};

use crate::{assert_checks, choice, solve, timeline, try_solve};

/// Every rule ends at 7; the best split is 3 + 3 and 2 + 2 + 2.
const PARTITION: &str = "
    problem: smpia
    hardware: {vms: [{name: vm, count: 2, mips: 1000}]}
    workload: {tasks: [{name: long, count: 2, runtime: 3}, {name: short, count: 3, runtime: 2}]}";

const GENERATED: &str = "{problem: smpia, workload: {generate: {size: 60, machines: 24, load: 0.9}}}";

#[test]
fn every_search_solver_binds_a_window_alone_and_under_smpia() {
    assert_eq!(["greedy", "max-min", "min-min"].map(|rule| solve(PARTITION, rule).objective), [Some(7.0); 3]);
    for solver in App::new().registry().solvers() {
        let alone = format!("{{{}: {{window_evaluations: 2000}}}}", solver.name);
        assert_eq!(solve(PARTITION, &alone).objective, Some(6.0), "{}", solver.name);
        let solved =
            try_solve(PARTITION, &format!("{{smpia: {{base: {}, window_evaluations: 70}}}}", solver.name)).unwrap();
        assert!((2..=70).contains(&solved.evaluations), "{} made {}", solver.name, solved.evaluations);
        assert_checks(PARTITION, &solved.solution);
    }
}

#[test]
fn a_result_depends_on_the_seed_and_not_on_the_stop_rule() {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(GENERATED).unwrap()).unwrap();
    let solve = |seed, stop, threads| {
        let mut job = run.job(stop);
        (job.seed, job.threads) = (Seed(seed), threads);
        run.solve(&choice("{smpia: {base: sa, window_evaluations: 20}}"), job).unwrap().solved.solution
    };
    let (first, other) = (solve(1, Stop::evaluations(5), 1), solve(2, Stop::evaluations(5), 1));
    assert_eq!(timeline(&first), timeline(&solve(1, Stop::after(Default::default()), 4)));
    assert_ne!(timeline(&first), timeline(&other));
    assert_checks(GENERATED, &other);
}

#[test]
fn a_kept_timeline_and_a_replay_give_the_same_rows() {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(GENERATED).unwrap()).unwrap();
    let [kept, replayed] = [true, false].map(|reads_rows| {
        let job = metasched::search::Settings { read_in_full: reads_rows, ..run.job(Stop::evaluations(1)) };
        run.solve(&choice("smpia"), job).unwrap().solved.solution.schedule.rows()
    });
    assert!(kept.len() > 1000 && kept == replayed);
}

#[test]
fn an_interrupted_search_still_leaves_a_whole_schedule() {
    let registry = App::new().registry();
    let run = registry.open(RunFile::parse(GENERATED).unwrap()).unwrap();
    for solver in ["auto", "{sa: {window_evaluations: 1e15}}"] {
        let mut job = run.job(Stop::evaluations(1));
        job.cancel = Some(Arc::new(AtomicBool::new(true)));
        let solved = run.solve(&choice(solver), job).unwrap().solved;
        assert_eq!(solved.stopped_by, StoppedBy::Interrupt);
        assert_checks(GENERATED, &solved.solution);
    }
}

#[derive(Deserialize, Serialize)]
struct Always {
    vm: Option<usize>,
}

impl NamedPolicy for Always {
    const NAME: &str = "always";
    const ABOUT: &str = "one VM for every flow";
}

impl Policy for Always {
    fn place(&mut self, _: &Flow<'_>, _: &Cloud, _: &mut Rng) -> Option<usize> {
        self.vm
    }
}

#[test]
fn a_users_policy_runs_alone_or_as_a_base_and_its_mistakes_are_named() {
    let registry = App::new().policy::<Always>().registry();
    let run = registry.open(RunFile::parse(PARTITION).unwrap()).unwrap();
    let outcome = |solver| match run.solve(&choice(solver), run.job(Stop::evaluations(1))) {
        Ok(result) => format!("{:?}", result.solved.solution.objective),
        Err(error) => error.message().to_owned(),
    };
    assert_eq!(outcome("{always: {vm: 1}}"), "Some(12.0)");
    assert_eq!(outcome("{smpia: {base: {always: {vm: 1}}}}"), "Some(7.0)");
    assert_eq!(outcome("always"), "the policy neither bound nor placed flow `long-0`");
    assert_eq!(
        outcome("{smpia: {base: {always: {vm: 2}}}}"),
        "the policy chose VM number 2 for flow `long-0`, which cannot run there"
    );
    assert!(outcome("{always: {vn: 1}}").starts_with("unknown key `vn`"));
    assert_eq!(outcome("alwais"), "unknown solver `alwais`; did you mean `always`?");
}

#[test]
fn migration_lowers_flowtime_on_an_uneven_platform_with_an_outage() {
    let file = "
        problem: {smpia: {outages: [{vm: order-north, from: 100, to: 500}]}}
        workload: {generate: {size: 150, machines: 48}}";
    for base in ["greedy", "max-min", "min-min"] {
        let flowtime = |solver: &str| solve(file, solver).metric("flowtime").unwrap();
        let (alone, migrating) = (flowtime(base), flowtime(&format!("{{smpia: {{base: {base}}}}}")));
        assert!(migrating < 0.7 * alone, "{base}: {alone} became {migrating}");
    }
}
