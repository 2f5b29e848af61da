//! A table as LaTeX that fits an `article` page. Long cells take several lines, and a table that is still too wide
//! becomes panels, one below the other, each with the columns of words.

use itertools::Itertools;

use super::table::{Entry, Table};
use crate::text::printable;

/// Sizes of type, each with the text width of `article` in its ems: at least this at 10, 11 and 12 points.
const SIZES: [(&str, f64); 2] = [("footnotesize", 38.5), ("scriptsize", 42.0)];
/// The lines of the first on a page, leaving room for a caption.
const PAGE_LINES: usize = 42;
/// The space between two columns.
const GAP: f64 = 0.9;
/// A column of words is not squeezed below this, and a heading's words are kept whole up to it.
const NARROW: f64 = 7.0;

impl Table {
    /// As LaTeX, for the packages `booktabs` and, past a page's length, `longtable`.
    pub fn latex(&self) -> String {
        // The smaller type is used only where it saves a panel.
        let [usual, small] = SIZES.map(|(size, page)| (size, self.columns(page)));
        let (size, (widths, panels)) = std::cmp::min_by_key(usual, small, |(_, (_, panels))| panels.len());
        let lines = |row, columns: &[usize], is_head| lines(row, columns.iter().map(|&at| (at, widths[at])), is_head);
        let laid_out = panels.iter().map(|columns| {
            (
                columns,
                lines(&self.headings, columns, true),
                self.rows.iter().map(|row| lines(row, columns, false)).collect_vec(),
            )
        });
        let laid_out = laid_out.collect_vec();
        // Rules, and the space after a row of several lines, take height too.
        let height = |row: &Vec<String>| row.len() as f64 + if row.len() > 1 { 0.3 } else { 0.0 };
        let total: f64 =
            laid_out.iter().map(|(_, head, rows)| 2.0 + rows.iter().chain([head]).map(height).sum::<f64>()).sum();
        let (opening, kind, repeat) =
            if total > PAGE_LINES as f64 { ("", "longtable", "\\endhead\n") } else { ("\\noindent", "tabular", "") };
        let panel = |(columns, head, rows): &(&Vec<usize>, Vec<String>, Vec<Vec<String>>)| {
            let sides: String = columns.iter().map(|&at| if at < self.word_columns { 'l' } else { 'r' }).collect();
            let spaced = |row: &Vec<String>| row.concat() + if row.len() > 1 { "\\addlinespace[0.3em]\n" } else { "" };
            let (head, body): (_, String) = (head.concat(), rows.iter().map(spaced).collect());
            format!(
                "{opening}\\begin{{{kind}}}{{@{{}}{sides}@{{}}}}\n\\toprule\n{head}\\midrule\n{repeat}{body}\\bottomrule\n\\end{{{kind}}}"
            )
        };
        let (caption, panels) =
            (escaped(&printable(&self.caption)), laid_out.iter().map(panel).join("\\par\\medskip\n"));
        format!("% {caption}\n{{\\{size}\\setlength{{\\tabcolsep}}{{{}em}}%\n{panels}}}%\n", GAP / 2.0)
    }

