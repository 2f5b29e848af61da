//! A tree into any type that serde can deserialize, with errors at the innermost place.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IntoDeserializer, Unexpected, Visitor};

use super::convert::{self, look};
use super::{Node, Value};
use crate::model::Extras;
use crate::model::units::Decimal;
use crate::text::excerpt;
use crate::{Error, Place, Result};

impl Node {
    /// Decodes the tree. Unquoted text is a string, a number or a flag as the type asks, nothing does for
    /// an empty map or list, and one value does for a list of one.
    pub fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        T::deserialize(self.into_deserializer()).map_err(|error| error.at(&self.place))
    }

    /// Decodes a struct that may also hold the `declared` keys, and gives those apart.
    pub(crate) fn decode_with_extras<'a, T: Deserialize<'a>>(&'a self, declared: &[&str]) -> Result<(T, Extras)> {
        let decoded = T::deserialize(Decoder { node: self, declared }).map_err(|error| error.at(&self.place))?;
        let extras = self.entries().iter().filter(|(key, _)| is_among(key, declared));
        Ok((decoded, extras.map(|(key, value)| value.to_extra(key.decode()?)).collect::<Result<_>>()?))
    }

    /// This value as an entry of [`Extras`].
    pub(crate) fn to_extra(&self, key: &str) -> Result<(String, serde_json::Value, Place)> {
        Ok((key.to_owned(), self.decode()?, self.place.clone()))
    }
}

impl Extras {
    /// Decodes all the keys as a struct, in the manner of [`Node::decode`].
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        let mut map = Node::default();
        for (key, value, place) in self.entries() {
            map.set(key, Node { place: place.clone(), ..Node::from_json(value.clone()) });
        }
        map.decode()
    }

    /// Decodes one key's value, if it is there.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.decode::<Node>()?.get(key).map(Node::decode).transpose()
    }
}

fn is_among(key: &Node, names: &[&str]) -> bool {
    key.text().is_some_and(|name| names.contains(&name))
}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: Unexpected, expected: &dyn de::Expected) -> Self {
        let found = match found {
            Unexpected::Unit => "no value".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a map".to_owned(),
            other => excerpt(&other.to_string()),
        };
        Self::new(format!("expected {expected}, found {found}"))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("choice", variant, expected)
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("key", field, expected)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("the key `{field}` is missing"))
    }
}

/// The serde `Deserializer` over a [`Node`].
#[derive(Clone, Copy, Debug)]
pub struct Decoder<'de, 'keys> {
    node: &'de Node,
    /// Keys that a struct at this level passes over.
    declared: &'keys [&'keys str],
}

impl<'de> IntoDeserializer<'de, Error> for &'de Node {
    type Deserializer = Decoder<'de, 'static>;

    fn into_deserializer(self) -> Self::Deserializer {
        Decoder { node: self, declared: &[] }
    }
}

impl<'de> Decoder<'de, '_> {
    fn placed<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(&self.node.place))
    }

    fn scalar(self, expected: &str) -> Result<&'de str> {
        self.node.text().ok_or_else(|| self.node.mismatch(expected))
    }

    fn integer<T: TryFrom<i128> + Display>(self, least: T, most: T) -> Result<T> {
        let text = self.scalar("a whole number")?;
        let whole = match text.replace('_', "").parse::<i128>() {
            Ok(whole) => Some(whole),
            Err(_) => Some(self.placed(Decimal::Unknown.parse(text))?).filter(|x| x.fract() == 0.0).map(|x| x as i128),
        };
        let fitting = whole.and_then(|whole| T::try_from(whole).ok());
        fitting.ok_or_else(|| self.node.mismatch(&format!("a whole number from {least} to {most}")))
    }
}

fn access<'de, I: Iterator<Item = &'de (Node, Node)>>(
    entries: I,
) -> MapDeserializer<'de, impl Iterator<Item = (&'de Node, &'de Node)>, Error> {
    MapDeserializer::new(entries.map(|(key, value)| (key, value)))
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.placed(visitor.$visit(self.integer(<$type>::MIN, <$type>::MAX)?))
        }
    )*};
}

macro_rules! same_as {
    ($target:ident: $($method:ident($($argument:ty),*)),*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Decoder<'de, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.placed(match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Plain(text) => match look(text) {
                Unexpected::Bool(flag) => visitor.visit_bool(flag),
                Unexpected::Unsigned(number) => visitor.visit_u64(number),
                Unexpected::Signed(number) => visitor.visit_i64(number),
                Unexpected::Float(number) => visitor.visit_f64(number),
                _ => visitor.visit_borrowed_str(text),
            },
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        })
    }

    integers!(deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32);
    integers!(deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32);
    integers!(deserialize_u64 visit_u64 u64, deserialize_i64 visit_i64 i64);
    same_as!(deserialize_f64: deserialize_f32());
    same_as!(deserialize_str: deserialize_char(), deserialize_string(), deserialize_identifier());
    same_as!(deserialize_seq: deserialize_bytes(), deserialize_byte_buf(), deserialize_tuple(usize));
    same_as!(deserialize_seq: deserialize_tuple_struct(&'static str, usize));
    same_as!(deserialize_unit: deserialize_unit_struct(&'static str));

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.placed(Decimal::Unknown.parse(self.scalar("a number")?).and_then(|number| visitor.visit_f64(number)))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.node.text().map(str::to_lowercase).as_deref() {
            Some("true" | "yes" | "on") => visitor.visit_bool(true),
            Some("false" | "no" | "off") => visitor.visit_bool(false),
            _ => Err(self.node.mismatch("`true` or `false`")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.placed(visitor.visit_borrowed_str(self.scalar("text")?))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.placed(if self.node.value == Value::Null { visitor.visit_none() } else { visitor.visit_some(self) })
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.node.check_keys(&[])?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if name == convert::WHOLE_NODE {
            return convert::hand_over(self.node, visitor);
        }
        self.placed(visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let items = match &self.node.value {
            Value::List(_) | Value::Null => self.node.items(),
            Value::Plain(_) | Value::Text(_) => std::slice::from_ref(self.node),
            Value::Map(_) => return Err(self.node.mismatch("a list")),
        };
        self.placed(SeqDeserializer::new(items.iter()).deserialize_any(visitor))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.placed(visitor.visit_map(access(self.node.map()?.iter())))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.declared.is_empty() {
            return self.deserialize_map(visitor);
        }
        self.node.check_keys(&[fields, self.declared].concat())?;
        self.placed(visitor.visit_map(access(self.node.entries().iter().filter(|(key, _)| is_among(key, fields)))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.placed(match (self.node.text(), self.node.entries()) {
            (Some(name), _) => visitor.visit_enum(name.into_deserializer()),
            (_, entry @ [_]) => visitor.visit_enum(MapAccessDeserializer::new(access(entry.iter()))),
            _ => Err(self.node.mismatch(&format!("one of {}", variants.join(", ")))),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}
