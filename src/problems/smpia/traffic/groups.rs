//! Which jobs belong together, and whether they are small or big.

use super::Job;
use crate::model::Instance;

/// The jobs of each connected group.
pub fn connected(instance: &Instance) -> Vec<Vec<usize>> {
    let (graph, mut seen) = (instance.graph(), vec![false; instance.tasks().len()]);
    let mut is_new = |job: usize| !std::mem::replace(&mut seen[job], true);
    let group = |root| {
        let (mut members, mut next) = (is_new(root).then(|| vec![root])?, 0);
        while let Some(&job) = members.get(next) {
            let parents = graph.inputs(job).iter().map(|edge| edge.from as usize);
            let children = graph.outputs(job).iter().map(|edge| edge.to as usize);
            members.extend(parents.chain(children).filter(|&other| is_new(other)));
            next += 1;
        }
        Some(members)
    };
    (0..instance.tasks().len()).filter_map(group).collect()
}

/// Whether each group of jobs has more work than their mean.
pub fn above_mean(jobs: &[Job], groups: impl Iterator<Item = impl Iterator<Item = usize>>) -> Vec<bool> {
    let works: Vec<f64> = groups.map(|group| group.map(|job| jobs[job].work).sum()).collect();
    // Equal works must not pass their own mean by its rounding.
    let mean = works.iter().sum::<f64>() / works.len() as f64 * (1.0 + 1e-9);
    works.into_iter().map(|work| work > mean).collect()
}
