//! Linear programs over differences of times: minimise sum of weight x (time[to] - time[from]), where each arc asks
//! for time[to] >= time[from] + length.
//!
//! The dual is a minimum-cost flow, solved here by successive shortest paths with the times as potentials (Ahuja,
//! Magnanti and Orlin, chapter 9). A search solves one in microseconds, for which a general solver is too slow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::later;

/// The node whose time is 0.
pub const ORIGIN: usize = 0;
const NONE: usize = usize::MAX;

pub struct Arc {
    ends: [usize; 2],
    /// Minus infinity asks for nothing.
    pub length: f64,
    flow: f64,
    /// The next link at each end. Link 2i leaves the tail of arc i, and link 2i + 1 its head.
    next: [usize; 2],
}

#[derive(Clone)]
struct Node {
    first: usize,
    /// The link by which it was last reached.
    via: usize,
    excess: f64,
    distance: f64,
}

#[derive(Default)]
pub struct Differences {
    pub arcs: Vec<Arc>,
    pub times: Vec<f64>,
    /// The arcs looked at so far.
    pub effort: usize,
    nodes: Vec<Node>,
    reached: Vec<usize>,
    heap: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Differences {
    pub fn reset(&mut self, nodes: usize) {
        self.arcs.clear();
        self.reached.clear();
        self.nodes.clear();
        self.nodes.resize(nodes, Node { first: NONE, via: NONE, excess: 0.0, distance: f64::INFINITY });
        self.times.resize(nodes, 0.0);
        self.effort = 0;
    }

    /// Asks for time[to] >= time[from] + length. The more arcs come in topological order, the fewer passes are needed.
    #[inline]
    pub fn require(&mut self, from: usize, to: usize, length: f64) -> usize {
        let arc = self.arcs.len();
        let next =
            [(from, 0), (to, 1)].map(|(end, side)| std::mem::replace(&mut self.nodes[end].first, 2 * arc + side));
        self.arcs.push(Arc { ends: [from, to], length, flow: 0.0, next });
        arc
    }

    /// Sets the times to the longest paths from `source` (Bellman and Ford), and says whether `passes` settled them.
    pub fn longest_paths(&mut self, source: usize, passes: usize) -> bool {
        self.times.fill(f64::NEG_INFINITY);
        self.times[source] = 0.0;
        (0..passes).any(|_| {
            self.effort += self.arcs.len();
            let mut is_settled = true;
            for (index, &Arc { ends: [from, to], length, .. }) in self.arcs.iter().enumerate() {
                // A cycle of no length must not grow through rounding.
                let time = self.times[from] + length;
                if time - 8.0 * f64::EPSILON * self.times[from].abs() > self.times[to] {
                    (self.times[to], self.nodes[to].via, is_settled) = (time, 2 * index, false);
                }
            }
            is_settled
        }) && self.times[source] == 0.0
    }

    /// Finds the earliest times that are best for these (from, to, weight), and says whether any times are valid.
    /// Once `goes_on`, given the effort so far, says no, the times are valid but may not be the best.
    pub fn minimise(&mut self, spans: &[(usize, usize, f64)], passes: usize, goes_on: &dyn Fn(usize) -> bool) -> bool {
        if !self.longest_paths(ORIGIN, passes) {
            return false;
        }
        self.arcs.iter_mut().for_each(|arc| arc.flow = 0.0);
        self.nodes.iter_mut().for_each(|node| node.excess = 0.0);
        for &(from, to, weight) in spans {
            if from != ORIGIN {
                self.nodes[from].excess += weight;
                self.nodes[to].excess -= weight;
            } else if goes_on(self.effort) {
                // The longest paths are tight, so they carry the origin's flow as they are.
                self.send(ORIGIN, to, weight);
            }
        }
        for &(source, _, weight) in spans.iter().filter(|&&(from, ..)| from != ORIGIN) {
            let rounding = 1e-12 * weight;
            while self.nodes[source].excess > rounding
                && goes_on(self.effort)
                && let Some(sink) = self.nearest(source, |node| node.excess < -rounding)
            {
                let gap = self.nodes[sink].distance;
                self.reached.iter().for_each(|&node| self.times[node] += later(gap - self.nodes[node].distance, 0.0));
                let undone = self.path(source, sink).filter(|link| link % 2 == 1).map(|link| self.arcs[link / 2].flow);
                let amount = undone.fold(self.nodes[source].excess.min(-self.nodes[sink].excess), f64::min);
                self.send(source, sink, amount);
                self.nodes[source].excess -= amount;
                self.nodes[sink].excess += amount;
            }
        }
        self.nearest(ORIGIN, |_| false);
        let origin = self.times[ORIGIN];
        self.times.iter_mut().zip(&self.nodes).for_each(|(time, node)| *time -= origin + node.distance);
        true
    }

    /// The links by which `sink` was reached from `source`, the last first.
    fn path(&self, source: usize, sink: usize) -> impl Iterator<Item = usize> {
        let before = move |&node: &usize| Some(self.tail(self.nodes[node].via)).filter(|&tail| tail != source);
        std::iter::successors(Some(sink), before).map(|node| self.nodes[node].via)
    }

    fn tail(&self, link: usize) -> usize {
        self.arcs[link / 2].ends[link % 2]
    }

    fn send(&mut self, source: usize, mut node: usize, amount: f64) {
        while node != source {
            let link = self.nodes[node].via;
            self.arcs[link / 2].flow += [amount, -amount][link % 2];
            (node, self.effort) = (self.tail(link), self.effort + 1);
        }
    }

    /// Dijkstra's search over the arcs' slack, until a node is `wanted`. An arc with flow can be walked backwards.
    fn nearest(&mut self, source: usize, wanted: impl Fn(&Node) -> bool) -> Option<usize> {
        self.reached.drain(..).for_each(|node| self.nodes[node].distance = f64::INFINITY);
        self.heap.clear();
        self.nodes[source].distance = 0.0;
        self.reached.push(source);
        self.heap.push(Reverse((0, source)));
        while let Some(Reverse((bits, node))) = self.heap.pop() {
            let Node { first: mut link, distance, .. } = self.nodes[node];
            if bits != distance.to_bits() {
                continue;
            } else if wanted(&self.nodes[node]) {
                return Some(node);
            }
            while let Some(arc) = self.arcs.get(link / 2) {
                let other = arc.ends[1 - link % 2];
                let slack = match link % 2 {
                    0 => later(self.times[other] - self.times[node] - arc.length, 0.0),
                    _ if arc.flow > 0.0 => 0.0,
                    _ => f64::INFINITY,
                };
                let known = &mut self.nodes[other];
                if distance + slack < known.distance {
                    self.reached.extend(known.distance.is_infinite().then_some(other));
                    (known.distance, known.via) = (distance + slack, link);
                    self.heap.push(Reverse((known.distance.to_bits(), other)));
                }
                (link, self.effort) = (arc.next[link % 2], self.effort + 1);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Rng, Seed};

    #[test]
    fn finds_the_least_sum_that_a_scan_of_all_times_finds() {
        const NODES: usize = 5;
        const HORIZON: usize = 7;
        let (mut rng, mut program, mut solved) = (Rng::new(Seed(1)), Differences::default(), 0);
        for _ in 0..150 {
            let within = (1..NODES).flat_map(|node| [(ORIGIN, node, 0.0), (node, ORIGIN, 1.0 - HORIZON as f64)]);
            let mut arcs: Vec<_> = within.collect();
            arcs.extend((0..4).map(|_| (rng.below(NODES), rng.below(NODES), rng.below(7) as f64 - 3.0)));
            let spans = [(); 4].map(|()| (rng.below(NODES), 1 + rng.below(NODES - 1), 1.0 + rng.below(5) as f64));
            let sum = |times: &[f64]| spans.iter().map(|&(from, to, weight)| weight * (times[to] - times[from])).sum();
            let holds = |times: &[f64]| arcs.iter().all(|&(from, to, length)| times[to] >= times[from] + length);
            let digits =
                |code: usize| [0, 1, 2, 3, 4].map(|digit| (code * HORIZON / HORIZON.pow(digit) % HORIZON) as f64);
            let least = (0..HORIZON.pow(4)).map(digits).filter(|times| holds(times)).map(|times| sum(&times));

            program.reset(NODES);
            arcs.iter().for_each(|&(from, to, length)| _ = program.require(from, to, length));
            let found = program.minimise(&spans, NODES + 1, &|_| true).then(|| sum(&program.times));
            assert_eq!(found, least.reduce(f64::min), "{arcs:?} {spans:?}");
            assert!(found.is_none() || holds(&program.times));
            solved += usize::from(found.is_some());
        }
        assert!((50..150).contains(&solved));
    }
}
