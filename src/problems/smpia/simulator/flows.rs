//! The flows of the transactions under way. A finished transaction takes no memory.

use std::collections::VecDeque;

use super::Flow;
use crate::model::VmId;
use crate::problems::smpia::traffic::Traffic;

/// Counts the jobs of all transactions, in order of arrival. Those of a transaction differ as their jobs do,
/// and a job's repeats share its id.
pub type FlowId = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// With no VM yet: it waits for its admission, its parents, or any VM that has room.
    #[default]
    Pending,
    /// In a VM's queue, or on its way there.
    Sent,
    Running,
    Done,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub stage: Stage,
    /// Its start while it runs, and then its finish.
    pub since: f64,
    /// When it could start on its VM, were that free.
    pub ready: f64,
    pub vm: Option<VmId>,
    /// Whether the policy bound it at admission.
    pub was_bound: bool,
    pub migrations: u32,
    /// Its unfinished parents, and one more until it is admitted.
    pub blockers: u32,
    pub round: u16,
    pub rounds: u16,
    pub job: u32,
    pub transaction: u32,
}

#[derive(Debug)]
pub struct Flows<'a> {
    pub traffic: &'a Traffic,
    records: VecDeque<Record>,
    first_flow: FlowId,
    /// The unfinished jobs of each transaction that still has records.
    unfinished: VecDeque<u32>,
    first_transaction: usize,
}

impl<'a> Flows<'a> {
    pub fn new(traffic: &'a Traffic) -> Self {
        Self { traffic, records: VecDeque::new(), first_flow: 0, unfinished: VecDeque::new(), first_transaction: 0 }
    }

    /// The ids of all records.
    pub fn ids(&self) -> std::ops::Range<FlowId> {
        self.first_flow..self.first_flow + self.records.len() as u32
    }

    /// The arrival of the next transaction; infinite after the last.
    pub fn next_arrival(&self) -> f64 {
        let next = self.traffic.transactions.get(self.first_transaction + self.unfinished.len());
        next.map_or(f64::INFINITY, |transaction| transaction.arrival)
    }

    /// Makes the records of the next transaction, and returns their ids.
    pub fn open_next(&mut self) -> std::ops::Range<FlowId> {
        let (transaction, first) = (self.first_transaction + self.unfinished.len(), self.ids().end);
        let graph = self.traffic.instance.graph();
        self.records.extend(self.traffic.rounds(transaction).map(|(job, rounds)| Record {
            blockers: graph.inputs(job).len() as u32 + 1,
            round: 1,
            rounds,
            job: job as u32,
            transaction: transaction as u32,
            ..Record::default()
        }));
        self.unfinished.push_back(self.ids().end - first);
        first..self.ids().end
    }

    #[inline(always)] // Most callers read one or two of its parts, and the rest then costs nothing.
    pub fn get(&self, id: FlowId) -> Flow<'_> {
        let record = self.record(id);
        let (traffic, job) = (self.traffic, record.job as usize);
        Flow { flows: self, id, record, task: &traffic.instance.tasks()[job], job: &traffic.jobs[job] }
    }

    #[inline]
    pub fn record(&self, id: FlowId) -> &Record {
        &self.records[(id - self.first_flow) as usize]
    }

    #[inline]
    pub fn record_mut(&mut self, id: FlowId) -> &mut Record {
        &mut self.records[(id - self.first_flow) as usize]
    }

    /// Ends a flow, and appends those that are ready because of it: its repeat, or else its children.
    pub fn finish(&mut self, id: FlowId, now: f64, ready: &mut Vec<FlowId>) {
        let record = self.record_mut(id);
        if record.round < record.rounds {
            let vm = record.vm.filter(|_| record.was_bound);
            *record =
                Record { stage: Stage::Pending, ready: now, vm, migrations: 0, round: record.round + 1, ..*record };
            return ready.push(id);
        }
        (record.stage, record.since) = (Stage::Done, now);
        let Record { job, transaction, .. } = *record;
        for edge in self.traffic.instance.graph().outputs(job as usize) {
            let child = id + edge.to - job;
            let blockers = &mut self.record_mut(child).blockers;
            *blockers -= 1;
            if *blockers == 0 {
                ready.push(child);
            }
        }
        self.unfinished[transaction as usize - self.first_transaction] -= 1;
        while self.unfinished.pop_front_if(|unfinished| *unfinished == 0).is_some() {
            let jobs = self.traffic.jobs_in(self.first_transaction).len();
            self.records.drain(..jobs);
            self.first_flow += jobs as u32;
            self.first_transaction += 1;
        }
    }
}
