//! WfCommons JSON, schemas 1.2 to 1.6.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::builder::{Builder, Link};
use super::files::FileUses;
use super::json::{self, Text};
use super::lines::LineIndex;
use crate::model::units::{Megabytes, Seconds};
use crate::model::{Task, Workload};
use crate::schedule::cell;
use crate::text::shell_word;
use crate::{Error, Place, Result};

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "WfFormat: an object with a `workflow`")]
struct Document<'a> {
    workflow: Option<Workflow<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "an object")]
struct Workflow<'a> {
    /// Before 1.5, one entry says everything about a task.
    #[serde(default, alias = "jobs")]
    tasks: Vec<Entry<'a>>,
    specification: Option<Section<'a>>,
    execution: Option<Section<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "an object with `tasks`")]
struct Section<'a> {
    tasks: Vec<Entry<'a>>,
    #[serde(default)]
    files: Vec<File<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), default, rename_all = "camelCase", expecting = "a task")]
struct Entry<'a> {
    name: Option<Text<'a>>,
    id: Option<Text<'a>>,
    category: Option<Text<'a>>,
    command: Option<Command<'a>>,
    parents: Option<Vec<Text<'a>>>,
    children: Option<Vec<Text<'a>>>,
    files: Option<Vec<File<'a>>>,
    input_files: Option<Vec<Text<'a>>>,
    output_files: Option<Vec<Text<'a>>>,
    runtime: Option<f64>,
    runtime_in_seconds: Option<f64>,
    cores: Option<f64>,
    core_count: Option<f64>,
    /// In kB.
    memory: Option<f64>,
    memory_in_bytes: Option<f64>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), rename_all = "camelCase", expecting = "a file")]
struct File<'a> {
    name: Option<Text<'a>>,
    id: Option<Text<'a>>,
    link: Option<Text<'a>>,
    /// In bytes in the published traces, although the old schemas say KB.
    size: Option<f64>,
    size_in_bytes: Option<f64>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "a command with a `program`")]
struct Command<'a> {
    program: Option<Text<'a>>,
    arguments: Option<Vec<Value>>,
}

impl Command<'_> {
    fn line(&self) -> Option<String> {
        let arguments = self.arguments.iter().flatten().filter_map(cell);
        let words = [Cow::Borrowed(&*self.program.as_ref()?.0)].into_iter().chain(arguments);
        Some(words.map(|word| shell_word(&word)).join(" "))
    }
}

impl File<'_> {
    fn name(&self) -> &str {
        self.id.as_ref().or(self.name.as_ref()).map_or("", |name| &name.0)
    }

    fn bytes(&self) -> Result<f64> {
        let bytes = self.size_in_bytes.or(self.size).filter(|&bytes| bytes >= 0.0);
        bytes.ok_or_else(|| Error::new(format!("file `{}` needs a size of 0 or more", self.name())))
    }
}

struct Reader<'a> {
    builder: Builder<'a>,
    uses: FileUses,
    lines: LineIndex<'a>,
}

pub(super) fn read<'a>(text: &'a str, builder: Builder<'a>) -> Result<Workload> {
    let Some(workflow) = json::parse::<Document>(text, &builder.origin)?.workflow else {
        return Err(builder
            .origin
            .error("this JSON has no `workflow`, as WfFormat has, and no `workload`, as a run file has"));
    };
    let mut reader = Reader { builder, uses: FileUses::default(), lines: LineIndex::new(text) };
    match workflow.specification {
        Some(specification) => reader.add_split(specification, workflow.execution)?,
        None => reader.add_whole(workflow.tasks)?,
    }
    Ok(reader.uses.size_edges(reader.builder.finish()?))
}

impl<'a> Reader<'a> {
    fn place(&self, text: &str) -> Place {
        self.builder.origin.line(self.lines.of(text))
    }

