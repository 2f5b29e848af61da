//! Puts the built-in problems and solvers together with a user's. A generic solver cannot be stored for problems
//! that are not yet known, so the builder carries both lists in its type and compiles each new pair as it appears.

use std::any::Any;
use std::marker::PhantomData;

use crate::problems::smpia::{NamedPolicy, PolicyInfo, Smpia};
use crate::run::Registry;
use crate::scenario::{Catalogue, Definition, NamedProblem, NamedSolver};
use crate::search::Problem;
use crate::{problems, solvers};

/// The whole program, with room for your own problems, solvers, operators and policies.
///
/// ```no_run
/// # use metasched::{App, solvers::Random as MySolver};
/// fn main() -> std::process::ExitCode {
///     App::new().solver::<MySolver>().run()
/// }
/// ```
pub struct App<Solvers = solvers::BuiltIn, Problems = problems::BuiltIn> {
    registry: Registry,
    lists: PhantomData<fn() -> (Solvers, Problems)>,
}

impl App {
    /// Every built-in problem and solver.
    #[inline(never)] // Keeps the built-in pairs compiled here, not again in each user's crate.
    pub fn new() -> Self {
        let mut registry = Registry { problems: problems::built_in(), ..Registry::default() };
        problems::BuiltIn::compile::<solvers::BuiltIn>(&mut registry.catalogue);
        Self { registry, lists: PhantomData }
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl<Solvers: SolverList, Problems: ProblemList> App<Solvers, Problems> {
    /// Adds a solver for every problem, in place of any other of its name.
    pub fn solver<S: NamedSolver>(mut self) -> App<(S, Solvers), Problems> {
        self.registry.catalogue.solvers.retain(|solver| solver.name != S::NAME);
        Problems::compile::<(S, ())>(&mut self.registry.catalogue);
        App { registry: self.registry, lists: PhantomData }
    }

    /// Adds a problem for every solver, in place of any other of its name.
    pub fn problem<P: Definition>(self) -> App<Solvers, (P, Problems)> {
        self.solvers_for::<P>().named_problem(NamedProblem::of::<P>())
    }

    /// Adds a problem that was made at run time, as [`Registry::add_problem`] does.
    #[must_use]
    pub fn named_problem(mut self, problem: NamedProblem) -> Self {
        self.registry.add_problem(problem);
        self
    }

    /// Compiles every solver for a type of your own that a [`NamedProblem`] searches.
    pub fn solvers_for<P: Problem + 'static>(mut self) -> App<Solvers, (P, Problems)> {
        Solvers::compile::<P>(&mut self.registry.catalogue);
        App { registry: self.registry, lists: PhantomData }
    }

    /// Adds an online policy for problem `smpia`. Files can name it as a solver, or as the `base` of `smpia`.
    #[must_use]
    pub fn policy<P: NamedPolicy>(mut self) -> Self {
        for NamedProblem { info, .. } in &mut self.registry.problems {
            if info.name == Smpia::INFO.name {
                info.heuristics = [info.heuristics, &[(P::NAME, P::ABOUT)]].concat().leak();
                info.seeded = [info.seeded, &[P::NAME]].concat().leak();
            }
        }
        self.operator(P::NAME, PolicyInfo::of::<P>())
    }

    /// Adds an operator, which files can then choose by `name`.
    #[must_use]
    pub fn operator(mut self, name: &str, operator: impl Any + Send + Sync) -> Self {
        self.registry.operators.insert(name, operator);
        self
    }

    /// What has been registered, for running files and studies from code.
    pub fn registry(self) -> Registry {
        self.registry
    }

    /// Runs the command line of this process.
    #[cfg(feature = "cli")]
    pub fn run(self) -> std::process::ExitCode {
        crate::cli::main(&self.registry)
    }
}

/// A list of solver types, the latest first.
pub trait SolverList {
    fn compile<P: Problem + 'static>(_: &mut Catalogue) {}
}

impl SolverList for () {}

impl<S: NamedSolver, Rest: SolverList> SolverList for (S, Rest) {
    fn compile<P: Problem + 'static>(catalogue: &mut Catalogue) {
        catalogue.add::<S, P>();
        Rest::compile::<P>(catalogue);
    }
}

/// A list of the types that solvers search.
pub trait ProblemList {
    fn compile<Solvers: SolverList>(_: &mut Catalogue) {}
}

impl ProblemList for () {}

impl<P: Problem + 'static, Rest: ProblemList> ProblemList for (P, Rest) {
    fn compile<Solvers: SolverList>(catalogue: &mut Catalogue) {
        Solvers::compile::<P>(catalogue);
        Rest::compile::<Solvers>(catalogue);
    }
}
