//! A core's tasks, shortest first, and what their waits would be after some changes.

use crate::engine::independent::{Job, Waits};

/// A task that joins or leaves a core.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub core: u16,
    /// 1 if it joins, and -1 if it leaves.
    pub sign: i8,
    pub job: Job,
}

#[derive(Debug)]
pub struct Queue {
    pub jobs: Vec<Job>,
    /// The time of the first so many jobs.
    sums: Vec<f64>,
    /// That of the jobs in this order.
    pub flowtime: f64,
}

impl Queue {
    pub fn new(jobs: Vec<Job>, boot: f64) -> Self {
        let mut queue = Self { flowtime: Waits::of(&jobs, boot).flowtime, jobs, sums: vec![0.0] };
        queue.sum_from(0);
        queue
    }

    fn sum_from(&mut self, place: usize) {
        let mut sum = self.sums[place];
        self.sums.truncate(place + 1);
        self.sums.extend(self.jobs[place..].iter().map(|job| {
            sum += job.time;
            sum
        }));
    }

    #[inline]
    fn place(&self, job: &Job) -> usize {
        self.jobs.partition_point(|other| other.key() < job.key())
    }

    /// The rise in the flowtime of the order shortest first. There, each pair of jobs adds the shorter
    /// one's time. The changes must be in that order too.
    #[inline]
    pub fn flowtime_rise(&self, changes: &[Edit], boot: f64) -> f64 {
        let (mut rise, mut longer) = (0.0, 0.0);
        for Edit { sign, job, .. } in changes.iter().rev() {
            let (sign, place) = (f64::from(*sign), self.jobs.partition_point(|other| other.time < job.time));
            let pairs = self.sums[place] + job.time * ((self.jobs.len() - place) as f64 + longer);
            rise += sign * (boot + pairs) + sign.max(0.0) * job.time;
            longer += sign;
        }
        rise
    }

    /// Makes changes that come shortest first.
    pub fn change(&mut self, changes: &[Edit], flowtime: f64) {
        let first = self.place(&changes[0].job);
        for change in changes {
            let place = self.place(&change.job);
            if change.sign > 0 {
                self.jobs.insert(place, change.job);
            } else {
                self.jobs.remove(place);
            }
        }
        self.sum_from(first);
        self.flowtime = if self.jobs.is_empty() { 0.0 } else { flowtime };
    }
}
