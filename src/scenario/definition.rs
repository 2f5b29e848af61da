//! The two ways to give a problem a name in files.

use std::time::Instant;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Baseline, Catalogue, Choice, Generate, Info, Input, Job, Sample, Solved};
use crate::error::ensure;
use crate::model::Sense;
use crate::schedule::{Criteria, Row, Solution};
use crate::search::pareto::non_dominated;
use crate::search::{Genome, Outcome, Problem, Search};
use crate::{Error, Result};

/// The parameters of a problem that has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoParameters {}

/// A [`Problem`] that run files can name. Only [`load`](Self::load) is required.
pub trait Definition: Problem + Send + 'static {
    /// Its name, and what it adds to files.
    const INFO: Info;

    /// What `problem: {name: {...}}` holds.
    type Parameters: DeserializeOwned + Serialize + JsonSchema + Send + Sync;

    /// Builds the problem. This runs for every run and off the clock, so heavy work belongs in
    /// [`Problem::prepare`].
    fn load(parameters: &Self::Parameters, input: &Input) -> Result<Self>;

    /// The goal, for a problem that follows a run's objective and constraints. Others refuse them.
    fn criteria(&self) -> Option<&Criteria> {
        None
    }

    /// A genome as users see it. By default that is its score, and the genome under the key `solution`.
    fn solution(&self, genome: &Genome<Self>) -> Solution {
        let mut solution = Solution::new(self.evaluate(genome));
        solution.details.insert("solution".to_owned(), serde_json::to_value(genome).unwrap_or_default());
        solution
    }

    /// Runs one of [`Info::heuristics`].
    fn heuristic(&self, name: &str) -> Result<Solution> {
        Err(unsupported(&Self::INFO, &format!("run `{name}`")))
    }

    /// Runs one of them as a file has chosen it. Override this where a heuristic takes parameters.
    fn heuristic_with(&self, choice: &Choice) -> Result<Solution> {
        choice.expect_no_parameters()?;
        self.heuristic(&choice.name)
    }

    /// The genome nearest to a schedule, for a warm start.
    fn encode(&self, _rows: &[Row]) -> Result<Genome<Self>> {
        Err(unsupported(&Self::INFO, "read a schedule"))
    }

    /// Scores a schedule from anywhere. By default it scores the genome that the schedule encodes.
    fn check(&self, rows: &[Row]) -> Result<Solution> {
        Ok(self.solution(&self.encode(rows)?))
    }

    /// Why no solution can keep the constraints, if a bound proves it.
    fn impossible(&self) -> Option<String> {
        None
    }

    /// The keys of a generated run file, apart from `problem`.
    fn generate(_request: &Generate) -> Result<Value> {
        Err(unsupported(&Self::INFO, "generate instances"))
    }
}

