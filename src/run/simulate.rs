//! Plays a run's plans under draws of their runtimes: on request, and to judge what a search has found.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Run, RunResult};
use crate::engine::noise::{LANES, Noises, Simulator};
use crate::engine::tables::Tables;
use crate::error::ensure;
use crate::model::{Metric, Noise, Timeline, VmId, later};
use crate::scenario::{Choice, Scenario, Solved};
use crate::schedule::{Criteria, Dispatch, Plan, Row, Rule, Simulation, Solution, ranks_of};
use crate::search::{Clock, Seed};
use crate::text::{count, duration, figure, share_of_runs};
use crate::{Error, Result};

/// Each draw's figures are kept, which takes about 130 bytes.
const MOST_RUNS: usize = 10_000_000;
/// The nanoseconds, by [`Simulator::effort`], and the most draws: for a result's figures, and for a note on them.
const JUDGING: [usize; 2] = [60_000_000, 10_000];
const NOTING: [usize; 2] = [4_000_000, 1000];
/// The same for each of the deadlines that a heuristic is tried with, and their number.
const CHOOSING: [usize; 2] = [20_000_000, 2000];
const BISECTIONS: usize = 5;
/// The most nanoseconds that a first block of draws may take.
const FEWEST_EFFORT: usize = 200_000_000;
/// The noise that such a note assumes.
const LIKELY_NOISE: Noise = Noise::Uniform(0.2);
/// A plan has missed its confidence if it is short of it by so many standard errors.
const SAMPLING_ERRORS: f64 = 2.0;

/// A plan's figures with and without noise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulated {
    /// Those under the draws.
    pub simulation: Simulation,
    /// Those with the runtimes as stated.
    pub planned: Simulation,
    /// The seed of the draws.
    pub seed: Seed,
    /// What a user should know of how the plan was read.
    pub notes: Vec<String>,
}

/// A plan on the VMs that it names.
struct Playable {
    tables: Tables,
    plan: Plan,
    dispatch: Dispatch,
}

