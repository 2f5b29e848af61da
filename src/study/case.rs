//! One instance on one platform, checked against a study's solvers.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde_json::{Value, json};

use super::fingerprint::{Fingerprint, Watched};
use super::fronts::Frame;
use super::record::Record;
use super::sources::Source;
use super::{Method, StudyFile, command};
use crate::document::Node;
use crate::error::ensure;
use crate::model::{Metric, Sense, Sharing};
use crate::run::{Registry, Run};
use crate::scenario::{Choice, Info};
use crate::schedule::{Goal, Objective};
use crate::search::{Stall, Stop};
use crate::stats::Observation;
use crate::{Error, Result};

/// What a study keeps of an instance. The instance itself is in memory only while runs on it go on.
pub(super) struct Case<'r> {
    pub source: Source,
    pub info: Info,
    pub parameters: Value,
    pub goal: Goal,
    /// None where the workload has no edges.
    pub sharing: Option<Sharing>,
    pub objective: Objective,
    pub sense: Sense,
    pub stop: Stop,
    pub tasks: Option<usize>,
    /// None where the hardware rents, since each run then has a fleet of its own.
    pub vms: Option<usize>,
    /// The first solver that cannot run on it, by position, and why.
    pub refusal: Option<(usize, Error)>,
    pub files: Vec<PathBuf>,
    /// The problem's own files, which each run reads anew.
    pub watched: Watched,
    pub notes: Vec<String>,
    /// Covers the contents of its files, its problem, goal and stop rules, and no path.
    pub fingerprint: Fingerprint,
    loaded: Mutex<Weak<Run<'r>>>,
}

impl<'r> Case<'r> {
    /// Reads the instance, and tries whether the study's solvers can run on it.
    pub fn new(registry: &'r Registry, study: &StudyFile, source: Source) -> Result<Self> {
        let about = |error: Error| error.about(format_args!("instance `{}`", source.name));
        let read = read(registry, study, &source);
        let (run, stop, fingerprint) = read.map_err(|error| about(error).at(study.place_of("instances")))?;
        let sense = run.sense().map_err(about)?;
        let refusals = study.solvers.iter().map(|entrant| accept(&run, &entrant.method, stop).err());
        let refusal = refusals.enumerate().find_map(|(position, refusal)| Some((position, refusal?)));
        let (info, goal) = (run.info(), run.input().goal.clone());
        let linked = run.input().instance().ok().filter(|instance| !instance.workload().edges.is_empty());
        Ok(Self {
            objective: goal.objective.clone().unwrap_or_else(|| Objective::Metric(info.objective.to_owned())),
            parameters: run.parameters().clone(),
            sharing: linked.map(|instance| instance.hardware().network.sharing),
            tasks: run.input().workload().ok().map(|workload| workload.tasks.len()),
            vms: run.input().hardware().ok().filter(|_| !run.rents()).map(|hardware| hardware.vms.len()),
            refusal,
            files: run.files().to_vec(),
            watched: Watched::new(run.own_files()),
            notes: run.notes().to_vec(),
            loaded: Mutex::default(),
            source,
            info,
            goal,
            sense,
            stop,
            fingerprint,
        })
    }

    /// The instance, shared with whoever else holds it now.
    pub fn load(&self, registry: &'r Registry, study: &StudyFile) -> Result<Arc<Run<'r>>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(run) = loaded.upgrade() {
            return Ok(run);
        }
        let (run, _, fingerprint) = read(registry, study, &self.source)?;
        let cause = format!("instance `{}` changed while the study ran; start it again", self.source.name);
        ensure(fingerprint == self.fingerprint, cause)?;
        let run = Arc::new(run);
        *loaded = Arc::downgrade(&run);
        Ok(run)
    }

    /// Whether a clock can end a run, so that sharing a core would change its result.
    pub fn has_clock(&self) -> bool {
        self.stop.time.is_some() || matches!(self.stop.stall, Some(Stall::Time(_)))
    }

