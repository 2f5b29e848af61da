//! One instance, ready to be solved or to check schedules any number of times.

use std::path::PathBuf;
use std::sync::OnceLock;

use serde_json::Value;

use super::{Constraints, Registry, RunResult};
use crate::formats::ScheduleFile;
use crate::model::{Hardware, Metric, Sense, Workload};
use crate::scenario::{Choice, Info, Input, NamedProblem, Scenario, Solved};
use crate::schedule::{Criteria, Goal, Objective, Row};
use crate::search::{Clock, Seed, Settings, Stop};
use crate::{Error, Result};

/// A problem with its input read. [`Registry::open`] makes one.
pub struct Run<'r> {
    registry: &'r Registry,
    named: &'r NamedProblem,
    problem: Choice,
    parameters: Value,
    input: Input,
    /// Those of the run, its workload and its hardware.
    files: Vec<PathBuf>,
    notes: Vec<String>,
    /// These and the problem's own, which are known once it has been loaded.
    all_files: OnceLock<Vec<PathBuf>>,
}

impl<'r> Run<'r> {
    pub(super) fn new(
        registry: &'r Registry,
        problem: Choice,
        mut input: Input,
        constraints: &Constraints,
        files: Vec<PathBuf>,
    ) -> Result<Self> {
        let named = registry.find(&problem)?;
        let parameters = (named.parameters)(&problem.parameters).map_err(|error| error.at(&problem.place))?;
        let Constraints { fleet, max_types, max_vms, .. } = *constraints;
        input.goal = Goal { fleet: fleet.unwrap_or_default(), max_types, max_vms, ..input.goal };
        let (no_hardware, no_workload) = (Hardware::default(), Workload::default());
        let (hardware, workload) = (input.hardware().unwrap_or(&no_hardware), input.workload().unwrap_or(&no_workload));
        named.info.admit(&input.goal, hardware, &workload.tasks).map_err(|error| error.at(input.place()))?;
        let notes = [&workload.notes[..], &hardware.notes].concat();
        input.goal.confidence = input.goal.confidence_for(&workload.tasks);
        let input = input.given(problem.parameters.clone());
        let mut run = Self { registry, named, problem, parameters, input, files, notes, all_files: OnceLock::new() };
        // Renting takes its objective from the limits, so a heuristic that sets them runs for the makespan.
        let stated = run.input.goal.objective.clone();
        if run.rents() && stated.is_none() {
            run.input.goal.objective = Some(Objective::Metric(Metric::MAKESPAN.name.to_owned()));
        }
        // A limit that is relative to a heuristic is the same under every dispatch.
        let dispatch = std::mem::take(&mut run.input.goal.dispatch);
        (run.input.goal.deadline, run.input.goal.budget) = constraints.resolve(|of, metric| run.measure(of, metric))?;
        (run.input.goal.objective, run.input.goal.dispatch) = (stated, dispatch);
        run.input.goal.objective = run.input.goal.objective_on(run.input.hardware().unwrap_or(&no_hardware));
        Ok(run)
    }

    /// Whether the hardware has types for rent.
    pub(crate) fn rents(&self) -> bool {
        self.input.hardware().is_ok_and(|hardware| !hardware.rent.is_empty())
    }

    /// A metric of a heuristic's unconstrained result.
    fn measure(&self, heuristic: &Choice, metric: &str) -> Result<f64> {
        if !self.info().has_heuristic(&heuristic.name) {
            return Err(heuristic.unknown("heuristic", self.info().heuristic_names()));
        }
        let value = self.solve(heuristic, self.job(Stop::evaluations(1)))?.solved.solution.metric(metric);
        value
            .ok_or_else(|| Error::new(format!("`{}` gives no {metric}: does every VM have a `price`?", heuristic.name)))
    }

    /// A heuristic's solution for another deadline.
    pub(super) fn aiming_at(&self, deadline: f64, heuristic: &Choice) -> Result<Solved> {
        let mut input = self.input.clone();
        input.goal.deadline = Some(deadline);
        let problem = (self.named.load)(&self.problem.parameters, &input)?;
        problem.solve(heuristic, &self.registry.catalogue, self.job(Stop::evaluations(1)), None)
    }

    /// What the problem declares.
    pub fn info(&self) -> Info {
        self.named.info
    }

    /// The problem's parameters, defaults included.
    pub fn parameters(&self) -> &Value {
        &self.parameters
    }

    /// The workload, the hardware and the goal.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The files that it reads, the problem's own included.
    pub fn files(&self) -> &[PathBuf] {
        if self.all_files.get().is_none() {
            // An error shows when the run is used.
            _ = self.load();
        }
        self.all_files.get().unwrap_or(&self.files)
    }

    /// Those that the problem reads anew each time that it is loaded.
    pub(crate) fn own_files(&self) -> &[PathBuf] {
        &self.files()[self.files.len()..]
    }

