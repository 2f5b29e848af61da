//! The problem as files and the program meet it.

use serde_json::json;

use super::measure::{METRICS, Statistics};
use super::policies::{ConfiguredPolicy, PolicyFactory};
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
            Rule::LISTED[0],
            Rule::LISTED[1],
            Rule::LISTED[2],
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

    fn factory<'a>(&self, catalogue: &'a Catalogue, settings: &'a Settings<'a>) -> PolicyFactory<'a> {
        PolicyFactory { catalogue, settings, window_evaluations: self.window_evaluations }
    }
}

impl Scenario for Smpia {
    fn criteria(&self) -> Option<&Criteria> {
        Some(&self.criteria)
    }

    fn accept(&self, solver: &Choice, catalogue: &Catalogue, settings: Settings<'_>) -> Result<()> {
        self.factory(catalogue, &settings).choose(solver).map(drop)
    }

    fn solve(
        &self,
        solver: &Choice,
        catalogue: &Catalogue,
        settings: Settings<'_>,
        start: Option<&[Row]>,
    ) -> Result<Solved> {
        ensure(start.is_none(), "problem `smpia` cannot use a warm start: a policy knows only what has arrived")?;
        let (factory, is_auto) = (self.factory(catalogue, &settings), solver.name == "auto");
        let parameters = factory.choose(solver)?.parameters;
        let candidates = if is_auto { auto::candidates(self, solver) } else { vec![solver.clone()] };
        let (clock, flows) = (Clock::start(&settings), candidates.len() * self.flows());
        let mut monitor =
            Monitor { settings: &settings, clock, flows, played: 0, best: None, ticked_at: 0.0, interrupted_at: None };
        let (mut best, mut searched): (Option<(Solution, &Choice)>, u64) = (None, 0);
        let mut help = None;
        for candidate in &candidates {
            if best.is_some() && monitor.clock.is_cancelled() {
                break;
            }
            let ConfiguredPolicy { mut policy, .. } = factory.choose(candidate)?;
            let solution = self.run_while(&mut *policy, settings.seed, settings.read_in_full, &mut |statistics| {
                monitor.goes_on(statistics)
            })?;
            help = help.or(policy.help());
            (searched, monitor.played) = (searched + policy.evaluations(), monitor.played + self.flows());
            if monitor.best.is_none_or(|best| solution.score < best) {
                monitor.best = Some(solution.score);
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
        let stopped_by = if monitor.clock.is_cancelled() { StoppedBy::Interrupt } else { StoppedBy::Done };
        let (evaluations, (init, guide)) = (searched.max(1), help.unzip());
        Ok(Solved {
            parameters,
            evaluations,
            stopped_by,
            init,
            guide,
            ..Solved::direct(solution, monitor.clock.seconds())
        })
    }

    fn check(&self, rows: &[Row]) -> Result<Solution> {
        Smpia::check(self, rows)
    }
}

/// Reports progress, and ends a simulation that is interrupted or can no longer win.
struct Monitor<'a> {
    settings: &'a Settings<'a>,
    clock: Clock,
    /// The flows of all simulations, and of those that are over.
    flows: usize,
    played: usize,
    best: Option<Score>,
    ticked_at: f64,
    interrupted_at: Option<f64>,
}

impl Monitor<'_> {
    fn goes_on(&mut self, statistics: &Statistics<'_>) -> bool {
        let seconds = self.clock.seconds();
        if let Some(observer) = self.settings.observer.filter(|_| seconds >= self.ticked_at + TICK) {
            let (flows, best) = (self.played + statistics.finished(), self.best.unwrap_or_else(|| statistics.floor()));
            let fraction = Some(flows as f64 / self.flows as f64);
            observer.tick(&Progress { island: 0, evaluations: flows as u64, seconds, fraction, best });
            self.ticked_at = seconds;
        }
        if self.clock.is_cancelled() {
            return self.best.is_none() && seconds < *self.interrupted_at.get_or_insert(seconds) + GRACE;
        }
        !self.best.is_some_and(|best| best.is_feasible() && statistics.floor() > best)
    }
}
