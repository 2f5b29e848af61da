//! When transfers that share links end. The rates are max-min fair: each is the least of the transfer's cap and the fair
//! shares of its two links, where a link's fair share is what fills it once the transfers held lower elsewhere are served.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use crate::model::Vm;

/// Shares closer than this count as equal.
const SAME: f64 = 1e-13;

/// Data that take the sender's uplink and the receiver's downlink.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    /// Which edge it is.
    pub edge: usize,
    pub vms: [usize; 2],
    pub megabytes: f64,
    /// The most MB/s.
    pub cap: f64,
}

/// A flow that has ended.
#[derive(Debug)]
pub(super) struct Arrival {
    pub edge: usize,
    pub time: f64,
    /// How many others were on one of its links while it ran.
    pub met: usize,
}

/// Entries by a time or an amount, which is not negative, the least first.
type Ascending = BinaryHeap<Reverse<(u64, usize)>>;

fn least(entries: &Ascending) -> f64 {
    entries.peek().map_or(f64::INFINITY, |&Reverse((bits, _))| f64::from_bits(bits))
}

fn entry(value: f64, index: usize) -> Reverse<(u64, usize)> {
    Reverse((value.max(0.0).abs().to_bits(), index))
}

/// The flows from one VM to another, which all have one rate.
#[derive(Default)]
struct Pair {
    links: [usize; 2],
    cap: f64,
    rate: f64,
    /// The megabytes that each of its flows has moved, counted from the first one's start until `updated`.
    moved: f64,
    updated: f64,
    /// By the count at which each ends.
    flows: Ascending,
}

impl Pair {
    fn advance(&mut self, now: f64) {
        self.moved += self.rate * (now - std::mem::replace(&mut self.updated, now));
    }

    fn next_end(&self) -> f64 {
        self.updated + (least(&self.flows) - self.moved) / self.rate
    }
}

#[derive(Default)]
struct Link {
    bandwidth: f64,
    /// Infinite while it has bandwidth to spare.
    share: f64,
    /// Its pairs, each with its other link.
    pairs: Vec<(usize, usize)>,
    /// The sum of its rates.
    used: f64,
    /// The flows that have begun on it, and those that have ended.
    begun: usize,
    ended: usize,
    is_stale: bool,
    /// When to look for flows that have ended.
    alarm: f64,
}

pub(super) struct Network {
    /// The uplinks, and then the downlinks.
    links: Vec<Link>,
    pairs: Vec<Pair>,
    pair_of: HashMap<[usize; 2], usize>,
    idle_pairs: Vec<usize>,
    /// Each with the number of flows that had left its links when it began.
    flows: Vec<(Flow, usize)>,
    starts: Ascending,
    alarms: Ascending,
    stale: VecDeque<usize>,
    arrivals: Vec<Arrival>,
}

impl Network {
    pub fn new(vms: &[Vm]) -> Self {
        let link = |vm: &Vm| Link { bandwidth: vm.bandwidth, share: f64::INFINITY, ..Link::default() };
        let (pairs, pair_of, idle_pairs, flows, starts, alarms, stale, arrivals) = Default::default();
        let links = vms.iter().chain(vms).map(link).collect();
        Self { links, pairs, pair_of, idle_pairs, flows, starts, alarms, stale, arrivals }
    }

    /// Adds a flow that begins no sooner than the last arrival.
    pub fn add(&mut self, start: f64, flow: Flow) {
        self.starts.push(entry(start, self.flows.len()));
        self.flows.push((flow, 0));
    }

    pub fn next_arrival(&mut self) -> Option<Arrival> {
        self.next_arrival_by(f64::MAX)
    }

    /// The same, if it comes by this time. The links are played no further.
    pub fn next_arrival_by(&mut self, limit: f64) -> Option<Arrival> {
        while self.arrivals.is_empty() {
            let now = Some(least(&self.starts).min(least(&self.alarms))).filter(|&now| now <= limit)?;
            while least(&self.alarms) <= now {
                let Reverse((_, link)) = self.alarms.pop()?;
                if self.links[link].alarm == now {
                    self.end_flows(link, now);
                }
            }
            while least(&self.starts) <= now {
                let Reverse((_, flow)) = self.starts.pop()?;
                self.begin(flow, now);
            }
            let mut rounds = 0.0;
            while let Some(link) = self.stale.pop_front() {
                rounds += 1.0 / self.links.len() as f64;
                // The margin grows, so that rounding cannot keep this going.
                self.share_out(link, now, SAME * f64::max(1.0, rounds * rounds / 1e3));
            }
        }
        self.arrivals.pop()
    }

