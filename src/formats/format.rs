//! The workload formats, and which of them a file is in.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::pegasus::yaml::is_pegasus;
use super::table::is_records;
use super::{dot, numbers, stg, swf};
use crate::document::{STANDARD_INPUT, read_text};
use crate::{Error, Result};

/// The format of a workload file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// An ETC matrix: each task's seconds on each machine.
    Etc,
    /// CSV, TSV or JSON records, with a row for each task. Nextflow's, `sacct`'s and Alibaba's are known by their columns.
    Table,
    /// One length in million instructions on each line.
    Lengths,
    /// The Standard Workload Format of the Parallel Workloads Archive.
    Swf,
    /// WfCommons JSON.
    WfFormat,
    /// Pegasus XML.
    Dax,
    /// Pegasus 5 YAML.
    Pegasus,
    /// A Graphviz graph with weights.
    Dot,
    /// The Standard Task Graph Set's.
    Stg,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 9] = [
        Self::Etc,
        Self::Table,
        Self::Lengths,
        Self::Swf,
        Self::WfFormat,
        Self::Dax,
        Self::Pegasus,
        Self::Dot,
        Self::Stg,
    ];

    /// Its name for `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Etc => "etc",
            Self::Table => "table",
            Self::Lengths => "lengths",
            Self::Swf => "swf",
            Self::WfFormat => "wfformat",
            Self::Dax => "dax",
            Self::Pegasus => "pegasus",
            Self::Dot => "dot",
            Self::Stg => "stg",
        }
    }

    /// The format by a file's extension, or else by how it starts. `None` is bare numbers, which may be either
    /// an ETC matrix or a length list.
    pub(super) fn detect(path: &Path, text: &str, headings: &[&str]) -> Option<Self> {
        let start = dot::skip_blanks(text);
        let first_word = start.split(|letter: char| letter.is_whitespace() || letter == '{').next().unwrap_or_default();
        let opens_graph = ["digraph", "strict", "graph"].iter().any(|word| word.eq_ignore_ascii_case(first_word));
        Some(match extension(path).as_str() {
            "etc" => Self::Etc,
            "swf" => Self::Swf,
            _ if is_records(text) => Self::Table,
            "json" => Self::WfFormat,
            "dax" | "xml" => Self::Dax,
            "dot" | "gv" => Self::Dot,
            "stg" => Self::Stg,
            _ if start.starts_with('{') => Self::WfFormat,
            _ if start.starts_with('<') => Self::Dax,
            _ if opens_graph && start.contains('{') => Self::Dot,
            _ if is_pegasus(text) => Self::Pegasus,
            _ if swf::is_swf(text) => Self::Swf,
            _ if stg::is_stg(text) => Self::Stg,
            _ if numbers::is_bare_numbers(text, headings) => return None,
            _ => Self::Table,
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| Error::unknown("format", name, Self::ALL.map(Self::name)))
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is YAML of ours: by its name, or on standard input by a key that starts a line.
pub(super) fn is_yaml(path: &Path, text: &str) -> bool {
    let has_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| TOP_KEYS.contains(&key));
    let is_named_so = matches!(extension(path).as_str(), "yaml" | "yml");
    (is_named_so || (path == STANDARD_INPUT && text.lines().any(has_key))) && !is_pegasus(text)
}

const TOP_KEYS: [&str; 4] = ["workload", "hardware", "problem", "tasks"];

/// Whether `path` is a run file and not a bare workload: YAML other than Pegasus's, or JSON with a run file's keys at
/// its top.
pub fn is_run_file(path: impl AsRef<Path>, format: Option<Format>) -> bool {
    let has_run_keys = |text: &str| {
        let top: BTreeMap<String, IgnoredAny> = serde_json::from_str(text).unwrap_or_default();
        TOP_KEYS.iter().any(|&key| top.contains_key(key))
    };
    let path = path.as_ref();
    let may_be_json = extension(path) == "json" || path == STANDARD_INPUT;
    let is_run = |text: String| is_yaml(path, &text) || (may_be_json && format.is_none() && has_run_keys(&text));
    (may_be_json || is_yaml(path, "")) && read_text(path).map_or(is_yaml(path, ""), is_run)
}
