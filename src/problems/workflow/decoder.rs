//! From a plan to the metrics that the goal uses.

use super::{Plan, Workflow};
use crate::engine::billing::{Tally, Usage};
use crate::engine::launches::Launcher;
use crate::engine::list::GiveUp;
use crate::engine::player::Player;
use crate::model::{Metrics, Timeline};

/// Up to this many tasks, every plan gets its best launches. Past it that would slow the search too much, and only
/// the plans that it ends with do.
const EXACT_TASKS: usize = 16;
/// The arcs that the search for launches may look at: for every plan, about 0.1 ms; for a final one, about 20 ms.
const EFFORT: [usize; 2] = [1 << 14, 1 << 22];

/// The buffers in which plans are played and measured.
pub(super) struct Decoder<'a> {
    pub player: Player<'a>,
    tally: Tally,
    /// None where the goal does not pay for leases.
    launcher: Option<Launcher<'a>>,
}

impl<'a> Decoder<'a> {
    pub fn new(Workflow { tables, criteria, needs, .. }: &'a Workflow) -> Self {
        let launcher = needs.leases.then(|| Launcher::new(tables, criteria));
        Self { player: Player::new(tables), tally: Tally::new(tables.vms.len()), launcher }
    }

    /// Plays and measures a whole plan.
    pub fn decode(&mut self, plan: &Plan) -> Metrics {
        self.launch(plan);
        self.player.play(plan);
        self.measure(plan, |_, _| false)
    }

    /// Where the goal does not pay for leases, no launch delays a task.
    pub fn launch(&mut self, plan: &Plan) {
        if self.launcher.is_some() {
            self.player.launch(&plan.launches);
        }
    }

    /// The metrics of what was played. They may be too high once a bound on them `is_hopeless`.
    pub fn measure(&mut self, plan: &Plan, is_hopeless: impl Fn(&Metrics, &[Usage]) -> bool) -> Metrics {
        let Some(launcher) = &mut self.launcher else {
            self.tally.count(self.player.tables, &self.player.slots);
            return self.tally.metrics(self.player.tables.instance.hardware());
        };
        launcher.postpone(plan, &self.player);
        if plan.order.len() <= EXACT_TASKS {
            launcher.optimise(plan, &self.player, is_hopeless, &|effort| effort < EFFORT[0]);
        }
        launcher.metrics()
    }

    /// Looks longer for the best launches of the plan that was just decoded.
    pub fn optimise(&mut self, plan: &Plan, give_up: GiveUp<'_>) {
        if let Some(launcher) = self.launcher.as_mut().filter(|_| plan.order.len() < EFFORT[1] / 256) {
            launcher.optimise(plan, &self.player, |_, _| false, &|effort| effort < EFFORT[1] && !give_up());
        }
    }

    /// Each VM's use, where the goal pays for leases.
    pub fn usage(&self) -> &[Usage] {
        self.launcher.as_ref().map_or(&[], Launcher::usage)
    }

    /// Where and when the plan that was just measured runs each task.
    pub fn timeline(&self, plan: &Plan) -> Timeline {
        match self.launcher.as_ref().and_then(|launcher| Some((launcher.slots()?, launcher.launches()))) {
            Some((slots, launches)) => Timeline { launches, ..Timeline::of(slots.to_vec()) },
            None => self.player.tables.play(&self.launched(plan)),
        }
    }

    /// The plan that was just measured, with the launches that were chosen for it.
    pub fn launched(&self, plan: &Plan) -> Plan {
        Plan { launches: self.launcher.as_ref().map_or_else(Vec::new, Launcher::launches), ..plan.clone() }
    }
}
