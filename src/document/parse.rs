//! YAML events into a tree, within limits on nesting and on what aliases may multiply.

use std::collections::{HashMap, HashSet};

use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarKind};

use super::{Node, Value};
use crate::{Place, Result};

/// The deepest nesting of lists, maps, elements or subgraphs in any file.
const MAX_DEPTH: usize = 64;

/// About the most bytes that anchors and aliases may copy in one file.
const MAX_ALIASED: usize = 200_000_000;

impl Node {
    /// Parses YAML or JSON. `origin` names the file for errors and relative paths.
    pub fn parse(text: &str, origin: &Place) -> Result<Self> {
        let place_of = |marker: &Marker| origin.position(marker.line(), marker.col() + 1);
        let mut tree = Tree::default();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                let line = text.lines().nth(error.marker().line().saturating_sub(1)).unwrap_or_default();
                let hint = if line.contains('\u{a0}') { "; this line has a no-break space" } else { "" };
                place_of(error.marker()).error(format!("invalid YAML: {}{hint}", error.info()))
            })?;
            tree.accept(event, place_of(&span.start))?;
        }
        let mut documents = tree.done.into_iter().filter(|node| node.value != Value::Null);
        let first = documents.next().unwrap_or_else(|| Self { value: Value::Null, place: origin.clone() });
        match documents.next() {
            Some(second) => Err(second.place.error("a second YAML document starts here; a file holds one")),
            None => Ok(first),
        }
    }
}

/// A list or map whose end has not come yet.
struct Open {
    first_child: usize,
    anchor: usize,
    place: Place,
}

#[derive(Default)]
struct Tree {
    /// The finished children of every open list and map, outermost first.
    done: Vec<Node>,
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    copied_bytes: usize,
}

impl Tree {
    fn accept(&mut self, event: Event, place: Place) -> Result<()> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let value = match &*value {
                    _ if style.kind() != ScalarKind::Plain => Value::Text(value.into_owned()),
                    text if is_null(text) => Value::Null,
                    _ => Value::Plain(value.into_owned()),
                };
                self.finish(Node { value, place }, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                check_depth(self.open.len() + 1, &place)?;
                self.open.push(Open { first_child: self.done.len(), anchor: anchor_id, place });
                Ok(())
            }
            Event::SequenceEnd { .. } => self.close(|children| Ok(Value::List(children.collect()))),
            Event::MappingEnd { .. } => self.close(map_of),
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id).ok_or_else(|| place.error("an alias holds itself"))?;
                let copy = copy(anchored, self.open.len(), &mut self.copied_bytes, &place)?;
                self.finish(copy, 0)
            }
            _ => Ok(()),
        }
    }

    fn close(&mut self, value_of: impl FnOnce(std::vec::Drain<Node>) -> Result<Value>) -> Result<()> {
        let Some(Open { first_child, anchor, place }) = self.open.pop() else { return Ok(()) };
        let value = value_of(self.done.drain(first_child..))?;
        self.finish(Node { value, place }, anchor)
    }

    fn finish(&mut self, node: Node, anchor: usize) -> Result<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&node, 0, &mut self.copied_bytes, &node.place)?);
        }
        self.done.push(node);
        Ok(())
    }
}

pub(super) fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null" | "Null" | "NULL")
}

/// Refuses nesting past the limit.
pub(crate) fn check_depth(depth: usize, place: &Place) -> Result<()> {
    if depth <= MAX_DEPTH { Ok(()) } else { Err(place.error(format!("nested deeper than the limit of {MAX_DEPTH}"))) }
}

fn copy(node: &Node, depth: usize, copied_bytes: &mut usize, place: &Place) -> Result<Node> {
    let (bytes, height) = measure(node);
    check_depth(depth + height, place)?;
    *copied_bytes += bytes;
    if *copied_bytes > MAX_ALIASED {
        return Err(place.error(format!("aliases expand past the limit of {} MB", MAX_ALIASED / 1_000_000)));
    }
    Ok(node.clone())
}

/// A tree's bytes and its levels of nesting.
fn measure(node: &Node) -> (usize, usize) {
    let own = size_of::<Node>() + node.text().map_or(0, str::len);
    let children = node.items().iter().chain(node.entries().iter().flat_map(|(key, value)| [key, value]));
    children.map(measure).fold((own, 0), |(bytes, height), child| (bytes + child.0, height.max(child.1 + 1)))
}

fn map_of(mut children: std::vec::Drain<Node>) -> Result<Value> {
    let mut entries = Vec::with_capacity(children.len() / 2);
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        key.text().ok_or_else(|| key.mismatch("a name as the key"))?;
        if value.value == Value::Null && entries.last().is_some_and(|(_, before)| is_split_number(before, &key)) {
            return Err(key.place.error("inside `{...}` a comma ends a value; write numbers without commas"));
        }
        entries.push((key, value));
    }
    if let Some(key) = repeated_key(&entries) {
        return Err(key.place.error(format!("the key `{}` is repeated", key.text().unwrap_or_default())));
    }
    if let Some(index) = entries.iter().position(|(key, _)| matches!(&key.value, Value::Plain(name) if name == "<<")) {
        let (_, defaults) = entries.remove(index);
        merge(&mut entries, &defaults)?;
    }
    Ok(Value::Map(entries))
}

/// Whether a value and the bare key after it are the halves of a number such as `4,000`.
fn is_split_number(value: &Node, key: &Node) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    value.text().is_some_and(|text| text.ends_with(is_digit))
        && key.text().is_some_and(|text| text.starts_with(is_digit))
}

fn repeated_key(entries: &[(Node, Node)]) -> Option<&Node> {
    const FASTER_THAN_HASHING: usize = 12;
    let mut seen = HashSet::new();
    let mut keys = entries.iter().map(|(key, _)| key).enumerate();
    let repeated = keys.find(|&(index, key)| match entries.len() {
        ..=FASTER_THAN_HASHING => entries[..index].iter().any(|(earlier, _)| earlier.text() == key.text()),
        _ => !seen.insert(key.text()),
    });
    repeated.map(|(_, key)| key)
}

/// YAML's `<<`: a map, or a list of maps, fills in the keys that are not set.
fn merge(entries: &mut Vec<(Node, Node)>, defaults: &Node) -> Result<()> {
    let sources = if defaults.items().is_empty() { std::slice::from_ref(defaults) } else { defaults.items() };
    let mut set: HashSet<_> = entries.iter().map(|(key, _)| key.text().map(str::to_owned)).collect();
    for source in sources {
        entries.extend(source.map()?.iter().filter(|(key, _)| set.insert(key.text().map(str::to_owned))).cloned());
    }
    Ok(())
}
