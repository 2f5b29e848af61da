//! The plans that a search starts from: fleets of one type, and the field's heuristics.

use super::Rental;
use super::fleet::{Fleet, Trial};
use crate::engine::bounds::Bounds;
use crate::engine::list::GiveUp;
use crate::engine::ranks;
use crate::engine::tables::Direction::Forward;
use crate::model::{Metric, later};
use crate::problems::workflow::Plan;
use crate::problems::workflow::provisioning::Provisioning;
use crate::problems::workflow::starts::Pace;
use crate::search::Preparation;

/// The share of a time limit after which no further type is tried, once a plan keeps the constraints.
const SHARE: f64 = 0.15;
/// The tasks that all fleets of one type may place between them, where no clock ends that sooner.
const PLACEMENTS: usize = 1 << 17;
/// A large graph gains more from this many types than from any search.
const FEWEST_TYPES: usize = 3;
/// The field's heuristics compare each task with every open VM, which takes too long past this many.
const PROVISIONED_TASKS: usize = 5000;
/// Many small VMs leave more gaps between tasks, and a few large ones more at the end. The waste is least at about so
/// many, and grows by this share with each factor of e. Measured on generated graphs of 100,000 tasks.
const BEST_COUNT: f64 = 12.0;
const WASTE: f64 = 0.002;

pub fn offer(problem: &Rental, preparation: &mut Preparation<'_, Rental>) {
    let (tables, clock) = (&*problem.types.tables, preparation.clock());
    if preparation.wants_start() {
        let (pace, mut placed) = (problem.pace(), 0);
        for (rank, of) in problem.promising().into_iter().enumerate() {
            let has_plan = preparation.best().is_some_and(|best| best.score.is_feasible());
            let share = if rank < FEWEST_TYPES || !has_plan { 0.8 } else { SHARE };
            if rank > 0 && (clock.is_past(share) || (has_plan && rank >= FEWEST_TYPES && placed > PLACEMENTS)) {
                break;
            }
            let give_up = || clock.is_cancelled() || (rank > 0 && clock.is_past(1.0));
            let mut trials = problem.of_one_type(of, &pace, &give_up);
            placed += trials.len() * tables.tasks.len();
            if problem.criteria.objectives() == 1 {
                trials.sort_by(|one, other| one.measured.score.total_cmp(&other.measured.score));
                trials.truncate(1);
            }
            trials
                .into_iter()
                .for_each(|trial| _ = preparation.start(|| Some(problem.pooled(&trial.fleet.vms, trial.plan))));
        }
        let give_up = || clock.is_past(2.0 * SHARE);
        for heuristic in Provisioning::ALL
            .into_iter()
            .filter(|_| problem.batch_heuristic.is_none() && tables.tasks.len() <= PROVISIONED_TASKS)
        {
            preparation.heuristic(heuristic.name(), || problem.provision(heuristic, &give_up));
        }
    }
    if problem.criteria.objectives() == 1 {
        preparation.bound(Bounds::new(tables, &problem.criteria).objective());
    }
}

impl Rental {
    pub(super) fn provision(&self, heuristic: Provisioning, give_up: GiveUp<'_>) -> Option<Plan> {
        let types = self.types.instance();
        let may_open =
            |vms: &[usize], of| !self.limits.any() || self.limits.hold(types, vms.iter().copied().chain([of]));
        let leased = heuristic.run(&self.types, &may_open, give_up)?;
        Some(self.pooled(&leased.vms, self.types.tables.plan(&leased.timeline, Forward)))
    }

