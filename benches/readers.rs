//! The time and peak memory to read a large file of each format.
//!
//! Each file is read by a process of its own, so that its peak is its own.

mod common;

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use metasched::formats::read_schedule;
use metasched::model::Workload;

const TASKS: usize = 1_000_000;
const GRAPH_TASKS: usize = 100_000;
const TARGET_SECONDS: f64 = 2.0;
const TARGET_MEGABYTES: f64 = 1000.0;
const READ_ONE: &str = "METASCHED_READ";

/// A file's name, what it holds, and how to write it.
type Case = (&'static str, &'static str, fn() -> String);

const CASES: [Case; 21] = [
    ("lengths.txt", "1,000,000 lengths", || lines(TASKS, |task| format!("{}\n", 1000 + task % 9973))),
    ("tasks.csv", "1,000,000 rows of 5 columns", table),
    ("stamps.csv", "1,000,000 rows with timestamps", timestamps),
    ("tasks.yaml", "1,000,000 inline tasks", inline_tasks),
    ("log.swf", "1,000,000 jobs", swf),
    ("trace.txt", "1,000,000 Nextflow tasks of 20 processes", || nextflow(false)),
    ("raw.txt", "the same, raw", || nextflow(true)),
    ("sacct.txt", "1,000,000 jobs and steps", || sacct(false)),
    ("aligned.txt", "the same, aligned", || sacct(true)),
    ("batch_task.csv", "1,000,000 Alibaba tasks", alibaba),
    ("records.json", "1,000,000 records", records),
    ("spans.csv", "1,000,000 rows with a start and an end", spans),
    ("matrix.etc", "4096 x 128 times", || {
        format!("4096 128\n{}", lines(4096 * 128, |cell| format!("{}\n", runtime(cell))))
    }),
    ("graph.yaml", "100,000 tasks, 3 edges each", inline_graph),
    ("graph.json", "the same, WfFormat 1.5", wfformat),
    ("graph.dax", "the same, DAX", dax),
    ("graph.yml", "the same, Pegasus 5", pegasus),
    ("graph.dot", "the same, DOT", dot),
    ("graph.stg", "the same, STG", stg),
    ("schedule.json", "1,000,000 rows", json_schedule),
    ("schedule.csv", "1,000,000 rows", csv_schedule),
];

fn main() {
    if let Some(path) = std::env::var_os(READ_ONE) {
        return read_one(Path::new(&path));
    }
    let target = format!("Under {TARGET_SECONDS} s and {TARGET_MEGABYTES} MB");
    common::table("Readers", &["File", "Holds", "MB on disk", "Seconds", "Peak MB", &target]);
    let folder = tempfile::tempdir().unwrap();
    for (name, holds, write) in CASES.into_iter().filter(|(name, ..)| common::wanted(name)) {
        let (path, text) = (folder.path().join(name), write());
        std::fs::write(&path, &text).unwrap();
        let output = Command::new(std::env::current_exe().unwrap()).env(READ_ONE, &path).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let (seconds, peak): (f64, Option<f64>) = serde_json::from_slice(&output.stdout).unwrap();
        let met = common::verdict(seconds < TARGET_SECONDS && peak.is_none_or(|peak| peak < TARGET_MEGABYTES));
        let peak = peak.map_or("unknown".to_owned(), |peak| format!("{peak:.0}"));
        common::row(&[name, holds, &(text.len() / 1_000_000).to_string(), &format!("{seconds:.2}"), &peak, &met]);
    }
}