impl Run<'_> {
    /// Plays a plan from anywhere under so many draws of the run's noise. Its launch times and each VM's order stay,
    /// and each task starts as soon as it can. A seed names the same draws for every plan.
    ///
    /// ```
    /// use metasched::prelude::*;
    /// use metasched::scenario::Row;
    ///
    /// let file = "{machines: 1, workload: {tasks: [{name: a, runtime: 10}]}, noise: 30%, constraints: {deadline: 13}}";
    /// let registry = App::new().registry();
    /// let simulated = registry.open(RunFile::parse(file)?)?.simulate(&[Row::new("a", "0")], 1000, Seed(1))?;
    /// assert_eq!(simulated.simulation.on_time, Some(1.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn simulate(&self, rows: &[Row], runs: usize, seed: Seed) -> Result<Simulated> {
        ensure((1..=MOST_RUNS).contains(&runs), format_args!("the runs must number from 1 to {MOST_RUNS}"))?;
        let problem = self.load()?;
        let refusal = || self.info().cannot("be simulated; use `batch` or `workflow`");
        let criteria = problem.criteria().filter(|_| self.info().noise).ok_or_else(refusal)?;
        let checked = problem.check(rows)?;
        let is_fatal = |rule| checked.timeline.is_none() || matches!(rule, Rule::Listing | Rule::Placement);
        if let Some(fault) = checked.violations.iter().find(|fault| is_fatal(fault.rule)) {
            return Err(Error::new(format!("the plan cannot be played: {fault}")));
        }
        let playable = Playable::new(&checked, Some(rows)).ok_or_else(refusal)?;
        let broken = checked.violations.iter().filter(|fault| !fault.rule.is_limit());
        let note = broken.take(1).map(|fault| format!("the plan does not pass `check`, but can be played: {fault}"));
        let tasks = playable.tables.instance.tasks();
        Ok(Simulated {
            simulation: playable.simulate(&Noises::new(tasks, self.input().goal.noise), criteria, runs, seed),
            planned: playable.simulate(&Noises::none(tasks.len()), criteria, 1, seed),
            seed,
            notes: note.collect(),
        })
    }

    /// For a plan that keeps a deadline with the runtimes as stated: how often it would if they varied a little, and
    /// how to plan for that. It takes a few milliseconds, or one more play of a large plan.
    pub fn caution(&self, result: &RunResult) -> Option<String> {
        let (goal, solution) = (&result.goal, &result.solved.solution);
        let is_exposed = self.info().noise && goal.noise.is_none() && goal.confidence.is_none();
        goal.deadline.filter(|_| is_exposed && solution.is_feasible())?;
        let (mut playable, instance) = (Playable::new(solution, None)?, self.input().instance().ok()?);
        let criteria = Criteria::new(goal, &self.info(), instance.hardware(), instance.tasks()).ok()?;
        if playable.tables.contended && playable.runs(NOTING) < 5 * LANES && !playable.dispatch.is_executor() {
            playable.tables = playable.tables.as_played(&playable.plan);
        }
        let noises = Noises::new(instance.tasks(), Some(LIKELY_NOISE));
        let simulation = playable.simulate(&noises, &criteria, playable.runs(NOTING), Seed(result.seed));
        Some(format!(
            "if runtimes varied by 20%, this plan would be on time in {} of {}; to plan for that, add --noise 20%",
            share_of_runs(simulation.on_time?),
            count(simulation.runs, "run"),
        ))
    }

    /// Where a heuristic's plan misses the confidence, its plan for the latest deadline that bisection finds to keep it.
    pub(super) fn with_margin(
        &self,
        problem: &dyn Scenario,
        solver: &Choice,
        own: &Solution,
        clock: &Clock,
        seed: Seed,
    ) -> Option<Solution> {
        let (goal, criteria) = (&self.input().goal, problem.criteria().filter(|criteria| criteria.objectives() == 1)?);
        let (confidence, deadline) = goal.confidence.zip(goal.deadline)?;
        let holds = |solution: &Solution| {
            let playable = Playable::new(solution, None)?;
            let (noises, runs) = (Noises::new(playable.tables.instance.tasks(), goal.noise), playable.runs(CHOOSING));
            let kept = playable.simulate(&noises, criteria, runs, seed.stream(u64::MAX)).within_limits?;
            Some(kept >= (confidence + standard_error(confidence, runs)).min(1.0))
        };
        (self.info().has_heuristic(&solver.name) && !clock.is_past(1.0) && !holds(own)?).then_some(())?;
        let (mut shares, mut found) = ([0.4, 1.0], None);
        for _ in (0..BISECTIONS).take_while(|_| !clock.is_past(1.0)) {
            let share = (shares[0] + shares[1]) / 2.0;
            let mut solution = self.aiming_at(share * deadline, solver).ok()?.solution;
            solution.violations.retain(|fault| fault.rule != Rule::Deadline);
            let is_timely = solution.metric(Metric::MAKESPAN.name)? <= deadline && holds(&solution)?;
            shares[usize::from(!is_timely)] = share;
            if is_timely && solution.is_feasible() {
                solution.score.violation = 0.0;
                solution.notes.push(format!("to allow for the noise, it aimed at {}", duration(share * deadline)));
                found = Some(solution);
            }
        }
        found
    }

    /// Checks a schedule and, where runtimes vary, judges it by draws.
    pub(crate) fn score(&self, problem: &dyn Scenario, rows: &[Row], seed: Seed) -> Result<Solution> {
        let mut solution = problem.check(rows)?;
        if self.input().goal.confidence.is_some() {
            // The order of tasks that start together is part of the plan.
            let rank_of: HashMap<&str, usize> = rows.iter().map(|row| &*row.task).zip(0..).collect();
            let own = solution.schedule.rows().into_iter();
            solution.schedule = own.sorted_by_cached_key(|row| rank_of.get(&*row.task).copied()).collect();
            self.judge(problem, &mut solution, 1, seed);
        }
        Ok(solution)
    }

    /// Where runtimes vary, takes the figures of what was found from draws that the search never saw.
    pub(super) fn judge_solved(&self, problem: &dyn Scenario, solved: &mut Solved, seed: Seed) {
        if self.input().goal.confidence.is_none() {
            return;
        }
        self.judge(problem, &mut solved.solution, 1, seed);
        let mut front = std::mem::take(&mut solved.front);
        let among = front.len();
        front.iter_mut().for_each(|point| _ = self.judge(problem, point, among, seed));
        solved.extend_front(front);
    }

    /// Puts the means in place of a solution's objectives. It shares the effort with those that it is `among`.
    fn judge(&self, problem: &dyn Scenario, solution: &mut Solution, among: usize, seed: Seed) -> Option<()> {
        let (goal, criteria) = (&self.input().goal, problem.criteria()?);
        let (confidence, playable) = (goal.confidence?, Playable::new(solution, None)?);
        let noises = Noises::new(playable.tables.instance.tasks(), goal.noise);
        let runs = playable.runs([JUDGING[0] / among.isqrt(), JUDGING[1]]);
        let simulation = playable.simulate(&noises, criteria, runs, seed);
        let mean = |metric: Metric| simulation.metrics.get(metric.name).map_or(f64::NAN, |spread| spread.mean);
        solution.score = criteria.mean_score(mean).violating(solution.score.violation);
        solution.objective = Some(criteria.sense().orient(solution.score.value()));
        let error = standard_error(confidence, runs);
        if let Some(kept) = simulation.within_limits.filter(|&kept| kept < confidence - SAMPLING_ERRORS * error) {
            let (held, wanted) = (share_of_runs(kept), figure(100.0 * confidence));
            let fault = format!("the limits hold in {held} of {runs} runs, short of the confidence of {wanted}%");
            solution.violations.push(Rule::Confidence.broken(fault));
            solution.score.violation += confidence - kept;
        }
        solution.simulation = Some(simulation);
        Some(())
    }
}

