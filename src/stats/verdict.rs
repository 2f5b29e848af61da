//! The verdict: which differences the data support, in plain words.
//!
//! It rests on a single family of tests, chosen from the study's design and not from its values, so that the
//! chance of any false claim in it is at most 5%.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::family::{Family, holm_among};
use super::wilcoxon::instances_needed;
use super::{ALPHA, Analysis, cliques};
use crate::text::{count, list, printable};

/// The most clauses in a sentence about the solvers other than the subject.
const LISTED: usize = 6;

/// The tests that a verdict rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// There is too little data for any test to find a difference.
    #[default]
    None,
    /// The tests on single instances, corrected together. It holds for those instances only.
    Runs,
    /// The tests across instances.
    Instances,
}

/// What the data support.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The tests that it rests on.
    pub basis: Basis,
    /// Whether it claims any difference between solvers.
    pub difference: bool,
    /// The solver that beats every other, if there is one.
    pub best: Option<Arc<str>>,
    /// The verdict, sentence by sentence.
    pub text: Vec<String>,
    /// What limits it: failed runs, missing runs, too little data.
    pub notes: Vec<String>,
}

/// For each tested pair of solvers, lower position first, the tests that each of the two won.
type Findings = BTreeMap<[usize; 2], [usize; 2]>;

/// Counts tests, each given as its solvers, its corrected p-value and whether the first solver leads.
fn tally(tests: impl Iterator<Item = ([usize; 2], f64, bool)>) -> Findings {
    let mut findings = Findings::new();
    for ([a, b], p_holm, a_leads) in tests {
        findings.entry([a.min(b), a.max(b)]).or_default()[usize::from(a_leads != (a < b))] +=
            usize::from(p_holm < ALPHA);
    }
    findings
}

/// The tests that `solver` won and lost against `rival`, if the two were tested.
fn score(findings: &Findings, solver: usize, rival: usize) -> Option<[usize; 2]> {
    let &[first, second] = findings.get(&[solver.min(rival), solver.max(rival)])?;
    Some(if solver < rival { [first, second] } else { [second, first] })
}

pub(super) fn reach(analysis: &Analysis, across: Family, within: Family) -> Verdict {
    let needed = instances_needed(across.size(analysis.solvers.len()));
    let (basis, findings) = if analysis.ranked_instances >= needed && !analysis.pairs.is_empty() {
        (
            Basis::Instances,
            tally(analysis.pairs.iter().map(|pair| (pair.indexes, pair.p_holm, pair.rank_biserial > 0.0))),
        )
    } else {
        let findings = findings_within(analysis, within);
        (if findings.is_empty() { Basis::None } else { Basis::Runs }, findings)
    };
    let order = analysis.order();
    let beats = |solver, rival| score(&findings, solver, rival).is_some_and(|[won, lost]| won > 0 && lost == 0);
    let beats_all = |&solver: &usize| order.iter().all(|&rival| rival == solver || beats(solver, rival));
    let best = order.iter().copied().find(beats_all).filter(|_| order.len() > 1);
    let subject = best.unwrap_or(if let Family::Control(control) = across { control } else { order[0] });
    let writer = Writer { analysis, basis, findings, order, subject };
    let (difference, text) = (writer.has_difference(), writer.sentences(best.is_some()));
    let notes = super::notes::on(analysis, basis, difference, needed, [across, within]);
    Verdict { basis, difference, best: best.map(|index| analysis.solvers[index].solver.clone()), text, notes }
}

fn findings_within(analysis: &Analysis, family: Family) -> Findings {
    let (instances, tests) = (&analysis.instances, || analysis.instance_pairs());
    let size = instances.iter().map(|instance| family.charge(instance.solvers.len(), instance.pairs.len())).sum();
    let adjusted = holm_among(&tests().map(|(_, pair)| pair.comparison.p).collect::<Vec<_>>(), size);
    tally(
        tests().zip(adjusted).map(|((instance, pair), p_holm)| (pair.indexes, p_holm, instance.advantage(pair) > 0.5)),
    )
}

/// Puts findings into sentences.
struct Writer<'a> {
    analysis: &'a Analysis,
    basis: Basis,
    findings: Findings,
    order: Vec<usize>,
    /// The solver that the verdict speaks of: the best, or else the control, or else the best ranked.
    subject: usize,
}

