//! Reports: self-contained HTML pages, with their figures as SVG and their tables as Markdown and LaTeX.

pub(crate) mod answer;
mod chart;
mod front;
mod latex;
mod page;
pub(crate) mod simulation;
mod solve;
mod study;
mod table;

pub use simulation::simulation_page;
pub use solve::solve_page;
pub use study::Report;
pub(crate) use table::plain;

pub use crate::stats::{SolverSettings, Study, StudyRun, Swept};
