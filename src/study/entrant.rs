//! The solvers of a study.

use std::collections::HashSet;

use super::Command;
use super::file::{one_or_more, tidy_name};
use crate::document::{Node, Value};
use crate::scenario::{Choice, Info};
use crate::{Place, Result};

/// A solver under the label that results give it.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Its name in results. Its runs' seeds depend on it.
    pub label: String,
    /// What runs.
    pub method: Method,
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
    /// Reads a list of solvers, or a map from labels to solvers. Two of one label, whose runs would be pooled, are refused.
    pub fn all(node: &Node) -> Result<Vec<Self>> {
        let listed: Vec<(Option<&Node>, &Node)> = match &node.value {
            Value::Null | Value::Map(_) => node.entries().iter().map(|(label, solver)| (Some(label), solver)).collect(),
            _ => one_or_more("solvers", node)?.iter().map(|solver| (None, solver)).collect(),
        };
        let mut seen = HashSet::new();
        let read = |(label, solver): (Option<&Node>, &Node)| {
            let method = Method::read(solver)?;
            let label = tidy_name(&label.map_or_else(|| Ok(method.name().to_owned()), Node::decode)?, &solver.place)?;
            let cause = format!("two solvers are called `{label}`; write `solvers` as a map from labels to solvers");
            if seen.insert(label.clone()) { Ok(Self { label, method }) } else { Err(method.place().error(cause)) }
        };
        listed.into_iter().map(read).collect()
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
