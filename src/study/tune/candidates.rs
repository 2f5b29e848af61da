//! The settings that enter a race.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::Result;
use crate::document::Node;
use crate::scenario::Choice;
use crate::study::file::one_or_more;
use crate::study::{Plan, StudyFile, sweep};

const MOST_STATED: usize = 10_000;
/// Parameters that say which method runs, or on what hardware. They are varied only if there are no others.
const SHARED: [&str; 3] = ["init", "guide", "islands"];
/// Values that can stand in for each other.
const ALTERNATIVES: [&[&str]; 5] = [
    &["tournament", "roulette", "rank"],
    &["one-point", "two-point", "uniform"],
    &["guided", "random"],
    &["heuristic", "random"],
    &["problem", "none"],
];

/// The setting to beat: the study's own under that label, or else the solver's defaults.
pub fn start(study: &StudyFile, name: &str) -> Result<Choice> {
    let Some(own) = study.solvers.iter().find(|entrant| entrant.label == name) else { return Ok(Choice::named(name)) };
    own.method.choice().cloned().ok_or_else(|| own.method.place().error("a command has no parameters to tune"))
}

/// The study's own settings of a solver.
pub fn listed(study: &StudyFile, name: &str) -> Vec<Choice> {
    study.solvers.iter().filter_map(|entrant| entrant.method.choice()).filter(|own| own.name == name).cloned().collect()
}

/// The candidates under the study's `tune`: a map of values to cross, or a list of such maps.
pub fn stated(plan: &Plan<'_>, name: &str, start: &Choice) -> Result<Option<Vec<Choice>>> {
    let Plan { study, registry, .. } = plan;
    let heuristics = registry.problems().flat_map(|info| info.heuristic_names());
    let solvers = registry.solvers().iter().map(|solver| solver.name).chain(heuristics).map(|name| name as &str);
    study.tune.check_keys(&study.solvers.iter().map(|entrant| &*entrant.label).chain(solvers).collect::<Vec<_>>())?;
    let Some(grids) = study.tune.get(name).or(study.tune.get(&start.name)) else { return Ok(None) };
    let mut field = Vec::new();
    for grid in one_or_more(name, grids)? {
        if grid.entries().is_empty() {
            return Err(grid.place.error("expected parameters with their values, as in `{population: [20, 80]}`"));
        }
        let changes = sweep::combinations(grid, &sweep::lists(grid), MOST_STATED - field.len())?;
        field.extend(changes.iter().map(|(change, _)| Choice { place: grid.place.clone(), ..changed(start, change) }));
    }
    Ok(Some(distinct(field)))
}

/// The settings that differ from `centre` in one of its full `parameters`. Some may be out of range.
pub fn around(centre: &Choice, parameters: &Map<String, Value>) -> Vec<Choice> {
    let of = |is_shared: bool| {
        let chosen =
            parameters.iter().filter(|(key, _)| SHARED.contains(&key.as_str()) == is_shared && *key != "islands");
        variants(&Value::Object(chosen.map(|(key, value)| (key.clone(), value.clone())).collect()))
    };
    let changes = Some(of(false)).filter(|own| !own.is_empty()).unwrap_or_else(|| of(true));
    changes.iter().map(|change| changed(centre, &Node::of(change))).collect()
}

fn variants(value: &Value) -> Vec<Value> {
    const FACTORS: [f64; 4] = [0.25, 0.5, 2.0, 4.0];
    let rounded = |number: f64| json!(crate::text::significant(number, 3).parse().unwrap_or(number));
    let mut others: Vec<Value> = match (value, value.as_f64()) {
        (Value::Object(map), _) => map
            .iter()
            .flat_map(|(key, inner)| variants(inner).into_iter().map(move |other| json!({key: other})))
            .collect(),
        (Value::Bool(flag), _) => vec![json!(!flag)],
        (Value::String(text), _) => {
            let family = ALTERNATIVES.iter().filter(|family| family.contains(&text.as_str()));
            family.flat_map(|family| *family).map(|other| json!(other)).collect()
        }
        // Left to the solver, or switched off: there is no scale to go by.
        (Value::Null, _) | (_, Some(0.0)) => vec![json!(0.25), json!(1), json!(8)],
        (_, Some(whole)) if !value.is_f64() => FACTORS.map(|factor| json!((whole * factor).round() as i64)).into(),
        // It may be a share, so scale its odds.
        (_, Some(share @ 0.0..1.0)) => {
            FACTORS.map(|factor| rounded(share * factor / (1.0 + share * (factor - 1.0)))).into()
        }
        (_, Some(number)) => FACTORS.map(|factor| rounded(number * factor)).into(),
        _ => Vec::new(),
    };
    others.retain(|other| other != value);
    others
}

/// The leader with the parameters of the next best, then of the next two, and so on; its own prevail.
pub fn blends(standing: &[Choice]) -> Vec<Choice> {
    const BLENDED: usize = 4;
    let blend = |sum: &mut Choice, other: &Choice| {
        *sum = changed(other, &sum.parameters);
        Some(sum.clone())
    };
    standing[1..].iter().take(BLENDED).scan(standing[0].clone(), blend).collect()
}

fn changed(choice: &Choice, change: &Node) -> Choice {
    Choice { parameters: overlaid(&choice.parameters, change), ..choice.clone() }
}

fn overlaid(under: &Node, over: &Node) -> Node {
    let mut merged = under.clone();
    for (key, value) in over.entries() {
        let key = key.text().unwrap_or_default();
        let inner = under.get(key).filter(|_| !value.entries().is_empty()).map(|inner| overlaid(inner, value));
        merged.set(key, inner.unwrap_or_else(|| value.clone()));
    }
    merged
}

/// Whether two settings are written alike, in any order.
pub fn is_same(one: &Choice, other: &Choice) -> bool {
    json!(one) == json!(other)
}

pub fn distinct(field: impl IntoIterator<Item = Choice>) -> Vec<Choice> {
    field.into_iter().unique_by(|choice| json!(choice)).collect()
}
