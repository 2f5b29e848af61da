//! The starts and the bound of a search, within its time.

use super::makespan::{Guidance, Packer};
use super::ordering::urgent_first;
use super::starts::{Renting, fill, flowing};
use super::{Batch, Heuristic, bounds, decomposition};
use crate::engine::independent::{greatest, rank};
use crate::model::Metric;
use crate::search::{Clock, Guide, Preparation, Rng, Seed, between};

/// A heuristic that would take more steps, which is about a second, is left out.
const MOST_EFFORT: usize = 1 << 29;
/// The share of the time by which the heuristics must end, and that by which the goal's own starts must.
const HEURISTICS_SHARE: f64 = 0.3;
const STARTS_SHARE: f64 = 0.6;
/// The moves for each task, and the most in all, that go on the fastest start of a front.
const PACKING: (u64, u64) = (1000, 1 << 21);
/// The most jobs, summed over its subproblems, that the decomposition of a start looks at; more on one core,
/// where it may give the optimum.
const RESEQUENCING: (usize, usize) = (1 << 22, 1 << 26);

pub(super) fn prepare(batch: &Batch, preparation: &mut Preparation<'_, Batch>) {
    let clock = preparation.clock();
    // Tasks with lengths get a near-perfect start at once. Others may have to make do with a heuristic.
    let has_lengths = batch.model.cores.proportional().is_some();
    if !has_lengths {
        heuristics(batch, preparation);
    }
    let makespan = if batch.minds_makespan() { guide(batch, clock).bound } else { 0.0 };
    if preparation.guide() == Guide::Problem && preparation.wants_start() {
        goal_starts(batch, preparation);
    }
    preparation.bound(bounds::objective(&batch.model, makespan, clock.is_past(STARTS_SHARE)));
    if has_lengths {
        heuristics(batch, preparation);
    }
}

fn guide<'a>(batch: &'a Batch, clock: &Clock) -> &'a Guidance {
    let make = || Guidance::new(&batch.model.cores, &|share| clock.is_past(share));
    batch.guidance.prepare(make, || clock.is_past(Guidance::SHARE))
}

fn heuristics(batch: &Batch, preparation: &mut Preparation<'_, Batch>) {
    let (cores, clock) = (&batch.model.cores, preparation.clock());
    let is_late = || clock.is_past(HEURISTICS_SHARE);
    // FCFS gives the tasks to the cores that OLB does.
    let distinct = Heuristic::ALL.into_iter().filter(|&heuristic| heuristic != Heuristic::Fcfs);
    let mut waiting = Vec::from_iter(distinct.filter(|heuristic| heuristic.effort(cores) <= MOST_EFFORT));
    // The strongest come first in the list, but none that is much slower than MCT may hold that up.
    waiting.sort_by_key(|heuristic| heuristic.effort(cores) > 2 * Heuristic::Mct.effort(cores));
    for heuristic in waiting.into_iter().take_while(|_| !is_late()) {
        preparation.heuristic(heuristic.name(), || Some(batch.genome(heuristic.assign(cores, &is_late)?)));
    }
    for (heuristic, share) in [(Heuristic::Mct, STARTS_SHARE), (Heuristic::RoundRobin, f64::INFINITY)] {
        let give_up = || share.is_finite() && clock.is_past(share);
        if preparation.best().is_none() {
            preparation.heuristic(heuristic.name(), || Some(batch.genome(heuristic.assign(cores, &give_up)?)));
        }
    }
}

/// Offers a start, unless there is one and the time for starts is up.
fn offer(batch: &Batch, preparation: &mut Preparation<'_, Batch>, build: impl FnOnce() -> Option<Vec<u16>>) {
    if preparation.best().is_none() || !preparation.clock().is_past(STARTS_SHARE) {
        preparation.start(|| Some(batch.genome(build()?)));
    }
}

fn goal_starts(batch: &Batch, preparation: &mut Preparation<'_, Batch>) {
    let (cores, needs, clock) = (&batch.model.cores, batch.model.needs, preparation.clock());
    let rents = needs.cost || needs.energy;
    if needs.flowtime {
        // Shortest first whatever the deadlines, as this may be the end of a front.
        preparation.start(|| Some(batch.arranged(flowing(cores)?, |_, _| {})));
    }
    if batch.is_ordered() && Heuristic::Mct.effort(cores) <= MOST_EFFORT {
        timely(batch, preparation);
    }
    if let Some(deadline) = batch.model.criteria.deadline().filter(|_| rents) {
        cheap(batch, deadline, preparation);
    }
    if batch.minds_makespan() || needs.imbalance {
        preparation.start(|| Some(batch.genome(fast(batch, clock)?)));
    } else if needs.tardiness {
        offer(batch, preparation, || fast(batch, clock));
    }
    if needs.tardiness && Heuristic::Mct.effort(cores) <= MOST_EFFORT {
        offer(batch, preparation, || {
            let mut order = Vec::from_iter(0..cores.tasks() as u32);
            order.sort_by_cached_key(|&task| rank(cores.instance.tasks()[task as usize].deadline));
            Heuristic::earliest_in(&order, cores, &|| clock.is_past(STARTS_SHARE))
        });
    }
    if rents {
        cheap(batch, f64::MAX, preparation);
        trade_offs(batch, preparation);
    }
}

