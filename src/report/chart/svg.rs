//! A writer of the few SVG elements that the charts use.
//!
//! It sets only presentation attributes, which Inkscape and other converters to PDF keep.

use askama::filters::{Html, escape};
use itertools::Itertools;

use super::{INK, Style};
use crate::text::printable;

/// The size of all text, in pixels.
pub const FONT: f64 = 11.0;
/// The widest that a name is shown, in pixels.
const NAME_WIDTH: f64 = 190.0;

/// A finished chart.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The `svg` element, which is also a whole file.
    pub markup: String,
    /// Its natural width in pixels.
    pub width: f64,
}

/// Which part of a text lies at its position.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A coordinate, to a tenth of a pixel.
fn pixel(position: f64) -> f64 {
    (position * 10.0).round() / 10.0
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(printable(text), Html);
    escaped.to_string()
}

/// A generous estimate of a text's width, since the reader's fonts are unknown.
pub fn text_width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn letter_width(letter: char) -> f64 {
    FONT * match letter {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | '-' | '(' | ')' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '\u{2000}'.. => 1.0,
        _ if letter.is_uppercase() => 0.76,
        _ => 0.62,
    }
}

/// A name that fits a chart: a long one loses its middle.
pub fn shorten(name: &str) -> String {
    fn half(letters: impl Iterator<Item = char>) -> Vec<char> {
        let mut room = (NAME_WIDTH - FONT) / 2.0;
        let fits = |letter: &char| {
            room -= letter_width(*letter);
            room >= 0.0
        };
        letters.take_while(fits).collect()
    }
    let name = printable(name);
    if text_width(&name) <= NAME_WIDTH {
        return name.into_owned();
    }
    half(name.chars()).into_iter().chain(['…']).chain(half(name.chars().rev()).into_iter().rev()).collect()
}

/// The elements of a drawing, in painting order.
#[derive(Debug, Default)]
pub struct Svg {
    body: String,
}

impl Svg {
    /// A line through `points`.
    pub fn line(&mut self, points: &[[f64; 2]], style: Style, width: f64) {
        let dashes =
            if style.dashes == "none" { String::new() } else { format!(r#" stroke-dasharray="{}""#, style.dashes) };
        let (path, color) = (outline(points), style.color);
        self.body += &format!(r#"<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}"{dashes}/>"#);
    }

    /// A filled polygon.
    pub fn area(&mut self, points: &[[f64; 2]], color: &str, opacity: f64) {
        self.fill(&outline(points), color, opacity);
    }

    /// Filled rectangles of one colour, each as left, top, width and height.
    pub fn blocks(&mut self, blocks: impl IntoIterator<Item = [f64; 4]>, color: &str) {
        let block = |sides: [f64; 4]| {
            let [left, top, width, height] = sides.map(pixel);
            format!("M{left} {top}h{width}v{height}h-{width}z")
        };
        self.fill(&blocks.into_iter().map(block).collect::<String>(), color, 1.0);
    }

    /// One such rectangle, with a text that shows under the pointer.
    pub fn tipped_block(&mut self, sides: [f64; 4], color: &str, tip: &str) {
        let [x, y, width, height] = sides.map(pixel);
        let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        self.body += &format!(r#"<rect {place} fill="{color}"><title>{}</title></rect>"#, escaped(tip));
    }

    /// A marker at each point. Those that fall on the same two pixels are drawn once.
    pub fn markers(&mut self, points: impl IntoIterator<Item = [f64; 2]>, style: Style, opacity: f64) {
        let fresh = points.into_iter().unique_by(|point| point.map(|at| (at / 2.0) as i32));
        let path: String = fresh.map(|[x, y]| format!("M{} {}{}", pixel(x), pixel(y), style.marker)).collect();
        self.fill(&path, style.color, opacity);
    }

    fn fill(&mut self, path: &str, color: &str, opacity: f64) {
        if !path.is_empty() {
            self.body += &format!(r#"<path d="{path}" fill="{color}" fill-opacity="{opacity:.2}"/>"#);
        }
    }

    /// Text whose letters are centred on the height `y`.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: Anchor, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let (x, y) = (pixel(x), pixel(y + 0.35 * FONT));
        self.body += &format!(r#"<text x="{x}" y="{y}"{anchor}>{}</text>"#, escaped(text));
    }

    /// Text that reads upwards, centred on a point.
    pub fn upright_text(&mut self, [x, y]: [f64; 2], text: &str) {
        self.body += r#"<g transform="rotate(-90)">"#;
        self.text([-y, x], Anchor::Middle, text);
        self.body += "</g>";
    }

    /// Wraps the elements in a drawing of this size.
    pub fn finish(self, width: f64, height: f64) -> Drawing {
        let (width, height, body) = (width.ceil(), height.ceil(), self.body);
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let font = format!(r#"font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" fill="{INK}""#);
        let paper = format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#);
        let markup = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>{paper}{body}</svg>"#);
        Drawing { markup, width }
    }
}

fn outline(points: &[[f64; 2]]) -> String {
    let corners = points.iter().map(|&[x, y]| format!("{} {}", pixel(x), pixel(y))).dedup().join(" ");
    if corners.is_empty() { corners } else { format!("M{corners}") }
}
