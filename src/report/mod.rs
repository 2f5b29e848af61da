//! Reports: self-contained HTML pages, with their figures as SVG and their tables as Markdown and LaTeX.

pub(crate) mod answer;
mod chart;
mod front;
mod latex;
mod page;
mod solve;
mod study;
mod table;

pub use solve::solve_page;
pub use study::Report;
pub(crate) use table::plain;

pub use crate::stats::{SolverSettings, Study, StudyRun, Swept};
