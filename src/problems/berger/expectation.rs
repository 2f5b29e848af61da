//! What a task expects, and how well a slot meets that.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::model::units::{Money, Rate, Seconds};
use crate::model::{Instance, Slot, Task, Vm};
use crate::named::named_enum;
use crate::problems::queues::task_keys;

/// Expectations are divided by, so they keep clear of 0 and of overflow.
const RANGE: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// The parameters of `berger`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "BergerParameters")]
pub struct Parameters {
    /// A task keeps its full benefit until this multiple of its expected time.
    pub slack: f64,
    /// The weight of `unfairness` in `qos`.
    pub fairness: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { slack: 1.0, fairness: 0.5 }
    }
}

impl Parameters {
    pub(super) fn validate(&self) -> Result<()> {
        ensure(RANGE.contains(&self.slack), "`slack` must be above 0, and at most 1e30")?;
        ensure((0.0..=*RANGE.end()).contains(&self.fairness), "`fairness` must be from 0 to 1e30")
    }
}

named_enum! {
    /// What a task cares for most.
    pub enum Class as "class" {
        Time = "time": "an early finish",
        Cost = "cost": "a low cost",
        Bandwidth = "bandwidth": "a wide link",
    }
}

impl Class {
    /// The key that a VM lacks to serve this class.
    fn lacking(self, vm: &Vm) -> Option<&'static str> {
        match self {
            Self::Time => None,
            Self::Cost => vm.price.is_none().then_some("price"),
            Self::Bandwidth => vm.bandwidth.is_infinite().then_some("bandwidth"),
        }
    }
}

/// What one task expects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expectation {
    /// What it cares for most.
    pub class: Class,
    /// Its expected finish, in seconds.
    pub time: f64,
    /// What it expects of its class: seconds, money or MB/s.
    pub amount: f64,
}

#[derive(Deserialize)]
struct Keys {
    class: Option<String>,
    expected_time: Option<Seconds>,
    expected_cost: Option<Money>,
    expected_bandwidth: Option<Rate>,
}

impl Expectation {
    /// Reads a task's `class` and its `expected_` keys.
    pub fn of(task: &Task) -> Result<Self> {
        let keys: Keys = task_keys(task)?;
        let name = keys.class.ok_or_else(|| task.error("needs a `class`: time, cost or bandwidth"))?;
        let class = Class::named(&name.trim().to_ascii_lowercase());
        let class = class.map_err(|error| error.about(format_args!("task `{}`", task.name)).at(&task.place))?;
        let amounts = [
            keys.expected_time.map(|time| time.0),
            keys.expected_cost.map(|cost| cost.0),
            keys.expected_bandwidth.map(|rate| rate.0),
        ];
        let stated = |of: Class| {
            let missing = || task.error(format_args!("of class `{}` needs an `expected_{}`", class.name(), of.name()));
            amounts[of as usize].ok_or_else(missing)
        };
        Ok(Self { class, amount: stated(class)?, time: stated(Class::Time)? })
    }

    /// What the task gets of its class in a slot.
    #[inline]
    pub(super) fn received(&self, instance: &Instance, task: usize, slot: &Slot) -> f64 {
        match self.class {
            Class::Time => slot.finish,
            Class::Cost => cost(instance, task, slot.vm),
            Class::Bandwidth => instance.vms()[slot.vm].bandwidth,
        }
    }

    /// How many times worse than expected the task fares. Its justice is minus the logarithm of this.
    #[inline]
    pub(super) fn shortfall(&self, instance: &Instance, task: usize, slot: &Slot) -> f64 {
        let received = self.received(instance, task, slot);
        if self.class == Class::Bandwidth { self.amount / received } else { received / self.amount }
    }

    /// The benefit of finishing at `finish`.
    #[inline]
    pub(super) fn benefit(&self, finish: f64, slack: f64) -> f64 {
        (2.0 - finish / (slack * self.time)).min(1.0)
    }
}

/// A task's duration x its share of the VM's cores x the VM's price; NaN without a price.
#[inline]
pub(super) fn cost(instance: &Instance, task: usize, vm: usize) -> f64 {
    let (machine, seconds) = (&instance.vms()[vm], instance.duration(task, vm));
    let core_seconds = seconds * f64::from(instance.tasks()[task].cores);
    core_seconds * machine.price.unwrap_or(f64::NAN) / (3600.0 * f64::from(machine.cores))
}

/// Refuses an expectation that is out of range, or that one of its task's VMs gives no figure for.
pub(super) fn validate(instance: &Instance, expectations: &[Expectation]) -> Result<()> {
    ensure(expectations.len() == instance.tasks().len(), "there must be one expectation for each task")?;
    let (sets, set_of) = instance.vm_sets();
    let mut checked = vec![[false; Class::ALL.len()]; sets.len()];
    for ((task, &Expectation { class, time, amount }), &set) in instance.tasks().iter().zip(expectations).zip(set_of) {
        if let Some((of, _)) = [(class, amount), (Class::Time, time)].iter().find(|(_, value)| !RANGE.contains(value)) {
            return Err(task.error(format_args!("needs an `expected_{}` above 0, and at most 1e30", of.name())));
        }
        if std::mem::replace(&mut checked[set as usize][class as usize], true) {
            continue;
        }
        let mut vms = sets[set as usize].iter().map(|&vm| &instance.vms()[usize::from(vm)]);
        if let Some((vm, key)) = vms.find_map(|vm| Some((vm, class.lacking(vm)?))) {
            let (name, task, class) = (&vm.name, &task.name, class.name());
            return Err(vm
                .place
                .error(format!("VM `{name}` has no `{key}`, which task `{task}` of class `{class}` needs")));
        }
    }
    Ok(())
}
