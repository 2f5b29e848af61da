//! Outages and full queues.

use crate::{POLICIES, assert_checks, solve, timeline};

fn two_vms(parameters: &str, tasks: &str) -> String {
    format!(
        "{{problem: {{smpia: {{{parameters}}}}}, workload: {{tasks: [{tasks}]}},
          hardware: {{vms: [{{name: fast, mips: 4000}}, {{name: slow, mips: 1000}}]}}}}"
    )
}

#[test]
fn a_cut_off_flow_starts_again_or_moves() {
    let file = two_vms("outages: [{vm: fast, from: 1, to: 20}]", "{name: a, length: 8000}");
    let (waited, moved) = (solve(&file, "min-min"), solve(&file, "smpia"));
    assert_eq!((timeline(&waited).as_str(), waited.metric("tet")), ("a fast 20-22", Some(2.0)));
    assert_eq!((timeline(&moved).as_str(), moved.metric("tet")), ("a slow 1-9", Some(8.0)));
    assert_eq!((moved.metric("migrations"), moved.metric("max_wait")), (Some(1.0), Some(1.0)));
}

#[test]
fn a_flow_may_finish_as_an_outage_begins_and_overlapping_outages_join() {
    let outages = "outages: [{vm: fast, from: 2, to: 5}, {vm: fast, from: 3, to: 4}, {vm: fast, from: 5, to: 6}]";
    let file = two_vms(outages, "{name: a, count: 2, length: 8000, vms: [fast]}");
    for policy in POLICIES {
        assert_eq!(timeline(&solve(&file, policy)), "a-0 fast 0-2, a-1 fast 6-8", "{policy}");
    }
}

#[test]
fn a_full_queue_sends_a_flow_elsewhere_or_holds_it_for_the_first_room() {
    let file = two_vms("queue: 1", "{name: a, count: 5, length: 4000}");
    let expected = "a-0 fast 0-1, a-1 fast 1-2, a-2 slow 0-4, a-3 slow 4-8, a-4 fast 2-3";
    assert_eq!(timeline(&solve(&file, "smpia")), expected);
    assert_eq!(
        timeline(&solve(&file, "min-min")),
        "a-0 fast 0-1, a-1 fast 1-2, a-2 fast 2-3, a-3 fast 3-4, a-4 slow 0-4"
    );
}

#[test]
fn a_flow_whose_vms_are_all_down_takes_the_first_to_come_back() {
    let file = two_vms("outages: [{vm: fast}, {vm: slow, to: 7}]", "{name: a, length: 1000}");
    for policy in ["smpia", "mct", "auto"] {
        let solution = solve(&file, policy);
        assert_eq!(timeline(&solution), "a slow 7-8", "{policy}");
        assert_checks(&file, &solution);
    }
}

#[test]
fn an_outage_with_no_end_names_the_flows_that_it_strands() {
    let tasks =
        "{name: a, length: 8000, vms: [fast]}, {name: b, length: 1000, after: [a]}, {name: c, runtime: 1, vms: [slow]}";
    let file = two_vms("outages: [{vm: fast, from: 1}]", tasks);
    for policy in POLICIES.into_iter().chain(["auto"]) {
        let solution = solve(&file, policy);
        assert_eq!((timeline(&solution).as_str(), solution.objective), ("c slow 0-1", None));
        let [count, cause, effect] = &solution.violations[..] else { panic!("{:?}", solution.violations) };
        assert_eq!(*count, "2 of 3 flows can never finish");
        assert!(cause.starts_with("flow `a` can never finish: VM `fast` is down from 1 in an outage with no end"));
        assert_eq!(*effect, "flow `b` can never finish: it waits for `a`, which cannot finish");
    }
}

#[test]
fn without_a_queue_a_flow_takes_the_first_free_core() {
    let solution = solve(&two_vms("queue: 0", "{name: a, count: 3, length: 4000}"), "mct");
    assert_eq!(timeline(&solution), "a-0 fast 0-1, a-1 slow 0-4, a-2 fast 1-2");
}

#[test]
fn auto_prefers_a_feasible_policy_to_a_better_objective() {
    // All on the fast VM is the least work, but ends at 5 s.
    let file = two_vms("", "{name: a, count: 2, length: 8000}, {name: b, length: 4000}");
    let file = file.replacen('{', "{objective: tet, constraints: {deadline: 4.5}, ", 1);
    let late = POLICIES.iter().map(|policy| solve(&file, policy)).filter(|solution| !solution.is_feasible());
    let (least_late, best) = (late.filter_map(|solution| solution.objective).reduce(f64::min), solve(&file, "auto"));
    assert!(best.is_feasible() && least_late.is_some_and(|tet| Some(tet) < best.objective), "{least_late:?}");
}

#[test]
fn a_missed_deadline_counts_from_the_arrival() {
    let file = "
        hardware: {vms: [{name: vm, mips: 1000}]}
        workload:
          transactions:
            arrivals: {count: 2, rate: 1e9}
            templates: {order: {tasks: [{name: pay, runtime: 2, deadline: 3}]}}";
    assert_eq!(solve(file, "mct").violations, ["flow `t1.order.pay` finishes at 4, after its deadline of 3"]);
}
