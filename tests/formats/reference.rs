//! The published benchmarks and traces load with the counts and totals that their notes give.

use std::collections::HashSet;

use metasched::Place;
use metasched::document::Node;
use metasched::formats::ReadOptions;
use metasched::model::{Graph, Times, Workload};

use crate::common::{Scratch, data, reference};
use crate::{edges, runtimes};

fn load(path: &str) -> Workload {
    Workload::read(data(path)).unwrap()
}

fn total_runtime(workload: &Workload) -> f64 {
    runtimes(workload).iter().map(|(_, runtime)| runtime).sum()
}

fn critical_path(workload: &Workload) -> f64 {
    let (graph, runtimes) = (Graph::new(workload).unwrap(), runtimes(workload));
    let mut finish = vec![0.0; runtimes.len()];
    for task in graph.order().iter().map(|&task| task as usize) {
        finish[task] =
            runtimes[task].1 + graph.inputs(task).iter().map(|edge| finish[edge.from as usize]).fold(0.0, f64::max);
    }
    finish.into_iter().fold(0.0, f64::max)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], subject: &str) {
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3);
    assert!(close, "{subject}: {found:?} is not {expected:?}");
}

#[test]
#[ignore = "needs the reference data"]
fn etc_matrices() {
    let instances = reference("etc/reference.csv", &["tasks", "machines", "zero_entries"]);
    assert_eq!(instances.len(), 24);
    for (name, expected) in instances {
        let workload = load(&format!("etc/{}/{name}", if name.starts_with('u') { "braun" } else { "nesmachnow" }));
        let rows = workload
            .tasks
            .iter()
            .filter_map(|task| if let Some(Times::Row(row)) = &task.times { Some(row) } else { None });
        let times: Vec<f64> = rows.flat_map(|row| row.iter().copied()).collect();
        let (tasks, zeros) = (workload.tasks.len(), times.iter().filter(|&&time| time == 0.0).count());
        assert_close(&[tasks as f64, (times.len() / tasks) as f64, zeros as f64], &expected, &name);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn wfformat_and_dax() {
    let files = reference("workflows/reference.csv", &["tasks", "edges", "total_runtime", "total_edge_mb"]);
    assert_eq!(files.len(), 30);
    for (file, expected) in files {
        let workload = load(&format!("workflows/{file}"));
        let megabytes = workload.edges.iter().map(|edge| edge.size).sum();
        let found = [workload.tasks.len() as f64, workload.edges.len() as f64, total_runtime(&workload), megabytes];
        assert_close(&found, &expected, &file);
    }
    let notes = load("workflows/dax/Epigenomics_997.xml").notes;
    assert_eq!(notes, ["negative runtimes counted as 0: 57", "negative sizes counted as 0: 209"]);
}

#[test]
#[ignore = "needs the reference data"]
fn dot_graphs() {
    let files = reference("workflows/optimal/optima.csv", &[]);
    assert_eq!(files.len(), 60);
    for (file, _) in files {
        let (workload, text) = (
            load(&format!("workflows/optimal/{file}")),
            std::fs::read_to_string(data("workflows/optimal").join(&file)),
        );
        assert!(file.contains(&format!("Nodes_{}_", workload.tasks.len())), "{file}");
        assert_eq!(
            workload.edges.iter().filter_map(|edge| edge.delay).count(),
            text.unwrap().matches("->").count(),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn standard_task_graphs() {
    for (name, tasks) in [("rand0000", 50), ("rand0001", 50), ("robot", 88), ("sparse", 96), ("fpppp", 334)] {
        assert_eq!(load(&format!("workflows/stg/{name}.stg")).tasks.len(), tasks);
    }
    for (name, length) in [("sparse", 122.0), ("fpppp", 1062.0)] {
        assert_eq!(critical_path(&load(&format!("workflows/stg/{name}.stg"))), length);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn traces() {
    for (file, columns, expected) in [
        ("GoCJ_Dataset_100.txt", "", [100.0, 13_509.5, 0.0]),
        ("GoCJ_Dataset_500.txt", "", [500.0, 65_001.5, 0.0]),
        ("GoCJ_Dataset_1000.txt", "", [1000.0, 129_662.0, 0.0]),
        ("NASA-iPSC-1993-3.1-cln.first5000.swf", "", [4970.0, 2_802_176.0, 2_057_574.0]),
        ("cloudsimpy_jobs.first2000.csv", "", [2000.0, 156_253.293_374, 59_602.0]),
        ("cloudsimpy_jobs.first2000.csv", "{count: instances_num}", [387_783.0, 38_643_888.234_7, 59_602.0]),
        ("AzureLLMInferenceTrace_code.first2000.csv", "{length: ContextTokens}", [2000.0, 3_973.157, 853.079_347]),
    ] {
        let node = Node::parse(&format!("file: {file}\ncolumns: {columns}"), &Place::file(data("traces/run.yaml")));
        let workload = Workload::from_node(&node.unwrap(), &ReadOptions::default()).unwrap();
        let last_release = workload.tasks.iter().map(|task| task.release).fold(0.0, f64::max);
        assert_close(&[workload.tasks.len() as f64, total_runtime(&workload), last_release], &expected, file);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn nextflow_traces() {
    assert_eq!(load("cloud/chipseq.trace.txt").tasks.len(), 258);
    let (trace, typed) = (load("cloud/slamseq.trace.txt"), load("cloud/slamseq.csv"));
    assert_close(&[trace.tasks.len() as f64, total_runtime(&trace)], &[117.0, 52_468.62], "slamseq");
    let inferred: HashSet<String> = edges(&trace).iter().map(|edge| edge.replace(" (", ".").replace(')', "")).collect();
    assert_eq!(edges(&typed).iter().filter(|edge| inferred.contains(*edge)).count(), 189);
    assert_close(&[critical_path(&typed)], &[6781.657], "slamseq.csv");
    assert!(critical_path(&trace) <= 1.05 * critical_path(&typed), "{}", critical_path(&trace));
}

#[test]
#[ignore = "needs the reference data"]
fn a_trace_and_a_price_list_give_a_fleet_and_a_report() {
    let scratch = Scratch::new();
    let files = [data("cloud/slamseq.trace.txt"), "--hardware".into(), data("cloud/ec2-prices.csv")];
    let result = scratch.run_with("solve --deadline 2h --evals 5000 --json --report plan.html", files).exits(0).json();
    assert!(result["metrics"]["makespan"].as_f64().unwrap() <= 7200.0);
    assert_eq!(result["schedule"].as_array().unwrap().len(), 117);
    assert!(scratch.read("plan.html").contains(result["fleet"][0]["type"].as_str().unwrap()));
}
