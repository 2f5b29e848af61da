//! Compact YAML.

use std::fmt::{self, Display, Formatter, Write};

use itertools::Itertools;
use serde_json::Value;

use super::parse::is_null;

/// Writes maps in block style, and each item of a list, such as a task, on one line.
///
/// ```
/// let run = serde_json::json!({"workload": {"tasks": [{"name": "007", "length": 4000.0}]}});
/// assert_eq!(metasched::document::to_yaml(&run), "workload:\n  tasks:\n    - {name: \"007\", length: 4000}\n");
/// ```
pub fn to_yaml(value: &Value) -> String {
    if is_block(value) { fmt::from_fn(|out| block(value, "", out)).to_string() } else { format!("{}\n", Flow(value)) }
}

/// A list of scalars stays on its line; one of maps or lists gets a line for each.
fn is_block(value: &Value) -> bool {
    value.as_object().is_some_and(|entries| !entries.is_empty()) || value[0].is_array() || value[0].is_object()
}

fn block(value: &Value, indent: &str, out: &mut Formatter) -> fmt::Result {
    for item in value.as_array().into_iter().flatten() {
        writeln!(out, "{indent}- {}", Flow(item))?;
    }
    for (key, value) in value.as_object().into_iter().flatten() {
        if is_block(value) {
            writeln!(out, "{indent}{}:", Text(key))?;
            block(value, &format!("{indent}  "), out)?;
        } else {
            writeln!(out, "{indent}{}: {}", Text(key), Flow(value))?;
        }
    }
    Ok(())
}

/// A value on one line.
struct Flow<'a>(&'a Value);

impl Display for Flow<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match (self.0, self.0.as_f64().filter(|_| self.0.is_f64())) {
            (_, Some(number)) if number == 0.0 || (1e-9..1e16).contains(&number.abs()) => write!(out, "{number}"),
            (_, Some(number)) => write!(out, "{number:e}"),
            (Value::String(text), _) => Text(text).fmt(out),
            (Value::Array(items), _) => write!(out, "[{}]", items.iter().map(Flow).format(", ")),
            (Value::Object(entries), _) => {
                let pairs = entries
                    .iter()
                    .format_with(", ", |(key, value), put| put(&format_args!("{}: {}", Text(key), Flow(value))));
                write!(out, "{{{pairs}}}")
            }
            (scalar, _) => scalar.fmt(out),
        }
    }
}

/// A string, in quotes if it needs them.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if is_plain(self.0) {
            return out.write_str(self.0);
        }
        // YAML's quotes are JSON's, but it bars a few more characters, or takes them for line breaks.
        Value::from(self.0).to_string().chars().try_for_each(|letter| match letter {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                write!(out, "\\u{:04x}", u32::from(letter))
            }
            _ => out.write_char(letter),
        })
    }
}

/// Whether every YAML reader, of version 1.1 too, takes this for the same text without quotes.
fn is_plain(text: &str) -> bool {
    const RESERVED: [&str; 11] = ["true", "false", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity"];
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
        && !is_null(text)
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text))
}
