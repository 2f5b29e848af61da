//! Plays one plan under many draws of its runtimes. Launch times and orders stay as planned.

mod draws;
mod lanes;

pub use draws::{Factors, LANES, Noises};
use lanes::Lanes;

use super::billing::{Tally, Usage};
use super::player::Player;
use super::tables::Tables;
use crate::model::{Metrics, later};
use crate::schedule::Plan;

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
}

impl<'a> Simulator<'a> {
    pub fn new(tables: &'a Tables, plan: &'a Plan) -> Self {
        let method = Lanes::new(tables, plan).map_or_else(
            || {
                let mut player = Box::new(Player::new(tables));
                player.launch(&plan.launches);
                Method::InTurn(player)
            },
            |lanes| Method::Together(Box::new(lanes)),
        );
        let tally = Tally::new(tables.vms.len());
        Self { tables, plan, method, longest: tally.usage.clone(), tally, samples: Vec::new() }
    }

    /// About the nanoseconds that one draw takes. It is no measurement, so what follows from it repeats.
    pub fn effort(tables: &Tables) -> usize {
        let (tasks, edges) = (tables.tasks.len(), tables.instance.workload().edges.len());
        let cores = tables.vms.iter().map(|vm| vm.cores as usize).min().unwrap_or(1).min(64);
        match tables.contended {
            true => 30 * tasks + 100 * edges,
            false => 100 + tasks * if tables.shared { 10 + cores / 2 } else { 3 } + edges / 2,
        }
    }

    /// Plays the first so many draws of a block.
    pub fn play(&mut self, factors: &[Factors], draws: usize) {
        let Self { tables, plan, method, tally, samples, longest } = self;
        if let Method::Together(lanes) = method {
            lanes.play(factors);
        }
        (0..draws).for_each(|lane| {
            let lateness = match method {
                Method::Together(lanes) => lanes.count(lane, tally),
                Method::InTurn(player) => {
                    player.play_scaled(plan, |task| factors[task][lane].into());
                    tally.count_played(player);
                    let used = tally.usage.iter_mut().zip(&player.up).filter(|(usage, _)| usage.is_used());
                    used.for_each(|(usage, &up)| usage.first = up);
                    let finishes = player.slots.iter().zip(&tables.tasks);
                    finishes.map(|(slot, task)| slot.finish - task.deadline).fold(f64::NEG_INFINITY, later)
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
