//! Plays a plan on shared links. A task's slot is known as soon as its inputs' arrivals and the slot before it are, so
//! only transfers make events.

use super::Links;
use crate::engine::events::EventQueue;
use crate::engine::queues::Queues;
use crate::engine::tables::{Direction, Tables};
use crate::model::{Slot, earlier, later};
use crate::schedule::Plan;

/// No task. As an index it is past the end of every table.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Progress {
    /// When the inputs that are known so far are there.
    ready: f64,
    /// Known once they all are.
    duration: Option<f64>,
    /// The others.
    missing: u32,
    /// The next task on its VM.
    next: u32,
}

pub struct SharedPlay {
    /// The tables in which each transfer takes as long as it last did.
    pub as_played: Tables,
    links: Links,
    /// The transfers that are yet to take the links, by their edges.
    departures: EventQueue,
    tasks: Vec<Progress>,
    /// Each VM's first task that is not booked.
    heads: Vec<u32>,
    /// The tasks whose inputs have just become known.
    supplied: Vec<u32>,
}

impl SharedPlay {
    pub fn new(tables: &Tables) -> Self {
        Self {
            as_played: tables.unshared(),
            links: Links::new(tables.instance.vms()),
            departures: EventQueue::default(),
            tasks: vec![Progress::default(); tables.tasks.len()],
            heads: vec![NONE; tables.vms.len()],
            supplied: Vec::new(),
        }
    }

    /// Fills `slots`, with the VMs `up` at these times and idle `queues`.
    pub fn play(
        &mut self,
        tables: &Tables,
        plan: &Plan,
        up: &[f64],
        (queues, slots): (&mut Queues, &mut [Slot]),
        duration: impl Fn(usize, usize) -> f64,
    ) {
        self.begin(tables, plan, up);
        let vm_of = |task: usize| usize::from(plan.vms[task]);
        loop {
            while let Some(task) = self.supplied.pop().map(|task| task as usize) {
                let (vm, progress) = (vm_of(task), &mut self.tasks[task]);
                let ready = tables.after_lags(task, Direction::Forward, slots, progress.ready);
                (progress.ready, progress.duration) = (ready, Some(duration(task, vm)));
                // A task of no length does not wait for those before it.
                if progress.duration == Some(0.0) {
                    slots[task] = Slot { vm, start: ready, finish: ready };
                    self.send(tables, plan, up, task, ready);
                }
                while let Some(&Progress { ready, duration: Some(duration), next, .. }) =
                    self.tasks.get(self.heads[vm] as usize)
                {
                    let task = std::mem::replace(&mut self.heads[vm], next) as usize;
                    slots[task] = queues.slot_lasting(tables, task, vm, ready, duration);
                    queues.book(tables, task, slots[task]);
                    if duration != 0.0 {
                        self.send(tables, plan, up, task, slots[task].finish);
                    }
                }
            }
            let now = earlier(self.links.next_time(), self.departures.next_time());
            if now == f64::INFINITY {
                return;
            }
            let Self { links, as_played, tasks, supplied, .. } = self;
            links.deliver(now, |edge| {
                let [parent, child] = tables.ends(edge as usize);
                as_played.time(edge as usize, now - later(slots[parent].finish, up[vm_of(child)]));
                supply(tasks, supplied, child, now);
            });
            while let Some(edge) = self.departures.pop_due(now) {
                let [from, to] = tables.ends(edge as usize).map(vm_of);
                self.links.send(now, edge, [from, to], tables.load(edge as usize), tables.link(from, to).bandwidth);
            }
        }
    }

    fn begin(&mut self, tables: &Tables, plan: &Plan, up: &[f64]) {
        self.as_played.copy_times(tables);
        self.links.reset();
        self.heads.fill(NONE);
        for &task in plan.order.iter().rev() {
            let (index, vm) = (task as usize, usize::from(plan.vms[task as usize]));
            let (missing, next) = (tables.parents(index).len() as u32, std::mem::replace(&mut self.heads[vm], task));
            self.tasks[index] =
                Progress { ready: later(tables.tasks[index].release, up[vm]), duration: None, missing, next };
        }
        // By index, so that orders that give each VM the same tasks in turn agree to the last bit.
        self.supplied.extend((0..).zip(&self.tasks).filter(|(_, task)| task.missing == 0).map(|(task, _)| task));
    }

    /// Sends a task's outputs on their way.
    #[inline]
    fn send(&mut self, tables: &Tables, plan: &Plan, up: &[f64], task: usize, finish: f64) {
        let from = usize::from(plan.vms[task]);
        for (edge, child) in tables.edges(task, Direction::Backward).zip(tables.children(task)) {
            let to = usize::from(plan.vms[child.task()]);
            let begin = if child.is_transfer(from, to) { later(finish, up[to]) } else { finish };
            let link = (from != to && tables.load(edge) > 0.0).then(|| tables.link(from, to));
            match link.filter(|link| link.bandwidth < f64::INFINITY) {
                Some(link) => self.departures.add(begin + link.latency, edge as u32),
                None => {
                    supply(&mut self.tasks, &mut self.supplied, child.task(), begin + tables.transfer(child, from, to))
                }
            }
        }
    }
}

/// Notes that one more input of a task is there at `time`.
#[inline]
fn supply(tasks: &mut [Progress], supplied: &mut Vec<u32>, task: usize, time: f64) {
    let progress = &mut tasks[task];
    (progress.ready, progress.missing) = (later(progress.ready, time), progress.missing - 1);
    if progress.missing == 0 {
        supplied.push(task as u32);
    }
}
