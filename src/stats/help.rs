//! Whether the solvers had equal help: a heuristic's solution to start from, and the problem's guidance.

use super::{Analysis, Standing};
use crate::search::{Guide, Init};
use crate::text::{list, printable};

/// Makes the verdict's first sentence say so if the help was unequal, so that it cannot be quoted without that.
pub(super) fn qualify(analysis: &mut Analysis) {
    let names = |has: &dyn Fn(&Standing) -> bool| {
        let solvers = analysis.order().into_iter().map(|index| &analysis.solvers[index]);
        Some(list(solvers.filter(|own| has(own)).map(|own| printable(&own.solver).into_owned())))
            .filter(|names| !names.is_empty())
    };
    let [ahead, behind] = [Init::Heuristic, Init::Random].map(|init| names(&|own| own.init == Some(init)));
    let [guided, unguided] = [Guide::Problem, Guide::None].map(|guide| names(&|own| own.guide == Some(guide)));
    let starts = ahead.zip(behind).map(|(ahead, behind)| {
        (format!("{ahead} started from a heuristic's solution, while {behind} started at random"), "`init: random`")
    });
    let guidance = guided.zip(unguided).map(|(guided, unguided)| {
        (format!("{guided} had the problem's guidance, while {unguided} had none"), "`guide: none`")
    });
    let (clauses, keys): (Vec<_>, Vec<_>) = starts.into_iter().chain(guidance).unzip();
    if let Some(first) = analysis.verdict.text.first_mut().filter(|_| !clauses.is_empty()) {
        first.pop();
        *first += &format!(", but the help was unequal: {}.", clauses.join("; "));
        let advice = format!(
            "To compare the methods alone, give them all {}, which a study file takes as keys too.",
            keys.join(" and ")
        );
        analysis.verdict.notes.insert(0, advice);
    }
}
