//! The solvers of a study.

use std::collections::HashSet;

use super::Command;
use super::file::{one_or_more, tidy_name};
use crate::document::{Node, Value};
use crate::scenario::{Choice, Info};
use crate::{Place, Result};

/// A solver under the label that results give it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name in results. Its runs' seeds depend on it.
    pub label: String,
    /// What runs.
    pub method: Method,
}

/// What stands behind a label.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    /// A registered solver, or one of the problem's own methods.
    Named(Choice),
    /// Another program.
    Command(Command),
}

impl Entrant {
    /// Reads a list of solvers, or a map from labels to solvers.
    pub(super) fn all(node: &Node) -> Result<Vec<Self>> {
        match &node.value {
            Value::Null => Ok(Vec::new()),
            Value::Map(entries) => {
                entries.iter().map(|(label, solver)| Self::new(&label.decode::<String>()?, solver)).collect()
            }
            _ => one_or_more("solvers", node)?.iter().map(Self::unlabelled).collect(),
        }
    }

    fn new(label: &str, solver: &Node) -> Result<Self> {
        Ok(Self { label: tidy_name(label).map_err(|error| error.at(&solver.place))?, method: Method::read(solver)? })
    }

    fn unlabelled(solver: &Node) -> Result<Self> {
        let method = Method::read(solver)?;
        Ok(Self { label: method.name().to_owned(), method })
    }

    /// Refuses two solvers of one label, whose runs would be pooled.
    pub(super) fn ensure_distinct(entrants: &[Self]) -> Result<()> {
        let mut seen = HashSet::new();
        entrants.iter().find(|entrant| !seen.insert(&entrant.label)).map_or(Ok(()), |Self { label, method }| {
            let cause = format!("two solvers are called `{label}`; write `solvers` as a map from labels to solvers");
            Err(method.place().error(cause))
        })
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
