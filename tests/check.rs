//! The checker's rules for launches, transfers and rounding, on schedules worked out by hand.

use metasched::Place;
use metasched::document::Node;
use metasched::formats::{ReadOptions, parse_schedule};
use metasched::model::{Sharing, Slot};
use metasched::prelude::*;
use metasched::schedule::{Rule, verify};

fn instance(hardware: &str, workload: &str) -> Instance {
    let [hardware, workload] = [hardware, workload].map(|text| Node::parse(text, &Place::default()).unwrap());
    let workload = Workload::from_node(&workload, &ReadOptions::default()).unwrap();
    Instance::new(workload, Hardware::from_node(&hardware, &[]).unwrap()).unwrap()
}

/// Checks a schedule whose lines are parted by spaces.
fn check_for(goal: &Goal, instance: &Instance, schedule: &str) -> Solution {
    let rows = parse_schedule(&schedule.replace(' ', "\n"), &Place::default()).unwrap().rows;
    Workflow::with_goal(instance.clone().into(), goal).unwrap().check(&rows).unwrap()
}

fn check(instance: &Instance, schedule: &str) -> Solution {
    check_for(&Goal::default(), instance, schedule)
}

fn broken(solution: &Solution) -> Vec<Rule> {
    solution.violations.iter().map(|violation| violation.rule).collect()
}

/// The spans of a feasible solution's leases, and then of its transfers.
#[track_caller]
fn spans(solution: &Solution) -> Vec<[f64; 2]> {
    assert_eq!(solution.violations, [""; 0]);
    let leases = solution.leases.iter().map(|lease| [lease.start, lease.end]);
    leases.chain(solution.transfers.iter().map(|transfer| [transfer.start, transfer.finish])).collect()
}

fn unshared(instance: &Instance) -> Instance {
    let mut hardware = instance.hardware().clone();
    hardware.network.sharing = Sharing::None;
    Instance::new(instance.workload().clone(), hardware).unwrap()
}

/// `a` takes 4 s on `x`, and `b` 2 s on `y`, which boots for 10 s. A second costs 1 on `x` and 10 on `y`.
fn pair(edge: &str, release: u32) -> Instance {
    instance(
        "vms: [{name: x, speed: 1, bandwidth: 10, price: 3600, watts: {idle: 1, busy: 3}},
               {name: y, speed: 1, boot: 10, price: 36000, watts: {idle: 2, busy: 2}}]",
        &format!(
            "{{tasks: [{{name: a, runtime: 4}}, {{name: b, runtime: 2, release: {release}}}],
               edges: [{{from: a, to: b, {edge}}}]}}"
        ),
    )
}