    /// Each column's width, and each panel's columns, on a page of this width.
    fn columns(&self, page: f64) -> (Vec<f64>, Vec<Vec<usize>>) {
        let (words, all) = (self.word_columns, self.headings.len());
        let cells = |at: usize| self.rows.iter().map(|row| row[at].width(&row[at].text)).fold(0.0, f64::max);
        let whole = |at: usize| self.headings[at].width(&self.headings[at].text);
        let natural = (0..all).map(|at| cells(at).max(whole(at))).collect_vec();
        let span = |widths: &[f64]| widths.iter().map(|width| width + GAP).sum::<f64>();
        if span(&natural) <= page + GAP {
            return (natural, vec![(0..all).collect()]);
        }
        let narrowed = |at: usize| {
            let heading = &self.headings[at];
            let longest = pieces(&heading.text).map(|piece| heading.width(piece.trim_end())).fold(0.0, f64::max);
            cells(at).min(2.0 * NARROW).max(longest.max(whole(at) / 4.0).min(NARROW))
        };
        let figures = (words..all).map(narrowed).collect_vec();
        let capped = |cap: f64| natural[..words].iter().map(|width| width.min(cap)).collect_vec();
        // The fewest panels, evenly filled, that leave the words some room.
        let room = |size: usize| page + GAP - figures.chunks(size).map(span).fold(0.0, f64::max);
        let mut sizes = (1..=figures.len()).map(|panels| figures.len().div_ceil(panels));
        let size = sizes.find(|&size| room(size) >= span(&capped(NARROW))).unwrap_or(1);
        let mut caps = (1..=2 * page as u32).rev().map(|halves| capped(f64::from(halves) / 2.0));
        let widths = caps.find(|widths| span(widths) <= room(size)).unwrap_or_else(|| capped(1.0));
        let panels = (words..all.max(words + 1))
            .step_by(size)
            .map(|first| (0..words).chain(first..all.min(first + size)).collect());
        ([widths, figures].concat(), panels.collect())
    }
}

impl Entry {
    /// No less than the width in ems of `text` in its font, if that is Computer Modern.
    fn width(&self, text: &str) -> f64 {
        let letter = |letter: char| match letter {
            'i' | 'j' | 'l' | 'f' | ' ' | '.' | ',' | '-' | ':' | ';' => 0.34,
            'r' | 's' | 't' | '(' | ')' => 0.4,
            '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '_' | '/' | '–' => 0.5,
            'm' | 'w' | '%' | '#' => 0.84,
            'a'..='z' => 0.56,
            'M' | 'W' | '\u{2000}'.. => 1.1,
            _ => 0.8,
        };
        text.chars().map(letter).sum::<f64>() * if self.strong { 1.17 } else { 1.0 }
    }

    /// Its text in lines of at most `width`. A word is cut only if it is wider than that.
    fn wrapped(&self, width: f64) -> Vec<String> {
        let fits = |text: &str| self.width(text.trim_end()) <= width + 1e-9;
        let mut lines = vec![String::new()];
        for piece in pieces(&self.text) {
            let is_whole = fits(piece);
            for part in piece.split_inclusive(|_| !is_whole) {
                match lines.last_mut().filter(|line| line.is_empty() || fits(&format!("{line}{part}"))) {
                    Some(line) => *line += part,
                    None => lines.push(part.to_owned()),
                }
            }
        }
        lines
    }

    fn set(&self, line: &str) -> String {
        // The braces keep a leading `[` or `*` from being read as part of the `\\` before it.
        match escaped(line.trim()) {
            text if self.strong && !text.is_empty() => format!("\\textbf{{{text}}}"),
            text if text.starts_with(['[', '*', '(']) => format!("{{{text}}}"),
            text => text,
        }
    }
}

/// A text, split where a line may end.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', '-', '_', '/', '='])
}

/// The lines that one row takes in these columns. Headings stand on the last line, and other cells start on the first.
fn lines(row: &[Entry], columns: impl Iterator<Item = (usize, f64)>, is_head: bool) -> Vec<String> {
    let cells = columns.map(|(at, width)| (&row[at], row[at].wrapped(width))).collect_vec();
    let height = cells.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
    let line = |number: usize| {
        let part = |(entry, lines): &(&Entry, Vec<String>)| {
            let own = number.checked_sub(if is_head { height - lines.len() } else { 0 });
            entry.set(own.and_then(|own| lines.get(own)).map_or("", String::as_str))
        };
        format!("{} \\\\\n", cells.iter().map(part).join(" & "))
    };
    (0..height).map(line).collect()
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '^' => escaped += "\\textasciicircum{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            '`' => escaped += "\\textasciigrave{}",
            '-' if escaped.ends_with('-') => escaped += "{}-",
            '±' => escaped += "$\\pm$",
            '–' => escaped += "\\textendash{}",
            _ => escaped.push(letter),
        }
    }
    escaped
}
