//! Max-Min, without looking at every task in every step.

use std::cmp::Reverse;

use super::partial::Partial;
use crate::engine::independent::{least, rank};

/// With more sets of allowed VMs than this, the tree is quicker than a look at each set.
const MOST_SETS: usize = 64;
/// Leaves grow so that a tree holds about this many times at most.
const MOST_TIMES: usize = 1 << 22;

/// An earliest finish and its task, ordered as Max-Min prefers them.
type Claim = (u64, Reverse<u32>);

pub(super) fn max_min(partial: &mut Partial<'_>) -> Option<()> {
    let cores = partial.cores;
    if cores.proportional().is_some() && cores.instance.vm_sets().0.len() <= MOST_SETS {
        return by_length(partial);
    }
    let mut tree = Tree::new(partial);
    (0..cores.tasks()).try_for_each(|_| {
        let mut latest = None;
        tree.search(0, partial, &mut latest);
        let ((_, Reverse(task)), leaf) = latest?;
        tree.remove(task, leaf, partial);
        partial.place(task as usize, partial.earliest(task as usize).1)
    })
}

fn claim(partial: &Partial<'_>, task: u32) -> Claim {
    (rank(partial.earliest(task as usize).0), Reverse(task))
}

/// Among tasks that have lengths and share their VMs, only the longest can be next.
fn by_length(partial: &mut Partial<'_>) -> Option<()> {
    let (sets, set_of) = partial.cores.instance.vm_sets();
    let mut stacks = vec![Vec::new(); sets.len()];
    partial.cores.longest_first().iter().rev().for_each(|&task| stacks[set_of[task as usize] as usize].push(task));
    (0..set_of.len()).try_for_each(|_| {
        let claims = stacks.iter().filter_map(|stack| stack.last()).map(|&task| {
            let (finish, kind) = partial.earliest(task as usize);
            (rank(finish), Reverse(task), kind)
        });
        let (_, Reverse(task), kind) = claims.max()?;
        stacks[set_of[task as usize] as usize].pop();
        partial.place(task as usize, kind)
    })
}

/// A k-d tree of the tasks left. A node knows its tasks' longest time on each kind of core, and so a
/// time by which all of them could finish. Node `n` has the children `2n + 1` and `2n + 2`.
struct Tree {
    longest: Vec<f64>,
    /// Each node's lowest task, if it has any.
    lowest: Vec<Option<u32>>,
    leaves: Vec<Vec<u32>>,
    kinds: usize,
}

impl Tree {
    fn new(partial: &Partial<'_>) -> Self {
        let (tasks, kinds) = (partial.cores.tasks(), partial.fronts.len());
        let mut leaves = vec![Vec::from_iter(0..tasks as u32)];
        while leaves.len() * 4 < tasks && leaves.len() * kinds < MOST_TIMES {
            let core = partial.fronts[leaves.len().ilog2() as usize % kinds].1;
            let halves = |mut tasks: Vec<u32>| {
                let middle = tasks.len() / 2;
                tasks.select_nth_unstable_by_key(middle, |&task| (rank(partial.time(task as usize, core)), task));
                [tasks.split_off(middle), tasks]
            };
            leaves = leaves.into_iter().flat_map(halves).collect();
        }
        let nodes = 2 * leaves.len() - 1;
        let mut tree = Self { longest: vec![0.0; nodes * kinds], lowest: vec![None; nodes], leaves, kinds };
        (0..nodes).rev().for_each(|node| tree.refresh(node, partial));
        tree
    }

    fn leaf(&self, node: usize) -> Option<usize> {
        (node + 1).checked_sub(self.leaves.len())
    }

    fn refresh(&mut self, node: usize, partial: &Partial<'_>) {
        let (leaf, children) = (self.leaf(node).map(|leaf| &self.leaves[leaf]), [2 * node + 1, 2 * node + 2]);
        for (kind, &(_, core)) in partial.fronts.iter().enumerate() {
            self.longest[node * self.kinds + kind] = match leaf {
                Some(tasks) => tasks.iter().map(|&task| partial.time(task as usize, core)).fold(0.0, f64::max),
                None => children.map(|child| self.longest[child * self.kinds + kind]).into_iter().fold(0.0, f64::max),
            };
        }
        self.lowest[node] = match leaf {
            Some(tasks) => tasks.iter().copied().min(),
            None => children.iter().filter_map(|&child| self.lowest[child]).min(),
        };
    }

    /// No task under a node has a stronger claim.
    fn ceiling(&self, node: usize, partial: &Partial<'_>) -> Option<Claim> {
        let (lowest, longest) = (self.lowest[node]?, &self.longest[node * self.kinds..]);
        Some((rank(least(partial.fronts.iter().zip(longest).map(|(&(free, _), time)| free + time))), Reverse(lowest)))
    }

    /// Raises `latest` to the strongest claim under a node, with its leaf's node.
    fn search(&self, node: usize, partial: &Partial<'_>, latest: &mut Option<(Claim, usize)>) {
        if let Some(leaf) = self.leaf(node) {
            *latest = self.leaves[leaf].iter().map(|&task| (claim(partial, task), node)).max().max(*latest);
            return;
        }
        let [first, second] = [2 * node + 1, 2 * node + 2].map(|child| (self.ceiling(child, partial), child));
        for (ceiling, child) in [first.max(second), first.min(second)] {
            if ceiling > latest.map(|(claim, _)| claim) {
                self.search(child, partial, latest);
            }
        }
    }

    fn remove(&mut self, task: u32, node: usize, partial: &Partial<'_>) {
        let leaf = node + 1 - self.leaves.len();
        self.leaves[leaf].retain(|&other| other != task);
        for node in std::iter::successors(Some(node), |node| Some(node.checked_sub(1)? / 2)) {
            self.refresh(node, partial);
        }
    }
}
