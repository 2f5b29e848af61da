//! Anneals a plan and its launches on one fleet. Each move gets a glance at a few draws. Only the best plan of each
//! stretch gets them all, and the next stretch has other draws, so that the walk cannot fit itself to those.

use super::{Assessed, Risk, Uncertain};
use crate::engine::player::Player;
use crate::model::later;
use crate::problems::workflow::guide::Proposer;
use crate::problems::workflow::{Plan, Workflow};
use crate::search::{Context, Encoding, Rng, Score, between};

/// A stretch takes this many times as long as all draws do, and has at least so many moves.
const STRETCH: usize = 4;
const LEAST_MOVES: usize = 32;
/// The share of moves that shift a launch.
const LAUNCH_MOVES: f64 = 0.15;
/// What room before the limits is worth, as a share of the objective: it draws the walk across plateaus.
const SLACK_WEIGHT: f64 = 0.1;
/// The first and the last temperature, as shares of the objective for each task.
const TEMPERATURES: [f64; 2] = [0.05, 0.002];

/// A plan without launches, and how much earlier each VM is launched than it would be without noise.
#[derive(Clone)]
struct State {
    plan: Plan,
    leads: Vec<f64>,
}

impl State {
    fn new(fleet: &Workflow, given: &Plan) -> Self {
        let plan = Plan { launches: Vec::new(), ..given.clone() };
        let [usual, own] = [&plan, given].map(|plan| fleet.as_launched(plan).launches);
        Self { plan, leads: usual.iter().zip(own).map(|(usual, own)| usual - own).collect() }
    }

    fn launched(&self, fleet: &Workflow) -> Plan {
        if !fleet.chooses_launches() {
            return self.plan.clone();
        }
        let usual = fleet.as_launched(&self.plan).launches;
        let launches = usual.iter().zip(&self.leads).map(|(launch, lead)| later(launch - lead, 0.0));
        Plan { launches: launches.collect(), ..self.plan.clone() }
    }

    fn shift_launch(&mut self, reach: f64, rng: &mut Rng) {
        let lead = &mut self.leads[usize::from(rng.pick(&self.plan.vms))];
        *lead = if rng.chance(0.1) { 0.0 } else { *lead + reach * rng.between(-1.0, 1.0) * rng.unit() * rng.unit() };
    }
}

pub fn polish<P: Uncertain>(risk: &Risk, start: &Plan, context: &mut Context<'_, P>) -> Option<()> {
    let problem = context.problem();
    let (fleet, plan, vms) = problem.isolate(start)?;
    let submit = |plan: &Plan, context: &mut Context<'_, P>| {
        context.is_running().then(|| context.charge(1))?;
        let plan = problem.restore(&vms, plan.clone());
        let full = problem.judge(risk, &plan)?;
        let best = context.best();
        let is_sure = || problem.judge(risk, &best.genome).is_none_or(|best| full.surely_beats(&best));
        if full.score < best.score && (!best.score.is_feasible() || is_sure()) {
            context.offer(&plan, full.score);
        }
        Some(full)
    };
    let (mut full, mut judged) = (submit(&plan, context)?, plan.clone());
    (!fleet.encoding.is_singleton() || fleet.chooses_launches()).then_some(())?;
    let (mut state, mut proposer, mut player) =
        (State::new(&fleet, &plan), Proposer::new(&fleet), Player::new(&fleet.tables));
    let (unit, reach) =
        (full.score.value().abs().max(f64::MIN_POSITIVE), full.means.makespan * risk.noises().mean_deviation());
    let (heat, mut penalty, mut is_stale) =
        (libm::exp2(context.rng.between(-1.0, 1.0)) / plan.vms.len() as f64, 2.0, true);
    loop {
        let glance = risk.glance(context.rng.below(1 << 16), &fleet, &judged, &full);
        let look = |state: &State| {
            let plan = state.launched(&fleet);
            (glance.assess(&fleet, &plan, |leases| problem.excess(&fleet, leases)), plan)
        };
        let (mut current, mut best) = (look(&state).0, None::<(Score, Plan)>);
        let temperature = heat * between(TEMPERATURES[0], TEMPERATURES[1], context.progress().unwrap_or(0.0));
        for _ in 0..LEAST_MOVES.max(STRETCH * risk.glances(&fleet)) {
            if !context.proceed() || context.remaining() == 1 || context.progress().is_some_and(|spent| spent > 0.97) {
                best.map(|(_, plan)| submit(&plan, context));
                return Some(());
            }
            let (mut next, rng) = (state.clone(), &mut context.rng);
            if fleet.chooses_launches() && rng.chance(LAUNCH_MOVES) {
                next.shift_launch(reach, rng);
            } else if fleet.has_executor() {
                fleet.encoding.apply(&mut next.plan, fleet.encoding.propose(&state.plan, rng));
            } else {
                if std::mem::take(&mut is_stale) {
                    player.play(&state.plan);
                    proposer.forget();
                }
                let tolerance = reach * rng.unit() * rng.unit() / 4.0;
                let change = proposer.propose(player.as_played(), &state.plan, &player.slots, tolerance, rng);
                fleet.encoding.apply(&mut next.plan, change);
            }
            let (seen, plan) = look(&next);
            let energy = |seen: &Assessed| {
                seen.score.value() / unit + penalty * seen.score.violation + SLACK_WEIGHT * later(seen.overrun, -1.0)
            };
            if energy(&seen) - energy(&current) <= temperature * rng.exponential() {
                best = best.filter(|(best, _)| *best <= seen.score).or(Some((seen.score, plan)));
                (state, current, is_stale) = (next, seen, true);
            }
            penalty = f64::clamp(penalty * if current.score.is_feasible() { 0.997 } else { 1.005 }, 0.2, 100.0);
        }
        if let Some((_, plan)) = best {
            (full, judged) = (submit(&plan, context)?, plan);
        }
    }
}
