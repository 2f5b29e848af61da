//! A [`Node`] as a serde value: a field of a struct, a part of a result, an entry in a schema.

use std::cell::Cell;

use serde::de::{IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{Node, Value};
use crate::Result;

/// What unquoted text is when no type says what it should be.
pub(super) fn look(plain: &str) -> Unexpected<'_> {
    match plain.as_bytes() {
        b"true" | b"True" | b"TRUE" => Unexpected::Bool(true),
        b"false" | b"False" | b"FALSE" => Unexpected::Bool(false),
        // A name such as `007` would lose its zeros.
        [b'0', b'0'..=b'9', ..] => Unexpected::Str(plain),
        _ => (plain.parse().map(Unexpected::Unsigned).ok())
            .or_else(|| plain.parse().map(Unexpected::Signed).ok())
            .or_else(|| plain.parse().ok().filter(|number: &f64| number.is_finite()).map(Unexpected::Float))
            .unwrap_or(Unexpected::Str(plain)),
    }
}

impl Node {
    /// The tree of any value, without places. What JSON cannot hold, such as an infinity, becomes nothing.
    pub fn of(value: &impl Serialize) -> Self {
        // By way of text, an `f32` keeps its short digits.
        serde_json::to_vec(value).and_then(|json| serde_json::from_slice(&json)).unwrap_or_default()
    }

    pub(crate) fn from_json(json: Json) -> Self {
        let entry = |(key, value)| (Value::Text(key).into(), Self::from_json(value));
        Self::from(match json {
            Json::Null => Value::Null,
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(Self::from_json).collect()),
            Json::Object(entries) => Value::Map(entries.into_iter().map(entry).collect()),
            float if float.is_f64() => Value::Plain(format!("{:?}", float.as_f64().unwrap_or_default())),
            other => Value::Plain(other.to_string()),
        })
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => out.serialize_unit(),
            Value::Text(text) => out.serialize_str(text),
            Value::Plain(text) => match look(text) {
                Unexpected::Bool(flag) => out.serialize_bool(flag),
                Unexpected::Unsigned(number) => out.serialize_u64(number),
                Unexpected::Signed(number) => out.serialize_i64(number),
                Unexpected::Float(number) => out.serialize_f64(number),
                _ => out.serialize_str(text),
            },
            Value::List(items) => out.collect_seq(items),
            Value::Map(entries) => out.collect_map(entries.iter().map(|(key, value)| (key.text(), value))),
        }
    }
}

/// The name by which a `Node` asks our own deserializer for a whole sub-tree.
pub(super) const WHOLE_NODE: &str = "$metasched::Node";

thread_local! {
    /// Serde's data model has no room for places, so a sub-tree passes beside it.
    static HANDED_OVER: Cell<Option<Node>> = const { Cell::new(None) };
}

pub(super) fn hand_over<'de, V: Visitor<'de>>(node: &Node, visitor: V) -> Result<V::Value> {
    HANDED_OVER.set(Some(node.clone()));
    visitor.visit_newtype_struct(().into_deserializer())
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        /// Goes by the name [`WHOLE_NODE`].
        #[derive(Deserialize)]
        #[serde(rename = "$metasched::Node")]
        struct Whole(Json);

        let Whole(json) = Whole::deserialize(input)?;
        Ok(HANDED_OVER.take().unwrap_or_else(|| Self::from_json(json)))
    }
}
