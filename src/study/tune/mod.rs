//! Tuning: a race between a solver's settings, and a test of the winner on instances that it has not seen.

mod candidates;
mod race;
mod tuned;

pub use tuned::{Gain, Tuned};

use itertools::Itertools;

use super::fingerprint::Fingerprint;
use super::fronts::Frame;
use super::plan::Trial;
use super::record::Record;
use super::{Entrant, Event, Method, Options, Plan};
use crate::scenario::Choice;
use crate::search::Stop;
use crate::stats::{Observation, Swept};
use crate::{Error, Result};

/// The most runs in the races of one tuning, unless another number is given.
pub const DEFAULT_TUNING_RUNS: usize = 1000;
/// The races among default candidates: each starts from the winner of the one before.
const RACES: usize = 3;
/// With fewer runs of each, the test on an instance could hardly find a difference.
const LEAST_TEST_RUNS: usize = 10;

struct Tuner<'a, 'r> {
    plan: &'a Plan<'r>,
    options: &'a Options<'a>,
    /// The instances to race on, in turn, each time with a new seed.
    raced: Vec<usize>,
    /// The heats and runs of all races so far.
    heats: usize,
    runs: usize,
}

impl Plan<'_> {
    /// Races settings of `solver`, which is one of the study's labels or any solver's name, in at most `most_runs`
    /// runs. A third of the instances is held out to measure the gain. There is no result if it is cancelled.
    ///
    /// # Errors
    /// If the solver has nothing to tune, a stated candidate is invalid, or the runs are too few for one race.
    pub fn tune(&self, solver: &str, most_runs: usize, options: &Options<'_>) -> Result<Option<Tuned>> {
        let (raced, held_out) = split(self);
        let tuned = Tuner { plan: self, options, raced, heats: 0, runs: 0 }.tune(solver, &held_out, most_runs);
        if options.is_cancelled() { Ok(None) } else { tuned.map(Some) }
    }
}

impl Tuner<'_, '_> {
    fn tune(&mut self, name: &str, held_out: &[usize], most_runs: usize) -> Result<Tuned> {
        let study = &self.plan.study;
        let start = study.helped(self.plan.registry, candidates::start(study, name)?);
        let stated = candidates::stated(self.plan, name, &start)?;
        let given = [&start].into_iter().chain(stated.iter().flatten()).cloned().collect_vec();
        self.refusals(&given)?.into_iter().flatten().try_for_each(Err)?;

        let tested = if held_out.is_empty() { self.raced.clone() } else { held_out.to_vec() };
        let test_runs = study.runs.max(LEAST_TEST_RUNS);
        let runs = most_runs.saturating_add(2 * tested.len() * test_runs);
        self.options.tell(Event::Starting { runs, threads: self.plan.threads(self.options) });

        let (mut tried, mut standing) = (vec![start.clone()], vec![start.clone()]);
        let races = if stated.is_some() { 1 } else { RACES };
        for race in 0..races {
            let mut field = stated.clone().map_or_else(|| self.default_field(name, &standing, race == 0), Ok)?;
            field.retain(|choice| !tried.iter().any(|old| candidates::is_same(old, choice)));
            let left = most_runs - self.runs;
            let needed = race::LEAST_HEATS * (field.len() + 1);
            if race == 0 && (field.is_empty() || needed > left) {
                return Err(Error::new(match field.len() {
                    0 => format!("`{name}` has no parameters to vary; list candidates under `tune`"),
                    count => format!("a race of {} settings needs at least {needed} runs: raise --max-runs", count + 1),
                }));
            } else if field.is_empty() || needed > left {
                break;
            }
            tried.extend(field.iter().cloned());
            field.insert(0, standing[0].clone());
            standing = self.race(field, (left / (races - race).min(2)).max(needed))?;
        }
        let winner = standing.swap_remove(0);
        let observations = self.test(&[winner.clone(), start.clone()], &tested, test_runs)?;
        let names = |cases: &[usize]| cases.iter().map(|&case| self.plan.cases[case].source.name.clone()).collect();
        Ok(Tuned {
            gain: Gain::of(&observations)?,
            candidates: tried.len(),
            runs: self.runs,
            raced: names(&self.raced),
            held_out: names(held_out),
            solver: winner,
            start,
        })
    }

