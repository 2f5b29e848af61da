//! Max-min fair rates over each VM's uplink and downlink (Bertsekas and Gallager, "Data Networks", 6.5.2).
//!
//! A transfer's rate is the least of its cap and its two links' *levels*. A link's level is the rate at which
//! the sum over its transfers of min(level, cap, the other link's level) is its bandwidth, and is infinite if they
//! cannot fill it. The fair rates are the only solution of these equations. So an event solves those of its two
//! links again, then those of the links where that changed a rate, and so on, the lowest level first.
//!
//! Transfers between the same two VMs have the same rate. They form a *route* with one clock, which counts the megabytes
//! that each has been served, so a change of rate costs the same however many they are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::earliest::Earliest;
use crate::model::{Vm, earlier, later};

/// A level that would change by less than this share stays as it is.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Copy, Default)]
struct Route {
    /// The uplink and the downlink.
    links: [u32; 2],
    count: f64,
    cap: f64,
    rate: f64,
    /// The clock, and when it read that.
    served: f64,
    since: f64,
    /// What the clock reads when the next transfer ends.
    next: f64,
}

impl Route {
    #[inline]
    fn other(&self, link: usize) -> usize {
        (self.links[0] ^ self.links[1]) as usize ^ link
    }

    #[inline]
    fn served(&self, now: f64) -> f64 {
        self.served + self.rate * (now - self.since)
    }

    /// The reading up to which transfers have ended, but for rounding.
    #[inline]
    fn reached(&self, now: f64) -> f64 {
        self.served(now) + 4.0 * f64::EPSILON * (self.rate * now + self.next)
    }
}

/// Which links must be solved again.
struct Unsettled {
    /// Each link's bandwidth and level, and the sum of its rates.
    bandwidths: Vec<f64>,
    levels: Vec<f64>,
    loads: Vec<f64>,
    is_queued: Vec<bool>,
    /// From the top: a level's leading bits, and the link.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Unsettled {
    #[inline]
    fn add(&mut self, link: usize) {
        if !std::mem::replace(&mut self.is_queued[link], true) {
            let level = earlier(self.levels[link], self.bandwidths[link]);
            self.queue.push(Reverse(level.to_bits() >> 32 << 32 | link as u64));
        }
    }

    /// Adds to a link's load, which matters only to a link that is full.
    #[inline]
    fn load(&mut self, link: usize, rate: f64) {
        self.loads[link] += rate;
        if self.levels[link] < f64::INFINITY || self.loads[link] > self.bandwidths[link] * (1.0 + ROUNDING) {
            self.add(link);
        }
    }
}

/// The transfers under way. A simulation [sends](Self::send) them, asks for the [next time](Self::next_time) at which
/// one may end, and [takes](Self::deliver) those that have. Its clock must not run back, or pass that time.
pub struct Links {
    state: Unsettled,
    /// Link by link, its routes. A VM's uplink is at twice its index, and its downlink follows.
    routes_of: Vec<Vec<u32>>,
    routes: Vec<Route>,
    /// Route by route, the bits of the reading at which each transfer ends, and its id.
    transfers: Vec<BinaryHeap<Reverse<(u64, u32)>>>,
    unused: Vec<u32>,
    /// Link by link, no later than the next end of a transfer whose rate it sets.
    ends: Earliest,
    now: f64,
}

impl Links {
    pub fn new(vms: &[Vm]) -> Self {
        let bandwidths: Vec<f64> = vms.iter().flat_map(|vm| [vm.bandwidth; 2]).collect();
        let links = bandwidths.len();
        let (levels, loads, is_queued) = (vec![f64::INFINITY; links], vec![0.0; links], vec![false; links]);
        let (routes, transfers, unused, queue) = Default::default();
        let state = Unsettled { bandwidths, levels, loads, is_queued, queue };
        Self {
            state,
            routes_of: vec![Vec::new(); links],
            routes,
            transfers,
            unused,
            ends: Earliest::new(links),
            now: 0.0,
        }
    }

    /// Drops all transfers, and turns the clock back to 0.
    pub fn reset(&mut self) {
        self.state.levels.fill(f64::INFINITY);
        self.state.loads.fill(0.0);
        self.state.is_queued.fill(false);
        self.state.queue.clear();
        self.routes_of.iter_mut().for_each(Vec::clear);
        self.transfers.iter_mut().for_each(BinaryHeap::clear);
        self.unused.clear();
        self.unused.extend(0..self.routes.len() as u32);
        self.ends.reset();
        self.now = 0.0;
    }

    /// Begins to move data between two VMs. `cap` is their rate with the links to themselves, which is finite.
    #[inline]
    pub fn send(&mut self, now: f64, id: u32, [from, to]: [usize; 2], megabytes: f64, cap: f64) {
        let (up, down) = (2 * from, 2 * to + 1);
        let index = self.route([up as u32, down as u32], cap);
        let route = &mut self.routes[index];
        (route.served, route.since, self.now) = (if route.count > 0.0 { route.served(now) } else { 0.0 }, now, now);
        let end = route.served + megabytes;
        (route.count, route.next) = (route.count + 1.0, earlier(route.next, end));
        self.transfers[index].push(Reverse((end.to_bits(), id)));
        self.state.load(up, route.rate);
        self.state.load(down, route.rate);
        if !self.state.is_queued[up] && !self.state.is_queued[down] {
            self.ends.set(up, earlier(self.ends.get(up), now + megabytes / route.rate));
        }
    }