fn read_one(path: &Path) {
    let seconds = if path.file_stem().is_some_and(|stem| stem == "schedule") {
        common::timed(|| read_schedule(path).unwrap()).1
    } else {
        common::timed(|| Workload::read(path).unwrap()).1
    };
    println!("{}", serde_json::json!([seconds, common::peak_megabytes(std::process::id())]));
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn joined(items: impl Iterator<Item = usize>, item: impl Fn(usize) -> String) -> String {
    items.map(item).collect::<Vec<_>>().join(", ")
}

fn runtime(task: usize) -> f64 {
    (1 + task * 7919 % 99_991) as f64 / 100.0
}

fn parents(task: usize) -> impl Iterator<Item = usize> {
    [1000, 317, 64].into_iter().filter_map(move |back| task.checked_sub(back))
}

fn table() -> String {
    let row = |task| format!("t{task},{},{},{},{}\n", runtime(task), 1 + task % 4, 100 + task % 900, task / 10);
    format!("name,runtime,cores,ram,release\n{}", lines(TASKS, row))
}

fn clock(second: usize) -> String {
    format!("{:02}:{:02}:{:02}", second / 3600 % 24, second / 60 % 60, second % 60)
}

fn stamp(second: usize) -> String {
    format!("2024-03-{:02} {}", 1 + second / 86_400, clock(second))
}

fn timestamps() -> String {
    let row = |task| format!("t{task},{},{}\n", runtime(task), stamp(task));
    format!("name,runtime,submit_time\n{}", lines(TASKS, row))
}

fn spans() -> String {
    format!(
        "name,start,end\n{}",
        lines(TASKS, |task| format!("t{task},{},{}\n", stamp(task), stamp(task + task % 977)))
    )
}

/// The default fields. Each sample passes through every process in turn.
fn nextflow(is_raw: bool) -> String {
    let row = |task: usize| {
        let (sample, process, seconds) = (task / 20, task % 20, 1 + task % 59);
        let (submit, millis) = (sample + 200 * process, 1000 * (60 + seconds));
        let figures = match is_raw {
            true => {
                format!("{}000\t{millis}\t{millis}\t153.8\t321912832\t1191853424\t3460300\t880", 1_700_000_000 + submit)
            }
            false => {
                format!("{}.310\t1m {seconds}s\t1m {seconds}s\t153.8%\t307 MB\t1.1 GB\t3.3 MB\t880 B", stamp(submit))
            }
        };
        format!("{task}\te5/d50acc\t{task}\tSTEP_{process} (sample_{sample})\tCOMPLETED\t0\t{figures}\n")
    };
    let header =
        "task_id hash native_id name status exit submit duration realtime %cpu peak_rss peak_vmem rchar wchar\n";
    header.replace(' ', "\t") + &lines(TASKS, row)
}

fn sacct(is_aligned: bool) -> String {
    let widths = [12, 10, 19, 10, 10, 10, 10];
    let line = |cells: [&str; 7]| match is_aligned {
        true => cells.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$} ")).collect::<String>() + "\n",
        false => cells.join("|") + "\n",
    };
    let row = |row: usize| {
        let (id, submit) = (format!("{}{}", row / 2, ["", ".batch"][row % 2]), stamp(row).replace(' ', "T"));
        line([&id, "sim", &submit, &clock(1 + row % 9973), "4", "2000Mc", "COMPLETED"])
    };
    let rule = if is_aligned { line(widths.map(|width| &"-------------------"[..width])) } else { String::new() };
    line(["JobID", "JobName", "Submit", "Elapsed", "AllocCPUS", "ReqMem", "State"]) + &rule + &lines(TASKS, row)
}

fn alibaba() -> String {
    let name = |task: usize| ["M1", "M2", "R3_1_2", "R4_3"][task % 4];
    lines(TASKS, |task| {
        format!("{},1,j_{},1,Terminated,{},{},100,0.3\n", name(task), task / 4, 1 + task, 9 + task + task % 97)
    })
}

