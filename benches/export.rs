//! How closely GNU make keeps the promise of a plan whose tasks sleep for their runtimes.

mod common;

use std::process::Command;

use metasched::search::{Rng, Seed};
use serde_json::{Value, json};

const TARGET: f64 = 0.1;

fn main() {
    common::table("Plans under make", &["Tasks", "VMs", "Cores each", "Promised s", "Took s", "Within 10%"]);
    for (tasks, vms, cores) in [(20, 3, 1), (60, 2, 4), (200, 4, 4)] {
        let folder = tempfile::tempdir().unwrap();
        let run = |program: &str, arguments: &str| {
            let output = Command::new(program).args(arguments.split(' ')).current_dir(&folder).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            output.stdout
        };
        let hardware = json!({"vms": [{"name": "vm", "count": vms, "speed": 1, "cores": cores, "ram": 1000 * cores}]});
        let file = json!({"hardware": hardware, "workload": {"tasks": sleepers(tasks, cores)}});
        std::fs::write(folder.path().join("run.json"), file.to_string()).unwrap();
        let metasched = env!("CARGO_BIN_EXE_metasched");
        let plan = run(metasched, "solve run.json --evals 20000 --json --out plan.json");
        let promise = serde_json::from_slice::<Value>(&plan).unwrap()["objective"].as_f64().unwrap();
        run(metasched, "export run.json plan.json --to make --out Makefile");
        let (_, seconds) = common::timed(|| run("make", "-j"));
        let sizes = [tasks, vms, cores].map(|size| size.to_string());
        let met = common::verdict((seconds / promise - 1.0).abs() <= TARGET);
        common::row(&[&sizes[..], &[format!("{promise:.2}"), format!("{seconds:.2}"), met]].concat());
    }
}

/// Tasks of 0.3 to 1.2 s, each after up to two earlier ones.
fn sleepers(count: usize, most_cores: usize) -> Vec<Value> {
    let mut rng = Rng::new(Seed(1));
    let task = |index: usize| {
        let (seconds, cores) = ((3 + rng.below(10)) as f64 / 10.0, 1 + rng.below(most_cores.min(2)));
        let after = Vec::from_iter((0..rng.below(3).min(index)).map(|_| format!("t{}", rng.below(index))));
        let (name, command) = (format!("t{index}"), format!("sleep {seconds}"));
        json!({"name": name, "runtime": seconds, "cores": cores, "ram": rng.below(1000 * cores), "after": after, "command": command})
    };
    (0..count).map(task).collect()
}
