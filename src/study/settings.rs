//! What a report says of how a study was set up.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::json;

use super::case::Case;
use super::fingerprint::Fingerprint;
use super::fronts::Frame;
use super::gather::Finished;
use super::{Entrant, Method, Plan};
use crate::Result;
use crate::report::plain;
use crate::schedule::Objective;
use crate::stats::{SolverSettings, Study};
use crate::text::figure;

impl Plan<'_> {
    /// All that a report shows but the runs.
    pub(super) fn describe(&self, runs: &[Finished<'_>], frames: &[Frame]) -> Result<Study> {
        let measure = |case: &Case| match &case.objective {
            Objective::Pareto(metrics) => format!("hypervolume of {}", metrics.join(", ")),
            other => other.to_string(),
        };
        let metrics = |frame: &Frame| frame.metrics.iter().map(|metric| metric.name.to_owned()).collect::<Vec<_>>();
        let mut parameters = HashMap::new();
        for run in runs.iter().filter(|run| !run.record.parameters.is_empty()) {
            parameters.entry(&run.trial.entrant.label).or_insert(&run.record.parameters);
        }
        let solver = |Entrant { label, method }: &Entrant| {
            let parameters = match method {
                Method::Command(command) => command.settings(),
                Method::Named(choice) => {
                    parameters.get(label).map_or_else(|| json!(choice.parameters), |all| json!(all))
                }
            };
            (label.clone(), SolverSettings { method: method.name().to_owned(), parameters })
        };
        Ok(Study {
            title: self.study.title.clone(),
            objective: shared(self.cases.iter().map(measure)),
            control: self.study.control.clone(),
            runs: Vec::new(),
            timed: self.cases.iter().all(|case| case.stop.is_by_clock()),
            front_metrics: shared(frames.iter().map(metrics)).unwrap_or_default(),
            solvers: self.study.solvers.iter().map(solver).collect(),
            settings: self.settings(frames)?,
            source: Some(self.study.source.clone()),
        })
    }

    /// A setting stands once if all instances share it, and otherwise with each instance.
    fn settings(&self, frames: &[Frame]) -> Result<Vec<(String, String)>> {
        let program =
            format!("metasched {}, SHA-256 {}…", env!("CARGO_PKG_VERSION"), Fingerprint::of_program(self.registry)?);
        let own = [("Program", program), ("Seed", self.study.seed.to_string()), ("Runs", self.study.runs.to_string())];
        let mut settings: Vec<(String, String)> = own.map(|(name, value)| (name.to_owned(), value)).into();
        let by_case: Vec<_> = self.cases.iter().zip(frames).map(|(case, frame)| facts(case, frame)).collect();
        let is_shared: Vec<bool> =
            (0..FACTS).map(|index| by_case.iter().all(|facts| facts[index] == by_case[0][index])).collect();
        let stated = |facts: &[Fact], wanted: bool| -> Vec<(String, String)> {
            let facts = facts.iter().zip(&is_shared).filter(|&(_, &is_shared)| is_shared == wanted);
            facts.filter_map(|((name, value), _)| Some((name.to_string(), value.clone()?))).collect()
        };
        settings.extend(stated(&by_case[0], true));
        for (case, facts) in self.cases.iter().zip(&by_case) {
            let own = stated(facts, false).into_iter().map(|(name, value)| format!("{name}: {value}"));
            let own = own.collect::<Vec<_>>().join(". ");
            settings.extend((!own.is_empty()).then(|| (case.source.name.clone(), own)));
        }
        Ok(settings)
    }
}

type Fact = (&'static str, Option<String>);
const FACTS: usize = 7;

fn facts(case: &Case<'_>, frame: &Frame) -> [Fact; FACTS] {
    let filled = |text: String| Some(text).filter(|text| !text.is_empty());
    let parameters = filled(plain(&case.parameters)).filter(|_| case.parameters != json!({}));
    let corners = frame.corners().map(|(metric, [_, reference])| format!("{metric} {}", figure(reference)));
    [
        (
            "Problem",
            Some(parameters.into_iter().fold(case.info.name.to_owned(), |name, own| format!("{name} ({own})"))),
        ),
        ("Objective", Some(case.objective.to_string())),
        ("Deadline", case.goal.deadline.map(|seconds| format!("{} s", figure(seconds)))),
        ("Budget", case.goal.budget.map(figure)),
        ("Stop", Some(plain(&json!(case.stop)))),
        ("Reference point", filled(corners.collect::<Vec<_>>().join(", "))),
        ("Input", filled(case.notes.join("; "))),
    ]
}

/// The value that all have, if they agree.
fn shared<T: Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut distinct: IndexSet<T> = values.collect();
    distinct.pop().filter(|_| distinct.is_empty())
}
