//! What `auto` does for a front with the makespan in it: the epsilon-constraint method (Haimes, Lasdon and Wismer).
//! Each attempt minimises another objective under a deadline, and all that it meets competes for the front.

use super::recipe::{Aim, attempt};
use super::{Measured, Rental};
use crate::model::Metric;
use crate::problems::workflow::{Plan, Workflow};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Context, Problem, Rng, Score, Scored, pareto::make_room};

/// The attempts that a budget is split into, for a small graph and for a large one.
const ATTEMPTS: [f64; 2] = [40.0, 8.0];
/// Of two points that are this near in every objective, only one is kept: each holds a whole schedule.
const RESOLUTION: f64 = 0.004;
/// How far off a deadline's neighbours are, as a share of the front on a logarithmic scale.
const REACH: f64 = 0.04;

pub fn search(context: &mut Context<'_, Rental>) {
    let (problem, mut front) = (context.problem(), Vec::<Scored<Plan>>::new());
    context.starts().iter().for_each(|start| keep(&mut front, start.score, &|| start.genome.clone()));
    let (pace, types) = (problem.pace(), problem.types.instance());
    let (times, others): (Vec<_>, Vec<_>) =
        problem.criteria.weights().enumerate().partition(|(_, (metric, _))| *metric == Metric::MAKESPAN);
    let (time, attempts) = (times[0].0, (6000.0 / types.tasks().len() as f64).clamp(ATTEMPTS[1], ATTEMPTS[0]) as usize);
    for turn in 0.. {
        if !context.is_running() || front.is_empty() {
            break;
        }
        let (index, (metric, _)) = others[turn % others.len()];
        // The two ends come first.
        let (metric, deadline) = match turn % attempts {
            0 => (Metric::MAKESPAN, problem.criteria.deadline()),
            1 => (metric, problem.criteria.deadline()),
            _ => (metric, Some(next_deadline(&front, [time, index], turn, &mut context.rng))),
        };
        let index = if metric == Metric::MAKESPAN { time } else { index };
        let goal = Goal { deadline, budget: problem.types.criteria.budget(), ..Goal::of(metric.name) };
        let Ok(criteria) = Criteria::new(&goal, &Workflow::INFO, types.hardware(), types.tasks()) else { break };
        let lateness =
            |score: &Score| deadline.map_or(0.0, |deadline| (score.objectives[time] / deadline - 1.0).max(0.0));
        let promise = |point: &&Scored<Plan>| {
            point.score.objectives[index] + point.score.objectives[index].abs() * 3.0 * lateness(&point.score)
        };
        let Some(start) = front.iter().min_by(|one, other| promise(one).total_cmp(&promise(other))) else { break };
        let start = start.genome.clone();
        let mut keep = |measured: Measured, plan: &dyn Fn() -> Plan| keep(&mut front, measured.score, plan);
        let (share, unbudgeted) = (1.0 / (attempts - turn % attempts) as f64, 1000 * types.tasks().len() as u64);
        let mut aim = Aim { criteria: &criteria, keep: &mut keep };
        context.portion(share, unbudgeted, |context| attempt(&start, &pace, 3.0, &mut aim, context));
    }
    report(front, context);
}

pub fn report(mut front: Vec<Scored<Plan>>, context: &mut Context<'_, Rental>) {
    front.sort_by(|one, other| one.score.total_cmp(&other.score));
    front.iter().for_each(|point| _ = context.offer(&point.genome, point.score));
    context.report_front(thinned(front, context.problem().objectives()));
}

/// The golden ratio spreads the deadlines over the front, more densely where it is steep. Of a few near each, the one
/// is taken at which the front lies furthest above the line between its neighbours, as there is most to gain there.
fn next_deadline(front: &[Scored<Plan>], [time, other]: [usize; 2], turn: usize, rng: &mut Rng) -> f64 {
    let makespans = || front.iter().map(|point| point.score.objectives[time]);
    let (least, most) = (makespans().fold(f64::INFINITY, f64::min), makespans().fold(0.0, f64::max));
    let at = |place: f64| least * libm::pow(most / least.max(f64::MIN_POSITIVE), place.clamp(0.0, 1.0));
    let best = |place: f64| {
        let timely = front.iter().map(|point| point.score.objectives).filter(|point| point[time] <= at(place));
        timely.map(|point| point[other]).fold(f64::INFINITY, f64::min)
    };
    let bulge = |&place: &f64| best(place) * best(place) / (best(place - REACH) * best(place + REACH));
    let centre = (turn as f64 * 0.618_033_988_749_895).fract();
    let places = [(); 4].map(|()| centre * centre + rng.between(-REACH, REACH));
    at(places.into_iter().max_by(|one, other| bulge(one).total_cmp(&bulge(other))).unwrap_or(centre))
}

pub fn keep(front: &mut Vec<Scored<Plan>>, score: Score, plan: &dyn Fn() -> Plan) {
    if make_room(front, score, |point| point.score) {
        front.push(Scored { genome: plan(), score });
    }
}

/// Leaves out the points that gain next to nothing over the one before, but not the last.
fn thinned(mut front: Vec<Scored<Plan>>, objectives: usize) -> Vec<Scored<Plan>> {
    let last = front.pop();
    front.dedup_by(|next, kept| {
        let mut pairs = kept.score.objectives.iter().zip(next.score.objectives).take(objectives);
        pairs.all(|(kept, next)| *kept <= next + RESOLUTION * next.abs())
    });
    front.into_iter().chain(last).collect()
}
