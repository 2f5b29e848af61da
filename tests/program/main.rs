//! The program, used as people use it.

#[path = "../common/mod.rs"]
mod common;

mod authoring;
mod bad_input;
mod check;
mod noise;
mod outputs;
mod price_lists;
mod renting;
mod solve;
mod start;
mod stored;

/// Six tasks whose best makespan on two VMs is 12 s, which neither Min-Min nor Max-Min finds.
const SMALL: &str = "\
hardware:
  vms:
    - {name: vm, count: 2, mips: 1000, price: 3.6}
workload:
  tasks:
    - {name: big, count: 2, runtime: 6}
    - {name: small, count: 3, runtime: 4}
    - {name: empty, runtime: 0}
";

/// A folder with `small.yaml`, and `wide.yaml`, which is too large to be proven optimal.
fn folder() -> common::Scratch {
    let scratch = common::Scratch::new();
    let mut rng = metasched::search::Rng::new(metasched::search::Seed(1));
    let mut task = |index| {
        let times: Vec<_> = (0..5).map(|vm| format!("'{vm}': {}", rng.between(1.0, 100.0))).collect();
        format!("    - {{name: t{index}, times: {{{}}}}}\n", times.join(", "))
    };
    let tasks: String = (0..60).map(&mut task).collect();
    scratch.write("small.yaml", SMALL).write("wide.yaml", format!("machines: 5\nworkload:\n  tasks:\n{tasks}"));
    scratch
}
