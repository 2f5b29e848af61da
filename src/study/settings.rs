//! What a report says of how a study was set up.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::json;

use super::case::Case;
use super::fingerprint::Fingerprint;
use super::fronts::Frame;
use super::gather::Finished;
use super::{Entrant, Method, Plan};
use crate::Result;
use crate::report::plain;
use crate::schedule::Objective;
use crate::stats::{SolverSettings, Study, Swept};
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
        let solver = |Entrant { label, method, .. }: &Entrant| {
            let parameters = match method {
                Method::Command(command) => command.settings(),
                Method::Named(choice) => {
                    parameters.get(label).map_or_else(|| json!(choice.parameters), |all| json!(all))
                }
            };
            (label.clone(), SolverSettings { method: method.name().to_owned(), parameters })
        };
        let swept =
            |(name, swept): (&String, &Swept)| (!swept.values.is_empty()).then(|| (name.clone(), swept.clone()));
        Ok(Study {
            title: self.study.title.clone(),
            objective: self.cases.iter().map(measure).all_equal_value().ok(),
            control: self.study.control.clone(),
            runs: Vec::new(),
            timed: self.cases.iter().all(|case| case.stop.is_by_clock()),
            front_metrics: frames.iter().map(metrics).all_equal_value().unwrap_or_default(),
            solvers: self.study.solvers.iter().map(solver).collect(),
            settings: self.settings(frames)?,
            swept_instances: self
                .cases
                .iter()
                .map(|case| (&case.source.name, &case.source.swept))
                .filter_map(swept)
                .collect(),
            swept_solvers: self.study.solvers.iter().map(|own| (&own.label, &own.swept)).filter_map(swept).collect(),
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
        let stated = |facts: &[Fact], shared: &[Fact]| -> Vec<(String, String)> {
            let own = facts.iter().filter(|fact| !shared.contains(fact));
            own.filter_map(|(name, value)| Some((name.to_string(), value.clone()?))).collect()
        };
        let mut shared = by_case[0].clone();
        shared.retain(|fact| by_case.iter().all(|facts| facts.contains(fact)));
        settings.extend(stated(&shared, &[]));
        for (case, facts) in self.cases.iter().zip(&by_case) {
            let own: Vec<_> = stated(facts, &shared).iter().map(|(name, value)| format!("{name}: {value}")).collect();
            settings.extend((!own.is_empty()).then(|| (case.source.name.clone(), own.join(". "))));
        }
        Ok(settings)
    }
}

type Fact = (&'static str, Option<String>);

fn facts(case: &Case<'_>, frame: &Frame) -> Vec<Fact> {
    let filled = |text: String| Some(text).filter(|text| !text.is_empty());
    let parameters = filled(plain(&case.parameters)).map(|own| format!(" ({own})")).unwrap_or_default();
    let mut corners = frame.corners().map(|(metric, [_, reference])| format!("{metric} {}", figure(reference)));
    vec![
        ("Problem", Some(format!("{}{parameters}", case.info.name))),
        ("Objective", Some(case.objective.to_string())),
        ("Deadline", case.goal.deadline.map(|seconds| format!("{} s", figure(seconds)))),
        ("Budget", case.goal.budget.map(figure)),
        ("Noise", case.goal.noise.map(|noise| noise.to_string())),
        ("Confidence", case.goal.confidence.map(figure)),
        ("Sharing of links", case.sharing.map(|sharing| plain(&json!(sharing)))),
        ("Dispatch", case.goal.dispatch.is_executor().then(|| case.goal.dispatch.to_string())),
        ("Stop", Some(plain(&json!(case.stop)))),
        ("Reference point", filled(corners.join(", "))),
        ("Input", filled(case.notes.join("; "))),
    ]
}
