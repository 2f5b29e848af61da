//! A series, and the colours, dashes and markers that tell it from others.

/// The colour of text and axes.
pub const INK: &str = "#222";
/// The colour of grid lines.
pub const FAINT: &str = "#e3e3e3";

/// Okabe and Ito's colours, which colour-blind readers can tell apart, then three more.
const COLORS: [&str; 10] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#7b3294", "#8c6d31", "#999999"];
const DASHES: [&str; 7] = ["none", "7 2.5", "7 2 1.5 2", "5 5", "13 3", "7 2 1.5 2 1.5 2", "11 2 4 2"];
/// Outlines around the pen: a circle, a square, a triangle, a diamond, a second triangle, a plus, an hourglass, two more
/// triangles and a bow tie.
const MARKERS: [&str; 10] = [
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-2.6-2.6h5.2v5.2h-5.2z",
    "m0-3.6l3.4 6h-6.8z",
    "m0-3.7l3.7 3.7l-3.7 3.7l-3.7-3.7z",
    "m0 3.6l3.4-6h-6.8z",
    "m-1.2-3.8h2.4v2.6h2.6v2.4h-2.6v2.6h-2.4v-2.6h-2.6v-2.4h2.6z",
    "m-3.3-3.3h6.6l-6.6 6.6h6.6z",
    "m3.6 0l-6 3.4v-6.8z",
    "m-3.6 0l6 3.4v-6.8z",
    "m-3.3-3.3v6.6l6.6-6.6v6.6z",
];

/// What a chart draws under one name.
#[derive(Clone, Debug)]
pub struct Series<'a, T> {
    pub name: &'a str,
    pub style: Style,
    pub values: Vec<T>,
}

impl<'a, T> Series<'a, T> {
    pub fn new(name: &'a str, style: Style, values: impl IntoIterator<Item = T>) -> Self {
        Self { name, style, values: values.into_iter().collect() }
    }
}

/// How one series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub color: &'static str,
    pub dashes: &'static str,
    pub marker: &'static str,
}

impl Style {
    /// The style of the series at `index`. Seventy in a row are distinct even without their colours.
    pub fn nth(index: usize) -> Self {
        let marker = MARKERS[index % MARKERS.len()];
        Self { color: COLORS[index % COLORS.len()], dashes: DASHES[index % DASHES.len()], marker }
    }

    /// A solid line of one colour, with round markers.
    pub fn plain(color: &'static str) -> Self {
        Self { color, ..Self::nth(0) }
    }

    /// The same with a dotted line, which marks a fixed level.
    pub fn dotted(self) -> Self {
        Self { dashes: "1.5 2.5", ..self }
    }
}
