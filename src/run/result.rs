//! What `solve` and `check` answer, and its JSON and CSV.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::{Map, Value, json};

use crate::formats::table::guard;
use crate::model::{Lease, Rented, Sense, Sharing};
use crate::scenario::Solved;
use crate::schedule::{Goal, Objective, Row, Schedule, cell, decisions};
use crate::search::values::numbers_in;
use crate::search::{SOME_TERMS, Stop, StoppedBy, rounding};
use crate::text::figure;

/// The version of the result's JSON.
pub(super) const FORMAT: u32 = 2;
/// The keys that are streamed after a problem's own.
const LATER_KEYS: [&str; 10] =
    ["noise", "simulation", "details", "fleet", "leases", "transfers", "trace", "schedule", decisions::VALUES, "front"];

/// A schedule that was found or checked, with all that is needed to repeat that. It serialises as the JSON of
/// `solve` or of `check`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunResult {
    /// The problem's name.
    pub problem: String,
    /// Its parameters, defaults included.
    pub problem_parameters: Value,
    /// The solver's name; empty for a schedule that was only checked.
    pub solver: String,
    /// The seed.
    pub seed: u64,
    /// The stop rules.
    pub stop: Stop,
    /// The objective, and the constraints as amounts.
    pub goal: Goal,
    /// How transfers shared links.
    pub sharing: Sharing,
    /// The objective's direction.
    pub sense: Sense,
    /// How the input was read.
    pub notes: Vec<String>,
    /// The solution, and how it was reached.
    pub solved: Solved,
    /// Whether the hardware has types for rent.
    pub(crate) rents: bool,
}

impl RunResult {
    /// By what share the objective misses the bound.
    pub fn gap(&self) -> Option<f64> {
        self.excess_over(self.solved.bound?)
    }

    /// By what share the objective beats the best heuristic's, where both are feasible and there was a search.
    pub fn gain(&self) -> Option<f64> {
        let baseline =
            self.solved.baseline.as_ref().filter(|baseline| baseline.feasible && self.solved.evaluations > 1)?;
        self.excess_over(baseline.objective).map(|excess| 0.0 - excess)
    }

    /// By what share the objective beats the search's own start, where both are feasible and there was a search.
    pub fn gain_over_start(&self) -> Option<f64> {
        self.excess_over(self.solved.start.filter(|_| self.solved.evaluations > 1)?).map(|excess| 0.0 - excess)
    }

    /// A note, if there is a target and it was not reached.
    pub(super) fn missed_target(&self) -> Option<String> {
        let target = self.stop.target.filter(|_| self.solved.stopped_by != StoppedBy::Target)?;
        let misses = |value: f64| self.sense.orient(value - target) > rounding(target, SOME_TERMS);
        let solution = &self.solved.solution;
        match self.solved.bound.filter(|&bound| misses(bound)) {
            _ if solution.is_feasible() && !solution.objective.is_none_or(misses) => None,
            Some(bound) => Some(format!("the bound of {} rules out the target of {}", figure(bound), figure(target))),
            None => Some(format!("the target of {} was not reached, though no bound rules it out", figure(target))),
        }
    }

    fn excess_over(&self, reference: f64) -> Option<f64> {
        let solution = &self.solved.solution;
        let difference = self.sense.orient(solution.objective.filter(|_| solution.is_feasible())? - reference);
        Some(if difference == 0.0 { 0.0 } else { difference / reference.abs() }).filter(|share| share.is_finite())
    }

    /// Streams the schedule as CSV: `task,vm,start,finish`, then `launch` if it has launches, then the problem's own columns.
    /// A solution with no schedule is `decision,value`.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut table, mut first) = (csv::Writer::from_writer(out), true);
        if self.solved.solution.schedule.is_absent() {
            table.write_record(decisions::COLUMNS)?;
            self.solved
                .solution
                .decisions
                .iter()
                .map(f64::to_string)
                .enumerate()
                .try_for_each(|row| table.serialize(row))?;
        }
        self.solved.solution.schedule.try_for_each(|row| {
            if std::mem::take(&mut first) {
                let own = row.launch.map(|_| "launch").into_iter().chain(row.extras.iter().map(|(name, _)| &**name));
                table.write_record(["task", "vm", "start", "finish"].into_iter().chain(own))?;
            }
            table.serialize((
                guard(&row.task),
                guard(&row.vm),
                row.start,
                row.finish,
                row.launch.as_slice(),
                OwnCells(row),
            ))
        })?;
        table.flush()
    }
}