    /// The route over two links, which is opened if there is none.
    #[inline]
    fn route(&mut self, links: [u32; 2], cap: f64) -> usize {
        let [up, down] = links.map(|link| link as usize);
        let fewer = &self.routes_of[if self.routes_of[up].len() < self.routes_of[down].len() { up } else { down }];
        if let Some(&index) = fewer.iter().find(|&&index| self.routes[index as usize].links == links) {
            return index as usize;
        }
        let index = self.unused.pop().unwrap_or_else(|| {
            self.routes.push(Route::default());
            self.transfers.push(BinaryHeap::new());
            self.routes.len() as u32 - 1
        });
        let rate = earlier(cap, earlier(self.state.levels[up], self.state.levels[down]));
        self.routes[index as usize] = Route { links, cap, rate, next: f64::INFINITY, ..Route::default() };
        self.routes_of[up].push(index);
        self.routes_of[down].push(index);
        index as usize
    }

    /// No transfer ends before this. It is infinite once all have ended. Ask after all that happens at one moment.
    #[inline]
    pub fn next_time(&mut self) -> f64 {
        let (mut rounding, mut solved) = (ROUNDING, 0_usize);
        while let Some(Reverse(entry)) = self.state.queue.pop() {
            self.settle(entry as u32 as usize, rounding);
            // Links of equal level could otherwise trade their last bits for ever.
            solved += 1;
            if solved == 16 * self.routes_of.len() {
                (rounding, solved) = (2.0 * rounding, 0);
            }
        }
        self.ends.time()
    }

    /// Visits the id of each transfer that ends at `now`. There may be none.
    #[inline]
    pub fn deliver(&mut self, now: f64, mut arrive: impl FnMut(u32)) {
        self.now = now;
        while self.ends.time() <= now {
            let link = self.ends.index();
            self.ends.set(link, f64::INFINITY);
            for position in (0..self.routes_of[link].len()).rev() {
                let index = self.routes_of[link][position] as usize;
                let (reached, route) = (self.routes[index].reached(now), &mut self.routes[index]);
                if route.next > reached {
                    continue;
                }
                let (transfers, before) = (&mut self.transfers[index], route.count);
                while route.next <= reached
                    && let Some(Reverse((_, id))) = transfers.pop()
                {
                    arrive(id);
                    route.count -= 1.0;
                    route.next = transfers.peek().map_or(f64::INFINITY, |&Reverse((bits, _))| f64::from_bits(bits));
                }
                let other = route.other(link);
                self.state.load(other, (route.count - before) * route.rate);
                if transfers.is_empty() {
                    self.close(index as u32, [link, other]);
                }
            }
            if !self.routes_of[link].is_empty() {
                self.state.add(link);
            }
        }
    }

    #[inline]
    fn close(&mut self, route: u32, links: [usize; 2]) {
        self.unused.push(route);
        for link in links {
            let routes = &mut self.routes_of[link];
            if let Some(position) = routes.iter().position(|&other| other == route) {
                routes.swap_remove(position);
            }
            if routes.is_empty() {
                (self.state.levels[link], self.state.loads[link]) = (f64::INFINITY, 0.0);
                self.ends.set(link, f64::INFINITY);
            }
        }
    }

    /// Solves one link's equation, and passes on the rates that change.
    #[inline]
    fn settle(&mut self, link: usize, rounding: f64) {
        let (level, now, state) = (self.level(link), self.now, &mut self.state);
        let level = if (level - state.levels[link]).abs() <= rounding * level.min(f64::MAX) {
            state.levels[link]
        } else {
            level
        };
        (state.levels[link], state.is_queued[link]) = (level, false);
        let (mut load, mut least_left, mut capped_end) = (0.0, f64::INFINITY, f64::INFINITY);
        for &index in &self.routes_of[link] {
            let route = &mut self.routes[index as usize];
            let (other, served) = (route.other(link), route.served(now));
            let rate = earlier(earlier(level, route.cap), state.levels[other]);
            if rate != route.rate {
                state.load(other, route.count * (rate - route.rate));
                (route.served, route.since, route.rate) = (served, now, rate);
            }
            load += route.count * rate;
            if rate == level {
                least_left = earlier(least_left, route.next - served);
            } else if rate == route.cap {
                capped_end = earlier(capped_end, (route.next - served) / rate);
            }
        }
        state.loads[link] = load;
        let filled_end = if least_left < f64::INFINITY { least_left / level } else { least_left };
        self.ends.set(link, now + later(earlier(filled_end, capped_end), 0.0));
    }

    /// By Newton's method, from the last level. The sum is concave, so after one step it rises to the root.
    #[inline]
    fn level(&self, link: usize) -> f64 {
        let (bandwidth, mut guess, mut rises) = (self.state.bandwidths[link], self.state.levels[link], false);
        loop {
            // The transfers that something else holds below the guess, and the others.
            let (mut held, mut highest, mut free, mut lowest, mut all) = (0.0, 0.0, 0.0, f64::INFINITY, 0.0);
            for route in self.routes_of[link].iter().map(|&index| &self.routes[index as usize]) {
                let limit = earlier(route.cap, self.state.levels[route.other(link)]);
                if limit < guess {
                    (held, highest) = (held + route.count * limit, later(highest, limit));
                } else {
                    (free, lowest) = (free + route.count, earlier(lowest, limit));
                }
                all += route.count;
            }
            if free == 0.0 && held <= bandwidth * (1.0 + ROUNDING) {
                return f64::INFINITY;
            }
            let next = later((bandwidth - held) / free, bandwidth / all);
            if rises && next <= guess {
                return guess;
            }
            if (highest..=lowest).contains(&next) && free > 0.0 {
                return next;
            }
            (guess, rises) = (next, true);
        }
    }
}
