//! Pegasus DAX, versions 2 and 3.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Transformation, Workflow};
use crate::document::check_depth;
use crate::error::ensure;
use crate::formats::builder::{Builder, Link};
use crate::formats::lines::LineIndex;
use crate::model::{Task, Workload};
use crate::{Error, Place, Result};

/// The open element just inside `<adag>`.
#[derive(PartialEq)]
enum Section {
    Job,
    Executable,
    /// With its `ref`.
    Child(String),
    Other,
}

/// What the next text is the value of.
enum Awaited {
    Profile { namespace: String, key: String },
    Size,
}

/// An open `<uses>` or `<file>`, whose size may come later as metadata.
struct File {
    name: String,
    link: String,
    size: Option<String>,
    depth: usize,
}

struct Dax<'a> {
    workflow: Workflow<'a>,
    section: Section,
    awaited: Option<Awaited>,
    file: Option<File>,
    depth: usize,
}

pub(in crate::formats) fn read<'a>(text: &'a str, builder: Builder<'a>) -> Result<Workload> {
    let (origin, lines, mut xml) = (builder.origin.clone(), LineIndex::new(text), Reader::from_str(text));
    xml.config_mut().expand_empty_elements = true;
    let mut dax =
        Dax { workflow: Workflow::new(builder), section: Section::Other, awaited: None, file: None, depth: 0 };
    loop {
        let place = origin.line(lines.at(xml.buffer_position() as usize));
        let step = match xml.read_event() {
            Ok(Event::Eof) if dax.depth == 0 => return dax.workflow.finish(),
            Ok(Event::Eof) => Err(Error::new("the file ends before `</adag>`")),
            Ok(Event::Start(element)) => dax.open(&element, &place),
            Ok(Event::Text(text)) if dax.awaited.is_some() => dax.take_value(text.xml10_content().trim()),
            Ok(Event::CData(text)) if dax.awaited.is_some() => dax.take_value(text.xml10_content().trim()),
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

fn transformation(element: &BytesStart) -> Result<Transformation> {
    let [name, namespace, version] =
        attributes(element, ["name", "namespace", "version"])?.map(|text| text.map(Cow::into_owned));
    Ok(Transformation { name: name.unwrap_or_default(), namespace, version, ..Transformation::default() })
}

impl Dax<'_> {
    fn open(&mut self, element: &BytesStart, place: &Place) -> Result<()> {
        self.depth += 1;
        check_depth(self.depth, place)?;
        match (self.depth, element.local_name().into_inner()) {
            (1, root) => ensure(root == "adag", format_args!("expected a DAX file's `<adag>`, found `<{root}>`"))?,
            (2, "job" | "dag" | "dax") => {
                let task = Task { place: place.clone(), ..Task::new(required(element, "id")?, 0.0) };
                self.workflow.add_job(task, transformation(element)?);
                self.section = Section::Job;
                let keys = ["runtime", "cores", "memory"];
                for (key, value) in keys.into_iter().zip(attributes(element, keys)?) {
                    value.map_or(Ok(()), |value| self.set("pegasus", key, &value))?;
                }
            }
            (2, "executable") => {
                self.workflow.catalogue.push(transformation(element)?);
                self.section = Section::Executable;
            }
            (2, "child") => self.section = Section::Child(required(element, "ref")?),
            (2, "file") => self.open_file(element, "none")?,
            (3, "uses") if self.section == Section::Job => self.open_file(element, "none")?,
            (3, "stdin") if self.section == Section::Job => self.open_file(element, "input")?,
            (3, "stdout" | "stderr") if self.section == Section::Job => self.open_file(element, "output")?,
            (_, "profile") if self.file.is_none() => {
                let namespace = attributes(element, ["namespace"])?[0].as_deref().unwrap_or("pegasus").to_owned();
                self.awaited = Some(Awaited::Profile { namespace, key: required(element, "key")? });
            }
            (_, "metadata") if attributes(element, ["key"])?[0].as_deref() == Some("size") => {
                self.awaited = Some(Awaited::Size)
            }
            (_, "parent") => {
                let Section::Child(child) = &self.section else {
                    return Err(Error::new("`<parent>` belongs inside a `<child>`"));
                };
                self.workflow.builder.link(Link::new(required(element, "ref")?, child.clone(), place.line as usize))?;
            }
            (_, "job") => return Err(Error::new("`<job>` belongs directly inside `<adag>`")),
            _ => {}
        }
        Ok(())
    }

    fn open_file(&mut self, element: &BytesStart, usual_link: &str) -> Result<()> {
        let [file, name, link, size] = attributes(element, ["file", "name", "link", "size"])?;
        let name =
            file.or(name).ok_or_else(|| Error::new(format!("`<{}>` needs `file` or `name`", element.local_name())))?;
        let link = link.filter(|_| self.section == Section::Job).map_or(usual_link.to_owned(), Cow::into_owned);
        self.file = Some(File { name: name.into_owned(), link, size: size.map(Cow::into_owned), depth: self.depth });
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let file = self.file.take_if(|file| file.depth == self.depth);
        (self.depth, self.awaited) = (self.depth.saturating_sub(1), None);
        if self.depth == 1 {
            self.section = Section::Other;
        }
        file.map_or(Ok(()), |file| self.workflow.add_file(&file.name, &file.link, file.size.as_deref()))
    }

    fn take_value(&mut self, text: &str) -> Result<()> {
        match (self.awaited.take_if(|_| !text.is_empty()), &mut self.file) {
            (Some(Awaited::Profile { namespace, key }), _) => return self.set(&namespace, &key, text),
            (Some(Awaited::Size), Some(file)) => _ = file.size.get_or_insert_with(|| text.to_owned()),
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, namespace: &str, key: &str, value: &str) -> Result<()> {
        let (kind, name, profiles) =
            match (&self.section, self.workflow.jobs.last_mut(), self.workflow.catalogue.last_mut()) {
                (Section::Job, Some((task, call)), _) => ("task", &task.name, &mut call.profiles),
                (Section::Executable, _, Some(entry)) => ("executable", &entry.name, &mut entry.profiles),
                _ => return Ok(()),
            };
        profiles.set(namespace, key, value).map_err(|error| error.about(format_args!("the {key} of {kind} `{name}`")))
    }
}
