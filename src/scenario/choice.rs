//! A name with optional parameters, as in `solver: sa` or `solver: {ga: {population: 200}}`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::document::{Node, Value};
use crate::{Error, Place, Result};

/// A problem, solver or policy, chosen by name.
///
/// ```
/// use metasched::scenario::Choice;
///
/// let solver = Choice::named("ga").with("population", 200);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The name.
    pub name: String,
    /// The parameters, not yet decoded.
    pub parameters: Node,
    /// Where the name stood.
    pub place: Place,
}

impl Choice {
    /// A choice with default parameters.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The same, with one parameter set.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.parameters.set(key, Node::of(&value));
        self
    }

    /// Reads a name, or a map from one name to its parameters.
    pub fn from_node(node: &Node) -> Result<Self> {
        let (name, parameters) = match node.entries() {
            [(name, parameters)] => (name, parameters.clone()),
            _ => (node, Node { value: Value::Null, place: node.place.clone() }),
        };
        match (name.text(), &parameters.value) {
            (Some(text), Value::Null | Value::Map(_)) => {
                Ok(Self { name: text.to_owned(), parameters, place: name.place.clone() })
            }
            _ => {
                Err(node.place.error("expected a name, or one name with its parameters: `{name: {parameter: value}}`"))
            }
        }
    }

    /// Refuses parameters, for a method that has none.
    pub fn expect_no_parameters(&self) -> Result<()> {
        match self.parameters.entries().first() {
            Some((key, _)) => Err(key.place.error(format!(
                "`{}` takes no parameters, but `{}` is given",
                self.name,
                key.text().unwrap_or("")
            ))),
            None => Ok(()),
        }
    }

    /// The error for a name that is none of the `known` ones.
    pub fn unknown<S: AsRef<str>>(&self, kind: &str, known: impl IntoIterator<Item = S>) -> Error {
        Error::unknown(kind, &self.name, known).at(&self.place)
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_node(&Node::deserialize(deserializer)?).map_err(|error| serde::de::Error::custom(error.message()))
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.parameters.entries() {
            [] => serializer.serialize_str(&self.name),
            _ => serializer.collect_map([(&self.name, &self.parameters)]),
        }
    }
}
