//! The least cost under deadlines, by energetic reasoning (Erschler and Lopez).
//!
//! However a task is moved between its head and its latest finish, some of it lies in a given window of time, and
//! takes a share of a VM there. A second of that window has a least price on each type, which rises with boot, billing
//! intervals and minimums as the window narrows. The sum over tasks, each on the cheapest type that is fast enough for
//! it, is a bound. It is taken for each speed that the fleet's fastest VM may have: slower fleets have narrower
//! windows, and that VM is paid for whole.

use itertools::Itertools;

use super::Pool;
use crate::engine::ranks;
use crate::engine::room::Occupancy;
use crate::engine::tables::{Direction, Tables};
use crate::model::later;

/// VMs are put in at most this many classes by speed.
const CLASSES: usize = 24;
/// The most tasks x classes that are looked at in each window.
const MOST_PAIRS: usize = 1 << 22;
/// Up to this many, more windows are tried, and each speed of the fastest VM.
const FEW_PAIRS: usize = 1 << 15;
/// The tasks by which memory and named resources are weighed against cores.
const SAMPLE: usize = 128;

/// VMs of about one speed, each of which counts as fast as the fastest.
struct Class {
    vms: Vec<usize>,
    /// Whether the user has them, beside types for rent. The rest count as unlimited.
    is_owned: bool,
    boot: f64,
    /// Each task's least seconds on them.
    durations: Vec<f64>,
    shortest: f64,
}

pub struct Energetic<'a> {
    tables: &'a Tables,
    pool: &'a Pool<'a>,
    /// The slowest first, and owned ones last.
    classes: Vec<Class>,
    /// Cores, memory and named resources in one figure, for each task and each VM.
    needs: Vec<f64>,
    sizes: Vec<f64>,
    /// A fixed fleet is paid for until at least then.
    makespan: f64,
}

/// Each task's earliest start and latest finish.
struct Limits {
    heads: Vec<f64>,
    ends: Vec<f64>,
}

impl<'a> Energetic<'a> {
    /// None for an instance that is too large. No schedule ends before `makespan`.
    pub fn new(tables: &'a Tables, pool: &'a Pool<'a>, makespan: f64) -> Option<Self> {
        let (instance, speeds) = (&tables.instance, tables.speeds());
        let is_owned = |vm: usize| instance.rents() && instance.vms()[vm].rented.is_none();
        // Tasks' own times are read once for each class.
        let looks = if instance.is_proportional() { tables.tasks.len() } else { tables.pairs() };
        let most = (if instance.rents() { MOST_PAIRS } else { FEW_PAIRS } / looks).min(CLASSES);
        let most = if instance.rents() { most.max(1) } else { (most > 0).then_some(most)? };
        let mut classes = Vec::new();
        for owned in [false, true] {
            let vms = (0..speeds.len()).filter(|&vm| is_owned(vm) == owned);
            let vms = vms.sorted_by(|&one, &other| speeds[one].total_cmp(&speeds[other])).collect_vec();
            let alike = vms.chunk_by(|&one, &other| speeds[one] == speeds[other]).collect_vec();
            let groups = alike.chunks(alike.len().div_ceil(most).max(1));
            classes.extend(groups.map(|group| Class::new(tables, group.concat(), owned)));
        }
        let weights = weights(tables);
        let needs = (0..tables.tasks.len()).map(|task| size(tables.need(task), &weights)).collect();
        let sizes = (0..tables.vms.len()).map(|vm| size(tables.capacity(vm), &weights)).collect();
        Some(Self { tables, pool, classes, needs, sizes, makespan })
    }

    /// Whether a bound takes so little time that many can be tried.
    pub fn is_quick(&self) -> bool {
        self.needs.len() * self.classes.len() <= FEW_PAIRS
    }

    /// No schedule in which each task ends by its `deadline` costs less. Infinite if there is no such schedule.
    pub fn cost(&self, deadline: impl Fn(usize) -> f64) -> f64 {
        let by_fastest = self.is_quick() && self.classes.iter().all(|class| !class.is_owned);
        let (mut least, mut durations) = (f64::INFINITY, vec![f64::INFINITY; self.needs.len()]);
        for (index, class) in self.classes.iter().enumerate() {
            durations.iter_mut().zip(&class.durations).for_each(|(least, &own)| *least = least.min(own));
            if !by_fastest && index + 1 < self.classes.len() || durations.contains(&f64::INFINITY) {
                continue;
            }
            let heads = self.pool.waits(Direction::Forward, &durations, |task| self.pool.heads[task]);
            let mut ends = self.pool.waits(Direction::Backward, &durations, |task| -deadline(task));
            ends.iter_mut().for_each(|end| *end = -*end);
            let (limits, mut most) = (Limits { heads, ends }, 0.0);
            for window in self.windows(&limits) {
                most = later(most, self.in_window(&self.classes[..=index], by_fastest, &limits, window));
                if most >= least {
                    break;
                }
            }
            least = least.min(most);
        }
        least
    }

