//! Short runs of annealing, each at a temperature of its own. Graphs differ too much for any one to suit all.

use super::trust::Trust;
use super::{misses_deadline, passes, retime};
use crate::engine::player::Player;
use crate::model::VmId;
use crate::problems::workflow::{Plan, Workflow};
use crate::schedule::ANY_VM;
use crate::search::{Context, Encoding, Init, Problem, Score, Solver};
use crate::solvers::Annealing;

/// The moves for each task that make a round.
const SWEEPS: u64 = 300;
/// The least and the greatest share of the budget that a round takes, and that of the first.
const SHARES: [f64; 3] = [0.004, 0.34, 0.02];
/// The last share of the budget, in which every round starts from the best solution.
const POLISH: f64 = 0.3;
/// About the share of the budget that goes to other starts.
const CANDIDATES: f64 = 0.4;
/// The factor between the hottest and the coolest start of a round.
const TEMPERATURE_RANGE: f64 = 60.0;
/// Past this many tasks x VMs, choosing VMs anew after each move takes too long.
const GREEDY_PAIRS: usize = 1 << 14;
/// A round that plays every move on contended links gets this share of the moves, and of the heat.
const PLAYED: f64 = 0.3;

/// The size of the next round of one kind.
#[derive(Clone, Copy)]
struct Size {
    /// Of the budget.
    share: f64,
    /// The share of its moves that it is expected to get.
    coverage: f64,
}

/// Each of several `candidates` gets a cool round first, since the best now may not be the best once refined.
pub fn search(candidates: Vec<Plan>, context: &mut Context<'_, Workflow>) {
    let (problem, [least, most, first]) = (context.problem(), SHARES);
    let (wanted, mut trust) = (SWEEPS * problem.tables.tasks.len() as u64, Trust::new());
    if candidates.len() > 1 {
        let each = CANDIDATES / candidates.len() as f64;
        for plan in candidates {
            context.portion(each, wanted, |context| round(problem, plan, 0.1, &mut trust, context));
            trust.spend(each);
        }
    }
    // Rounds that play every move on contended links are far slower than the others.
    let (mut left, mut sizes) = (1.0, [Size { share: first, coverage: 0.1 }; 2]);
    let mut retimed = Score::WORST;
    while context.is_running() {
        context.exchange();
        let is_slow = problem.tables.contended && !trust.estimates();
        let Size { share, coverage } = sizes[usize::from(is_slow)];
        let (before, is_last) = (context.evaluations(), left < 1.5 * share);
        let afresh = coverage > 0.5 && share < 0.1 && left > POLISH && context.rng.chance(0.6);
        let makespan_only = (context.rng.chance(0.75) && misses_deadline(context)).then(|| problem.makespan_only());
        context.portion(if is_last { 1.0 } else { share / left }, wanted, |context| {
            let problem = makespan_only.as_ref().unwrap_or(problem);
            let (plan, scale) = match afresh.then(|| fresh_start(problem, context)).flatten() {
                // A cool round keeps the VMs of its start.
                Some(plan) if problem.needs.leases && context.rng.chance(0.5) => (plan, 0.1),
                Some(plan) => (plan, coverage),
                // In the order of their starts, tasks have the most room to move.
                None => (problem.plan(&problem.timeline(&context.best().genome)), coverage / 2.0),
            };
            round(problem, plan, scale, &mut trust, context);
        });
        retime(&mut retimed, context);
        trust.spend(share);
        // Without a budget, rounds go on for ever.
        left = if is_last { 1.0 } else { left - share };
        let wanted = wanted as f64 * if is_slow { PLAYED } else { 1.0 };
        let needed = share * wanted / (context.evaluations() - before + 1) as f64;
        let most = if problem.tables.contended { trust.longest(is_slow) } else { most };
        let share = needed.clamp(least, most);
        sizes[usize::from(is_slow)] = Size { share, coverage: (share / needed).min(1.0) };
    }
}

