//! Leaving tasks out, while the others keep their order.

use std::cmp::Reverse;

use super::builder::{MAX_EDGES, check_room, merge_parallel};
use crate::Result;
use crate::error::ensure;
use crate::model::{Edge, Graph, Hardware, Workload};

impl Workload {
    /// Leaves out the tasks that no VM or type of this `hardware` can hold, and counts them in the notes. A task that
    /// waited for one of them waits for that one's parents.
    pub fn skip_unfit(&mut self, hardware: &Hardware) -> Result<()> {
        let fits = hardware.fits(&self.tasks)?;
        ensure(fits.contains(&true), "no task fits any VM")?;
        let unfit = fits.iter().filter(|&&fits| !fits).count();
        self.notes.extend((unfit > 0).then(|| format!("tasks skipped for fitting no VM: {unfit}")));
        self.retain(&fits)
    }

    pub(super) fn retain(&mut self, kept: &[bool]) -> Result<()> {
        if !self.edges.is_empty() && kept.contains(&false) {
            self.edges = merge_parallel(bridged(&Graph::new(self)?, kept)?);
        }
        let mut kept = kept.iter();
        self.tasks.retain(|_| kept.next() == Some(&true));
        Ok(())
    }
}

/// The edges between kept tasks, renumbered. A path through others becomes an edge with the sum of its lags.
fn bridged(graph: &Graph, kept: &[bool]) -> Result<Vec<Edge>> {
    let number = |next: &mut u32, &kept: &bool| Some(std::mem::replace(next, *next + u32::from(kept)));
    let numbers: Vec<u32> = kept.iter().scan(0, number).collect();
    let (mut edges, mut passed_on, mut made) = (Vec::new(), vec![Vec::<Edge>::new(); kept.len()], 0);
    for task in graph.order().iter().map(|&task| task as usize) {
        let (to, mut inputs) = (numbers[task], Vec::new());
        for edge in graph.inputs(task) {
            let (parent, above) = (edge.from as usize, &passed_on[edge.from as usize]);
            check_room(made + inputs.len(), above.len() as u64, MAX_EDGES, "edges")?;
            inputs.extend(kept[parent].then(|| Edge { from: numbers[parent], to, ..*edge }));
            inputs.extend(above.iter().map(|far| Edge { lag: far.lag + edge.lag, ..Edge::new(far.from, to, 0.0) }));
        }
        made += inputs.len();
        if kept[task] {
            edges.append(&mut inputs);
        } else {
            inputs.sort_by_key(|edge| (edge.from, Reverse(edge.lag.to_bits())));
            inputs.dedup_by_key(|edge| edge.from);
            passed_on[task] = inputs;
        }
    }
    Ok(edges)
}
