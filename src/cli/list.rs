//! `metasched list`.

use crate::formats::Format;
use crate::model::{Metric, Metrics, Sense};
use crate::run::Registry;

pub fn text(registry: &Registry) -> String {
    let mut lines = vec!["Problems".to_owned()];
    lines.extend(registry.problems().map(|info| entry(info.name, info.about)));
    lines.push("\nSearch solvers, for every problem. Each also takes init, guide and islands".to_owned());
    for solver in registry.solvers() {
        lines.push(entry(solver.name, solver.about));
        let defaults: Vec<_> = solver.defaults.iter().map(|(key, value)| format!("{key}={value}")).collect();
        lines.extend((!defaults.is_empty()).then(|| entry("", &defaults.join(" ").replace('"', ""))));
    }
    lines.push("\nMetrics, for every problem".to_owned());
    lines.extend(Metrics::ALL.iter().map(metric));
    for info in registry.problems() {
        lines.extend((!info.heuristics.is_empty()).then(|| format!("\nHeuristics of {}", info.name)));
        lines.extend(info.heuristics.iter().map(|(name, about)| entry(name, about)));
        lines.extend((!info.metrics.is_empty()).then(|| format!("\nMetrics of {}", info.name)));
        lines.extend(info.metrics.iter().map(metric));
    }
    let formats: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
    lines.push(format!("\nWorkload formats\n  {}\n", formats.join(", ")));
    lines.join("\n")
}

fn entry(name: &str, about: &str) -> String {
    format!("  {name:<20} {about}")
}

fn metric(metric: &Metric) -> String {
    let direction = if metric.sense == Sense::Max { " (maximised)" } else { "" };
    entry(metric.name, &format!("{}{direction}", metric.about))
}
