//! From a study's `instances` and platforms to named run files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use itertools::Itertools;

use super::file::tidy_name;
use super::{StudyFile, sweep};
use crate::document::{Node, read_text};
use crate::formats::is_run_file;
use crate::run::{Registry, RunFile};
use crate::scenario::{Choice, Generate};
use crate::stats::Swept;
use crate::{Error, Place, Result};

/// One instance on one platform, not yet read.
pub(super) struct Source {
    /// Its name in results.
    pub name: String,
    /// The name without folders. Seeds depend on it, so that moving files or adding others changes none.
    pub short_name: String,
    /// Its place in a sweep; with no values if it is in none.
    pub swept: Swept,
    /// Its name without the platform.
    pub workload: String,
    instance: Instance,
    /// Its generator's options, where they are swept.
    options: Option<Node>,
    platform: Platform,
}

const GENERATE: &str = "generate";

/// A generator's options if they are swept, and their place in the sweep.
type Point = (Option<Node>, Swept);

/// A run file's `hardware` and `machines`.
type Platform = (Option<Node>, Option<usize>);

#[derive(Clone)]
enum Instance {
    File(PathBuf),
    Inline(Node),
}

/// Something called by the last few parts of a path.
#[derive(Clone)]
struct Named<T> {
    parts: Vec<String>,
    shown: usize,
    item: T,
    place: Place,
}

impl Source {
    /// Every instance, at every point of its sweep, on every platform.
    pub fn all(registry: &Registry, study: &StudyFile, most: usize) -> Result<Vec<Self>> {
        let (instances, platforms) = (tell_apart(instances(study)?)?, tell_apart(platforms(study)?)?);
        let mut points = Vec::new();
        for instance in &instances {
            let about = |error: Error| error.about(format_args!("instance `{}`", instance.name()));
            points.extend(instance.points(registry, study).map_err(about)?.into_iter().map(|point| (instance, point)));
        }
        if points.is_empty() || points.len().saturating_mul(platforms.len()) > most {
            return Err(study.place_of("instances").error(format!("a study needs from 1 to {most} `instances`")));
        }
        if let Some((instance, (_, swept))) = points.iter().duplicates_by(|(_, (_, swept))| swept.name()).next() {
            return Err(instance.place.error(format!("`{}` is listed twice", swept.name())));
        }
        let choices = platforms.iter().map(Some).pad_using(1, |_| None);
        let source =
            |((instance, (options, point)), platform): (&(&Named<Instance>, Point), Option<&Named<Platform>>)| {
                let on = platform.filter(|_| platforms.len() > 1);
                let name =
                    |own: String, on: Option<String>| on.into_iter().fold(own, |own, on| format!("{own} @ {on}"));
                let mut swept = point.clone();
                // Numbers of machines are a sweep too. Other platforms each have their own figures.
                match on.and_then(|on| on.item.1) {
                    Some(machines) => {
                        swept.values.retain(|(key, _)| key != "machines");
                        swept.values.push(("machines".to_owned(), machines.to_string()));
                    }
                    None => swept.family = name(swept.family, on.map(Named::name)),
                }
                Self {
                    name: name(point.name(), on.map(Named::name)),
                    short_name: name(
                        Swept { family: instance.ending(1), ..point.clone() }.name(),
                        on.map(|on| on.ending(1)),
                    ),
                    workload: point.name(),
                    swept,
                    instance: instance.item.clone(),
                    options: options.clone(),
                    platform: platform.map(|platform| platform.item.clone()).unwrap_or_default(),
                }
            };
        Ok(points.iter().cartesian_product(choices).map(source).collect())
    }

    /// Reads its run file, and lets the study override that.
    pub fn run_file(&self, study: &StudyFile) -> Result<RunFile> {
        let mut file = self.instance.run_file(study)?;
        if let Some((workload, options)) = file.workload.as_mut().zip(self.options.clone()) {
            workload.set(GENERATE, options);
        }
        file.overlay(RunFile { hardware: self.platform.0.clone(), machines: self.platform.1, ..study.shared.clone() });
        Ok(file)
    }
}

impl Instance {
    fn run_file(&self, study: &StudyFile) -> Result<RunFile> {
        match self {
            Self::File(path) => RunFile::read(path, study.shared.format),
            Self::Inline(node) => Ok(RunFile {
                format: study.shared.format,
                place: node.place.clone(),
                ..RunFile::from_node(node.clone())?
            }),
        }
    }

    /// False for most that generate nothing, which then need not be parsed once more.
    fn may_generate(&self, study: &StudyFile) -> bool {
        let Self::File(path) = self else { return true };
        is_run_file(path, study.shared.format) && read_text(path).is_ok_and(|text| text.contains(GENERATE))
    }
}

