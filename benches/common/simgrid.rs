//! SimGrid as a peer. `SIMGRID_PYTHON` names an interpreter that has it, by default Debian's.

use std::process::{Command, Stdio};

use metasched::model::{Instance, Timeline};
use serde_json::{Value, json};

/// Each task's finish when SimGrid plays the plan of a timeline on one-core VMs, and the seconds that it took.
pub fn play(instance: &Instance, timeline: &Timeline) -> (Vec<f64>, f64) {
    let slots = &timeline.slots;
    let mut order = instance.graph().order().to_vec();
    order.sort_by_key(|&task| [slots[task as usize].start, slots[task as usize].finish].map(f64::to_bits));
    let plan = json!({
        "bandwidths": Vec::from_iter(instance.vms().iter().map(|vm| vm.bandwidth)),
        "tasks": Vec::from_iter(slots.iter().enumerate().map(|(task, slot)| (slot.vm, instance.duration(task, slot.vm)))),
        "order": order,
        "edges": Vec::from_iter(instance.workload().edges.iter().map(|edge| (edge.from, edge.to, edge.size))),
    });
    let mut python = Command::new(std::env::var_os("SIMGRID_PYTHON").unwrap_or("/usr/bin/python3".into()));
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/simgrid_replay.py"));
    let piped = python.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut peer = piped.spawn().expect("Python is installed");
    let sent = serde_json::to_writer(peer.stdin.take().unwrap(), &plan);
    let output = peer.wait_with_output().unwrap();
    assert!(sent.is_ok() && output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    (serde_json::from_value(answer["finishes"].take()).unwrap(), answer["seconds"].as_f64().unwrap())
}
