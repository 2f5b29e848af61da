use std::collections::BTreeMap;

use metasched::Place;
use metasched::document::{Node, to_yaml};
use serde::Deserialize;
use serde_json::json;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    name: String,
    runs: u32,
    rate: f64,
    method: Option<Method>,
    labels: Vec<String>,
    rest: Node,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Method {
    Roulette,
    Tournament { size: u8 },
}

fn decode(text: &str) -> Result<Settings, String> {
    Node::parse(text, &Place::file("f")).and_then(|node| node.decode()).map_err(|error| error.to_string())
}

#[test]
fn scalars_are_what_the_type_asks_for() {
    let settings = decode("name: 007\nruns: 1e5\nrate: 1_000.5\nmethod: {tournament: {size: 3}}\nlabels: no").unwrap();
    assert_eq!((settings.name.as_str(), settings.runs, settings.rate), ("007", 100_000, 1000.5));
    assert_eq!((settings.method, settings.labels), (Some(Method::Tournament { size: 3 }), vec!["no".to_owned()]));
    assert_eq!(decode("# nothing"), Ok(Settings::default()));
}

#[test]
fn errors_name_the_innermost_place() {
    for (text, error) in [
        ("name: a\nrun: 3", "f:2:1: unknown key `run`; did you mean `runs`?"),
        ("name: a\nname: b", "f:2:1: the key `name` is repeated"),
        ("method: roulete", "f:1:9: unknown choice `roulete`; did you mean `roulette`?"),
        ("method:\n  tournament:\n    size: 300", "f:3:11: expected a whole number from 0 to 255, found `300`"),
        ("rate: NaN", "f:1:7: `NaN` is not a finite number"),
        ("name: a\n---\nname: b", "f:3:1: a second YAML document starts here; a file holds one"),
    ] {
        assert_eq!(decode(text).unwrap_err(), error);
    }
}

#[test]
fn a_kept_subtree_keeps_its_places() {
    let rest = decode("name: a\nrest:\n  size: big").unwrap().rest;
    assert_eq!(rest.decode::<BTreeMap<String, u8>>().unwrap_err().to_string(), "f:3:9: `big` is not a number");
}

#[test]
fn written_yaml_reads_back_the_same() {
    let names = ["007", "no", "1e5", "", "null", "a: b", "é\n\"\\\u{85}\u{7f}", "<<", "- x", "plain-1"];
    let value = json!({
        "names": names, "empty": [], "none": {}, "nothing": null, "rows": [[1, 2], [], [3.5]],
        "deep": {"er": {"tasks": [{"name": "a", "after": ["b"], "times": {"0": 1e-30}}, {}]}, "flag": true},
    });
    let text = to_yaml(&value);
    assert!(text.contains("\n      - {name: a, after: [b], times: {\"0\": 1e-30}}\n"), "{text}");
    assert_eq!(Node::parse(&text, &Place::default()).unwrap().decode::<serde_json::Value>().unwrap(), value);
    assert_eq!(serde_json::to_value(Node::of(&value)).unwrap(), value);
}

#[test]
fn aliases_and_merges_fill_in_values() {
    let text = "a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base";
    let value: serde_json::Value = Node::parse(text, &Place::default()).unwrap().decode().unwrap();
    assert_eq!(value, json!({"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}, "c": {"x": 1, "y": 2}}));
}

#[test]
fn aliases_that_multiply_are_refused() {
    let mut text = format!("l0: &l0 {}\n", "x".repeat(100_000));
    for level in 1..30 {
        text += &format!("l{level}: &l{level} [{}]\n", vec![format!("*l{}", level - 1); 9].join(", "));
    }
    assert!(decode(&text).unwrap_err().contains("aliases expand past the limit"));
}

#[test]
fn deep_nesting_is_refused() {
    let by_aliases: String = (1..200).map(|level| format!("l{level}: &l{level} [*l{}]\n", level - 1)).collect();
    for text in ["[".repeat(100_000), "{a: ".repeat(100_000), "- ".repeat(100_000), format!("l0: &l0 x\n{by_aliases}")]
    {
        let error = decode(&text).unwrap_err();
        assert!(error.contains("limit"), "{error}");
    }
}
