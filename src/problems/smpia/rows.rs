//! A run's rows: from a timeline that was kept because they were asked for, or else by playing the run again.

use super::simulator::{Decisions, Simulator};
use super::traffic::Traffic;
use super::{Flow, Smpia};
use crate::model::{Slot, VmId};
use crate::schedule::{Row, Schedule};
use crate::search::Seed;

/// The longest timeline that is kept: 400 MB.
pub const MOST_KEPT: usize = 10_000_000;

/// A flow that has run.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    transaction: u32,
    job: u32,
    round: u16,
    vm: VmId,
    migrations: u32,
    start: f64,
    finish: f64,
    wait: f64,
}

impl Finished {
    #[inline]
    pub fn of(Flow { record, .. }: &Flow<'_>, Slot { vm, start, finish }: Slot) -> Self {
        let (transaction, job, round, migrations) = (record.transaction, record.job, record.round, record.migrations);
        Self { transaction, job, round, vm: vm as VmId, migrations, start, finish, wait: start - record.ready }
    }
}

pub fn kept(problem: Smpia, timeline: Vec<Finished>) -> Schedule {
    Schedule::streamed(move |emit| timeline.iter().copied().for_each(as_rows(&problem.traffic, emit)))
}

pub fn replayed(problem: Smpia, decisions: Decisions, instants: u64) -> Schedule {
    Schedule::streamed(move |emit| {
        let (mut policy, mut emit) = (decisions.replay(), as_rows(&problem.traffic, emit));
        let mut simulator = Simulator::new(&problem, &mut policy, Seed::default());
        for _ in 0..instants {
            let played = simulator.step(&mut |flow, slot| emit(Finished::of(flow, slot)));
            played.expect("these decisions have been played once already");
        }
    })
}

fn as_rows(traffic: &Traffic, mut emit: impl FnMut(&mut Row)) -> impl FnMut(Finished) {
    let (jobs, mut row) = (traffic.instance.tasks(), Row::default());
    // A flow of a transaction is in no workload, so only its row can say how wide it is.
    let shows_cores = !traffic.is_plain() && jobs.iter().any(|job| job.cores > 1);
    move |flow| {
        traffic.write_name(&mut row.task, flow.transaction as usize, flow.job as usize, flow.round);
        row.vm.clone_from(&traffic.instance.vms()[usize::from(flow.vm)].name);
        (row.start, row.finish) = (Some(flow.start), Some(flow.finish));
        row.push("wait", flow.wait);
        row.push("migrations", flow.migrations);
        if shows_cores {
            row.push("cores", jobs[flow.job as usize].cores);
        }
        emit(&mut row);
    }
}
