//! Small cases whose best schedule can be worked out on paper.

use metasched::scenario::{Definition, Goal, Objective, Row, Solution};
use metasched::search::{Init, Problem, Search, Seed, Solver, Stop};
use metasched::solvers::{Annealing, Auto};

use crate::common::assert_close;
use crate::support::{auto, heft, parse, problem, weighted};

/// A second costs 1 on a slow VM, and 4 on the fast one, which does the work of two.
const PRICED: &str = "
hardware: {vms: [{name: slow, count: 2, mips: 1000, price: 3600}, {name: fast, mips: 2000, price: 14400}]}
workload: {tasks: [{name: t, count: 12, runtime: 2}]}";

fn solve(text: &str, goal: &Goal) -> Solution {
    let solution = auto(&problem(&parse(text), goal), 3000);
    assert_eq!(solution.violations, [""; 0]);
    solution
}

#[test]
fn a_deadline_buys_only_as_much_of_the_fast_vm_as_it_needs() {
    for (deadline, cost) in [(12.0, 24.0), (8.0, 32.0), (6.0, 36.0)] {
        assert_close(solve(PRICED, &Goal { deadline: Some(deadline), ..Goal::of("cost") }).score.value(), cost, 1e-9);
    }
}

#[test]
fn a_budget_buys_as_much_speed_as_it_can() {
    for (budget, makespan) in [(24.0, 12.0), (33.0, 8.0), (40.0, 6.0)] {
        assert_eq!(solve(PRICED, &Goal { budget: Some(budget), ..Goal::default() }).objective, Some(makespan));
    }
}

#[test]
fn weights_choose_between_speed_and_cost() {
    let makespan = |weight| solve(PRICED, &weighted(&[("makespan", 1.0), ("cost", weight)])).metric("makespan");
    assert_eq!([0.1, 10.0].map(makespan), [Some(6.0), Some(12.0)]);
}

#[test]
fn annealing_gives_up_whole_vms_under_hourly_billing() {
    let instance = parse(
        "hardware: {vms: [{name: v, count: 6, mips: 1000, price: 1}], billing: 1 h}
workload: {tasks: [{name: t, count: 30, runtime: 3 min}]}",
    );
    assert_eq!(heft(&instance).cost, 6.0);
    let problem = problem(&instance, &Goal { deadline: Some(3600.0), ..Goal::of("cost") });
    let outcome = Search::new(&problem, Stop::evaluations(5000)).init(Init::Random).run(&Annealing::default()).unwrap();
    assert_eq!(problem.solution(&outcome.best).leases.len(), 2);
}

#[test]
fn auto_gives_up_vms_that_hold_more_tasks_than_one_move_can_carry() {
    let run = "hardware: {vms: [{name: v, count: 6, mips: 1000, price: 1}], billing: 1 h}
workload: {tasks: [{name: t, count: 600, runtime: 10}]}";
    let problem = problem(&parse(run), &Goal { deadline: Some(3600.0), ..Goal::of("cost") });
    assert_eq!(auto(&problem, 10).objective, Some(2.0));
}

#[test]
fn a_lease_begins_as_late_as_it_can() {
    let run = "hardware: {vms: [{name: v, mips: 1000, price: 3600, boot: 2}]}
workload: {tasks: [{name: early, runtime: 1}, {name: late, runtime: 1, release: 100}]}";
    let solution = solve(run, &Goal::of("cost"));
    assert_eq!((solution.objective, solution.leases[0].start), (Some(4.0), 97.0));
}

#[test]
fn energy_goes_to_the_frugal_vm() {
    let run = "hardware:
  vms: [{name: hot, mips: 2000, watts: {idle: 50, busy: 100}}, {name: cool, mips: 1000, watts: {idle: 1, busy: 10}}]
workload: {tasks: [{name: t, count: 5, runtime: 2}]}";
    assert_eq!(solve(run, &Goal::of("energy")).objective, Some(100.0));
}

