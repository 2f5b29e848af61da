//! Guidance for any solver. Nearly all of the pool is idle, so a random VM is seldom worth a try.

use super::Rental;
use crate::model::VmId;
use crate::problems::workflow::{Change, Plan};
use crate::search::{Cursor, Encoding, FullCursor, Guide, Rng, Score};

/// The types, and the copies of each, that ants and roulette choose among.
const SHORTLISTED: [usize; 2] = [4, 8];

pub struct FleetCursor<'a>(FullCursor<'a, Rental>, Guide);

impl<'a> FleetCursor<'a> {
    pub fn new(problem: &'a Rental, plan: Plan, guide: Guide) -> Self {
        Self(FullCursor::new(problem, plan), guide)
    }
}

impl Cursor<Rental> for FleetCursor<'_> {
    fn genome(&self) -> &Plan {
        self.0.genome()
    }

    fn score(&self) -> Score {
        self.0.score()
    }

    fn peek(&mut self, change: Change, limit: Score) -> Score {
        self.0.peek(change, limit)
    }

    fn commit(&mut self, change: Change) {
        self.0.commit(change);
    }

    /// Mostly a task to another VM in use. Now and then a VM is emptied or changes its type, or a task gets a new one.
    fn propose(&mut self, problem: &Rental, rng: &mut Rng) -> Change {
        let (plan, encoding) = (self.0.genome(), &problem.encoding);
        if self.1 == Guide::None {
            return encoding.propose(plan, rng);
        }
        if let Some(change) = problem.change_fleet(plan, rng) {
            return change;
        }
        let task = rng.below(plan.vms.len());
        let (own, used, window) = (plan.vms[task], rng.pick(&plan.vms), encoding.window(plan, task));
        let (to, of) = (window.start + rng.below(window.len()), problem.pick_type(problem.type_of(own), rng));
        let new = (problem.firsts[of] + rng.below(problem.copies(of))) as VmId;
        let shift = |vm| encoding.assignment.allows(task, vm).then(|| Change::shift(task, to, vm));
        let change = match rng.below(16) {
            0 | 1 if new != own => encoding.exchange(plan, [own, new], 0),
            2 | 3 if used != own => Some(encoding.vacate(plan, [own, used])),
            4 => shift(new),
            5..9 => encoding.swap(plan, task, plan.order[to] as usize),
            _ => shift(used),
        };
        change.unwrap_or(Change::shift(task, to, own))
    }
}

/// The user's VMs and the first copies of the types that spend least, or else tasks as HEFT orders them.
pub fn shortlist(problem: &Rental, decision: usize, rated: &mut Vec<(u32, f64)>) {
    let (types, tables) = (problem.types.instance(), &problem.types.tables);
    if decision >= tables.tasks.len() {
        return problem.types.guidance.shortlist(tables, decision, rated);
    }
    let owned = tables.allowed(decision).take_while(|&vm| types.vms()[vm].rented.is_none());
    let ranked = problem.offers.ranked.iter().copied().filter(|&vm| types.duration(decision, vm).is_finite());
    for of in owned.chain(ranked.take(SHORTLISTED[0])) {
        let copies = 0..problem.copies(of).min(SHORTLISTED[1]);
        rated.extend(copies.map(|copy| ((problem.firsts[of] + copy) as u32, 1.0 / (1 + copy) as f64)));
    }
}
