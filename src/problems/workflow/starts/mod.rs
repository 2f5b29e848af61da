//! The solutions that a search starts from.

mod dispatch;
mod leasing;
mod orders;
mod policy;
mod single;

pub(super) use leasing::{Family, Leasing};
pub(super) use orders::Rule;
pub(super) use policy::{Pace, Policy, Window};

use super::{Heuristic, Plan, Workflow};
use crate::engine::bounds::Bounds;
use crate::engine::expense::Expense;
use crate::engine::line;
use crate::engine::list::{GiveUp, Placing, Scheduler};
use crate::engine::tables::Direction;
use crate::problems::batch;
use crate::search::{Guide, Preparation, Problem};

/// The share of a time limit after which no further start is built.
const SHARE: f64 = 0.85;
/// The same for the other list heuristics. On a graph that large, search gains more from the time.
const OTHERS_SHARE: f64 = 0.6;
/// The steps in which a front's starts cover a family.
const FRONT_STEPS: u32 = 6;

/// What a second on contended links counts for, in the starts that mind them.
const TOLLS: [f64; 3] = [1.0, 4.0, 0.25];

/// Offers the cheapest single VM, HEFT, the bound, the starts that suit the goal, and the other heuristics: the most useful first.
pub(super) fn offer(problem: &Workflow, preparation: &mut Preparation<'_, Workflow>) {
    let (tables, clock) = (&*problem.tables, preparation.clock());
    let give_up = || clock.is_past(SHARE);
    if let Some(schedule) = problem.batch_heuristic {
        for &(name, _) in batch::Heuristic::LISTED.iter().take_while(|_| !clock.is_past(0.1)) {
            preparation.heuristic(name, || Some(problem.plan(&schedule(problem.instance(), name).ok()?)));
        }
    }
    let named = |preparation: &mut Preparation<'_, Workflow>, heuristic: Heuristic, give_up: GiveUp<'_>| {
        let build = || (!give_up()).then(|| heuristic.run(tables, give_up))?;
        preparation.heuristic(heuristic.name(), || Some(problem.plan(&build()?)));
    };
    for expense in
        Expense::used_by(&problem.criteria).filter(|_| preparation.guide() == Guide::Problem).collect::<Vec<_>>()
    {
        for vm in single::cheapest(problem, expense) {
            preparation.start(|| Some(single::plan(problem, expense, vm)));
        }
    }
    let needs_heft = preparation.best().is_none_or(|best| !best.score.is_feasible()) || problem.needs.makespan;
    named(preparation, Heuristic::Heft, &|| !needs_heft && give_up());
    if problem.objectives() == 1 && !clock.is_past(SHARE) {
        preparation.bound(Bounds::new(tables, &problem.criteria).objective());
    }
    if preparation.guide() == Guide::Problem && preparation.wants_start() {
        let mut listed = |rule: Rule, toll| {
            let scheduler =
                || Scheduler::new(tables, Direction::Forward, Placing::Insert, &give_up).minding_links(toll);
            let build = || (!give_up()).then(|| scheduler().run(&rule.order(tables), |_, _, _| 0.0))?;
            preparation.start(|| Some(problem.plan(&build()?)));
        };
        Rule::suited_to(problem).into_iter().for_each(|rule| listed(rule, TOLLS[0]));
        let minds_time = !problem.needs.leases || problem.needs.makespan;
        TOLLS.into_iter().filter(|_| tables.contended && minds_time).for_each(|toll| listed(Rule::Rank, toll));
        for expense in Expense::used_by(&problem.criteria).take_while(|_| !give_up()) {
            offer_leases(problem, expense, preparation, &give_up);
        }
    }
    Heuristic::ALL[1..].iter().for_each(|&heuristic| named(preparation, heuristic, &|| clock.is_past(OTHERS_SHARE)));
}

/// For one objective, the best of each family. For a front, schedules all along each.
fn offer_leases(
    problem: &Workflow,
    expense: Expense,
    preparation: &mut Preparation<'_, Workflow>,
    give_up: GiveUp<'_>,
) -> Option<()> {
    let leasing = Leasing::new(problem, expense, give_up)?;
    for family in Family::ALL {
        let build =
            |speed| (!give_up()).then(|| leasing.plan(&leasing.policy(family, speed), give_up))?.map(|(plan, _)| plan);
        if problem.objectives() > 1 {
            for step in 0..FRONT_STEPS {
                preparation.start(|| build(f64::from(step) / f64::from(FRONT_STEPS)))?;
            }
        } else {
            let scored = |speed| build(speed).map(|plan: Plan| (problem.evaluate(&plan), plan));
            preparation.start(|| line::minimise(scored).map(|(_, plan)| plan))?;
        }
    }
    Some(())
}
