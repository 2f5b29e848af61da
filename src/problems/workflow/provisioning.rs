//! The heuristics that look for the least cost by a deadline, and choose their VMs themselves.

use super::Workflow;
use crate::engine::list::{GiveUp, Leased, MayOpen, ic_pcp, prolis};
use crate::named::named_enum;

named_enum! {
    /// A heuristic that chooses its VMs.
    pub enum Provisioning as "heuristic" {
        IcPcp = "ic-pcp": "each partial critical path on the cheapest VM that keeps the deadline",
        Prolis = "prolis": "each task on the cheapest VM that keeps its share of the deadline",
    }
}

impl Provisioning {
    pub fn run(self, problem: &Workflow, may_open: MayOpen<'_>, give_up: GiveUp<'_>) -> Option<Leased> {
        let run = match self {
            Self::IcPcp => ic_pcp,
            Self::Prolis => prolis,
        };
        run(&problem.tables, problem.needs.deadline, may_open, give_up)
    }
}
