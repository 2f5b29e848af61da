//! The problem's parameters: queue limits, outages and admission windows.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::Node;
use crate::error::ensure;
use crate::model::Vm;
use crate::model::units::{Count, Seconds};
use crate::{Error, Result};

/// The most outages, counted VM by VM.
const MAX_OUTAGES: usize = 5_000_000;

/// What `problem: {smpia: {...}}` holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    /// The most flows that one VM's queue holds, besides those that run; unlimited by default.
    pub queue: Option<Count>,
    /// When VMs are down.
    pub outages: Vec<Outage>,
    /// Arrivals are admitted together this often; at once by default.
    pub window: Seconds,
    /// What a search solver may spend on each window; by default 50 for each flow in it.
    pub window_evaluations: Option<Count>,
}

/// A time in which a VM runs nothing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outage {
    /// A VM, or a group of VMs.
    #[schemars(with = "String")]
    vm: Node,
    /// When it goes down; 0 by default.
    #[serde(default)]
    from: Seconds,
    /// When it is back; never by default.
    to: Option<Seconds>,
}

impl Outage {
    /// An outage of a VM or group. With an infinite `to` it has no end.
    pub fn new(vm: &str, from: f64, to: f64) -> Self {
        Self { vm: Node::of(&vm), from: Seconds(from), to: (to != f64::INFINITY).then_some(Seconds(to)) }
    }
}

/// The parameters, checked against the hardware.
#[derive(Debug)]
pub(super) struct Conditions {
    pub queue: u64,
    /// Each VM's outages, in order. No two touch.
    pub outages: Vec<Vec<Range<f64>>>,
    window: f64,
}

impl Conditions {
    pub fn new(parameters: &Parameters, vms: &[Vm]) -> Result<Self> {
        let Seconds(window) = parameters.window;
        ensure((0.0..=1e30).contains(&window), "`window` must be from 0 to 1e30")?;
        let outages = spans_by_vm(&parameters.outages, vms)?;
        Ok(Self { queue: parameters.queue.map_or(u64::MAX, |queue| queue.0), outages, window })
    }

    /// When work that is released at `release` is admitted.
    pub fn admission(&self, release: f64) -> f64 {
        // A release that passes the end of a window by rounding alone must not wait for the next.
        let end = (release / self.window * (1.0 - 4.0 * f64::EPSILON)).ceil() * self.window;
        if end.is_finite() { end.max(release) } else { release }
    }
}

fn spans_by_vm(outages: &[Outage], vms: &[Vm]) -> Result<Vec<Vec<Range<f64>>>> {
    let mut members: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, vm) in vms.iter().enumerate() {
        [&vm.name].into_iter().chain(&vm.group).for_each(|name| members.entry(name).or_default().push(index));
    }
    let (mut spans, mut count) = (vec![Vec::new(); vms.len()], 0);
    for Outage { vm, from: Seconds(from), to } in outages {
        let (name, span): (&str, _) = (vm.decode()?, *from..to.map_or(f64::INFINITY, |to| to.0));
        let require = |holds, why: &dyn Display| ensure(holds, why).map_err(|error| error.at(&vm.place));
        require((0.0..=span.end).contains(from), &"an outage needs a `from` of 0 or more, and no earlier `to`")?;
        let unknown = || Error::unknown("VM", name, vms.iter().map(|vm| &vm.name)).about("an outage").at(&vm.place);
        let members = members.get(name).ok_or_else(unknown)?;
        count += members.len();
        require(count <= MAX_OUTAGES, &format_args!("there are more than the limit of {MAX_OUTAGES} outages"))?;
        members.iter().filter(|_| !span.is_empty()).for_each(|&vm| spans[vm].push(span.clone()));
    }
    spans.iter_mut().for_each(merge);
    Ok(spans)
}

fn merge(spans: &mut Vec<Range<f64>>) {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    spans.dedup_by(|later, kept| {
        let touches = later.start <= kept.end;
        if touches {
            kept.end = kept.end.max(later.end);
        }
        touches
    });
}