    fn mark(&mut self, link: usize) {
        if !std::mem::replace(&mut self.links[link].is_stale, true) {
            self.stale.push_back(link);
        }
    }

    fn begin(&mut self, index: usize, now: f64) {
        let Flow { vms: [from, to], megabytes, cap, .. } = self.flows[index].0;
        let links = [from, self.links.len() / 2 + to];
        let pair = *self.pair_of.entry(links).or_insert_with(|| {
            let pair = self.idle_pairs.pop().unwrap_or(self.pairs.len());
            self.pairs.resize_with(self.pairs.len().max(pair + 1), Pair::default);
            self.pairs[pair] = Pair { links, cap, ..Pair::default() };
            self.links[links[0]].pairs.push((pair, links[1]));
            self.links[links[1]].pairs.push((pair, links[0]));
            pair
        });
        let pair = &mut self.pairs[pair];
        pair.advance(now);
        pair.flows.push(entry(pair.moved + megabytes, index));
        for link in links {
            self.links[link].begun += 1;
            self.flows[index].1 += self.links[link].ended;
            self.mark(link);
        }
    }

    fn end_flows(&mut self, link: usize, now: f64) {
        self.links[link].alarm = f64::INFINITY;
        self.mark(link);
        for position in (0..self.links[link].pairs.len()).rev() {
            let (index, other) = self.links[link].pairs[position];
            while self.pairs[index].next_end() <= now * (1.0 + 4.0 * f64::EPSILON)
                && let Some(Reverse((_, flow))) = self.pairs[index].flows.pop()
            {
                let (Flow { edge, .. }, gone) = self.flows[flow];
                let met = self.links[link].begun + self.links[other].begun - gone - 2;
                self.arrivals.push(Arrival { edge, time: now, met });
                self.links[link].ended += 1;
                self.links[other].ended += 1;
                self.mark(other);
                if self.pairs[index].flows.is_empty() {
                    self.pair_of.remove(&self.pairs[index].links);
                    self.idle_pairs.push(index);
                    self.links[link].pairs.swap_remove(position);
                    self.links[other].pairs.retain(|&(pair, _)| pair != index);
                }
            }
        }
    }

    /// Raises an equal share until it fills the link, or no flow could use more.
    fn fair_share(&self, Link { bandwidth, pairs, begun, ended, .. }: &Link) -> f64 {
        let (mut share, mut sharers) = (bandwidth / (begun - ended) as f64, begun - ended);
        while sharers > 0 {
            let (mut left, mut others) = (*bandwidth, begun - ended);
            for &(pair, other) in pairs {
                let (flows, limit) = (self.pairs[pair].flows.len(), self.pairs[pair].cap.min(self.links[other].share));
                if limit <= share {
                    (left, others) = (left - limit * flows as f64, others - flows);
                }
            }
            if others >= sharers {
                return share;
            }
            (share, sharers) = (share.max(left / others as f64), others);
        }
        f64::INFINITY
    }

    fn share_out(&mut self, link: usize, now: f64, margin: f64) {
        let (old, new) = (self.links[link].share, self.fair_share(&self.links[link]));
        let share = if (new / old - 1.0).abs() <= margin { old } else { new };
        let (mut used, mut alarm) = (0.0, f64::INFINITY);
        for position in 0..self.links[link].pairs.len() {
            let (pair, other) = self.links[link].pairs[position];
            let (pair, far) = (&mut self.pairs[pair], &mut self.links[other]);
            let (own, flows) = (share.min(pair.cap), pair.flows.len() as f64);
            let (rate, before) = (own.min(far.share), pair.rate);
            if rate != before {
                pair.advance(now);
                pair.rate = rate;
                far.used += flows * (rate - before);
            }
            used += flows * rate;
            if rate == own {
                alarm = alarm.min(pair.next_end().max(now));
            }
            if rate != before && (far.share.is_finite() || far.used > far.bandwidth) {
                self.mark(other);
            }
        }
        let own = &mut self.links[link];
        (own.share, own.used, own.is_stale) = (share, used, false);
        if std::mem::replace(&mut own.alarm, alarm) != alarm && alarm.is_finite() {
            self.alarms.push(entry(alarm, link));
        }
        if self.alarms.len() > 4 * self.links.len() {
            let set = self.links.iter().enumerate().filter(|(_, link)| link.alarm.is_finite() && link.alarm >= now);
            self.alarms = set.map(|(index, link)| entry(link.alarm, index)).collect();
        }
    }
}
