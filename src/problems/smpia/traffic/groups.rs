//! Which jobs belong together, and whether they are small or big.

use super::Job;
use crate::model::Instance;

/// Every job as (the first of its connected group, itself), group by group.
pub fn connected(instance: &Instance) -> Vec<(usize, usize)> {
    let (graph, mut seen, mut members) = (instance.graph(), vec![false; instance.tasks().len()], Vec::new());
    let mut is_new = |job: usize| !std::mem::replace(&mut seen[job], true);
    for root in 0..instance.tasks().len() {
        let mut next = members.len();
        members.extend(is_new(root).then_some((root, root)));
        while let Some(&(_, job)) = members.get(next) {
            let parents = graph.inputs(job).iter().map(|edge| edge.from as usize);
            let children = graph.outputs(job).iter().map(|edge| edge.to as usize);
            members.extend(parents.chain(children).filter(|&other| is_new(other)).map(|other| (root, other)));
            next += 1;
        }
    }
    members
}

/// Whether each group of jobs has more work than their mean.
pub fn above_mean(jobs: &[Job], groups: impl Iterator<Item = impl Iterator<Item = usize>>) -> Vec<bool> {
    let works: Vec<f64> = groups.map(|group| group.map(|job| jobs[job].work).sum()).collect();
    // Equal works must not pass their own mean by its rounding.
    let mean = works.iter().sum::<f64>() / works.len() as f64 * (1.0 + 1e-9);
    works.into_iter().map(|work| work > mean).collect()
}
