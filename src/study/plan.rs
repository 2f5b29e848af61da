//! A study that has been checked, and the runs that it is made of.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::case::{self, Case};
use super::fingerprint::{Fingerprint, Watched};
use super::sources::Source;
use super::{Entrant, Method, StudyFile};
use crate::run::Registry;
use crate::scenario::Choice;
use crate::scenario::files::named_files;
use crate::{Error, Result};

/// The most runs in a study.
pub const MAX_RUNS: usize = 2_000_000;

/// A study in which no mistake was found: every instance has been read, and every solver accepts it.
pub struct Plan<'r> {
    pub(super) registry: &'r Registry,
    pub(super) study: StudyFile,
    pub(super) cases: Vec<Case<'r>>,
    /// Every file that the study reads.
    inputs: Vec<PathBuf>,
    /// For each solver, its settings and the programs behind it.
    fingerprints: Vec<Fingerprint>,
    /// The files that solvers' parameters name.
    pub(super) watched: Watched,
}

/// One run to be made.
#[derive(Clone, Copy)]
pub(super) struct Trial<'p> {
    /// The position of its instance.
    pub case: usize,
    pub entrant: &'p Entrant,
    /// Counts a solver's runs on an instance, from 0.
    pub number: usize,
    pub seed: u64,
    pub key: Fingerprint,
}

impl<'r> Plan<'r> {
    /// Reads and checks all that the study names. No solver runs.
    ///
    /// # Errors
    /// At the first mistake, with its file and line.
    pub fn new(registry: &'r Registry, mut study: StudyFile) -> Result<Self> {
        let sources = Source::all(registry, &study, MAX_RUNS)?;
        study.solvers = entrants(registry, &study, &sources[0])?;
        check(&study)?;
        let read = || sources.into_par_iter().map(|source| Case::new(registry, &study, source)).collect::<Vec<_>>();
        let (cases, program) = rayon::join(read, || Fingerprint::of_program(registry));
        let (cases, program) = (cases.into_iter().collect::<Result<Vec<_>>>()?, program?);
        ensure_accepted(&study, &cases)?;

        let files = cases.iter().flat_map(|case| case.files.iter().cloned());
        let mut inputs = study.path().map(Path::to_owned).into_iter().chain(files).collect_vec();
        let (mut fingerprints, mut named) = (Vec::new(), Vec::new());
        for Entrant { method, .. } in &study.solvers {
            let (settings, files) = match method {
                Method::Named(choice) => (json!(choice), named_files(&json!(choice.parameters), &[&choice.place])),
                Method::Command(command) => (command.settings(), command.files()?),
            };
            let contents = files.iter().map(|path| Fingerprint::of_file(path)).collect::<Result<Vec<_>>>()?;
            fingerprints.push(Fingerprint::of(&(program, settings, contents)));
            named.extend(files.iter().filter(|_| method.choice().is_some()).cloned());
            inputs.extend(files);
        }
        let inputs = inputs.into_iter().sorted_unstable().dedup().collect();
        let plan = Self { registry, study, cases, inputs, fingerprints, watched: Watched::new(&named) };
        if plan.runs() > MAX_RUNS {
            let cause = format!("the study has {} runs, and the limit is {MAX_RUNS}", plan.runs());
            return Err(plan.study.place_of("runs").error(cause));
        }
        Ok(plan)
    }

    /// The number of runs in the whole study.
    pub fn runs(&self) -> usize {
        let on = |case| self.study.solvers.iter().map(move |entrant| self.repeats(case, &entrant.method));
        self.cases.iter().flat_map(on).sum()
    }

    /// The files that the study reads, which no output may replace.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What a user should know of how the instances were read. A note that several share stands once.
    pub fn notes(&self) -> Vec<String> {
        let mut by_note: indexmap::IndexMap<&str, Vec<&str>> = indexmap::IndexMap::new();
        for case in &self.cases {
            case.notes.iter().for_each(|note| by_note.entry(note).or_default().push(&case.source.name));
        }
        let line = |(note, names): (&str, Vec<&str>)| match names.len() {
            1 => format!("{}: {note}", names[0]),
            all => format!("{} and {} more: {note}", names[0], all - 1),
        };
        by_note.into_iter().map(line).collect()
    }

    /// How often a solver runs on an instance.
    pub(super) fn repeats(&self, case: &Case<'_>, method: &Method) -> usize {
        if method.is_deterministic(&case.info) { 1 } else { self.study.runs }
    }

    /// Every run: by instance, then by solver.
    pub(super) fn trials(&self) -> Result<Vec<Trial<'_>>> {
        if self.study.solvers.is_empty() {
            return Err(self.study.place_of("solvers").error("the study has no `solvers`"));
        }
        let mut trials = Vec::with_capacity(self.runs());
        for (position, case) in self.cases.iter().enumerate() {
            for (entrant, solver) in self.study.solvers.iter().zip(&self.fingerprints) {
                let Fingerprint(cell) = Fingerprint::of(&(case.fingerprint, solver));
                trials.extend((0..self.repeats(case, &entrant.method)).map(|number| {
                    let seed = case.seed(self.study.seed, &entrant.label, number);
                    Trial { case: position, entrant, number, seed, key: Fingerprint(cell ^ u128::from(seed)) }
                }));
            }
        }
        Ok(trials)
    }
}

/// The solvers, with their sweeps expanded and the study's help. The `first` instance tells which lists are sweeps.
fn entrants(registry: &Registry, study: &StudyFile, first: &Source) -> Result<Vec<Entrant>> {
    let first = LazyCell::new(|| case::read(registry, study, first));
    let accepts = |choice: &Choice| first.as_ref().is_ok_and(|(run, stop, _)| run.accept(choice, *stop).is_ok());
    let mut all: Vec<Entrant> = study.solvers.iter().map(|own| own.expand(accepts)).flatten_ok().try_collect()?;
    for entrant in &mut all {
        if let Method::Named(choice) = &mut entrant.method {
            *choice = study.helped(registry, std::mem::take(choice));
        }
    }
    Entrant::distinct(all)
}

/// A refusal is the solver's fault. It names an instance only if the others do not give the same one.
fn ensure_accepted(study: &StudyFile, cases: &[Case<'_>]) -> Result<()> {
    let refusals = || cases.iter().filter_map(|case| Some((&case.source.name, case.refusal.as_ref()?)));
    let Some((instance, (solver, error))) = refusals().min_by_key(|(_, (solver, _))| solver) else { return Ok(()) };
    let alike = refusals().filter(|(_, other)| other.0 == *solver && other.1.message() == error.message()).count();
    let on = if alike < cases.len() { format!(" on instance `{instance}`") } else { String::new() };
    let Entrant { label, method, .. } = &study.solvers[*solver];
    let cause = error.message().trim_start_matches(&format!("solver `{}`: ", method.name()));
    Err(error.clone().reworded(format!("solver `{label}`{on}: {cause}")).at(method.place()))
}

/// The mistakes that show without reading an instance.
fn check(study: &StudyFile) -> Result<()> {
    if !(1..=MAX_RUNS).contains(&study.runs) {
        return Err(study.place_of("runs").error(format!("`runs` must be from 1 to {MAX_RUNS}")));
    }
    let labels = || study.solvers.iter().map(|entrant| &entrant.label);
    let unknown = study.control.as_ref().filter(|control| !labels().contains(control));
    unknown.map_or(Ok(()), |name| Err(Error::unknown("control solver", name, labels()).at(study.place_of("control"))))
}
