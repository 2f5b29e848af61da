//! What `solve` and `check` answer, and its JSON and CSV.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::{Value, json};

use super::StopRules;
use crate::formats::table::guard;
use crate::model::Sense;
use crate::scenario::Solved;
use crate::schedule::{Goal, Row, Solution, cell};
use crate::search::Stop;

/// The version of the result's JSON.
pub(super) const FORMAT: u32 = 1;

/// A finished run, with all that is needed to repeat it. It serialises as the result JSON.
#[derive(Clone, Debug)]
pub struct RunResult {
    /// The problem's name.
    pub problem: String,
    /// Its parameters, defaults included.
    pub problem_parameters: Value,
    /// The solver's name.
    pub solver: String,
    /// The seed.
    pub seed: u64,
    /// The stop rules.
    pub stop: Stop,
    /// The objective, and the constraints as amounts.
    pub goal: Goal,
    /// The objective's direction.
    pub sense: Sense,
    /// How the input was read.
    pub notes: Vec<String>,
    /// The solution, and how it was reached.
    pub solved: Solved,
}

/// A schedule that has been scored. It serialises as the JSON of `check`.
#[derive(Clone, Debug)]
pub struct Checked {
    /// What it was scored by.
    pub goal: Goal,
    /// Its metrics and violations.
    pub solution: Solution,
}

impl RunResult {
    /// By what share the objective misses the bound.
    pub fn gap(&self) -> Option<f64> {
        self.excess_over(self.solved.bound?)
    }

    /// By what share the objective beats the best heuristic's, where both are feasible.
    pub fn gain(&self) -> Option<f64> {
        let baseline = self.solved.baseline.as_ref().filter(|baseline| baseline.feasible)?;
        self.excess_over(baseline.objective).map(|excess| 0.0 - excess)
    }

    fn excess_over(&self, reference: f64) -> Option<f64> {
        let solution = &self.solved.solution;
        let difference = self.sense.orient(solution.objective.filter(|_| solution.is_feasible())? - reference);
        Some(if difference == 0.0 { 0.0 } else { difference / reference.abs() }).filter(|share| share.is_finite())
    }

    /// Streams the schedule as CSV: `task,vm,start,finish`, then the problem's own columns.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut table, mut first) = (csv::Writer::from_writer(out), true);
        self.solved.solution.schedule.try_for_each(|row| {
            if std::mem::take(&mut first) {
                let own = row.extras.iter().map(|(name, _)| &**name);
                table.write_record(["task", "vm", "start", "finish"].into_iter().chain(own))?;
            }
            table.serialize((guard(&row.task), guard(&row.vm), row.start, row.finish, OwnCells(row)))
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

fn goal_json(goal: &Goal) -> Value {
    json!({"objective": goal.objective, "constraints": {"deadline": goal.deadline, "budget": goal.budget}})
}

/// The keys that `solve` and `check` have in common.
fn verdict<M: SerializeMap>(map: &mut M, goal: &Goal, solution: &Solution) -> Result<(), M::Error> {
    map.serialize_entry("feasible", &solution.is_feasible())?;
    map.serialize_entry("objective", &solution.objective)?;
    map.serialize_entry("goal", &goal_json(goal))?;
    map.serialize_entry("metrics", &solution.metrics)?;
    map.serialize_entry("violations", &solution.violations)?;
    if !solution.leases.is_empty() {
        map.serialize_entry("leases", &solution.leases)?;
    }
    solution.details.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))
}

impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        verdict(&mut map, &self.goal, &self.solution)?;
        map.end()
    }
}

#[derive(serde::Serialize)]
struct FrontPoint<'a> {
    metrics: &'a indexmap::IndexMap<String, Option<f64>>,
    schedule: &'a crate::schedule::Schedule,
}

impl Serialize for RunResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (solved, mut map) = (&self.solved, serializer.serialize_map(None)?);
        let head = [
            ("format", json!(FORMAT)),
            ("version", json!(env!("CARGO_PKG_VERSION"))),
            ("problem", json!(self.problem)),
            ("problem_parameters", self.problem_parameters.clone()),
            ("solver", json!(self.solver)),
            ("parameters", json!(solved.parameters)),
            ("seed", json!(self.seed)),
            ("stop", json!(StopRules::from(self.stop))),
            ("evaluations", json!(solved.evaluations)),
            ("seconds", json!(solved.seconds)),
            ("stopped_by", json!(solved.stopped_by)),
            ("sense", json!(self.sense)),
            ("bound", json!(solved.bound)),
            ("baseline", json!(solved.baseline)),
            ("impossible", json!(solved.impossible)),
            ("notes", self.notes.iter().chain(&solved.solution.notes).map(|note| json!(note)).collect()),
        ];
        head.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        verdict(&mut map, &self.goal, &solved.solution)?;
        map.serialize_entry("trace", &solved.trace)?;
        map.serialize_entry("schedule", &solved.solution.schedule)?;
        if matches!(self.goal.objective, Some(crate::schedule::Objective::Pareto(_))) {
            let points =
                solved.front.iter().map(|point| FrontPoint { metrics: &point.metrics, schedule: &point.schedule });
            map.serialize_entry("front", &points.collect::<Vec<_>>())?;
        }
        map.end()
    }
}
