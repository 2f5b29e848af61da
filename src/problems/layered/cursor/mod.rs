//! Prices a move from the threads and flows that it touches. The span, which is the dear part, is
//! measured last, and only for as long as the move can still be accepted.

mod groups;
mod proposal;
mod span;
mod state;

use groups::{Group, Groups};
use span::Spans;
use state::State;

use super::{Layered, Parameters};
use crate::encodings::{Assignment, Reassign};
use crate::model::{Metrics, later};
use crate::search::{Cursor, Encoding, Guide, Problem, Rng, Score};

pub(super) struct LayeredCursor<'a> {
    problem: &'a Layered,
    guided: bool,
    state: State<'a>,
    /// Scratch, filled anew for each trial.
    vms: Groups,
    hosts: Groups,
    spans: Spans,
    score: Score,
    /// The move whose finishes `spans` has on trial, and its score.
    priced: Option<(Reassign, Score)>,
}

impl<'a> LayeredCursor<'a> {
    pub fn new(problem: &'a Layered, genome: Vec<u16>, guide: Guide) -> Self {
        let (genes, hosts) = (&problem.genes, problem.hosts().len());
        let mut cursor = Self {
            problem,
            guided: guide == Guide::Problem,
            state: State::new(genes, genome, problem.parameters.com.0),
            vms: Groups::new(genes.slots),
            hosts: Groups::new(hosts),
            spans: Spans::new(genes.units(), genes.slots.max(hosts)),
            score: Score::WORST,
            priced: None,
        };
        cursor.score = cursor.price(0, f64::INFINITY);
        cursor.spans.keep(genes, &cursor.state.genome);
        cursor
    }

    /// The terms that need no span: `sync_time`, `com_time`, `switch_time`, and V / I of the threads.
    #[inline]
    fn overheads(&mut self) -> [f64; 4] {
        let (problem, State { genes, genome, threads, com_time, .. }) = (self.problem, &self.state);
        let (thread_count, in_threads) = self.vms.gather(threads, &genome[genes.of_thread(0)..]);
        let (vm_count, in_vms) = self.hosts.gather(&self.vms, &genome[genes.of_vm(0)..]);
        let (mut cluster, mut in_hosts, mut cores) = (Group::EMPTY, 0.0, 0.0);
        for (index, host) in self.hosts.iter() {
            cluster.add(host.time);
            (in_hosts, cores) =
                (in_hosts + host.spread(), cores + f64::from(problem.hosts()[usize::from(index)].cores));
        }
        let Parameters { sync, com, switch, .. } = &problem.parameters;
        let dot = |rates: [f64; 4], [a, b, c, d]: [f64; 4]| rates[0] * a + rates[1] * b + rates[2] * c + rates[3] * d;
        let entities = [genes.units() as f64, thread_count, vm_count, self.hosts.used.len() as f64];
        let realised = if cores > 1.0 { (cores / thread_count).min(1.0) } else { 0.0 };
        let spreads = [in_threads, in_vms, in_hosts, cluster.spread()];
        [dot(sync.0, spreads), com.0[0] * genes.data + com_time, dot(switch.0, entities) / cores, realised]
    }

    /// The score of the state, whose units before `first` are the cursor's. The worst once Time is past `most`.
    #[inline]
    fn price(&mut self, first: usize, most: f64) -> Score {
        let problem = self.problem;
        if problem.needs_timeline {
            return problem.evaluate(&self.state.genome);
        }
        let [sync, com, switch, realised] = self.overheads();
        let longest_thread = self.state.threads.iter().fold(0.0, |longest, (_, thread)| later(thread.time, longest));
        let serial = (1.0 - realised) * problem.total_runtime;
        let allowed = (most * (1.0 + 1e-9) - sync - com - switch - serial) / realised.max(f64::MIN_POSITIVE);
        if later(later(longest_thread, problem.critical_path()), self.spans.floor(self.state.moved())) > allowed {
            return Score::WORST;
        }
        let upper = problem.needs_preference.then(|| [self.upper_span(1), self.upper_span(2)]);
        let State { genes, genome, threads, .. } = &self.state;
        let Some(span) = self.spans.measure(genes, (|unit| genome[unit], &threads.used), first, allowed) else {
            return Score::WORST;
        };
        let preference = upper.map_or(f64::INFINITY, |[vms, hosts]| {
            let saved =
                |span: f64| Some(1.0 - span / problem.total_runtime).filter(|&saved| saved > 1e-12).unwrap_or(0.0);
            problem.parameters.preference([1.0, saved(span), saved(vms), saved(hosts)])
        });
        let computation = serial + realised * span;
        let time = computation + sync + com + switch;
        let score = if problem.needs_terms {
            let md = if time > 0.0 { computation / time } else { 1.0 };
            problem.criteria.score(&Metrics::default(), &[time, md, computation, sync, com, switch, preference])
        } else {
            Score::new(time)
        };
        score.violating(problem.parameters.violation(preference))
    }

    /// The span of the VMs, for `layer` 1, or of the hosts.
    fn upper_span(&mut self, layer: usize) -> f64 {
        let used = if layer == 1 { &self.vms.used } else { &self.hosts.used };
        let entities = (|unit| self.state.address(unit)[layer], &used[..]);
        self.spans.measure(self.state.genes, entities, 0, f64::INFINITY).unwrap_or(f64::INFINITY)
    }

    #[inline]
    fn try_changes(&mut self, limit: Score) -> Score {
        let is_capped = limit.is_feasible() && !self.problem.needs_terms;
        let first = self.state.begin();
        let score = self.price(first, if is_capped { limit.value() } else { f64::INFINITY });
        self.state.undo();
        score
    }
}

impl Cursor<Layered> for LayeredCursor<'_> {
    fn genome(&self) -> &Vec<u16> {
        &self.state.genome
    }

    fn score(&self) -> Score {
        self.score
    }

    fn peek(&mut self, step: Reassign, limit: Score) -> Score {
        self.state.changes.extend(step.shifts());
        let score = self.try_changes(limit);
        self.priced = (score < Score::WORST).then_some((step, score));
        score
    }

    fn commit(&mut self, step: Reassign) {
        self.state.changes.extend(step.shifts());
        let first = self.state.begin();
        let priced = self.priced.take().filter(|&(priced, _)| priced == step);
        self.score = priced.map_or_else(|| self.price(first, f64::INFINITY), |(_, score)| score);
        self.spans.keep(self.state.genes, &self.state.genome);
        self.state.keep();
    }

    fn propose(&mut self, problem: &Layered, rng: &mut Rng) -> Reassign {
        let guided = self.guided.then(|| proposal::propose(&self.state, problem.hosts().len(), rng));
        guided.flatten().unwrap_or_else(|| problem.encoding().propose(&self.state.genome, rng))
    }

    fn assess(&mut self, _: &Layered, genome: &Vec<u16>) -> (Score, Score) {
        let State { genome: own, changes, .. } = &mut self.state;
        Assignment::differences(own, genome, |gene| changes.push((gene, genome[gene])));
        let score = self.try_changes(Score::WORST);
        self.priced = None;
        (score, score)
    }
}
