//! A study as its file describes it.

use std::path::Path;

use super::Entrant;
use crate::document::{Node, Value, read_text};
use crate::model::units::Count;
use crate::run::{Registry, RunFile};
use crate::scenario::Choice;
use crate::search::{DEFAULT_SEED, Guide, Init};
use crate::{Place, Result};

const DEFAULT_RUNS: usize = 30;

const OWN_KEYS: [&str; 8] = ["title", "instances", "solvers", "init", "guide", "control", "runs", "tune"];
const RUN_KEYS: [&str; 11] = [
    "format",
    "hardware",
    "machines",
    "sharing",
    "dispatch",
    "problem",
    "noise",
    "objective",
    "constraints",
    "stop",
    "seed",
];

/// A study file's keys, not yet checked against any instance.
#[derive(Clone, Debug)]
pub struct StudyFile {
    /// The report's heading.
    pub title: String,
    /// Paths, globs, or run files written in place with a `name`.
    pub instances: Vec<Node>,
    /// Platforms, as paths or maps. Each is crossed with each instance.
    pub hardware: Vec<Node>,
    /// Numbers of alike VMs, in place of `hardware`.
    pub machines: Vec<usize>,
    /// The format, problem, objective, constraints and stop rules, which override those of each instance.
    pub shared: RunFile,
    /// The solvers.
    pub(super) solvers: Vec<Entrant>,
    /// Where every search starts, unless its own parameters say.
    pub init: Option<Init>,
    /// Whether the problem steers every search, unless its own parameters say.
    pub guide: Option<Guide>,
    /// The label of the solver that each of the others is compared with.
    pub control: Option<String>,
    /// The runs of each solver on each instance.
    pub runs: usize,
    /// The seed from which each run's own is derived.
    pub seed: u64,
    /// The candidates for tuning, by solver.
    pub tune: Node,
    /// The file's text, which the report quotes.
    pub source: String,
    /// The file's tree, for the places of errors.
    tree: Node,
}

impl StudyFile {
    /// Reads a study file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_text(read_text(&path)?, &Place::file(path))
    }

    /// Reads a study file's text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_text(text.to_owned(), &Place::default())
    }

    /// The file, unless the study came from text.
    pub fn path(&self) -> Option<&Path> {
        self.tree.place.file.as_deref().map(AsRef::as_ref)
    }

    /// Where a key stands, or else the file's start.
    pub(super) fn place_of(&self, key: &str) -> &Place {
        self.tree.place_of(key)
    }

    /// A solver with the study's `init` and `guide`, if it is a search, or builds on one as `{smpia: {base: sa}}` does.
    pub(super) fn helped(&self, registry: &Registry, mut solver: Choice) -> Choice {
        if registry.solvers().iter().any(|search| search.name == solver.name) {
            for (key, value) in [("init", Node::of(&self.init)), ("guide", Node::of(&self.guide))] {
                if value.value != Value::Null && solver.parameters.get(key).is_none() {
                    solver.parameters.set(key, Node { place: self.place_of(key).clone(), ..value });
                }
            }
        } else if let Some(Ok(base)) = solver.parameters.get("base").map(Choice::from_node) {
            let helped = self.helped(registry, base.clone());
            if helped != base {
                solver.parameters.set("base", Node { place: base.place, ..Node::of(&helped) });
            }
        }
        solver
    }

    fn from_text(source: String, origin: &Place) -> Result<Self> {
        let mut tree = Node::parse(&source, origin)?;
        tree.place.file.clone_from(&origin.file);
        if tree.entries().is_empty() || (tree.get("workload").is_some() && tree.get("instances").is_none()) {
            return Err(tree.place.error("expected a study file: a map with keys such as `instances` and `solvers`"));
        }
        tree.check_keys(&[&OWN_KEYS[..], &RUN_KEYS].concat())?;
        let get = |key| tree.get(key).filter(|node| node.value != Value::Null);
        let shared = RunFile::shared_keys(&tree)?;
        let several = |key| get(key).map_or(Ok(&[][..]), |node| one_or_more(key, node));
        let whole = |key| get(key).cloned().unwrap_or_default();
        let stem = origin.file.as_deref().and_then(|path| path.file_stem());
        let untitled = || Ok(stem.map_or_else(|| "Study".to_owned(), |stem| stem.to_string_lossy().into_owned()));
        let runs = get("runs").map(Node::decode).transpose()?;
        Ok(Self {
            title: get("title").map_or_else(untitled, Node::decode)?,
            instances: several("instances")?.to_vec(),
            hardware: several("hardware")?.to_vec(),
            machines: several("machines")?.iter().map(Node::decode).collect::<Result<_>>()?,
            solvers: Entrant::all(&whole("solvers"))?,
            init: get("init").map(Node::decode).transpose()?,
            guide: get("guide").map(Node::decode).transpose()?,
            control: get("control").map(Node::decode).transpose()?,
            runs: runs.map_or(DEFAULT_RUNS, |Count(runs)| usize::try_from(runs).unwrap_or(usize::MAX)),
            seed: shared.seed.unwrap_or(DEFAULT_SEED),
            shared,
            tune: whole("tune"),
            source,
            tree,
        })
    }
}

/// The items of a list that is not empty, or a single value as a list of one.
pub(super) fn one_or_more<'n>(key: &str, node: &'n Node) -> Result<&'n [Node]> {
    match &node.value {
        Value::List(items) if items.is_empty() => Err(node.place.error(format!("`{key}` lists nothing"))),
        Value::List(items) => Ok(items),
        _ => Ok(std::slice::from_ref(node)),
    }
}

/// A name as a table of results gives it back: without outer or no-break spaces.
pub(super) fn tidy_name(name: &str, place: &Place) -> Result<String> {
    if name.trim().is_empty() { Err(place.error("a name is empty")) } else { Ok(name.trim().replace('\u{a0}', " ")) }
}
