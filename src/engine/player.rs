//! Plays a plan. Each VM is up `boot` after its launch, and starts its tasks in order, each as soon as it is
//! released, has its inputs and fits.

use std::ops::Range;

use super::queues::Queues;
use super::sharing::SharedPlay;
use super::tables::{Direction, Tables};
use crate::model::{Slot, Timeline, VmId, later};
use crate::schedule::{ANY_VM, Plan};

/// The buffers in which plans are played.
pub struct Player<'a> {
    pub tables: &'a Tables,
    pub queues: Queues,
    pub slots: Vec<Slot>,
    /// When each VM is up.
    pub up: Vec<f64>,
    ready: Vec<f64>,
    /// None until a plan is played on contended links.
    shared: Option<Box<SharedPlay>>,
}

impl<'a> Player<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let (slots, ready) = (vec![Slot::default(); tables.tasks.len()], vec![0.0; tables.vms.len()]);
        Self { tables, queues: Queues::new(tables), slots, up: tables.boots.clone(), ready, shared: None }
    }

    /// Launches the VMs at these times, and those past the end of the list at 0.
    pub fn launch(&mut self, launches: &[f64]) {
        self.up.copy_from_slice(&self.tables.boots);
        self.up.iter_mut().zip(launches).for_each(|(up, launch)| *up += launch);
    }

    /// Plays all tasks, on the VMs as they were launched.
    pub fn play(&mut self, plan: &Plan) {
        self.play_scaled(plan, |_| 1.0);
    }

    /// The same, with each task's duration times its `factor`. Only uncontended links allow [`ANY_VM`].
    #[inline]
    pub fn play_scaled(&mut self, plan: &Plan, factor: impl Fn(usize) -> f64) {
        let tables = self.tables;
        self.queues.reset(tables);
        if !tables.contended {
            self.advance(plan, 0..plan.order.len(), factor);
            return;
        }
        let shared = self.shared.get_or_insert_with(|| Box::new(SharedPlay::new(tables)));
        let duration = |task, vm| factor(task) * tables.duration(task, vm);
        shared.play(tables, plan, &self.up, (&mut self.queues, &mut self.slots), duration);
    }

    /// The tables in which each transfer takes as long as in the last play, from when it could begin.
    #[inline]
    pub fn as_played(&self) -> &Tables {
        self.shared.as_ref().map_or(self.tables, |shared| &shared.as_played)
    }

    /// Plays these positions, with the queues as the earlier ones left them and as if no link were shared. Returns the
    /// latest finish.
    #[inline]
    pub fn resume(&mut self, plan: &Plan, positions: Range<usize>) -> f64 {
        self.advance(plan, positions, |_| 1.0)
    }

    #[inline]
    fn advance(&mut self, plan: &Plan, positions: Range<usize>, factor: impl Fn(usize) -> f64) -> f64 {
        let (tables, mut latest) = (self.tables, 0.0);
        for &task in &plan.order[positions] {
            let task = task as usize;
            let slot = match plan.vms[task] {
                ANY_VM => self.earliest_finish(task),
                vm => {
                    let vm = usize::from(vm);
                    let ready = tables.ready(task, &self.slots, vm, self.up[vm]);
                    self.queues.slot_lasting(tables, task, vm, ready, factor(task) * tables.duration(task, vm))
                }
            };
            self.queues.book(tables, task, slot);
            self.slots[task] = slot;
            latest = later(latest, slot.finish);
        }
        latest
    }

    /// The slot in which a task would finish first, where all VMs are launched at 0.
    #[inline]
    pub fn earliest_finish(&mut self, task: usize) -> Slot {
        let tables = self.tables;
        tables.ready_on_each(task, Direction::Forward, &self.slots, &mut self.ready);
        let slot = |vm: usize| self.queues.slot(tables, task, vm, later(self.ready[vm], tables.boots[vm]));
        let (mut best, mut least) = (0, f64::INFINITY);
        for vm in tables.allowed(task) {
            let finish = slot(vm).finish;
            best = std::hint::select_unpredictable(finish < least, vm, best);
            least = if finish < least { finish } else { least };
        }
        slot(best)
    }
}

impl Tables {
    /// Where and when a plan runs each task.
    pub fn play(&self, plan: &Plan) -> Timeline {
        let mut player = Player::new(self);
        player.launch(&plan.launches);
        player.play(plan);
        Timeline { launches: plan.launches.clone(), order: plan.order.clone(), ..Timeline::of(player.slots) }
    }

    /// What comes of a schedule that was made as if no link were shared. On a VM of several cores, too, a task may
    /// start sooner than a list scheduler found.
    pub fn played(&self, timeline: Timeline) -> Timeline {
        if !self.contended && !self.shared {
            return timeline;
        }
        let plan = self.plan(&timeline, Direction::Forward);
        self.play(&Plan { launches: timeline.launches, ..plan })
    }

    /// The plan that starts tasks in the sequence of a valid schedule, and so none of them later.
    pub fn plan(&self, timeline: &Timeline, direction: Direction) -> Plan {
        let (graph, slots) = (self.instance.graph(), &timeline.slots);
        let order = match direction {
            Direction::Forward => timeline.by_start(graph),
            Direction::Backward => {
                let mut order = graph.order().to_vec();
                order.sort_by_cached_key(|&task| {
                    [slots[task as usize].finish, slots[task as usize].start].map(|time| !time.to_bits())
                });
                order
            }
        };
        Plan::new(order, slots.iter().map(|slot| slot.vm as VmId).collect())
    }
}