    /// The coordinates of its fronts; none for a single objective.
    pub fn front_metrics(&self) -> Vec<Metric> {
        let Objective::Pareto(names) = &self.objective else { return Vec::new() };
        names.iter().filter_map(|name| self.info.all_metrics().find(|metric| metric.name == name)).collect()
    }

    /// A run on it, as the statistics take it.
    pub fn observe(&self, solver: &str, record: &Record, frame: &Frame) -> Observation {
        // Fronts are compared by their hypervolumes.
        let sense = if matches!(self.objective, Objective::Pareto(_)) { Sense::Max } else { self.sense };
        Observation {
            value: frame.value(record).filter(|_| record.feasible),
            seconds: Some(record.seconds),
            evaluations: record.evaluations.map(|count| count as f64),
            bound: record.bound,
            start: record.start,
            init: record.init,
            guide: record.guide,
            ..Observation::new(&self.source.name, solver, f64::NAN, sense)
        }
    }

    /// A seed of 31 bits, which any language and spreadsheet keeps whole. It differs for each `number`.
    pub fn seed(&self, study_seed: u64, label: &str, number: usize) -> u64 {
        const ODD_STEP: u64 = 0x4f1b_bcdd;
        let Fingerprint(first) = Fingerprint::of(&(study_seed, &self.source.short_name, label));
        (first as u64).wrapping_add(ODD_STEP.wrapping_mul(number as u64)) % (1 << 31)
    }
}

fn accept(run: &Run<'_>, method: &Method, stop: Stop) -> Result<()> {
    match method {
        Method::Named(choice) => run.accept(choice, stop).map(drop),
        Method::Command(_) => command::accept(run),
    }
}

pub(super) fn read<'r>(
    registry: &'r Registry,
    study: &StudyFile,
    source: &Source,
) -> Result<(Run<'r>, Stop, Fingerprint)> {
    let file = source.run_file(study)?;
    let stop = ensure_finite(file.stop.or_default()).map_err(|error| error.at(study.place_of("stop")))?;
    // A path counts by its file's contents, and by the ending that picks the file's format.
    let stated = |node: &Option<Node>| match node.as_ref().and_then(Node::text) {
        Some(path) => Fingerprint::of(&std::path::Path::new(path).extension().map(|own| own.to_string_lossy())),
        None => Fingerprint::of(node),
    };
    let input = json!([stated(&file.workload), stated(&file.hardware), file.machines, file.format, file.sharing]);
    let solvers: Vec<Choice> = study.solvers.iter().filter_map(|entrant| entrant.method.choice().cloned()).collect();
    let run = registry.open_for(file, &solvers)?;

    let files = run.files().iter().filter(|path| Some(path.as_path()) != study.path());
    let mut contents = files.map(|path| Fingerprint::of_file(path)).collect::<Result<Vec<_>>>()?;
    contents.extend(run.rents().then(|| Fingerprint::of(&run.input().goal.constraints(true))));
    let Goal { objective, deadline, budget, dispatch, noise, confidence, .. } = &run.input().goal;
    contents.extend(confidence.map(|confidence| Fingerprint::of(&(noise, confidence))));
    contents.extend(dispatch.is_executor().then(|| Fingerprint::of(dispatch)));
    let settings = (run.info().name, run.parameters(), objective, deadline, budget, stop);
    let fingerprint = Fingerprint::of(&(input, contents, settings));
    Ok((run, stop, fingerprint))
}

fn ensure_finite(stop: Stop) -> Result<Stop> {
    let ends = stop.time.is_some() || stop.evaluations.is_some() || stop.stall.is_some();
    ensure(ends, "a run might never reach the `target`: add `time` or `evaluations`")?;
    ensure(stop.evaluations != Some(0), "`evaluations` must be at least 1").map(|()| stop)
}
