//! One window's binding, as a problem for the search solvers: minimise the largest RT (Mokhtari et al., Table 7).
//!
//! A VM's RT counts all that the window binds there. Of bindings with the same largest RT, the one with
//! the lowest mean RT wins.

mod cursor;

use cursor::Loads;
use indexmap::IndexMap;

use super::{Policy, Rule, Window};
use crate::Result;
use crate::encodings::Assignment;
use crate::search::{Cursor, Encoding, Guide, Preparation, Problem, Score};

/// The options that ants and roulette are offered for one flow.
const SHORTLIST: usize = 8;

/// A VM for each flow of a window.
#[derive(Clone, Debug)]
pub struct Binding {
    encoding: Assignment,
    /// The VMs that the window can use.
    bins: Vec<Bin>,
    /// The work that each flow adds to a VM, over its relative speed there: one figure for all of its
    /// options, or one for each.
    demands: Vec<Box<[f64]>>,
    /// The work of all flows.
    work: f64,
    starts: Vec<(&'static str, Vec<u16>)>,
}

#[derive(Clone, Copy, Debug)]
struct Bin {
    vm: usize,
    load: f64,
    capacity: f64,
}

impl Binding {
    /// The problem that a window poses. The window is left unbound.
    pub(super) fn of(window: &mut Window<'_>) -> Result<Self> {
        let flows: Vec<_> = (0..window.size()).map(|index| window.flow(index)).collect();
        // Flows with the same VMs allowed share one list of the usable ones.
        let samples: IndexMap<_, _> = flows.iter().map(|flow| (flow.vm_set(), flow)).collect();
        let sets: Vec<Vec<usize>> = samples.values().map(|flow| window.usable(flow).collect()).collect();
        let set_of: Vec<u32> =
            flows.iter().flat_map(|flow| Some(samples.get_index_of(&flow.vm_set())? as u32)).collect();
        let mut vms = sets.concat();
        vms.sort_unstable();
        vms.dedup();
        let bin_of = |vm: usize| vms.partition_point(|&other| other < vm) as u16;
        let mut starts = Vec::new();
        for mut rule in Rule::ALL {
            rule.admit(window)?;
            starts
                .push((rule.name(), (0..flows.len()).filter_map(|index| window.binding(index)).map(bin_of).collect()));
            window.unbind_all();
        }
        let demands = flows.iter().zip(&set_of).map(|(flow, &set)| {
            let distinct = sets[set as usize].iter().take(if flow.task().times.is_some() { usize::MAX } else { 1 });
            distinct.map(|&vm| flow.work() * flow.slowness(vm)).collect()
        });
        let bin = |&vm: &usize| Bin { vm, load: window.load(vm), capacity: window.cloud().capacity(vm) };
        Ok(Self {
            demands: demands.collect(),
            bins: vms.iter().map(bin).collect(),
            work: flows.iter().map(|flow| flow.work()).sum(),
            encoding: Assignment::restricted(sets.iter().map(|set| set.iter().map(|&vm| bin_of(vm).into())), set_of),
            starts,
        })
    }

    /// One flow and one VM: enough for a solver to check its parameters against.
    pub(super) fn smallest() -> Self {
        let (bins, demands) = (vec![Bin { vm: 0, load: 0.0, capacity: 1.0 }], vec![[1.0].into()]);
        Self { encoding: Assignment::new(1, 1), bins, demands, work: 1.0, starts: Vec::new() }
    }

    pub(super) fn vm(&self, bin: u16) -> usize {
        self.bins[usize::from(bin)].vm
    }

    #[inline]
    fn demand(&self, flow: usize, bin: u16) -> f64 {
        match &self.demands[flow][..] {
            &[work] => work,
            works => works[self.encoding.options(flow).partition_point(|&other| other < bin.into())],
        }
    }
}

impl Problem for Binding {
    type Encoding = Assignment;

    fn encoding(&self) -> &Assignment {
        &self.encoding
    }

    fn evaluate(&self, genome: &Vec<u16>) -> Score {
        Loads::new(self, genome.clone(), Guide::None).score()
    }

    fn prepare(&self, preparation: &mut Preparation<'_, Self>) {
        for (name, genome) in &self.starts {
            preparation.heuristic(name, || Some(genome.clone()));
        }
    }

    fn cursor(&self, start: Vec<u16>, guide: Guide) -> impl Cursor<Self> {
        Loads::new(self, start, guide)
    }

    /// The VMs of least RT for the flow alone, and those that the heuristics chose for it.
    fn shortlist(&self, flow: usize, rated: &mut Vec<(u32, f64)>) {
        let estimate = |&option: &u32| {
            let bin = self.bins[option as usize];
            (option, (bin.load + self.demand(flow, option as u16)) / bin.capacity + 1e-30)
        };
        let mut estimates: Vec<_> = self.encoding.options(flow).iter().map(estimate).collect();
        estimates.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_start = |option: u32| self.starts.iter().any(|(_, genome)| u32::from(genome[flow]) == option);
        let listed = estimates.iter().enumerate().filter(|&(rank, &(option, _))| rank < SHORTLIST || is_start(option));
        rated.extend(listed.map(|(_, &(option, estimate))| (option, estimates[0].1 / estimate)));
    }
}
