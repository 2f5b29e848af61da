//! One instance, ready to be solved or to check schedules any number of times.

use std::path::PathBuf;

use serde_json::Value;

use super::registry::{Kind, Opened};
use super::{Checked, Constraints, Registry, RunResult};
use crate::model::Sense;
use crate::model::units::{Money, Seconds};
use crate::scenario::{Choice, Info, Input, Job};
use crate::schedule::{Goal, Row};
use crate::search::{DEFAULT_SEED, Seed, Settings, Stop};
use crate::{Error, Result};

/// A problem with its input read. [`Registry::open`] makes one.
pub struct Run<'r> {
    registry: &'r Registry,
    kind: &'r dyn Kind,
    problem: Choice,
    parameters: Value,
    input: Input,
    files: Vec<PathBuf>,
}

impl<'r> Run<'r> {
    pub(super) fn new(
        registry: &'r Registry,
        problem: Choice,
        input: Input,
        constraints: &Constraints,
        files: Vec<PathBuf>,
    ) -> Result<Self> {
        let kind = registry.kind(&problem)?;
        let parameters = kind.parameters(&problem.parameters).map_err(|error| error.at(&problem.place))?;
        let mut run = Self { registry, kind, problem, parameters, input, files };
        let deadline = constraints.deadline.as_ref().map(|limit| {
            limit.resolve(|node| node.decode().map(|Seconds(seconds)| seconds), |of| run.measure(of, "makespan"))
        });
        let budget = constraints
            .budget
            .as_ref()
            .map(|limit| limit.resolve(|node| node.decode().map(|Money(money)| money), |of| run.measure(of, "cost")));
        (run.input.goal.deadline, run.input.goal.budget) = (deadline.transpose()?, budget.transpose()?);
        Ok(run)
    }

    /// A metric of a heuristic's unconstrained result.
    fn measure(&self, heuristic: &Choice, metric: &str) -> Result<f64> {
        if !self.info().has_heuristic(&heuristic.name) {
            return Err(heuristic.unknown("heuristic", self.info().heuristics.iter().map(|&(name, _)| name)));
        }
        let solved = self.load()?.solve(heuristic, &self.job(Stop::evaluations(1)))?;
        solved
            .solution
            .metric(metric)
            .ok_or_else(|| Error::new(format!("`{}` gives no {metric}: does every VM have a `price`?", heuristic.name)))
    }

    /// What the problem declares.
    pub fn info(&self) -> Info {
        self.kind.info()
    }

    /// The problem's parameters, defaults included.
    pub fn parameters(&self) -> &Value {
        &self.parameters
    }

    /// The workload, the hardware and the goal.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What a user should know of how the workload was read.
    pub fn notes(&self) -> &[String] {
        self.input.workload().map_or(&[], |workload| &workload.notes)
    }

    /// A job on one thread with the default seed and the registered operators.
    pub fn job<'a>(&self, stop: Stop) -> Job<'a> {
        let operators = self.registry.operators.clone();
        Job {
            settings: Settings { stop, seed: Seed(DEFAULT_SEED), operators, ..Settings::default() },
            ..Job::default()
        }
    }

    /// Refuses what [`solve`](Self::solve) would refuse under `stop`, without solving. Gives the objective's direction.
    pub fn accept(&self, solver: &Choice, stop: Stop) -> Result<Sense> {
        let problem = self.load()?;
        problem.accept(solver, &self.job(stop))?;
        Ok(problem.sense())
    }

    /// The objective's direction.
    pub fn sense(&self) -> Result<Sense> {
        Ok(self.load()?.sense())
    }

    /// Solves. Each call starts afresh, so no run gains from the bounds or heuristics of an earlier one.
    pub fn solve(&self, solver: &Choice, job: Job<'_>) -> Result<RunResult> {
        let problem = self.load()?;
        Ok(RunResult {
            problem: self.problem.name.clone(),
            problem_parameters: self.parameters.clone(),
            solver: solver.name.clone(),
            seed: job.settings.seed.0,
            stop: job.settings.stop,
            goal: self.goal(&*problem),
            sense: problem.sense(),
            notes: self.notes().to_vec(),
            solved: problem.solve(solver, &job)?,
        })
    }

    /// Scores a schedule from anywhere.
    pub fn check(&self, rows: &[Row]) -> Result<Checked> {
        let problem = self.load()?;
        Ok(Checked { goal: self.goal(&*problem), solution: problem.score(rows)? })
    }

    fn goal(&self, problem: &dyn Opened) -> Goal {
        Goal { objective: problem.goal().map(|criteria| criteria.objective().clone()), ..self.input.goal.clone() }
    }

    fn load(&self) -> Result<Box<dyn Opened + 'r>> {
        let Goal { objective, deadline, budget, place } = &self.input.goal;
        let problem = self.kind.open(&self.problem.parameters, &self.input);
        let problem = problem.map_err(|error| error.at(&self.problem.place).at(self.input.place()))?;
        if problem.goal().is_none() && (objective.is_some() || deadline.is_some() || budget.is_some()) {
            return Err(place.error(format!("problem `{}` takes no objective or constraints", self.problem.name)));
        }
        Ok(problem)
    }
}
