//! Plays tasks as an executor starts them, on VMs that are all launched at 0.
//!
//! A task is ready once its parents have ended and its release and lags have passed. At each moment, and for as long
//! as there is one, the first ready task that fits on a VM that is up goes to the fastest such VM. It holds its room
//! from then on, while it fetches its inputs and while it runs.

mod backlog;
mod vacancies;

use backlog::Backlog;
use vacancies::Vacancies;

use super::billing::{Tally, Usage};
use super::events::EventQueue;
use super::sharing::Links;
use super::tables::Direction::Forward;
use super::tables::Tables;
use crate::model::{Metrics, Slot, Timeline, earlier, later};

/// The last time that is the same moment as `time`. Rounding must not decide which of two tasks ends first.
#[inline]
fn end_of_moment(time: f64) -> f64 {
    time + later(earlier(1e-10 * time, 1e-6), 16.0 * f64::EPSILON * time)
}

/// The buffers in which an executor is played.
pub struct Executor<'a> {
    tables: &'a Tables,
    pub slots: Vec<Slot>,
    /// When each task got its VM.
    pub taken: Vec<f64>,
    /// The tasks in that order. As priorities, it gives the same schedule again.
    pub sequence: Vec<u32>,
    backlog: Backlog,
    vacancies: Vacancies<'a>,
    /// Each task's parents that have not ended, and once it is taken, its inputs on the links.
    missing: Vec<u32>,
    /// With n tasks: task i ends, task i - n is ready, or VM i - 2n is up.
    events: EventQueue,
    /// None where no transfer can slow another.
    links: Option<Links>,
    /// The transfers that are yet to take the links, by their edges.
    departures: EventQueue,
    now: f64,
    /// How far the links have been played.
    links_time: f64,
    tally: Tally,
}

