//! Plays one plan under many draws of its runtimes. Launch times and orders, or an executor's priorities, stay as planned.

mod draws;
mod lanes;

pub use draws::{Factors, LANES, Noises};
use lanes::Lanes;

use super::billing::{Tally, Usage};
use super::executor::Executor;
use super::player::Player;
use super::tables::Tables;
use crate::model::{Metrics, Slot, later};
use crate::schedule::{Dispatch, Plan};

/// What came of one draw.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub metrics: Metrics,
    /// The most by which a task passes its own deadline; negative if all have time to spare.
    pub lateness: f64,
}

pub struct Simulator<'a> {
    tables: &'a Tables,
    plan: &'a Plan,
    method: Method<'a>,
    tally: Tally,
    /// One for each draw so far.
    pub samples: Vec<Sample>,
    /// Each VM's longest lease in those.
    pub longest: Vec<Usage>,
}

enum Method<'a> {
    Together(Box<Lanes>),
    /// Where transfers slow each other, each draw has its own order of events.
    InTurn(Box<Player<'a>>),
    Executed(Box<Executor<'a>>, Option<&'a [u32]>),
}

impl<'a> Simulator<'a> {
    pub fn new(tables: &'a Tables, plan: &'a Plan, dispatch: Dispatch) -> Self {
        let method = if dispatch.is_executor() {
            Method::Executed(Box::new(Executor::new(tables)), plan.ranks(dispatch))
        } else if let Some(lanes) = Lanes::new(tables, plan) {
            Method::Together(Box::new(lanes))
        } else {
            let mut player = Box::new(Player::new(tables));
            player.launch(&plan.launches);
            Method::InTurn(player)
        };
        let tally = Tally::new(tables.vms.len());
        Self { tables, plan, method, longest: tally.usage.clone(), tally, samples: Vec::new() }
    }

    /// About the nanoseconds that one draw takes, as it is or [with transfers as played](Tables::as_played). It is no
    /// measurement, so what follows from it repeats.
    pub fn effort(tables: &Tables, dispatch: Dispatch, is_exact: bool) -> usize {
        let (tasks, edges) = (tables.tasks.len(), tables.instance.workload().edges.len());
        let sharing = if tables.contended { 100 * edges } else { 0 };
        match dispatch {
            Dispatch::Plan if tables.contended && is_exact => 30 * tasks + sharing,
            Dispatch::Plan => 100 + tasks * if tables.shared { 12 } else { 3 } + edges / 2,
            _ => 100 * tasks + 10 * edges + sharing,
        }
    }

    /// Plays the first so many draws of a block.
    pub fn play(&mut self, factors: &[Factors], draws: usize) {
        let Self { tables, plan, method, tally, samples, longest } = self;
        if let Method::Together(lanes) = method {
            lanes.play(factors);
        }
        let lateness = |slots: &[Slot]| {
            slots
                .iter()
                .zip(&tables.tasks)
                .map(|(slot, task)| slot.finish - task.deadline)
                .fold(f64::NEG_INFINITY, later)
        };
        (0..draws).for_each(|lane| {
            let lateness = match method {
                Method::Together(lanes) => lanes.count(lane, tally),
                Method::InTurn(player) => {
                    player.play_scaled(plan, |task| factors[task][lane].into());
                    tally.count_played(player);
                    let used = tally.usage.iter_mut().zip(&player.up).filter(|(usage, _)| usage.is_used());
                    used.for_each(|(usage, &up)| usage.first = up);
                    lateness(&player.slots)
                }
                Method::Executed(executor, ranks) => {
                    executor.play(*ranks, |task| factors[task][lane].into());
                    tally.count(tables, &executor.slots);
                    // A rented VM is paid for even in a draw that leaves it idle.
                    let rented =
                        tally.usage.iter_mut().zip(tables.instance.vms()).filter(|(_, vm)| vm.rented.is_some());
                    rented.for_each(|(usage, vm)| usage.first = vm.boot);
                    lateness(&executor.slots)
                }
            };
            if tables.instance.is_fixed() {
                tally.hold_throughout(tables);
            }
            for (longest, usage) in longest.iter_mut().zip(&tally.usage) {
                *longest = Usage { last: later(longest.last, usage.last), ..*usage };
            }
            samples.push(Sample { metrics: tally.metrics(tables.instance.hardware()), lateness });
        });
    }
}

impl Tables {
    /// The tables in which each transfer takes as long as it does when this plan is played without noise.
    pub fn as_played(&self, plan: &Plan) -> Self {
        let mut player = Player::new(self);
        player.launch(&plan.launches);
        player.play(plan);
        player.as_played().clone()
    }
}
