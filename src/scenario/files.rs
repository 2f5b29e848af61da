//! The files that parameters name. Code may open one by any means, so each text that could be a path counts.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use crate::Place;
use crate::document::Node;

/// Marks a folder as a study's. It is the first thing to be written there.
pub const STUDY_MARKER: &str = "metasched.json";

/// The files that texts in `parameters` name, from the working folder or from any of the `origins`.
pub fn named_files(parameters: &Value, origins: &[&Place]) -> Vec<PathBuf> {
    let places = || origins.iter().map(|place| place.resolve("")).chain([PathBuf::new()]);
    let folders = places().unique().collect_vec();
    let paths = texts(parameters).into_iter().filter(|text| !text.is_empty()).unique();
    let paths = paths.flat_map(|text| folders.iter().map(move |folder| folder.join(text)));
    let files = paths.flat_map(|path| if path.is_dir() { files_in(&path, &folders) } else { vec![path] });
    distinct(files.filter(|path| path.is_file()))
}

/// Each file once, however it is spelt.
pub fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().unique_by(|path| fs::canonicalize(path).unwrap_or_else(|_| path.clone())).collect()
}

/// Where each scalar of a tree was written.
pub fn scalars(node: &Node) -> Vec<(&str, &Place)> {
    let within = node.items().iter().chain(node.entries().iter().map(|(_, value)| value));
    node.text().map(|text| (text, &node.place)).into_iter().chain(within.flat_map(scalars)).collect()
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(entries) => entries.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// What a folder of data holds. A study's folder is none, nor is one that we work in: outputs go there.
fn files_in(folder: &Path, working: &[PathBuf]) -> Vec<PathBuf> {
    let real = |path: &Path| fs::canonicalize(path.join(".")).unwrap_or_default();
    if folder.join(STUDY_MARKER).exists() || working.iter().any(|own| real(own).starts_with(real(folder))) {
        return Vec::new();
    }
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).sorted().collect()
}
