//! Sweeps: a list in place of a value stands for each of its items in turn.

use itertools::Itertools;
use serde_json::json;

use crate::Result;
use crate::document::{Node, Value};
use crate::report::plain;
use crate::stats::Swept;

/// The most combinations in one sweep.
const MOST: usize = 10_000;
/// With more lists than this in one map, all are swept.
const MOST_TRIED: usize = 8;

/// A list within maps, and the keys that lead to it.
#[derive(Clone)]
pub struct List<'n> {
    path: Vec<&'n str>,
    items: &'n [Node],
}

/// Every list in a map, or in the maps within it.
pub fn lists(map: &Node) -> Vec<List<'_>> {
    let mut found = Vec::new();
    for (key, value) in map.entries() {
        let key = key.text().unwrap_or_default();
        if matches!(value.value, Value::List(_)) {
            found.push(List { path: vec![key], items: value.items() });
        }
        found.extend(lists(value).into_iter().map(|list| List { path: [&[key], &list.path[..]].concat(), ..list }));
    }
    found
}

/// A map with one item of each list, and the keys and values chosen.
type Combination = (Node, Vec<(String, String)>);

/// Every way to replace each of `lists` by one of its items, with the keys and values chosen. The last varies fastest.
pub fn combinations(map: &Node, lists: &[List<'_>], most: usize) -> Result<Vec<Combination>> {
    if let Some(empty) = lists.iter().find(|list| list.items.is_empty()) {
        return Err(map.place_of(empty.path[0]).error(format!("`{}` lists nothing", empty.path.join("."))));
    }
    if lists.iter().fold(1, |count: usize, list| count.saturating_mul(list.items.len())) > most {
        return Err(map.place.error(format!("these lists make more than {most} combinations")));
    }
    let combination = |items: Vec<&Node>| {
        let values = lists.iter().zip(&items).map(|(list, item)| (list.path.join("."), plain(&json!(item))));
        (with(map, lists, items.iter().copied()), values.collect())
    };
    Ok(lists.iter().map(|list| list.items).multi_cartesian_product().map(combination).collect())
}

fn with<'n>(map: &Node, lists: &[List<'_>], items: impl Iterator<Item = &'n Node>) -> Node {
    fn set(mut map: Node, path: &[&str], item: &Node) -> Node {
        let [key, rest @ ..] = path else { return item.clone() };
        let inner = map.take(key).unwrap_or_default();
        map.set(key, set(inner, rest, item));
        map
    }
    lists.iter().zip(items).fold(map.clone(), |map, (list, item)| set(map, &list.path, item))
}

/// What a map of options stands for: itself, or the points of a sweep. A list that is a value in its own right is no
/// sweep, so the fewest lists are swept that make the options `valid`.
pub fn expand(name: &str, options: &Node, valid: impl Fn(&Node) -> bool) -> Result<Vec<(Node, Swept)>> {
    let all = lists(options);
    let works = |swept: &Vec<List>| {
        swept.iter().all(|list| !list.items.is_empty())
            && valid(&with(options, swept, swept.iter().map(|list| &list.items[0])))
    };
    let mut choices = all.iter().cloned().powerset().take_while(|_| (1..=MOST_TRIED).contains(&all.len()));
    let swept = choices.find(works).unwrap_or_else(|| all.clone());
    let point = |(options, values)| (options, Swept { family: name.to_owned(), values });
    Ok(combinations(options, &swept, MOST)?.into_iter().map(point).collect())
}