    /// The types by what they spend on the same work, but first those that are fast enough and large enough alone.
    pub(super) fn promising(&self) -> Vec<usize> {
        let (tables, mut types) = (&*self.types.tables, self.offers.ranked.clone());
        let (speeds, deadline) = (tables.speeds(), self.types.needs.deadline);
        let lengths = ranks::weighted_durations(tables, |vm| speeds[vm], ranks::mean);
        let path = ranks::levels(tables, Forward, &lengths, |_| 0.0).into_iter().fold(0.0, later);
        let is_timed =
            self.criteria.objectives() == 1 && !self.criteria.uses(Metric::COST) && !self.criteria.uses(Metric::ENERGY);
        types.sort_by_cached_key(|&vm| {
            let most = self.limits.of_type(&tables.instance, vm).min(self.copies(vm));
            let end = tables.boots[vm] + later(path / speeds[vm], self.offers.load[vm] / most as f64);
            let is_mixed = self.limits.types <= self.missing(&self.uniform(vm, 1)).len();
            let count = self.offers.load[vm] / if deadline.is_finite() { deadline } else { path / speeds[vm] };
            let spending = self.offers.spending[vm] * (1.0 + WASTE * libm::log(count / BEST_COUNT).abs().min(20.0));
            // The work that it cannot run goes to dearer VMs, on which the rest gets in its way.
            let spending = spending * (2.0 - self.offers.share(vm));
            (is_mixed, ranks::key(later(end - if is_timed { 0.0 } else { deadline }, 0.0)), ranks::key(spending))
        });
        if types.is_empty() { vec![0] } else { types }
    }

    /// Fleets of more and more VMs of one type, until more would gain nothing.
    pub(super) fn of_one_type(&self, of: usize, pace: &Pace, give_up: GiveUp<'_>) -> Vec<Trial> {
        let (tables, needs) = (&*self.types.tables, &self.types.needs);
        let most = self.limits.of_type(&tables.instance, of).min(self.copies(of));
        let needed = |vm: usize, load: f64| load / later(needs.deadline - tables.boots[vm], pace.fastest);
        let (least, wants_speed) =
            (needed(of, self.offers.load[of]), needs.makespan || needs.flowtime || needs.tardiness);
        let owned = self.uniform(of, 0);
        let attempt = |count: usize| {
            let mut vms = self.uniform(of, count);
            // The tasks that this type cannot run get as many VMs as their share of the work calls for.
            for other in self.missing(&vms) {
                let [own, theirs] = [of, other].map(|vm| self.offers.share(vm));
                let throughput = count as f64 * self.offers.throughput[of] * (theirs - own).abs() / own;
                let wanted = (throughput / self.offers.throughput[other]).ceil() as usize;
                vms.extend(std::iter::repeat_n(
                    other,
                    wanted.clamp(1, self.limits.of_type(&tables.instance, other).clamp(1, self.copies(other))),
                ));
            }
            Fleet::of(vms).attempt(self, pace, give_up)
        };
        let mut trials = Vec::from_iter((!owned.is_empty()).then(|| attempt(0)).flatten());
        let mut count = if owned.is_empty() { (least * 1.005).ceil() as usize } else { 0 }.clamp(1, most.max(1));
        // The work itself tells nearly how many VMs a deadline needs. Without one, the count doubles.
        let mut growth = if needs.deadline.is_finite() && !wants_speed && owned.is_empty() { 0.03 } else { 1.0 };
        while let Some(trial) = attempt(count) {
            let (score, metrics) = (trial.measured.score, trial.measured.metrics);
            let is_alone = trial.fleet.vms.iter().all(|vm| *vm == of || owned.contains(vm));
            let used = trial.fleet.vms.iter().filter(|&&vm| vm == of).count();
            let has_spare = used < if is_alone { count } else { count / 2 };
            let is_dear = self.criteria.budget().is_some_and(|budget| metrics.cost > budget)
                && metrics.makespan <= needs.deadline;
            trials.push(trial);
            if count >= most || has_spare || is_dear || (score.is_feasible() && !wants_speed) {
                break;
            }
            let late =
                if needs.deadline.is_finite() { (metrics.makespan / needs.deadline - 1.0).min(1.0) } else { 0.0 };
            (count, growth) =
                ((count + (count as f64 * later(growth, late)).ceil() as usize).min(most), f64::min(2.0 * growth, 1.0));
        }
        trials
    }
}
