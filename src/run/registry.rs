//! Every problem and solver that files can name.

use serde_json::{Map, Value, json};

use crate::Result;
use crate::scenario::{Catalogue, Choice, Generate, Info, NamedProblem, SolverInfo};
use crate::search::Operators;

/// What [`App`](crate::App) has registered.
#[derive(Default)]
pub struct Registry {
    pub(crate) problems: Vec<NamedProblem>,
    pub(crate) catalogue: Catalogue,
    pub(crate) operators: Operators,
    /// Text that changes whenever the code of a problem or solver does, so that a study makes its runs again. By
    /// default the running executable stands for that code; an interpreter must give its own.
    pub fingerprint: Option<String>,
}

impl Registry {
    /// Adds a problem, in place of any other of its name. Search solvers run on it if they have been
    /// [compiled for its type](crate::App::solvers_for).
    pub fn add_problem(&mut self, problem: NamedProblem) {
        self.problems.retain(|other| other.info.name != problem.info.name);
        self.problems.push(problem);
    }

    /// The problems.
    pub fn problems(&self) -> impl Iterator<Item = Info> {
        self.problems.iter().map(|problem| problem.info)
    }

    /// The search solvers. Each problem's own methods are in its [`Info`].
    pub fn solvers(&self) -> &[SolverInfo] {
        &self.catalogue.solvers
    }

    /// The commented run file of a problem.
    pub fn template(&self, problem: &str) -> Result<&'static str> {
        let info = self.find(&Choice::named(problem))?.info;
        info.template.ok_or_else(|| info.cannot("give a template"))
    }

    /// A complete run file with a generated instance.
    pub fn generate(&self, problem: &Choice, request: &Generate) -> Result<Value> {
        request.validate()?;
        let NamedProblem { info, generate, .. } = self.find(problem)?;
        let mut file = Map::from_iter([("problem".to_owned(), json!(problem.name))]);
        if let Value::Object(keys) = generate.ok_or_else(|| info.cannot("generate instances"))?(request)? {
            file.extend(keys);
        }
        Ok(file.into())
    }

    pub(super) fn find(&self, problem: &Choice) -> Result<&NamedProblem> {
        let found = self.problems.iter().find(|named| named.info.name == problem.name);
        found.ok_or_else(|| problem.unknown("problem", self.problems().map(|info| info.name)))
    }
}
