//! The best fixed fleet of one type for an executor.
//!
//! Each type's count doubles, and then closes in on the best by halving steps. More VMs can make an executor slower, so
//! the counts between are tried too, while the effort lasts. A count that a bound rules out is never played.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Executed;
use crate::engine::list::GiveUp;
use crate::engine::ranks;
use crate::engine::tables::Direction::Forward;
use crate::model::{Metrics, later};
use crate::problems::workflow::Rental;
use crate::problems::workflow::dispatch::Policy;
use crate::search::Score;

/// The tasks and edges that may be played in all, once the first few types are done.
const EFFORT: usize = 1 << 21;
const FEWEST_TYPES: usize = 3;

/// A score, and the cost and the makespan that break its ties.
#[derive(Clone, Copy)]
struct Merit(Score, [u64; 2]);

impl Merit {
    fn of(score: Score, metrics: &Metrics) -> Self {
        Self(score, [metrics.cost, metrics.makespan].map(ranks::key))
    }

    fn order(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0).then(self.1.cmp(&other.1))
    }
}

/// The fleets of one type.
struct Family {
    of: usize,
    /// The types that must join it, for the tasks that it cannot run.
    others: Vec<usize>,
    /// More VMs than this are not allowed, or stay idle.
    most: usize,
    /// The seconds of the longest path, and those of all work on one VM. None where other VMs help.
    least_times: Option<[f64; 2]>,
    known: BTreeMap<usize, Merit>,
}

struct Survey<'a> {
    problem: &'a Rental,
    policy: Policy,
    give_up: GiveUp<'a>,
    best: Option<(Merit, Executed)>,
    effort: usize,
}

pub fn best(problem: &Rental, policy: Policy, give_up: GiveUp<'_>) -> Option<Executed> {
    let mut types = problem.promising();
    let suffices = |&of: &usize| problem.missing(&problem.uniform(of, 1)).is_empty();
    if types.iter().any(suffices) {
        types.retain(suffices);
    }
    let (mut survey, mut families) = (Survey { problem, policy, give_up, best: None, effort: 0 }, Vec::new());
    for of in types {
        if families.len() >= FEWEST_TYPES && survey.effort > EFFORT || survey.is_over() {
            break;
        }
        let mut family = Family::new(problem, of);
        survey.close_in(&mut family);
        families.push(family);
    }
    for family in &mut families {
        let mut count = 1;
        while count <= family.most && survey.effort <= EFFORT && !survey.is_over() {
            survey.merit(family, count);
            count += 1;
        }
    }
    survey.best.map(|(_, executed)| executed)
}

impl Family {
    fn new(problem: &Rental, of: usize) -> Self {
        let (tables, alone) = (&*problem.types.tables, problem.uniform(of, 1));
        let others = problem.missing(&alone);
        let least_times = (alone == [of] && others.is_empty()).then(|| {
            let durations = Vec::from_iter((0..tables.tasks.len()).map(|task| tables.duration(task, of)));
            let (tasks, vm) = (tables.tasks.iter().zip(&durations), tables.vms[of]);
            let cores: f64 = tasks.clone().map(|(task, seconds)| seconds * f64::from(task.cores)).sum();
            let ram: f64 = tasks.map(|(task, seconds)| seconds * task.ram).sum();
            let path = ranks::levels(tables, Forward, &durations, |_| 0.0).into_iter().fold(0.0, later);
            [path, (cores / f64::from(vm.cores)).max(ram / vm.ram)]
        });
        let most = if tables.instance.vms()[of].rented.is_some() { Self::limit(problem, of) } else { 0 };
        Self { of, others, most, least_times, known: BTreeMap::new() }
    }

    fn limit(problem: &Rental, of: usize) -> usize {
        problem.limits.of_type(problem.types.instance(), of).min(problem.copies(of))
    }

    fn vms(&self, problem: &Rental, count: usize) -> Vec<usize> {
        let others = self.others.iter().flat_map(|&of| std::iter::repeat_n(of, count.min(Self::limit(problem, of))));
        problem.uniform(self.of, count).into_iter().chain(others).collect()
    }

    /// No fleet that uses so many VMs is better than this.
    fn bound(&self, problem: &Rental, count: usize) -> Option<Merit> {
        let ([path, work], hardware) = (self.least_times?, problem.types.instance().hardware());
        let vm = &hardware.vms[self.of];
        let makespan = (vm.boot + later(path, work / count as f64)) * (1.0 - 1e-9);
        let cost = count as f64 * vm.price.unwrap_or(0.0) * hardware.billed(makespan) / 3600.0;
        let metrics = Metrics { makespan, cost, utilization: 1.0, ..Metrics::default() };
        Some(Merit::of(problem.types.score(&metrics), &metrics))
    }
}

impl Survey<'_> {
    fn is_over(&self) -> bool {
        self.best.is_some() && (self.give_up)()
    }

    fn close_in(&mut self, family: &mut Family) {
        // The user's own VMs may do alone.
        if !self.problem.uniform(family.of, 0).is_empty() {
            self.merit(family, 0);
        }
        // The counts that promise most go first, so that they rule out others.
        let mut counts = Vec::from_iter((0..=family.most.max(1).ilog2()).map(|power| 1 << power).chain([family.most]));
        let bound = |count: &usize| family.bound(self.problem, *count);
        counts.sort_by(|one, other| bound(one).zip(bound(other)).map_or(Ordering::Equal, |(a, b)| a.order(&b)));
        counts.into_iter().for_each(|count| _ = self.merit(family, count));
        let Some((&(mut count), &(mut merit))) = family.known.iter().min_by(|a, b| a.1.order(b.1)) else { return };
        let mut step = count.next_power_of_two() / 2;
        while step > 0 {
            for near in [count.saturating_sub(step).max(1), count + step] {
                if let Some(found) = self.merit(family, near).filter(|found| found.order(&merit).is_lt()) {
                    (count, merit) = (near, found);
                }
            }
            step /= 2;
        }
    }

    /// That of a count, or its bound if that rules it out.
    fn merit(&mut self, family: &mut Family, count: usize) -> Option<Merit> {
        let (problem, policy) = (self.problem, self.policy);
        if count > family.most || family.known.contains_key(&count) || self.is_over() {
            return family.known.get(&count).copied();
        }
        let beats_best = |merit: &Merit| self.best.as_ref().is_none_or(|(best, _)| merit.order(best).is_lt());
        if let Some(bound) = family.bound(problem, count).filter(|bound| !beats_best(bound)) {
            return Some(*family.known.entry(count).or_insert(bound));
        }
        let executed = problem.execute(&family.vms(problem, count), |fleet| policy.order(fleet))?;
        let (merit, used) =
            (Merit::of(executed.score, &executed.metrics), executed.vms.iter().filter(|&&of| of == family.of).count());
        if used < count && family.others.is_empty() {
            family.most = used;
        }
        family.known.insert(count.min(family.most), merit);
        let workload = problem.types.instance().workload();
        let is_best = beats_best(&merit);
        self.effort += workload.tasks.len() + workload.edges.len() + 4 * count;
        if is_best {
            self.best = Some((merit, executed));
        }
        Some(merit)
    }
}