impl Writer<'_> {
    fn name(&self, index: usize) -> String {
        printable(&self.analysis.solvers[index].solver).into_owned()
    }

    fn has_difference(&self) -> bool {
        self.findings.values().any(|wins| *wins != [0, 0])
    }

    fn sentences(&self, beats_all: bool) -> Vec<String> {
        let subject = self.name(self.subject);
        if self.order.len() == 1 {
            return vec![format!("{subject} is the only solver, so there is nothing to compare.")];
        }
        if !self.has_difference() {
            let opening = match self.basis {
                Basis::None => "There is too little data to test for a difference between the solvers.",
                Basis::Runs => "The data do not support any difference between the solvers.",
                Basis::Instances => "The data do not support any difference between the solvers across instances.",
            };
            return [Some(opening.to_owned()), self.leaders()].into_iter().flatten().collect();
        }
        let mut sentences = Vec::new();
        if beats_all {
            let scope = match (self.basis, self.analysis.instances.len()) {
                (Basis::Runs, 1) => " on this instance",
                (Basis::Runs, _) => " on these instances",
                _ => "",
            };
            sentences.push(format!("{subject} is best{scope}: it beats {}.", self.scored(0)));
        } else {
            sentences.extend(self.leaders());
            sentences.extend(self.subject_sentences());
        }
        sentences.extend(self.other_wins().into_iter().chain(self.other_doubts()));
        sentences
    }

    /// Who has the best mean rank, which in itself proves nothing.
    fn leaders(&self) -> Option<String> {
        let rank = |index: usize| self.analysis.solvers[index].mean_rank;
        let top = rank(self.order[0])?;
        let leaders: Vec<usize> = self.order.iter().copied().filter(|&index| rank(index) == Some(top)).collect();
        let verb = if leaders.len() == 1 { "has" } else { "share" };
        let measure = match self.analysis.ranked_instances {
            1 => "median".to_owned(),
            _ => format!("mean rank ({top:.2})"),
        };
        (leaders.len() < self.order.len()).then(|| format!("{} {verb} the best {measure}.", self.names(&leaders)))
    }

    fn names(&self, solvers: &[usize]) -> String {
        list(solvers.iter().map(|&index| self.name(index)))
    }

    /// A rival's name and, where each instance had its own test, on how many of them the test went this way.
    fn tallied(&self, rival: usize, tests: usize) -> String {
        match (self.basis, self.analysis.instances.len()) {
            (Basis::Runs, instances @ 2..) => format!("{} (on {tests} of {instances})", self.name(rival)),
            _ => self.name(rival),
        }
    }

    /// The rivals against which the subject won (`side` 0) or lost (1) a test.
    fn scored(&self, side: usize) -> String {
        let tests = |&rival: &usize| Some((rival, score(&self.findings, self.subject, rival)?[side]));
        let decided = self.order.iter().filter_map(tests).filter(|&(_, tests)| tests > 0);
        list(decided.map(|(rival, tests)| self.tallied(rival, tests)))
    }

    fn subject_sentences(&self) -> Vec<String> {
        let role = if self.analysis.control.is_some() { "The control " } else { "" };
        let subject = self.name(self.subject);
        let rivals = || self.order.iter().copied().filter(|&rival| rival != self.subject);
        let scoring =
            |wanted| rivals().filter(|&rival| score(&self.findings, self.subject, rival) == wanted).collect_vec();
        let (level, untested) = (scoring(Some([0, 0])), scoring(None));
        let clauses = [
            (format!("{role}{subject} beats"), self.scored(0)),
            (format!("{role}{subject} is beaten by"), self.scored(1)),
            (format!("The data do not support a difference between {subject} and"), self.any_of(&level)),
            (format!("There are too few runs to test {subject} against"), self.names(&untested)),
        ];
        let stated = clauses.into_iter().filter(|(_, rivals)| !rivals.is_empty());
        stated.map(|(opening, rivals)| format!("{opening} {rivals}.")).collect()
    }

    fn any_of(&self, solvers: &[usize]) -> String {
        format!("{}{}", if solvers.len() > 1 { "any of " } else { "" }, self.names(solvers))
    }

    /// The differences without the subject that the tests support, if they are few enough to list.
    fn other_wins(&self) -> Option<String> {
        let others = self.findings.iter().filter(|(pair, _)| !pair.contains(&self.subject));
        let sides = others.flat_map(|(&[a, b], wins)| [(a, b, wins[0]), (b, a, wins[1])]);
        let wins: Vec<_> = sides.filter(|&(.., won)| won > 0).collect();
        let clause = |&(winner, loser, won): &_| format!("{} beats {}", self.name(winner), self.tallied(loser, won));
        match wins.len() {
            0 => None,
            1..=LISTED => Some(format!("Also, {}.", list(wins.iter().map(clause)))),
            more => Some(format!("The data support {more} more differences.")),
        }
    }

    /// The groups without the subject that the tests do not separate.
    fn other_doubts(&self) -> Option<String> {
        const OPENING: &str = "Among the others, the data do not support a difference";
        const MOST_GROUPED: usize = 30;
        let tested = || self.findings.iter().filter(|(pair, _)| !pair.contains(&self.subject));
        let doubts = Some(tested().filter(|(_, wins)| **wins == [0, 0]).count()).filter(|&doubts| doubts > 0)?;
        let others: Vec<usize> = self.order.iter().copied().filter(|&solver| solver != self.subject).collect();
        let is_level = |one: usize, other: usize| score(&self.findings, others[one], others[other]) == Some([0, 0]);
        let groups = (others.len() <= MOST_GROUPED).then(|| cliques(others.len(), is_level));
        let Some(groups) = groups.filter(|groups| groups.len() <= LISTED) else {
            return Some(format!("{OPENING} in {doubts} of {}.", count(tested().count(), "pair")));
        };
        let clause = |group: &Vec<usize>| {
            let names = list(group.iter().map(|&position| self.name(others[position])));
            format!("between {}{names}", if group.len() > 2 { "any of " } else { "" })
        };
        Some(format!("{OPENING} {}.", groups.iter().map(clause).join("; nor ")))
    }
}