fn standard_error(share: f64, runs: usize) -> f64 {
    (share * (1.0 - share) / runs as f64).sqrt()
}

impl Playable {
    /// A solution's tasks by their priorities, or else by their starts. Those that start together stay as the `rows`,
    /// or else its own, list them.
    fn new(solution: &Solution, rows: Option<&[Row]>) -> Option<Self> {
        let ((instance, timeline), dispatch) = (solution.timeline.as_ref()?, solution.dispatch);
        let index_of: HashMap<&str, usize> =
            instance.tasks().iter().map(|task| task.name.trim_end()).zip(0..).collect();
        let (mut ranks, mut listed) = (vec![0; timeline.slots.len()], 0..);
        let note = |row: &Row| {
            index_of
                .get(row.task.trim_end())
                .zip(listed.next())
                .into_iter()
                .for_each(|(&task, rank)| ranks[task] = rank);
        };
        match rows {
            Some(rows) => rows.iter().for_each(note),
            None => solution.schedule.for_each(note),
        }
        let start = |task: usize| later(timeline.slots[task].start, 0.0).to_bits();
        let order = match solution.dispatch {
            Dispatch::Priority => {
                let ranks = ranks_of(instance, &solution.schedule.rows()).ok()?;
                (0..ranks.len() as u32).sorted_by_key(|&task| ranks[task as usize]).collect()
            }
            _ => instance.graph().order_by(|task| (start(task), ranks[task])),
        };
        let plan = Plan::new(order, timeline.slots.iter().map(|slot| slot.vm as VmId).collect());
        let launches = Timeline::clone(timeline).launched(instance).launches;
        Some(Self { tables: Tables::new(instance), plan: Plan { launches, ..plan }, dispatch })
    }

    /// The draws that fit in so many nanoseconds, up to the `most`.
    fn runs(&self, [effort, most]: [usize; 2]) -> usize {
        (effort / Simulator::effort(&self.tables, self.dispatch, true) / LANES * LANES).clamp(self.fewest_runs(), most)
    }

    /// Even a large plan gets a block, unless each of its draws is played on its own.
    fn fewest_runs(&self) -> usize {
        (FEWEST_EFFORT / Simulator::effort(&self.tables, self.dispatch, true)).clamp(2, LANES)
    }

    fn simulate(&self, noises: &Noises, criteria: &Criteria, runs: usize, seed: Seed) -> Simulation {
        let (mut simulator, mut factors) = (Simulator::new(&self.tables, &self.plan, self.dispatch), Vec::new());
        for block in 0..runs.div_ceil(LANES) {
            factors.clear();
            factors.extend(noises.draw(seed, block));
            simulator.play(&factors, LANES.min(runs - block * LANES));
        }
        Simulation::of(&simulator.samples, criteria)
    }
}
