//! The time and evaluations that solvers spent, and whether equal evaluations were a fair budget.

use indexmap::IndexMap;

use super::{Study, StudyRun};
use crate::stats::median;
use crate::text::{printable, significant};

/// The ratio of times from which equal evaluations are called unequal work.
const UNEQUAL: f64 = 3.0;

/// A measure of what a run spent.
type Effort = fn(&StudyRun) -> Option<f64>;
pub const SECONDS: Effort = |run| run.outcome.seconds;
pub const EVALUATIONS: Effort = |run| run.outcome.evaluations;

/// NaN where it is not known.
pub fn median_of<'a>(runs: impl Iterator<Item = &'a StudyRun>, effort: Effort) -> f64 {
    median(&Vec::from_iter(runs.filter_map(effort)))
}

impl Study {
    /// A warning, if solvers that spent the same number of evaluations took very unequal times over them.
    pub fn effort_note(&self) -> Option<String> {
        let mut by_solver: IndexMap<&str, Vec<&StudyRun>> = IndexMap::new();
        self.runs.iter().for_each(|run| by_solver.entry(&run.outcome.solver).or_default().push(run));
        let medians = |runs: &[_]| [SECONDS, EVALUATIONS].map(|effort| median_of(runs.iter().copied(), effort));
        let mut efforts: Vec<_> = by_solver.iter().map(|(name, runs)| (printable(name), medians(runs))).collect();
        // Heuristics, and searches that stopped early, did not use the budget.
        let budget = efforts.iter().map(|&(_, [_, evaluations])| evaluations).fold(2.0, f64::max);
        efforts.retain(|&(_, [seconds, evaluations])| evaluations >= 0.9 * budget && seconds > 0.0);
        efforts.sort_by(|(_, [one, _]), (_, [other, _])| one.total_cmp(other));
        let ((fast, [least, _]), (slow, [most, _])) = (efforts.first()?, efforts.last()?);
        (most / least >= UNEQUAL && !self.timed).then(|| {
            let [ratio, most, least] = [most / least, *most, *least].map(|value| significant(value, 2));
            format!(
                "Equal evaluations took very unequal times: {slow} needed {ratio} times as long as {fast} ({most} s \
                 and {least} s a run). Under equal times the ranking may differ."
            )
        })
    }
}