/// Anything that run files can name as a problem. Every [`Definition`] is one. Implement it directly
/// where a run is more than one search, as a simulation is.
pub trait Scenario: Sized + Send + Sync + 'static {
    /// Its name, and what it adds to files.
    const INFO: Info;

    /// What `problem: {name: {...}}` holds.
    type Parameters: DeserializeOwned + Serialize + JsonSchema + Send + Sync;

    /// What the search solvers run on.
    type Search: Problem + 'static;

    /// Builds it, for one run.
    fn open(parameters: &Self::Parameters, input: &Input) -> Result<Self>;

    /// The goal, if it follows one.
    fn goal(&self) -> Option<&Criteria>;

    /// Refuses a solver that [`solve`](Self::solve) would refuse, without running it.
    fn accept(&self, solver: &Choice, catalogue: &Catalogue<Self::Search>, job: &Job<'_>) -> Result<()>;

    /// Runs one of its own methods or one of the catalogue's.
    fn solve(&self, solver: &Choice, catalogue: &Catalogue<Self::Search>, job: &Job<'_>) -> Result<Solved>;

    /// Scores a schedule from anywhere.
    fn score(&self, rows: &[Row]) -> Result<Solution>;

    /// The keys of a generated run file, apart from `problem`.
    fn example(request: &Generate) -> Result<Value>;
}

impl<P: Definition> Scenario for P {
    const INFO: Info = <P as Definition>::INFO;
    type Parameters = <P as Definition>::Parameters;
    type Search = P;

    fn open(parameters: &Self::Parameters, input: &Input) -> Result<Self> {
        P::load(parameters, input)
    }

    fn goal(&self) -> Option<&Criteria> {
        self.criteria()
    }

    fn accept(&self, solver: &Choice, catalogue: &Catalogue<P>, job: &Job<'_>) -> Result<()> {
        if <P as Definition>::INFO.has_heuristic(&solver.name) {
            return solver.parameters.entries().first().map_or(Ok(()), |_| self.heuristic_with(solver).map(drop));
        }
        catalogue.configure(solver, heuristic_names::<P>())?.accept(self, job.settings.clone())
    }

    fn solve(&self, solver: &Choice, catalogue: &Catalogue<P>, job: &Job<'_>) -> Result<Solved> {
        let sense = self.criteria().map_or(Sense::Min, Criteria::sense);
        let mut settings = job.settings.clone();
        let mut solved = if <P as Definition>::INFO.has_heuristic(&solver.name) {
            ensure(job.start.is_none(), format_args!("heuristic `{}` cannot use a warm start", solver.name))?;
            let start = Instant::now();
            let mut solved = Solved::direct(self.heuristic_with(solver)?, start.elapsed().as_secs_f64());
            solved.parameters = solver.parameters.decode()?;
            let front = Vec::from_iter((self.objectives() > 1).then(|| solved.solution.clone()));
            Solved { bound: Search::with(self, settings).bound().map(|bound| sense.orient(bound)), front, ..solved }
        } else {
            let configured = catalogue.configure(solver, heuristic_names::<P>())?;
            settings.stop.target = settings.stop.target.map(|target| sense.orient(target));
            let outcome = configured.run(self, settings, job.start.map(|rows| self.encode(rows)).transpose()?)?;
            let mut parameters = configured.parameters().clone();
            parameters.insert("islands".to_owned(), json!(outcome.islands));
            Solved { parameters, ..present(self, &outcome, sense) }
        };
        solved.impossible = (!solved.solution.is_feasible()).then(|| self.impossible()).flatten();
        Ok(solved)
    }

    fn score(&self, rows: &[Row]) -> Result<Solution> {
        self.check(rows)
    }

    fn example(request: &Generate) -> Result<Value> {
        P::generate(request)
    }
}

fn unsupported(info: &Info, what: &str) -> Error {
    Error::new(format!("problem `{}` cannot {what}", info.name))
}

fn heuristic_names<P: Definition>() -> impl Iterator<Item = &'static str> {
    <P as Definition>::INFO.heuristics.iter().map(|&(name, _)| name)
}

fn present<P: Definition>(problem: &P, outcome: &Outcome<Genome<P>>, sense: Sense) -> Solved {
    let mut solved = Solved::direct(problem.solution(&outcome.best), outcome.seconds);
    if problem.objectives() > 1 {
        let others = outcome.front.iter().map(|point| problem.solution(&point.genome));
        let feasible = others.chain([solved.solution.clone()]).filter(Solution::is_feasible);
        solved.front = non_dominated(feasible.collect(), |solution| solution.score);
    }
    (solved.evaluations, solved.stopped_by) = (outcome.evaluations, outcome.stopped_by);
    // Rounding may leave the bound a hair past the optimum that it proves.
    let reached = if solved.solution.is_feasible() { solved.solution.score.value() } else { f64::INFINITY };
    let trim = |bound: f64| if (bound - reached).abs() <= 1e-9 * bound.abs() { bound.min(reached) } else { bound };
    solved.bound = outcome.bound.map(|bound| sense.orient(trim(bound)));
    solved.baseline = outcome.baseline.map(|(name, score)| Baseline {
        solver: name.to_owned(),
        objective: sense.orient(score.value()),
        feasible: score.is_feasible(),
    });
    solved.trace.extend(outcome.trace.iter().map(|point| Sample {
        evaluations: point.evaluations,
        seconds: point.seconds,
        objective: sense.orient(point.score.value()),
        feasible: point.score.is_feasible(),
    }));
    solved
}
