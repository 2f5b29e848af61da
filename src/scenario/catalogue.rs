//! The search solvers, found by name.

use std::any::Any;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Choice;
use crate::document::Node;
use crate::search::{Genome, Guide, Init, Outcome, Problem, Search, Settings, Solver};
use crate::{Error, Result};

/// A [`Solver`] whose parameters can be read from a file, recorded, and described in a schema.
pub trait NamedSolver: Solver + DeserializeOwned + Serialize + JsonSchema + Send + 'static {
    /// Its parameters and their defaults, if all of them have one.
    fn defaults() -> Option<Map<String, Value>> {
        fields(&Node::default().decode::<Self>().ok()?)
    }
}

pub(crate) fn fields(solver: &impl Serialize) -> Option<Map<String, Value>> {
    serde_json::to_value(solver).ok()?.as_object().cloned()
}

impl<S: Solver + DeserializeOwned + Serialize + JsonSchema + Send + 'static> NamedSolver for S {}

/// A solver for one problem: one virtual call for each run, and the rest monomorphised.
trait Erased<P: Problem>: Send + Sync {
    fn accept(&self, search: &Search<'_, P>) -> Result<()>;
    fn run(&self, search: Search<'_, P>) -> Result<Outcome<Genome<P>>>;
}

impl<P: Problem, S: NamedSolver> Erased<P> for S {
    fn accept(&self, search: &Search<'_, P>) -> Result<()> {
        search.accept(self)
    }

    fn run(&self, search: Search<'_, P>) -> Result<Outcome<Genome<P>>> {
        search.run(self)
    }
}

/// A solver with its parameters set.
pub struct Configured<P: Problem> {
    solver: Box<dyn Erased<P>>,
    choice: Choice,
    init: Init,
    guide: Guide,
    islands: Option<usize>,
    parameters: Map<String, Value>,
}

impl<P: Problem> Configured<P> {
    fn of<S: NamedSolver>(choice: &Choice) -> Result<Self> {
        let mut own = choice.parameters.clone();
        let init = own.take("init").map_or(Ok(Init::default()), |node| node.decode())?;
        let guide = own.take("guide").map_or(Ok(Guide::default()), |node| node.decode())?;
        let islands = own.take("islands").map_or(Ok(None), |node| node.decode())?;
        let (init, guide) = if S::BLIND { (Init::Random, Guide::None) } else { (init, guide) };
        // Checked here, so that a user's solver need not ask for it, and the shared keys are suggested too.
        if let Some(defaults) = S::defaults() {
            own.check_keys(
                &defaults.keys().map(String::as_str).chain(["init", "guide", "islands"]).collect::<Vec<_>>(),
            )?;
        }
        let solver: S = own.decode()?;
        let mut parameters = fields(&solver).unwrap_or_default();
        parameters.extend([("init".to_owned(), json!(init)), ("guide".to_owned(), json!(guide))]);
        Ok(Self { solver: Box::new(solver), choice: choice.clone(), init, guide, islands, parameters })
    }

    /// Refuses what [`run`](Self::run) would refuse, without searching.
    pub fn accept(&self, problem: &P, settings: Settings<'_>) -> Result<()> {
        let search = Search::with(problem, Settings { islands: self.islands, ..settings });
        self.solver.accept(&search).map_err(|error| error.at(&self.choice.place))
    }

    /// Searches, from a warm start if there is one.
    pub fn run(&self, problem: &P, settings: Settings<'_>, start: Option<Genome<P>>) -> Result<Outcome<Genome<P>>> {
        let Self { init, guide, islands, .. } = *self;
        let search = Search::with(problem, Settings { init, guide, islands, ..settings });
        self.solver.run(start.into_iter().fold(search, Search::start)).map_err(|error| error.at(&self.choice.place))
    }

    /// Every parameter, defaults included.
    pub fn parameters(&self) -> &Map<String, Value> {
        &self.parameters
    }
}

type Configure<P> = fn(&Choice) -> Result<Configured<P>>;

/// A registered search solver.
#[derive(Debug)]
pub struct SolverInfo {
    /// Its name.
    pub name: &'static str,
    /// One line about it.
    pub about: &'static str,
    /// Whether it always starts at random and goes unguided, as the textbook methods do.
    pub blind: bool,
    /// Its own parameters and their defaults.
    pub defaults: Map<String, Value>,
    pub(crate) schema: fn(&mut SchemaGenerator) -> Schema,
    /// A [`Configure`] for each type of problem.
    compiled: Vec<Box<dyn Any + Send + Sync>>,
}

/// The search solvers, each compiled for each type of problem.
#[derive(Default)]
pub struct Catalogue {
    pub(crate) solvers: Vec<SolverInfo>,
}

impl Catalogue {
    /// Compiles `S` for `P`. Of two solvers with one name, the first to be added stands.
    pub(crate) fn add<S: NamedSolver, P: Problem + 'static>(&mut self) {
        let configure = Box::new(Configured::of::<S> as Configure<P>);
        match self.solvers.iter_mut().find(|solver| solver.name == S::NAME) {
            Some(solver) => solver.compiled.push(configure),
            None => self.solvers.push(SolverInfo {
                name: S::NAME,
                about: S::ABOUT,
                blind: S::BLIND,
                defaults: S::defaults().unwrap_or_default(),
                schema: S::json_schema,
                compiled: vec![configure],
            }),
        }
    }

    /// The chosen solver. An unknown name is refused, with these and the `other` names as suggestions.
    pub fn configure<P: Problem + 'static>(
        &self,
        choice: &Choice,
        other: impl IntoIterator<Item = &'static str>,
    ) -> Result<Configured<P>> {
        let Some(solver) = self.solvers.iter().find(|solver| solver.name == choice.name) else {
            return Err(
                choice.unknown("solver", other.into_iter().chain(self.solvers.iter().map(|solver| solver.name)))
            );
        };
        let configure = solver.compiled.iter().find_map(|compiled| compiled.downcast_ref::<Configure<P>>());
        let lacking =
            || Error::new(format!("no solver is compiled: call `App::solvers_for::<{}>`", std::any::type_name::<P>()));
        configure.ok_or_else(lacking)?(choice).map_err(|error| error.at(&choice.place))
    }
}