impl<'a> Executor<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let tasks = tables.tasks.len();
        Self {
            tables,
            slots: vec![Slot::default(); tasks],
            taken: vec![0.0; tasks],
            sequence: Vec::with_capacity(tasks),
            backlog: Backlog::new(tables),
            vacancies: Vacancies::new(tables),
            missing: vec![0; tasks],
            events: EventQueue::default(),
            links: tables.contended.then(|| Links::new(tables.instance.vms())),
            departures: EventQueue::default(),
            now: 0.0,
            links_time: 0.0,
            tally: Tally::new(tables.vms.len()),
        }
    }

    /// Plays all tasks, by their `ranks` (the least first) or else as they come. Each task's duration is multiplied by
    /// its `factor`, which is asked for once and which the executor does not foresee.
    pub fn play(&mut self, ranks: Option<&[u32]>, factor: impl Fn(usize) -> f64) {
        self.begin();
        let (mut moment, mut moment_end) = (0, f64::NEG_INFINITY);
        loop {
            self.move_data();
            let next = self.events.next_time();
            if next == f64::INFINITY {
                return;
            }
            if next > moment_end {
                (moment, moment_end) = (moment + 1, end_of_moment(next));
            }
            loop {
                self.handle_events(moment_end, |task| ranks.map_or(moment, |ranks| ranks[task]));
                let Some((task, vm)) = self.backlog.pop(&self.vacancies) else { break };
                self.take(task, vm, &factor);
            }
        }
    }

    /// The metrics of what was played, with each VM in use held from 0 to the end.
    pub fn metrics(&mut self) -> Metrics {
        self.tally.count(self.tables, &self.slots);
        self.tally.hold_throughout(self.tables);
        self.tally.metrics(self.tables.instance.hardware())
    }

    /// Each VM's use, as of the last [`metrics`](Self::metrics).
    pub fn usage(&self) -> &[Usage] {
        &self.tally.usage
    }

    /// What was played.
    pub fn timeline(&self) -> Timeline {
        Timeline { slots: self.slots.clone(), launches: vec![0.0; self.tables.vms.len()], order: Vec::new() }
    }

    fn begin(&mut self) {
        let (tables, tasks) = (self.tables, self.slots.len());
        (self.now, self.links_time) = (0.0, 0.0);
        self.sequence.clear();
        self.vacancies.reset();
        self.links.iter_mut().for_each(Links::reset);
        tables.boots.iter().enumerate().for_each(|(vm, &boot)| self.events.add(boot, (2 * tasks + vm) as u32));
        for task in 0..tasks {
            self.missing[task] = tables.parents(task).len() as u32;
            if self.missing[task] == 0 {
                self.events.add(tables.tasks[task].release, (tasks + task) as u32);
            }
        }
    }

    /// Notes all that happens `until` a time. Tasks that become ready wait with their `rank`.
    #[inline]
    fn handle_events(&mut self, until: f64, rank: impl Fn(usize) -> u32) {
        let (tables, tasks) = (self.tables, self.slots.len());
        while let (time, Some(event)) = (self.events.next_time(), self.events.pop_due(until)) {
            self.now = later(self.now, time);
            let event = event as usize;
            if event >= 2 * tasks {
                self.vacancies.open(event - 2 * tasks);
            } else if event >= tasks {
                self.backlog.push(event - tasks, rank(event - tasks));
            } else {
                self.vacancies.free(event, self.slots[event].vm);
                for child in tables.children(event).iter().map(|edge| edge.task()) {
                    self.missing[child] -= 1;
                    if self.missing[child] == 0 {
                        match tables.after_lags(child, Forward, &self.slots, tables.tasks[child].release) {
                            ready if ready <= self.now => self.backlog.push(child, rank(child)),
                            ready => self.events.add(ready, (tasks + child) as u32),
                        }
                    }
                }
            }
        }
    }

    /// Gives a task its room, and sends for its inputs.
    #[inline]
    fn take(&mut self, task: usize, vm: usize, factor: impl Fn(usize) -> f64) {
        let (tables, now) = (self.tables, self.now);
        self.vacancies.take(task, vm);
        self.sequence.push(task as u32);
        let mut start = now;
        for (edge, input) in tables.edges(task, Forward).zip(tables.parents(task)) {
            let Slot { vm: from, finish, .. } = self.slots[input.task()];
            let link = (tables.contended && from != vm && tables.load(edge) > 0.0).then(|| tables.link(from, vm));
            if let Some(link) = link.filter(|link| link.bandwidth < f64::INFINITY) {
                self.departures.add(later(now + link.latency, self.links_time), edge as u32);
                self.missing[task] += 1;
            } else {
                let begin = if input.is_transfer(from, vm) { now } else { finish };
                start = later(start, begin + tables.transfer(input, from, vm));
            }
        }
        let duration = factor(task) * tables.duration(task, vm);
        // Until the inputs are there, `finish` holds the duration.
        (self.taken[task], self.slots[task]) = (now, Slot { vm, start, finish: duration });
        if self.missing[task] == 0 {
            run(task, &mut self.slots[task], &mut self.events);
        }
    }

    /// Plays the links up to the end of the next moment.
    #[inline]
    fn move_data(&mut self) {
        let Self { tables, links: Some(links), departures, events, slots, missing, links_time, .. } = self else {
            return;
        };
        loop {
            let now = earlier(links.next_time(), departures.next_time());
            if now == f64::INFINITY || now > end_of_moment(events.next_time()) {
                return;
            }
            *links_time = now;
            links.deliver(now, |edge| {
                let [task, _] = tables.ends(edge as usize);
                (slots[task].start, missing[task]) = (later(slots[task].start, now), missing[task] - 1);
                if missing[task] == 0 {
                    run(task, &mut slots[task], events);
                }
            });
            while let Some(edge) = departures.pop_due(now) {
                let [to, from] = tables.ends(edge as usize).map(|task| slots[task].vm);
                links.send(now, edge, [from, to], tables.load(edge as usize), tables.link(from, to).bandwidth);
            }
        }
    }
}

/// Starts a task whose inputs' arrivals are all known.
#[inline]
fn run(task: usize, slot: &mut Slot, events: &mut EventQueue) {
    slot.finish += slot.start;
    events.add(slot.finish, task as u32);
}