#[test]
fn a_transfer_waits_for_its_receiver_and_holds_its_senders_lease() {
    let solution = check(&pair("size: 30", 0), "task,vm a,x b,y");
    assert_eq!(spans(&solution), [[0.0, 13.0], [0.0, 15.0], [10.0, 13.0]]);
    assert_eq!((solution.metric("cost"), solution.metric("energy")), (Some(163.0), Some(13.0 + 8.0 + 30.0)));
    let listed = serde_json::to_string(&solution.transfers).unwrap();
    assert_eq!(listed, r#"[{"from":"a","to":"b","start":10.0,"finish":13.0}]"#);
    let early = check(&pair("size: 30", 0), "task,vm,start a,x,0 b,y,12");
    assert_eq!(early.violations, ["task `b` starts at 12, before its input from `a` arrives at 13"]);
}

#[test]
fn a_lag_passes_on_any_vm_while_the_data_travel() {
    assert_eq!(spans(&check(&pair("size: 30, lag: 5", 0), "task,vm a,x b,x")), [[0.0, 11.0]]);
    let makespan = |edge| check(&pair(edge, 0), "task,vm a,x b,y").metric("makespan");
    assert_eq!(["size: 30, lag: 5", "size: 30, lag: 20"].map(makespan), [Some(15.0), Some(26.0)]);
    let early = check(&pair("lag: 5", 0), "task,vm,start a,x,0 b,x,8");
    assert_eq!(early.violations, ["task `b` starts at 8, before its lag after `a` ends at 9"]);
}

#[test]
fn only_data_between_two_vms_make_a_transfer() {
    assert_eq!(spans(&check(&pair("delay: 7", 0), "task,vm a,x b,y")), [[0.0, 4.0], [1.0, 13.0]]);
    assert_eq!(spans(&check(&pair("size: 30", 0), "task,vm a,x b,x")), [[0.0, 6.0]]);
    let delayed = check(&pair("size: 30, delay: 7", 0), "task,vm a,x b,y");
    assert_eq!(spans(&delayed), [[0.0, 17.0], [0.0, 19.0], [10.0, 17.0]]);
}

#[test]
fn a_vm_is_launched_as_stated_or_else_by_the_starts_or_by_its_first_sender() {
    let pair = pair("size: 30", 50);
    assert_eq!(spans(&check(&pair, "task,vm,start a,x,20 b,y,50")), [[20.0, 27.0], [14.0, 52.0], [24.0, 27.0]]);
    let pair = unshared(&pair);
    let spans = |schedule| spans(&check(&pair, schedule));
    assert_eq!(spans("task,vm,start a,x,20 b,y,50"), [[20.0, 50.0], [37.0, 52.0], [47.0, 50.0]]);
    assert_eq!(spans("task,vm,start,launch a,x,20,5 b,y,50,8"), [[5.0, 27.0], [8.0, 52.0], [24.0, 27.0]]);
    assert_eq!(spans("task,vm,start,launch a,x,20,5 b,y,50,"), [[5.0, 50.0], [37.0, 52.0], [47.0, 50.0]]);
    assert_eq!(spans("task,vm,launch a,x,20 b,y,"), [[20.0, 27.0], [14.0, 52.0], [24.0, 27.0]]);
    assert_eq!(spans("task,vm,launch a,x,0 b,y,60"), [[0.0, 73.0], [60.0, 75.0], [70.0, 73.0]]);
}

#[test]
fn a_results_leases_give_the_launches_that_its_rows_lack() {
    let result = r#"{"leases":[{"vm":"x","start":1},{"vm":"y","start":8}],"transfers":[],
        "schedule":[{"task":"a","vm":"x","start":20,"launch":5},{"task":"b","vm":"y","start":50}]}"#;
    let solution = check(&pair("size: 30", 0), result);
    assert_eq!(spans(&solution), [[5.0, 27.0], [8.0, 52.0], [24.0, 27.0]]);
    assert_eq!(Vec::from_iter(solution.schedule.rows().iter().map(|row| row.launch)), [Some(5.0), Some(8.0)]);
}

#[test]
fn wrong_launches_are_named() {
    let pair = unshared(&pair("size: 30", 0));
    let cases = [
        ("a,x,0,0 b,y,7,-6", "VM `y` is launched at -6, before 0"),
        ("a,x,0,1 b,y,13,0", "task `a` starts at 0, before the boot of VM `x` ends at 1"),
        ("a,x,0,0 b,y,20,9", "task `b` starts at 20, before its input from `a` arrives at 22"),
        ("a,x,2,0 b,x,6,1", "task `b` has VM `x` launched at 1, but an earlier row has it launched at 0"),
    ];
    for (rows, fault) in cases {
        let violations = check(&pair, &format!("task,vm,start,launch {rows}")).violations;
        assert!(violations.iter().any(|violation| *violation == fault), "{violations:?}");
    }
    let slots = vec![Slot { vm: 0, start: 0.0, finish: 4.0 }, Slot { vm: 1, start: 20.0, finish: 22.0 }];
    let mut timeline = Timeline::of(slots).launched(&pair);
    assert_eq!((&timeline.launches[..], verify(&pair, &timeline).len()), (&[0.0, 7.0][..], 0));
    timeline.launches[1] = 8.0;
    assert_eq!(verify(&pair, &timeline)[0].rule, Rule::Precedence);
}

#[test]
fn a_vm_that_costs_nothing_is_launched_at_0() {
    let free = instance(
        "vms: [{name: v, count: 2, speed: 1, bandwidth: 1, boot: 1}]",
        "{tasks: [{name: a, runtime: 4}, {name: b, runtime: 2}], edges: [{from: a, to: b, size: 3}]}",
    );
    assert_eq!(spans(&check(&free, "task,vm,start a,v-0,1 b,v-1,50")), [[5.0, 8.0]]);
    assert_eq!(check(&free, "task,vm,launch a,v-0,9 b,v-1,9").objective, Some(10.0));
}