fn records() -> String {
    let after = |task: usize| joined(parents(task).take(1), |parent| format!("\"t{parent}\""));
    let record = |task| format!(r#"{{"name": "t{task}", "runtime": {}, "after": [{}]}}"#, runtime(task), after(task));
    format!("[{}]", joined(0..TASKS, record))
}

fn pegasus() -> String {
    let job = |task| {
        let inputs: String = parents(task).map(|parent| format!("{{lfn: f{parent}, type: input}}, ")).collect();
        let uses = format!("[{inputs}{{lfn: f{task}, type: output, size: 12500000}}]");
        format!(
            "  - {{type: job, name: m, id: t{task}, profiles: {{pegasus: {{runtime: {}}}}}, uses: {uses}}}\n",
            runtime(task)
        )
    };
    format!("pegasus: '5.0'\njobs:\n{}", lines(GRAPH_TASKS, job))
}

fn inline_tasks() -> String {
    format!("tasks:\n{}", lines(TASKS, |task| format!("  - {{name: t{task}, length: {}}}\n", runtime(task))))
}

fn swf() -> String {
    lines(TASKS, |job| format!("{job} {} -1 {} 4 -1 -1 -1 -1 -1 1 1 1 -1 -1 -1 -1 -1\n", job / 10, runtime(job)))
}

fn edges(edge: impl Fn(usize, usize) -> String) -> String {
    lines(GRAPH_TASKS, |task| parents(task).map(|parent| edge(parent, task)).collect())
}

fn inline_graph() -> String {
    let tasks = lines(GRAPH_TASKS, |task| format!("  - {{name: t{task}, runtime: {}}}\n", runtime(task)));
    format!("tasks:\n{tasks}edges:\n{}", edges(|from, to| format!("  - {{from: t{from}, to: t{to}, size: 12.5}}\n")))
}

fn wfformat() -> String {
    let tasks = joined(0..GRAPH_TASKS, |task| {
        let [parents, inputs] = ["t", "f"].map(|kind| joined(parents(task), |parent| format!("\"{kind}{parent}\"")));
        format!(r#"{{"id": "t{task}", "parents": [{parents}], "inputFiles": [{inputs}], "outputFiles": ["f{task}"]}}"#)
    });
    let files = joined(0..GRAPH_TASKS, |task| format!(r#"{{"id": "f{task}", "sizeInBytes": 12500000}}"#));
    let runs = joined(0..GRAPH_TASKS, |task| format!(r#"{{"id": "t{task}", "runtimeInSeconds": {}}}"#, runtime(task)));
    let specification = format!(r#"{{"tasks": [{tasks}], "files": [{files}]}}"#);
    format!(r#"{{"workflow": {{"specification": {specification}, "execution": {{"tasks": [{runs}]}}}}}}"#)
}

fn dax() -> String {
    let mut text = "<adag>\n".to_owned();
    for task in 0..GRAPH_TASKS {
        let uses = |file, link| format!("<uses file=\"f{file}\" link=\"{link}\" type=\"data\" size=\"12500000\"/>\n");
        let files: String = parents(task).map(|parent| uses(parent, "input")).chain([uses(task, "output")]).collect();
        writeln!(text, "<job id=\"t{task}\" runtime=\"{}\">\n{files}</job>", runtime(task)).unwrap();
    }
    text + &edges(|from, to| format!("<child ref=\"t{to}\"><parent ref=\"t{from}\"/></child>\n")) + "</adag>\n"
}

fn dot() -> String {
    let nodes = lines(GRAPH_TASKS, |task| format!("t{task} [Weight={}];\n", runtime(task)));
    format!("digraph {{\n{nodes}{}}}\n", edges(|from, to| format!("t{from} -> t{to} [Weight=12.5];\n")))
}

fn stg() -> String {
    let row = |task| {
        let listed: String = parents(task).map(|parent| format!(" {}", parent + 1)).collect();
        format!("{} {} {}{listed}\n", task + 1, runtime(task), parents(task).count())
    };
    format!("{GRAPH_TASKS}\n0 0 0\n{}{} 0 0\n", lines(GRAPH_TASKS, row), GRAPH_TASKS + 1)
}

fn json_schedule() -> String {
    let row = |task| format!(r#"{{"task": "t{task}", "vm": "7", "start": {task}.25, "finish": {task}.75}}"#);
    format!(r#"{{"schedule": [{}]}}"#, joined(0..TASKS, row))
}

fn csv_schedule() -> String {
    format!("task,vm,start,finish\n{}", lines(TASKS, |task| format!("t{task},7,{task}.25,{task}.75\n")))
}
