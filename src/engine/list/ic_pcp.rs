//! IC-PCP, IaaS Cloud Partial Critical Paths (Abrishami, Naghibzadeh and Epema, FGCS 29(1), 2013).
//!
//! A task's partial critical path is the chain of its unassigned parents whose data arrive last. Each path goes whole
//! to the cheapest open VM on which it uses time that is paid for, or else to a new VM of the cheapest type, such that
//! its tasks end by their latest finishes. Then the paths of those tasks are assigned in turn.
//!
//! The paper's VMs run one task at a time. Here a larger VM is split into *lanes* that each do so.

use super::GiveUp;
use super::leased::{Leased, MayOpen, Opened, Site, fastest, is_past};
use crate::engine::ranks::key;
use crate::engine::room::Occupancy;
use crate::engine::tables::Direction::{self, Backward, Forward};
use crate::engine::tables::{Neighbour, Tables};
use crate::model::{Slot, Timeline, later};

/// None once the time is up, or if the limits leave some task with no VM.
pub fn ic_pcp(tables: &Tables, deadline: f64, may_open: MayOpen<'_>, give_up: GiveUp<'_>) -> Option<Leased> {
    // Under a limit on VMs, narrow lanes may leave none for a wide task.
    [usize::MAX, 1].into_iter().find_map(|most_lanes| schedule(tables, deadline, most_lanes, may_open, give_up))
}

fn schedule(
    tables: &Tables,
    deadline: f64,
    most_lanes: usize,
    may_open: MayOpen<'_>,
    give_up: GiveUp<'_>,
) -> Option<Leased> {
    let tasks = tables.tasks.len();
    let mut paths = Paths {
        tables,
        deadline,
        opened: Opened::new(tables, deadline, may_open),
        lanes: Vec::new(),
        most_lanes,
        sites: (0..tasks).map(|task| Site { kind: fastest(tables, task), vm: None }).collect(),
        beside: vec![[None; 2]; tasks],
        earliest: vec![0.0; tasks],
        latest: vec![0.0; tasks],
    };
    paths.update();
    // None stands for the end of the graph.
    let mut pending = vec![None];
    while let Some(&child) = pending.last() {
        let Some(last) = paths.critical_parent(child) else {
            pending.pop();
            continue;
        };
        let mut path: Vec<usize> =
            std::iter::successors(Some(last), |&task| paths.critical_parent(Some(task))).collect();
        path.reverse();
        // A path that no one VM can take loses its first tasks.
        let from = (0..path.len()).find(|&from| give_up() || paths.assign(&path[from..], give_up))?;
        (!give_up()).then_some(())?;
        pending.extend(path[from..].iter().rev().map(|&task| Some(task)));
    }
    let slot =
        |task: usize| Some(Slot { vm: paths.sites[task].vm?, start: paths.earliest[task], finish: paths.finish(task) });
    let slots = (0..tasks).map(slot).collect::<Option<_>>()?;
    Some(Leased { vms: paths.opened.kinds, timeline: Timeline::of(slots) })
}

struct Paths<'a> {
    tables: &'a Tables,
    deadline: f64,
    opened: Opened<'a>,
    /// VM by VM.
    lanes: Vec<Vec<Lane>>,
    most_lanes: usize,
    /// An unassigned task counts as alone on its fastest type.
    sites: Vec<Site>,
    /// The tasks before and after each in its lane.
    beside: Vec<[Option<usize>; 2]>,
    /// Each task's earliest start.
    earliest: Vec<f64>,
    /// Each task's latest finish.
    latest: Vec<f64>,
}

#[derive(Default)]
struct Lane {
    tasks: Vec<usize>,
    width: Occupancy,
}

/// A place for a path. The lane may be one past the VM's last.
#[derive(Clone, Copy)]
struct Offer {
    site: Site,
    lane: usize,
    position: usize,
    between: [Option<usize>; 2],
}

/// In the order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    PaidFor,
    New,
    Extended,
}

