//! JSON records as a table: a list of objects, or one object after another.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexSet;
use itertools::Itertools;
use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::MAX_COLUMNS;
use super::records::Records;
use crate::formats::json::{Text, located};
use crate::formats::lines::LineIndex;
use crate::{Place, Result};

/// Whether it starts as a list of objects does, or has a whole object on its first line and another after it.
pub(in crate::formats) fn is_records(text: &str) -> bool {
    let text = text.trim_start();
    let follows = |(first, rest): (&str, &str)| first.trim_end().ends_with('}') && rest.trim_start().starts_with('{');
    match text.strip_prefix('[') {
        Some(items) => items.trim_start().starts_with(['{', ']']),
        None => text.starts_with('{') && text.split_once(['\n', '\r']).is_some_and(follows),
    }
}

struct Reader<'a> {
    lines: LineIndex<'a>,
    keys: IndexSet<Cow<'a, str>>,
    cells: Vec<Cow<'a, str>>,
    records: Records,
}

/// A record for each object, and then one of all their keys.
pub(super) fn records(text: &str, origin: &Place) -> Result<Records> {
    let mut reader =
        Reader { lines: LineIndex::new(text), keys: IndexSet::new(), cells: Vec::new(), records: Records::new() };
    let mut json = serde_json::Deserializer::from_str(text);
    while json.end().is_err() {
        json.deserialize_any(&mut reader).map_err(|error| located(&error, origin))?;
    }
    reader.records.push(0, reader.keys.iter().map(|key| &**key));
    Ok(reader.records)
}

impl<'a> DeserializeSeed<'a> for &mut Reader<'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, record: D) -> Result<(), D::Error> {
        record.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for &mut Reader<'a> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object for each task")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut records: A) -> Result<(), A::Error> {
        while records.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut record: A) -> Result<(), A::Error> {
        let (mut line, mut next) = (None, 0);
        self.cells.clear();
        while let Some((Text(key), value)) = record.next_entry::<Text, &RawValue>()? {
            line.get_or_insert_with(|| self.lines.of(value.get()));
            // Most records have their keys in the same order.
            let column = if self.keys.get_index(next) == Some(&key) { next } else { self.keys.insert_full(key).0 };
            if column >= MAX_COLUMNS || self.records.cell_count() > 1 << 28 {
                return Err(A::Error::custom("the records have too many different keys"));
            }
            next = column + 1;
            self.cells.resize(self.cells.len().max(next), Cow::Borrowed(""));
            self.cells[column] = cell(value.get()).map_err(A::Error::custom)?;
        }
        self.records.push(line.unwrap_or(0), self.cells.iter().map(|cell| &**cell));
        Ok(())
    }
}

/// A value as a table would have it.
fn cell(json: &str) -> serde_json::Result<Cow<'_, str>> {
    Ok(match json.as_bytes() {
        b"null" => "".into(),
        [b'"', ..] => serde_json::from_str::<Text>(json)?.0,
        [b'[', ..] if json.contains('\\') => json.parse::<Value>()?.to_string().into(),
        [b'{', ..] => {
            let pairs: serde_json::Map<_, _> = serde_json::from_str(json)?;
            let pair = |(key, value): (&String, &Value)| format!("{key}={},", value.to_string().trim_matches('"'));
            pairs.iter().map(pair).join(" ").into()
        }
        _ => json.into(),
    })
}
