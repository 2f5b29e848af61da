//! The problem as files and the program meet it.

use serde_json::json;

use super::measure::{Ledger, METRICS};
use super::policies::{Chosen, Menu};
use super::{Parameters, Rule, Smpia, auto, generate, traffic};
use crate::error::ensure;
use crate::scenario::{Catalogue, Choice, Info, Input, NamedProblem, Scenario, Solved};
use crate::schedule::{Criteria, Row, Solution};
use crate::search::{Clock, Progress, Score, Settings, StoppedBy};
use crate::{Error, Result};

/// After Ctrl-C, the seconds for which a simulation may go on without search, to leave a whole schedule.
const GRACE: f64 = 3.0;
const TICK: f64 = 0.05;

impl Smpia {
    pub(crate) const INFO: Info = Info {
        objective: "ms",
        metrics: &METRICS,
        heuristics: &[
            (Rule::Greedy.name(), "binds each flow to the least loaded VM"),
            (Rule::MaxMin.name(), "binds the largest flow first, by load over speed"),
            (Rule::MinMin.name(), "binds the smallest flow first, by estimated run time"),
            ("smpia", "a base policy, with migration by rank tables and roulette"),
            ("mct", "sends each ready flow to its earliest finish"),
        ],
        seeded: &["smpia"],
        workload_key: Some("transactions"),
        workload_files: traffic::files,
        template: Some(include_str!("template.yaml")),
        ..Info::new("smpia", "online scheduling with migration, queues and outages (Mokhtari et al.)")
    };

    pub(crate) fn named() -> NamedProblem {
        let load = |parameters: &Parameters, input: &Input| match &input.own_workload {
            Some(workload) => Self::transactions(workload, input.hardware()?, parameters, &input.goal),
            None => Self::with(input.instance()?.clone(), parameters, &input.goal),
        };
        NamedProblem::of_scenario(Self::INFO, load).generating(generate::run_file)
    }

    fn menu<'a>(&self, catalogue: &'a Catalogue, settings: &'a Settings<'a>) -> Menu<'a> {
        Menu { catalogue, settings, window_evaluations: self.window_evaluations }
    }
}

impl Scenario for Smpia {
    fn criteria(&self) -> Option<&Criteria> {
        Some(&self.criteria)
    }

    fn accept(&self, solver: &Choice, catalogue: &Catalogue, settings: Settings<'_>) -> Result<()> {
        self.menu(catalogue, &settings).choose(solver).map(drop)
    }

    fn solve(
        &self,
        solver: &Choice,
        catalogue: &Catalogue,
        settings: Settings<'_>,
        start: Option<&[Row]>,
    ) -> Result<Solved> {
        ensure(start.is_none(), "problem `smpia` cannot use a warm start: a policy knows only what has arrived")?;
        let (menu, is_auto) = (self.menu(catalogue, &settings), solver.name == "auto");
        let parameters = menu.choose(solver)?.parameters;
        let candidates = if is_auto { auto::candidates(self, solver) } else { vec![solver.clone()] };
        let mut watch = Watch::new(&settings, candidates.len() * self.flows());
        let (mut best, mut searched): (Option<(Solution, &Choice)>, u64) = (None, 0);
        for candidate in &candidates {
            if best.is_some() && watch.clock.is_cancelled() {
                break;
            }
            let Chosen { mut policy, .. } = menu.choose(candidate)?;
            let solution = self
                .run_while(&mut *policy, settings.seed, settings.read_in_full, &mut |ledger| watch.goes_on(ledger))?;
            (searched, watch.played) = (searched + policy.evaluations(), watch.played + self.flows());
            if watch.best.is_none_or(|best| solution.score < best) {
                watch.best = Some(solution.score);
                best = Some((solution, candidate));
            }
        }
        let (mut solution, winner) = best.ok_or_else(|| Error::new("no policy ran"))?;
        if is_auto {
            solution.notes.push(format!("the best of {} policies is {}", candidates.len(), auto::describe(winner)));
            solution.details.insert("policy".to_owned(), json!(winner));
        } else if searched > 0 && settings.stop.evaluations.is_some() {
            solution.notes.push("a simulation runs to its end; `window_evaluations` sets its search budget".to_owned());
        }
        let stopped_by = if watch.clock.is_cancelled() { StoppedBy::Interrupt } else { StoppedBy::Done };
        let evaluations = searched.max(1);
        Ok(Solved { parameters, evaluations, stopped_by, ..Solved::direct(solution, watch.clock.seconds()) })
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        Smpia::check(self, rows)
    }
}

/// Reports progress, and ends a simulation that is interrupted or can no longer win.
struct Watch<'a> {
    settings: &'a Settings<'a>,
    clock: Clock,
    /// The flows of all simulations, and of those that are over.
    flows: usize,
    played: usize,
    best: Option<Score>,
    ticked_at: f64,
    interrupted_at: Option<f64>,
}

impl<'a> Watch<'a> {
    fn new(settings: &'a Settings<'a>, flows: usize) -> Self {
        Self {
            settings,
            clock: Clock::start(settings),
            flows,
            played: 0,
            best: None,
            ticked_at: 0.0,
            interrupted_at: None,
        }
    }

    fn goes_on(&mut self, ledger: &Ledger<'_>) -> bool {
        let seconds = self.clock.seconds();
        if let Some(observer) = self.settings.observer.filter(|_| seconds >= self.ticked_at + TICK) {
            let (flows, best) = (self.played + ledger.finished(), self.best.unwrap_or_else(|| ledger.floor()));
            let fraction = Some(flows as f64 / self.flows as f64);
            observer.tick(&Progress { island: 0, evaluations: flows as u64, seconds, fraction, best });
            self.ticked_at = seconds;
        }
        if self.clock.is_cancelled() {
            return self.best.is_none() && seconds < *self.interrupted_at.get_or_insert(seconds) + GRACE;
        }
        !self.best.is_some_and(|best| best.is_feasible() && ledger.floor() > best)
    }
}
