//! `metasched stats`.

use std::path::PathBuf;

use super::{Status, terminal};
use crate::model::Sense;
use crate::output::Destination;
use crate::stats::{ReadOptions, Results, Study};
use crate::study::Saved;
use crate::{Place, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// A study's folder, or a CSV with columns instance,solver,value or with a column per solver
    #[arg(value_name = "RESULTS.csv|DIR")]
    results: PathBuf,
    /// Take higher values as better, unless a `sense` column says otherwise
    #[arg(long, alias = "maximise")]
    maximize: bool,
    /// Test only this solver against each of the others
    #[arg(long, value_name = "SOLVER")]
    control: Option<String>,
    /// Compare this column instead of `value`
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
    /// Print the analysis as JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Write a report that needs no network
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the report's figures and tables into this folder, as SVG, Markdown and LaTeX
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let Arguments { results, maximize, control, value, json, report, export } = arguments;
    let saved = results.is_dir().then(|| Saved::open(&results)).transpose()?;
    let inputs = saved.as_ref().map_or_else(|| vec![results.clone()], Saved::inputs);
    let page = report.map(|path| Destination::new(path, &inputs)).transpose()?;

    let options = ReadOptions { sense: if maximize { Sense::Max } else { Sense::Min }, value };
    let Results { runs, measure, notes } = Results::read(&inputs[0], &options)?;
    let mut study = match &saved {
        Some(saved) => saved.study(runs)?,
        None => Study::new(results.file_name().unwrap_or(results.as_os_str()).to_string_lossy(), runs),
    };
    let is_own_value = measure.is_none();
    (study.objective, study.control) = (measure.or(study.objective), control.or(study.control));
    let mut analysis = study.analyse().map_err(|error| error.at(&Place::file(&inputs[0])))?;
    analysis.verdict.notes.extend(notes);

    if page.is_some() || export.is_some() {
        saved.filter(|_| is_own_value).map(|saved| saved.add_details(&mut study)).transpose()?;
        let report = study.report(&analysis)?;
        export.map(|folder| report.export(folder, &inputs)).transpose()?;
        page.map(|page| page.write_all(&report.html)).transpose()?;
    }
    if json {
        terminal::write(|out| terminal::json(out, &analysis))?;
    } else {
        analysis.verdict.notes.extend(study.effort_note());
        terminal::print(&analysis.to_string())?;
    }
    Ok(Status::Done)
}
