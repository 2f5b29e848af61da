//! The problem as solvers see it.

use std::sync::Arc;

use super::cursor::LayeredCursor;
use super::genes::Genes;
use super::model::Model;
use super::{Method, Parameters, Placement, Terms, race, starts, tevm};
use crate::Result;
use crate::encodings::Assignment;
use crate::error::ensure;
use crate::model::{Hardware, Metric, Metrics, Timeline, Workload};
use crate::scenario::Definition;
use crate::schedule::{Criteria, Goal};
use crate::search::{Cursor, Encoding, Guide, Preparation, Problem, Recipe, Score};

/// The share of a search's time after which no heuristic is waited for.
const HEURISTICS_SHARE: f64 = 0.6;
/// The most threads or VMs on a shortlist.
const LISTED: usize = 64;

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
    pub(super) model: Arc<Model>,
    pub(super) genes: Arc<Genes>,
    pub(super) criteria: Criteria,
    pub(super) needs: Needs,
}

/// What the goal makes an evaluation work out, besides Time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    pub timeline: bool,
    pub preference: bool,
    /// Whether the objective is anything but Time.
    pub other_terms: bool,
}

impl Layered {
    /// The least Time, with the default parameters.
    pub fn new(workload: &Workload, hardware: &Hardware) -> Result<Self> {
        Self::with_goal(workload, hardware, Parameters::default(), &Goal::default())
    }

    /// Any parameters and goal. The hardware needs only hosts; where it has none, its VMs stand for them.
    pub fn with_goal(workload: &Workload, hardware: &Hardware, parameters: Parameters, goal: &Goal) -> Result<Self> {
        let model = Model::new(workload, hardware, parameters)?;
        let criteria = Criteria::new(goal, &Self::INFO, &Hardware::default(), &workload.tasks)?;
        let is_priced = criteria.uses(Metric::COST) || criteria.uses(Metric::ENERGY);
        ensure(
            !is_priced,
            "problem `layered` has no `cost` or `energy`: the VMs that it forms have no price or watts",
        )?;
        let most_parallel = 1.0 - model.critical_path() / model.total_runtime.max(f64::MIN_POSITIVE);
        let least_preference = parameters.preference([1.0, most_parallel, most_parallel, most_parallel]);
        let needs = Needs {
            timeline: Metrics::ALL.into_iter().any(|metric| criteria.uses(metric)),
            preference: parameters.f0 > least_preference
                || criteria.weights().any(|(metric, _)| metric.name == "preference"),
            other_terms: !criteria.weights().map(|(metric, weight)| (metric.name, weight)).eq([("time", 1.0)]),
        };
        Ok(Self { genes: Arc::new(Genes::new(&model)), model: Arc::new(model), criteria, needs })
    }

    /// Where a genome puts each unit.
    pub fn placement(&self, genome: &[u16]) -> Placement {
        self.genes.decode(&self.model, genome).renumbered()
    }

    /// The genome of a placement.
    pub fn genome(&self, placement: Placement) -> Vec<u16> {
        self.genes.encode(&self.model, placement)
    }

    /// A placement's Time, term by term and layer by layer.
    pub fn terms(&self, placement: &Placement) -> Terms {
        Terms::of(&self.model, placement)
    }

    /// When TEVM runs each unit. A slot's `vm` is an index into the hosts.
    pub fn timeline(&self, placement: &Placement) -> Timeline {
        tevm::timeline(&self.model, placement)
    }

    pub(super) fn rate(&self, placement: &Placement) -> Score {
        let terms = self.terms(placement);
        let shared = self.needs.timeline.then(|| self.timeline(placement).metrics(&self.model.instance));
        let score = self.criteria.score(&shared.unwrap_or_default(), &terms.metrics());
        score.violating(score.violation + self.model.parameters.violation(terms.preference))
    }
}

impl Problem for Layered {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.genes.encoding
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        self.rate(&self.genes.decode(&self.model, genome))
    }

    fn objectives(&self) -> usize {
        self.criteria.objectives()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        if preparation.wants_start() && preparation.guide() == Guide::Problem {
            starts::offer(self, preparation);
        }
        // No placement has a higher preference than one thread.
        preparation.start(|| Some(vec![0; self.encoding().decisions()]));
        let (clock, mut cores) = (preparation.clock(), None);
        for method in Method::ALL {
            let give_up = || clock.is_past(HEURISTICS_SHARE);
            preparation.heuristic(method.name(), || Some(self.genome(method.attempt(self, &mut cores, &give_up)?)));
        }
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        LayeredCursor::new(self, start, guide)
    }

    /// Starts number their threads and VMs from 0, and have no use for more of them than there are cores.
    fn shortlist(&self, decision: usize, rated: &mut Vec<(u32, f64)>) {
        let cores = self.model.instance.hardware().cores();
        if decision < self.genes.of_vm(0) && cores <= LISTED as u64 {
            rated.extend((0..self.genes.slots.min(cores as usize) as u32).map(|option| (option, 1.0)));
        }
    }

    fn recipe(&self) -> Option<Recipe<Self>> {
        Some(race::race)
    }
}
