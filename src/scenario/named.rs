//! A problem as files and the program meet it: a value with a name and a loader.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::searched::Searched;
use super::{Catalogue, Choice, Definition, Generate, Info, Input, Solved};
use crate::document::Node;
use crate::schedule::{Criteria, Row, Solution};
use crate::search::Settings;
use crate::{Error, Result};

/// A problem that has been loaded. A [`Definition`] is made into one; implement it yourself where a run is more
/// than one search, as a simulation is. A target counts in the objective's own direction.
pub trait Scenario {
    /// The goal, if it follows one.
    fn criteria(&self) -> Option<&Criteria>;

    /// Refuses a solver that [`solve`](Self::solve) would refuse, without running it.
    fn accept(&self, solver: &Choice, catalogue: &Catalogue, settings: Settings<'_>) -> Result<()>;

    /// Runs one of its own methods or one of the catalogue's, from the schedule `start` if there is one.
    fn solve(
        &self,
        solver: &Choice,
        catalogue: &Catalogue,
        settings: Settings<'_>,
        start: Option<&[Row]>,
    ) -> Result<Solved>;

    /// Scores a schedule from anywhere.
    fn check(&self, rows: &[Row]) -> Result<Solution>;
}

type Load = dyn Fn(&Node, &Input) -> Result<Box<dyn Scenario>> + Send + Sync;

/// A problem that files can name, once it is [registered](crate::run::Registry::add_problem).
///
/// An [`Info`] lasts as long as the program, so text that is made at run time is leaked into it:
///
/// ```
/// use metasched::prelude::*;
/// use metasched::scenario::NamedProblem;
///
/// let mut registry = App::new().registry();
/// for machines in [2, 4] {
///     let info = Info::new(format!("on-{machines}").leak(), "a batch on a fixed cluster");
///     let load = move |_: &NoParameters, input: &Input| Batch::new(input.workload()?, &Hardware::uniform(machines));
///     registry.add_problem(NamedProblem::new(info, load));
/// }
/// let run = registry.open(RunFile::parse("{problem: on-4, workload: {tasks: [{name: t, count: 8, runtime: 5}]}}")?)?;
/// let result = run.solve(&Choice::named("sa"), run.job(Stop::evaluations(1000)))?;
/// assert_eq!(result.solved.solution.objective, Some(10.0));
/// # Ok::<(), Error>(())
/// ```
pub struct NamedProblem {
    pub(crate) info: Info,
    pub(crate) schema: fn(&mut SchemaGenerator) -> Schema,
    /// The parameters in full, defaults included.
    pub(crate) parameters: fn(&Node) -> Result<Value>,
    pub(crate) load: Box<Load>,
    pub(crate) generate: Option<fn(&Generate) -> Result<Value>>,
}

impl NamedProblem {
    /// The problem that a type defines.
    pub fn of<P: Definition>() -> Self {
        Self::new(P::INFO, P::load).generating(P::generate)
    }

    /// A problem of type `P`, with this `info` and loader in place of the type's own.
    pub fn new<T: DeserializeOwned + Serialize + JsonSchema, P: Definition>(
        info: Info,
        load: impl Fn(&T, &Input) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        Self::of_scenario(info, move |parameters, input| Ok(Searched { problem: load(parameters, input)?, info }))
    }

    /// A problem that runs its solvers itself. `T` is what `problem: {name: {...}}` holds.
    pub fn of_scenario<T: DeserializeOwned + Serialize + JsonSchema, S: Scenario + 'static>(
        info: Info,
        load: impl Fn(&T, &Input) -> Result<S> + Send + Sync + 'static,
    ) -> Self {
        Self {
            info,
            schema: SchemaGenerator::subschema_for::<T>,
            parameters: |given| serde_json::to_value(given.decode::<T>()?).map_err(Error::caused_by),
            load: Box::new(move |given, input| Ok(Box::new(load(&given.decode()?, input)?))),
            generate: None,
        }
    }

    /// The same, but for hardware with types for rent, where `load` gives the problem.
    pub(crate) fn renting<P: Definition>(self, load: fn(&Input) -> Result<P>) -> Self {
        self.unless(|input| input.instance().is_ok_and(|instance| instance.rents()), load)
    }

    /// The same, but for the inputs that `picks`, where `load` gives the problem.
    pub(crate) fn unless<P: Definition>(self, picks: fn(&Input) -> bool, load: fn(&Input) -> Result<P>) -> Self {
        let (own, info) = (self.load, self.info);
        let load = move |given: &Node, input: &Input| match picks(input) {
            true => Ok(Box::new(Searched { problem: load(input)?, info }) as Box<dyn Scenario>),
            false => own(given, input),
        };
        Self { load: Box::new(load), ..self }
    }

    /// The same, with a generator like [`Definition::generate`].
    #[must_use]
    pub fn generating(self, generate: fn(&Generate) -> Result<Value>) -> Self {
        Self { generate: Some(generate), ..self }
    }
}
