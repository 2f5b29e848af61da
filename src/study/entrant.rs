//! The solvers of a study.

use itertools::Itertools;

use super::file::{one_or_more, tidy_name};
use super::{Command, sweep};
use crate::document::{Node, Value};
use crate::scenario::{Choice, Info};
use crate::stats::Swept;
use crate::{Place, Result};

/// A solver under the label that results give it.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Its name in results. Its runs' seeds depend on it.
    pub label: String,
    /// What runs.
    pub method: Method,
    /// Its place in a sweep; with no values if it is in none.
    pub swept: Swept,
}

/// What stands behind a label.
#[derive(Clone, Debug)]
pub enum Method {
    /// A registered solver, or one of the problem's own methods.
    Named(Choice),
    /// Another program.
    Command(Command),
}

impl Entrant {
    /// Reads a list of solvers, or a map from labels to solvers.
    pub fn all(node: &Node) -> Result<Vec<Self>> {
        let listed: Vec<(Option<&Node>, &Node)> = match &node.value {
            Value::Null | Value::Map(_) => node.entries().iter().map(|(label, solver)| (Some(label), solver)).collect(),
            _ => one_or_more("solvers", node)?.iter().map(|solver| (None, solver)).collect(),
        };
        let read = |(label, solver): (Option<&Node>, &Node)| {
            let method = Method::read(solver)?;
            let label = tidy_name(&label.map_or_else(|| Ok(method.name().to_owned()), Node::decode)?, &solver.place)?;
            Ok(Self { label, method, swept: Swept::default() })
        };
        listed.into_iter().map(read).collect::<Result<_>>().and_then(Self::distinct)
    }

    /// Refuses two of one label, whose runs would be pooled.
    pub fn distinct(all: Vec<Self>) -> Result<Vec<Self>> {
        let Some(Self { label, method, swept }) = all.iter().duplicates_by(|own| &own.label).next() else {
            return Ok(all);
        };
        let advice = if swept.values.is_empty() {
            "write `solvers` as a map from labels to solvers"
        } else {
            "list each value once"
        };
        Err(method.place().error(format!("two solvers are called `{label}`; {advice}")))
    }

    /// Itself, or one for each point of its sweep.
    pub fn expand(&self, accepts: impl Fn(&Choice) -> bool) -> Result<Vec<Self>> {
        let Method::Named(choice) = &self.method else { return Ok(vec![self.clone()]) };
        let with = |parameters: Node| Choice { parameters, ..choice.clone() };
        let points = sweep::expand(&self.label, &choice.parameters, |parameters| accepts(&with(parameters.clone())));
        let entrant = |(parameters, swept): (Node, Swept)| {
            Ok(Self { label: tidy_name(&swept.name(), &choice.place)?, method: Method::Named(with(parameters)), swept })
        };
        points.map_err(|error| error.about(format_args!("solver `{}`", self.label)))?.into_iter().map(entrant).collect()
    }
}

impl Method {
    fn read(node: &Node) -> Result<Self> {
        match node.get("command") {
            Some(_) => Command::from_node(node).map(Self::Command),
            None => Choice::from_node(node).map(Self::Named),
        }
    }

    /// The solver's name, or `command`.
    pub fn name(&self) -> &str {
        self.choice().map_or("command", |choice| &choice.name)
    }

    pub(super) fn choice(&self) -> Option<&Choice> {
        match self {
            Self::Named(choice) => Some(choice),
            Self::Command(_) => None,
        }
    }

    pub(super) fn place(&self) -> &Place {
        match self {
            Self::Named(choice) => &choice.place,
            Self::Command(command) => &command.place,
        }
    }

    /// Whether every seed gives the same result on this problem.
    pub(super) fn is_deterministic(&self, info: &Info) -> bool {
        self.choice().is_some_and(|choice| info.has_heuristic(&choice.name) && !info.seeded.contains(&&*choice.name))
    }
}
