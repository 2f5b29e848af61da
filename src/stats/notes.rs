//! What limits a verdict: failed runs, missing runs and too little data.

use super::family::Family;
use super::{ALPHA, Analysis, Basis, InstanceAnalysis, InstancePair, Method};
use crate::text::{count, list, printable};

/// `needed` is the number of instances that the tests across instances need.
pub(super) fn on(
    analysis: &Analysis,
    basis: Basis,
    difference: bool,
    needed: usize,
    families: [Family; 2],
) -> Vec<String> {
    let is_comparison = analysis.solvers.len() > 1;
    let notes = [
        (is_comparison && basis != Basis::Instances).then(|| few_instances(analysis, basis, needed)),
        (basis == Basis::Runs).then(|| few_runs(analysis)).flatten(),
        (basis == Basis::Instances).then(|| disagreement(analysis, difference)).flatten(),
        failed_runs(analysis),
        missing_runs(analysis),
        untested_pairs(analysis, families),
    ];
    notes.into_iter().flatten().collect()
}

fn few_instances(analysis: &Analysis, basis: Basis, needed: usize) -> String {
    let ranked = analysis.ranked_instances;
    let consequence = match (basis, analysis.instances.len()) {
        (Basis::Runs, 1) => "The verdict rests on this instance's runs, and holds only for it.",
        (Basis::Runs, _) => "The verdict rests on each instance's runs, corrected together, and holds only for these.",
        _ => "A test on one instance needs repeated runs.",
    };
    format!(
        "Too few instances to generalise: the tests across instances need {needed}, and have {ranked}. {consequence}"
    )
}

/// Says so if tests on an instance could not have found a difference, even between runs that never overlap.
fn few_runs(analysis: &Analysis) -> Option<String> {
    let pairs = || analysis.instance_pairs();
    let tests = pairs().count() as f64;
    let could_tell = |&(instance, pair): &(&InstanceAnalysis, &InstancePair)| {
        pair.comparison.p * tests < ALPHA || least_p(instance, pair) * tests < ALPHA
    };
    let is_lopsided = |(_, pair): &(_, &InstancePair)| pair.better.is_none() && pair.comparison.a12.fract() == 0.0;
    if !pairs().any(|pair| could_tell(&pair)) {
        let note = "Too few runs: with so few, even solvers whose results never overlap would not pass the test.";
        return Some(note.to_owned());
    }
    let (_, InstancePair { a, b, .. }) = pairs().filter(is_lopsided).find(|pair| !could_tell(pair))?;
    let [a, b] = [a, b].map(|name| printable(name));
    Some(format!(
        "More runs could tell more: the results of {a} and {b} never overlap on an instance, yet do not pass the test."
    ))
}

/// The p-value of the pair's test if all runs of one solver were better than all of the other.
fn least_p(instance: &InstanceAnalysis, pair: &InstancePair) -> f64 {
    let [a, b] = pair.indexes.map(|index| instance.cell(index).map_or(0, |cell| cell.runs));
    if pair.comparison.test == Method::Sign {
        return 2.0 * libm::exp2(-(a.max(b) as f64));
    }
    let rising: Vec<f64> = (0..a + b).map(|value| value as f64).collect();
    super::mann_whitney(&rising[..a], &rising[a..]).p
}

fn disagreement(analysis: &Analysis, difference: bool) -> Option<String> {
    let note = "Friedman's test and the pairwise tests fall on different sides of 0.05. The verdict follows the pairs.";
    ((analysis.friedman?.p < ALPHA) != difference).then(|| note.to_owned())
}

fn failed_runs(analysis: &Analysis) -> Option<String> {
    let failing = || analysis.solvers.iter().filter(|standing| standing.failed > 0);
    let failed: usize = failing().map(|standing| standing.failed).sum();
    let shares = failing().map(|each| format!("{} ({} of {})", printable(&each.solver), each.failed, each.runs));
    (failed > 0).then(|| format!("Ranked last: {} of {}.", count(failed, "failed or infeasible run"), list(shares)))
}

fn missing_runs(analysis: &Analysis) -> Option<String> {
    let solvers = analysis.solvers.len();
    let partial: Vec<_> = analysis.instances.iter().filter(|instance| instance.solvers.len() < solvers).collect();
    let first = partial.first()?;
    let absent = &analysis.solvers[(0..solvers).find(|&index| first.cell(index).is_none())?].solver;
    Some(format!(
        "Left out of the ranks, because a solver has no run there: {} ({} has none on {}).",
        list(partial.iter().map(|instance| printable(&instance.instance).into_owned())),
        printable(absent),
        printable(&first.instance),
    ))
}

fn untested_pairs(analysis: &Analysis, families: [Family; 2]) -> Option<String> {
    let (scope, leader) = match families {
        [Family::Leader(leader), _] => ("", leader),
        [_, Family::Leader(leader)] => (" on each instance", leader),
        _ => return None,
    };
    let leader = printable(&analysis.solvers[leader].solver);
    Some(format!(
        "There are too many pairs to test them all{scope}: only {leader} is tested against the others, with the \
         correction for all pairs."
    ))
}
