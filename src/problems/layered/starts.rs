//! Starts of many shapes. Emptying a thread unit by unit unbalances all the others on the way, so a
//! search is better given each number of threads than left to find it.

use super::Layered;
use super::genes::Genes;
use crate::search::{Preparation, Problem, Scored};

/// Up to this many units, shapes are close together and each is built with every weight of data.
pub(super) const FEW_UNITS: usize = 2000;
/// The most starts that are offered.
const OFFERED: usize = 16;
/// How many seconds of waiting a second of `com_time` is worth.
const COM_WEIGHTS: [f64; 4] = [30.0, 4.0, 200.0, 1.0];
/// How many seconds of waiting a second of load on a thread is worth.
const BALANCE: f64 = 0.5;
/// The threads that a unit looks at, besides those near its parents.
const WINDOW: usize = 24;
/// The share of a search's time that these starts may take.
const SHARE: f64 = 0.4;

/// Some hosts, each with one VM, and the index of each thread's VM among them.
struct Shape {
    hosts: Vec<u32>,
    vm_of: Vec<u16>,
}

/// From `most` down to 1, each step a `ratio` of the last.
fn geometric_steps(most: usize, ratio: f64) -> impl Iterator<Item = usize> + Clone {
    let next = move |&count: &usize| (count > 1).then(|| ((count as f64 * ratio).ceil() as usize).clamp(1, count - 1));
    std::iter::successors(Some(most), next)
}

fn shapes(problem: &Layered, ratio: f64) -> impl Iterator<Item = Shape> {
    let by_size = problem.hosts_by_size();
    // Threads far past the graph's mean width would only wait.
    let width = problem.total_runtime / problem.critical_path().max(f64::MIN_POSITIVE);
    let most = problem.genes.slots.min(4 * width as usize + 1);
    let cores = |host: u32| problem.hosts()[host as usize].cores as usize;
    let hosts = by_size.len();
    let counts = geometric_steps(cores(by_size[0]).min(most), ratio)
        .flat_map(move |each| geometric_steps(hosts.min(most / each), ratio).map(move |used| (each, used)));
    counts.map(move |(each, used)| {
        let threads = |(vm, &host): (usize, &u32)| std::iter::repeat_n(vm as u16, cores(host).min(each));
        Shape { hosts: by_size[..used].to_vec(), vm_of: by_size[..used].iter().enumerate().flat_map(threads).collect() }
    })
}

pub(super) fn offer(problem: &Layered, preparation: &mut Preparation<'_, Layered>) {
    let (is_small, clock) = (problem.genes.units() <= FEW_UNITS, preparation.clock());
    let (mut weights, mut starts) = (COM_WEIGHTS.to_vec(), Vec::new());
    for shape in shapes(problem, if is_small { 0.85 } else { 0.6 }) {
        let mut best: Option<(Scored<Vec<u16>>, f64)> = None;
        for &weight in &weights {
            if clock.is_past(SHARE) && (best.is_some() || !starts.is_empty()) {
                break;
            }
            let genome = shape.fill(&problem.genes, problem.parameters.com.0.map(|rate| weight * rate));
            let score = problem.evaluate(&genome);
            best = best.filter(|(best, _)| best.score <= score).or(Some((Scored { genome, score }, weight)));
        }
        let Some((start, weight)) = best else { break };
        starts.push(start);
        starts.sort_by(|a, b| a.score.total_cmp(&b.score));
        starts.truncate(if is_small { OFFERED } else { 1 });
        weights.retain(|&other| is_small || other == weight);
    }
    starts.into_iter().for_each(|start| _ = preparation.start(|| Some(start.genome)));
}

impl Shape {
    /// List scheduling, in which a unit weighs its start against its thread's load and the `com` of its inputs.
    fn fill(&self, genes: &Genes, com: [f64; 4]) -> Vec<u16> {
        let (threads, mut genome) = (self.vm_of.len(), vec![0; genes.units() + 2 * genes.slots]);
        genome[genes.of_thread(0)..][..threads].copy_from_slice(&self.vm_of);
        self.hosts.iter().zip(0..=u16::MAX).for_each(|(&host, vm)| genome[genes.of_vm(vm)] = host as u16);
        let (mut finishes, mut free, mut loads) =
            (vec![0.0; genes.units()], vec![0.0_f64; threads], vec![0.0; threads]);
        let (mut saved_in_thread, mut saved_in_vm) = (vec![0.0; threads], vec![0.0; self.hosts.len()]);
        let vm_of = |thread: usize| usize::from(self.vm_of[thread]);
        for (unit, runtime) in genes.runtimes.iter().enumerate() {
            let parents = || genes.parents(unit).iter().map(|link| (usize::from(genome[link.unit as usize]), link));
            let mut ready = 0.0_f64;
            for (thread, link) in parents() {
                ready = ready.max(finishes[link.unit as usize]);
                saved_in_thread[thread] += com[1] * link.size;
                saved_in_vm[vm_of(thread)] += (com[2] + com[3]) * link.size;
            }
            let mut best = (f64::INFINITY, 0);
            let mut consider = |thread: usize| {
                let saved = saved_in_thread[thread] + saved_in_vm[vm_of(thread)];
                let cost = ready.max(free[thread]) + BALANCE * loads[thread] - saved;
                best = if cost < best.0 { (cost, thread) } else { best };
            };
            let first = if threads > WINDOW { unit * (WINDOW - 1) % threads } else { 0 };
            (first..threads).chain(0..first).take(WINDOW).for_each(&mut consider);
            parents()
                .for_each(|(thread, _)| (thread.saturating_sub(1)..threads.min(thread + 2)).for_each(&mut consider));
            parents().for_each(|(thread, _)| (saved_in_thread[thread], saved_in_vm[vm_of(thread)]) = (0.0, 0.0));
            let thread = best.1;
            finishes[unit] = ready.max(free[thread]) + runtime;
            (genome[unit], free[thread], loads[thread]) = (thread as u16, finishes[unit], loads[thread] + runtime);
        }
        genome
    }
}