    /// The valid settings near the leader of the last race, and the leader with what its runners-up changed.
    fn default_field(&self, name: &str, standing: &[Choice], is_first: bool) -> Result<Vec<Choice>> {
        let (plan, leader) = (self.plan, &standing[0]);
        let run = plan.cases[0].load(plan.registry, &plan.study)?;
        let mut job = run.job(Stop::after(std::time::Duration::ZERO));
        job.cancel = Some(self.options.cancel.clone());
        // Only a result holds the defaults of a problem's own methods.
        let mut field = candidates::around(leader, &run.solve(leader, job)?.solved.parameters);
        field.extend(if is_first { candidates::listed(&plan.study, name) } else { candidates::blends(standing) });
        let judged = self.refusals(&field)?.into_iter().zip(field);
        Ok(candidates::distinct(judged.filter(|(refusal, _)| refusal.is_none()).map(|(_, choice)| choice)))
    }

    /// For each setting, the first reason why it cannot run on some instance.
    fn refusals(&self, field: &[Choice]) -> Result<Vec<Option<Error>>> {
        let mut refusals = vec![None; field.len()];
        for case in &self.plan.cases {
            let run = case.load(self.plan.registry, &self.plan.study)?;
            for (choice, refusal) in field.iter().zip(&mut refusals).filter(|(_, refusal)| refusal.is_none()) {
                *refusal = run.accept(choice, case.stop).err();
            }
        }
        Ok(refusals)
    }

    /// Every setting's record in every heat: by heat, then by setting. A heat is an instance and a number, which with
    /// the `stage` give the seed that all settings share.
    fn hold(&self, stage: &str, heats: &[(usize, usize)], field: &[Choice]) -> Result<Vec<Record>> {
        let entrant = |choice: &Choice| Entrant {
            label: choice.name.clone(),
            method: Method::Named(choice.clone()),
            swept: Swept::default(),
        };
        let entrants = field.iter().map(entrant).collect_vec();
        let trials = heats.iter().flat_map(|&(case, number)| {
            let seed = self.plan.cases[case].seed(self.plan.study.seed, stage, number);
            entrants.iter().map(move |entrant| Trial { case, entrant, number: 0, seed, key: Fingerprint::default() })
        });
        let records = self.plan.make(&trials.collect::<Vec<_>>(), self.options, |_| Ok(()))?;
        if self.options.is_cancelled() { Err(Error::new("cancelled")) } else { Ok(records) }
    }

    /// The winner's and the starting setting's runs, on seeds that no race used.
    fn test(&self, pair: &[Choice; 2], cases: &[usize], runs: usize) -> Result<Vec<Observation>> {
        let mut observations = Vec::new();
        for &position in cases {
            let case = &self.plan.cases[position];
            let records = self.hold("test", &(0..runs).map(|number| (position, number)).collect_vec(), pair)?;
            let frame = Frame::around(records.iter(), case.front_metrics());
            for (record, label) in records.iter().zip(["tuned", "untuned"].iter().cycle()) {
                observations.push(Observation { seconds: None, ..case.observe(label, record, &frame) });
            }
        }
        Ok(observations)
    }
}

/// The instances to race on, and those to hold out. They are drawn, since names often repeat in a cycle.
fn split(Plan { cases, study, .. }: &Plan<'_>) -> (Vec<usize>, Vec<usize>) {
    // One workload on another platform is not unseen, so it goes to one side with all of its platforms.
    let place = |name: &String| Fingerprint::of(&(study.seed, name)).0;
    let workloads =
        cases.iter().map(|case| case.source.workload.clone()).unique().sorted_by_cached_key(place).collect_vec();
    let held_out = &workloads[..(workloads.len() + 1) / 3];
    let (mut raced, held_out): (Vec<_>, _) =
        (0..cases.len()).partition(|&case| !held_out.contains(&cases[case].source.workload));
    raced.sort_by_cached_key(|&case| place(&cases[case].source.name));
    (raced, held_out)
}