    /// From heads to latest finishes, at even steps through the work.
    fn windows(&self, limits: &Limits) -> Vec<[f64; 2]> {
        let steps = if self.is_quick() { 4 } else { 2 };
        let quantiles = |times: &[f64]| {
            let tasks = (0..times.len()).step_by(times.len().div_ceil(2 * SAMPLE));
            let tasks = tasks.sorted_by(|&one, &other| times[one].total_cmp(&times[other])).collect_vec();
            let mut total = 0.0;
            let sums = tasks.iter().map(|&task| (total += self.pool.work[task], total).1).collect_vec();
            let at = |step| sums.partition_point(|&sum| sum < total * f64::from(step) / f64::from(steps));
            let (first, last) = times.iter().copied().minmax().into_option().unwrap_or_default();
            let inner = (1..steps).map(|step| times[tasks[at(step).min(tasks.len() - 1)]]);
            [first].into_iter().chain(inner).chain([last]).dedup().collect_vec()
        };
        let pairs = quantiles(&limits.heads).into_iter().cartesian_product(quantiles(&limits.ends).into_iter().rev());
        pairs.filter(|(from, to)| from < to).map(<[f64; 2]>::from).collect()
    }

    /// The bound from one window, where the last of the `classes` may be known to have a VM in use.
    fn in_window(&self, classes: &[Class], uses_last: bool, limits: &Limits, [from, to]: [f64; 2]) -> f64 {
        let (sets, set_of) = self.tables.instance.vm_sets();
        // For each VM, and then for each class and set of allowed VMs, the least price of a size-second.
        let rates = (0..self.sizes.len()).map(|vm| self.rate(vm, from, to) / self.sizes[vm]).collect_vec();
        let (mut class_of, mut prices) =
            (vec![usize::MAX; rates.len()], vec![f64::INFINITY; sets.len() * classes.len()]);
        for (index, class) in classes.iter().enumerate() {
            class.vms.iter().for_each(|&vm| class_of[vm] = index);
        }
        for (set, prices) in sets.iter().zip(prices.chunks_mut(classes.len())) {
            for vm in set.iter().map(|&vm| usize::from(vm)) {
                prices.get_mut(class_of[vm]).into_iter().for_each(|price| *price = price.min(rates[vm]));
            }
        }
        let rented = classes.partition_point(|class| !class.is_owned);
        let (mut total, mut last, mut owned) = (0.0, Knapsack::EMPTY, vec![Knapsack::EMPTY; classes.len() - rented]);
        for (task, (&head, &end)) in limits.heads.iter().zip(&limits.ends).enumerate() {
            let prices = &prices[set_of[task] as usize * classes.len()..][..classes.len()];
            // The size-seconds that it takes of the window in a class, and their price.
            let taken = |index: usize| {
                let (duration, head) = (classes[index].durations[task], later(head, classes[index].boot));
                let inside = duration.min(to - from).min(head + duration - from).min(to - end + duration);
                let taken = later(inside, 0.0) * self.needs[task];
                (head + duration <= end && prices[index].is_finite()).then(|| (taken, taken * prices[index]))
            };
            let cheapest =
                |range: std::ops::Range<usize>| range.filter_map(taken).map(|offer| offer.1).reduce(f64::min);
            let Some(price) = cheapest(0..rented).or_else(|| cheapest(rented..classes.len())) else {
                return f64::INFINITY;
            };
            total += price;
            taken(classes.len() - 1).into_iter().for_each(|(taken, _)| last.add(taken, price));
            for (index, savings) in owned.iter_mut().enumerate() {
                taken(rented + index).into_iter().for_each(|(taken, own)| savings.add(taken, later(price - own, 0.0)));
            }
        }
        for (class, savings) in classes[rented..].iter().zip(owned) {
            let room = class.vms.iter().map(|&vm| self.sizes[vm] * later(to - later(from, self.tables.boots[vm]), 0.0));
            total -= savings.most(room.sum());
        }
        if uses_last { later(total, self.with_one_of(classes, total, &last, &rates)) } else { total }
    }

    /// One VM of the last class costs its least bill, and takes what it can for that of tasks whose prices sum to
    /// `total`. Anything left over needs another VM or another interval.
    fn with_one_of(&self, classes: &[Class], total: f64, tasks: &Knapsack, rates: &[f64]) -> f64 {
        let interval = self.tables.instance.hardware().billing.unwrap_or(0.0);
        let shortest = classes.iter().map(|class| class.shortest).fold(f64::INFINITY, f64::min);
        let least_bill = |vm: usize| self.bill(vm, self.tables.boots[vm] + shortest);
        let steps =
            classes.iter().flat_map(|class| &class.vms).map(|&vm| least_bill(vm).min(self.price(vm) * interval));
        let step = steps.fold(f64::INFINITY, f64::min);
        let with = |&vm: &usize| {
            let (bill, rest) = (least_bill(vm), total - tasks.most(least_bill(vm) / rates[vm]));
            bill + if rest > super::LENIENCE * total { later(rest, step) } else { 0.0 }
        };
        classes[classes.len() - 1].vms.iter().map(with).fold(f64::INFINITY, f64::min)
    }

