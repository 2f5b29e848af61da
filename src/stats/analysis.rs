//! The whole analysis of a set of runs; as JSON it is `stats.json`.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::Serialize;

use super::family::{Family, holm_among};
use super::sample::{excess, median_of};
use super::{
    ALPHA, Cell, ChiSquare, FisherRatio, InstanceAnalysis, InstancePair, Observation, Verdict, critical_difference,
    friedman, help, mean_ranks, median, verdict, wilcoxon,
};
use crate::error::{Error, Result, ensure};
use crate::model::Sense;
use crate::search::{Guide, Init};

/// How one solver did over all instances.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The solver.
    pub solver: Arc<str>,
    /// Its runs.
    pub runs: usize,
    /// Those that failed or were infeasible.
    pub failed: usize,
    /// Its mean rank, if any instance was run by every solver.
    pub mean_rank: Option<f64>,
    /// The ranked instances on which its median is the best, alone or tied.
    pub best_on: usize,
    /// How far its median lies from the best solver's, as a share of that: the median over the ranked instances.
    pub gap_to_best: Option<f64>,
    /// The same for its median start.
    pub gap_at_start: Option<f64>,
    /// By what share it improved on its start: the median over instances.
    pub gain: Option<f64>,
    /// `heuristic` if any of its runs started from a heuristic's solution; none if it is no search.
    pub init: Option<Init>,
    /// `problem` if the problem steered any of them.
    pub guide: Option<Guide>,
}

/// Wilcoxon's test of two solvers' medians across instances.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// One solver.
    pub a: Arc<str>,
    /// The other.
    pub b: Arc<str>,
    /// The instances on which `a` is better.
    pub wins: usize,
    /// Those on which they tie.
    pub ties: usize,
    /// Those on which `b` is better.
    pub losses: usize,
    /// The effect size, from 1 (`a` is always better) to -1 (`b` is).
    pub rank_biserial: f64,
    /// The p-value.
    pub p: f64,
    /// The p-value after Holm's correction.
    pub p_holm: f64,
    /// The better solver, if `p_holm` is below 0.05.
    pub better: Option<Arc<str>>,
    /// The positions of `a` and `b` in [`Analysis::solvers`].
    #[serde(skip)]
    pub indexes: [usize; 2],
}

/// Ranks, tests and a verdict. It displays as a table and the verdict, and serialises as `stats.json`.
///
/// ```
/// use metasched::model::Sense;
/// use metasched::stats::{Analysis, Observation};
///
/// let run = |solver, value| Observation::new("montage", solver, value, Sense::Min);
/// let mut runs: Vec<_> = [71.0, 73.0, 72.0, 75.0, 74.0, 73.0].map(|value| run("sa", value)).into();
/// runs.push(run("heft", 80.0));
///
/// let analysis = Analysis::of(&runs, None)?;
/// assert_eq!(analysis.verdict.best.as_deref(), Some("sa"));
/// println!("{analysis}");
/// # Ok::<(), metasched::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The version of the JSON's layout.
    pub format: u32,
    /// Which way is better, unless the instances differ in that.
    pub sense: Option<Sense>,
    /// The solver that each of the others is compared with, if one was named.
    pub control: Option<Arc<str>>,
    /// What the data support.
    pub verdict: Verdict,
    /// The solvers, in order of first appearance.
    pub solvers: Vec<Standing>,
    /// The instances that every solver ran on. Ranks and the tests across instances use only these.
    pub ranked_instances: usize,
    /// Each solver's mean rank over them, by its median on each; 1 is best.
    pub mean_ranks: IndexMap<Arc<str>, f64>,
    /// Friedman's test, given two solvers and two ranked instances.
    pub friedman: Option<ChiSquare>,
    /// Iman and Davenport's form of it.
    pub iman_davenport: Option<FisherRatio>,
    /// Nemenyi's critical difference between mean ranks, at 0.05.
    pub critical_difference: Option<f64>,
    /// The tests across instances.
    pub pairs: Vec<Pair>,
    /// The tests on each instance, in order of first appearance.
    pub instances: Vec<InstanceAnalysis>,
}

