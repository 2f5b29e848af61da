use metasched::Place;
use metasched::document::Node;
use metasched::formats::{ReadOptions, is_run_file};
use metasched::model::{Hardware, Tier, Times, Watts};

use crate::samples::{WFFORMAT, YAML};
use crate::{assert_refused, edges, read, read_with, with_file};

const HARDWARE: &str = "\
hosts:
  - {name: node, count: 2, datacenter: east}
vms:
  - {name: small, count: 3, host: node, mips: 1000, cores: 2, ram: 2 GB, bandwidth: 1 Gb/s, watts: {idle: 10, busy: 25}}
  - {name: large, host: node, speed: 2.5, price: $0.05, boot: 1 min, scores: [1, 2, 3]}
network:
  remote: {latency: 40 ms, bandwidth: 100 Mb/s}
billing: 60 s
";

fn hardware(text: &str) -> Result<Hardware, String> {
    let node = Node::parse(text, &Place::file("h"));
    node.and_then(|node| Hardware::from_node(&node, &["scores"])).map_err(|error| error.to_string())
}

#[test]
fn vms_are_counted_out_and_dealt_over_their_hosts() {
    let Hardware { hosts, vms, network, billing, .. } = hardware(HARDWARE).unwrap();
    let dealt: Vec<_> = vms.iter().map(|vm| (vm.name.as_str(), hosts[vm.host.unwrap()].name.as_str())).collect();
    assert_eq!(dealt, [("small-0", "node-0"), ("small-1", "node-1"), ("small-2", "node-0"), ("large", "node-1")]);
    assert_eq!((hosts[0].cores(), hosts[1].cores()), (4, 3));
    assert_eq!((vms[0].ram, vms[0].bandwidth, vms[0].watts), (2000.0, 125.0, Some(Watts { idle: 10.0, busy: 25.0 })));
    assert_eq!((vms[3].mips, vms[3].price, vms[3].boot, vms[3].ram), (2500.0, Some(0.05), 60.0, f64::INFINITY));
    assert_eq!(vms[3].extras.get("scores"), Ok(Some([1, 2, 3])));
    assert_eq!((network.remote, network.same_host), (Tier { latency: 0.04, bandwidth: 12.5 }, Tier::default()));
    assert_eq!(billing, Some(60.0));
}

#[test]
fn hosts_may_stand_alone() {
    assert_eq!(hardware("hosts: [{name: node, cpus: 2, cores_per_cpu: 4}]").unwrap().hosts[0].cores(), 8);
    assert_refused(hardware("billing: 60"), "h:1:1: the hardware has no `vms`");
}

#[test]
fn hardware_faults_are_named_with_their_line() {
    for (from, to, error) in [
        ("scores", "score", "h:5:70: unknown key `score`; did you mean `scores`?"),
        ("host: node, speed", "host: nod, speed", "h:5:5: unknown host `nod`; did you mean `node`?"),
        ("speed: 2.5,", "", "h:5:5: VM `large` needs `mips` or `speed`"),
        ("speed: 2.5,", "speed: 2.5, mips: 1,", "has both `mips` and `speed`"),
        ("2 GB", "2 parsecs", "h:4:68: expected a size"),
        ("count: 3", "count: 0", "h:4:5: `small` needs a `count` of at least 1"),
        ("100 Mb/s", "0", "h:7:3: a network tier needs a `bandwidth` above 0"),
        ("billing", "biling", "h:8:1: unknown key `biling`"),
    ] {
        assert_refused(hardware(&HARDWARE.replace(from, to)), error);
    }
}

#[test]
fn inline_tasks_take_counts_groups_units_and_timestamps() {
    let workload = read("w.yaml", YAML).unwrap();
    let [fetch, _, part, last] = &workload.tasks[..] else { panic!("{workload:?}") };
    assert_eq!((fetch.length, fetch.release), (Some(4000.0), 30.0));
    assert_eq!((part.name.as_str(), part.length, part.cores, part.ram), ("part-1", Some(360_000.0), 2, 1000.0));
    assert_eq!(last.times, Some(Times::Named([("small".into(), 14.0), ("large-0".into(), 60.0)].into())));
    assert_eq!((last.length, last.deadline, last.place.line), (None, 3600.0, 5));
    assert_eq!(edges(&workload), ["fetch>part-0", "fetch>part-1 18 s", "part-0>007 200 MB", "part-1>007 200 MB"]);
}

#[test]
fn only_declared_keys_are_kept() {
    let text = "tasks:\n  - {name: a, length: 1, class: time}";
    assert_refused(read("w.yaml", text), "w.yaml:2:26: task `a`: unknown key `class`");
    let workload = read_with("w.yaml", text, &ReadOptions { task_keys: vec!["class"], ..ReadOptions::default() });
    let extras = workload.unwrap().tasks[0].extras.clone();
    assert_eq!(serde_json::to_string(&extras).unwrap(), r#"{"class":"time"}"#);
    assert_refused(
        extras.get::<f64>("class").map_err(|error| error.to_string()),
        "w.yaml:2:33: `time` is not a number",
    );
}

#[test]
fn workload_faults_are_named_with_their_line() {
    for (from, to, error) in [
        ("6 min", "-6", "w.yaml:4:37: task `part`: `-6` is negative"),
        ("6 min", "6, length: 5", "w.yaml:4:5: task `part` has both a `length` and a `runtime`"),
        ("to: 007", "to: 07", "w.yaml:7: unknown task `07`; did you mean `007`?"),
        ("name: 007", "name: part", "task `part` is defined twice"),
        ("4000", "4,000", "write numbers without commas"),
        ("epoch: 2024-03-01 09:00", "file: w.yaml", "w.yaml:1:7: a workload file cannot name another"),
    ] {
        assert_refused(read("w.yaml", YAML.replace(from, to)), error);
    }
}

#[test]
fn json_is_a_run_file_only_by_its_keys() {
    let is_run = |name, text| with_file(name, text, |path| Ok(is_run_file(path, None))).unwrap();
    assert!(is_run("r.YML", "") && is_run("r.json", r#"{"workload": "w.csv"}"#));
    assert!(!is_run("w.json", WFFORMAT) && !is_run("w.csv", "workload\n1"));
}
