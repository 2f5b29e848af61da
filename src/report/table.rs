//! A table of text, and its Markdown form.

use itertools::Itertools;
use serde_json::Value;

use crate::text::{NO_FIGURE, printable};

/// One cell.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    /// Whether it is set in bold.
    pub strong: bool,
}

impl<T: AsRef<str>> From<T> for Entry {
    fn from(text: T) -> Self {
        Self { text: printable(text.as_ref()).into_owned(), strong: false }
    }
}

/// Rows of cells under headings.
#[derive(Clone, Debug)]
pub struct Table {
    /// The stem of its files' names.
    pub name: String,
    pub caption: String,
    pub headings: Vec<Entry>,
    /// The number of leading columns that hold words. The others hold figures, aligned on the right.
    pub word_columns: usize,
    pub rows: Vec<Vec<Entry>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(name: &str, caption: impl Into<String>, word_columns: usize, headings: &[impl AsRef<str>]) -> Self {
        let headings = headings.iter().map(Entry::from).collect();
        Self { name: name.to_owned(), caption: caption.into(), headings, word_columns, rows: Vec::new() }
    }

    /// Adds rows.
    pub fn with(mut self, rows: impl IntoIterator<Item: IntoIterator<Item: Into<Entry>>>) -> Self {
        self.rows.extend(rows.into_iter().map(|row| row.into_iter().map(Into::into).collect()));
        self
    }

    /// Adds a column of figures, and its `meaning` to the caption, unless none of them is known.
    pub fn add_column(&mut self, heading: &str, meaning: &str, cells: impl Iterator<Item = String>) {
        let cells = cells.collect_vec();
        if cells.iter().any(|cell| cell != NO_FIGURE) {
            self.caption += meaning;
            self.headings.push(heading.into());
            self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.into()));
        }
    }

    /// As a GitHub-flavoured Markdown table.
    pub fn markdown(&self) -> String {
        let cell = |entry: &Entry| match markdown_text(&entry.text) {
            text if entry.strong => format!("**{text}**"),
            text => text,
        };
        let row = |row: &Vec<Entry>| format!("| {} |\n", row.iter().map(cell).join(" | "));
        let side = |column| if column < self.word_columns { ":--" } else { "--:" };
        let rule = format!("| {} |\n", (0..self.headings.len()).map(side).join(" | "));
        let body: String = self.rows.iter().map(row).collect();
        format!("{}\n\n{}{rule}{body}", markdown_text(&printable(&self.caption)), row(&self.headings))
    }
}

/// Parameters as a cell shows them: `population: 30, selection: rank`.
pub fn plain(parameters: &Value) -> String {
    let nested = |value: &Value| if value.is_object() { format!("{{{}}}", plain(value)) } else { plain(value) };
    match parameters {
        Value::Null => NO_FIGURE.to_owned(),
        Value::String(text) => text.clone(),
        Value::Object(map) => map.iter().map(|(key, value)| format!("{key}: {}", nested(value))).join(", "),
        other => other.to_string(),
    }
}

fn markdown_text(text: &str) -> String {
    let escape = |letter: char| "\\`*_[]<>|&~$#@:".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escape).collect()
}
