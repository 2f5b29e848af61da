//! Plays several draws at once, one in each vector lane. Where transfers do not slow each other, every draw takes the
//! tasks in the same order, and all that differs is the outcome of sums and maxima.
//!
//! A VM is the sorted times at which its cores are free. A task of k cores starts no earlier than the kth, and its
//! finish f replaces the first k: `free[i] = min(free[i + k], max(free[i], f))`. Where memory or a named resource can
//! run out, each core also carries its share of what its task holds.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Factors, LANES};
use crate::engine::billing::{Tally, Usage};
use crate::engine::room::{Occupancy, fits_ram};
use crate::engine::tables::{Direction, Tables};
use crate::model::{MAX_RESOURCES, earlier, later};
use crate::schedule::Plan;

/// On a VM that can have more cores busy than this, the player's list of running tasks is faster.
const MOST_CORES: u64 = 512;

/// A number for each draw.
type Each = [f64; LANES];

/// A task, with all that is the same in every draw.
struct Step {
    task: usize,
    vm: usize,
    cores: usize,
    duration: f64,
    /// Its earliest start by its release, its VM's launch and the transfers that wait for that.
    floor: f64,
    /// Its longest transfer to a child.
    sending: f64,
    release: f64,
    deadline: f64,
    inputs: Range<usize>,
    /// Where its needs of what is scarce on its VM begin.
    needs: usize,
}

#[derive(Clone, Default)]
struct Machine {
    /// Infinite if it has no task.
    up: f64,
    /// Its earliest release, by the transfers that wait for their receivers.
    held: f64,
    /// The cores that can be busy at once.
    cores: usize,
    /// What can run out before the cores do: an index into [`amounts`], and the VM's amount.
    scarce: Vec<(usize, f64)>,
    /// Where its state begins: when each core is free, and then what each holds of each scarce thing.
    state: usize,
    latest_start: Each,
    last: Each,
    busy: Each,
}

#[derive(Default)]
pub struct Lanes {
    steps: Vec<Step>,
    /// A parent, and the seconds from its end.
    inputs: Vec<(usize, f64)>,
    needs: Vec<f64>,
    machines: Vec<Machine>,
    states: Vec<Each>,
    finishes: Vec<Each>,
    flowtime: Each,
    tardiness: Each,
    lateness: Each,
}

/// The memory, and then the named resources.
fn amounts(occupancy: Occupancy) -> [f64; 1 + MAX_RESOURCES] {
    from_fn(|index| index.checked_sub(1).map_or(occupancy.ram, |name| occupancy.named[name].into()))
}

impl Lanes {
    /// None if the plan's transfers can slow each other, or a VM is too wide.
    pub fn new(tables: &Tables, plan: &Plan) -> Option<Self> {
        let (mut lanes, mut loads) = (Self::with_machines(tables, plan)?, 0);
        let vm_of = |task: usize| usize::from(plan.vms[task]);
        for task in plan.order.iter().map(|&task| task as usize) {
            let (vm, demand, first) = (vm_of(task), &tables.tasks[task], lanes.inputs.len());
            let (up, mut sending) = (lanes.machines[vm].up, 0.0);
            let mut floor = later(demand.release, up);
            for edge in tables.parents(task) {
                let from = vm_of(edge.task());
                let seconds = tables.transfer(edge, from, vm);
                lanes.inputs.push((edge.task(), seconds));
                if edge.is_transfer(from, vm) {
                    let held = &mut lanes.machines[from].held;
                    (floor, *held, loads) = (later(floor, up + seconds), later(*held, up + seconds), loads + 1);
                }
            }
            if tables.contended && loads > 1 {
                return None;
            }
            for edge in tables.children(task).iter().filter(|edge| edge.is_transfer(vm, vm_of(edge.task()))) {
                sending = later(sending, tables.transfer(edge, vm, vm_of(edge.task())));
            }
            lanes.inputs.extend(tables.lags(task, Direction::Forward));
            lanes.steps.push(Step {
                task,
                vm,
                cores: demand.cores as usize,
                duration: tables.duration(task, vm),
                floor,
                sending,
                release: demand.release,
                deadline: demand.deadline,
                inputs: first..lanes.inputs.len(),
                needs: lanes.needs.len(),
            });
            lanes.needs.extend(lanes.machines[vm].scarce.iter().map(|&(kind, _)| amounts(tables.need(task))[kind]));
        }
        Some(lanes)
    }

    fn with_machines(tables: &Tables, plan: &Plan) -> Option<Self> {
        // For each VM, its tasks' cores, and the most that any of those holds of each thing.
        let mut demands = vec![(0, [0.0; 1 + MAX_RESOURCES]); tables.vms.len()];
        for (task, &vm) in plan.vms.iter().enumerate() {
            let (need, (cores, most)) = (tables.need(task), &mut demands[usize::from(vm)]);
            *cores += need.cores;
            if tables.shared {
                let amounts = amounts(need);
                *most = from_fn(|kind| later(most[kind], amounts[kind] / need.cores as f64));
            }
        }
        let (mut machines, mut state) = (Vec::with_capacity(demands.len()), 0);
        for (vm, (cores, most)) in demands.into_iter().enumerate() {
            let capacity = tables.capacity(vm);
            let cores = Some(cores.min(capacity.cores)).filter(|&cores| cores <= MOST_CORES)? as usize;
            let limits = amounts(capacity).into_iter().enumerate();
            let scarce = Vec::from_iter(limits.filter(|&(kind, limit)| !fits_ram(most[kind] * cores as f64, limit)));
            let launch = plan.launches.get(vm).copied().unwrap_or(0.0);
            let up = if cores == 0 { f64::INFINITY } else { launch + tables.boots[vm] };
            let size = cores * (1 + scarce.len());
            machines.push(Machine { up, cores, scarce, state, ..Machine::default() });
            state += size;
        }
        let (states, finishes) = (vec![[0.0; LANES]; state], vec![[0.0; LANES]; plan.vms.len()]);
        let (steps, inputs) = (plan.vms.len(), tables.instance.workload().edges.len());
        let (steps, inputs) = (Vec::with_capacity(steps), Vec::with_capacity(inputs));
        Some(Self { steps, inputs, machines, states, finishes, ..Self::default() })
    }

