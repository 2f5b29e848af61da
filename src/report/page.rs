//! A report's page: sections of text, figures and tables, rendered as one HTML file.

use askama::Template;

use super::chart::Drawing;
use super::table::Table;
use crate::text::printable;

/// The rows of a table that a page shows. Its files have them all.
const ROWS: usize = 300;

/// A chart and what it shows.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The stem of its file's name.
    pub name: String,
    pub caption: String,
    pub drawing: Drawing,
}

impl Figure {
    pub fn new(name: impl Into<String>, caption: impl Into<String>, drawing: Drawing) -> Self {
        Self { name: name.into(), caption: caption.into(), drawing }
    }
}

/// One piece of a section.
#[derive(Clone, Debug, Template)]
#[template(path = "block.html")]
pub enum Block {
    Text(String),
    /// Side by side where there is room.
    Figures(Vec<Figure>),
    Table(Table),
    /// The text of a file.
    Listing(String),
    /// Blocks under a heading that the reader can fold.
    Folded {
        title: String,
        open: bool,
        blocks: Vec<Block>,
    },
}

/// A whole report, as HTML that needs no other file.
#[derive(Debug, Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    pub subtitle: String,
    /// The findings that open the page.
    pub findings: Vec<String>,
    /// What limits them.
    pub notes: Vec<String>,
    /// Blocks under their headings.
    pub sections: Vec<(&'static str, Vec<Block>)>,
}

impl Block {
    /// About the bytes that it adds to a page.
    pub fn weight(&self) -> usize {
        const CELL: usize = 20;
        match self {
            Self::Text(text) | Self::Listing(text) => text.len(),
            Self::Figures(figures) => figures.iter().map(|each| each.drawing.markup.len() + each.caption.len()).sum(),
            Self::Table(table) => CELL * table.headings.len() * table.rows.len().min(ROWS),
            Self::Folded { blocks, .. } => blocks.iter().map(Self::weight).sum(),
        }
    }
}
