//! Every problem and solver that files can name, with their types erased.

use std::any::Any;

use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::document::Node;
use crate::model::Sense;
use crate::problems::smpia::PolicyInfo;
use crate::scenario::{Catalogue, Choice, Generate, Info, Input, Job, NamedSolver, Scenario, Solved};
use crate::schedule::{Criteria, Row, Solution};
use crate::search::Operators;
use crate::{Error, Result};

/// What [`App`](super::App) has registered.
#[derive(Default)]
pub struct Registry {
    pub(super) problems: Vec<Box<dyn Kind>>,
    pub(super) solvers: Vec<SolverInfo>,
    pub(super) operators: Operators,
}

/// A registered search solver.
#[derive(Clone, Debug)]
pub struct SolverInfo {
    /// Its name.
    pub name: &'static str,
    /// One line about it.
    pub about: &'static str,
    /// Its own parameters and their defaults.
    pub defaults: Map<String, Value>,
    pub(super) schema: fn(&mut SchemaGenerator) -> Schema,
}

impl SolverInfo {
    pub(super) fn of<S: NamedSolver>() -> Self {
        Self { name: S::NAME, about: S::ABOUT, defaults: S::defaults().unwrap_or_default(), schema: S::json_schema }
    }
}

impl Registry {
    /// The problems.
    pub fn problems(&self) -> impl Iterator<Item = Info> {
        self.problems.iter().map(|kind| kind.info())
    }

    /// The search solvers. Each problem's own methods are in its [`Info`].
    pub fn solvers(&self) -> &[SolverInfo] {
        &self.solvers
    }

    /// The online policies that have been added to those of `smpia`.
    pub fn policies(&self) -> impl Iterator<Item = &PolicyInfo> {
        self.operators.all().map(|(_, policy)| policy)
    }

    /// The commented run file of a problem.
    pub fn template(&self, problem: &str) -> Result<&'static str> {
        let template = self.kind(&Choice::named(problem))?.info().template;
        template.ok_or_else(|| Error::new(format!("problem `{problem}` has no template")))
    }

    /// A complete run file with a generated instance.
    pub fn generate(&self, problem: &Choice, request: &Generate) -> Result<Value> {
        request.validate()?;
        let mut file = Map::from_iter([("problem".to_owned(), json!(problem.name))]);
        if let Value::Object(keys) = self.kind(problem)?.example(request)? {
            file.extend(keys);
        }
        Ok(file.into())
    }

    pub(super) fn kind(&self, problem: &Choice) -> Result<&dyn Kind> {
        let found = self.problems.iter().find(|kind| kind.info().name == problem.name);
        found.map(AsRef::as_ref).ok_or_else(|| problem.unknown("problem", self.problems().map(|info| info.name)))
    }
}

/// A registered problem.
pub(super) trait Kind: Any + Send + Sync {
    fn info(&self) -> Info;
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;
    fn example(&self, request: &Generate) -> Result<Value>;
    /// The parameters in full, defaults included.
    fn parameters(&self, given: &Node) -> Result<Value>;
    fn open(&self, parameters: &Node, input: &Input) -> Result<Box<dyn Opened + '_>>;
}

/// A problem that has been loaded.
pub(super) trait Opened {
    fn goal(&self) -> Option<&Criteria>;
    fn accept(&self, solver: &Choice, job: &Job<'_>) -> Result<()>;
    fn solve(&self, solver: &Choice, job: &Job<'_>) -> Result<Solved>;
    fn score(&self, rows: &[Row]) -> Result<Solution>;

    fn sense(&self) -> Sense {
        self.goal().map_or(Sense::Min, Criteria::sense)
    }
}

/// A problem's type, with the solvers compiled for it.
pub(super) struct Entry<P: Scenario>(pub Catalogue<P::Search>);

impl<P: Scenario> Kind for Entry<P> {
    fn info(&self) -> Info {
        P::INFO
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<P::Parameters>()
    }

    fn example(&self, request: &Generate) -> Result<Value> {
        P::example(request)
    }

    fn parameters(&self, given: &Node) -> Result<Value> {
        serde_json::to_value(given.decode::<P::Parameters>()?).map_err(Error::new)
    }

    fn open(&self, parameters: &Node, input: &Input) -> Result<Box<dyn Opened + '_>> {
        Ok(Box::new((P::open(&parameters.decode()?, input)?, &self.0)))
    }
}

impl<P: Scenario> Opened for (P, &Catalogue<P::Search>) {
    fn goal(&self) -> Option<&Criteria> {
        self.0.goal()
    }

    fn accept(&self, solver: &Choice, job: &Job<'_>) -> Result<()> {
        self.0.accept(solver, self.1, job)
    }

    fn solve(&self, solver: &Choice, job: &Job<'_>) -> Result<Solved> {
        self.0.solve(solver, self.1, job)
    }

    fn score(&self, rows: &[Row]) -> Result<Solution> {
        self.0.score(rows)
    }
}
