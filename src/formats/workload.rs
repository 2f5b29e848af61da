//! The `workload` of a run file, or a file of its own, handed to the reader of its format.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::builder::Builder;
use super::format::is_yaml;
use super::inline::{self, EdgeSpec, TaskSpec};
use super::table::Table;
use super::{Format, dot, numbers, pegasus, stg, swf, task_table, wfformat};
use crate::document::{Node, STANDARD_INPUT, read_text};
use crate::model::Workload;
use crate::model::units::{Moment, Timestamp};
use crate::{Place, Result};

/// What a workload file cannot say for itself.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, where the file's name and contents do not settle it.
    pub format: Option<Format>,
    /// `--machines`, which an ETC matrix in one column needs.
    pub machines: Option<usize>,
    /// The number of VMs in hardware that is given in full. It does for `machines`, but is no sign of a matrix.
    pub vms: Option<usize>,
    /// Whether some VM has a limit on its memory. A table whose memory cannot be read is then refused.
    pub limits_ram: bool,
    /// The keys or columns that the problem declares for tasks. They are kept in each task's `extras`.
    pub task_keys: Vec<&'static str>,
}

/// Tasks and edges, or the file that holds them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WorkloadSpec {
    /// A workload file, relative to this one.
    file: Option<PathBuf>,
    /// The file's format.
    format: Option<Format>,
    /// For a table: task keys, and the column of each: a heading, a position from 1, or `{column, unit}`. `resources`
    /// may have such a map of its own.
    #[schemars(with = "Option<IndexMap<String, serde_json::Value>>")]
    columns: Option<Node>,
    /// The tasks.
    #[schemars(with = "Option<Vec<TaskSpec>>")]
    tasks: Option<IgnoredAny>,
    /// What must finish before what.
    #[schemars(with = "Option<Vec<EdgeSpec>>")]
    edges: Option<IgnoredAny>,
    /// Time zero for timestamps; by default the earliest release.
    epoch: Option<Moment>,
    /// Whether tasks that fit no VM are left out and counted, rather than refused.
    #[serde(default)]
    skip_unfit: bool,
}

/// Whether a run file's `workload` has `skip_unfit`.
pub fn skips_unfit(node: &Node) -> bool {
    node.decode::<WorkloadSpec>().is_ok_and(|spec| spec.skip_unfit)
}

/// The file that a run file's `workload` names, if it names one.
pub fn workload_file(node: &Node) -> Option<PathBuf> {
    let path = node.get("file").unwrap_or(node).text()?;
    Some(if path == STANDARD_INPUT { path.into() } else { node.place.resolve(path) })
}

impl Workload {
    /// Reads a workload file in any [`Format`], or a YAML file of `tasks` and `edges`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &ReadOptions::default())
    }

    /// Reads a workload file, with what the file cannot say for itself.
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        WorkloadSpec::default().read_file(path.as_ref(), options)
    }

    /// Reads a run file's `workload`: a path, a map with a `file`, or a map with `tasks`.
    pub fn from_node(node: &Node, options: &ReadOptions) -> Result<Self> {
        let spec: WorkloadSpec = if node.text().is_some() { WorkloadSpec::default() } else { node.decode()? };
        let Some(path) = workload_file(node) else { return spec.read_inline(node, options) };
        if spec.tasks.is_some() || spec.edges.is_some() {
            return Err(node.place.error("a workload has a `file`, or `tasks` and `edges`, but not both"));
        }
        spec.read_file(&path, options)
    }
}

impl WorkloadSpec {
    fn builder<'a>(&self, origin: &Place, options: &ReadOptions) -> Builder<'a> {
        let epoch = self.epoch.and_then(|epoch| match epoch {
            Moment::At(stamp) => Some(stamp),
            Moment::After(seconds) => Timestamp::unix(seconds),
        });
        Builder::new(origin, epoch, options.vms.is_some_and(|vms| vms > 0))
    }

    fn read_inline(&self, node: &Node, options: &ReadOptions) -> Result<Workload> {
        if self.file.is_some() {
            return Err(node.place_of("file").error("a workload file cannot name another"));
        }
        if self.format.is_some() || self.columns.is_some() {
            return Err(node.place.error("`format` and `columns` need a `file`"));
        }
        let mut builder = self.builder(&node.place, options);
        inline::read(node, &options.task_keys, &mut builder)?;
        builder.finish()
    }

    fn read_file(&self, path: &Path, options: &ReadOptions) -> Result<Workload> {
        let (text, origin) = (read_text(path)?, Place::file(path));
        let named = options.format.or(self.format).or(self.columns.as_ref().map(|_| Format::Table));
        if named.is_none() && is_yaml(path, &text) {
            let node = Node::parse(&text, &origin)?;
            let own: Self = node.decode()?;
            return Self { epoch: self.epoch.or(own.epoch), ..own }.read_inline(&node, options);
        }
        let mapping = self.columns.clone().unwrap_or_default();
        let headings = task_table::known_headings(&mapping, &options.task_keys);
        let format = named.or_else(|| Format::detect(path, &text, &headings));
        if self.columns.is_some() && format != Some(Format::Table) {
            return Err(mapping.place.error("only a table has `columns`"));
        }
        let mut builder = self.builder(&origin, options);
        if matches!(
            format,
            Some(Format::Swf | Format::WfFormat | Format::Dax | Format::Pegasus | Format::Dot | Format::Stg)
        ) {
            builder.has_runtimes();
        }
        match format {
            Some(Format::Table) => {
                let table = Table::parse_any(&text, &origin, &headings)?;
                task_table::read(&table, &mapping, options, builder)
            }
            Some(Format::Swf) => swf::read(&text, builder),
            Some(Format::WfFormat) => wfformat::read(&text, builder),
            Some(Format::Dax) => pegasus::dax::read(&text, builder),
            Some(Format::Pegasus) => pegasus::yaml::read(&Node::parse(&text, &origin)?, builder),
            Some(Format::Dot) => dot::read(&text, builder),
            Some(Format::Stg) => stg::read(&text, builder),
            Some(Format::Etc | Format::Lengths) | None => {
                numbers::read(&text, &ReadOptions { format, ..options.clone() }, builder)
            }
        }
    }
}
