//! The report on a study.

mod convergence;
mod effort;
mod figures;
mod gap;
mod layout;
mod ranks;
mod sweeps;
mod tables;

use std::path::{Path, PathBuf};

use askama::Template;

use self::convergence::ConvergenceTable;
use self::layout::Layout;
use super::page::{Block, Figure, Page};
use crate::error::{Error, Result};
use crate::output::{Destination, make_folder};
use crate::stats::{Analysis, Study, StudyRun};
use crate::text::count;

/// The most instances that get figures of their own.
const DRAWN_INSTANCES: usize = 500;
/// About the most bytes that single instances add to the page.
const INSTANCE_BYTES: usize = 1_200_000;

/// A study's report, ready to be written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The page. It needs no other file and no network.
    pub html: String,
    /// Each figure as `figures/NAME.svg` and each table as `tables/NAME.md` and `.tex`, with its contents.
    /// The curves' numbers are `tables/convergence.csv`.
    pub files: Vec<(String, String)>,
}

impl Report {
    /// Writes [`files`](Self::files) below `folder`, each one whole or not at all.
    ///
    /// # Errors
    /// If one cannot be written, or is one of the `inputs`.
    pub fn export(&self, folder: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<()> {
        self.files.iter().try_for_each(|(name, contents)| {
            let path = folder.as_ref().join(name);
            path.parent().map_or(Ok(()), make_folder)?;
            Destination::new(&path, inputs)?.write_all(contents)
        })
    }

    /// Keeps the files of a block's figures or table.
    fn keep(&mut self, block: &Block) {
        let svg = |figure: &Figure| (format!("figures/{}.svg", figure.name), format!("{}\n", figure.drawing.markup));
        match block {
            Block::Figures(figures) => self.files.extend(figures.iter().map(svg)),
            Block::Table(table) => {
                self.files.push((format!("tables/{}.md", table.name), table.markdown()));
                self.files.push((format!("tables/{}.tex", table.name), table.latex()));
            }
            Block::Folded { blocks, .. } => blocks.iter().for_each(|block| self.keep(block)),
            _ => {}
        }
    }
}

impl Study {
    /// The report, given the study's [`analyse`](Self::analyse).
    ///
    /// ```
    /// use metasched::model::Sense;
    /// use metasched::report::Study;
    /// use metasched::stats::Observation;
    ///
    /// let runs = [("sa", 73.0), ("sa", 75.0), ("ga", 74.0), ("ga", 78.0)];
    /// let study = Study::new("Two solvers", runs.map(|(solver, value)| Observation::new("x", solver, value, Sense::Min)));
    /// let report = study.report(&study.analyse()?)?;
    /// assert!(report.html.contains("<svg"));
    /// assert!(report.files.iter().any(|(name, _)| name == "tables/summary.tex"));
    /// # Ok::<(), metasched::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `analysis` is that of other runs.
    pub fn report(&self, analysis: &Analysis) -> Result<Report> {
        let layout = Layout::new(self, analysis)?;
        let (mut report, mut curves) = (Report::default(), ConvergenceTable::default());
        let mut sections = vec![
            ("Summary", summary(&layout, &mut curves)),
            ("Sweeps", sweeps::blocks(&layout)),
            ("Pairwise tests", pairwise(&layout)),
            ("Results by instance", tables::by_instance(&layout)),
            ("Settings", tables::settings(self)),
        ];
        sections.iter().flat_map(|(_, blocks)| blocks).for_each(|block| report.keep(block));
        if analysis.instances.len() > 1 {
            sections.insert(4, ("Each instance", each_instance(&layout, &mut report, &mut curves)));
            tables::all_instance_tests(analysis).iter().for_each(|block| report.keep(block));
        }
        report.files.extend(curves.finish(self.timed)?.map(|csv| ("tables/convergence.csv".to_owned(), csv)));
        let objective = self.objective.iter().map(|objective| format!(" Objective: {objective}."));
        let page = Page {
            title: self.title.clone(),
            subtitle: [analysis.outline()].into_iter().chain(objective).collect(),
            findings: analysis.verdict.text.clone(),
            notes: analysis.verdict.notes.iter().cloned().chain(self.effort_note()).chain(layout.omission()).collect(),
            sections,
        };
        Ok(Report { html: page.render().map_err(Error::new)?, ..report })
    }
}

fn summary(layout: &Layout, curves: &mut ConvergenceTable) -> Vec<Block> {
    let overview = if layout.analysis.instances.len() == 1 {
        figures::of_instance(layout, 0, curves)
    } else {
        figures::overall(layout)
    };
    let figures = ranks::figure(layout).into_iter().chain(overview).collect();
    let blocks = [Block::Table(tables::summary(layout)), Block::Figures(figures)];
    blocks.into_iter().chain(tables::failures(layout.study)).collect()
}

fn pairwise(layout: &Layout) -> Vec<Block> {
    let table = match &layout.analysis.instances[..] {
        [only] => tables::instance_tests(only, usize::MAX),
        _ => tables::tests_across(layout.analysis),
    };
    layout.analysis.omnibus().map(Block::Text).into_iter().chain(table).collect()
}

/// A fold for each instance while the page stays small. Later instances keep only their figures' files.
fn each_instance(layout: &Layout, report: &mut Report, curves: &mut ConvergenceTable) -> Vec<Block> {
    const TESTS: usize = 200;
    let instances = &layout.analysis.instances;
    let (mut blocks, mut weight) = (Vec::new(), 0);
    for (position, instance) in instances.iter().enumerate().take(DRAWN_INSTANCES) {
        let figures = Block::Figures(figures::of_instance(layout, position, curves));
        report.keep(&figures);
        if weight < INSTANCE_BYTES {
            let fold = |table| Block::Folded { title: "Tests".to_owned(), open: false, blocks: vec![table] };
            let inside = [figures].into_iter().chain(tables::instance_tests(instance, TESTS).map(fold));
            let open = position == 0 || instances.len() <= 12;
            let block = Block::Folded { title: instance.instance.clone(), open, blocks: inside.collect() };
            weight += block.weight();
            blocks.push(block);
        }
    }
    if blocks.len() < instances.len() {
        let (shown, all) = (blocks.len(), count(instances.len(), "instance"));
        let drawn = instances.len().min(DRAWN_INSTANCES);
        let note =
            format!("The first {shown} of {all}. The SVG files cover the first {drawn}, and the JSON has every test.");
        blocks.insert(0, Block::Text(note));
    }
    blocks
}