impl Paths<'_> {
    fn duration(&self, task: usize) -> f64 {
        self.tables.duration(task, self.sites[task].kind)
    }

    fn finish(&self, task: usize) -> f64 {
        self.earliest[task] + self.duration(task)
    }

    fn critical_parent(&self, child: Option<usize>) -> Option<usize> {
        let is_free = |task: usize| self.sites[task].vm.is_none();
        let Some(child) = child else {
            let exits = (0..self.sites.len()).filter(|&task| is_free(task) && self.tables.children(task).is_empty());
            return exits.min_by_key(|&task| !key(self.finish(task)));
        };
        let arrival = |edge: &Neighbour| {
            self.finish(edge.task()) + self.opened.transfer(edge, self.sites[edge.task()], self.sites[child])
        };
        let edges = self.tables.parents(child).iter().filter(|edge| is_free(edge.task()));
        edges.min_by_key(|edge| !key(arrival(edge))).map(Neighbour::task)
    }

    /// The tasks that one waits for, by an edge or in its lane.
    fn before(&self, task: usize, direction: Direction) -> impl Iterator<Item = usize> {
        self.tables.before(task, direction).iter().map(Neighbour::task).chain(self.beside[task][direction as usize])
    }

    /// Marks `task` and all that it waits for.
    fn reached(&self, task: usize, direction: Direction) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.sites.len()], vec![task]);
        while let Some(task) = pending.pop() {
            if !std::mem::replace(&mut reached[task], true) {
                pending.extend(self.before(task, direction));
            }
        }
        reached
    }

    /// The latest finish of a task at `site` that its children allow. `child` gives their sites.
    fn due(&self, task: usize, site: Site, child: impl Fn(usize) -> Option<Site>) -> f64 {
        let sent = self.tables.children(task).iter().filter_map(|edge| {
            Some(self.latest_start(edge.task()) - self.opened.transfer(edge, site, child(edge.task())?))
        });
        let lagged = self.tables.lags(task, Backward).iter().map(|&(child, lag)| self.latest_start(child) - lag);
        sent.chain(lagged).fold(self.deadline.min(self.tables.tasks[task].deadline), f64::min)
    }

    fn latest_start(&self, task: usize) -> f64 {
        self.latest[task] - self.duration(task)
    }

    /// Works out the earliest and latest times.
    fn update(&mut self) {
        let mut waits: Vec<usize> = (0..self.sites.len()).map(|task| self.before(task, Forward).count()).collect();
        let mut order: Vec<usize> = (0..waits.len()).filter(|&task| waits[task] == 0).collect();
        for step in 0..waits.len() {
            let task = order[step];
            let ready = self.opened.ready(task, self.sites[task], |parent| (self.sites[parent], self.finish(parent)));
            self.earliest[task] = self.beside[task][0].map_or(ready, |previous| later(ready, self.finish(previous)));
            for next in self.before(task, Backward) {
                waits[next] -= 1;
                order.extend((waits[next] == 0).then_some(next));
            }
        }
        for &task in order.iter().rev() {
            let due = self.due(task, self.sites[task], |child| Some(self.sites[child]));
            self.latest[task] = self.beside[task][1].map_or(due, |next| due.min(self.latest_start(next)));
        }
    }

    /// Says whether some VM can take the path. Where it is late on all, it goes where it is least so.
    fn assign(&mut self, path: &[usize], give_up: GiveUp<'_>) -> bool {
        let need = path.iter().fold(Occupancy::default(), |need, &task| need.widened(self.tables.need(task)));
        let mut offers = self.offers(path, need);
        offers.sort_by_key(|&(rank, _)| rank);
        let unassigned: Vec<Site> = path.iter().map(|&task| self.sites[task]).collect();
        // An offer's own figures miss what it delays off the path, so it is tried in full.
        let mut best: Option<(f64, Offer)> = None;
        for ((least_late, ..), offer) in offers {
            if best.is_some_and(|(late, _)| key(late) <= least_late || give_up()) {
                break;
            }
            if offer.site.vm.is_none() && !self.opened.can_open(offer.site.kind) {
                continue;
            }
            self.link(path, offer);
            self.update();
            let late = path.iter().map(|&task| lateness(self.finish(task), self.latest[task])).fold(0.0, later);
            if late == 0.0 {
                self.commit(path, need, offer);
                return true;
            }
            best = best.filter(|&(least, _)| least <= late).or(Some((late, offer)));
            self.join(offer.between[0], offer.between[1]);
            for (&task, &site) in path.iter().zip(&unassigned) {
                (self.sites[task], self.beside[task]) = (site, [None; 2]);
            }
        }
        let Some((_, offer)) = best else { return false };
        self.link(path, offer);
        self.update();
        self.commit(path, need, offer);
        true
    }

    /// The places for a path, each with its lateness, kind, cost and price.
    fn offers(&self, path: &[usize], need: Occupancy) -> Vec<((u64, Kind, u64, u64), Offer)> {
        let (opened, mut offers) = (&self.opened, Vec::new());
        let takes = |kind: usize| path.iter().all(|&task| opened.allows(task, kind));
        let (above, below) = (self.reached(path[path.len() - 1], Forward), self.reached(path[0], Backward));
        let mut on_path = vec![false; self.sites.len()];
        path.iter().for_each(|&task| on_path[task] = true);
        let mut add = |offer: Offer, span: Option<[f64; 2]>| {
            let (kind, ([start, finish], late)) = (offer.site.kind, self.trial(path, &on_path, offer));
            let pushed = offer.between[1].map_or(0.0, |next| later(finish - self.earliest[next], 0.0));
            let (class, cost) = span.map_or((Kind::New, opened.cost(kind, [start, finish])), |old| {
                let new = [old[0].min(start), later(old[1] + pushed, finish)];
                let added = opened.cost(kind, new) - opened.cost(kind, old);
                // The time that is paid for but idle lies at the lease's end.
                let spare = opened.billed(kind, new) - opened.billed(kind, old) < finish - start;
                let is_paid = added == 0.0 || (start >= old[0] && spare);
                (if is_paid { Kind::PaidFor } else { Kind::Extended }, added)
            });
            offers.push(((key(late), class, key(cost), key(opened.cost(kind, [0.0, 1.0]))), offer));
        };
        for (vm, lanes) in self.lanes.iter().enumerate().filter(|&(vm, _)| takes(opened.kinds[vm])) {
            let first = lanes.iter().map(|lane| self.earliest[lane.tasks[0]]).fold(f64::INFINITY, f64::min);
            let last = lanes.iter().map(|lane| self.finish(lane.tasks[lane.tasks.len() - 1])).fold(0.0, later);
            let mut held = Occupancy::default();
            lanes.iter().for_each(|lane| held.take(lane.width));
            for (index, lane) in lanes.iter().chain([&Lane::default()]).enumerate().take(self.most_lanes) {
                let mut others = held;
                others.free(lane.width);
                if !others.leaves_room(lane.width.widened(need), self.tables.capacity(opened.kinds[vm])) {
                    continue;
                }
                // Right before the first task that waits for it, or else at either end.
                let end = lane.tasks.partition_point(|&task| !below[task]);
                for position in [end].into_iter().chain((end > 0).then_some(0)) {
                    let after = lane.tasks.get(position).copied();
                    if after.is_none_or(|task| !above[task]) {
                        let between = [position.checked_sub(1).map(|previous| lane.tasks[previous]), after];
                        add(Offer { site: opened.site(vm), lane: index, position, between }, Some([first, last]));
                    }
                }
            }
        }
        for kind in self.tables.allowed(path[0]).filter(|&kind| takes(kind)) {
            add(Offer { site: Site { kind, vm: None }, lane: 0, position: 0, between: [None; 2] }, None);
        }
        offers
    }

    /// The path's start and finish, and how late it is, were all other times to stay.
    fn trial(&self, path: &[usize], on_path: &[bool], offer: Offer) -> ([f64; 2], f64) {
        let site = self.site_of(offer);
        let (mut first, mut now) = (f64::INFINITY, offer.between[0].map_or(0.0, |task| self.finish(task)));
        let mut late = 0.0;
        for &task in path {
            let parent = |task: usize| {
                if on_path[task] { (site, self.finish(task).min(now)) } else { (self.sites[task], self.finish(task)) }
            };
            let start = later(now, self.opened.ready(task, site, parent));
            (first, now) = (first.min(start), start + self.tables.duration(task, site.kind));
            let due = self.due(task, site, |child| (!on_path[child]).then(|| self.sites[child]));
            late = later(late, lateness(now, due));
        }
        ([first, now], offer.between[1].map_or(late, |next| later(late, lateness(now, self.latest_start(next)))))
    }

    fn site_of(&self, offer: Offer) -> Site {
        Site { vm: offer.site.vm.or(Some(self.lanes.len())), ..offer.site }
    }

    fn link(&mut self, path: &[usize], offer: Offer) {
        let mut previous = offer.between[0];
        for &task in path {
            self.sites[task] = self.site_of(offer);
            self.join(previous.replace(task), Some(task));
        }
        self.join(previous, offer.between[1]);
    }

    fn join(&mut self, first: Option<usize>, second: Option<usize>) {
        first.into_iter().for_each(|task| self.beside[task][1] = second);
        second.into_iter().for_each(|task| self.beside[task][0] = first);
    }

    fn commit(&mut self, path: &[usize], need: Occupancy, offer: Offer) {
        let vm = offer.site.vm.unwrap_or_else(|| self.opened.open(offer.site.kind));
        self.lanes.resize_with(self.opened.kinds.len(), Vec::new);
        let lanes = &mut self.lanes[vm];
        lanes.resize_with(lanes.len().max(offer.lane + 1), Lane::default);
        let lane = &mut lanes[offer.lane];
        lane.tasks.splice(offer.position..offer.position, path.iter().copied());
        lane.width = lane.width.widened(need);
    }
}

fn lateness(time: f64, limit: f64) -> f64 {
    if is_past(time, limit) { time - limit } else { 0.0 }
}
