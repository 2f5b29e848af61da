//! The rules that a timeline from elsewhere must keep: the hardware model's on the hosts, and this problem's own.

use super::{Layered, Location};
use crate::model::Timeline;
use crate::schedule::{self, Allowance, Rule, Violation};
use crate::text::figure;

/// Every way in which a placement could not run a timeline.
pub(super) fn verify(problem: &Layered, placement: &[Location], timeline: &Timeline) -> Vec<Violation> {
    let (instance, slots) = (&problem.instance, &timeline.slots);
    let mut violations = schedule::verify(instance, timeline);
    // To the shared checker, each host is one VM.
    violations.iter_mut().for_each(|violation| violation.message = violation.message.replace(" VM `", " host `"));
    let allowance = Allowance::six_decimals(slots);
    let before = |time: f64, other: f64| allowance.before(time, other);
    let name = |unit: usize| &instance.tasks()[unit].name;
    let tier = instance.hardware().network.same_host;
    for flow in problem.flows() {
        let (parent, unit) = (flow.from as usize, flow.to as usize);
        let (from, to) = (slots[parent], slots[unit]);
        let arrival = from.finish + flow.delay.unwrap_or(tier.latency + flow.size / tier.bandwidth);
        let is_within_host = from.vm == to.vm && placement[parent].vm != placement[unit].vm;
        if is_within_host && before(to.start, arrival) && !before(to.start, from.finish) {
            let (start, parent, arrival) = (figure(to.start), name(parent), figure(arrival));
            let fault = format!("starts at {start}, before its input from `{parent}` arrives at {arrival}");
            violations.push(Rule::Precedence.broken_by(name(unit), fault));
        }
    }
    let mut units: Vec<_> = (0..slots.len()).filter(|&unit| before(slots[unit].start, slots[unit].finish)).collect();
    units.sort_by(|&a, &b| slots[a].start.total_cmp(&slots[b].start));
    // The unit that holds each thread longest, of those that have started.
    let mut holders = vec![None::<usize>; slots.len()];
    for unit in units {
        let holder = &mut holders[placement[unit].thread as usize];
        if let Some(other) = holder.filter(|&other| before(slots[unit].start, slots[other].finish)) {
            let fault = format!("overlaps `{}` at {}: they share a thread", name(other), figure(slots[unit].start));
            violations.push(Rule::Capacity.broken_by(name(unit), fault));
        }
        *holder = holder.filter(|&other| slots[other].finish > slots[unit].finish).or(Some(unit));
    }
    violations
}
