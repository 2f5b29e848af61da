//! The feature model on its hosts.

use std::cmp::Reverse;
use std::sync::Arc;

use super::genes::Genes;
use super::{Location, Parameters};
use crate::Result;
use crate::engine::ranks;
use crate::engine::tables::{Direction, Tables};
use crate::error::ensure;
use crate::model::{Edge, Hardware, Host, Instance, Metric, Metrics, REFERENCE_MIPS, Rules, Task, Vm, Workload};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::Score;

/// Units to be gathered into threads, threads into VMs, and VMs onto hosts.
///
/// ```
/// use metasched::model::{Edge, Hardware, Task, Workload};
/// use metasched::problems::layered::Layered;
/// use metasched::search::{Seed, Solver, Stop};
/// use metasched::solvers::Auto;
///
/// let mut workload = Workload::of(["a", "b", "c", "d"].map(|name| Task::timed(name, 10.0)));
/// workload.edges = vec![Edge::new(0, 1, 0.5), Edge::new(2, 3, 0.5)];
/// let problem = Layered::new(&workload, &Hardware::uniform(2))?;
///
/// let outcome = Auto::default().solve(&problem, Stop::evaluations(1000), Seed(1));
/// let terms = problem.terms(&problem.placement(&outcome.best));
/// assert_eq!((terms.layers[1].entities, terms.computation_time), (2, 20.0));
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layered {
    /// The workload on one stand-in VM for each host, which has the host's name and cores.
    pub(super) instance: Arc<Instance>,
    pub(super) parameters: Parameters,
    pub(super) runtimes: Vec<f64>,
    pub(super) total_runtime: f64,
    /// The longest path from each unit's start to the end of the graph.
    pub(super) levels: Vec<f64>,
    /// The units by falling level. Ties go to the earlier listed, but never to a child before its parent.
    pub(super) order: Vec<u32>,
    /// Each unit's position in that order.
    pub(super) positions: Vec<u32>,
    /// Whether the hardware lists VMs, which a placement has no use for.
    pub(super) has_listed_vms: bool,
    pub(super) genes: Genes,
    pub(super) criteria: Criteria,
    /// What the goal makes an evaluation work out: the timeline, the preference, and any objective but Time.
    pub(super) needs_timeline: bool,
    pub(super) needs_preference: bool,
    pub(super) needs_terms: bool,
}

impl Layered {
    /// The least Time, with the default parameters.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        Self::with_goal(workload, hardware, Parameters::default(), &Goal::default())
    }

    /// Any parameters and goal. The hardware needs only hosts; where it has none, its VMs stand for them.
    pub fn with_goal(workload: &Workload, hardware: &Hardware, parameters: Parameters, goal: &Goal) -> Result<Self> {
        parameters.validate()?;
        workload.tasks.iter().try_for_each(check_unit)?;
        let instance = Arc::new(Instance::new(workload.clone(), stand_ins(hardware))?.under(Rules::Format1));
        instance.require_no_lags("layered")?;
        let criteria = Criteria::new(goal, &Self::INFO, &Hardware::default(), &workload.tasks)?;
        let is_priced = criteria.uses(Metric::COST) || criteria.uses(Metric::ENERGY);
        ensure(
            !is_priced,
            "problem `layered` has no `cost` or `energy`: the VMs that it forms have no price or watts",
        )?;
        let runtimes: Vec<f64> = (0..workload.tasks.len()).map(|unit| instance.duration(unit, 0).abs()).collect();
        let levels = ranks::levels(&Tables::new(&instance), Direction::Forward, &runtimes, |_| 0.0);
        // Levels are not negative, so they order as their bits do.
        let order = instance.graph().order_by(|unit| Reverse(levels[unit].to_bits()));
        let mut positions = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&unit, position)| positions[unit as usize] = position);
        let total_runtime: f64 = runtimes.iter().sum();
        let most_parallel = 1.0 - levels[order[0] as usize] / total_runtime.max(f64::MIN_POSITIVE);
        let least_preference = parameters.preference([1.0, most_parallel, most_parallel, most_parallel]);
        let weights = || criteria.weights().map(|(metric, weight)| (metric.name, weight));
        Ok(Self {
            needs_timeline: Metrics::ALL.iter().any(|&metric| criteria.uses(metric)),
            needs_preference: parameters.f0 > least_preference || weights().any(|(name, _)| name == "preference"),
            needs_terms: !weights().eq([("time", 1.0)]),
            has_listed_vms: !hardware.vms.is_empty(),
            genes: Genes::new(&instance, &order, &positions, &runtimes, &levels),
            instance,
            parameters,
            runtimes,
            total_runtime,
            levels,
            order,
            positions,
            criteria,
        })
    }

    pub(super) fn rate(&self, placement: &[Location]) -> Score {
        let terms = self.terms(placement);
        let shared = self.needs_timeline.then(|| self.timeline(placement).metrics_of_tasks(&self.instance));
        let score = self.criteria.score(&shared.unwrap_or_default(), &terms.metrics());
        score.violating(score.violation + self.parameters.violation(terms.preference))
    }

    pub(super) fn units(&self) -> usize {
        self.runtimes.len()
    }

    /// The hosts, each as a VM with all its cores.
    #[inline]
    pub(super) fn hosts(&self) -> &[Vm] {
        self.instance.vms()
    }

    pub(super) fn flows(&self) -> &[Edge] {
        &self.instance.workload().edges
    }

    /// The longest path through the graph.
    #[inline]
    pub(super) fn critical_path(&self) -> f64 {
        self.levels[self.order[0] as usize]
    }

    /// The hosts, those with the most cores first.
    pub(super) fn hosts_by_size(&self) -> Vec<u32> {
        let mut hosts: Vec<u32> = (0..self.hosts().len() as u32).collect();
        hosts.sort_by_key(|&host| Reverse(self.hosts()[host as usize].cores));
        hosts
    }
}

fn check_unit(task: &Task) -> Result<()> {
    let ignored = [
        (task.times.is_some(), "`times`"),
        (task.vms.is_some(), "`vms`"),
        (task.cores > 1, "several cores"),
        (task.release > 0.0, "a release time"),
    ];
    match ignored.iter().find(|(has, _)| *has) {
        Some((_, what)) => {
            Err(task.error(format_args!("has {what}, which problem `layered` would ignore; use `workflow`")))
        }
        None => Ok(()),
    }
}

/// Where the hardware lists no hosts, each of its VMs has one of its own.
fn stand_ins(hardware: &Hardware) -> Hardware {
    let own_host =
        |vm: &Vm| Host { name: vm.name.clone(), datacenter: String::new(), cpus: 1, cores_per_cpu: vm.cores };
    let hosts =
        if hardware.hosts.is_empty() { hardware.vms.iter().map(own_host).collect() } else { hardware.hosts.clone() };
    let stand_in = |(index, host): (usize, &Host)| Vm {
        host: Some(index),
        cores: u32::try_from(host.cores()).unwrap_or(u32::MAX),
        ..Vm::new(&host.name, REFERENCE_MIPS)
    };
    Hardware {
        vms: hosts.iter().enumerate().map(stand_in).collect(),
        hosts,
        network: hardware.network,
        billing: None,
        minimum_billing: hardware.minimum_billing,
        ..Hardware::default()
    }
}
