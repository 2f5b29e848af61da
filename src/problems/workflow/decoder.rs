//! From a plan to the metrics that the goal uses.

use super::{Plan, Workflow};
use crate::engine::billing::{Tally, Usage};
use crate::engine::executor::Executor;
use crate::engine::launches::Launcher;
use crate::engine::list::GiveUp;
use crate::engine::player::Player;
use crate::model::{Metrics, Timeline};
use crate::schedule::Dispatch;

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
    /// Plays in place of the player, where the goal's dispatch says so.
    executor: Option<(Box<Executor<'a>>, Dispatch)>,
}

impl<'a> Decoder<'a> {
    pub fn new(Workflow { tables, criteria, needs, .. }: &'a Workflow) -> Self {
        let dispatch = criteria.dispatch();
        let executor = dispatch.is_executor().then(|| (Box::new(Executor::new(tables)), dispatch));
        let launcher = (needs.leases && executor.is_none()).then(|| Launcher::new(tables, criteria));
        Self { player: Player::new(tables), tally: Tally::new(tables.vms.len()), launcher, executor }
    }

    /// Plays and measures a whole plan.
    pub fn decode(&mut self, plan: &Plan) -> Metrics {
        if let Some((executor, dispatch)) = &mut self.executor {
            executor.play(plan.ranks(*dispatch), |_| 1.0);
            return executor.metrics();
        }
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
        let executed = self.executor.as_ref().map(|(executor, _)| executor.usage());
        executed.unwrap_or_else(|| self.launcher.as_ref().map_or(&[], Launcher::usage))
    }

    /// Where and when the plan that was just measured runs each task.
    pub fn timeline(&self, plan: &Plan) -> Timeline {
        match self.launcher.as_ref().and_then(|launcher| Some((launcher.slots()?, launcher.launches()))) {
            Some((slots, launches)) => Timeline { launches, order: plan.order.clone(), ..Timeline::of(slots.to_vec()) },
            None => self.player.tables.play(&self.launched(plan)),
        }
    }

    /// The plan that was just measured, with the launches that were chosen for it.
    pub fn launched(&self, plan: &Plan) -> Plan {
        Plan { launches: self.launcher.as_ref().map_or_else(Vec::new, Launcher::launches), ..plan.clone() }
    }
}
