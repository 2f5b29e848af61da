//! TEVM (Algorithm 2): the timeline of a placement.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Placement;
use super::model::Model;
use crate::model::{Edge, Slot, Timeline};

/// Positions in the model's order, the first on top.
type Line = BinaryHeap<Reverse<u32>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Finished(u32),
    Ready(u32),
}

/// The seconds that a flow takes on the hardware's network: none within a VM.
pub(super) fn transfer(model: &Model, placement: &Placement, flow: &Edge) -> f64 {
    let (from, to) = (placement.seats[flow.from as usize], placement.seats[flow.to as usize]);
    if from.vm == to.vm {
        return 0.0;
    }
    let link = model.instance.hardware().link(from.host as usize, to.host as usize);
    flow.delay.unwrap_or(link.latency + flow.size / link.bandwidth)
}

/// Starts each unit once its inputs have arrived, its thread is free and its host has a free core.
/// Of several such units, the one of highest level goes first. A slot's `vm` is the unit's host.
pub(super) fn timeline(model: &Model, placement: &Placement) -> Timeline {
    let (graph, seats, units) = (model.instance.graph(), &placement.seats, model.units());
    let mut inputs: Vec<(usize, f64)> = (0..units).map(|unit| (graph.inputs(unit).len(), 0.0)).collect();
    // Times are not negative, so they order as their bits do.
    let entries = (0..units).filter(|&unit| inputs[unit].0 == 0);
    let mut events: BinaryHeap<_> = entries.map(|unit| Reverse((0_u64, Event::Ready(unit as u32)))).collect();
    let mut hosts: Vec<(u32, Line)> = model.hosts().iter().map(|host| (host.cores, Line::new())).collect();
    let thread_count = seats.iter().map(|seat| seat.thread as usize + 1).max().unwrap_or(0);
    let (mut is_busy, mut parked) = (vec![false; thread_count], vec![Line::new(); thread_count]);
    let (mut slots, mut stirred) = (vec![Slot::default(); units], Vec::new());

    while let Some(Reverse((moment, event))) = events.pop() {
        let (now, Event::Finished(unit) | Event::Ready(unit)) = (f64::from_bits(moment), event);
        let (thread, host) = (seats[unit as usize].thread as usize, seats[unit as usize].host as usize);
        let (free_cores, line) = &mut hosts[host];
        stirred.push(host);
        if event == Event::Ready(unit) {
            line.push(Reverse(model.positions[unit as usize]));
        } else {
            (*free_cores, is_busy[thread]) = (*free_cores + 1, false);
            line.extend(parked[thread].pop());
            for flow in graph.outputs(unit as usize) {
                let (missing, arrival) = &mut inputs[flow.to as usize];
                (*missing, *arrival) = (*missing - 1, arrival.max(now + transfer(model, placement, flow)));
                events.extend((*missing == 0).then_some(Reverse((arrival.to_bits(), Event::Ready(flow.to)))));
            }
        }
        if events.peek().is_some_and(|Reverse((next, _))| *next == moment) {
            continue;
        }
        for host in stirred.drain(..) {
            let (free_cores, line) = &mut hosts[host];
            while *free_cores > 0
                && let Some(position) = line.pop()
            {
                let unit = model.order[position.0 as usize] as usize;
                let thread = seats[unit].thread as usize;
                if std::mem::replace(&mut is_busy[thread], true) {
                    parked[thread].push(position);
                    continue;
                }
                *free_cores -= 1;
                slots[unit] = Slot { vm: host, start: now, finish: now + model.runtimes[unit] };
                events.push(Reverse((slots[unit].finish.to_bits(), Event::Finished(unit as u32))));
            }
        }
    }
    Timeline::of(slots)
}