impl Named<Instance> {
    /// The instance itself, or the points of its generator's sweep.
    fn points(&self, registry: &Registry, study: &StudyFile) -> Result<Vec<Point>> {
        let file = self.item.may_generate(study).then(|| self.item.run_file(study)).transpose();
        let mut file = file.map_err(|error| error.at(&self.place))?.unwrap_or_default();
        file.overlay(study.shared.clone());
        let options = file.workload.as_ref().and_then(|workload| workload.get(GENERATE)).cloned().unwrap_or_default();
        let problem = file.problem.unwrap_or_else(|| Choice::named("batch"));
        let valid =
            |options: &Node| Generate::from_node(options).and_then(|own| registry.generate(&problem, &own)).is_ok();
        let point = |(options, swept): (Node, Swept)| ((!swept.values.is_empty()).then_some(options), swept);
        Ok(sweep::expand(&self.name(), &options, valid)?.into_iter().map(point).collect())
    }
}

impl<T> Named<T> {
    fn new<S: AsRef<str>>(parts: impl IntoIterator<Item = S>, item: T, place: &Place) -> Result<Self> {
        let parts = parts.into_iter().map(|part| tidy_name(part.as_ref(), place));
        Ok(Self { parts: parts.collect::<Result<_>>()?, shown: 1, item, place: place.clone() })
    }

    fn by_path(path: &Path, item: T, place: &Place) -> Result<Self> {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self::new(whole.iter().map(|part| part.to_string_lossy()).filter(|part| !part.trim().is_empty()), item, place)
    }

    fn ending(&self, parts: usize) -> String {
        self.parts[self.parts.len().saturating_sub(parts)..].join("/")
    }

    fn name(&self) -> String {
        self.ending(self.shown)
    }
}

/// Adds folders to the names that need them to differ.
fn tell_apart<T>(mut all: Vec<Named<T>>) -> Result<Vec<Named<T>>> {
    loop {
        let bearers = all.iter().map(Named::name).counts();
        let shared: Vec<&mut Named<T>> = all.iter_mut().filter(|named| bearers[&named.name()] > 1).collect();
        let Some(last) = shared.last() else { return Ok(all) };
        if shared.iter().all(|named| named.shown >= named.parts.len()) {
            return Err(last.place.error(format!("`{}` is listed twice", last.name())));
        }
        shared.into_iter().for_each(|named| named.shown += 1);
    }
}

fn instances(study: &StudyFile) -> Result<Vec<Named<Instance>>> {
    // A glob such as `*.yaml` is not meant to take in the study itself, or its platforms.
    let platforms = study.hardware.iter().filter_map(|node| matches(node, node.text()?).ok()).flatten();
    let own = platforms.chain(study.path().map(Path::to_owned));
    let own: HashSet<PathBuf> = own.filter_map(|path| fs::canonicalize(path).ok()).collect();
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for node in &study.instances {
        let Some(pattern) = node.text() else {
            let (name, inline) = take_name(node)?;
            let name = name.ok_or_else(|| node.place.error("an instance is a path, or a run file with a `name`"))?;
            all.push(Named::new([name], Instance::Inline(inline), &node.place)?);
            continue;
        };
        let is_glob = !node.place.resolve(pattern).exists();
        for path in matches(node, pattern)? {
            let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
            // A file that is listed twice is no new evidence.
            if !(is_glob && own.contains(&real)) && seen.insert(real) {
                all.push(Named::by_path(&path, Instance::File(path.clone()), &node.place)?);
            }
        }
    }
    Ok(all)
}

fn platforms(study: &StudyFile) -> Result<Vec<Named<Platform>>> {
    let mut all = Vec::new();
    for &count in &study.machines {
        all.push(Named::new([format!("{count} machines")], (None, Some(count)), study.place_of("machines"))?);
    }
    for (index, node) in study.hardware.iter().enumerate() {
        if let Some(pattern) = node.text() {
            for path in matches(node, pattern)? {
                all.push(Named::by_path(&path, (Some(RunFile::path_node(&path)), None), &node.place)?);
            }
        } else {
            let (name, inline) = take_name(node)?;
            let name = name.unwrap_or_else(|| format!("platform {}", index + 1));
            all.push(Named::new([name], (Some(inline), None), &node.place)?);
        }
    }
    Ok(all)
}

fn take_name(node: &Node) -> Result<(Option<String>, Node)> {
    let mut rest = node.clone();
    Ok((rest.take("name").map(|name| name.decode()).transpose()?, rest))
}

/// The file that `pattern` names, or else those that it matches as a glob, in order. Never none.
pub(super) fn matches(node: &Node, pattern: &str) -> Result<Vec<PathBuf>> {
    let literal = node.place.resolve(pattern);
    if literal.is_dir() {
        return Err(node.place.error(format!("`{pattern}` is a folder; for the files in it, add `/*`")));
    } else if literal.exists() {
        return Ok(vec![literal]);
    }
    let folder = Pattern::escape(&node.place.resolve("").to_string_lossy());
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let refusal = |cause: &dyn std::fmt::Display| node.place.error(format!("cannot look for `{pattern}`: {cause}"));
    let found = glob::glob_with(&Path::new(&folder).join(pattern).to_string_lossy(), options);
    let files = found.map_err(|error| refusal(&error.msg))?.filter_ok(|path| !path.is_dir());
    let files: Vec<PathBuf> = files.try_collect().map_err(|error| refusal(&error))?;
    if files.is_empty() {
        return Err(node.place.error(format!("no file matches `{}`", literal.display())));
    }
    Ok(files)
}
