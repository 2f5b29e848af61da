//! The problem, and one run of a policy on it.

use std::sync::Arc;

use super::conditions::Conditions;
use super::measure::{NAMED_FLOWS, Statistics};
use super::rows::{self, Finished};
use super::simulator::Simulator;
use super::traffic::Traffic;
use super::{Parameters, Policy};
use crate::Result;
use crate::document::Node;
use crate::error::ensure;
use crate::model::units::Count;
use crate::model::{Hardware, Instance, Workload};
use crate::schedule::{Criteria, Goal, Solution};
use crate::search::Seed;

/// The instants between two calls of a run's monitor.
const POLL_EVERY: u64 = 256;

/// Work that arrives over time, on VMs with queues and outages.
///
/// ```
/// use metasched::model::{Hardware, Task, Vm, Workload};
/// use metasched::problems::smpia::{Migration, Rule, Smpia};
/// use metasched::search::Seed;
///
/// let hardware = Hardware::of([Vm::new("slow", 1000.0), Vm::new("fast", 4000.0)]);
/// let problem = Smpia::new(&Workload::of([Task::new("a", 8000.0)]), &hardware)?;
/// assert_eq!(problem.run(&mut Rule::Greedy, Seed(1))?.metric("ms"), Some(8.0));
///
/// let mut smpia = Migration::new(Box::new(Rule::Greedy), Migration::PROBES);
/// assert_eq!(problem.run(&mut smpia, Seed(1))?.metric("ms"), Some(2.0));
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Smpia {
    pub(super) traffic: Arc<Traffic>,
    pub(super) conditions: Arc<Conditions>,
    pub(super) criteria: Criteria,
    pub(super) window_evaluations: Option<Count>,
}

impl Smpia {
    /// Plays a workload by its release times, with no faults.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        let instance = Instance::new(workload.clone(), hardware.clone())?;
        Self::with(Arc::new(instance), &Parameters::default(), &Goal::default())
    }

    /// Plays an instance by its release times.
    pub fn with(instance: Arc<Instance>, parameters: &Parameters, goal: &Goal) -> Result<Self> {
        Self::of(Traffic::of_tasks(instance), parameters, goal)
    }

    /// Plays a `workload` of the form `{transactions: ...}`, as a run file gives it.
    pub fn transactions(workload: &Node, hardware: &Hardware, parameters: &Parameters, goal: &Goal) -> Result<Self> {
        Self::of(Traffic::read(workload, hardware)?, parameters, goal)
    }

    fn of(traffic: Traffic, parameters: &Parameters, goal: &Goal) -> Result<Self> {
        traffic.instance.require_no_lags("smpia")?;
        let (instance, window_evaluations) = (&traffic.instance, parameters.window_evaluations);
        let criteria = Criteria::new(goal, &Self::INFO, instance.hardware(), instance.tasks())?;
        let require = |holds, why: String| ensure(holds, why).map_err(|error| error.at(&goal.place));
        require(
            criteria.objectives() == 1,
            "problem `smpia` takes one objective or a weighted mix, not a front".into(),
        )?;
        for (size, flows) in ["small", "big"].into_iter().zip(traffic.flows) {
            let is_needed = criteria.weights().any(|(metric, _)| metric.name.ends_with(size));
            require(flows > 0 || !is_needed, format!("the objective needs {size} transactions, and there are none"))?;
        }
        ensure(window_evaluations != Some(Count(0)), "`window_evaluations` must be at least 1")?;
        let conditions = Arc::new(Conditions::new(parameters, instance.vms())?);
        Ok(Self { traffic: Arc::new(traffic), conditions, criteria, window_evaluations })
    }

    /// The number of flows, repeats included.
    pub fn flows(&self) -> usize {
        self.traffic.total_flows()
    }

    /// Simulates a policy to the end. The solution's rows, in order of finish, are made only when they are read.
    pub fn run(&self, policy: &mut dyn Policy, seed: Seed) -> Result<Solution> {
        self.run_while(policy, seed, false, &mut |_| true)
    }

    /// The same, but it ends early, with flows unfinished, once `goes_on` says no. Where the rows will be read,
    /// it keeps the timeline, which is quicker than playing the run again.
    pub(super) fn run_while(
        &self,
        policy: &mut dyn Policy,
        seed: Seed,
        reads_rows: bool,
        goes_on: &mut dyn FnMut(&Statistics<'_>) -> bool,
    ) -> Result<Solution> {
        let mut simulator = Simulator::new(self, policy, seed);
        let mut statistics = Statistics::new(&self.traffic, &self.criteria);
        let keeps_timeline = reads_rows && self.flows() <= rows::MOST_KEPT;
        let mut timeline = Vec::with_capacity(if keeps_timeline { self.flows() } else { 0 });
        simulator.decisions = (!keeps_timeline).then(Default::default);
        let (mut instants, mut is_cut_short) = (0, false);
        while !is_cut_short
            && simulator.step(&mut |flow, slot| {
                statistics.add(flow, slot);
                timeline.extend(keeps_timeline.then(|| Finished::of(flow, slot)));
            })?
        {
            instants += 1;
            is_cut_short = instants % POLL_EVERY == 0 && !goes_on(&statistics);
        }
        let unfinished = self.flows() - statistics.finished();
        let mut solution = statistics.close();
        if unfinished > 0 {
            let cause = if is_cut_short { "were unfinished when the run was interrupted" } else { "can never finish" };
            let mut violations = vec![format!("{unfinished} of {} flows {cause}", self.flows())];
            violations.extend(simulator.stranded().take(if is_cut_short { 0 } else { NAMED_FLOWS }));
            solution = incomplete(solution, unfinished).violating(violations);
        }
        solution.notes.extend_from_slice(&self.traffic.notes);
        solution.details.insert("flows".to_owned(), self.flows().into());
        solution.schedule = match simulator.decisions {
            Some(decisions) => rows::replayed(self.clone(), decisions, instants),
            None => rows::kept(self.clone(), timeline),
        };
        Ok(solution)
    }
}

/// Leaving flows undone flatters every metric, so such a run has no objective and loses to any whole one.
fn incomplete(mut solution: Solution, unfinished: usize) -> Solution {
    const PER_FLOW: f64 = 1e100;
    solution.score.violation += PER_FLOW * unfinished as f64;
    solution.objective = None;
    solution.notes.push("the metrics cover only the flows that finished".to_owned());
    solution
}