/// A row's own columns as CSV cells. Numbers are written in place, because there may be millions.
struct OwnCells<'a>(&'a Row);

impl Serialize for OwnCells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cells = serializer.serialize_seq(None)?;
        self.0.extras.iter().try_for_each(|(_, value)| match value {
            Value::Number(number) => cells.serialize_element(number),
            Value::String(text) => cells.serialize_element(&guard(text)),
            other => cells.serialize_element(&cell(other)),
        })?;
        cells.end()
    }
}

#[derive(serde::Serialize)]
struct FrontPoint<'a> {
    metrics: &'a indexmap::IndexMap<String, Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fleet: Option<&'a [Rented]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leases: Option<&'a [Lease]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulation: Option<&'a crate::schedule::Simulation>,
    schedule: &'a Schedule,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision_values: Option<&'a [f64]>,
}

impl Serialize for RunResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self { goal, solved, .. }, solution) = (self, &self.solved.solution);
        let search = json!({
            "format": FORMAT,
            "version": env!("CARGO_PKG_VERSION"),
            "problem": self.problem,
            "problem_parameters": self.problem_parameters,
            "solver": self.solver,
            "parameters": solved.parameters,
            "seed": self.seed,
            "stop": self.stop,
            "evaluations": solved.evaluations,
            "seconds": solved.seconds,
            "stopped_by": solved.stopped_by,
            "sense": self.sense,
            "bound": solved.bound,
            "baseline": solved.baseline,
            "start": solved.start,
            "init": solved.init,
            "guide": solved.guide,
            "impossible": solved.impossible,
            "notes": Vec::from_iter(self.notes.iter().chain(&solution.notes)),
        });
        let verdict = json!({
            "feasible": solution.is_feasible(),
            "objective": solution.objective,
            "goal": {"objective": goal.objective, "constraints": goal.constraints(self.rents)},
            "sharing": self.sharing,
            "dispatch": goal.dispatch,
            "metrics": solution.metrics,
            "violations": solution.violations,
        });
        // A problem's key that is one of ours goes under `details`, so that it hides nothing.
        let is_ours = |key: &str| search.get(key).or(verdict.get(key)).is_some() || LATER_KEYS.contains(&key);
        let (nested, own): (Map<_, _>, Map<_, _>) =
            solution.details.clone().into_iter().partition(|(key, _)| is_ours(key));

        let (mut map, is_solved) = (serializer.serialize_map(None)?, !self.solver.is_empty());
        let head = [search.as_object().filter(|_| is_solved), verdict.as_object(), Some(&own)];
        head.into_iter().flatten().flatten().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        goal.noise.map(|noise| map.serialize_entry("noise", &noise)).transpose()?;
        solution.simulation.as_ref().map(|runs| map.serialize_entry("simulation", runs)).transpose()?;
        (!nested.is_empty()).then(|| map.serialize_entry("details", &nested)).transpose()?;
        self.rents.then(|| map.serialize_entry("fleet", &solution.fleet)).transpose()?;
        (!solution.leases.is_empty()).then(|| map.serialize_entry("leases", &solution.leases)).transpose()?;
        (!solution.transfers.is_empty()).then(|| map.serialize_entry("transfers", &solution.transfers)).transpose()?;
        if is_solved {
            map.serialize_entry("trace", &solved.trace)?;
            map.serialize_entry("schedule", &solution.schedule)?;
            let shown = || solution.details.get(decisions::GENOME).map(numbers_in).unwrap_or_default();
            if solution.schedule.is_absent() && shown() != solution.decisions {
                map.serialize_entry(decisions::VALUES, &solution.decisions)?;
            }
        }
        if is_solved && matches!(goal.objective, Some(Objective::Pareto(_))) {
            let points = solved.front.iter().map(|point| FrontPoint {
                metrics: &point.metrics,
                fleet: self.rents.then_some(&point.fleet),
                leases: self.rents.then_some(&point.leases),
                simulation: point.simulation.as_ref(),
                schedule: &point.schedule,
                decision_values: point.schedule.is_absent().then_some(&point.decisions),
            });
            map.serialize_entry("front", &points.collect::<Vec<_>>())?;
        }
        map.end()
    }
}