#[test]
fn task_deadlines_are_constraints_unless_tardiness_is_the_objective() {
    let run = "hardware: {vms: [{name: v, mips: 1000}]}
workload: {tasks: [{name: short, runtime: 1}, {name: long, runtime: 9}, {name: due, runtime: 4, deadline: 4}]}";
    assert_eq!(solve(run, &Goal::of("flowtime")).objective, Some(4.0 + 5.0 + 14.0));
    assert_eq!(solve(&run.replace("deadline: 4", "deadline: 3"), &Goal::of("tardiness")).objective, Some(1.0));
}

#[test]
fn tasks_share_cores_and_ram() {
    let run = "hardware: {vms: [{name: v, mips: 1000, cores: 4, ram: 8}]}
workload: {tasks: [{name: big, count: 2, runtime: 3, ram: 6}, {name: wide, count: 2, runtime: 3, cores: 3, ram: 2}]}";
    assert_eq!(solve(run, &Goal::default()).objective, Some(6.0));
}

#[test]
fn small_jobs_that_come_later_do_not_starve_a_wide_one() {
    let small = (1..=20).map(|job| format!("{{name: s{job}, runtime: 1, release: {}}}", 3 * job));
    let run = format!(
        "hardware: {{vms: [{{name: v, mips: 1000, cores: 4}}]}}
workload: {{tasks: [{{name: wide, runtime: 4, cores: 4}}, {}]}}",
        small.collect::<Vec<_>>().join(", ")
    );
    assert_eq!(auto(&problem(&parse(&run), &Goal::of("flowtime")), 1).objective, Some(4.0 + 21.0));
}

#[test]
fn a_front_runs_from_heft_to_the_least_cost() {
    let goal = Goal { objective: Some(Objective::Pareto(vec!["makespan".into(), "cost".into()])), ..Goal::default() };
    let front = Auto::default().solve(&problem(&parse(PRICED), &goal), Stop::evaluations(500), Seed(1)).front;
    assert_eq!(front[0].score.value(), 6.0);
    assert_close(front[front.len() - 1].score.objectives[1], 24.0, 1e-9);
}

#[test]
fn a_warm_start_is_kept_and_survives_the_loss_of_a_vm() {
    let generated = |machines| parse(&format!("workload: {{generate: {{size: 30, machines: {machines}}}}}"));
    let (before, after) = (problem(&generated(4), &Goal::default()), problem(&generated(3), &Goal::default()));
    let solved = auto(&before, 3000);
    let rows: Vec<Row> = solved.schedule.rows();
    assert_eq!(before.solution(&before.encode(&rows).unwrap()).objective, solved.objective);

    let moved = after.solution(&after.encode(&rows).unwrap());
    assert_eq!(moved.violations, [""; 0]);
    let vm_of = |task: &str| rows.iter().find(|old| old.task == task).map(|old| &old.vm).unwrap();
    let stayed =
        moved.schedule.rows().iter().all(|new| *vm_of(&new.task) == new.vm || vm_of(&new.task).starts_with("micro"));
    assert!(stayed);
}

#[test]
fn of_two_plans_of_equal_cost_the_one_that_ends_sooner_wins() {
    let run = "hardware:
  billing: 1 h
  vms: [{name: slow, count: 3, mips: 1000, price: 0.1}, {name: fast, mips: 4000, price: 0.1}, {name: dear, mips: 9000, price: 1}]
workload: {tasks: [{name: t, count: 6, runtime: 100}, {name: late, runtime: 4, release: 100}]}";
    let problem = problem(&parse(run), &Goal::of("cost"));
    for evaluations in [1, 500] {
        let solution = auto(&problem, evaluations);
        assert_eq!([solution.objective, solution.metric("makespan")], [Some(0.1), Some(151.0)]);
    }
    let on = |vm| Vec::from_iter(problem.instance().tasks().iter().map(|task| Row::new(&task.name, vm)));
    let score = |vm| problem.evaluate(&problem.encode(&on(vm)).unwrap());
    assert!(score("fast") < score("slow-0") && score("slow-0") < score("dear"));
}
