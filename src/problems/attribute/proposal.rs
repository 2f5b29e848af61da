//! Ejection chains (Glover, 1996), which make room for a task on a core that suits it.

use super::cursor::FitCursor;
use crate::encodings::Reassign;
use crate::search::{Encoding, Problem, Rng};

/// The share of destinations that are drawn from all cores, rather than from a shortlist.
const ANYWHERE: f64 = 0.05;
/// The share of displaced tasks that go to the core where the chain began.
const CLOSING: f64 = 0.5;
/// How often a chain goes on from a core that has room.
const NEEDLESS: f64 = 0.3;

impl FitCursor<'_> {
    /// Sends a task to another core. While that leaves a core late, one of its tasks moves on.
    #[inline]
    pub(super) fn chain(&mut self, rng: &mut Rng) -> Reassign {
        let first = rng.below(self.genome.len());
        let (home, mut core) = (self.genome[first], self.destination(first, rng));
        let (mut step, mut load) = (Reassign::one(first, core), self.load_with(first, core));
        while step.shifts().len() < Reassign::MOST && core != home && (load > self.limit || rng.chance(NEEDLESS)) {
            let Some(task) = self.members.next_of(core.into()) else { break };
            if step.shifts().any(|(moved, _)| moved == task) {
                break;
            }
            if rng.chance(CLOSING) && self.problem.encoding().allows(task, home) {
                (step, load) = (step.and(task, home), load - self.layout.time(task, core.into()));
                if load <= self.limit || rng.chance(0.5) {
                    break;
                }
            } else {
                core = self.destination(task, rng);
                (step, load) = (step.and(task, core), self.load_with(task, core));
            }
        }
        step
    }

    #[inline]
    fn load_with(&self, task: usize, core: u16) -> f64 {
        self.cores[usize::from(core)].load + self.layout.time(task, core.into())
    }

    /// A core for a task, more often from the top of its shortlist.
    #[inline]
    fn destination(&self, task: usize, rng: &mut Rng) -> u16 {
        let listed = self.guidance.shortlist(task);
        if listed.is_empty() || rng.chance(ANYWHERE) {
            return rng.pick(self.problem.encoding().options(task)) as u16;
        }
        let vm = listed[rng.below(listed.len()).min(rng.below(listed.len()))];
        let cores = self.layout.of_vm(vm.into());
        (cores.start + if cores.len() > 1 { rng.below(cores.len()) } else { 0 }) as u16
    }
}
