//! Chooses the task to move and the kind of move.

use super::nearby;
use super::paths::{NONE, Paths};
use super::screening::Screening;
use crate::engine::tables::Tables;
use crate::model::Slot;
use crate::problems::workflow::{Change, Plan, Workflow};
use crate::search::{Encoding, Rng};

/// The share of moves that are the encoding's own, which keep every plan within reach.
const PLAIN: f64 = 0.15;
/// The share of the others that are not screened. Screening cannot judge a change of order on one VM.
const UNSCREENED: f64 = 0.25;
/// The share of screenings that take any move that annealing might accept. Were all to hold out for a
/// gain, the search would settle too soon.
const TOLERANT: f64 = 0.8;
/// The most candidates for one move. Up to here, screening takes about as long as playing the move.
const CANDIDATES: usize = 512;

pub struct Proposer<'a> {
    problem: &'a Workflow,
    /// None where the longest paths say too little about the goal.
    paths: Option<Paths>,
    is_traced: bool,
}

impl<'a> Proposer<'a> {
    pub fn new(problem: &'a Workflow) -> Self {
        let (needs, tables) = (&problem.needs, &*problem.tables);
        let is_useful =
            (needs.makespan || needs.leases || needs.deadline.is_finite()) && !tables.shared && !needs.greedy;
        Self { problem, paths: is_useful.then(|| Paths::new(tables)), is_traced: false }
    }

    /// To be called when the plan has changed.
    pub fn forget(&mut self) {
        self.is_traced = false;
    }

    /// `tables` gives the times that transfers are taken to have.
    pub fn propose(&mut self, tables: &Tables, plan: &Plan, slots: &[Slot], temperature: f64, rng: &mut Rng) -> Change {
        let problem = self.problem;
        let proposal = match &mut self.paths {
            _ if problem.needs.greedy => Some(nearby::greedy(problem, plan, slots, delayed(problem, slots, rng), rng)),
            _ if rng.chance(PLAIN) => None,
            Some(paths) => {
                if !std::mem::replace(&mut self.is_traced, true) {
                    paths.trace(tables, plan, slots);
                }
                match rng.chance(UNSCREENED) {
                    true => Some(nearby::pinned(problem, plan, focus(problem, paths, slots, rng), rng)),
                    false => screened(problem, tables, plan, slots, paths, temperature, rng),
                }
            }
            None => Some(nearby::pinned(problem, plan, delayed(problem, slots, rng), rng)),
        };
        proposal.unwrap_or_else(|| problem.encoding.propose(plan, rng))
    }
}

/// The first of some candidates that looks like a gain, or else the least bad.
fn screened(
    problem: &Workflow,
    tables: &Tables,
    plan: &Plan,
    slots: &[Slot],
    paths: &Paths,
    temperature: f64,
    rng: &mut Rng,
) -> Option<Change> {
    let cost_weight = match (problem.needs.ignores_leases(), problem.needs.makespan || problem.needs.flowtime) {
        (true, _) => 0.0,
        (false, true) => rng.unit(),
        (false, false) => 1.0 - 0.5 * rng.unit() * rng.unit(),
    };
    let is_tolerant = cost_weight == 0.0 && rng.chance(TOLERANT);
    let threshold = if is_tolerant { paths.makespan * (1.0 + 1e-9) + 2.0 * temperature } else { 0.0 };
    let screening = Screening { problem, tables, plan, slots, paths, cost_weight, threshold };
    let (swaps, is_focused, mut best) = (rng.chance(0.6), rng.chance(0.5), None::<(f64, Change)>);
    let mut effort = 1 + rng.below((slots.len() / 3).clamp(2, CANDIDATES));
    while effort > 0 {
        let task = if is_focused { focus(problem, paths, slots, rng) } else { rng.below(slots.len()) };
        // A task that gathers a whole stage takes as long to judge as many others.
        let edges = problem.tables.parents(task).len() + problem.tables.children(task).len();
        effort = effort.saturating_sub(1 + edges / 32);
        let candidate = if swaps { screening.swap(task, rng) } else { screening.shift(task, rng) };
        best = candidate.filter(|candidate| best.is_none_or(|best| candidate.0 < best.0)).or(best);
        if best.is_some_and(|(delta, _)| delta < -1e-12 * paths.makespan) {
            break;
        }
    }
    best.map(|(_, change)| change)
}

/// A task that holds up the end or, where leases are paid for, may be at either end of one.
#[inline]
fn focus(problem: &Workflow, paths: &Paths, slots: &[Slot], rng: &mut Rng) -> usize {
    let task = match problem.needs.leases.then(|| rng.below(3)) {
        Some(0) => rng.pick(&paths.ends)[rng.below(2)],
        Some(1) => NONE,
        _ if problem.needs.flowtime || problem.needs.tardiness => NONE,
        _ => rng.pick(&paths.critical),
    };
    if task == NONE { delayed(problem, slots, rng) } else { task as usize }
}

/// A random task, more often one that is late or waits long where that matters.
#[inline]
fn delayed(problem: &Workflow, slots: &[Slot], rng: &mut Rng) -> usize {
    let (needs, tasks) = (&problem.needs, &problem.tables.tasks);
    let delay = |task: usize| match needs.tardiness {
        true => slots[task].finish - tasks[task].deadline,
        false => slots[task].start - tasks[task].release,
    };
    let candidates = if needs.tardiness { rng.below(8) } else { rng.below(1 + 3 * usize::from(needs.flowtime)) };
    let first = rng.below(slots.len());
    let worse = |task, rival| if delay(rival) > delay(task) { rival } else { task };
    (0..candidates).map(|_| rng.below(slots.len())).fold(first, worse)
}
