//! Charts as stand-alone SVG, sized for a journal's column.

mod axis;
mod plot;
mod rows;
mod series;
mod style;
mod svg;

pub use axis::Axis;
pub use plot::{Key, Plot, TOP};
pub use rows::{bars, box_plot};
pub use series::{Points, curves, lines, scatter};
pub use style::{FAINT, INK, Series, Style};
pub use svg::{Anchor, Drawing, shorten, text_width};
