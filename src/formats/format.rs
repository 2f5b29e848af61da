//! The workload formats, and which of them a file is in.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{dot, numbers, stg, swf};
use crate::document::read_text;
use crate::{Error, Result};

/// The format of a workload file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// An ETC matrix: each task's seconds on each machine.
    Etc,
    /// CSV or TSV, with a row for each task.
    Table,
    /// One length in million instructions on each line.
    Lengths,
    /// The Standard Workload Format of the Parallel Workloads Archive.
    Swf,
    /// WfCommons JSON.
    WfFormat,
    /// Pegasus XML.
    Dax,
    /// A Graphviz graph with weights.
    Dot,
    /// The Standard Task Graph Set's.
    Stg,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 8] =
        [Self::Etc, Self::Table, Self::Lengths, Self::Swf, Self::WfFormat, Self::Dax, Self::Dot, Self::Stg];

    /// Its name for `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Etc => "etc",
            Self::Table => "table",
            Self::Lengths => "lengths",
            Self::Swf => "swf",
            Self::WfFormat => "wfformat",
            Self::Dax => "dax",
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
            "json" => Self::WfFormat,
            "dax" | "xml" => Self::Dax,
            "dot" | "gv" => Self::Dot,
            "stg" => Self::Stg,
            _ if start.starts_with('{') => Self::WfFormat,
            _ if start.starts_with('<') => Self::Dax,
            _ if opens_graph && start.contains('{') => Self::Dot,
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

pub(super) fn is_yaml(path: &Path) -> bool {
    matches!(extension(path).as_str(), "yaml" | "yml")
}

/// Whether `path` is a run file and not a bare workload: YAML, or JSON with a run file's keys at its top.
pub fn is_run_file(path: impl AsRef<Path>, format: Option<Format>) -> bool {
    let has_run_keys = |text: String| {
        let top: BTreeMap<String, IgnoredAny> = serde_json::from_str(&text).unwrap_or_default();
        ["workload", "hardware", "problem"].iter().any(|&key| top.contains_key(key))
    };
    let path = path.as_ref();
    is_yaml(path) || (extension(path) == "json" && format.is_none() && read_text(path).is_ok_and(has_run_keys))
}
