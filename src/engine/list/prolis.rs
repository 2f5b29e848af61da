//! ProLiS (Wu, Ishikawa, Zhu, Xia and Wen, IEEE TPDS 28(12), 2017).
//!
//! Upward ranks count an edge with probability 1 - θ^(-child's duration / transfer). The deadline is shared out in
//! proportion to them. By falling rank, each task is appended where it keeps its sub-deadline and adds least to the
//! cost. Failing that it goes where it finishes first, and that VM is made faster until the task is on time.

use super::GiveUp;
use super::leased::{Leased, MayOpen, Opened, Site, fastest, is_past};
use super::profile::Profile;
use crate::engine::ranks::{self, key};
use crate::engine::tables::Direction::Forward;
use crate::engine::tables::{Neighbour, Tables};
use crate::model::{Slot, Timeline, later};
use crate::search::{Rng, Seed};

const THETA: f64 = 1.5;

/// None once the time is up, or if the limits leave some task with no VM.
pub fn prolis(tables: &Tables, deadline: f64, may_open: MayOpen<'_>, give_up: GiveUp<'_>) -> Option<Leased> {
    let durations = ranks::durations(tables, ranks::least);
    // As a heuristic it gives one answer for one input.
    let rng = std::cell::RefCell::new(Rng::new(Seed(0)));
    let kinds: Vec<usize> = (0..durations.len()).map(|task| fastest(tables, task)).collect();
    let levels = ranks::levels(tables, Forward, &durations, |edge| {
        let transfer = tables.crossing(edge, kinds[edge.task()], kinds[edge.task()]);
        let ignored = libm::pow(THETA, -durations[edge.task()] / transfer);
        if rng.borrow_mut().unit() < ignored { 0.0 } else { transfer }
    });
    let longest = levels.iter().copied().fold(0.0, later);
    let latest = ranks::latest_finishes(tables, &durations);
    let mut builder = Builder {
        tables,
        opened: Opened::new(tables, deadline, may_open),
        vms: Vec::new(),
        slots: vec![Slot::default(); durations.len()],
    };
    for task in ranks::by_level(tables, Forward, &levels).into_iter().map(|task| task as usize) {
        // Where the share is no number, the tasks' own deadlines count.
        let due = (deadline * (longest - levels[task] + durations[task]) / longest).min(latest[task]);
        builder.place(task, due).filter(|()| !give_up())?;
    }
    Some(Leased { vms: builder.opened.kinds, timeline: Timeline::of(builder.slots) })
}

struct Builder<'a> {
    tables: &'a Tables,
    opened: Opened<'a>,
    vms: Vec<Booked>,
    slots: Vec<Slot>,
}

/// What a VM has been given.
struct Booked {
    tasks: Vec<usize>,
    profile: Profile,
    /// From its first input to its last output.
    span: [f64; 2],
}

/// A place for a task.
struct Offer {
    site: Site,
    start: f64,
    finish: f64,
    /// The VM's span with the task.
    span: [f64; 2],
    added_cost: f64,
}

impl Builder<'_> {
    fn place(&mut self, task: usize, due: f64) -> Option<()> {
        let open = (0..self.vms.len()).map(|vm| self.opened.site(vm));
        let new = self.tables.allowed(task).map(|kind| Site { kind, vm: None });
        let sites = open.filter(|site| self.opened.allows(task, site.kind)).chain(new);
        let mut best: Option<(_, Offer)> = None;
        for offer in sites.map(|site| self.offer(task, site)) {
            let rank = (is_past(offer.finish, due).then_some(key(offer.finish)), key(offer.added_cost));
            if best.as_ref().is_none_or(|(least, _)| rank < *least)
                && (offer.site.vm.is_some() || self.opened.can_open(offer.site.kind))
            {
                best = Some((rank, offer));
            }
        }
        let mut offer = best?.1;
        while is_past(offer.finish, due)
            && let Some(vm) = offer.site.vm
            && let Some(kind) = self.next_faster(task, vm)
        {
            self.upgrade(vm, kind);
            offer = self.offer(task, self.opened.site(vm));
        }
        let Offer { site, start, finish, span, .. } = offer;
        let vm = site.vm.unwrap_or_else(|| {
            self.vms.push(Booked { tasks: Vec::new(), profile: self.idle(site.kind), span });
            self.opened.open(site.kind)
        });
        self.vms[vm].span = span;
        self.book(task, Slot { vm, start, finish });
        Some(())
    }

    fn offer(&self, task: usize, site: Site) -> Offer {
        let (tables, opened, booked) = (self.tables, &self.opened, site.vm.map(|vm| &self.vms[vm]));
        let parent = |parent: usize| (opened.site(self.slots[parent].vm), self.slots[parent].finish);
        let (ready, duration) = (opened.ready(task, site, parent), tables.duration(task, site.kind));
        let start = match booked {
            Some(booked) if duration > 0.0 => {
                booked.profile.earliest(tables.need(task), ready, duration, f64::INFINITY)
            }
            _ => ready,
        };
        let input = |edge: &Neighbour| opened.transfer(edge, parent(edge.task()).0, site);
        let output = |edge| tables.crossing(edge, site.kind, site.kind);
        let first = start - tables.parents(task).iter().map(input).fold(0.0, later);
        let last = start + duration + tables.children(task).iter().map(output).fold(0.0, later);
        let span = booked.map_or([first, last], |booked| [booked.span[0].min(start), later(booked.span[1], last)]);
        let added_cost =
            opened.cost(site.kind, span) - booked.map_or(0.0, |booked| opened.cost(site.kind, booked.span));
        Offer { site, start, finish: start + duration, span, added_cost }
    }

    /// The slowest type that is quicker for `task` than a VM is, and can take over its schedule.
    fn next_faster(&self, task: usize, vm: usize) -> Option<usize> {
        let (tables, old) = (self.tables, self.opened.kinds[vm]);
        let faster = tables.allowed(task).filter(|&kind| {
            tables.duration(task, kind) < tables.duration(task, old)
                && tables.boots[kind] <= tables.boots[old]
                && tables.instance.vms()[kind].bandwidth >= tables.instance.vms()[old].bandwidth
                && tables.capacity(kind).widened(tables.capacity(old)) == tables.capacity(kind)
                && self.opened.can_change(vm, kind)
                && self.vms[vm].tasks.iter().all(|&own| tables.duration(own, kind) <= tables.duration(own, old))
        });
        faster.min_by_key(|&kind| (!key(tables.duration(task, kind)), key(self.opened.cost(kind, self.vms[vm].span))))
    }

    /// Its tasks keep their starts, and finish sooner.
    fn upgrade(&mut self, vm: usize, kind: usize) {
        (self.opened.kinds[vm], self.vms[vm].profile) = (kind, self.idle(kind));
        for task in std::mem::take(&mut self.vms[vm].tasks) {
            let start = self.slots[task].start;
            self.book(task, Slot { vm, start, finish: start + self.tables.duration(task, kind) });
        }
    }

    fn idle(&self, kind: usize) -> Profile {
        Profile::new(self.tables.capacity(kind), self.tables.boots[kind], false, 64)
    }

    fn book(&mut self, task: usize, slot: Slot) {
        if slot.finish > slot.start {
            self.vms[slot.vm].profile.book(self.tables.need(task), slot.start, slot.finish);
        }
        self.vms[slot.vm].tasks.push(task);
        self.slots[task] = slot;
    }
}
