//! The order on each core as a decision, where tardiness is in the objective. No quick rule gives the best one, as
//! that is NP-hard (Du and Leung, 1990).

use super::{Batch, decomposition};
use crate::engine::independent::{Cores, Job, QueueModel, Sequencer, least, modified_due_date};
use crate::model::{Metric, Task};

impl Batch {
    /// Whether genomes hold an order.
    #[inline]
    pub(super) fn is_ordered(&self) -> bool {
        self.model.priorities > 0
    }

    /// Whether the best order on a core is that of the least tardiness.
    pub(super) fn is_decomposable(&self) -> bool {
        self.is_ordered() && !self.model.criteria.optimises(Metric::FLOWTIME)
    }

    /// The same problem, with the order left to the rule.
    pub(super) fn unordered(&self) -> Self {
        let model = QueueModel::new(self.model.cores.clone(), self.model.criteria.clone(), false);
        Self { model, makespan_weight: self.makespan_weight, guidance: self.guidance.clone() }
    }

    /// The genome that gives tasks these cores, in the order of the rule.
    pub(super) fn genome(&self, assignment: Vec<u16>) -> Vec<u16> {
        let mut sequencer = Sequencer::new(&self.model.criteria);
        self.arranged(assignment, |jobs, boot| _ = sequencer.arrange(jobs, boot))
    }

    /// The same, with each core's jobs, which come shortest first, as `arrange` leaves them.
    pub(super) fn arranged(&self, mut genome: Vec<u16>, mut arrange: impl FnMut(&mut [Job], f64)) -> Vec<u16> {
        let (cores, tasks) = (&self.model.cores, self.model.cores.tasks());
        if self.is_ordered() {
            genome.resize(2 * tasks, 0);
            for (mut jobs, &boot) in cores.jobs(&genome[..tasks]).into_iter().zip(&cores.boots) {
                arrange(&mut jobs, boot);
                for (place, job) in jobs.iter().enumerate() {
                    genome[tasks + job.task as usize] = self.model.priority(place, jobs.len());
                }
            }
        }
        genome
    }

    /// A genome with no more tardiness on any core, by [decomposition].
    pub(super) fn resequenced(&self, genome: &[u16], mut proceed: impl FnMut(usize) -> bool) -> Vec<u16> {
        self.arranged(genome.to_vec(), |jobs, boot| {
            jobs.sort_unstable_by_key(|job| self.model.spot(genome, job.task as usize));
            decomposition::improve(jobs, boot, &mut proceed);
        })
    }
}

/// The tasks by the modified due date rule, as if all cores were alike.
pub(super) fn urgent_first(cores: &Cores) -> Vec<u32> {
    let mean_speed = cores.proportional().map(|(_, speeds)| speeds.iter().sum::<f64>() / speeds.len() as f64);
    let job = |(task, details): (usize, &Task)| {
        let time = mean_speed.map_or_else(|| cores.least_time(task), |speed| details.length.unwrap_or(0.0) / speed);
        Job { time, due: details.deadline, task: task as u32 }
    };
    let mut jobs = Vec::from_iter(cores.instance.tasks().iter().enumerate().map(job));
    modified_due_date(&mut jobs, least(cores.boots.iter().copied()), cores.count() as f64);
    jobs.iter().map(|job| job.task).collect()
}