/// A schedule with little tardiness. On one core it may prove to have the least.
fn timely(batch: &Batch, preparation: &mut Preparation<'_, Batch>) {
    let (cores, clock, mut is_exact) = (&batch.model.cores, preparation.clock(), true);
    let score = preparation.start(|| {
        let order = urgent_first(cores);
        let assignment = Heuristic::earliest_in(&order, cores, &|| clock.is_past(STARTS_SHARE))?;
        let (mut places, mut steps) = (vec![0_u32; order.len()], 0);
        order.iter().zip(0..).for_each(|(&task, place)| places[task as usize] = place);
        let most = if cores.count() == 1 { RESEQUENCING.1 } else { RESEQUENCING.0 };
        let mut proceed = |size| {
            steps += size;
            steps <= most && !clock.is_past(HEURISTICS_SHARE)
        };
        Some(batch.arranged(assignment, |jobs, boot| {
            jobs.sort_by_cached_key(|job| places[job.task as usize]);
            is_exact &= decomposition::improve(jobs, boot, &mut proceed);
        }))
    });
    let is_proven = is_exact && cores.count() == 1 && batch.is_decomposable() && batch.model.criteria.objectives() == 1;
    score.into_iter().filter(|_| is_proven).for_each(|score| preparation.bound(score.value()));
}

/// A schedule whose cores end together. For a front it is packed tighter, as it will be the front's end.
fn fast(batch: &Batch, clock: &Clock) -> Option<Vec<u16>> {
    let (cores, guidance) = (&batch.model.cores, guide(batch, clock));
    let start = fill(cores, &vec![guidance.bound; cores.count()]).or_else(|| guidance.start(cores))?;
    if batch.model.criteria.objectives() == 1 || clock.is_past(HEURISTICS_SHARE) {
        return Some(start);
    }
    const STAGES: u64 = 256;
    let (mut rng, moves) = (Rng::new(Seed(0)), (PACKING.0 * cores.tasks() as u64).min(PACKING.1));
    let mut packer = Packer::new(cores, guidance, start, PACKING.0 as f64, &mut rng);
    for stage in (0..STAGES).take_while(|_| !clock.is_past(HEURISTICS_SHARE)) {
        packer.stage(stage as f64 / STAGES as f64, moves / STAGES, &mut rng);
    }
    Some(packer.best().0.clone())
}

/// Schedules that rent little and end by `horizon`.
fn cheap(batch: &Batch, horizon: f64, preparation: &mut Preparation<'_, Batch>) {
    let renting = Renting::new(&batch.model.cores, &batch.model.criteria);
    let spares: &[f64] = if Some(horizon) == batch.model.criteria.deadline() { &[0.002, 0.0, 0.03] } else { &[0.002] };
    spares.iter().for_each(|&spare| offer(batch, preparation, || renting.rent(horizon, spare)));
    if batch.model.cores.is_surveyable() {
        offer(batch, preparation, || renting.pack(horizon));
    }
}

/// Where time is traded for money, cheap schedules for horizons between the fastest and the cheapest.
fn trade_offs(batch: &Batch, preparation: &mut Preparation<'_, Batch>) {
    let is_timed = |(metric, _): (Metric, f64)| ![Metric::COST, Metric::ENERGY].contains(&metric);
    if !(batch.model.criteria.weights().any(is_timed) || batch.model.needs.tardiness) {
        return;
    }
    let makespans = Vec::from_iter(
        preparation.starts().iter().map(|start| batch.model.cores.makespan(&start.genome[..batch.model.cores.tasks()])),
    );
    let soonest = makespans.iter().copied().fold(f64::MAX, f64::min).max(f64::MIN_POSITIVE);
    let latest = greatest(makespans.into_iter()).min(batch.model.criteria.deadline().unwrap_or(f64::MAX));
    // Halves, then quarters and so on, so that the range is covered whenever the time runs out.
    let count = ((1 << 24) / (batch.model.cores.tasks() * batch.model.cores.count().min(64))).clamp(3, 31) as u32;
    for index in (1..=count).take_while(|_| soonest < latest) {
        let share = f64::from(index.reverse_bits()) / f64::from(u32::MAX);
        cheap(batch, between(soonest, latest, share * share), preparation);
    }
}
