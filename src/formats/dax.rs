//! Pegasus DAX, versions 2 and 3.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::builder::{Builder, Link};
use super::files::FileUses;
use super::lines::LineIndex;
use crate::document::check_depth;
use crate::error::ensure;
use crate::model::units::Decimal;
use crate::model::{REFERENCE_MIPS, Task, Workload};
use crate::{Error, Place, Result};

struct Dax<'a> {
    builder: Builder<'a>,
    uses: FileUses,
    /// The open `<job>`.
    job: Option<Task>,
    /// The `ref` of the open `<child>`.
    child: Option<String>,
    /// The `key` of the open `<profile>`.
    profile: Option<String>,
    depth: usize,
}

pub(super) fn read<'a>(text: &'a str, builder: Builder<'a>) -> Result<Workload> {
    let (origin, lines, mut xml) = (builder.origin.clone(), LineIndex::new(text), Reader::from_str(text));
    xml.config_mut().expand_empty_elements = true;
    let mut dax = Dax { builder, uses: FileUses::default(), job: None, child: None, profile: None, depth: 0 };
    loop {
        let place = origin.line(lines.at(xml.buffer_position() as usize));
        let step = match xml.read_event() {
            Ok(Event::Eof) if dax.depth == 0 => return Ok(dax.uses.size_edges(dax.builder.finish()?)),
            Ok(Event::Eof) => Err(Error::new("the file ends before `</adag>`")),
            Ok(Event::Start(element)) => dax.open(&element, &place),
            Ok(Event::Text(text)) => dax.profile.take().map_or(Ok(()), |key| dax.set(&key, &text.xml10_content())),
            Ok(Event::End(_)) => dax.close(),
            Ok(_) => Ok(()),
            Err(cause) => Err(invalid(cause)),
        };
        step.map_err(|error| error.at(&place))?;
    }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("invalid XML: {cause}"))
}

fn attributes<'e, const N: usize>(element: &'e BytesStart, names: [&str; N]) -> Result<[Option<Cow<'e, str>>; N]> {
    let mut values = [const { None }; N];
    // The library's own check for repeats is quadratic.
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(invalid)?;
        if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
            let earlier = values[index].replace(attribute.normalized_value(XmlVersion::default()).map_err(invalid)?);
            ensure(earlier.is_none(), format_args!("the attribute `{}` is repeated", names[index]))?;
        }
    }
    Ok(values)
}

fn required(element: &BytesStart, name: &str) -> Result<String> {
    let [value] = attributes(element, [name])?;
    value.map(Cow::into_owned).ok_or_else(|| Error::new(format!("`<{}>` needs `{name}`", element.local_name())))
}

impl Dax<'_> {
    fn open(&mut self, element: &BytesStart, place: &Place) -> Result<()> {
        self.depth += 1;
        check_depth(self.depth, place)?;
        match (self.depth, element.local_name().into_inner()) {
            (1, root) => ensure(root == "adag", format_args!("expected a DAX file's `<adag>`, found `<{root}>`"))?,
            (2, "job" | "dag" | "dax") => {
                let group = attributes(element, ["name"])?[0].as_ref().and_then(|name| self.builder.group(name));
                self.job = Some(Task {
                    length: None,
                    group,
                    place: place.clone(),
                    ..Task::new(required(element, "id")?, 0.0)
                });
                self.uses.next_task();
                let keys = ["runtime", "cores"];
                for (key, value) in keys.into_iter().zip(attributes(element, keys)?) {
                    value.map_or(Ok(()), |value| self.set(key, &value))?;
                }
            }
            (2, "child") => self.child = Some(required(element, "ref")?),
            (3, "uses") if self.job.is_some() => self.add_file(element)?,
            (3, "profile") if self.job.is_some() => self.profile = Some(required(element, "key")?),
            (_, "parent") => {
                let child = self.child.clone().ok_or_else(|| Error::new("`<parent>` belongs inside a `<child>`"))?;
                self.builder.link(Link::new(required(element, "ref")?, child, place.line as usize))?;
            }
            (_, "job") => return Err(Error::new("`<job>` belongs directly inside `<adag>`")),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.depth = self.depth.saturating_sub(1);
        self.profile = None;
        if self.depth != 1 {
            return Ok(());
        }
        self.child = None;
        match self.job.take() {
            Some(job) if job.length.is_none() => Err(job.error("has no `runtime`, as an attribute or a profile")),
            Some(job) => self.builder.push(job),
            None => Ok(()),
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let Some(job) = &mut self.job else { return Ok(()) };
        let about = |error: Error| error.about(format_args!("the {key} of task `{}`", job.name));
        match key {
            "runtime" => {
                let runtime = Decimal::Unknown.parse(value).map_err(about)?;
                self.builder.count_if(runtime < 0.0, "negative runtimes counted as 0");
                job.length = Some(runtime.max(0.0) * REFERENCE_MIPS);
            }
            "cores" => {
                job.cores =
                    Decimal::Unknown.parse(value).and_then(|cores| self.builder.whole_cores(cores)).map_err(about)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_file(&mut self, element: &BytesStart) -> Result<()> {
        let [file, name, link, size] = attributes(element, ["file", "name", "link", "size"])?;
        let name = file.or(name).ok_or_else(|| Error::new("`<uses>` needs `file` or `name`"))?;
        let bytes = size.map(|size| Decimal::Point.parse(&size)).transpose();
        let bytes = bytes.map_err(|error| error.about(format_args!("the size of file `{name}`")))?;
        self.builder.count_if(bytes.is_some_and(|bytes| bytes < 0.0), "negative sizes counted as 0");
        let (reads, writes) = match link.unwrap_or(Cow::Borrowed("none")).trim().to_lowercase().as_str() {
            "input" => (true, false),
            "output" => (false, true),
            "inout" => (true, true),
            "none" | "checkpoint" => (false, false),
            other => return Err(Error::unknown("link", other, ["input", "output", "inout", "none", "checkpoint"])),
        };
        if reads {
            self.uses.add(&name, None);
        }
        if writes {
            self.builder.count_if(bytes.is_none(), "output files with no size counted as 0");
            self.uses.add(&name, Some(bytes.unwrap_or(0.0).max(0.0)));
        }
        Ok(())
    }
}
