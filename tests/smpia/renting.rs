//! Boot times, prices and billing. A transfer waits for no boot and holds no lease.

use metasched::scenario::Row;

use crate::{POLICIES, assert_checks, check, solve, timeline};

const HARDWARE: &str = "
problem: smpia
hardware:
  billing: 10
  vms:
    - {name: sender, mips: 1000, bandwidth: 1, boot: 2, price: 3600, watts: {idle: 1, busy: 2}}
    - {name: receiver, mips: 1000, bandwidth: 1, boot: 12, price: 7200, watts: {idle: 1, busy: 2}}";
const GRAPH: &str = "{
    tasks: [{name: a, runtime: 4, vms: [sender]}, {name: b, runtime: 3, vms: [receiver]}],
    edges: [{from: a, to: b, size: 9}]}";

/// The data pass from 6 to 15. So the sender is leased from 0 to 6, and the receiver from 3 to 18. Were the
/// transfer to wait for the boot, `b` would start at 21; were it to hold the leases, they would cost 80.
#[test]
fn solve_and_check_keep_the_papers_rules_for_transfers() {
    let transaction = format!("{{transactions: {{arrivals: {{count: 1, rate: 1}}, templates: {{job: {GRAPH}}}}}}}");
    for (workload, prefix) in [(GRAPH, ""), (&transaction, "t0.job.")] {
        let file = format!("{HARDWARE}\nworkload: {workload}");
        let untimed = [("a", "sender"), ("b", "receiver")].map(|(task, vm)| Row::new(format!("{prefix}{task}"), vm));
        let solved = POLICIES.map(|policy| solve(&file, policy));
        solved.iter().for_each(|solution| assert_checks(&file, solution));
        for solution in solved.into_iter().chain([check(&file, &untimed)]) {
            assert_eq!(timeline(&solution), format!("{prefix}a sender 2-6, {prefix}b receiver 15-18"));
            assert_eq!(["cost", "energy"].map(|name| solution.metric(name)), [Some(50.0), Some(28.0)]);
            let leases: Vec<_> = solution.leases.iter().map(|lease| (lease.start, lease.end, lease.cost)).collect();
            assert_eq!(leases, [(0.0, 10.0, 10.0), (3.0, 23.0, 40.0)]);
        }
    }
}
