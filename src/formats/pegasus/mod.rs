//! A Pegasus abstract workflow, whether written as [DAX](dax) or as [YAML](yaml).

pub(super) mod dax;
mod profiles;
pub(super) mod yaml;

use std::collections::HashMap;

use profiles::{Need, Profiles};

use super::builder::Builder;
use super::files::FileUses;
use crate::model::units::Decimal;
use crate::model::{REFERENCE_MIPS, Resources, Task, Workload};
use crate::{Error, Result};

/// A program, as the catalogue describes it or as a job calls it.
#[derive(Default)]
struct Transformation {
    name: String,
    namespace: Option<String>,
    version: Option<String>,
    profiles: Profiles,
}

struct Workflow<'a> {
    builder: Builder<'a>,
    uses: FileUses,
    jobs: Vec<(Task, Transformation)>,
    catalogue: Vec<Transformation>,
    /// Those for all jobs.
    profiles: Profiles,
}

impl<'a> Workflow<'a> {
    fn new(builder: Builder<'a>) -> Self {
        let (uses, jobs, catalogue, profiles) = Default::default();
        Self { builder, uses, jobs, catalogue, profiles }
    }

    fn add_job(&mut self, task: Task, call: Transformation) {
        self.uses.next_task();
        self.jobs.push((task, call));
    }

    /// Records a file of the last job, or with the link `none` only its size.
    fn add_file(&mut self, name: &str, link: &str, size: Option<&str>) -> Result<()> {
        const LINKS: [&str; 5] = ["input", "output", "inout", "none", "checkpoint"];
        let bytes = size.map(|size| Decimal::Point.parse(size)).transpose();
        let bytes = bytes.map_err(|error| error.about(format_args!("the size of file `{name}`")))?;
        self.builder.count_if(bytes.is_some_and(|bytes| bytes < 0.0), "negative sizes counted as 0");
        let bytes = bytes.map(|bytes| bytes.max(0.0));
        match LINKS.into_iter().find(|known| known.eq_ignore_ascii_case(link.trim())) {
            Some("input") => self.uses.reads(name, bytes),
            Some("output") => self.uses.writes(name, bytes),
            Some("inout") => {
                self.uses.reads(name, bytes);
                self.uses.writes(name, bytes);
            }
            Some(_) => _ = self.uses.declare(name, bytes),
            None => return Err(Error::unknown("link", link, LINKS)),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Workload> {
        let mut by_name: HashMap<&str, Vec<&Transformation>> = HashMap::new();
        self.catalogue.iter().for_each(|entry| by_name.entry(&entry.name).or_default().push(entry));
        for (mut task, call) in self.jobs {
            let agree = |one: &Option<String>, other: &Option<String>| one.is_none() || other.is_none() || one == other;
            let entries = by_name.get(&*call.name).into_iter().flatten();
            let entries = entries
                .filter(|entry| agree(&entry.namespace, &call.namespace) && agree(&entry.version, &call.version));
            // Pegasus lets the catalogue override the job.
            let sources = Vec::from_iter(entries.map(|entry| &entry.profiles).chain([&call.profiles, &self.profiles]));
            let need = |need| Profiles::get(&sources, need);
            let runtime = need(Need::Runtime).ok_or_else(|| task.error("has no `runtime` in a `pegasus` profile"))?;
            self.builder.count_if(runtime < 0.0, "negative runtimes counted as 0");
            let spread = need(Need::Nodes).unwrap_or(1.0) * need(Need::CoresPerNode).unwrap_or(1.0);
            let cores = self.builder.whole_cores(need(Need::Cores).unwrap_or(spread));
            task.cores = cores
                .map_err(|error| error.about(format_args!("the cores of task `{}`", task.name)).at(&task.place))?;
            task.length = Some(runtime.max(0.0) * REFERENCE_MIPS);
            task.ram = need(Need::Ram).unwrap_or(0.0);
            task.resources = Resources::of(need(Need::Gpus).map(|gpus| ("gpu", gpus)));
            task.group = self.builder.group(&call.name);
            self.builder.push(task)?;
        }
        self.builder.edges = self.uses.implied_edges();
        Ok(self.uses.size_edges(self.builder.finish()?))
    }
}
