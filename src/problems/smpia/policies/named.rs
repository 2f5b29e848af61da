//! From a name in a file to a policy.

use serde_json::{Map, Value, json};

use super::searching::Searching;
use super::{EarliestFinish, Migration, Policy, PolicyInfo, Rule};
use crate::Result;
use crate::document::Node;
use crate::error::ensure;
use crate::model::units::Count;
use crate::problems::smpia::{Binding, Smpia};
use crate::scenario::{Catalogue, Choice};
use crate::search::{Settings, Stop};

const BUDGET: &str = "window_evaluations";

/// A policy with all of its parameters, defaults included.
pub struct ConfiguredPolicy {
    pub policy: Box<dyn Policy>,
    pub parameters: Map<String, Value>,
}

/// The policies that one run can name.
#[derive(Clone, Copy)]
pub struct PolicyFactory<'a> {
    pub catalogue: &'a Catalogue,
    pub settings: &'a Settings<'a>,
    pub window_evaluations: Option<Count>,
}

impl PolicyFactory<'_> {
    pub fn choose(&self, choice: &Choice) -> Result<ConfiguredPolicy> {
        let plain =
            |policy| choice.expect_no_parameters().map(|()| ConfiguredPolicy { policy, parameters: Map::new() });
        let chosen = match (self.settings.operators.get(&choice.name), Rule::named(&choice.name), choice.name.as_str())
        {
            (Some(PolicyInfo { make, .. }), ..) => make(&choice.parameters),
            (_, Ok(rule), _) => plain(Box::new(rule)),
            (_, _, "mct") => plain(Box::<EarliestFinish>::default()),
            (_, _, "smpia") => self.migration(&choice.parameters),
            _ => self.searching(choice),
        };
        chosen.map_err(|error| error.at(&choice.place))
    }

    fn migration(&self, parameters: &Node) -> Result<ConfiguredPolicy> {
        parameters.check_keys(&["base", "probes", BUDGET])?;
        let base = parameters.get("base").map_or(Ok(Choice::named(Rule::MinMin.name())), Choice::from_node)?;
        ensure(base.name != "smpia", "`smpia` cannot be its own base").map_err(|error| error.at(&base.place))?;
        let probes = at_least_one(parameters, "probes")?.map_or(Migration::PROBES, |Count(probes)| probes as usize);
        let window_evaluations = at_least_one(parameters, BUDGET)?.or(self.window_evaluations);
        let ConfiguredPolicy { policy, parameters } = Self { window_evaluations, ..*self }.choose(&base)?;
        let base = if parameters.is_empty() { json!(base.name) } else { json!({ base.name: parameters }) };
        let parameters = Map::from_iter([("base".to_owned(), base), ("probes".to_owned(), json!(probes))]);
        Ok(ConfiguredPolicy { policy: Box::new(Migration::new(policy, probes)), parameters })
    }

    fn searching(&self, choice: &Choice) -> Result<ConfiguredPolicy> {
        let budget = at_least_one(&choice.parameters, BUDGET)?.or(self.window_evaluations);
        let mut choice = choice.clone();
        choice.parameters.take(BUDGET);
        let Settings { cancel, operators, .. } = self.settings.clone();
        let built_in = Smpia::INFO.heuristic_names();
        let registered = operators.all::<PolicyInfo>().map(|(_, policy)| policy.name);
        let solver = self.catalogue.configure(&choice, built_in.chain(registered))?;
        let mut parameters = solver.parameters().clone();
        parameters.extend(budget.map(|budget| (BUDGET.to_owned(), json!(budget))));
        let settings = Settings { cancel, operators, ..Settings::default() };
        solver.accept(&Binding::smallest(), Settings { stop: Stop::evaluations(u64::MAX), ..settings.clone() })?;
        let policy = Searching {
            solver,
            settings,
            window_evaluations: budget.map(|budget| budget.0),
            evaluations: 0,
            help: None,
        };
        Ok(ConfiguredPolicy { policy: Box::new(policy), parameters })
    }
}

fn at_least_one(parameters: &Node, key: &str) -> Result<Option<Count>> {
    match parameters.get(key).map(Node::decode).transpose()? {
        Some(Count(0)) => Err(parameters.place_of(key).error(format!("`{key}` must be at least 1"))),
        count => Ok(count),
    }
}
