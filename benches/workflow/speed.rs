//! Time and memory: HEFT beside SAGA's, growth, large workflows, and how well the clock is kept.

use std::fmt::Write as _;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use metasched::App;
use metasched::model::{Instance, REFERENCE_MIPS};
use metasched::problems::workflow::Heuristic;
use metasched::run::RunFile;
use metasched::scenario::Choice;
use metasched::search::Stop;
use serde_json::{Value, json};

use crate::common::{peak_megabytes, python_peer, row, table, timed, verdict};
use crate::inputs::{bind, eight_vms, generated, heft_makespan, logs, parse, real_workflows, short};

const SHAPES: [&str; 3] = ["layered", "wide", "chain"];

/// The seconds of the fastest of some runs.
fn seconds(heuristic: Heuristic, instance: &Arc<Instance>, runs: usize) -> f64 {
    (0..runs).map(|_| timed(|| heuristic.schedule(instance).unwrap()).1).fold(f64::INFINITY, f64::min)
}

/// `PYTHON` names an interpreter that has anrg-saga.
pub fn saga() {
    table("HEFT beside SAGA's", &["Workflow", "Ours", "SAGA", "Ratio", "Target, 1,000", "Our makespan", "SAGA's"]);
    let real = real_workflows("reference.csv").into_iter().map(|(record, workload)| (short(&record["file"]), workload));
    let other = ("generated, 1,000 tasks".to_owned(), generated("layered", 1000, 8, 900).workload().clone());
    for (name, workload) in real.filter(|(_, workload)| workload.tasks.len() == 1000).chain([other]) {
        let instance = bind(&workload, &eight_vms(1.0));
        let request = json!({
            "runtimes": Vec::from_iter(workload.tasks.iter().map(|task| task.length.unwrap() / REFERENCE_MIPS)),
            "edges": Vec::from_iter(workload.edges.iter().map(|edge| (edge.from, edge.to, edge.size))),
            "speeds": Vec::from_iter(instance.vms().iter().map(|vm| vm.mips / REFERENCE_MIPS)),
            "bandwidth": instance.vms()[0].bandwidth,
        });
        let mut python = python_peer("saga_heft.py");
        python.env("PYTHONHASHSEED", "0");
        let mut peer = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Python is installed");
        serde_json::to_writer(peer.stdin.take().unwrap(), &request).expect("SAGA is installed");
        let answer: Value = serde_json::from_slice(&peer.wait_with_output().unwrap().stdout).expect("SAGA answers");
        let (ours, theirs) = (seconds(Heuristic::Heft, &instance, 3), answer["seconds"].as_f64().unwrap());
        let [own, peers] = [ours, theirs].map(|seconds| format!("{:.3} ms", 1e3 * seconds));
        let [length, other] =
            [heft_makespan(&instance), answer["makespan"].as_f64().unwrap()].map(|time| format!("{time:.2}"));
        row(&[name, own, peers, format!("{:.0}", theirs / ours), verdict(theirs >= 1000.0 * ours), length, other]);
    }
}

pub fn growth() {
    let headings = ["Heuristic", "Layered", "Wide", "Chain"];
    table("Milliseconds for 1,000, 10,000 and 100,000 tasks on 64 VMs", &headings);
    let unshared = |shape, tasks| {
        parse(&format!("sharing: none\nworkload: {{generate: {{shape: {shape}, size: {tasks}, machines: 64}}}}"))
    };
    let instances = SHAPES.map(|shape| [1000, 10_000, 100_000].map(|tasks| unshared(shape, tasks)));
    for heuristic in Heuristic::ALL {
        let time = |instance| format!("{:.1}", 1e3 * seconds(heuristic, instance, 2));
        let cells = instances.iter().map(|sizes| sizes.each_ref().map(time).join(", "));
        row(&[format!("`{}`", heuristic.name())].into_iter().chain(cells).collect::<Vec<_>>());
    }
}

/// The whole program on one thread, from a run file to a schedule on disk.
pub fn scale() {
    table("100,000 tasks on 64 VMs, through the program", &["Graph", "Goal", "Seconds", "MB", "Gap to the bound"]);
    let folder = tempfile::tempdir().unwrap();
    let program = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_metasched"));
        command.current_dir(folder.path()).args(arguments.split_whitespace()).stdout(Stdio::null()).spawn().unwrap()
    };
    for shape in SHAPES {
        program(&format!("generate workflow --size 100000 --machines 64 --set shape={shape} --out run.yaml"))
            .wait()
            .unwrap();
        let deadline = 2.0 * heft_makespan(&generated(shape, 100_000, 64, 1));
        for (goal, flags) in
            [("makespan", String::new()), ("cost, deadline", format!("--objective cost --deadline {deadline}"))]
        {
            let (megabytes, seconds) = timed(|| {
                let (mut child, mut peak) =
                    (program(&format!("solve run.yaml --threads 1 --out result.json {flags}")), 0.0);
                while child.try_wait().unwrap().is_none() {
                    peak = peak_megabytes(child.id()).unwrap_or(peak);
                    std::thread::sleep(Duration::from_millis(5));
                }
                peak
            });
            let result: Value =
                serde_json::from_slice(&std::fs::read(folder.path().join("result.json")).unwrap()).unwrap();
            assert_eq!(result["feasible"], true);
            let gap = 100.0 * (result["objective"].as_f64().unwrap() / result["bound"].as_f64().unwrap() - 1.0);
            row(&[shape.into(), goal.into(), format!("{seconds:.2}"), format!("{megabytes:.0}"), format!("{gap:.2}%")]);
        }
    }
}

pub fn clock() {
    table("Seconds taken of a limit of 0.5 s", &["Input", "Goal", "`auto`", "`sa`", "`ga`"]);
    let graph = |shape, tasks| format!("workload: {{generate: {{shape: {shape}, size: {tasks}, machines: 64}}}}");
    let mut inputs = vec![("CloudSimPy's instances".to_owned(), logs()[3].1.clone(), "flowtime")];
    for (shape, tasks) in [("layered", 1000), ("layered", 10_000), ("layered", 100_000), ("wide", 100_000)] {
        inputs.extend(["makespan", "cost"].map(|goal| (format!("{shape}, {tasks} tasks"), graph(shape, tasks), goal)));
    }
    let registry = App::new().registry();
    for (name, mut text, goal) in inputs {
        write!(text, "\nproblem: workflow\nobjective: {goal}").unwrap();
        if goal == "cost" {
            text += "\nconstraints: {deadline: {times: 2, of: heft}}";
        }
        let run = registry.open(RunFile::parse(&text).unwrap()).unwrap();
        let time =
            |solver| run.solve(&Choice::named(solver), run.job(Stop::after(Duration::from_millis(500)))).unwrap();
        let times = ["auto", "sa", "ga"].map(|solver| format!("{:.3}", time(solver).solved.seconds));
        row(&[[name, goal.to_owned()].as_slice(), &times].concat());
    }
}