impl Analysis {
    /// Analyses runs. With a `control`, only its pairs are tested.
    ///
    /// # Errors
    /// If there is no run, an instance has two senses, or `control` is none of the solvers.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Observation>, control: Option<&str>) -> Result<Self> {
        let mut analysis = Self::gather(runs)?;
        let control = control.map(|name| analysis.position(name)).transpose()?;
        analysis.control = control.map(|index| analysis.solvers[index].solver.clone());

        let medians = analysis.rank();
        let (solvers, leader) = (analysis.solvers.len(), analysis.order()[0]);
        let repeated = analysis.instances.iter().filter(|instance| instance.has_repeats()).count();
        let [across, within] = [1, repeated].map(|times| Family::choose(control, leader, solvers, times));
        analysis.test_across(&medians, across);
        analysis.test_within(within);
        analysis.verdict = verdict::reach(&analysis, across, within);
        analysis.weigh_starts();
        help::qualify(&mut analysis);
        Ok(analysis)
    }

    /// The positions in [`solvers`](Self::solvers), best mean rank first.
    pub fn order(&self) -> Vec<usize> {
        let rank = |index: usize| self.solvers[index].mean_rank.unwrap_or(f64::INFINITY);
        (0..self.solvers.len()).sorted_by(|&one, &other| rank(one).total_cmp(&rank(other))).collect()
    }

    /// The tests on single instances, each with its instance.
    pub(crate) fn instance_pairs(&self) -> impl Iterator<Item = (&InstanceAnalysis, &InstancePair)> {
        self.instances.iter().flat_map(|instance| instance.pairs.iter().map(move |pair| (instance, pair)))
    }

    fn position(&self, control: &str) -> Result<usize> {
        let names = || self.solvers.iter().map(|standing| &*standing.solver);
        names().position(|name| name == control).ok_or_else(|| Error::unknown("control solver", control, names()))
    }

    /// Sorts the runs into cells.
    fn gather<'a>(runs: impl IntoIterator<Item = &'a Observation>) -> Result<Self> {
        let mut names = IndexSet::new();
        let mut by_instance: IndexMap<&str, Vec<(usize, &Observation)>> = IndexMap::new();
        for run in runs {
            by_instance.entry(&run.instance).or_default().push((names.insert_full(run.solver.as_str()).0, run));
        }
        ensure(!names.is_empty(), "there are no runs to analyse")?;
        let standing = |name: &str| Standing { solver: name.into(), ..Standing::default() };
        let mut analysis = Self { format: 1, solvers: names.into_iter().map(standing).collect(), ..Self::default() };
        for (name, runs) in by_instance {
            analysis.add_instance(name, runs)?;
        }
        let solved = |instance: &&InstanceAnalysis| instance.solvers.iter().any(|cell| cell.failed < cell.runs);
        let senses = analysis.instances.iter().filter(solved).map(|instance| instance.sense);
        analysis.sense = senses.dedup().at_most_one().ok().map(|only| only.unwrap_or(analysis.instances[0].sense));
        Ok(analysis)
    }

    fn add_instance(&mut self, name: &str, mut runs: Vec<(usize, &Observation)>) -> Result<()> {
        let mut senses = runs.iter().filter(|(_, run)| run.achieved().is_some()).map(|(_, run)| run.sense);
        let sense = senses.next().unwrap_or(runs[0].1.sense);
        let agree = senses.all(|other| other == sense);
        ensure(agree, format_args!("instance `{name}` is minimised in some runs and maximised in others"))?;

        runs.sort_unstable_by(|one, other| one.0.cmp(&other.0).then_with(|| one.1.cost().total_cmp(&other.1.cost())));
        let mut solvers = Vec::new();
        for runs in runs.chunk_by(|one, other| one.0 == other.0) {
            let (index, runs) = (runs[0].0, runs.iter().map(|&(_, run)| run).collect_vec());
            let standing = &mut self.solvers[index];
            let cell = Cell::new(standing.solver.clone(), index, &runs, sense);
            let inits = runs.iter().filter_map(|run| run.init).chain(standing.init);
            let guides = runs.iter().filter_map(|run| run.guide).chain(standing.guide);
            standing.init = inits.max_by_key(|&init| init == Init::Heuristic);
            standing.guide = guides.max_by_key(|&guide| guide == Guide::Problem);
            standing.runs += cell.runs;
            standing.failed += cell.failed;
            solvers.push(cell);
        }
        self.instances.push(InstanceAnalysis { instance: name.to_owned(), sense, solvers, pairs: Vec::new() });
        Ok(())
    }

    /// Fills in the ranks and Friedman's test, and returns each solver's median costs on the ranked instances.
    fn rank(&mut self) -> Vec<Vec<f64>> {
        let complete = self.instances.iter().filter(|instance| instance.solvers.len() == self.solvers.len());
        let (rows, bests): (Vec<Vec<f64>>, Vec<f64>) = complete
            .map(|instance| (instance.solvers.iter().map(Cell::median_cost).collect(), instance.best_median_cost()))
            .unzip();
        self.ranked_instances = rows.len();
        if let Some(test) = friedman(&rows) {
            (self.friedman, self.iman_davenport) = (Some(test.chi_square), Some(test.iman_davenport));
            self.critical_difference = Some(critical_difference(self.solvers.len(), rows.len()));
        }
        let column = |index: usize| rows.iter().map(|row| row[index]).collect();
        let medians: Vec<Vec<f64>> = (0..self.solvers.len()).map(column).collect();
        for ((standing, rank), medians) in self.solvers.iter_mut().zip(mean_ranks(&rows)).zip(&medians) {
            let solved = medians.iter().zip(&bests).filter(|(_, best)| best.is_finite());
            let gaps: Vec<f64> = solved.map(|(&cost, &best)| excess(cost, best)).collect();
            standing.mean_rank = Some(rank);
            standing.best_on = gaps.iter().filter(|&&gap| gap == 0.0).count();
            standing.gap_to_best = Some(median(&gaps)).filter(|gap| gap.is_finite());
            self.mean_ranks.insert(standing.solver.clone(), rank);
        }
        medians
    }

    fn weigh_starts(&mut self) {
        let mut figures = vec![Vec::new(); self.solvers.len()];
        for instance in &self.instances {
            let best = instance.best_median_cost();
            for cell in &instance.solvers {
                let gap =
                    cell.start.filter(|_| best.is_finite()).map(|start| excess(instance.sense.orient(start), best));
                figures[cell.index].push((gap, cell.gain));
            }
        }
        for (standing, figures) in self.solvers.iter_mut().zip(figures) {
            standing.gap_at_start = median_of(figures.iter().map(|&(gap, _)| gap));
            standing.gain = median_of(figures.iter().map(|&(_, gain)| gain));
        }
    }

    fn test_across(&mut self, medians: &[Vec<f64>], family: Family) {
        if self.ranked_instances < 2 {
            return;
        }
        let pairs = family.pairs(&(0..medians.len()).collect::<Vec<_>>());
        let tests: Vec<_> = pairs.iter().map(|&[a, b]| wilcoxon(&medians[a], &medians[b])).collect();
        let adjusted = holm_among(&tests.iter().map(|test| test.p).collect::<Vec<_>>(), family.size(medians.len()));
        for ((indexes, test), p_holm) in pairs.into_iter().zip(tests).zip(adjusted) {
            let [a, b] = indexes.map(|index| self.solvers[index].solver.clone());
            let rank_biserial = (test.w_minus - test.w_plus) / (test.w_minus + test.w_plus).max(1.0);
            let better = (p_holm < ALPHA).then(|| if rank_biserial > 0.0 { &a } else { &b }.clone());
            let (wins, losses) = (test.below, test.above);
            let ties = self.ranked_instances - wins - losses;
            self.pairs.push(Pair { a, b, wins, ties, losses, rank_biserial, p: test.p, p_holm, better, indexes });
        }
    }

    fn test_within(&mut self, family: Family) {
        let mut deterministic = vec![true; self.solvers.len()];
        for cell in self.instances.iter().flat_map(|instance| &instance.solvers) {
            deterministic[cell.index] &= cell.runs == 1;
        }
        self.instances.iter_mut().for_each(|instance| instance.test(family, &deterministic));
    }
}
