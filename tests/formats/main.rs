//! The readers, on small files typed here and on the reference data.

mod answers;
mod as_saved;
#[path = "../common/mod.rs"]
mod common;
mod graphs;
mod limits;
mod mutations;
mod numbers;
mod reference;
mod samples;
mod schedules;
mod tables;
mod traces;
mod yaml;

use std::path::Path;

use metasched::Place;
use metasched::document::Node;
use metasched::formats::ReadOptions;
use metasched::model::Workload;

/// Hands a file to `read`. An error comes back as its text, without the folder.
fn with_file<T>(
    name: &str,
    bytes: impl AsRef<[u8]>,
    read: impl FnOnce(&Path) -> metasched::Result<T>,
) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path).map_err(|error| error.to_string().replace(&*folder.path().join("").to_string_lossy(), ""))
}

fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Workload, String> {
    with_file(name, bytes, |path| Workload::read_with(path, options))
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Workload, String> {
    read_with(name, bytes, &ReadOptions::default())
}

/// Reads the file as a run file beside it would, with these `keys` after `file`.
fn read_by_run_file(name: &str, text: &str, keys: &str) -> Result<Workload, String> {
    with_file(name, text, |path| {
        let node = Node::parse(&format!("{{file: {name}, {keys}}}"), &Place::file(path.with_file_name("run.yaml")))?;
        Workload::from_node(&node, &ReadOptions::default())
    })
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, expected: &str) {
    let error = result.expect_err(expected);
    assert!(error.contains(expected), "`{error}` lacks `{expected}`");
}

/// Each task's name and its runtime at 1000 MIPS.
fn runtimes(workload: &Workload) -> Vec<(&str, f64)> {
    workload.tasks.iter().map(|task| (task.name.as_str(), task.length.unwrap() / 1000.0)).collect()
}

/// Each task's cores and memory.
fn needs(workload: &Workload) -> Vec<(u32, f64)> {
    workload.tasks.iter().map(|task| (task.cores, task.ram)).collect()
}

/// Each edge as `parent>child`, with its size and its delay.
fn edges(workload: &Workload) -> Vec<String> {
    let name = |task: u32| &workload.tasks[task as usize].name;
    let text = |edge: &metasched::model::Edge| {
        let size = if edge.size > 0.0 { format!(" {} MB", edge.size) } else { String::new() };
        let delay = edge.delay.map(|delay| format!(" {delay} s")).unwrap_or_default();
        format!("{}>{}{size}{delay}", name(edge.from), name(edge.to))
    };
    workload.edges.iter().map(text).collect()
}

/// What a workload means, without where it was read or how.
fn meaning(mut workload: Workload) -> Workload {
    workload.notes.clear();
    workload.tasks.iter_mut().for_each(|task| task.place = Place::default());
    workload
}
