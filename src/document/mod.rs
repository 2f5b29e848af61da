//! YAML and JSON as a tree that remembers where each value stood.
//!
//! A problem's or solver's parameters are decoded only once its name is known. Keeping the
//! positions until then is what lets those errors name a line.

mod convert;
mod decode;
mod parse;
mod text;
mod write;

use std::path::Path;

pub(crate) use parse::check_depth;
pub(crate) use text::{STANDARD_INPUT, read_text};
pub use write::to_yaml;

use crate::text::excerpt;
use crate::{Error, Place, Result};

/// A value and its place.
///
/// ```
/// use metasched::{Place, document::Node};
///
/// let node = Node::parse("runs: 1e3\nseed: many", &Place::file("study.yaml"))?;
/// assert_eq!(node.get("runs").unwrap().decode::<u32>()?, 1000);
/// let error = node.get("seed").unwrap().decode::<u64>().unwrap_err();
/// assert_eq!(error.to_string(), "study.yaml:2:7: `many` is not a number");
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, schemars::JsonSchema)]
#[schemars(with = "serde_json::Value", description = "", inline)]
pub struct Node {
    /// The value.
    pub value: Value,
    /// Where it starts.
    pub place: Place,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing. It decodes like an empty map where a map is expected.
    #[default]
    Null,
    /// Unquoted text as it was typed, so that the name `007` and the number `1e5` both survive.
    Plain(String),
    /// Quoted text.
    Text(String),
    /// A sequence.
    List(Vec<Node>),
    /// Keys and their values, in order. No key repeats.
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// Reads a YAML or JSON file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&read_text(&path)?, &Place::file(path))
    }

    /// Refuses anything but a map, or nothing, whose keys are all `known`.
    pub fn check_keys(&self, known: &[&str]) -> Result<()> {
        for (key, _) in self.map()? {
            let name = key.text().unwrap_or_default();
            if !known.contains(&name) {
                return Err(Error::unknown("key", name, known).at(&key.place));
            }
        }
        Ok(())
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The items of the list under `key`; none if the key is missing or empty.
    pub fn list(&self, key: &str) -> Result<&[Node]> {
        match self.get(key) {
            Some(node) if !matches!(node.value, Value::List(_) | Value::Null) => Err(node.mismatch("a list")),
            found => Ok(found.map_or(&[], Self::items)),
        }
    }

    /// The place of the value under `key`, or failing that this node's own.
    pub fn place_of(&self, key: &str) -> &Place {
        &self.get(key).unwrap_or(self).place
    }

    fn map(&self) -> Result<&[(Node, Node)]> {
        match self.value {
            Value::Map(_) | Value::Null => Ok(self.entries()),
            _ => Err(self.mismatch("keys with values, as in `key: value`")),
        }
    }

    fn mismatch(&self, expected: &str) -> Error {
        let found = match &self.value {
            Value::Null => "no value".to_owned(),
            Value::Plain(text) | Value::Text(text) => format!("`{}`", excerpt(text)),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a map".to_owned(),
        };
        self.place.error(format!("expected {expected}, found {found}"))
    }

    /// The text of a scalar.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Plain(text) | Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The keys and values of a map; none for anything else.
    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }

    /// Removes and returns the value under `key`.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        let Value::Map(entries) = &mut self.value else { return None };
        let index = entries.iter().position(|(name, _)| name.text() == Some(key))?;
        Some(entries.remove(index).1)
    }

    /// Sets `key`, turning anything that is not a map into one.
    pub fn set(&mut self, key: &str, value: Node) {
        self.take(key);
        let entry = (Node { value: Value::Text(key.to_owned()), place: value.place.clone() }, value);
        match &mut self.value {
            Value::Map(entries) => entries.push(entry),
            other => *other = Value::Map(vec![entry]),
        }
    }
}