    /// The price of a second.
    fn price(&self, vm: usize) -> f64 {
        self.tables.instance.vms()[vm].price.unwrap_or(0.0) / 3600.0
    }

    fn bill(&self, vm: usize, seconds: f64) -> f64 {
        let instance = &self.tables.instance;
        self.price(vm)
            * instance.hardware().billed(later(seconds, if instance.is_fixed() { self.makespan } else { 0.0 }))
    }

    /// The least that a VM costs for each second of a window in which it is up: it stays to the window's end, or to
    /// the last end of an interval before that.
    fn rate(&self, vm: usize, from: f64, to: f64) -> f64 {
        let (instance, boot) = (&self.tables.instance, self.tables.boots[vm]);
        let longest = to - later(from, boot);
        if longest <= 0.0 || longest.is_infinite() {
            return self.price(vm);
        }
        let before = if instance.is_fixed() { later(from, boot) } else { boot };
        let whole =
            instance.hardware().billing.map(|interval| ((before + longest) / interval).floor() * interval - before);
        let stays = whole.into_iter().filter(|&seconds| seconds > 0.0).chain([longest]);
        stays.map(|seconds| self.bill(vm, before + seconds) / seconds).fold(f64::INFINITY, f64::min)
    }
}

impl Class {
    fn new(tables: &Tables, vms: Vec<usize>, is_owned: bool) -> Self {
        let mut weights = vec![f64::INFINITY; tables.vms.len()];
        vms.iter().for_each(|&vm| weights[vm] = 1.0);
        let mut durations = ranks::weighted_durations(tables, |vm| weights[vm], ranks::least);
        // No length x an infinite weight is no number.
        durations.iter_mut().for_each(|duration| *duration = later(*duration, 0.0));
        Self {
            shortest: ranks::least(&mut durations),
            boot: vms.iter().map(|&vm| tables.boots[vm]).fold(f64::INFINITY, f64::min),
            vms,
            is_owned,
            durations,
        }
    }
}

/// Enough of some items to bound the value of those that fit a knapsack.
#[derive(Clone, Copy)]
struct Knapsack {
    weight: f64,
    value: f64,
    /// The least and the greatest value for a unit of weight.
    ratios: [f64; 2],
}

impl Knapsack {
    const EMPTY: Self = Self { weight: 0.0, value: 0.0, ratios: [f64::INFINITY, 0.0] };

    /// What has no weight must have no value.
    fn add(&mut self, weight: f64, value: f64) {
        if value > 0.0 {
            self.ratios = [self.ratios[0].min(value / weight), later(self.ratios[1], value / weight)];
            (self.weight, self.value) = (self.weight + weight, self.value + value);
        }
    }

    fn most(&self, room: f64) -> f64 {
        let [least, greatest] = self.ratios;
        if room < self.weight { (self.value - least * (self.weight - room)).min(greatest * room) } else { self.value }
    }
}

/// Cores, memory, and each named resource.
fn dimensions(held: Occupancy) -> impl Iterator<Item = f64> {
    [held.cores as f64, held.ram].into_iter().chain(held.named.map(f64::from))
}

fn size(held: Occupancy, weights: &[f64]) -> f64 {
    dimensions(held).zip(weights).filter(|&(_, &weight)| weight > 0.0).map(|(amount, weight)| amount * weight).sum()
}

/// Under any weights of the [`dimensions`], the tasks on a VM are no larger than it is. These make a sample of the
/// tasks dear, each where it is cheapest.
fn weights(tables: &Tables) -> Vec<f64> {
    let sample = (0..tables.tasks.len()).step_by(tables.tasks.len().div_ceil(SAMPLE)).collect_vec();
    let worth = |weights: &[f64]| -> f64 {
        let rate = |vm: usize| tables.instance.vms()[vm].price.unwrap_or(0.0) / size(tables.capacity(vm), weights);
        let rates = (0..tables.vms.len()).map(rate).collect_vec();
        let cheapest =
            |task| tables.allowed(task).map(|vm| rates[vm] * tables.duration(task, vm)).fold(f64::MAX, f64::min);
        sample.iter().map(|&task| size(tables.need(task), weights) * cheapest(task)).sum()
    };
    let amount = |held: Occupancy, dimension: usize| dimensions(held).nth(dimension).unwrap_or(0.0);
    let demand = |dimension| sample.iter().map(|&task| amount(tables.need(task), dimension)).sum::<f64>();
    let mut weights = vec![1.0];
    for dimension in 1..2 + tables.instance.resources().len() {
        let usual = demand(0) / demand(dimension);
        let binds =
            usual.is_normal() && (0..tables.vms.len()).all(|vm| amount(tables.capacity(vm), dimension).is_finite());
        let tried = (-4..=6).filter(|_| binds).map(|power| libm::ldexp(usual, power)).chain([0.0]);
        let tried = tried.map(|weight| [&weights[..], &[weight]].concat()).collect_vec();
        weights = tried
            .into_iter()
            .max_by_key(|weights| if binds { ranks::key(worth(weights)) } else { 0 })
            .unwrap_or_default();
    }
    weights
}