/// One round, which on contended links may go by an estimate.
fn round(problem: &Workflow, plan: Plan, scale: f64, trust: &mut Trust, context: &mut Context<'_, Workflow>) {
    if !problem.tables.contended || !trust.estimates() {
        return cool(problem, plan, scale, context);
    }
    if !context.is_running() {
        return;
    }
    let estimate = problem.estimated_from(&plan);
    let cool = |context: &mut Context<'_, Workflow>| cool(&estimate, plan.clone(), scale, context);
    let found = context.aside(&estimate, plan.clone(), None, cool);
    // The start has been offered, and one more play of a large graph could take the search past its time.
    if found == plan {
        return;
    }
    let played = problem.evaluate(&found);
    trust.learn(estimate.evaluate(&found), played, played.improves_on(&context.best().score));
    context.offer(&found, played);
}

fn fresh_start(problem: &Workflow, context: &mut Context<'_, Workflow>) -> Option<Plan> {
    if context.init() == Init::Random {
        return Some(problem.encoding.random(&mut context.rng));
    }
    let draws = if problem.needs.ignores_leases() { if problem.needs.makespan { 1.0 } else { 0.5 } } else { 0.3 };
    if context.rng.chance(draws) {
        return passes::draw(context);
    }
    // Which VMs are leased seldom changes within a round, so poorer starts get their turn too.
    let (starts, among) = (context.starts(), if context.rng.chance(0.5) { 4 } else { usize::MAX });
    starts.get(context.rng.below(starts.len().min(among))).map(|start| start.genome.clone())
}

/// `scale`, up to 1, scales the temperatures. A short round could not undo what the full temperature does.
fn cool(problem: &Workflow, mut plan: Plan, scale: f64, context: &mut Context<'_, Workflow>) {
    let (needs, tables) = (&problem.needs, &problem.tables);
    let is_makespan = needs.ignores_leases() && needs.makespan_weight > 0.0;
    let hottest = (30.0 / tables.tasks.len() as f64).clamp(0.3, 1.0) * if is_makespan { 1.0 } else { 4.0 };
    let mut hot = if tables.contended { PLAYED } else { 1.0 } * scale * hottest
        / libm::pow(TEMPERATURE_RANGE, context.rng.unit());
    let may_unpin = needs.ignores_leases() && !tables.contended && tables.vms.len() > 1;
    if may_unpin && tables.pairs() <= GREEDY_PAIRS && context.rng.chance(0.4) {
        let greedy = problem.with_greedy_placement().with_temperatures(Some([hot, hot / 10.0]));
        let start = unpin(&greedy, &plan);
        plan = context.portion(0.6, 0, |context| anneal(&greedy, start, context));
        hot /= 5.0;
    }
    // An objective such as tardiness can be near 0 however much a move changes it.
    let is_measured = !is_makespan && context.rng.chance(0.35);
    if context.is_running() {
        anneal(&problem.with_temperatures((!is_measured).then_some([hot, hot / 30.0])), plan, context);
    }
}

/// Anneals a variant of the problem, and returns the best plan that it met with every task on a VM.
fn anneal(variant: &Workflow, start: Plan, context: &mut Context<'_, Workflow>) -> Plan {
    let cool = |context: &mut Context<'_, Workflow>| Annealing { cycles: 1, ..Annealing::default() }.search(context);
    let mut plan = context.stage(variant, start, cool);
    if variant.needs.greedy {
        plan.vms = variant.timeline(&plan).slots.iter().map(|slot| slot.vm as VmId).collect();
    }
    context.offer(&plan, context.problem().evaluate(&plan));
    plan
}

/// The same schedule, in which only the tasks that need it are tied to their VMs.
fn unpin(greedy: &Workflow, plan: &Plan) -> Plan {
    let (mut player, mut unpinned) = (Player::new(&greedy.tables), plan.clone());
    for (position, task) in plan.order.iter().map(|&task| task as usize).enumerate() {
        if player.earliest_finish(task).vm == usize::from(plan.vms[task]) {
            unpinned.vms[task] = ANY_VM;
        }
        player.resume(plan, position..position + 1);
    }
    unpinned
}