    pub fn play(&mut self, factors: &[Factors]) {
        self.states.fill([0.0; LANES]);
        for machine in &mut self.machines {
            (machine.latest_start, machine.last, machine.busy) = ([0.0; LANES], [machine.held; LANES], [0.0; LANES]);
        }
        dispatch!(Level::new(), _ => self.advance(factors));
    }

    #[inline(always)]
    fn advance(&mut self, factors: &[Factors]) {
        let (mut flowtime, mut tardiness, mut lateness) = ([0.0; LANES], [0.0; LANES], [f64::NEG_INFINITY; LANES]);
        for step in &self.steps {
            let (machine, mut start) = (&mut self.machines[step.vm], [step.floor; LANES]);
            for &(parent, seconds) in &self.inputs[step.inputs.clone()] {
                start = pair(start, self.finishes[parent], |start, finish| later(start, finish + seconds));
            }
            let factors = factors[step.task];
            let duration: Each = each(|lane| step.duration * f64::from(factors[lane]));
            // A task of no length needs no room.
            if step.duration > 0.0 {
                let (state, needs) = (&mut self.states[machine.state..], &self.needs[step.needs..]);
                start = machine.admit(state, step.cores, needs, pair(start, machine.latest_start, later), duration);
            }
            let finish = pair(start, duration, |start, duration| start + duration);
            self.finishes[step.task] = finish;
            machine.latest_start = pair(machine.latest_start, start, later);
            machine.last = pair(machine.last, finish, |last, finish| later(last, finish + step.sending));
            machine.busy = pair(machine.busy, duration, |busy, duration| busy + duration * step.cores as f64);
            flowtime = pair(flowtime, finish, |sum, finish| sum + (finish - step.release));
            tardiness = pair(tardiness, finish, |sum, finish| sum + later(finish - step.deadline, 0.0));
            lateness = pair(lateness, finish, |most, finish| later(most, finish - step.deadline));
        }
        (self.flowtime, self.tardiness, self.lateness) = (flowtime, tardiness, lateness);
    }

    /// Fills a tally with one of the draws just played, and returns its lateness.
    pub fn count(&self, lane: usize, tally: &mut Tally) -> f64 {
        for (usage, machine) in tally.usage.iter_mut().zip(&self.machines) {
            *usage = Usage { first: machine.up, last: machine.last[lane], busy: machine.busy[lane] };
        }
        (tally.flowtime, tally.tardiness) = (self.flowtime[lane], self.tardiness[lane]);
        self.lateness[lane]
    }
}

impl Machine {
    /// Runs a task as soon after `ready` as it fits, and returns its start.
    #[inline(always)]
    fn admit(&self, state: &mut [Each], cores: usize, needs: &[f64], ready: Each, duration: Each) -> Each {
        let (free, holdings) = state.split_at_mut(self.cores);
        let (mut start, kept) = (pair(ready, free[cores - 1], later), self.cores - cores);
        for (index, (&(_, limit), &need)) in self.scarce.iter().zip(needs).enumerate() {
            let mut held = [need; LANES];
            for (&free, &share) in free.iter().zip(&holdings[index * self.cores..]).skip(cores).rev() {
                held = pair(held, share, |held, share| held + share);
                start =
                    pair(start, pair(held, free, |held, free| if fits_ram(held, limit) { 0.0 } else { free }), later);
            }
        }
        let finish = pair(start, duration, |start, duration| start + duration);
        for (index, &need) in needs[..self.scarce.len()].iter().enumerate() {
            let (shares, own) = (&mut holdings[index * self.cores..][..self.cores], need / cores as f64);
            for core in 0..self.cores {
                let (here, share) = (free[core], shares[core]);
                let mut merged = each(|lane| if here[lane] > finish[lane] { share[lane] } else { own });
                if core < kept {
                    let (next, share) = (free[core + cores], shares[core + cores]);
                    merged = each(|lane| if next[lane] <= finish[lane] { share[lane] } else { merged[lane] });
                }
                shares[core] = merged;
            }
        }
        for core in 0..kept {
            free[core] = pair(free[core + cores], pair(free[core], finish, later), earlier);
        }
        for free in &mut free[kept..] {
            *free = pair(*free, finish, later);
        }
        start
    }
}

/// Unlike `from_fn` it is always inlined, and so gets the widest instructions that the processor has.
#[inline(always)]
fn each(value: impl Fn(usize) -> f64) -> Each {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

#[inline(always)]
fn pair(one: Each, other: Each, join: impl Fn(f64, f64) -> f64) -> Each {
    each(|lane| join(one[lane], other[lane]))
}