    /// Schemas 1.2 to 1.4: edges use names, and each task lists its files.
    fn add_whole(&mut self, entries: Vec<Entry<'a>>) -> Result<()> {
        for mut entry in entries {
            let name = entry.name.take().ok_or_else(|| self.builder.origin.error("a task has no `name`"))?;
            self.add_task(&name.0, &entry, &entry)?;
            for file in entry.files.iter().flatten() {
                let added = match file.link.as_ref().map(|link| link.0.to_lowercase()).as_deref() {
                    Some("input") => {
                        self.uses.reads(file.name(), None);
                        Ok(())
                    }
                    Some("output") => file.bytes().map(|bytes| self.uses.writes(file.name(), Some(bytes))),
                    _ => Err(Error::new(format!("file `{}` needs a `link` of `input` or `output`", file.name()))),
                };
                added.map_err(|error| error.at(&self.place(file.name())))?;
            }
            self.add_links(name, entry)?;
        }
        Ok(())
    }

    /// From schema 1.5: edges use ids, by which the structure is joined to the measurements.
    fn add_split(&mut self, specification: Section<'a>, execution: Option<Section<'a>>) -> Result<()> {
        let files: HashMap<&str, &File> = specification.files.iter().map(|file| (file.name(), file)).collect();
        let mut measured = HashMap::new();
        for run in execution.iter().flat_map(|execution| &execution.tasks) {
            let id = run.id.as_ref().map_or("", |id| &id.0);
            if measured.insert(id, run).is_some() {
                return Err(self.place(id).error(format!("task `{id}` is in `execution` twice")));
            }
        }
        for mut entry in specification.tasks {
            let id = entry.id.take().ok_or_else(|| self.builder.origin.error("a task has no `id`"))?;
            self.add_task(&id.0, &entry, measured.get(&*id.0).copied().unwrap_or(&entry))?;
            for Text(name) in entry.input_files.iter().flatten() {
                self.uses.reads(name, None);
            }
            for Text(name) in entry.output_files.iter().flatten() {
                let file = files.get(&**name).ok_or_else(|| Error::new(format!("file `{name}` is not in `files`")));
                // The whole list of files is optional.
                let bytes = (!files.is_empty()).then(|| file.and_then(|file| file.bytes())).transpose();
                self.uses.writes(name, bytes.map_err(|error| error.at(&self.place(name)))?);
            }
            self.add_links(id, entry)?;
        }
        Ok(())
    }

    fn add_task(&mut self, name: &str, entry: &Entry, run: &Entry) -> Result<()> {
        let place = self.place(name);
        let about = |key| {
            let place = &place;
            move |error: Error| error.about(format_args!("the {key} of task `{name}`")).at(place)
        };
        let runtime = run.runtime_in_seconds.or(run.runtime).ok_or_else(|| Error::new("none is given"));
        let runtime = runtime.and_then(Seconds::try_from).map_err(about("runtime"))?;
        let ram = run.memory_in_bytes.map(|bytes| bytes / 1e6).or(run.memory.map(|kilobytes| kilobytes / 1e3));
        let ram = Megabytes::try_from(ram.unwrap_or(0.0)).map_err(about("memory"))?;
        let cores = self.builder.whole_cores(run.core_count.or(run.cores).unwrap_or(1.0)).map_err(about("cores"))?;
        // WfCommons numbers the tasks of a type: `mProject_00000001`, `mProject_ID0000001`.
        let own = entry.name.as_ref().map_or(name, |own| &own.0);
        let is_serial = |tail: &str| tail.trim_start_matches("ID").parse::<u64>().is_ok();
        let stem = own.rsplit_once('_').filter(|(_, tail)| is_serial(tail)).map_or(own, |(stem, _)| stem);
        let group =
            self.builder.group(entry.category.as_ref().or(run.category.as_ref()).map_or(stem, |category| &category.0));
        let command = run.command.as_ref().and_then(Command::line).map(Into::into);
        self.uses.next_task();
        self.builder.push(Task { group, command, cores, ram: ram.0, place, ..Task::timed(name, runtime.0) })
    }

    fn add_links(&mut self, Text(name): Text<'a>, entry: Entry<'a>) -> Result<()> {
        for Text(parent) in entry.parents.into_iter().flatten() {
            let line = self.lines.of(&parent);
            self.builder.link(Link::new(parent, name.clone(), line))?;
        }
        for Text(child) in entry.children.into_iter().flatten() {
            let line = self.lines.of(&child);
            self.builder.link(Link::new(name.clone(), child, line))?;
        }
        Ok(())
    }
}