    /// What a user should know of how the workload and the hardware were read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Settings for one thread, with the default seed and the registered operators. A target counts in the
    /// objective's own direction, and the solver's parameters set `init`, `guide` and `islands`.
    pub fn job<'a>(&self, stop: Stop) -> Settings<'a> {
        Settings { stop, operators: self.registry.operators.clone(), ..Settings::default() }
    }

    /// Refuses what [`solve`](Self::solve) would refuse under `stop`, without solving. Gives the objective's direction.
    pub fn accept(&self, solver: &Choice, stop: Stop) -> Result<Sense> {
        let problem = self.load()?;
        problem.accept(solver, &self.registry.catalogue, self.job(stop)).map(|()| sense(&*problem))
    }

    /// The objective's direction.
    pub fn sense(&self) -> Result<Sense> {
        Ok(sense(&*self.load()?))
    }

    /// Solves. Each call starts afresh, so no run gains from the bounds or heuristics of an earlier one.
    pub fn solve(&self, solver: &Choice, settings: Settings<'_>) -> Result<RunResult> {
        self.solve_from(None, solver, settings)
    }

    /// The same, from an earlier schedule if there is one. Where that is valid the result is no worse, and a front
    /// covers it and the schedules of its own front.
    pub fn solve_from(
        &self,
        start: Option<&ScheduleFile>,
        solver: &Choice,
        settings: Settings<'_>,
    ) -> Result<RunResult> {
        let (problem, seed, stop) = (self.load()?, settings.seed.0, settings.stop);
        let clock = Clock::start(&settings);
        let mut solved = problem.solve(solver, &self.registry.catalogue, settings, start.map(|start| &*start.rows))?;
        if let Some(solution) = self.with_margin(&*problem, solver, &solved.solution, &clock, Seed(seed)) {
            (solved.solution, solved.seconds, solved.impossible) = (solution, clock.seconds(), None);
        }
        let mut result = RunResult { solver: solver.name.clone(), seed, stop, ..self.result(&*problem, solved) };
        // A start may be for other tasks or VMs, and then need not be checkable.
        let given = start.iter().flat_map(|start| start.front.iter().chain([&start.rows]));
        let given = given.filter_map(|rows| self.score(&*problem, rows, Seed(seed)).ok()).collect();
        self.judge_solved(&*problem, &mut result.solved, Seed(seed));
        let is_front = matches!(result.goal.objective, Some(Objective::Pareto(_)));
        result.solved.keep_starts(given, result.sense, is_front);
        result.solved.solution.notes.extend(result.missed_target());
        Ok(result)
    }

    /// Scores a schedule from anywhere.
    pub fn check(&self, rows: &[Row]) -> Result<RunResult> {
        self.check_with_front(rows, &[])
    }

    /// The same, along with the schedules of a front. Their violations count as its own.
    pub fn check_with_front(&self, rows: &[Row], front: &[Vec<Row>]) -> Result<RunResult> {
        let problem = self.load()?;
        let mut solved = Solved::direct(problem.check(rows)?, 0.0);
        for (index, rows) in front.iter().enumerate() {
            let point = problem.check(rows)?;
            let named = point.violations.iter().map(|own| own.rule.broken(format!("front[{index}]: {own}")));
            solved.solution.violations.extend(named);
            solved.front.push(point);
        }
        Ok(self.result(&*problem, solved))
    }

    fn result(&self, problem: &dyn Scenario, solved: Solved) -> RunResult {
        let objective = problem.criteria().map(|criteria| criteria.objective().clone());
        RunResult {
            problem: self.problem.name.clone(),
            problem_parameters: self.parameters.clone(),
            solver: String::new(),
            seed: 0,
            stop: Stop::default(),
            goal: Goal { objective, dispatch: solved.solution.dispatch, ..self.input.goal.clone() },
            sharing: self.input.hardware().map(|hardware| hardware.network.sharing).unwrap_or_default(),
            sense: sense(problem),
            notes: self.notes().to_vec(),
            rents: self.rents(),
            solved,
        }
    }

    pub(crate) fn load(&self) -> Result<Box<dyn Scenario>> {
        let Goal { objective, deadline, budget, place, .. } = &self.input.goal;
        let problem = (self.named.load)(&self.problem.parameters, &self.input);
        self.all_files.get_or_init(|| [self.files.clone(), self.input.own_files(&self.parameters)].concat());
        let problem = problem.map_err(|error| error.at(&self.problem.place).at(self.input.place()))?;
        if problem.criteria().is_none() && (objective.is_some() || deadline.is_some() || budget.is_some()) {
            return Err(place.error(format!("problem `{}` takes no objective or constraints", self.problem.name)));
        }
        Ok(problem)
    }
}

fn sense(problem: &dyn Scenario) -> Sense {
    problem.criteria().map_or(Sense::Min, Criteria::sense)
}