#[test]
fn a_task_of_no_length_needs_no_room() {
    let tasks = "tasks: [{name: long, runtime: 100}, {name: milestone, runtime: 0, release: 50, deadline: 50}]";
    for schedule in ["task,vm,start long,v,0 milestone,v,50", "task,vm long,v milestone,v"] {
        let solution = check(&instance("vms: [{name: v, speed: 1}]", tasks), schedule);
        assert_eq!((broken(&solution), solution.objective), (vec![], Some(100.0)));
    }
}

#[test]
fn six_decimals_buy_no_interval_and_miss_no_limit() {
    let tasks = "tasks: [{name: a, length: 140000}, {name: b, length: 40000, deadline: 60}]";
    let goal = Goal { deadline: Some(60.0), budget: Some(1.0), ..Goal::of("cost") };
    for (billing, cost_when_late) in [(60, 2.0), (0, 1.0)] {
        let instance = instance(&format!("{{vms: [{{name: v, mips: 3000, price: 60}}], billing: {billing}}}"), tasks);
        let rounded = check_for(&goal, &instance, "task,vm,start a,v,0.000000 b,v,46.666667");
        assert!(rounded.is_feasible() && rounded.score.is_feasible(), "{:?}", rounded.violations);
        assert!((rounded.objective.unwrap() - 1.0).abs() < 1e-8);
        let late = check_for(&goal, &instance, "task,vm,start a,v,0.000000 b,v,46.666677");
        assert_eq!(broken(&late), [Rule::Deadline, Rule::Budget, Rule::TaskDeadline]);
        assert!((late.objective.unwrap() - cost_when_late).abs() < 1e-6);
    }
}

#[test]
fn the_allowance_never_pays_for_work() {
    let hardware = "{vms: [{name: v, count: 2, speed: 1, price: 60}], billing: 60}";
    let instance = instance(hardware, "tasks: [{name: over, runtime: 60.000001}, {name: tiny, runtime: 0.000001}]");
    assert_eq!(check(&instance, "task,vm,start over,v-0,0 tiny,v-1,0").metric("cost"), Some(3.0));
}

#[test]
fn a_solvers_timeline_gets_no_allowance() {
    let tasks = "tasks: [{name: a, runtime: 1}, {name: b, runtime: 1, release: 59.000001}]";
    let instance = instance("{vms: [{name: v, speed: 1, price: 60}], billing: 60}", tasks);
    let goal = Goal { deadline: Some(60.0), ..Goal::default() };
    let criteria = Criteria::new(&goal, &Workflow::INFO, instance.hardware(), &[]).unwrap();
    let slots = [0.0, 59.000001].map(|start| Slot { vm: 0, start, finish: start + 1.0 });
    let solution = criteria.solution(&instance.into(), Timeline::of(slots.into()), &[]);
    assert_eq!((solution.metric("cost"), broken(&solution)), (Some(2.0), vec![Rule::Deadline]));
}

#[test]
fn no_tolerance_grows_with_the_clock() {
    for now in [0.0, 1_709_285_400.0, 1_709_285_400_000.0] {
        let tasks =
            format!("{{name: a, runtime: 1, release: {now}}}, {{name: b, runtime: 1, deadline: {}}}", now + 2.0);
        let hardware = "{vms: [{name: v, speed: 1, price: 1800}], billing: 2}";
        let instance = instance(hardware, &format!("tasks: [{tasks}]"));
        let goal = Goal { deadline: Some(now + 2.0), ..Goal::of("cost") };
        let at =
            |a: f64, b: f64| check_for(&goal, &instance, &format!("task,vm,start a,v,{} b,v,{}", now + a, now + b));
        assert_eq!((broken(&at(0.0, 1.0)), at(0.0, 1.0).objective), (vec![], Some(1.0)));
        assert_eq!(broken(&at(0.0, 0.0)), [Rule::Capacity]);
        assert_eq!(broken(&at(0.0, 0.99)), [Rule::Capacity]);
        assert_eq!(broken(&at(-0.01, 1.0)), [Rule::Release]);
        let late = at(0.0, 1.01);
        assert_eq!((broken(&late), late.objective), (vec![Rule::Deadline, Rule::TaskDeadline], Some(2.0)));
        assert!(!late.score.is_feasible());
    }
}
